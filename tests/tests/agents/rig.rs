//! One character whose every start and halt is written down.

use bitplan::{
    Actor, Agent, AnsweredBy, Claims, Domain, FactValue, Instance, Key, Level, Mind, Objective, Planner,
    State, Status,
};
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

pub const FRAME: Duration = Duration::from_millis(100);

pub struct Rig<D: Domain, H> {
    pub agent: Agent<D>,
    pub state: State<D>,
    pub planner: Planner,
    pub hooks: H,
    pub claims: Option<Rc<RefCell<Claims<D>>>>,
    /// What `perform` answers. A success applies the action.
    pub answer: Status,
    log: Vec<String>,
}

impl<D: AnsweredBy<H>, H: Default> Rig<D, H> {
    pub fn new(level: &Level<D>, agent: Agent<D>) -> Self {
        let (state, planner, hooks) = (level.initial_state(), Planner::new(), H::default());
        Self { agent, state, planner, hooks, claims: None, answer: Status::Running, log: Vec::new() }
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
        let mind = Mind::new(&mut self.agent, &self.state, &mut self.planner, &mut self.hooks);
        match &self.claims {
            Some(claims) => think(mind.with_claims(&mut claims.borrow_mut())),
            None => think(mind),
        }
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
