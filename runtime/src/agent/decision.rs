//! Whether an agent's last decision still stands, so that most ticks need no thought.
//!
//! It has two parts, which rest on different bits: the choice of a goal, and the plan for it.

use super::Activity;
use super::watch::{Follow, Part, Watch};
use crate::scheduler::View;
use bitplan_tables::{Literal, Tables};

#[derive(Clone, Default)]
pub(crate) struct Decision {
    /// The bits that the plan reads, and as its second part those that the choice has read.
    pub watch: Watch,
    /// After so many more starts, the plan is looked over for needless steps. Zero means never.
    pub starts_to_pruning: u16,
    pub choice: Standing,
    pub plan: Standing,
    pub activity: Activity,
    /// The last tick has made or confirmed the choice.
    pub is_checked: bool,
    /// The last tick has found that the next step can start.
    pub may_start: bool,
    /// The watch is on the bits of a newer grounding than the plan's.
    pub is_adrift: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Standing {
    /// Something has changed.
    #[default]
    Stale,
    /// It may have changed unseen, as when it rests on a hook.
    Volatile,
    /// It holds while the watched bits do.
    Settled,
}

impl Standing {
    pub fn settled_unless(is_volatile: bool) -> Self {
        if is_volatile { Self::Volatile } else { Self::Settled }
    }
}

impl Decision {
    /// The choice is to be made again, and no action starts before the next tick.
    pub fn invalidate(&mut self) {
        self.choice = Standing::Stale;
        self.await_state();
    }

    /// No action is to start before a tick has seen the state.
    #[inline]
    pub fn await_state(&mut self) {
        (self.is_checked, self.may_start) = (false, false);
    }

    /// Says whether both parts hold in this state.
    #[inline]
    pub fn holds(&self, state: View<'_>) -> bool {
        self.is_settled() && !self.watch.has_changed(state)
    }

    #[inline]
    pub fn is_settled(&self) -> bool {
        (self.choice, self.plan) == (Standing::Settled, Standing::Settled)
    }

    /// Marks the parts whose bits have changed.
    #[inline]
    pub fn notice(&mut self, state: View<'_>) {
        for (standing, has_changed) in
            [&mut self.plan, &mut self.choice].into_iter().zip(self.watch.changes(state))
        {
            if has_changed {
                *standing = Standing::Stale;
            }
        }
    }

    /// The level has been ground again. Both parts are due for a look, but only a change to a bit of the choice is news.
    pub fn drift(&mut self, follow: Follow<'_>) {
        self.is_adrift = true;
        self.watch.follow(follow);
        let settled =
            [&mut self.choice, &mut self.plan].into_iter().filter(|part| **part == Standing::Settled);
        settled.for_each(|part| *part = Standing::Volatile);
    }

    /// The choice must be settled after this.
    pub fn settle_plan(&mut self, mask: &[u64], state: &[u64], is_volatile: bool) {
        self.watch.set(mask, state);
        self.plan = Standing::settled_unless(is_volatile);
    }

    pub fn settle_choice(&mut self, mask: &[u64], state: &[u64], is_volatile: bool) {
        self.watch.set_part(Part::Second, mask, state);
        (self.choice, self.is_checked) = (Standing::settled_unless(is_volatile), true);
    }

    /// The running action has succeeded. If the next state shows its outcome, the plan needs no new check.
    pub fn expect(&mut self, outcome: impl Iterator<Item = Literal>, tables: Tables<'_>) {
        for literal in outcome {
            if !self.watch.ends_plenty(literal, tables) {
                self.watch.expect(literal);
            }
        }
        self.await_state();
    }

    /// The next step starts.
    #[inline]
    pub fn start_step(&mut self) {
        if self.starts_to_pruning == 1 {
            self.plan = Standing::Stale;
        }
        (self.starts_to_pruning, self.may_start) = (self.starts_to_pruning.saturating_sub(1), false);
    }
}
