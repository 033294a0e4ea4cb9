//! Carries an agent over to another level.

use super::Agent;
use super::decision::Decision;
use super::executor::Executor;
use super::failures::Failures;
use super::review::Review;
use crate::scheduler::Purpose;
use crate::{Domain, Level};
use alloc::vec::Vec;

impl<D: Domain> Agent<D> {
    /// Keeps the plan if objects mean the same in `level`, and otherwise starts afresh.
    #[cold]
    pub(super) fn relocate(&mut self, level: &Level<D>) {
        let Some(old) = self.level.replace(level.clone()) else { return };
        self.abandon_search();
        self.decision = Decision { activity: self.activity(), ..Decision::default() };
        let mut bans = Vec::new();
        if has_same_objects(&old, level) {
            self.executor = Executor::restore(self.executor.snapshot(old.tables()), level.tables());
            bans.extend(self.bans());
        } else {
            self.executor.interrupt();
            self.executor.drop_plan();
            self.drop_own_goal();
            [Purpose::Plan, Purpose::Fact].into_iter().for_each(|purpose| self.owner.revoke(purpose));
            self.extras.get_mut().into_iter().for_each(|extras| extras.holdings.leave_level());
        }
        if let Some(extras) = self.extras.get_mut() {
            (extras.failures, extras.review) =
                (Failures::restore(bans, Vec::new(), level.tables()), Review::default());
        }
    }
}

/// Whether one level is the other ground again: it has the same name, and each id that both know names the
/// same object.
pub(super) fn has_same_objects<D: Domain>(a: &Level<D>, b: &Level<D>) -> bool {
    let [a_objects, b_objects] = [a, b].map(|level| level.tables().names().objects.iter());
    a == b || a.name() == b.name() && a_objects.zip(b_objects).all(|(a, b)| a == b)
}
