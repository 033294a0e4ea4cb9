//! Brings the repeats of a step together.
//!
//! The relaxed plan has each step once, so a plan drawn from it makes one trip for each log. Once the chopping
//! is done in a row, the other sweeps find those trips empty and drop them.

use crate::search::path::Path;
use crate::search::scratch::{copy, weigh};
use crate::search::task::Task;
use alloc::vec::Vec;

/// How far ahead a repeat is looked for.
const REACH: usize = 192;
/// How long after a repeat's old place the plan must be back on its course, beyond the distance that it moved.
const SLACK: usize = 16;
/// An operator that has spoilt the plan this many times in a row is left where it is.
const MOST_FAILURES: u8 = 2;
const FAILURE_SLOTS: usize = 32;
const STEPS_PER_UNIT: usize = 64;
/// Stands where a step was taken out.
const MOVED: u32 = u32::MAX;

/// A run of steps that passes over any that cannot be taken.
#[derive(Debug, Default)]
struct Run {
    state: Vec<u64>,
    next: Vec<u64>,
    cost: u64,
}

weigh!(Run: state, next);

impl Run {
    fn begin(&mut self, state: &[u64]) {
        copy(&mut self.state, state);
        copy(&mut self.next, state);
        self.cost = 0;
    }

    /// Returns the step's cost, if it was taken.
    fn take(&mut self, task: &mut Task<'_>, operator: u32) -> Option<u32> {
        if operator == MOVED || !task.engine.applicable(operator, &self.state) {
            return None;
        }
        let cost = task.engine.cost(operator, &self.state);
        task.engine.apply(operator, &self.state, &mut self.next);
        core::mem::swap(&mut self.state, &mut self.next);
        self.cost += u64::from(cost);
        Some(cost)
    }
}

#[derive(Debug, Default)]
pub(super) struct Batcher {
    /// Run on from `done`, these always reach the goal, at no more than the plan's cost.
    steps: Vec<u32>,
    done: usize,
    settled: Run,
    unchanged: Run,
    changed: Run,
    /// Operators that have lately failed to move, with how often.
    failures: [(u32, u8); FAILURE_SLOTS],
}

weigh!(Batcher: steps, settled, unchanged, changed);

impl Batcher {
    pub fn begin(&mut self, task: &Task<'_>, plan: &Path) {
        self.steps.clone_from(&plan.operators);
        (self.done, self.failures) = Default::default();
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
            let operator = match repeat.filter(|repeat| self.bring_forward(task, *repeat, &mut effort)) {
                Some(repeat) => repeat,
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
    fn bring_forward(&mut self, task: &mut Task<'_>, operator: u32, effort: &mut usize) -> bool {
        let slot = &mut self.failures[operator as usize % FAILURE_SLOTS];
        let failures = if slot.0 == operator { slot.1 } else { 0 };
        if failures == MOST_FAILURES {
            return false;
        }
        let rest = &mut self.steps[self.done..];
        let Some(distance) = rest.iter().take(REACH).position(|step| *step == operator) else { return false };
        self.changed.begin(&self.settled.state);
        if self.changed.take(task, operator).is_none() || self.changed.state == self.settled.state {
            return false;
        }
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
                (rest[distance], *slot) = (MOVED, (operator, 0));
                return true;
            }
        }
        *slot = (operator, failures + 1);
        false
    }
}

/// Only such a step can be worth taking twice in a row.
pub(super) fn changes_a_number(task: &Task<'_>, operator: u32) -> bool {
    let operators = &task.engine.operators;
    operators.stored_fields(operators.extra.get(operator)).next().is_some()
}
