//! Characters that choose a goal, carry out a plan and recover when the world changes.
//!
//! A tick has two halves. `think` reads the state and may search; it changes nothing that other agents see.
//! `commit` takes claims and gives the game its orders.

mod actor;
pub(crate) mod agenda;
mod aim;
mod claims;
mod course;
mod grounds;
mod hindrance;
mod lease;
pub(crate) mod memory;
mod orders;
pub(crate) mod outcome;
mod referee;
mod relocate;
mod replay;
pub(crate) mod rules;
mod seek;
mod think;
mod turns;
mod watch;

pub use actor::{Achieve, Actor, Mind, errand};
pub use aim::Aim;
pub use claims::Claims;
pub use hindrance::Hindrance;
pub use memory::Setback;
pub use orders::Orders;
pub(crate) use think::Desk;
pub(crate) use turns::Turns;

use crate::typed::domain::instance_at;
use crate::{Domain, Level};
use agenda::Agenda;
use alloc::{boxed::Box, vec::Vec};
use bitplan_tables::OperatorId;
use core::fmt;
use lease::{Badge, Shared};
use memory::Memory;
use rules::Rules;
use watch::Watch;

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
    pub(crate) level: Option<Level<D>>,
    pub(crate) agenda: Agenda<D>,
    pub(crate) rules: Option<Shared<Rules>>,
    pub(crate) goal: Option<Aim<D>>,
    /// The goal whose search is paused, or waits for its turn.
    sought: Option<Aim<D>>,
    pub(crate) running: Option<Running<D>>,
    /// The operators that have not started.
    pub(crate) steps: Vec<OperatorId>,
    /// The bits that the last decision rests on.
    watch: Watch,
    pub(crate) memory: Option<Box<Memory<D>>>,
    badge: Badge,
    pub(crate) searches: u32,
    /// The planner's frame in which its last search began.
    served: u32,
    /// Bit `n` says that the `n`th action to end needs no thought, if it does as predicted.
    routine: u32,
    pub(crate) flags: Flags,
    activity: Activity,
}

/// An action that the game has been told to start.
#[derive(Clone, Copy)]
pub(crate) struct Running<D: Domain> {
    pub action: D::Action,
    /// The operator whose plain effects it will have, or [`NO_OPERATOR`] if its memorized outcome says it all.
    pub operator: OperatorId,
}

pub(crate) const NO_OPERATOR: OperatorId = OperatorId(u32::MAX);

#[derive(Clone, Copy, Default)]
pub(crate) struct Flags {
    /// The running action and the steps are meant to reach the goal.
    pub has_plan: bool,
    /// The running action is to be halted at the next commit.
    pub is_halting: bool,
    /// Only the listed goals count, not all those of the level.
    pub is_choosy: bool,
    /// A tree has set the goal, and the agenda does not count.
    pub on_errand: bool,
    /// The last decision stands while the watched bits do.
    is_settled: bool,
    /// The plan was checked after the last report, so its next step may start.
    is_checked: bool,
    /// The claims that it holds are those of its plan.
    has_claimed: bool,
    /// Its search has lost a turn on the planner, so it now queues with the long ones.
    is_slow: bool,
}

/// What an [`Agent`] was doing when it last thought.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Activity {
    /// Every goal is met or ruled out.
    #[default]
    Idle,
    /// It has no plan yet: its search is paused, or waits for the planner.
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
            agenda: Agenda::default(),
            rules: None,
            goal: None,
            sought: None,
            running: None,
            steps: Vec::new(),
            watch: Watch::default(),
            memory: None,
            badge: Badge::default(),
            searches: 0,
            served: 0,
            routine: 0,
            flags: Flags::default(),
            activity: Activity::Idle,
        }
    }

    /// The goal that it pursues.
    pub fn goal(&self) -> Option<&Aim<D>> {
        self.goal.as_ref()
    }

    /// The action that has started and not ended.
    pub fn action(&self) -> Option<D::Action> {
        self.running.map(|running| running.action)
    }

    /// The actions of its plan that have not started.
    pub fn upcoming(&self) -> impl Iterator<Item = D::Action> {
        self.level.iter().flat_map(|level| {
            let rows = level.tables().operators().rows;
            self.steps.iter().map(move |operator| instance_at(&rows, operator.0))
        })
    }

    /// What it was doing when it last thought.
    pub fn activity(&self) -> Activity {
        self.activity
    }

    /// How many searches it has started.
    pub fn searches(&self) -> u32 {
        self.searches
    }

    /// Drops the plan, and forgets which goals had none. Call it when costs change or a slot is bound anew.
    ///
    /// The running action goes on if the next plan begins with it.
    pub fn invalidate(&mut self) {
        self.drop_plan();
        self.start_over();
    }

    /// Forgets what searches have found out, since their rules have changed.
    fn start_over(&mut self) {
        self.abandon_search();
        self.unsettle();
        if let Some(memory) = &mut self.memory {
            memory.forget_setbacks();
        }
    }

    fn drop_plan(&mut self) {
        self.steps.clear();
        (self.flags.has_plan, self.flags.has_claimed, self.routine) = (false, false, 0);
    }

    fn unsettle(&mut self) {
        (self.flags.is_settled, self.flags.is_checked) = (false, false);
    }

    /// The running action, unless it is about to be halted.
    fn ongoing(&self) -> Option<Running<D>> {
        self.running.filter(|_| !self.flags.is_halting)
    }

    fn interrupt(&mut self) {
        self.flags.is_halting = self.running.is_some();
        self.flags.has_claimed = false;
    }

    pub(crate) fn memory(&mut self) -> &mut Memory<D> {
        self.memory.get_or_insert_default()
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
        fields.field("activity", &self.activity);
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
