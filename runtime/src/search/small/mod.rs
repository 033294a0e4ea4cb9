//! A* on masks alone, for a task that fits a word. There, the relaxed task costs more than it saves.
//!
//! It gives up if the state space proves large, and the usual search takes over.

mod masks;
mod milestones;

use super::heuristic::Queue;
use super::path::Path;
use super::scratch::{reset, weigh};
use super::task::{Task, ones};
use alloc::vec::Vec;
use bitplan_tables::TRUE;
use masks::{Masked, Operator};
use milestones::Milestones;

const MOST_OPERATORS: u32 = 32;
/// No sum along a path may overflow.
const HIGHEST_COST: u32 = u32::MAX / SLOTS as u32;
const MOST_STATES: usize = 480;
/// Twice as many slots as states, and a power of two.
const SLOTS: usize = 1024;
const EXPANSIONS_PER_UNIT: usize = 128;

/// The memory that it takes.
pub(super) const DEMAND: usize = 32 << 10;

#[derive(Clone, Copy, Debug)]
struct Node {
    state: u64,
    cost: u32,
    estimate: u32,
    parent: u16,
    /// An index into [`Small::operators`].
    operator: u16,
}

pub(super) enum Verdict {
    Found,
    Impossible,
    TooLarge,
}

#[derive(Debug, Default)]
pub(super) struct Small {
    operators: Vec<Operator>,
    /// For each four bits of a state and each of their values: a bit for each operator whose precondition agrees,
    /// and in the high half one for each whose effect does.
    agreeing: Vec<[u64; 16]>,
    goal: Masked,
    milestones: Milestones,
    nodes: Vec<Node>,
    /// An open-addressed table of one more than a node's index.
    slots: Vec<u16>,
    queue: Queue,
    /// The cheapest node so far that meets the goal.
    best: Option<usize>,
}

weigh!(Small: operators, agreeing, milestones, nodes, slots, queue);

#[inline(always)]
fn slot_of(state: u64) -> usize {
    (state.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize
}

impl Small {
    /// Sets up, if masks say all there is to the task.
    pub fn begin(&mut self, task: &mut Task<'_>) -> bool {
        let (table, target) = (task.engine.operators, task.target);
        let &[start] = task.start else { return false };
        let is_plain =
            table.are_plain() && task.engine.expressions.field_count() == 0 && target.condition == TRUE;
        if !is_plain || table.count() > MOST_OPERATORS || task.is_ranked() {
            return false;
        }
        self.operators.clear();
        for id in table.ids() {
            if task.engine.passes(id, task.start) {
                let cost = task.engine.cost(id, task.start);
                self.operators.push(Operator {
                    pre: Masked::new(table.get(id).pre()),
                    effect: Masked::new(table.get(id).plain_effects().into_iter().flatten()),
                    cost,
                    id,
                });
            }
        }
        self.goal = Masked::new(target.literals.iter().copied());
        self.index_operators(task.indexes.keyed.len());
        self.milestones.find(&self.operators, self.goal);
        self.nodes.clear();
        self.nodes.push(Node { state: start, cost: 0, estimate: 0, parent: 0, operator: 0 });
        reset(&mut self.slots, SLOTS, 0);
        self.slots[slot_of(start)] = 1;
        self.queue.clear();
        self.queue.push(0, 0);
        self.best = None;
        self.operators.iter().all(|operator| operator.cost < HIGHEST_COST)
    }

    fn index_operators(&mut self, bits: u32) {
        // For each bit and value, the operators that say otherwise.
        let mut disagreeing = [[0u64; 2]; 64];
        for (index, operator) in self.operators.iter().enumerate() {
            for (literals, half) in [(operator.pre, 0), (operator.effect, 32)] {
                ones(literals.mask).for_each(|bit| {
                    disagreeing[bit as usize][(!literals.bits >> bit & 1) as usize] |= 1 << (half + index)
                });
            }
        }
        let agreeing = |bits: &[[u64; 2]; 4]| {
            core::array::from_fn(|value| !(0..4).fold(0, |all, bit| all | bits[bit][value >> bit & 1]))
        };
        self.agreeing.clear();
        self.agreeing.extend(disagreeing.as_chunks().0.iter().take(bits.div_ceil(4) as usize).map(agreeing));
    }

    /// Does a unit of work. With [`Verdict::Found`], `plan` is a cheapest one.
    pub fn advance(&mut self, plan: &mut Path) -> Option<Verdict> {
        for _ in 0..EXPANSIONS_PER_UNIT {
            let bound = self.best.map_or(u32::MAX, |best| self.nodes[best].cost);
            let Some(cost) = self.queue.least().filter(|cost| *cost < bound) else {
                return Some(self.best.map_or(Verdict::Impossible, |best| self.trace(best, plan)));
            };
            if self.nodes.len() > MOST_STATES {
                return Some(Verdict::TooLarge);
            }
            let index = self.queue.pop_at(cost)?;
            let node = self.nodes[index as usize];
            if node.cost + node.estimate == cost {
                self.expand(index as usize, bound);
            }
        }
        None
    }

    #[inline(always)]
    fn expand(&mut self, parent: usize, mut bound: u32) {
        let Node { state, cost: so_far, .. } = self.nodes[parent];
        let agreeing = self
            .agreeing
            .iter()
            .enumerate()
            .fold(u64::MAX, |all, (at, table)| all & table[(state >> (4 * at)) as usize % 16]);
        // An operator that does not exist agrees in both halves, like one that changes nothing.
        for index in ones(agreeing & !(agreeing >> 32) & u64::from(u32::MAX)) {
            let Operator { effect, cost, .. } = self.operators[index as usize];
            let node = Node {
                state: state & !effect.mask | effect.bits,
                cost: so_far + cost,
                estimate: 0,
                parent: parent as u16,
                operator: index as u16,
            };
            if node.cost >= bound {
                continue;
            }
            let Some(id) = self.record(node) else { continue };
            if self.goal.differences(node.state) == 0 {
                (self.best, bound) = (Some(id), node.cost);
            } else {
                let estimate = self.milestones.estimate(node.state);
                self.nodes[id].estimate = estimate;
                self.queue.push(node.cost + estimate, id as u32);
            }
        }
    }

    /// Keeps a node and returns its index, unless its state is known at no more cost.
    #[inline(always)]
    fn record(&mut self, node: Node) -> Option<usize> {
        let mut slot = slot_of(node.state);
        loop {
            let index = usize::from(self.slots[slot]).wrapping_sub(1);
            match self.nodes.get_mut(index) {
                Some(known) if known.state != node.state => slot = (slot + 1) % SLOTS,
                Some(known) if known.cost <= node.cost => return None,
                Some(known) => {
                    *known = node;
                    return Some(index);
                }
                None => {
                    self.nodes.push(node);
                    self.slots[slot] = self.nodes.len() as u16;
                    return Some(self.nodes.len() - 1);
                }
            }
        }
    }

    fn trace(&self, mut index: usize, plan: &mut Path) -> Verdict {
        while index != 0 {
            let node = self.nodes[index];
            let operator = self.operators[usize::from(node.operator)];
            plan.push(operator.id, operator.cost);
            index = node.parent.into();
        }
        plan.operators.reverse();
        Verdict::Found
    }
}
