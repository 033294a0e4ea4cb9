//! When an agent that has a plan looks for a cheaper one.

use super::failures::count_down;
use super::watch::Watch;
use crate::scheduler::View;
use bitplan_tables::Literal;
use core::time::Duration;

#[derive(Clone, Default)]
pub(crate) struct Review {
    /// The bits that bear on the goal, as the last search saw them and the plan has changed them since.
    pub watch: Watch,
    /// Until it may search again.
    pub left: Duration,
    /// One of those bits has changed in a way that the plan did not foresee.
    pub has_news: bool,
}

/// Whether a new plan is worth the change. Plans that cost much the same must not take turns.
pub(super) fn is_clearly_cheaper(new: u64, old: u64) -> bool {
    new < old && new <= old - old.div_ceil(10)
}

impl Review {
    /// That of an agent whose plan was not made for these tables.
    pub fn due() -> Self {
        Self { has_news: true, ..Self::default() }
    }

    /// Lets time pass. `outcome` gives what the running action writes, which is no news.
    pub fn advance<I: Iterator<Item = Literal>>(
        &mut self,
        time: Duration,
        state: View<'_>,
        outcome: impl FnOnce() -> I,
    ) {
        count_down(&mut self.left, time);
        if !self.has_news && self.watch.has_changed(state) {
            outcome().for_each(|literal| {
                self.watch
                    .expect(Literal::new(literal.bit(), state.word(literal.word()) & literal.mask() != 0))
            });
            self.has_news = self.watch.has_changed(state);
        }
    }

    pub fn is_due(&self) -> bool {
        self.has_news && self.left.is_zero()
    }

    /// A search has ended, which read the bits in `mask` of the state `seen`.
    pub fn restart(&mut self, period: Duration, mask: &[u64], seen: &[u64]) {
        self.watch.set(mask, seen);
        (self.left, self.has_news) = (period, false);
    }
}
