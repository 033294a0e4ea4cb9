//! Operators from the start, with what they cost.

use super::tuning::Tuning;
use crate::engine::memory::weigh;
use crate::list::List;
use bitplan_tables::OperatorId;

#[derive(Debug, Default)]
pub(super) struct Path {
    pub operators: List<OperatorId>,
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

/// What a search has to show.
#[derive(Debug, Default)]
pub(super) struct Best {
    /// The cheapest plan so far, or until there is one the path to the state that looks nearest to the goal.
    pub path: Path,
    pub is_plan: bool,
    /// The plan may have steps that action elimination would take out.
    pub is_rough: bool,
    /// The local search has had its turn with this plan.
    pub is_descended: bool,
    /// What is left to go after the path, if it is no plan.
    estimate: Option<u64>,
    /// The estimate at the start.
    pub first_estimate: u64,
}

weigh!(Best: path);

impl Best {
    pub fn clear(&mut self) {
        self.path.clear();
        (self.is_plan, self.is_rough, self.estimate, self.first_estimate) = (false, false, None, 0);
    }

    /// The cost to beat.
    #[inline]
    pub fn bound(&self) -> u64 {
        if self.is_plan { self.path.cost } else { u64::MAX }
    }

    /// Whether the plan costs so much more than its estimate that it has probably gone the long way round.
    pub fn is_suspect(&self, tuning: &Tuning) -> bool {
        self.path.cost.saturating_mul(100) > self.first_estimate.saturating_mul(tuning.suspect_percent.into())
    }

    /// Takes the path that `write` gives, if there is no plan yet and it leaves less to go.
    pub fn offer_partial(&mut self, estimate: u64, write: impl FnOnce(&mut Path)) {
        if !self.is_plan && self.estimate.is_none_or(|least| estimate < least) {
            self.estimate = Some(estimate);
            write(&mut self.path);
        }
    }

    /// Takes the plan that `write` gives.
    pub fn set_plan(&mut self, is_rough: bool, write: impl FnOnce(&mut Path)) {
        write(&mut self.path);
        // A solver that goes by cost alone may leave needless free steps.
        let has_free_steps = self.path.cost < self.path.operators.len() as u64;
        self.is_descended = false;
        (self.is_plan, self.is_rough) = (true, is_rough || has_free_steps);
    }
}
