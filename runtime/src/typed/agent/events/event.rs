//! The values in an agent's log.

use crate::{Aim, Domain, Id, Setback, SwitchCause, Utility, Value};
use alloc::vec::Vec;
use core::time::Duration;

/// One decision of an [`Agent`](crate::Agent) that keeps a [log](crate::Agent::with_event_log).
///
/// [`display`](Self::display) words it with the names of a level's objects.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum AgentEvent<D: Domain> {
    /// It has weighed its goals. This is told when their order or a verdict changes, and before a switch.
    #[non_exhaustive]
    Weighed {
        /// The best 32 of those that have a utility, in order, and then 32 of the others.
        goals: Vec<Weight<D>>,
        /// How many more there were.
        omitted: usize,
    },
    /// Its goal has changed.
    #[non_exhaustive]
    Switched {
        /// The goal that it had.
        from: Option<Aim<D>>,
        /// The goal that it has now.
        to: Option<Aim<D>>,
        /// Why.
        cause: SwitchCause,
    },
    /// It has taken up a new plan.
    #[non_exhaustive]
    Planned {
        /// What the plan is for.
        goal: Aim<D>,
        /// They begin with the running action, if that goes on.
        steps: Vec<D::Action>,
        /// What they cost together.
        cost: u64,
        /// The units of work that the search took.
        work: u64,
    },
    /// Its plan no longer fits the world. For a goal with `do:`, an earlier method may have come in sight instead.
    #[non_exhaustive]
    PlanBroken {
        /// The first action that cannot run or go on. Without one, the steps do not reach the goal.
        step: Option<D::Action>,
        /// Up to 8 facts that are not as the plan expected, with their values. If there is none, a hook is to blame, or a new level.
        facts: Vec<(D::Fact, Value)>,
    },
    /// The game has dropped its plan, by [`invalidate`](crate::Agent::invalidate).
    Invalidated,
    /// A search has given no plan, so the goal is put aside. This is told again only once the setback is another.
    #[non_exhaustive]
    NoPlan {
        /// The goal.
        goal: Aim<D>,
        /// Why.
        setback: Setback,
    },
    /// A goal has a plan only with what other agents have claimed, and is put aside until they let go.
    #[non_exhaustive]
    WaitsForClaim {
        /// The goal.
        goal: Aim<D>,
        /// The objects whose places are taken. It is empty if only amounts are.
        objects: Vec<Id>,
    },
    /// It stands before a step, and waits for a place at this object.
    WaitsInLine(Id),
    /// It stands before a step, and waits until the clock shows this.
    WaitsUntil(i32),
    /// It has a place in a crew for this action.
    JoinedCrew(D::Action),
    /// It stands before a step, and waits for the rest of the crew for this action.
    WaitsForCrew(D::Action),
    /// One of the crew for this action has dropped out, and nobody takes that place.
    CrewDisbanded(D::Action),
    /// Another has taken over a claim of its plan, so it plans again.
    #[non_exhaustive]
    LostClaim {
        /// The object, unless the claim was on a number.
        object: Option<Id>,
    },
    /// An action begins.
    Started(D::Action),
    /// The game has reported an action's success.
    Succeeded(D::Action),
    /// The game has reported an action's failure.
    Failed(D::Action),
    /// An action is cut short.
    Halted(D::Action),
    /// Its plans will avoid an action that has failed.
    #[non_exhaustive]
    Banned {
        /// The action.
        action: D::Action,
        /// For how long.
        time: Duration,
    },
}

/// One goal, as an agent has [weighed](AgentEvent::Weighed) it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weight<D: Domain> {
    /// The goal.
    pub goal: Aim<D>,
    /// How it stands.
    pub verdict: Verdict,
}

/// How a goal stands when it is weighed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is worth this much.
    Open(Utility),
    /// It is worth this much, but is put aside for want of a plan.
    Shelved(Utility, Setback),
    /// Its `want:` holds.
    Met,
    /// Its `when:` is false.
    NotTriggered,
    /// Its `while:` is false, or an object of it has been removed.
    Lapsed,
    /// It is worth this much, and its `keep:` holds. That binds the goals below it.
    Kept(Utility),
    /// Its utility is this, which is minus infinity or NaN.
    RuledOut(Utility),
    /// It is a job that another agent has.
    Taken,
}
