//! Characters that choose a goal, carry out a plan and recover when the world changes.
//!
//! A tick has two halves. `think` reads the state and may search; it changes nothing that other agents see.
//! `commit` takes claims and gives the game its orders.
//!
//! | Part | Owns |
//! |---|---|
//! | `goals` | The goals that it weighs, and the current one |
//! | `executor` | The running action and the steps after it |
//! | `decision` | The bits that the last thought rests on |
//! | `ticket` | Its place in the planner's queue |
//! | `failures` | Bans, and goals that are put aside |
//! | `commands` | The goal that a tree has set, and the trees that wait |
//! | `claims` | What it holds of the shared objects |
//! | `jobs` | The job that it has or bids for, and where it looks for one |
//! | `methods` | For a goal with `do:`, the methods that it is in |
//! | `review` | When to look for a cheaper plan |
//! | `events` | The log of its decisions, if it keeps one |
//!
//! `tick`, `think`, `search` and `orders` pass between the parts. `snapshot` gathers them for a save.

mod achieve;
mod actor;
mod aim;
mod claims;
mod commands;
mod context;
mod decision;
mod events;
mod executor;
mod failures;
mod filter;
mod goals;
mod hindrance;
mod jobs;
mod lazy;
mod methods;
mod orders;
mod relocate;
mod review;
mod rules;
mod scales;
mod search;
#[cfg(feature = "serde")]
pub(crate) mod snapshot;
mod think;
mod tick;
mod ticket;
mod watch;

pub use achieve::{Achieve, Character, MaybeCharacter, owned_goal};
pub use actor::{Actor, Mind};
pub use aim::Aim;
pub use claims::{Claim, ClaimReason, Claims};
pub use commands::Command;
pub use events::{AgentEvent, SwitchCause, Verdict, Weight};
pub use failures::Setback;
pub use hindrance::Hindrance;
pub use orders::Orders;

use crate::scheduler::{Owner, Shared};
use crate::{Domain, Level};
use alloc::boxed::Box;
use claims::Holdings;
use commands::Commands;
use core::{fmt, time::Duration};
use decision::Decision;
use events::{EventLog, Signal};
use executor::Executor;
use failures::Failures;
use goals::GoalSelector;
use jobs::JobSeeker;
use lazy::Lazy;
use methods::Methods;
use review::Review;
use rules::Rules;
use ticket::Ticket;

/// The small part of planning that each character has for itself: its goals, its plan and its allowed verbs.
///
/// Each frame the game passes the observed [`State`](crate::State) to [`tick`](Self::tick), obeys the
/// [`Orders`] and [reports](Self::report) how the action stands. An agent never changes the state.
///
/// ```
/// use bitplan::{Agent, Planner, Status};
/// use core::time::Duration;
///
/// bitplan::domain! {
///     mod cook;
///     var has_food;
///     var fed;
///     verb forage { effect: has_food; }
///     verb eat { pre: has_food; effect: fed, !has_food; }
///     goal survive { want: fed; }
/// }
///
/// let (mut agent, mut planner) = (Agent::new(), Planner::new());
/// let mut state = cook::DEFAULT.initial_state();
/// while let Some(action) = agent.tick(&state, &mut planner, &mut (), Duration::from_millis(16)).perform {
///     state.apply(action, &mut ())?;
///     agent.report(Status::Success);
/// }
/// assert!(state.get(cook::fed()));
/// # Ok::<(), bitplan::Error>(())
/// ```
///
/// A clone has the same goals, rules and plan. It holds no claim and no paused search.
#[derive(Clone)]
pub struct Agent<D: Domain> {
    /// The level that operators and bits are numbered by.
    level: Option<Level<D>>,
    rules: Option<Shared<Rules>>,
    goals: GoalSelector<D>,
    executor: Executor<D>,
    decision: Decision,
    ticket: Ticket<D>,
    owner: Owner,
    extras: Lazy<Extras<D>>,
}

/// The parts that an agent can do without for long, so that a plain one stays small.
#[derive(Clone)]
struct Extras<D: Domain> {
    failures: Failures<D>,
    commands: Commands,
    holdings: Holdings<D>,
    review: Review,
    jobs: JobSeeker<D>,
    methods: Lazy<Methods>,
    log: Option<Box<EventLog<D>>>,
}

impl<D: Domain> Default for Extras<D> {
    fn default() -> Self {
        Self {
            failures: Failures::new(),
            commands: Commands::new(),
            holdings: Holdings::new(),
            review: Review::default(),
            jobs: JobSeeker::new(),
            methods: Lazy::new(),
            log: None,
        }
    }
}

