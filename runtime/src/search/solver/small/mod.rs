//! A* on masks alone, for a task that fits a word. There, the relaxed task costs more than it saves.
//!
//! Numbers and further conditions are left out, which only makes the task easier. So if its cheapest plan works in the
//! engine at that cost, it is the cheapest of the real task too. If not, or if the state space proves large, it gives up.

mod landmarks;

use super::{Solver, Verdict};
use crate::engine::{Masked, clamp_cost};
use crate::search::heuristic::Queue;
use crate::search::path::Path;
use crate::search::scratch::{copy, reset, weigh};
use crate::search::task::Task;
use crate::search::workspace::Workspace;
use alloc::vec::Vec;
use bitplan_tables::{OperatorId, TRUE, ones};
use landmarks::FactLandmarks;

/// A level with more operators than this is not looked through for the few that matter.
const MOST_LOOKED_AT: u32 = 128;
const MOST_OPERATORS: usize = 32;
/// No sum along a path may overflow.
const HIGHEST_COST: u32 = u32::MAX / SLOTS as u32;
const MOST_STATES: usize = 480;
/// Twice as many slots as states, and a power of two.
const SLOTS: usize = 1024;
/// Instructions for each state that is expanded.
const EXPANSION: usize = 400;

#[derive(Clone, Copy, Debug)]
struct Operator {
    pre: Masked,
    effect: Masked,
    cost: u32,
    id: OperatorId,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    state: u64,
    cost: u32,
    estimate: u32,
    parent: u16,
    /// An index into [`Small::operators`].
    operator: u16,
}

#[derive(Debug, Default)]
pub(in crate::search) struct Small {
    operators: Vec<Operator>,
    /// For each four bits of a state and each of their values: a bit for each operator whose precondition agrees,
    /// and in the high half one for each whose effect does.
    agreeing: Vec<[u64; 16]>,
    goal: Masked,
    landmarks: FactLandmarks,
    nodes: Vec<Node>,
    /// An open-addressed table of one more than a node's index.
    slots: Vec<u16>,
    queue: Queue,
    /// The cheapest node so far that meets the goal.
    best: Option<usize>,
    fits: bool,
    state: Vec<u64>,
    next: Vec<u64>,
}

weigh!(Small: operators, agreeing, landmarks, nodes, slots, queue, state, next);

#[inline(always)]
fn slot_of(state: u64) -> usize {
    (state.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize
}

impl Solver for Small {
    fn applies(task: &Task<'_>, workspace: &Workspace) -> bool {
        let is_plain = task.target.condition == TRUE && task.target.bounds.is_empty();
        workspace.takes_shortcuts
            && is_plain
            && task.indexes.keyed.len() <= 64
            && task.engine.operators.count() <= MOST_LOOKED_AT
            && (workspace.is_exact || !task.is_uniform())
            && !task.is_ranked()
    }

    fn begin(&mut self, task: &mut Task<'_>, _: &mut Workspace) {
        self.fits = self.list_operators(task).is_some();
    }

    fn demand(&self, _: &Task<'_>, _: &Workspace) -> usize {
        if self.fits { 32 << 10 } else { 0 }
    }

    fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, _: bool) -> Option<Verdict> {
        if !self.fits {
            return Some(Verdict::Done);
        }
        if self.nodes.is_empty() {
            self.set_up(task);
        }
        for _ in 0..=task.tuning.slice / EXPANSION as u32 {
            let bound = self.best.map_or(u32::MAX, |best| self.nodes[best].cost);
            let Some(cost) = self.queue.least().filter(|cost| *cost < bound) else {
                return Some(self.conclude(task, workspace));
            };
            if self.nodes.len() > MOST_STATES.min(task.tuning.small_states as usize) {
                return Some(Verdict::Done);
            }
            let index = self.queue.pop_at(cost)?;
            let node = self.nodes[index as usize];
            task.spend(EXPANSION);
            if node.cost + node.estimate == cost {
                self.expand(index as usize, bound);
            }
        }
        None
    }
}

impl Small {
    /// Fails if masks cannot say what the operators do to bits, or if too many matter.
    fn list_operators(&mut self, task: &mut Task<'_>) -> Option<()> {
        self.operators.clear();
        self.nodes.clear();
        for id in task.engine.operators.ids() {
            task.spend(150);
            let (pre, effect) = task.engine.masks(id)?;
            let is_idle = effect.mask == 0 || task.target.row.is_some() && task.relaxed.rule_of(id).is_none();
            if is_idle || !task.engine.is_open(id, task.start) {
                continue;
            }
            let price = task.engine.operators.get(id).price();
            let cost = match (price.plain_cost(), price.cost()) {
                (Some(cost), _) => cost,
                (None, cost) => clamp_cost(task.interval(cost).low),
            };
            let cost = cost.saturating_add(task.engine.surcharge(id));
            (cost < HIGHEST_COST && self.operators.len() < MOST_OPERATORS).then_some(())?;
            self.operators.push(Operator { pre, effect, cost, id });
        }
        Some(())
    }

    fn set_up(&mut self, task: &mut Task<'_>) {
        let (bits, target) = (task.indexes.keyed.len(), task.target);
        let start = task.start[0] & u64::MAX.checked_shr(64 - bits).unwrap_or(0);
        task.spend(1500 + 150 * self.operators.len());
        self.goal = Masked::new(target.literals.iter().copied());
        self.index_operators(bits);
        self.landmarks.find(&self.operators, self.goal);
        self.nodes.push(Node { state: start, cost: 0, estimate: 0, parent: 0, operator: 0 });
        reset(&mut self.slots, SLOTS, 0);
        self.slots[slot_of(start)] = 1;
        self.queue.clear();
        self.queue.push(0, 0);
        self.best = None;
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

    fn conclude(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) -> Verdict {
        let Some(best) = self.best else { return Verdict::Proof };
        self.trace(best, &mut workspace.draft);
        let operators = &task.engine.operators;
        let is_exact = operators.are_plain() && operators.prices().all(|price| price.plain_cost().is_some());
        if !is_exact && self.replay(task, &workspace.draft) != Some(workspace.draft.cost) {
            return Verdict::Done;
        }
        workspace.best.set_plan(false, |path| path.copy_from(&workspace.draft));
        Verdict::Proof
    }

    /// What a plan really costs, if it works.
    fn replay(&mut self, task: &mut Task<'_>, plan: &Path) -> Option<u64> {
        copy(&mut self.state, task.start);
        copy(&mut self.next, task.start);
        plan.operators.iter().try_fold(0, |cost, operator| {
            task.spend(300);
            task.engine.applicable(*operator, &self.state).then_some(())?;
            task.engine.apply(*operator, &self.state, &mut self.next);
            core::mem::swap(&mut self.state, &mut self.next);
            Some(cost + u64::from(task.engine.cost(*operator, &self.next)))
        })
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
                state: effect.apply(state),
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
                let estimate = self.landmarks.estimate(node.state);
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

    fn trace(&self, mut index: usize, plan: &mut Path) {
        plan.clear();
        while index != 0 {
            let node = self.nodes[index];
            let operator = self.operators[usize::from(node.operator)];
            plan.push(operator.id, operator.cost);
            index = node.parent.into();
        }
        plan.operators.reverse();
    }
}
