//! A character that carries out its own agent's orders, alone or under `achieve` in a tree.

use super::{Activity, Agent, Aim, Claims, Orders};
use crate::{AnsweredBy, Domain, Objective, Planner, State, Status};
use core::time::Duration;

/// What an [`Actor`] lends for one thought. The level is that of the state.
#[derive(Debug)]
pub struct Mind<'a, D: Domain, H: ?Sized> {
    agent: &'a mut Agent<D>,
    state: &'a State<D>,
    planner: &'a mut Planner,
    hooks: &'a mut H,
    claims: Option<&'a mut Claims<D>>,
}

impl<'a, D: AnsweredBy<H>, H: ?Sized> Mind<'a, D, H> {
    /// The character's agent and observed state, with the planner and hooks that it uses.
    pub fn new(
        agent: &'a mut Agent<D>,
        state: &'a State<D>,
        planner: &'a mut Planner,
        hooks: &'a mut H,
    ) -> Self {
        Self { agent, state, planner, hooks, claims: None }
    }

    /// Adds the claims that it shares with others.
    #[must_use]
    pub fn with_claims(mut self, claims: &'a mut Claims<D>) -> Self {
        self.claims = Some(claims);
        self
    }

    fn tick(self, frame_time: Duration) -> (Orders<D>, Activity) {
        let mut none = Claims::new();
        let claims = self.claims.unwrap_or(&mut none);
        self.agent.think(self.state, self.planner, self.hooks, claims, frame_time);
        (self.agent.commit(claims), self.agent.activity())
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

/// The goal of an `achieve`, copied only if it is not the `last` one.
pub fn errand<D: Domain>(last: Option<Aim<D>>, goal: impl Objective<D>) -> Aim<D> {
    last.filter(|last| last.is(&goal)).unwrap_or_else(|| Aim::new(goal.wanted()))
}

/// The calls that `achieve` compiles to.
pub trait Achieve: Actor {
    /// The agent's goal.
    fn __goal(&mut self) -> Option<Aim<Self::Domain>> {
        self.lend(|mind| mind.agent.goal.clone())
    }

    /// One tick of the node.
    fn __achieve(&mut self, goal: Aim<Self::Domain>, frame_time: Duration) -> Status {
        let (orders, activity) = self.lend(|mind| {
            mind.agent.send_on_errand(&goal);
            mind.tick(frame_time)
        });
        let is_done =
            |mind: Mind<'_, _, _>| mind.agent.steps.is_empty() && mind.state.holds(&goal, mind.hooks);
        let status = match (obey(self, orders), activity) {
            (Some(Status::Success), _) if self.lend(is_done) => Status::Success,
            (None, Activity::Idle) => Status::Success,
            (None, Activity::Stuck) => Status::Failure,
            _ => return Status::Running,
        };
        self.__stand_down();
        status
    }

    /// Ends the errand.
    fn __stand_down(&mut self) {
        self.lend(|mind| mind.agent.stand_down()).into_iter().for_each(|action| self.halt_action(action));
    }
}

impl<A: Actor + ?Sized> Achieve for A {}

impl<D: Domain> Agent<D> {
    /// Pursues only this goal until it stands down. For `achieve`, here and in engine plugins.
    #[doc(hidden)]
    pub fn send_on_errand(&mut self, goal: &Aim<D>) {
        if self.goal.as_ref() != Some(goal) {
            self.goal = Some(goal.clone());
            self.drop_plan();
            self.abandon_search();
            self.unsettle();
        }
        if !core::mem::replace(&mut self.flags.on_errand, true) {
            self.unsettle();
        }
    }
}
