//! An agent's log of its decisions. `narrate` makes events of the agent's signals.

mod event;
mod narrate;
mod wording;

pub use event::{AgentEvent, Verdict, Weight};

use super::{Agent, Aim};
use crate::{Domain, Setback, SwitchCause};
use alloc::{collections::VecDeque, vec::Vec};
use core::any::Any;

pub(crate) struct EventLog<D: Domain> {
    pub capacity: usize,
    events: VecDeque<AgentEvent<D>>,
    /// How many events there have been, and how many of those the game and a recorder have seen.
    count: u64,
    taken: u64,
    recorded: u64,
    /// The goal that the last switch named, and why the next is due.
    goal: Option<Aim<D>>,
    cause: Option<SwitchCause>,
    /// The goals that it has said to be put aside, and that have had no plan since.
    setbacks: VecDeque<(Aim<D>, Setback)>,
    /// The goals as they were last weighed, how many more there were, and whether an event has said so.
    pub weights: Vec<Weight<D>>,
    pub omitted: usize,
    is_told: bool,
    /// Counts the changes of `weights`.
    pub weighings: u64,
    /// About how many instructions a lone agent has spent since a recorder last asked.
    pub effort: u64,
}

impl<D: Domain> EventLog<D> {
    pub fn new(capacity: usize, goal: Option<Aim<D>>) -> Self {
        let (events, count, taken, recorded, cause, setbacks, weights, omitted, weighings) =
            Default::default();
        Self {
            capacity,
            events,
            count,
            taken,
            recorded,
            goal,
            cause,
            setbacks,
            weights,
            omitted,
            is_told: true,
            weighings,
            effort: 0,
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

    /// The events since the last call.
    pub fn for_game(&mut self) -> impl Iterator<Item = AgentEvent<D>> {
        let seen = core::mem::replace(&mut self.taken, self.count);
        self.since(seen).cloned()
    }

    /// The same. They are still there for the game to take.
    pub fn for_recorder(&mut self) -> impl ExactSizeIterator<Item = &AgentEvent<D>> {
        let seen = core::mem::replace(&mut self.recorded, self.count);
        self.since(seen)
    }
}

/// Why it does what it does.
impl<D: Domain> Agent<D> {
    /// Keeps an [event](AgentEvent) for each of its latest `capacity` decisions. By default it keeps none.
    ///
    /// The log takes nothing from a crowd's budget, and is not saved.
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

    /// What [`with_event_log`](Self::with_event_log) has set.
    pub fn event_log(&self) -> usize {
        self.log().map_or(0, |log| log.capacity)
    }

    pub(crate) fn log(&self) -> Option<&EventLog<D>> {
        (self.raw.observer()? as &dyn Any).downcast_ref()
    }

    pub(crate) fn log_mut(&mut self) -> Option<&mut EventLog<D>> {
        (self.raw.observer_mut()? as &mut dyn Any).downcast_mut()
    }
}
