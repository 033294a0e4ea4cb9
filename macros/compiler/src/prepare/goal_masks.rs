//! For each goal declaration, the bits of a state that can bear on the cost or existence of a plan.
//!
//! It is a backward closure: a goal needs its literals, a literal its writers, and those all that they read. One pass serves
//! 64 declarations, with a bit of a word for each, since most goals share most of their actions.

use crate::Pace;
use crate::ground::{Interner, Subtask, Task};
use alloc::collections::VecDeque;
use alloc::{vec, vec::Vec};
use bitplan_tables::{FieldId, Input, Literal, Node, NodeId, OwnedIndexes, halves, ones};
use core::ops::Range;
use fixedbitset::FixedBitSet;

/// About how many instructions it takes to visit an item, and to mark one.
const VISIT_EFFORT: usize = 90;
const MARK_EFFORT: usize = 30;

/// Something that a plan may rest on.
#[derive(Clone, Copy)]
enum Item {
    Literal(Literal),
    Field(FieldId),
    /// A list of the index of writers, which several literals may share.
    Writers(u32),
    Action(u32),
    /// A condition that must be true.
    Needed(NodeId),
    /// A node whose value may help by changing either way, as a cost or the condition of an effect does.
    Read(NodeId),
    /// A row of the goals, or an `achieve`.
    Goal(u32),
    Task(u32),
    Method(u32),
}

/// The kinds of item.
const KINDS: usize = 9;

impl Item {
    /// Its kind, and its index among those.
    fn place(self) -> (usize, usize) {
        let (kind, index) = match self {
            Self::Literal(literal) => (0, literal.0),
            Self::Field(field) => (1, field.0),
            Self::Writers(list) => (2, list),
            Self::Action(action) => (3, action),
            Self::Needed(node) => (4, node),
            Self::Read(node) => (5, node),
            Self::Goal(row) => (6, row),
            Self::Task(task) => (7, task),
            Self::Method(method) => (8, method),
        };
        (kind, index as usize)
    }
}

/// Fills in what [`Goals::relevant`](bitplan_tables::Goals::relevant) reads. The task must still have its network.
pub(super) async fn write(pace: &Pace, task: &mut Task, indexes: &OwnedIndexes<'static>) {
    // Goals built at run time count as one more declaration.
    let count = task.goals.rows.ends.len() + 1;
    let mut distinct = Interner::default();
    for first in (0..count).step_by(64) {
        let declarations = first..count.min(first + 64);
        let mut closure = Closure::new(pace, task, indexes);
        closure.seed(declarations.clone()).await;
        closure.spread().await;
        for mask in closure.masks(declarations.len()).await {
            let mask = halves(&mask);
            let (id, is_new) = distinct.insert(&mask);
            if is_new {
                task.goals.masks.push(&mask);
            }
            task.goals.mask_of.push(id);
            pace.spend(MARK_EFFORT * mask.len()).await;
        }
    }
}

struct Closure<'c> {
    pace: &'c Pace,
    task: &'c Task,
    indexes: &'c OwnedIndexes<'static>,
    /// By kind and index, a bit for each declaration that rests on the item.
    marks: [Vec<u64>; KINDS],
    /// The items whose marks have grown since they were visited.
    queue: VecDeque<Item>,
    is_queued: [FixedBitSet; KINDS],
    /// The instructions that the pace has yet to be told of.
    effort: usize,
}

impl<'c> Closure<'c> {
    fn new(pace: &'c Pace, task: &'c Task, indexes: &'c OwnedIndexes<'static>) -> Self {
        let network = task.network.as_ref();
        let sizes = [
            2 * task.facts.row_of_bit.len(),
            task.nodes.fields.len(),
            indexes.writers.len() as usize,
            task.actions.len() as usize,
            task.nodes.len(),
            task.nodes.len(),
            task.goals.condition.len(),
            network.map_or(0, |network| network.tasks.len() as usize),
            network.map_or(0, |network| network.methods.len()),
        ];
        Self {
            pace,
            task,
            indexes,
            marks: sizes.map(|size| vec![0; size]),
            queue: VecDeque::new(),
            is_queued: sizes.map(FixedBitSet::with_capacity),
            effort: 0,
        }
    }

    async fn seed(&mut self, declarations: Range<usize>) {
        let ends = &self.task.goals.rows.ends;
        for (bit, declaration) in declarations.enumerate() {
            let first = declaration.checked_sub(1).map_or(0, |previous| ends[previous]);
            match ends.get(declaration) {
                Some(end) => self.mark_many((first..*end).map(Item::Goal), 1 << bit).await,
                None => self.mark_many((0..self.task.actions.len()).map(Item::Action), 1 << bit).await,
            }
        }
    }

    fn mark(&mut self, item: Item, goals: u64) {
        let (kind, index) = item.place();
        self.effort += MARK_EFFORT;
        if goals & !self.marks[kind][index] != 0 {
            self.marks[kind][index] |= goals;
            if !self.is_queued[kind].put(index) {
                self.queue.push_back(item);
            }
        }
    }

