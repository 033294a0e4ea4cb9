//! Records what characters think, for `bitplan view`.
//!
//! Each character has a track, and each thing that the page shows is a channel of it. A channel is written when its value
//! changes, and `tape` keeps the latest of that.
//!
//! | Module | Records |
//! |---|---|
//! | `mind` | An agent's goal, plan and work, and the events of its `log` |
//! | `verdicts`, `setbacks`, `waits`, `jobs` | Its reasons, which they check against the `subject` as it is in that frame |
//! | `beliefs` | Its facts |
//! | `trees` | The nodes of its trees |

mod beliefs;
pub(crate) mod format;
mod jobs;
mod log;
mod mind;
mod setbacks;
mod subject;
mod tape;
mod trees;
mod verdicts;
mod waits;

use crate::search::UNIT;
use crate::tree::__private::Tree;
use crate::tree::Event;
use crate::{Agent, AgentId, AnsweredBy, Crowd, Planner, State};
use alloc::{boxed::Box, collections::BTreeMap, string::String, string::ToString, vec::Vec};
use beliefs::{Beliefs, SharedTrack};
use core::fmt::{self, Display, Write};
use core::time::Duration;
use format::Channel;
use mind::{Mind, record_work};
use setbacks::Turns;
use subject::{Membership, Subject};
use tape::{Pen, Tape};
use trees::Marks;

/// A character that has not been recorded for so many frames has left the game.
const PATIENCE: u64 = 60;

/// Keeps the latest of what some agents and trees have thought, in a buffer of bounded size.
///
/// It displays as the text of a trace. Write that to a file, and `bitplan view` makes a page of it.
///
/// ```
/// use bitplan::{Agent, Planner, Recorder};
/// use core::time::Duration;
///
/// bitplan::domain! { mod cook; var fed; verb eat { effect: fed; } goal survive { want: fed; } }
///
/// let (mut agent, mut planner, state) = (Agent::new(), Planner::new(), cook::DEFAULT.initial_state());
/// let (mut recorder, frame_time) = (Recorder::new(16 << 20), Duration::from_millis(16));
/// for _ in 0..10 {
///     _ = agent.tick(&state, &mut planner, &mut (), frame_time);
///     recorder.agent("Cook", &mut agent, &state, &mut ());
///     recorder.end_frame(frame_time, [&planner]);
/// }
/// assert!(recorder.to_string().starts_with("bitplan trace 2"));
/// ```
pub struct Recorder {
    tape: Tape,
    tracks: BTreeMap<Box<str>, Track>,
    worlds: Vec<SharedTrack>,
    /// The name in hand.
    name: String,
    /// What planners without a budget had spent by the last frame.
    spent_before: u64,
    turns: Turns,
}

#[derive(Default)]
struct Track {
    last_frame: u64,
    written: tape::Written,
    mind: Mind,
    beliefs: Beliefs,
    trees: Vec<Marks>,
}

impl Recorder {
    /// A recorder that forgets its oldest frames to stay near `bytes`. It always keeps the last frame whole.
    pub fn new(bytes: usize) -> Self {
        let (tracks, worlds, name) = Default::default();
        Self { tape: Tape::new(bytes), tracks, worlds, name, spent_before: 0, turns: Turns::default() }
    }

    /// Records an agent, after its tick and with the state that it saw. Call it in every frame.
    ///
    /// `name` tells the character from all others. The agent is given an [event log](Agent::with_event_log) if it has none.
    /// The hooks are asked to weigh its goals for that log, and to explain the methods of a task or a goal that has no plan.
    pub fn agent<D: AnsweredBy<H>, H: ?Sized>(
        &mut self,
        name: impl Display,
        agent: &mut Agent<D>,
        state: &State<D>,
        hooks: &mut H,
    ) {
        log::give_to_agent(agent, state, hooks);
        let (events, effort) = log::take_news(agent);
        self.enter(&name);
        let Some(track) = self.tracks.get_mut(&*self.name) else { return };
        let pen = &mut Pen::new(&mut self.tape, &self.name, &mut track.written);
        let has_new_facts = track.beliefs.record_own(pen, state, None);
        let subject = Subject { agent, state, membership: None, has_new_facts };
        track.mind.record(pen, &subject, &events, &mut self.turns, hooks);
        record_work(pen, effort);
    }

    /// Records every agent of a crowd and its shared facts, and ends the frame. Call it after the crowd's tick, in place of
    /// [`agent`](Self::agent) and [`end_frame`](Self::end_frame).
    ///
    /// It gives each agent a log if that has none.
    pub fn crowd<D: AnsweredBy<H>, H, N: Display>(
        &mut self,
        crowd: &mut Crowd<D>,
        frame_time: Duration,
        name_of: impl FnMut(AgentId) -> N,
        hooks_of: impl FnMut(AgentId) -> H,
    ) {
        self.__crowd(crowd, name_of, hooks_of);
        self.__end_frame(frame_time, crowd.work(), Some(crowd.budget()));
    }

