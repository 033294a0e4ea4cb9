//! Lazy greedy best-first search: the fast search's fallback, which makes it complete.

use super::heuristic::{Additive, Estimate};
use super::registry::{Arrival, Registry, StateId};
use super::relevance::Relevance;
use super::scratch::{copy, grown, reset, weigh};
use super::task::Task;
use alloc::{collections::BinaryHeap, vec::Vec};
use bitplan_tables::OperatorId;
use core::cmp::Reverse;

/// How many turns the preferred operators get after each new best estimate.
const BOOST: u32 = 1000;
/// How many estimates have their own record of the bits seen.
const NOVELTY_SLOTS: usize = 32;
const DUPLICATES_PER_UNIT: usize = 32;

/// Some of a state's operators, yet to be tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Branches {
    /// The state's estimate, behind all novel states if it is not one.
    rank: u64,
    state: StateId,
    /// A stretch of [`Greedy::operators`].
    next: u32,
    end: u32,
}

pub(super) enum Event {
    /// This state meets the goal.
    Goal(StateId),
    /// This state, just evaluated, has the least estimate so far.
    Best(StateId, u64),
    Exhausted,
}

#[derive(Debug, Default)]
pub(super) struct Greedy {
    /// The branches that the relaxed plan prefers.
    preferred: BinaryHeap<Reverse<Branches>>,
    /// All branches.
    open: BinaryHeap<Reverse<Branches>>,
    operators: Vec<OperatorId>,
    /// The state being evaluated.
    current: Option<StateId>,
    next: Vec<u64>,
    least_estimate: u64,
    /// Turns owed to the preferred branches.
    boost: u32,
    /// For each slot: an estimate, and the bits that states with it have set.
    seen: Vec<u64>,
    /// The most branches that one state has had.
    widest: usize,
}

weigh!(Greedy: preferred, open, operators, next, seen);

impl Greedy {
    pub fn begin(&mut self, task: &mut Task<'_>, additive: &mut Additive) {
        self.preferred.clear();
        self.open.clear();
        self.operators.clear();
        (self.current, self.least_estimate, self.boost, self.widest) = (Some(0), u64::MAX, 0, 0);
        copy(&mut self.next, task.start);
        reset(&mut self.seen, NOVELTY_SLOTS * (1 + task.start.len()), 0);
        additive.begin(task, task.start);
    }

    /// The memory that its lists may take after one more unit.
    pub fn demand(&self) -> usize {
        let operators = self.operators.len() + 2 * self.widest;
        if operators >= u32::MAX as usize / 2 {
            return usize::MAX / 4;
        }
        2 * grown::<Branches>(self.open.len().max(self.preferred.len()) + 1) + grown::<u32>(operators)
    }

    /// Does a unit of work.
    pub fn advance(
        &mut self,
        task: &mut Task<'_>,
        (additive, estimate): (&mut Additive, &mut Estimate),
        registry: &mut Registry,
        relevance: &Relevance,
    ) -> Option<Event> {
        let Some(id) = self.current else { return self.open_next(task, additive, registry) };
        let is_alive = additive.advance(task)?;
        self.current = None;
        if !is_alive {
            return None;
        }
        let state = registry.state(id);
        let value = estimate.extract(task, additive, state).min(u64::MAX / 2);
        let rank = if self.is_novel(value, state, &relevance.mask) { value } else { value | 1 << 63 };
        let (start, mut preferred_end) = (self.operators.len(), self.operators.len());
        task.for_candidates(state, |task, operator| {
            if relevance.includes(operator) && task.engine.passes(operator, state) {
                self.operators.push(operator);
                if task
                    .relaxed
                    .action_of
                    .get(operator.0)
                    .checked_sub(1)
                    .is_some_and(|rule| estimate.uses(rule))
                {
                    let last = self.operators.len() - 1;
                    self.operators.swap(preferred_end, last);
                    preferred_end += 1;
                }
            }
        });
        self.widest = self.widest.max(self.operators.len() - start);
        for (heap, end) in [(&mut self.preferred, preferred_end), (&mut self.open, self.operators.len())] {
            if start < end {
                heap.push(Reverse(Branches { rank, state: id, next: start as u32, end: end as u32 }));
            }
        }
        (value < self.least_estimate).then(|| {
            (self.least_estimate, self.boost) = (value, BOOST);
            Event::Best(id, value)
        })
    }

    /// Takes branches until one leads to a new state, and starts to evaluate that.
    fn open_next(
        &mut self,
        task: &mut Task<'_>,
        additive: &mut Additive,
        registry: &mut Registry,
    ) -> Option<Event> {
        for _ in 0..DUPLICATES_PER_UNIT {
            let Some((parent, operator)) = self.take_branch() else { return Some(Event::Exhausted) };
            let cost =
                registry.arrival(parent).cost + u64::from(task.engine.cost(operator, registry.state(parent)));
            task.engine.apply(operator, registry.state(parent), &mut self.next);
            if let (id, true) = registry.insert(&self.next, Arrival { parent, operator, cost }) {
                if task.reached(&self.next) {
                    return Some(Event::Goal(id));
                }
                additive.begin(task, &self.next);
                self.current = Some(id);
                break;
            }
        }
        None
    }

    /// The two lists take turns, once the boost is used up.
    fn take_branch(&mut self) -> Option<(StateId, OperatorId)> {
        let is_preferred = self.boost > 0 && !self.preferred.is_empty();
        self.boost = if is_preferred { self.boost - 1 } else { self.boost.max(1) };
        let mut top = if is_preferred { self.preferred.peek_mut()? } else { self.open.peek_mut()? };
        let Branches { state, next, end, .. } = top.0;
        if next + 1 == end {
            alloc::collections::binary_heap::PeekMut::pop(top);
        } else {
            top.0.next += 1;
        }
        Some((state, self.operators[next as usize]))
    }

    /// Whether a state sets a bit that none with its estimate has. On a plateau, those that do not can wait.
    fn is_novel(&mut self, estimate: u64, state: &[u64], mask: &[u64]) -> bool {
        let slot = &mut self.seen[(estimate % NOVELTY_SLOTS as u64) as usize * (1 + state.len())..]
            [..1 + state.len()];
        let mut is_novel = slot[0] != estimate;
        if is_novel {
            slot.fill(0);
            slot[0] = estimate;
        }
        for ((seen, word), mask) in slot[1..].iter_mut().zip(state).zip(mask) {
            is_novel |= word & mask & !*seen != 0;
            *seen |= word;
        }
        is_novel
    }
}
