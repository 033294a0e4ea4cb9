//! A character that carries out its own agent's orders, alone or under `achieve` in a tree.

use super::{Achieve, Agent, Command, Orders};
use crate::agent::Driver;
use crate::typed::raw::typed;
use crate::{Activity, AnsweredBy, Domain, Planner, State, Status};
use core::time::Duration;

/// What an [`Actor`] lends for one thought. The level is that of the state.
#[derive(Debug)]
pub struct Mind<'a, D: Domain, H: ?Sized> {
    agent: &'a mut Agent<D>,
    state: &'a State<D>,
    planner: &'a mut Planner,
    hooks: &'a mut H,
}

impl<'a, D: AnsweredBy<H>, H: ?Sized> Mind<'a, D, H> {
    /// The character's agent and observed state, with the planner and hooks that it uses.
    pub fn new(
        agent: &'a mut Agent<D>,
        state: &'a State<D>,
        planner: &'a mut Planner,
        hooks: &'a mut H,
    ) -> Self {
        Self { agent, state, planner, hooks }
    }

    fn tick(self, frame_time: Duration) -> (Orders<D>, Activity) {
        (self.agent.tick(self.state, self.planner, self.hooks, frame_time), self.agent.activity())
    }
}

/// A character with an [`Agent`]. The context of a tree implements it to use `achieve(goal)`.
///
/// ```
/// use bitplan::{Actor, Agent, Mind, Planner, Status};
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
/// struct Npc { agent: Agent<cook::Domain>, state: cook::State, planner: Planner }
///
/// impl Actor for Npc {
///     type Domain = cook::Domain;
///     type Hooks = ();
///
///     fn lend<R>(&mut self, think: impl FnOnce(Mind<'_, cook::Domain, ()>) -> R) -> R {
///         think(Mind::new(&mut self.agent, &self.state, &mut self.planner, &mut ()))
///     }
///
///     fn perform(&mut self, action: cook::Action) -> Status {
///         self.state.apply(action, &mut ()).is_ok().into()
///     }
/// }
///
/// bitplan::behavior! {
///     tree Dine(npc: &mut Npc) { achieve(cook::Goal::Survive); }
/// }
///
/// let mut npc = Npc { agent: Agent::new(), state: cook::DEFAULT.initial_state(), planner: Planner::new() };
/// let mut tree = Dine::new(0);
/// assert_eq!(tree.tick(&mut npc, Duration::ZERO), Status::Running);
/// assert_eq!(tree.tick(&mut npc, Duration::ZERO), Status::Success);
/// ```
pub trait Actor {
    /// The domain that it plans in.
    type Domain: AnsweredBy<Self::Hooks>;
    /// What answers the domain's hooks.
    type Hooks: ?Sized;

    /// Calls `think` with the character's parts. It may be called several times in a tick.
    fn lend<R>(&mut self, think: impl FnOnce(Mind<'_, Self::Domain, Self::Hooks>) -> R) -> R;

    /// Carries on with an action for one frame.
    fn perform(&mut self, action: <Self::Domain as Domain>::Action) -> Status;

    /// Begins an action, before its first [`perform`](Self::perform).
    fn start_action(&mut self, _action: <Self::Domain as Domain>::Action) {}

    /// Cuts an action short.
    fn halt_action(&mut self, _action: <Self::Domain as Domain>::Action) {}

    /// Runs the agent for one frame, without a tree: it chooses its own goals.
    fn tick_agent(&mut self, frame_time: Duration) -> Activity {
        let (orders, activity) = self.lend(|mind| mind.tick(frame_time));
        obey(self, orders);
        activity
    }

    /// [Halts](Agent::halt) the agent and its running action.
    fn halt_agent(&mut self) {
        self.lend(|mind| mind.agent.halt()).into_iter().for_each(|action| self.halt_action(action));
    }
}

/// Gives the status of the action that was performed, if any.
fn obey<A: Actor + ?Sized>(actor: &mut A, orders: Orders<A::Domain>) -> Option<Status> {
    orders.halt.into_iter().for_each(|action| actor.halt_action(action));
    orders.start.into_iter().for_each(|action| actor.start_action(action));
    let status = actor.perform(orders.perform?);
    if status != Status::Running {
        actor.lend(|mind| mind.agent.report(status));
    }
    Some(status)
}

/// The node itself makes the agent think, and carries out its orders.
impl<A: Actor + ?Sized> Achieve for A {
    type Domain = A::Domain;

    fn with_agent<R>(&mut self, borrow: impl FnOnce(&mut Agent<A::Domain>) -> R) -> R {
        self.lend(|mind| borrow(mind.agent))
    }

    fn stop_action(&mut self, action: <A::Domain as Domain>::Action) {
        self.halt_action(action);
    }

    fn __tick_achieve(&mut self, command: Command<A::Domain>) -> Status {
        let orders = self.lend(|mind| {
            mind.agent.raw.take_command(&command.raw(), Driver::Tree).then(|| mind.tick(command.frame_time).0)
        });
        let Some(orders) = orders else { return Status::Running };
        let is_done = |mind: Mind<'_, _, _>| {
            mind.agent.raw.executor().steps().is_empty() && mind.state.holds(&command.goal, mind.hooks)
        };
        let status = match obey(self, orders) {
            Some(Status::Success) if self.lend(is_done) => Status::Success,
            Some(_) => Status::Running,
            None => self.with_agent(|agent| agent.raw.command_status(&command.raw())),
        };
        if status != Status::Running
            && let Some(action) = self.with_agent(|agent| agent.raw.finish_command())
        {
            self.halt_action(typed(&action));
        }
        status
    }
}
