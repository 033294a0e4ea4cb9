//! Which literals and fields can matter to a goal.

use crate::Pace;
use crate::ground::Task;
use alloc::vec::Vec;
use bitplan_tables::{Effect, Input, Literal, Node, NodeId, OwnedIndexes};
use core::mem::take;
use fixedbitset::FixedBitSet;

pub(super) struct Wanted {
    pub literals: FixedBitSet,
    pub fields: FixedBitSet,
    /// The first bits of the facts of which some negative literal is wanted.
    pub cleared: FixedBitSet,
    /// The goal is not known until run time.
    pub any_goal: bool,
    /// Two bits for each node: seen in a condition, and seen within a number.
    nodes: FixedBitSet,
    /// Wanted literals and fields whose writers are yet to be looked at.
    fresh: Vec<Input>,
    /// The instructions that the pace has yet to be told of.
    effort: usize,
}

impl Wanted {
    fn nothing(task: &Task, any_goal: bool) -> Self {
        Self {
            literals: FixedBitSet::with_capacity(2 * task.facts.row_of_bit.len()),
            fields: FixedBitSet::with_capacity(task.nodes.fields.len()),
            cleared: FixedBitSet::with_capacity(task.facts.row_of_bit.len()),
            any_goal,
            nodes: FixedBitSet::with_capacity(2 * task.nodes.len()),
            fresh: Vec::new(),
            effort: 0,
        }
    }

    /// What the declared goals read, and whatever the actions that write those read.
    pub async fn by_goals(pace: &Pace, task: &Task, indexes: &OwnedIndexes<'_>) -> Self {
        let mut wanted = Self::nothing(task, false);
        task.goals.literals.items().iter().for_each(|literal| wanted.literal(*literal));
        task.goals.condition.iter().for_each(|condition| wanted.node(task, *condition, false));
        pace.spend(take(&mut wanted.effort) + 30 * task.goals.literals.items().len()).await;
        let mut seen = FixedBitSet::with_capacity(task.actions.len() as usize);
        let mut seen_lists = FixedBitSet::with_capacity(indexes.writers.len() as usize);
        while let Some(input) = wanted.fresh.pop() {
            let list = match input {
                Input::Literal(literal) => indexes.list_of_literal(literal),
                Input::Field(field) => indexes.list_of_field(field),
                Input::Hook => continue,
            };
            let writers = if seen_lists.put(list as usize) { &[] } else { indexes.writers.get(list) };
            for action in writers.iter().filter(|action| !seen.put(**action as usize)) {
                wanted.action(task, *action);
                pace.spend(take(&mut wanted.effort)).await;
            }
            pace.spend(60).await;
        }
        wanted.with_cleared(task)
    }

    /// Every field and set bit, and the clear bits that some action or declared goal reads.
    pub async fn by_any_goal(pace: &Pace, task: &Task, declared: &Self) -> Self {
        let mut wanted = Self::nothing(task, true);
        wanted.fields.insert_range(..);
        (0..wanted.literals.len()).step_by(2).for_each(|literal| wanted.literals.insert(literal));
        wanted.literals.union_with(&declared.literals);
        task.actions.needs.items().iter().for_each(|literal| wanted.literals.insert(*literal as usize));
        pace.spend(15 * wanted.literals.len()).await;
        let intricate = (0..task.actions.len()).filter(|action| !task.actions.is_plain(*action));
        for action in intricate {
            wanted.action(task, action);
            pace.spend(take(&mut wanted.effort)).await;
        }
        wanted.with_cleared(task)
    }

    fn with_cleared(mut self, task: &Task) -> Self {
        for literal in
            self.literals.ones().map(|literal| Literal(literal as u32)).filter(|literal| !literal.value())
        {
            let row = task.facts.row_of_bit[literal.bit() as usize];
            self.cleared.insert(task.facts.first_bit[row as usize] as usize - 1);
        }
        self
    }

    fn action(&mut self, task: &Task, action: u32) {
        let actions = &task.actions;
        self.effort += 200;
        actions.needs.get(action).iter().for_each(|literal| self.literal(*literal));
        if actions.is_plain(action) {
            return;
        }
        let conditions = actions.effects(action).filter_map(|effect| match effect {
            Effect::Clear(condition, _) | Effect::Set(condition, _) => Some(condition),
            Effect::Store(..) => None,
        });
        let updates = actions
            .updates
            .get(action)
            .as_chunks()
            .0
            .iter()
            .flat_map(|&[condition, _, value]| [condition, value]);
        for node in conditions.chain(updates).chain([actions.condition[action as usize]]) {
            self.node(task, node, false);
        }
    }

    fn literal(&mut self, literal: u32) {
        if !self.literals.put(literal as usize) {
            self.fresh.push(Input::Literal(Literal(literal)));
        }
    }

    /// Within a number, a bit may help by turning either way.
    fn node(&mut self, task: &Task, id: NodeId, in_number: bool) {
        self.effort += 130;
        if self.nodes.put(2 * id as usize + usize::from(in_number)) {
            return;
        }
        let node = task.nodes.get(id);
        for input in node.inputs() {
            self.effort += 30;
            match input {
                Input::Literal(literal) => {
                    self.literal(literal.0);
                    self.literal(literal.0 ^ u32::from(in_number));
                }
                Input::Field(field) => self.fresh.extend((!self.fields.put(field.index())).then_some(input)),
                Input::Hook => {}
            }
        }
        let in_number = in_number || !matches!(node, Node::And(_) | Node::Or(_));
        task.nodes.children_of(node).for_each(|child| self.node(task, child, in_number));
    }
}
