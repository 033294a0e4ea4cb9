//! An agent with its domain's types. All that it does is in `crate::agent`.

mod achieve;
mod actor;
mod aim;
mod controls;
pub(crate) mod events;
mod rules;

pub use achieve::{Achieve, Character, Command, MaybeCharacter, owned_goal};
pub use actor::{Actor, Mind};
pub use aim::Aim;
pub(crate) use controls::controls;
pub use events::{AgentEvent, Verdict, Weight};

use super::raw::{schema, typed};
use super::{AnsweredBy, Domain, Level, Planner, State};
use crate::agent::{RawAgent, Record};
use crate::level::RawInstance;
use crate::{Activity, Setback, Status};
use core::{fmt, marker::PhantomData, time::Duration};
use ref_cast::{RefCastCustom, ref_cast_custom};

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
/// A clone has the same goals, rules and plan. Many agents in one world belong in a [`Crowd`](crate::Crowd).
#[derive(Clone, RefCastCustom)]
#[repr(transparent)]
pub struct Agent<D: Domain> {
    pub(crate) raw: RawAgent,
    domain: PhantomData<D>,
}

/// What the game is to do in this frame, in the order of the fields.
///
/// Every action that starts ends exactly once: by a report of success or failure, by `halt` here, by
/// [`Agent::cancel`] or by [`Agent::halt`].
///
/// ```
/// # bitplan::domain! { mod stairs; var height: 0..=9; verb climb { effect: height += 1; } goal landing { want: height == 2; } }
/// let (mut agent, mut planner) = (bitplan::Agent::new(), bitplan::Planner::new());
/// let state = stairs::DEFAULT.initial_state();
/// let mut tick = || agent.tick(&state, &mut planner, &mut (), core::time::Duration::ZERO);
/// assert_eq!(tick().start, Some(stairs::Action::Climb));
///
/// // Until the game reports its end, the action goes on.
/// let orders = tick();
/// assert_eq!((orders.start, orders.perform), (None, Some(stairs::Action::Climb)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use = "the agent takes these orders as carried out"]
pub struct Orders<D: Domain> {
    /// An action to cut short.
    pub halt: Option<D::Action>,
    /// An action that begins now. Its precondition holds in the state that the agent last saw.
    pub start: Option<D::Action>,
    /// The action to carry on with, whether it is new or not. Answer through [`Agent::report`].
    pub perform: Option<D::Action>,
}

impl<D: Domain> Agent<D> {
    /// An agent that may use every verb and weighs every goal of its level.
    pub fn new() -> Self {
        Self::from_raw(RawAgent::default())
    }

    pub(crate) fn from_raw(raw: RawAgent) -> Self {
        Self { raw, domain: PhantomData }
    }

    #[ref_cast_custom]
    pub(crate) fn from_ref(raw: &RawAgent) -> &Self;

    #[ref_cast_custom]
    pub(crate) fn from_mut(raw: &mut RawAgent) -> &mut Self;

    fn as_agent(&mut self) -> &mut Self {
        self
    }

    /// Picks a goal, checks the plan against `state`, searches if it must, and says what to do. `frame_time` is the time since
    /// the last call.
    ///
    /// A search ends in the tick that begins it. The agent ignores claims, and takes a job for a plain goal.
    #[inline(always)] // A tick in which nothing has changed is so short that a call would add a fifth.
    pub fn tick<H: ?Sized>(
        &mut self,
        state: &State<D>,
        planner: &mut Planner,
        hooks: &mut H,
        frame_time: Duration,
    ) -> Orders<D>
    where
        D: AnsweredBy<H>,
    {
        let is_restless = self.raw.notice(&state.level.storage, &state.generations, &state.words, frame_time);
        if is_restless && !self.raw.look_idly(&state.words) {
            return self.tick_fully(state, planner, hooks);
        }
        self.raw.answer_command();
        Orders { halt: None, start: None, perform: self.action() }
    }

    /// Most ticks need none of this, and are quicker with it out of line.
    #[inline(never)]
    fn tick_fully<H: ?Sized>(&mut self, state: &State<D>, planner: &mut Planner, hooks: &mut H) -> Orders<D>
    where
        D: AnsweredBy<H>,
    {
        let (level, effort) = (&state.level.storage, planner.effort);
        let mut outcome = (None, false);
        let tick = &mut |context: &mut crate::agent::Context<'_>| outcome = self.raw.tick_alone(context);
        planner.lend(level, &const { schema::<D>() }, &state.words, &mut state.game(hooks), tick);
        self.raw.tell(crate::agent::Signal::Spent(planner.effort.wrapping_sub(effort)));
        let perform = self.action();
        Orders { halt: outcome.0.as_ref().map(typed), start: perform.filter(|_| outcome.1), perform }
    }

    /// Tells how the running action stands, in this frame or a later one. `Running` may be left unsaid.
    ///
    /// By the next tick after a success, the state should show the action's effects. A failure bans the action
    /// for a [time](Self::with_ban_time).
    #[inline]
    pub fn report(&mut self, status: Status) {
        self.raw.report(status);
    }

    /// As [`report`](Self::report), but only if `action` is the one that runs. Says whether it is.
    ///
    /// Use it where an answer can come late, as from an animation or a path search.
    pub fn report_on(&mut self, action: D::Action, status: Status) -> bool {
        let is_running = self.action() == Some(action);
        if is_running {
            self.report(status);
        }
        is_running
    }

    /// The goal that it pursues.
    pub fn goal(&self) -> Option<&Aim<D>> {
        self.raw.goal().map(Aim::from_ref)
    }

    /// The action that has started and not ended.
    #[inline]
    pub fn action(&self) -> Option<D::Action> {
        self.raw.action().map(typed)
    }

    /// The actions of its plan that have not started.
    pub fn upcoming(&self) -> impl Iterator<Item = D::Action> {
        self.raw.level().into_iter().flat_map(|level| {
            let (rows, generations) = (level.tables().operators().rows, self.raw.generations());
            self.raw
                .executor()
                .steps()
                .iter()
                .map(move |step| typed(&RawInstance::at(&rows, step.0, generations)))
        })
    }

    /// What it was doing when it last thought.
    pub fn activity(&self) -> Activity {
        self.raw.activity()
    }

    /// How many searches it has started.
    pub fn searches(&self) -> u32 {
        self.raw.searches()
    }

    /// The goals that it has put aside for want of a plan, and why.
    pub fn setbacks(&self) -> impl Iterator<Item = (&Aim<D>, Setback)> {
        let reported = |record: &Record| (!record.is_met).then(|| reported::<D>(record.setback));
        self.raw
            .records()
            .iter()
            .filter_map(move |record| Some((Aim::from_ref(&record.goal), reported(record)?)))
    }

    /// The actions that have failed, each with the time for which plans will still avoid it.
    pub fn bans(&self) -> impl Iterator<Item = (D::Action, Duration)> {
        self.raw.bans().map(|ban| (typed(&ban.action), ban.left))
    }

    controls!();
}

/// What the game is told. A range that bitplan made up proves nothing.
pub(crate) fn reported<D: Domain>(setback: Setback) -> Setback {
    if setback == Setback::Impossible && D::UNBOUNDED { Setback::OutOfRange } else { setback }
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
        if let Some(level) = &self.raw.level().cloned().map(Level::<D>::new) {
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
