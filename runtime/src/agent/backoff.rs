//! Bans on actions that have failed. They grow, so that two hopeless actions cannot take turns for ever.

use super::RawAgent;
use super::decision::Standing;
use crate::level::RawInstance;
use alloc::vec::Vec;
use bitplan_tables::{OperatorId, Rows};
use core::{ops::Range, time::Duration};

/// A ban doubles at most so many times.
const MOST_DOUBLINGS: u32 = 4;

#[derive(Clone, Default)]
pub(super) struct Backoff {
    pub bans: Vec<Ban>,
}

/// An action that has failed, and has not succeeded since.
#[derive(Clone)]
pub(crate) struct Ban {
    pub action: RawInstance,
    /// Zero once plans may use the action again.
    pub left: Duration,
    /// How many times in a row it has failed.
    pub failures: u32,
}

impl Backoff {
    /// Gives how long the action is banned for.
    pub fn fail(&mut self, action: &RawInstance, ban_time: Duration) -> Duration {
        let earlier = self.forget(action);
        let left = ban_time.saturating_mul(1 << earlier.min(MOST_DOUBLINGS));
        self.bans.push(Ban { action: action.clone(), left, failures: earlier.saturating_add(1) });
        left
    }

    /// Gives how many times the action had failed.
    pub fn forget(&mut self, action: &RawInstance) -> u32 {
        let place = self.bans.iter().position(|ban| ban.action == *action);
        place.map_or(0, |place| self.bans.remove(place).failures)
    }

    /// Lets time pass, and says whether a ban has ended.
    #[inline]
    pub fn advance(&mut self, time: Duration) -> bool {
        let mut has_ended = false;
        for ban in self.bans.iter_mut().filter(|ban| !ban.left.is_zero()) {
            ban.left = ban.left.saturating_sub(time);
            has_ended |= ban.left.is_zero();
        }
        has_ended
    }
}

impl RawAgent {
    /// The bans that are in force.
    pub fn bans(&self) -> impl Iterator<Item = &Ban> {
        let bans = self.extras.get().map_or(&[][..], |extras| &extras.backoff.bans);
        bans.iter().filter(|ban| !ban.left.is_zero())
    }

    pub fn banned_operators(&self, rows: &Rows<'_>) -> impl Iterator<Item = Range<u32>> {
        self.bans().map(|ban| ban.action.rows(rows))
    }

    #[inline(never)]
    pub fn is_banned(&self, rows: &Rows<'_>, operator: OperatorId) -> bool {
        self.banned_operators(rows).any(|operators| operators.contains(&operator.0))
    }

    pub fn lift_ban(&mut self, action: &RawInstance) {
        if self.extras.get_mut().is_some_and(|extras| extras.backoff.forget(action) > 0) {
            self.decision.choice = Standing::Stale;
            self.goals.has_new_options = true;
        }
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::image;

    image!(Backoff: bans);
    image!(Ban: action, left, failures);
}
