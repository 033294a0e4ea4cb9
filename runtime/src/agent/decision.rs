//! Whether an agent's last decision still stands, so that most ticks need no thought.

use super::Activity;
use super::watch::Watch;
use bitplan_tables::Literal;

#[derive(Clone, Default)]
pub(crate) struct Decision {
    /// The bits that it rests on.
    pub watch: Watch,
    /// Bit `n` says that the `n`th action to end needs no thought, if it does as predicted.
    pub routine: u32,
    pub standing: Standing,
    pub activity: Activity,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Standing {
    /// Something has changed. No action starts before the next thought.
    #[default]
    Stale,
    /// It holds for this frame alone, as when it rests on a hook.
    Volatile,
    /// It holds while the watched bits do.
    Settled,
    /// It holds if the next state is as expected, as after a routine action.
    Predicted,
}

impl Decision {
    pub fn invalidate(&mut self) {
        self.standing = Standing::Stale;
    }

    /// No action is to start before a thought has seen the state.
    #[cfg(feature = "serde")]
    pub fn await_state(&mut self) {
        self.standing = match self.standing {
            Standing::Stale | Standing::Volatile => Standing::Stale,
            Standing::Settled | Standing::Predicted => Standing::Predicted,
        };
    }

    /// Says whether it holds in this state.
    #[inline]
    pub fn confirm(&mut self, state: &[u64]) -> bool {
        let holds = matches!(self.standing, Standing::Settled | Standing::Predicted)
            && !self.watch.has_changed(state);
        self.standing = if holds { Standing::Settled } else { Standing::Stale };
        holds
    }

    /// Whether it was made or confirmed since the last change, so that the agent may act on it.
    #[inline]
    pub fn is_checked(&self) -> bool {
        matches!(self.standing, Standing::Volatile | Standing::Settled)
    }

    /// The running action has succeeded. If the next state shows its outcome, the plan needs no new check.
    pub fn expect(&mut self, outcome: impl Iterator<Item = Literal>) {
        outcome.for_each(|literal| self.watch.expect(literal));
        let is_routine =
            matches!(self.standing, Standing::Settled | Standing::Predicted) && self.routine & 1 != 0;
        self.standing = if is_routine { Standing::Predicted } else { Standing::Stale };
        self.routine >>= 1;
    }
}
