//! The components of a character that plans.

use crate::{ActionHalted, ActionStarted};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bitplan::{Activity, Agent, Aim, Claims, Domain, State, Status};
use std::time::Duration;

/// What a character believes: the [`State`] that its [`Brain`] plans from. Only your systems change it.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct Beliefs<D: Domain>(pub State<D>);

impl<D: Domain> From<State<D>> for Beliefs<D> {
    fn from(state: State<D>) -> Self {
        Self(state)
    }
}

/// A character's [`Agent`], which it dereferences to. The entity needs [`Beliefs`] too.
///
/// Despawning the entity, or removing or replacing this component, halts the action and frees the claims.
/// The plugin marks it as changed only when an action starts or is halted.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use bitplan::Agent;
/// # use bitplan_bevy::{Beliefs, Brain};
/// # bitplan::domain! { mod cook; var fed; verb eat { effect: fed; } goal survive { want: fed; } }
/// fn hire(mut commands: Commands) {
///     let agent = Agent::new().with_goals([cook::Goal::Survive]);
///     commands.spawn((Brain::new(agent), Beliefs(cook::DEFAULT.initial_state())));
/// }
/// ```
#[derive(Component, Debug)]
#[component(on_discard = retire::<D>)]
pub struct Brain<D: Domain> {
    agent: Agent<D>,
    /// The action that the game has heard start and has not heard end.
    announced: Option<D::Action>,
    /// The goal of a tree's `achieve`, and how it stood after the last thought.
    errand: Option<(Aim<D>, Status)>,
    /// Its place in the order of arrival, which decides its planner and who wins a claim.
    pub(crate) ticket: Option<usize>,
}

impl<D: Domain> Brain<D> {
    /// A character that chooses among its agent's goals, except while a tree's `achieve` sets one.
    pub fn new(agent: Agent<D>) -> Self {
        Self { agent, announced: None, errand: None, ticket: None }
    }

    /// A character without goals of its own, which plans only for a tree's `achieve`.
    pub fn directed(agent: Agent<D>) -> Self {
        Self::new(agent.with_goals(None::<D::Goal>))
    }

    /// The action that your systems are to carry on with in this frame.
    pub fn action(&self) -> Option<D::Action> {
        self.announced.filter(|action| self.agent.action() == Some(*action))
    }

    /// Tells how the [action](Self::action) stands. `Running` may be left unsaid.
    ///
    /// By the next [`Think`](crate::BitplanSystems::Think) after a success, the [`Beliefs`] should show its effects.
    pub fn report(&mut self, status: Status) {
        if status != Status::Running && self.action().is_some() {
            self.announced = None;
            self.agent.report(status);
        }
    }

    /// Takes claims and announces what has changed since the last call. Says whether anything has.
    pub(crate) fn commit(&mut self, entity: Entity, claims: &mut Claims<D>, commands: &mut Commands) -> bool {
        let orders = self.agent.commit(claims);
        if let Some((_, status)) = &mut self.errand {
            *status = match (orders.perform, self.agent.activity()) {
                (None, Activity::Idle) => Status::Success,
                (None, Activity::Stuck) => Status::Failure,
                _ => Status::Running,
            };
        }
        // The game may have halted or replaced the agent, so `orders.halt` does not tell all.
        let is_new = orders.start.is_some() || orders.perform != self.announced;
        if is_new {
            self.announce(entity, orders.perform, commands);
        }
        is_new
    }

    /// Stops the agent, since it has nothing to think with. Says whether that cut an action short.
    pub(crate) fn suspend(&mut self, entity: Entity, commands: &mut Commands) -> bool {
        let was_acting = self.announced.is_some();
        self.agent.halt();
        self.announce(entity, None, commands);
        was_acting
    }

    fn announce(&mut self, entity: Entity, next: Option<D::Action>, commands: &mut Commands) {
        if let Some(action) = std::mem::replace(&mut self.announced, next) {
            commands.trigger(ActionHalted::<D> { entity, action });
        }
        if let Some(action) = next {
            commands.trigger(ActionStarted::<D> { entity, action });
        }
    }
}

/// The calls that `achieve` compiles to. They only leave word, so that the search runs on the task pool.
#[doc(hidden)]
impl<D: Domain> Brain<D> {
    pub fn __goal(&mut self) -> Option<Aim<D>> {
        self.errand.as_ref().map(|(goal, _)| goal.clone())
    }

    pub fn __achieve(&mut self, goal: Aim<D>, _frame_time: Duration) -> Status {
        self.agent.send_on_errand(&goal);
        self.errand.take_if(|(last, _)| *last != goal);
        let status = self.errand.get_or_insert((goal, Status::Running)).1;
        if status != Status::Running {
            self.__stand_down();
        }
        status
    }

    pub fn __stand_down(&mut self) {
        self.errand = None;
        self.agent.stand_down();
    }
}

fn retire<D: Domain>(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let (mut entities, mut commands) = world.entities_and_commands();
    let Ok(mut character) = entities.get_mut(entity) else { return };
    if let Some(mut brain) = character.get_mut::<Brain<D>>() {
        brain.suspend(entity, &mut commands);
        (brain.errand, brain.ticket) = (None, None);
    }
}

/// A clone is another character, with the same goals and rules. It starts afresh.
impl<D: Domain> Clone for Brain<D> {
    fn clone(&self) -> Self {
        let mut agent = self.agent.clone();
        agent.halt();
        Self::new(agent)
    }
}

impl<D: Domain> Default for Brain<D> {
    fn default() -> Self {
        Self::new(Agent::new())
    }
}

crate::wraps!(Brain.agent: Agent);
crate::wraps!(Beliefs.0: State);
