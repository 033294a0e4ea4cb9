//! Operators from the start, with what they cost.

use super::scratch::weigh;
use alloc::vec::Vec;
use bitplan_tables::OperatorId;

#[derive(Debug, Default)]
pub(super) struct Path {
    pub operators: Vec<OperatorId>,
    /// Steps cost less than 2³² each and number less than 2³², so this cannot overflow.
    pub cost: u64,
}

weigh!(Path: operators);

impl Path {
    pub fn clear(&mut self) {
        self.operators.clear();
        self.cost = 0;
    }

    #[inline]
    pub fn push(&mut self, operator: OperatorId, cost: u32) {
        self.operators.push(operator);
        self.cost += u64::from(cost);
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.operators.clone_from(&other.operators);
        self.cost = other.cost;
    }
}

/// The path to the state that looks nearest to the goal.
#[derive(Debug, Default)]
pub(super) struct Partial {
    pub path: Path,
    estimate: Option<u64>,
    /// The estimate at the start.
    pub first_estimate: u64,
}

weigh!(Partial: path);

impl Partial {
    pub fn clear(&mut self) {
        self.path.clear();
        (self.estimate, self.first_estimate) = (None, 0);
    }

    pub fn offer(&mut self, estimate: u64, write: impl FnOnce(&mut Path)) {
        if self.estimate.is_none() {
            self.first_estimate = estimate;
        }
        if self.estimate.is_none_or(|least| estimate < least) {
            self.estimate = Some(estimate);
            write(&mut self.path);
        }
    }
}