    /// The same without ending the frame, for a plugin that has a crowd for each domain.
    #[doc(hidden)]
    pub fn __crowd<D: AnsweredBy<H>, H, N: Display>(
        &mut self,
        crowd: &mut Crowd<D>,
        mut name_of: impl FnMut(AgentId) -> N,
        mut hooks_of: impl FnMut(AgentId) -> H,
    ) {
        let world = SharedTrack::record(&mut self.worlds, &mut self.tape, crowd);
        let ids: Vec<_> = crowd.ids().collect();
        let mut names = Vec::new();
        for id in &ids {
            names.resize(id.index(), String::new());
            names.push(name_of(*id).to_string());
        }
        for id in ids {
            let (state, hooks) = (&crowd.state(id), &mut hooks_of(id));
            log::give_to_member(crowd, id, state, hooks);
            let (events, _) = log::take_news(Agent::<D>::from_mut(&mut crowd.raw.members[id.index()].agent));
            let member = crowd.member(id);
            self.enter(&names[id.index()]);
            let Some(track) = self.tracks.get_mut(&*self.name) else { continue };
            let pen = &mut Pen::new(&mut self.tape, &self.name, &mut track.written);
            let world = world.map(|world| (world, crowd.raw.beliefs.own_mask()));
            let subject = Subject {
                agent: Agent::from_ref(&member.agent),
                state,
                membership: Some(Membership { crowd, id, names: &names }),
                has_new_facts: track.beliefs.record_own(pen, state, world),
            };
            track.mind.record(pen, &subject, &events, &mut self.turns, hooks);
            record_work(pen, member.effort);
        }
    }

    /// Records a tree, which `tick` ticks with the observer that it is given. Call it in every frame.
    ///
    /// A character may have several trees beside its agent. Without the observer, the page shows only which nodes run.
    ///
    /// ```
    /// # use core::time::Duration;
    /// bitplan::behavior! { tree Flee(health: u32) { check(health < 20); } }
    ///
    /// let (mut recorder, mut tree) = (bitplan::Recorder::new(16 << 20), Flee::new(0));
    /// let status = recorder.tree("Rat", &mut tree, |tree, observer| tree.tick_observed(100, Duration::ZERO, observer));
    /// assert_eq!(status, bitplan::Status::Failure);
    /// ```
    pub fn tree<T: Tree, R>(
        &mut self,
        name: impl Display,
        tree: &mut T,
        tick: impl FnOnce(&mut T, &mut dyn FnMut(Event)) -> R,
    ) -> R {
        self.enter(&name);
        let Some(track) = self.tracks.get_mut(&*self.name) else { return tick(tree, &mut |_| {}) };
        let marks = Marks::of(&mut track.trees, T::SHAPE);
        marks.begin_tick(tree.state());
        let result = tick(tree, &mut |event| marks.observe(event));
        marks.record(&mut Pen::new(&mut self.tape, &self.name, &mut track.written), tree.state());
        result
    }

    /// Ends a frame that took `frame_time`, and notes the work that agents have done with these planners.
    pub fn end_frame<'a>(&mut self, frame_time: Duration, planners: impl IntoIterator<Item = &'a Planner>) {
        let ever =
            planners.into_iter().fold(0, |ever: u64, planner| ever.saturating_add(planner.effort / UNIT));
        let spent = ever.saturating_sub(core::mem::replace(&mut self.spent_before, ever));
        self.__end_frame(frame_time, spent, None);
    }

    /// For a plugin, which shares one budget among its planners.
    #[doc(hidden)]
    pub fn __end_frame(&mut self, frame_time: Duration, spent: u64, budget: Option<u64>) {
        let (frame, tape) = (self.tape.frame(), &mut self.tape);
        self.tracks.retain(|name, track| {
            if frame - track.last_frame == 1 {
                record_work(&mut Pen::new(tape, name, &mut track.written), 0);
            }
            let has_left = frame - track.last_frame >= PATIENCE;
            if has_left {
                let pen = &mut Pen::new(tape, name, &mut track.written);
                let frames = pen.text(PATIENCE);
                pen.put(Channel::Gone, &[frames]);
            }
            !has_left
        });
        self.tape.end_frame(frame_time, spent, budget);
        self.turns.end_frame();
    }

    /// Takes a character in hand.
    fn enter(&mut self, name: &dyn Display) {
        // A game that never ends a frame must not fill the memory.
        if self.tape.is_frame_overlong() {
            self.__end_frame(Duration::ZERO, 0, None);
        }
        self.name.clear();
        _ = write!(self.name, "{name}");
        if !self.tracks.contains_key(&*self.name) {
            self.tracks.insert(self.name.as_str().into(), Track::default());
        }
        self.tracks.get_mut(&*self.name).into_iter().for_each(|track| track.last_frame = self.tape.frame());
    }
}

/// The frames that have ended, as the text of a trace.
impl Display for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tape.fmt(f)
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Recorder");
        fields
            .field("frame", &self.tape.frame())
            .field("characters", &self.tracks.len())
            .finish_non_exhaustive()
    }
}
