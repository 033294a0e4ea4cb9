//! An agent's log of its decisions.
//!
//! The other parts only [`tell`](Agent::tell) of what happens. `narrate` makes events of that, and is reached through a pointer
//! that [`Agent::set_event_log`] sets, so a game that keeps no log does not link it.

mod event;
mod narrate;
mod wording;

pub use event::{AgentEvent, SwitchCause, Verdict, Weight};

use super::context::Context;
use super::decision::Standing;
use super::{Agent, Aim};
use crate::scheduler::Candidate;
use crate::{Domain, Status};
use alloc::{boxed::Box, collections::VecDeque, vec::Vec};
use bitplan_tables::OperatorId;

/// Something that has just happened in an agent.
pub(super) enum Signal<'s, 'c, D: Domain> {
    /// The ranking is filled, and still holds the goals that are ruled out.
    Weighed(&'s mut Context<'c, D>),
    /// It is sorted, and holds the jobs that were looked at.
    Ranked(&'s mut Context<'c, D>),
    /// It is about to let its goal go.
    Leaves(SwitchCause),
    /// Its goal may have changed.
    Settled,
    Adopted(&'s mut Context<'c, D>),
    Broke(&'s mut Context<'c, D>, Fault),
    Shelved(&'s Aim<D>),
    Invalidated,
    LostClaim,
    Started(D::Action),
    /// `Running` stands for a halt.
    Ended(D::Action, Status),
    Banned(D::Action),
}

/// Where a plan fails.
#[derive(Clone, Copy)]
pub(super) enum Fault {
    Step(OperatorId),
    /// The `while:` of the running action.
    Invariant,
    /// Its end, or for a goal with `do:` anywhere.
    Goal,
}

pub(crate) struct EventLog<D: Domain> {
    narrate: fn(&mut Agent<D>, Signal<'_, '_, D>),
    capacity: usize,
    events: VecDeque<AgentEvent<D>>,
    /// How many events there have been, and how many of those the game and a recorder have seen.
    count: u64,
    taken: u64,
    recorded: u64,
    /// The goal that the last switch named, and why the next is due.
    goal: Option<Aim<D>>,
    cause: Option<SwitchCause>,
    ruled_out: Vec<Candidate>,
    /// The goals as they were last weighed, how many more there were, and whether an event has said so.
    pub weights: Vec<Weight<D>>,
    pub omitted: usize,
    is_told: bool,
    /// Counts the changes of `weights`.
    pub weighings: u64,
}

impl<D: Domain> EventLog<D> {
    fn new(narrate: fn(&mut Agent<D>, Signal<'_, '_, D>), capacity: usize, goal: Option<Aim<D>>) -> Self {
        Self {
            narrate,
            capacity,
            events: VecDeque::new(),
            count: 0,
            taken: 0,
            recorded: 0,
            goal,
            cause: None,
            ruled_out: Vec::new(),
            weights: Vec::new(),
            omitted: 0,
            is_told: true,
            weighings: 0,
        }
    }

    fn push(&mut self, event: AgentEvent<D>) {
        self.events.drain(..(self.events.len() + 1).saturating_sub(self.capacity));
        self.events.push_back(event);
        self.count += 1;
    }

    fn since(&self, seen: u64) -> impl ExactSizeIterator<Item = &AgentEvent<D>> {
        let unseen = (self.count - seen).min(self.events.len() as u64) as usize;
        self.events.range(self.events.len() - unseen..)
    }

    /// The events since the last call. They are still there for the game to take.
    pub fn for_recorder(&mut self) -> impl ExactSizeIterator<Item = &AgentEvent<D>> {
        let seen = core::mem::replace(&mut self.recorded, self.count);
        self.since(seen)
    }
}

/// A clone is another character, with a past of its own.
impl<D: Domain> Clone for EventLog<D> {
    fn clone(&self) -> Self {
        Self::new(self.narrate, self.capacity, self.goal.clone())
    }
}

/// Why it does what it does.
impl<D: Domain> Agent<D> {
    /// Keeps an [event](AgentEvent) for each of its latest `capacity` decisions. By default it keeps none.
    ///
    /// The log takes nothing from a frame's budget, and is not saved.
    ///
    /// ```
    /// # use core::time::Duration;
    /// bitplan::domain! { mod cook; var fed; verb eat { effect: fed; } goal survive { want: fed; utility: 2; } }
    ///
    /// let (mut agent, state) = (bitplan::Agent::new().with_event_log(64), cook::DEFAULT.initial_state());
    /// _ = agent.tick(&state, &mut bitplan::Planner::new(), &mut (), Duration::ZERO);
    /// let lines: Vec<_> = agent.take_events().map(|event| event.display(state.level()).to_string()).collect();
    /// assert_eq!(lines[0], "weighs survive (2)");
    /// assert_eq!(lines[3], "starts eat");
    /// ```
    #[must_use]
    pub fn with_event_log(mut self, capacity: usize) -> Self {
        self.set_event_log(capacity);
        self
    }

    /// As [`with_event_log`](Self::with_event_log), at any time. Zero ends the log.
    ///
    /// An agent that begins a log weighs its goals at its next tick, so that the log says how they stand.
    pub fn set_event_log(&mut self, capacity: usize) {
        if capacity == 0 {
            self.extras.get_mut().into_iter().for_each(|extras| extras.log = None);
        } else if let Some(log) = self.log_mut() {
            log.capacity = capacity;
        } else {
            let log = EventLog::new(narrate::narrate, capacity, self.goal().cloned());
            (self.extras.make().log, self.decision.choice) = (Some(Box::new(log)), Standing::Stale);
        }
    }

    /// What [`with_event_log`](Self::with_event_log) has set.
    pub fn event_log(&self) -> usize {
        self.log().map_or(0, |log| log.capacity)
    }

    /// The events since the last call, oldest first.
    pub fn take_events(&mut self) -> impl Iterator<Item = AgentEvent<D>> {
        let unseen = self.log_mut().map(|log| {
            let seen = core::mem::replace(&mut log.taken, log.count);
            EventLog::since(log, seen).cloned()
        });
        unseen.into_iter().flatten()
    }

    #[inline]
    pub(super) fn tell(&mut self, signal: Signal<'_, '_, D>) {
        if let Some(log) = self.log() {
            (log.narrate)(self, signal);
        }
    }

    /// Its goal has changed outside a thought.
    #[inline]
    pub(super) fn tell_switch(&mut self, cause: SwitchCause) {
        self.tell(Signal::Leaves(cause));
        self.tell(Signal::Settled);
    }

    #[inline]
    pub(crate) fn log(&self) -> Option<&EventLog<D>> {
        self.extras.get()?.log.as_deref()
    }

    pub(crate) fn log_mut(&mut self) -> Option<&mut EventLog<D>> {
        self.extras.get_mut()?.log.as_deref_mut()
    }
}
