//! Carries an agent over to another level.

use super::decision::{Decision, Standing};
use super::executor::Executor;
use super::failures::Failures;
use super::review::Review;
use super::{Agent, SwitchCause};
use crate::scheduler::Purpose;
use crate::{Domain, Level};
use alloc::vec::Vec;

/// About how many instructions it takes to find an action in other tables.
const ACTION_EFFORT: u64 = 1200;

impl<D: Domain> Agent<D> {
    /// Whether its plan is numbered by other tables.
    #[inline]
    pub(super) fn is_behind(&self, level: &Level<D>) -> bool {
        self.level.as_ref() != Some(level)
    }

    /// About how many instructions [`relocate`](Self::relocate) takes.
    pub(super) fn relocation_effort(&self) -> u64 {
        ACTION_EFFORT * (12 + self.executor.steps().len() as u64)
    }

    /// Keeps the plan if objects mean the same in `level`, and otherwise starts afresh.
    #[cold]
    pub(super) fn relocate(&mut self, level: &Level<D>) {
        let Some(old) = self.level.replace(level.clone()) else { return };
        self.abandon_search();
        // A whole crowd comes over at once, so a plan that has had no news is checked, but not pruned again.
        let plan =
            if self.decision.is_adrift && level.follows(&old) { self.decision.plan } else { Standing::Stale };
        self.decision = Decision { activity: self.activity(), plan, ..Decision::default() };
        let mut bans = Vec::new();
        let methods = self.snapshot_methods(old.tables()).filter(|_| old.has_same_objects(level));
        if old.has_same_objects(level) {
            self.executor = Executor::restore(self.executor.snapshot(old.tables()), level.tables());
            bans.extend(self.bans());
        } else {
            self.executor.interrupt();
            self.executor.drop_plan();
            self.drop_own_goal();
            self.tell_switch(SwitchCause::Halted);
            [Purpose::Plan, Purpose::Fact, Purpose::Job]
                .into_iter()
                .for_each(|purpose| self.owner.revoke(purpose));
            self.extras.get_mut().into_iter().for_each(|extras| {
                extras.holdings.leave_level();
                extras.jobs.clear();
            });
        }
        self.restore_methods(methods, level.tables());
        if let Some(extras) = self.extras.get_mut() {
            extras.jobs.has_told_row = false;
            (extras.failures, extras.review) =
                (Failures::restore(bans, Vec::new(), level.tables()), Review::due());
        }
    }
}
