//! Weighted A* under a bound: finds a plan cheaper than the best known, or proves that there is none.
//!
//! A new state is queued with what its parent's landmarks say of it, and evaluated only if it comes first.

use super::heuristic::{LandmarkCut, Landmarks};
use super::path::Path;
use super::registry::{Arrival, Registry, StateId};
use super::relevance::Relevance;
use super::scratch::{copy, grown, weigh};
use super::task::Task;
use alloc::{collections::BinaryHeap, vec::Vec};
use bitplan_tables::OperatorId;
use core::cmp::Reverse;

pub(super) const SUCCESSORS_PER_UNIT: usize = 64;
const STALE_ENTRIES_PER_UNIT: usize = 32;
/// Weights count in quarters. This one finds the cheapest plan first.
pub(super) const EXACT: u64 = 4;

#[derive(Clone, Copy, Debug, Default)]
struct Knowledge {
    /// No plan from the state costs less.
    estimate: u64,
    /// Set once the state has been evaluated.
    landmarks: Option<Landmarks>,
    /// It has been expanded at its present cost.
    closed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    priority: u64,
    /// Ties go to the state nearer the goal, and then to the newer.
    estimate: u32,
    state: Reverse<StateId>,
}

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    #[default]
    Choose,
    Evaluate(StateId),
    /// With the sum of its landmarks.
    Expand(StateId, u64),
}

pub(super) enum Event {
    /// The plan was replaced by a cheaper one.
    Improved,
    /// No plan is cheaper.
    Proved,
}

#[derive(Debug, Default)]
pub(super) struct AStar {
    pub cut: LandmarkCut,
    stage: Stage,
    weight: u64,
    open: BinaryHeap<Reverse<Entry>>,
    known: Vec<Knowledge>,
    /// The operators yet to be tried in the state being expanded.
    operators: Vec<OperatorId>,
    shares: Vec<u32>,
    state: Vec<u64>,
    next: Vec<u64>,
}

weigh!(AStar: cut, open, known, operators, shares, state, next);

impl AStar {
    pub fn begin(&mut self, task: &Task<'_>, weight: u64) {
        self.cut.forget_landmarks();
        (self.stage, self.weight) = (Stage::Choose, weight);
        self.open.clear();
        self.known.clear();
        self.known.push(Knowledge::default());
        copy(&mut self.next, task.start);
        self.enqueue(0, 0);
    }

    /// The memory that its lists may take after one more unit.
    pub fn demand(&self) -> usize {
        let room = SUCCESSORS_PER_UNIT;
        grown::<Entry>(self.open.len() + room)
            + grown::<Knowledge>(self.known.len() + room)
            + self.cut.demand()
    }

    fn entry(&self, id: StateId, cost: u64) -> Entry {
        let estimate = self.known[id as usize].estimate;
        let priority = cost.saturating_mul(EXACT).saturating_add(estimate.saturating_mul(self.weight));
        Entry { priority, estimate: estimate.min(u32::MAX.into()) as u32, state: Reverse(id) }
    }

    fn enqueue(&mut self, id: StateId, cost: u64) {
        self.open.push(Reverse(self.entry(id, cost)));
    }

    /// Does a unit of work.
    pub fn advance(
        &mut self,
        task: &mut Task<'_>,
        registry: &mut Registry,
        relevance: &Relevance,
        plan: &mut Path,
    ) -> Option<Event> {
        match self.stage {
            Stage::Choose => return self.choose(task, registry, relevance, plan.cost),
            Stage::Evaluate(id) => {
                let cost = registry.arrival(id).cost;
                let (estimate, landmarks) = self.cut.advance(task, plan.cost - cost)?;
                let known = &mut self.known[id as usize];
                (known.estimate, known.landmarks) = (known.estimate.max(estimate), Some(landmarks));
                if cost.saturating_add(estimate) < plan.cost {
                    self.enqueue(id, cost);
                }
                self.stage = Stage::Choose;
            }
            Stage::Expand(id, sum) => return self.expand(task, registry, id, sum, plan),
        }
        None
    }

    fn choose(
        &mut self,
        task: &mut Task<'_>,
        registry: &mut Registry,
        relevance: &Relevance,
        bound: u64,
    ) -> Option<Event> {
        for _ in 0..STALE_ENTRIES_PER_UNIT {
            let Some(Reverse(entry)) = self.open.pop() else { return Some(Event::Proved) };
            let id = entry.state.0;
            let (known, arrival) = (self.known[id as usize], *registry.arrival(id));
            if known.closed || entry != self.entry(id, arrival.cost) {
                continue;
            }
            if arrival.cost.saturating_add(known.estimate) >= bound {
                if self.weight == EXACT && entry.priority < u64::MAX {
                    return Some(Event::Proved);
                }
                continue;
            }
            copy(&mut self.state, registry.state(id));
            let Some(landmarks) = known.landmarks else {
                let inherited = self.known[arrival.parent as usize].landmarks.unwrap_or_default();
                let used = if id == 0 {
                    None
                } else {
                    task.relaxed.action_of.get(arrival.operator.0).checked_sub(1)
                };
                self.cut.begin(task, &self.state, inherited, used);
                self.stage = Stage::Evaluate(id);
                return None;
            };
            self.known[id as usize].closed = true;
            self.operators.clear();
            task.for_candidates(&self.state, |_, operator| {
                self.operators.extend(relevance.includes(operator).then_some(operator))
            });
            self.stage = Stage::Expand(id, self.cut.shares(task, landmarks, &mut self.shares));
            return None;
        }
        None
    }

    fn expand(
        &mut self,
        task: &mut Task<'_>,
        registry: &mut Registry,
        parent: StateId,
        sum: u64,
        plan: &mut Path,
    ) -> Option<Event> {
        let (so_far, parent_estimate) = (registry.arrival(parent).cost, self.known[parent as usize].estimate);
        for _ in 0..SUCCESSORS_PER_UNIT {
            let Some(operator) = self.operators.pop() else {
                self.stage = Stage::Choose;
                break;
            };
            if !task.engine.passes(operator, &self.state) {
                continue;
            }
            let step = task.engine.cost(operator, &self.state);
            let share = task
                .relaxed
                .action_of
                .get(operator.0)
                .checked_sub(1)
                .map_or(0, |rule| self.shares[rule as usize]);
            let estimate = (sum - u64::from(share)).max(parent_estimate.saturating_sub(step.into()));
            let cost = so_far + u64::from(step);
            if cost + estimate >= plan.cost {
                continue;
            }
            task.engine.apply(operator, &self.state, &mut self.next);
            if estimate == 0 && task.reached(&self.next) {
                registry.trace(parent, plan);
                plan.push(operator, step);
                return Some(Event::Improved);
            }
            self.arrive(registry, Arrival { parent, operator, cost }, estimate);
        }
        None
    }

    fn arrive(&mut self, registry: &mut Registry, arrival: Arrival, estimate: u64) {
        let (id, is_new) = registry.insert(&self.next, arrival);
        if is_new {
            self.known.push(Knowledge::default());
        } else if arrival.cost >= registry.arrival(id).cost {
            return;
        }
        *registry.arrival(id) = arrival;
        let known = &mut self.known[id as usize];
        (known.estimate, known.closed) = (known.estimate.max(estimate), false);
        self.enqueue(id, arrival.cost);
    }
}
