//! A crowd with its domain's types. All that it does is in `crate::crowd`.

pub(crate) mod facts;
mod objects;
mod plugin;
mod tick;
mod views;

pub use tick::{Order, Run};
pub use views::{AgentMut, AgentRef};

use super::raw::schema;
use super::{Agent, Domain, Level, State};
use crate::AgentId;
use crate::crowd::{Claims, Crews, Jobs, Member, RawCrowd};
use alloc::vec::Vec;
use core::fmt;

/// Many [`Agent`]s in one world. It owns their facts, their claims and their jobs, and shares a budget among them.
///
/// In each frame the game writes what the characters see, [ticks](Self::tick) the crowd, obeys its [`Order`]s and
/// [reports](Self::report) the actions that have ended.
///
/// ```
/// use bitplan::{Agent, Crowd};
/// use core::time::Duration;
///
/// bitplan::domain! {
///     mod inn;
///     type Bed = [Upper, Lower];
///     sensed rested;
///     verb sleep(bed: Bed) { claims: bed; effect: rested; }
///     goal rest { want: rested; }
/// }
///
/// let mut crowd = Crowd::new(&inn::DEFAULT);
/// let guests = [(); 3].map(|()| crowd.spawn(Agent::new()));
/// assert_eq!(crowd.tick(Duration::from_millis(16), |_| ()).len(), 2);
///
/// // The third waits until a bed is free.
/// let run = crowd.run(guests[0]).unwrap();
/// crowd.apply(run, &mut ())?;
/// crowd.tick(Duration::from_millis(16), |_| ());
/// assert_eq!(crowd.agent(guests[2]).action(), Some(run.action));
/// # Ok::<(), bitplan::Error>(())
/// ```
pub struct Crowd<D: Domain> {
    pub(crate) raw: RawCrowd,
    level: Level<D>,
    orders: Vec<Order<D>>,
}

impl<D: Domain> Crowd<D> {
    /// A crowd without agents, whose shared facts are as the level starts.
    pub fn new(level: &Level<D>) -> Self {
        Self::from_state(&level.initial_state())
    }

    /// A crowd without agents, in the level of `state`, whose shared facts and pools are as they are there.
    pub fn from_state(state: &State<D>) -> Self {
        let mut raw = RawCrowd::new(&state.level.storage, schema::<D>(), &state.words, &state.generations);
        raw.ledger.claims = const { if D::HAS_CLAIMS { Some(&Claims::LINKED) } else { None } };
        raw.jobs = const { if D::JOBS.is_empty() { None } else { Some(&Jobs::LINKED) } };
        raw.crews = const { if D::HAS_CREWS { Some(&Crews::LINKED) } else { None } };
        raw.index();
        Self { raw, level: state.level.clone(), orders: Vec::new() }
    }

    /// Sets the most [units of work](crate::Planner::resume) that a tick spends on thinking. An overrun comes out of later ticks.
    ///
    /// The default is 112, or one for each agent if that is more. A budget changes when a plan comes, and never
    /// which. Starting and halting actions is free, so under a budget of zero every plan runs to its end.
    #[must_use]
    pub fn with_budget(mut self, units: u64) -> Self {
        self.set_budget(Some(units));
        self
    }

    /// As [`with_budget`](Self::with_budget), at any time. `None` stands for the default.
    pub fn set_budget(&mut self, units: Option<u64>) {
        self.raw.budget.limit = units;
    }

    /// The budget of the next tick, before any overrun is taken out.
    pub fn budget(&self) -> u64 {
        self.raw.budget.units(self.raw.members.len())
    }

    /// The units of work that the last tick has used.
    pub fn work(&self) -> u64 {
        self.raw.budget.work()
    }

    /// Limits the scratch memory of each search, in bytes. The default is 64 MiB.
    #[must_use]
    pub fn with_memory_cap(mut self, bytes: usize) -> Self {
        self.raw.settings.memory_cap = bytes;
        self
    }

    /// The level that it is in. That changes when an edit has been ground.
    pub fn level(&self) -> &Level<D> {
        &self.level
    }

    /// Adds an agent whose own facts are as the level starts.
    pub fn spawn(&mut self, agent: Agent<D>) -> AgentId {
        self.raw.spawn(agent.raw, &self.level.initial_state().words)
    }

    /// Adds an agent whose own facts are those of `state`. The shared facts there are ignored.
    ///
    /// An agent that is under way, as one from a save may be, has its action, its claims and its job at once. No order starts
    /// that action again.
    ///
    /// # Panics
    ///
    /// The state is of a level that is neither the crowd's nor one that the crowd's was ground from.
    pub fn spawn_with(&mut self, agent: Agent<D>, state: &State<D>) -> AgentId {
        let state = self.adapt(state);
        self.raw.spawn(agent.raw, &state.words)
    }

    /// Takes an agent out, with its job and its claims, and gives it. No order halts its action.
    pub fn despawn(&mut self, id: AgentId) -> Option<Agent<D>> {
        self.raw.despawn(id).map(Agent::from_raw)
    }

    /// Whether the agent has been spawned and not despawned.
    pub fn contains(&self, id: AgentId) -> bool {
        self.raw.members.get(id).is_some()
    }

    /// Its agents, in the order of their [indexes](AgentId::index).
    pub fn ids(&self) -> impl Iterator<Item = AgentId> {
        self.raw.members.iter().map(|(id, _)| id)
    }

    #[track_caller]
    pub(crate) fn member(&self, id: AgentId) -> &Member {
        self.raw
            .members
            .get(id)
            .expect("the agent has been despawned; drop its id then, or ask `Crowd::contains`")
    }
}

impl<D: Domain> fmt::Debug for Crowd<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Crowd");
        fields
            .field("level", &self.level.name())
            .field("agents", &self.raw.members.len())
            .finish_non_exhaustive()
    }
}
