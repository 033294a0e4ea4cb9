//! Brings the repeats of a step together.
//!
//! The relaxed plan has each step once, so a plan drawn from it makes one trip for each log. Once the chopping
//! is done in a row, the other sweeps find those trips empty and drop them. A character that plans again halfway
//! through a load has its first chops behind it, so work that the plan comes back for also moves to the start.

use super::run::{MOVED, Run};
use crate::search::path::Path;
use crate::search::scratch::weigh;
use crate::search::task::Task;
use alloc::vec::Vec;
use bitplan_tables::{Effect, OperatorId};

/// How far ahead a repeat is looked for.
const REACH: usize = 192;
/// How long after a repeat's old place the plan must be back on its course, beyond the distance that it moved.
const SLACK: usize = 16;
/// An operator that has spoilt the plan this many times in a row is left where it is.
const MOST_FAILURES: u8 = 2;
const FAILURE_SLOTS: usize = 32;
const STEPS_PER_UNIT: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Batcher {
    /// Run on from `done`, these always reach the goal, at no more than the plan's cost.
    steps: Vec<OperatorId>,
    done: usize,
    /// How many steps have been looked at for moving to the start.
    offered: usize,
    settled: Run,
    unchanged: Run,
    changed: Run,
    /// Operators that have lately failed to move, with how often.
    failures: [(OperatorId, u8); FAILURE_SLOTS],
}

weigh!(Batcher: steps, settled, unchanged, changed);

impl Batcher {
    pub fn begin(&mut self, task: &Task<'_>, plan: &Path) {
        self.steps.clone_from(&plan.operators);
        (self.done, self.offered, self.failures) = Default::default();
        self.settled.begin(task.start);
    }

    /// Does a unit of work, and says whether `batched`, which starts empty, is the whole plan.
    pub fn advance(&mut self, task: &mut Task<'_>, batched: &mut Path) -> bool {
        let mut effort = 0;
        while effort < STEPS_PER_UNIT {
            effort += 1;
            let next = self.steps.get(self.done).copied();
            let last = batched.operators.last().copied();
            let repeat = last.filter(|last| next != Some(*last) && changes_a_number(task, *last));
            let operator = match repeat.filter(|repeat| self.repeat_now(task, *repeat, &mut effort)) {
                Some(repeat) => repeat,
                None if self.done == 0 && self.offered < self.steps.len().min(REACH) => {
                    let Some(operator) = self.offer_to_start(task, &mut effort) else { continue };
                    operator
                }
                None => {
                    let Some(next) = next else { return true };
                    self.done += 1;
                    next
                }
            };
            if let Some(cost) = self.settled.take(task, operator) {
                batched.push(operator, cost);
            }
        }
        false
    }

    /// Takes the operator's next use out of the steps, if it can be made now instead.
    fn repeat_now(&mut self, task: &mut Task<'_>, operator: OperatorId, effort: &mut usize) -> bool {
        let slot = operator.index() % FAILURE_SLOTS;
        let failures = if self.failures[slot].0 == operator { self.failures[slot].1 } else { 0 };
        let mut rest = self.steps[self.done..].iter().take(REACH);
        let Some(distance) = rest.position(|step| *step == operator) else { return false };
        if failures == MOST_FAILURES || !self.try_now(task, operator) {
            return false;
        }
        let is_moved = self.bring_forward(task, distance, effort);
        self.failures[slot] = (operator, if is_moved { 0 } else { failures + 1 });
        is_moved
    }

    /// Takes the next step to be offered out of the steps, if it can be made at the start instead.
    fn offer_to_start(&mut self, task: &mut Task<'_>, effort: &mut usize) -> Option<OperatorId> {
        let (distance, operator) = (self.offered, self.steps[self.offered]);
        self.offered += 1;
        let is_moved = operator != MOVED
            && changes_a_number(task, operator)
            && !self.steps[..distance].contains(&operator)
            && self.try_now(task, operator)
            && self.comes_back_for(task, distance, effort)
            && self.bring_forward(task, distance, effort);
        is_moved.then_some(operator)
    }

    /// Whether a step is out of reach at some time before its turn. If not, moving it saves no trip.
    fn comes_back_for(&mut self, task: &mut Task<'_>, step: usize, effort: &mut usize) -> bool {
        self.unchanged.begin(&self.settled.state);
        self.steps[..step].iter().any(|earlier| {
            *effort += 2;
            self.unchanged.take(task, *earlier);
            !task.engine.applicable(self.steps[step], &self.unchanged.state)
        })
    }

    /// Begins the changed run with an operator, and says whether that did anything.
    fn try_now(&mut self, task: &mut Task<'_>, operator: OperatorId) -> bool {
        self.changed.begin(&self.settled.state);
        self.changed.take(task, operator).is_some() && self.changed.state != self.settled.state
    }

    /// Takes out the step at this distance, if the changed run can do without it.
    fn bring_forward(&mut self, task: &mut Task<'_>, distance: usize, effort: &mut usize) -> bool {
        let rest = &mut self.steps[self.done..];
        self.unchanged.begin(&self.settled.state);
        for place in 0..rest.len().min(2 * distance + SLACK) {
            *effort += 2;
            self.unchanged.take(task, rest[place]);
            if place != distance {
                self.changed.take(task, rest[place]);
            }
            let works = place >= distance && self.changed.state == self.unchanged.state
                || place + 1 == rest.len() && task.reached(&self.changed.state);
            if works && self.changed.cost <= self.unchanged.cost {
                rest[distance] = MOVED;
                return true;
            }
        }
        false
    }
}

/// Only such a step can be worth taking twice in a row.
pub(super) fn changes_a_number(task: &Task<'_>, operator: OperatorId) -> bool {
    task.engine.operators.get(operator).effects().any(|effect| matches!(effect, Effect::Store(..)))
}
