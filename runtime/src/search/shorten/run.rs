//! Tries out a changed plan.

use crate::search::scratch::{copy, weigh};
use crate::search::task::Task;
use alloc::vec::Vec;
use bitplan_tables::OperatorId;

/// Stands where a step was taken out.
pub(super) const MOVED: OperatorId = OperatorId(u32::MAX);

/// A run of steps that passes over any that cannot be taken.
#[derive(Debug, Default)]
pub(super) struct Run {
    pub state: Vec<u64>,
    next: Vec<u64>,
    pub cost: u64,
}

weigh!(Run: state, next);

impl Run {
    pub fn begin(&mut self, state: &[u64]) {
        copy(&mut self.state, state);
        copy(&mut self.next, state);
        self.cost = 0;
    }

    /// Returns the step's cost, if it was taken.
    #[inline]
    pub fn take(&mut self, task: &mut Task<'_>, operator: OperatorId) -> Option<u32> {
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