    fn mark_literals(&mut self, literals: &[u32], goals: u64) {
        literals.iter().for_each(|literal| self.mark(Item::Literal(Literal(*literal)), goals));
    }

    /// For a list that may be as long as the level.
    async fn mark_many(&mut self, items: impl Iterator<Item = Item>, goals: u64) {
        for item in items {
            self.mark(item, goals);
            self.pace.spend(core::mem::take(&mut self.effort)).await;
        }
    }

    async fn spread(&mut self) {
        let indexes = self.indexes;
        while let Some(item) = self.queue.pop_front() {
            let (kind, index) = item.place();
            self.is_queued[kind].remove(index);
            let goals = self.marks[kind][index];
            match item {
                Item::Literal(literal) => self.mark(Item::Writers(indexes.list_of_literal(literal)), goals),
                Item::Field(field) => self.mark(Item::Writers(indexes.list_of_field(field)), goals),
                Item::Writers(list) => {
                    self.mark_many(indexes.writers.get(list).iter().copied().map(Item::Action), goals).await;
                }
                Item::Action(action) => self.action(action, goals),
                Item::Needed(node) => self.needed(node, goals),
                Item::Read(node) => self.read(node, goals),
                Item::Goal(row) => self.goal(row, goals),
                Item::Task(task) => {
                    let methods = self.task.network.as_ref().map_or(0..0, |network| network.methods_of(task));
                    self.mark_many(methods.map(Item::Method), goals).await;
                }
                Item::Method(method) => self.method(method, goals),
            }
            self.pace.spend(VISIT_EFFORT + core::mem::take(&mut self.effort)).await;
        }
    }

    fn action(&mut self, action: u32, goals: u64) {
        let actions = &self.task.actions;
        self.mark_literals(actions.needs.get(action), goals);
        for node in actions.prices.get(actions.price[action as usize]) {
            self.mark(Item::Read(*node), goals);
        }
        if !actions.is_plain(action) {
            self.mark(Item::Needed(actions.condition[action as usize]), goals);
            actions.effects(action).for_each(|effect| self.mark(Item::Read(effect.node()), goals));
        }
    }

    fn needed(&mut self, id: NodeId, goals: u64) {
        let nodes = &self.task.nodes;
        match nodes.get(id) {
            Node::Literal(literal) => self.mark(Item::Literal(literal), goals),
            node @ (Node::And(_) | Node::Or(_)) => {
                nodes.children_of(node).for_each(|child| self.mark(Item::Needed(child), goals));
            }
            _ => self.mark(Item::Read(id), goals),
        }
    }

    fn read(&mut self, id: NodeId, goals: u64) {
        let nodes = &self.task.nodes;
        for input in nodes.get(id).inputs() {
            match input {
                Input::Literal(literal) => self.mark_literals(&[literal.0, literal.negated().0], goals),
                Input::Field(field) => self.mark(Item::Field(field), goals),
                Input::Hook => {}
            }
        }
        nodes.children_of(nodes.get(id)).for_each(|child| self.mark(Item::Read(child), goals));
    }

    fn goal(&mut self, row: u32, goals: u64) {
        let Task { goals: table, network, .. } = self.task;
        self.mark_literals(table.literals.get(row), goals);
        self.mark(Item::Needed(table.condition[row as usize]), goals);
        // An `achieve` has neither of these.
        if let Some(invariant) = table.invariants.get(row as usize) {
            self.mark(Item::Needed(*invariant), goals);
        }
        if let Some(script) = network.as_ref().and_then(|network| *network.scripts.get(row as usize)?) {
            self.mark(Item::Task(script), goals);
        }
    }

    fn method(&mut self, id: u32, goals: u64) {
        let Some(network) = &self.task.network else { return };
        let method = &network.methods[id as usize];
        self.mark_literals(network.needs.get(id), goals);
        self.mark(Item::Needed(method.condition), goals);
        self.mark(Item::Read(method.utility), goals);
        for step in network.steps(id) {
            match *step {
                Subtask::Act(first, end) => {
                    (first..end).for_each(|action| self.mark(Item::Action(action), goals))
                }
                Subtask::Call(task) => self.mark(Item::Task(task), goals),
                Subtask::Achieve(row) => self.mark(Item::Goal(row), goals),
            }
        }
    }

    /// A mask over a state for each of the `count` declarations.
    async fn masks(self, count: usize) -> Vec<Vec<u64>> {
        let mut masks = vec![vec![0; self.task.facts.words as usize]; count];
        let [literals, fields, ..] = &self.marks;
        let of_literals =
            literals.iter().zip((0..).map(Literal)).map(|(goals, bit)| (*goals, bit.word(), bit.mask()));
        let of_fields = fields
            .iter()
            .zip(&self.task.nodes.fields)
            .map(|(goals, field)| (*goals, field.word(), field.mask()));
        for (goals, word, bits) in of_literals.chain(of_fields) {
            ones(goals).for_each(|goal| masks[goal as usize][word] |= bits);
            self.pace.spend(MARK_EFFORT * (1 + goals.count_ones() as usize)).await;
        }
        masks
    }
}
