//! One character whose every start and halt is written down.

use bitplan::{
    Actor, Agent, AgentId, AnsweredBy, Crowd, Domain, FactValue, Instance, Key, Level, Mind, Objective,
    Order, Planner, State, Status,
};
use std::time::Duration;

pub const FRAME: Duration = Duration::from_millis(100);

pub struct Rig<D: Domain, H> {
    pub agent: Agent<D>,
    pub state: State<D>,
    pub planner: Planner,
    pub hooks: H,
    /// What `perform` answers. A success applies the action.
    pub answer: Status,
    log: Vec<String>,
}

impl<D: AnsweredBy<H>, H: Default> Rig<D, H> {
    pub fn new(level: &Level<D>, agent: Agent<D>) -> Self {
        let (state, planner, hooks) = (level.initial_state(), Planner::new(), H::default());
        Self { agent, state, planner, hooks, answer: Status::Running, log: Vec::new() }
    }

    pub fn wanting(level: &Level<D>, goal: impl Objective<D>) -> Self {
        Self::new(level, Agent::new().with_goals([goal]))
    }

    pub fn set<V: FactValue>(&mut self, key: Key<D, V>, value: impl Into<V>) {
        self.state.set(key, value).unwrap();
    }

    /// Ticks while actions only run, and gives the log.
    pub fn wait(&mut self, frames: usize) -> String {
        self.play(frames, Status::Running)
    }

    /// Ticks while each action succeeds at once, and gives the log.
    pub fn finish(&mut self) -> String {
        self.play(20, Status::Success)
    }

    pub fn play(&mut self, frames: usize, answer: Status) -> String {
        self.answer_for(frames, answer);
        self.log()
    }

    pub fn answer_for(&mut self, frames: usize, answer: Status) {
        self.answer = answer;
        (0..frames).for_each(|_| _ = self.tick_agent(FRAME));
    }

    pub fn log(&mut self) -> String {
        std::mem::take(&mut self.log).join(", ")
    }
}

impl<D: AnsweredBy<H>, H> Actor for Rig<D, H> {
    type Domain = D;
    type Hooks = H;

    fn lend<R>(&mut self, think: impl FnOnce(Mind<'_, D, H>) -> R) -> R {
        think(Mind::new(&mut self.agent, &self.state, &mut self.planner, &mut self.hooks))
    }

    fn perform(&mut self, action: D::Action) -> Status {
        if self.answer == Status::Success {
            self.state.apply(action, &mut self.hooks).unwrap();
        }
        self.answer
    }

    fn start_action(&mut self, action: D::Action) {
        assert!(self.state.is_applicable(action, &mut self.hooks), "{action} starts in {:?}", self.state);
        self.log.push(self.state.level().display(action).to_string());
    }

    fn halt_action(&mut self, action: D::Action) {
        self.log.push(format!("halt {}", action.name()));
    }
}

/// What the tests do with a crowd whose hooks are the defaults.
pub trait Play {
    /// Ticks while actions only run, and gives the orders, as in "0 walk(Inn), 1 halt sleep".
    fn wait(&mut self, frames: usize) -> String;

    /// Applies an agent's running action.
    fn finish(&mut self, id: AgentId);

    /// Ticks while each action succeeds in the frame in which it starts, and gives the orders.
    fn play(&mut self, frames: usize) -> String;

    /// What an agent runs, or "-".
    fn doing(&self, id: AgentId) -> String;
}

impl<D: AnsweredBy<()>> Play for Crowd<D> {
    fn wait(&mut self, frames: usize) -> String {
        let mut log = Vec::new();
        for _ in 0..frames {
            for order in self.tick(FRAME, |_| ()).to_vec() {
                log.push(match order {
                    Order::Start(run) => {
                        assert!(self.state(run.agent).is_applicable(run.action, &mut ()), "{run:?}");
                        format!("{} {}", run.agent.index(), self.level().display(run.action))
                    }
                    Order::Halt(run) => format!("{} halt {}", run.agent.index(), run.action.name()),
                });
            }
        }
        log.join(", ")
    }

    fn finish(&mut self, id: AgentId) {
        self.apply(self.run(id).expect("an action runs"), &mut ()).unwrap();
    }

    fn play(&mut self, frames: usize) -> String {
        let mut log = Vec::new();
        for _ in 0..frames {
            log.extend(Some(self.wait(1)).filter(|orders| !orders.is_empty()));
            for run in Vec::from_iter(self.ids().filter_map(|id| self.run(id))) {
                _ = self.apply(run, &mut ());
            }
        }
        log.join(", ")
    }

    fn doing(&self, id: AgentId) -> String {
        self.run(id).map_or("-".into(), |run| self.level().display(run.action).to_string())
    }
}

/// A crowd as it is after a save and a load.
pub fn reloaded<D: Domain>(crowd: &Crowd<D>) -> Crowd<D> {
    let bytes = postcard::to_allocvec(&crowd.save()).unwrap();
    let restored = Crowd::restore(&postcard::from_bytes(&bytes).unwrap(), crowd.level());
    assert_eq!(restored.lost, []);
    restored.value
}
