//! Whether an agent's last decision still stands, so that most ticks need no thought.
//!
//! It has two parts, which rest on different bits: the choice of a goal, and the plan for it.

use super::Activity;
use super::executor::Change;
use super::watch::Watch;
use bitplan_tables::{Tables, ones};

#[derive(Clone, Default)]
pub(super) struct Decision {
    pub choice: Standing,
    pub plan: Standing,
    pub choice_watch: Watch,
    pub plan_watch: Watch,
    /// After so many more starts, the plan is looked over for needless steps. Zero means never.
    pub starts_to_pruning: u16,
    pub activity: Activity,
    /// It has begun to search in an earlier tick, and has yet to come to a plan or to give up.
    pub is_seeking: bool,
    /// Its paused search, if it has one, is still of use.
    pub has_search: bool,
    /// The game has invalidated it while it was seeking. Further calls take effect afterwards, or it might never act.
    pub was_restarted: bool,
    pub owes_restart: bool,
    /// Its goal is met, and only the end of the running action is awaited.
    pub is_finishing: bool,
    /// The choice rests on the claims of others, which no bit shows.
    pub rests_on_claims: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Standing {
    /// Something has changed.
    #[default]
    Stale,
    /// It may have changed unseen, as when it rests on a hook.
    Volatile,
    /// It holds while the watched bits do.
    Settled,
    /// Of the bits that a choice rests on, only the clock's have changed. That is no emergency.
    Aged,
}

impl Standing {
    pub fn is_outdated(self) -> bool {
        matches!(self, Self::Stale | Self::Aged)
    }

    pub fn settled_unless(is_volatile: bool) -> Self {
        if is_volatile { Self::Volatile } else { Self::Settled }
    }
}

impl Decision {
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.choice == Standing::Settled && self.plan == Standing::Settled
    }

    #[inline]
    pub fn has_news(&self, state: &[u64]) -> bool {
        self.choice_watch.has_changed(state) || self.plan_watch.has_changed(state)
    }

    /// Marks the parts whose bits have changed.
    pub fn notice(&mut self, state: &[u64]) {
        if self.choice_watch.has_changed(state) {
            self.choice = Standing::Stale;
        }
        if self.plan_watch.has_changed(state) {
            self.plan = Standing::Stale;
        }
    }

    /// The running action has succeeded. If the next state shows this, the plan needs no new check.
    pub fn expect(&mut self, change: &Change, tables: Tables<'_>) {
        let (first_bit, first_field) = (64 * change.word as u32, tables.facts().row_of_bit.len());
        let numbers = u64::MAX.unbounded_shl(first_field.saturating_sub(first_bit));
        let mut mask = change.mask;
        for bit in ones(change.mask & !change.after & numbers) {
            if self.is_plenty(first_bit + bit, tables) {
                mask &= !(1 << bit);
            }
        }
        self.plan_watch.expect(change.word, mask, change.after);
    }

    /// Whether this bit of a number is the top one of a supply, and is watched alone to mean that there is plenty.
    fn is_plenty(&self, bit: u32, tables: Tables<'_>) -> bool {
        let lowest = || tables.expressions().field(tables.expressions().field_at(bit)).bit;
        self.plan_watch.seen(bit) == Some(true) && self.plan_watch.seen(lowest()).is_none()
    }

    /// The next step starts.
    pub fn start_step(&mut self) {
        if self.starts_to_pruning == 1 {
            self.plan = Standing::Stale;
        }
        self.starts_to_pruning = self.starts_to_pruning.saturating_sub(1);
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::image;

    image!(enum Standing: Stale, Volatile, Settled, Aged);
    image!(Decision: choice, plan, choice_watch, plan_watch, starts_to_pruning, activity,
        is_seeking, has_search, was_restarted, owes_restart, is_finishing, rests_on_claims);
}