/// What an [`Agent`] was doing when it last thought.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Activity {
    /// Every goal is met or ruled out.
    #[default]
    Idle,
    /// It has no plan yet: it waits for its turn or for a job, or its search is paused.
    Searching,
    /// It carries out a plan.
    Acting,
    /// No unmet goal has a plan. [`Agent::setbacks`] lists them.
    Stuck,
}

impl<D: Domain> Agent<D> {
    /// An agent that may use every verb and weighs every goal of its level.
    pub fn new() -> Self {
        Self {
            level: None,
            rules: None,
            goals: GoalSelector::new(),
            executor: Executor::new(),
            decision: Decision::default(),
            ticket: Ticket::new(0),
            owner: Owner::default(),
            extras: Lazy::new(),
        }
    }

    /// The goal that it pursues.
    pub fn goal(&self) -> Option<&Aim<D>> {
        self.goals.current()
    }

    /// The action that has started and not ended.
    #[inline]
    pub fn action(&self) -> Option<D::Action> {
        self.executor.action()
    }

    /// The actions of its plan that have not started.
    pub fn upcoming(&self) -> impl Iterator<Item = D::Action> {
        self.level.iter().flat_map(|level| self.executor.upcoming(level.tables().operators().rows))
    }

    pub(crate) fn steps_left(&self) -> usize {
        self.executor.steps().len()
    }

    /// What it was doing when it last thought.
    pub fn activity(&self) -> Activity {
        self.decision.activity
    }

    /// How many searches it has started.
    pub fn searches(&self) -> u32 {
        self.ticket.searches()
    }

    /// The goals that it has put aside for want of a plan, and why.
    pub fn setbacks(&self) -> impl Iterator<Item = (&Aim<D>, Setback)> {
        let shelf = self.failures().into_iter().flat_map(Failures::shelf);
        shelf.filter_map(|shelved| Some((&shelved.goal, shelved.reported()?)))
    }

    /// The actions that have failed, each with the time for which plans will still avoid it.
    pub fn bans(&self) -> impl Iterator<Item = (D::Action, Duration)> {
        self.failures().into_iter().flat_map(Failures::bans)
    }

    /// Drops the plan, and forgets which goals had none. Call it when costs change or a slot is bound anew.
    ///
    /// The running action goes on only if a fresh plan, from the present state, begins with it. One that has
    /// itself used up its precondition, as eating does the apple, goes on if a plan can follow it.
    ///
    /// Of several calls during one wait for a search, the first starts that search again, and the others take effect after it.
    pub fn invalidate(&mut self) {
        if self.ticket.defers_refresh() {
            return;
        }
        if self.executor.has_plan() {
            self.tell(Signal::Invalidated);
        }
        self.executor.drop_plan();
        self.executor.doubt_action();
        self.start_over();
    }

    /// Forgets what searches have found out, since their rules have changed.
    fn start_over(&mut self) {
        self.abandon_search();
        self.decision.invalidate();
        self.extras.get_mut().into_iter().for_each(|extras| extras.failures.forget_setbacks());
    }

    /// Whether it waits for a share of the frame's budget.
    #[doc(hidden)]
    pub fn __is_waiting(&self) -> bool {
        !self.decision.is_checked || self.ticket.pending().is_some()
    }

    fn abandon_search(&mut self) {
        self.ticket.abandon(&mut self.owner);
    }

    fn failures(&self) -> Option<&Failures<D>> {
        self.extras.get().map(|extras| &extras.failures)
    }
}

impl<D: Domain> Default for Agent<D> {
    fn default() -> Self {
        Self::new()
    }
}

impl<D: Domain> fmt::Debug for Agent<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Agent");
        fields.field("activity", &self.activity());
        if let Some(level) = &self.level {
            let upcoming = || self.upcoming().map(|action| level.display(action));
            let setbacks = || self.setbacks().map(|(goal, setback)| (goal.display(level), setback));
            fields
                .field("goal", &self.goal().map(|goal| goal.display(level)))
                .field("action", &self.action().map(|action| level.display(action)))
                .field("upcoming", &fmt::from_fn(|f| f.debug_list().entries(upcoming()).finish()))
                .field("setbacks", &fmt::from_fn(|f| f.debug_map().entries(setbacks()).finish()));
        }
        fields.finish_non_exhaustive()
    }
}
