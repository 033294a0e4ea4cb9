//! Which literals and fields can matter to a goal.

use crate::ground::Task;
use alloc::vec::Vec;
use bitplan_tables::{Node, NodeId, OwnedIndexes};
use fixedbitset::FixedBitSet;

pub(super) struct Wanted {
    pub literals: FixedBitSet,
    pub fields: FixedBitSet,
    /// The goal is not known until run time.
    pub any_goal: bool,
    nodes: FixedBitSet,
    /// Wanted literals and fields whose writers are yet to be looked at.
    fresh: Vec<Node>,
}

impl Wanted {
    fn nothing(task: &Task, any_goal: bool) -> Self {
        Self {
            literals: FixedBitSet::with_capacity(2 * task.facts.row_of_bit.len()),
            fields: FixedBitSet::with_capacity(task.nodes.fields.len()),
            any_goal,
            nodes: FixedBitSet::with_capacity(task.nodes.len()),
            fresh: Vec::new(),
        }
    }

    /// What the declared goals read, and whatever the actions that write those read.
    pub fn by_goals(task: &Task, indexes: &OwnedIndexes<'_>) -> Self {
        let mut wanted = Self::nothing(task, false);
        task.goals.literals.items().iter().for_each(|literal| wanted.literal(*literal));
        task.goals.condition.iter().for_each(|condition| wanted.node(task, *condition));
        let mut seen = FixedBitSet::with_capacity(task.actions.len() as usize);
        while let Some(leaf) = wanted.fresh.pop() {
            let writers = match leaf {
                Node::Literal(literal) => indexes.achievers.get(literal.0),
                Node::Field(field) => indexes.writers.get(field),
                _ => &[],
            };
            writers
                .iter()
                .filter(|action| !seen.put(**action as usize))
                .for_each(|action| wanted.action(task, *action));
        }
        wanted
    }

    /// Every field and set bit, and the clear bits that some action or declared goal reads.
    pub fn by_any_goal(task: &Task, declared: &Self) -> Self {
        let mut wanted = Self::nothing(task, true);
        wanted.fields.insert_range(..);
        (0..wanted.literals.len()).step_by(2).for_each(|literal| wanted.literals.insert(literal));
        wanted.literals.union_with(&declared.literals);
        task.actions.needs.items().iter().for_each(|literal| wanted.literals.insert(*literal as usize));
        let intricate = (0..task.actions.len()).filter(|action| !task.actions.is_plain(*action));
        intricate.for_each(|action| wanted.action(task, action));
        wanted
    }

    fn action(&mut self, task: &Task, action: u32) {
        let actions = &task.actions;
        actions.needs.get(action).iter().for_each(|literal| self.literal(*literal));
        if actions.is_plain(action) {
            return;
        }
        let conditions = actions.conditional.get(action).iter().step_by(2);
        let updates = actions
            .updates
            .get(action)
            .as_chunks()
            .0
            .iter()
            .flat_map(|[condition, _, value]| [condition, value]);
        for node in conditions.chain(updates).chain([&actions.condition[action as usize]]) {
            self.node(task, *node);
        }
    }

    fn literal(&mut self, literal: u32) {
        if !self.literals.put(literal as usize) {
            self.fresh.push(Node::Literal(bitplan_tables::Literal(literal)));
        }
    }

    fn node(&mut self, task: &Task, id: NodeId) {
        if self.nodes.put(id as usize) {
            return;
        }
        match task.nodes.get(id) {
            Node::Literal(literal) => self.literal(literal.0),
            Node::Field(field) if !self.fields.put(field as usize) => self.fresh.push(Node::Field(field)),
            node => task.nodes.for_children(node, |child| self.node(task, child)),
        }
    }
}
