//! How an agent tells a log of what happens.
//!
//! The agent only signals. An observer makes events of that, so a game that keeps no log does not link one.

use super::{Context, Fault, RawAgent, RawAim, Setback, clear_mask};
use crate::Status;
use crate::level::{RawInstance, Threadsafe};
use alloc::boxed::Box;
use bitplan_tables::OperatorId;
use core::{any::Any, time::Duration};

/// Something that has just happened in an agent.
pub(crate) enum Signal<'s, 'c> {
    /// The ranking is sorted, and still holds the goals that are ruled out.
    Ranked(&'s mut Context<'c>),
    /// It is about to let its goal go.
    Leaves(SwitchCause),
    /// Its goal may have changed.
    Settled,
    Adopted(&'s mut Context<'c>),
    Broke(&'s mut Context<'c>, Fault),
    /// With the operators that were closed to the search.
    PutAside(&'s RawAim, Setback, &'s [OperatorId]),
    Invalidated,
    /// With the object, unless the claim was on a number.
    LostClaim(Option<u32>),
    Waits(u32),
    /// Until the clock shows this.
    WaitsUntil(i32),
    /// Each with the action of the crew.
    Joined(&'s RawInstance),
    WaitsForCrew(&'s RawInstance),
    Dismissed(&'s RawInstance),
    Started(&'s RawInstance),
    /// `Running` stands for a halt.
    Ended(&'s RawInstance, Status),
    Banned(&'s RawInstance, Duration),
    /// About how many instructions a lone agent's tick has taken.
    Spent(u64),
}

/// Why an agent's goal has [changed](crate::AgentEvent::Switched).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SwitchCause {
    /// It had no goal.
    Idle,
    /// The old goal is met, or will be by what others have claimed.
    Met,
    /// The new goal is worth more, by more than the margin.
    Outranked,
    /// The old goal is ruled out, its `while:` is false, or it is no longer among its goals.
    RuledOut,
    /// The old goal has no plan.
    NoPlan,
    /// A tree's `achieve` has begun or ended.
    Tree,
    /// Another agent has got the job.
    JobLost,
    /// The game has halted the agent, or moved it to another level.
    Halted,
}

pub(crate) trait Observer: Any + Threadsafe {
    fn observe(&mut self, agent: &RawAgent, signal: Signal<'_, '_>);

    /// The observer for a clone of the agent, which is another character with a past of its own.
    fn for_clone(&self) -> Box<dyn Observer>;
}

impl Clone for Box<dyn Observer> {
    fn clone(&self) -> Self {
        self.for_clone()
    }
}

impl RawAgent {
    #[inline]
    pub fn observer(&self) -> Option<&dyn Observer> {
        self.extras.get()?.observer.as_deref()
    }

    pub fn observer_mut(&mut self) -> Option<&mut dyn Observer> {
        self.extras.get_mut()?.observer.as_deref_mut()
    }

    pub fn set_observer(&mut self, observer: Option<Box<dyn Observer>>) {
        if observer.is_some() || self.observer().is_some() {
            self.extras.make().observer = observer;
        }
    }

    /// Has the next tick tell its observer how the goals stand.
    pub fn owe_ranking(&mut self) {
        self.extras.make().is_observer_new = true;
    }

    #[inline]
    pub fn owes_ranking(&self) -> bool {
        self.extras.get().is_some_and(|extras| extras.is_observer_new)
    }

    /// Weighs the goals for a new observer, unless a thought is about to. This is no thought, so it changes nothing.
    pub fn tell_owed_ranking(&mut self, context: &mut Context<'_>) {
        self.extras.make().is_observer_new = false;
        if !self.decision.choice.is_outdated() && !self.is_commanded() {
            clear_mask(&mut context.scratch.mask, context.state.len());
            context.scratch.ranking.clear();
            self.rank(context);
            self.tell(Signal::Ranked(context));
        }
    }

    #[inline]
    pub fn tell(&mut self, signal: Signal<'_, '_>) {
        if self.observer().is_some() {
            self.tell_observer(signal);
        }
    }

    #[inline(never)]
    fn tell_observer(&mut self, signal: Signal<'_, '_>) {
        if let Some(mut observer) = self.extras.get_mut().and_then(|extras| extras.observer.take()) {
            observer.observe(self, signal);
            self.extras.make().observer = Some(observer);
        }
    }

    /// Its goal has changed outside a thought.
    pub(super) fn tell_switch(&mut self, cause: SwitchCause) {
        self.tell(Signal::Leaves(cause));
        self.tell(Signal::Settled);
    }
}
