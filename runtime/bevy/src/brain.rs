//! The component of a character that plans.

use crate::{ActionHalted, ActionStarted, HooksOf};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bitplan::{Achieve, Agent, Claims, Domain, Hindrance, Objective, State, Status};

/// A character's [`Agent`], which it dereferences to. The entity needs [`Beliefs`](crate::Beliefs) too.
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
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "bevy_reflect", reflect(opaque, Component, Clone, Debug, type_path = false))]
pub struct Brain<D: Domain> {
    agent: Agent<D>,
    /// The action that the game has heard start and has not heard end.
    announced: Option<D::Action>,
    /// Its place in the order of arrival, which decides its planner and who wins a claim.
    pub(crate) ticket: Option<usize>,
    /// Its event log is the plugin's, and ends when it is no longer watched.
    pub(crate) has_lent_log: bool,
}

impl<D: Domain> Brain<D> {
    /// A character that chooses among its agent's goals, except while a tree's `achieve` sets one.
    pub fn new(agent: Agent<D>) -> Self {
        Self { agent, announced: None, ticket: None, has_lent_log: false }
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
    /// By the next [`Think`](crate::BitplanSystems::Think) after a success, the [`Beliefs`](crate::Beliefs) should show its effects.
    pub fn report(&mut self, status: Status) {
        if status != Status::Running && self.action().is_some() {
            self.announced = None;
            self.agent.report(status);
        }
    }

    /// As [`report`](Self::report), but only if `action` is the one that runs. Says whether it is.
    pub fn report_on(&mut self, action: D::Action, status: Status) -> bool {
        let is_running = self.action() == Some(action);
        if is_running {
            self.report(status);
        }
        is_running
    }

    /// As [`Agent::why_no_plan`]. It also takes the hooks that a [`HookSource`](crate::HookSource) gives.
    pub fn why_no_plan<H: HooksOf<D> + ?Sized>(
        &self,
        state: &State<D>,
        goal: impl Objective<D>,
        hooks: &mut H,
        claims: &Claims<D>,
    ) -> Option<Hindrance<D>> {
        hooks.__why_no_plan(&self.agent, state, &goal, claims)
    }

    /// Takes claims and announces what has changed since the last call. Says whether anything has.
    pub(crate) fn commit(&mut self, entity: Entity, claims: &mut Claims<D>, commands: &mut Commands) -> bool {
        let orders = self.agent.commit(claims);
        // The game may have halted or replaced the agent, so `orders.halt` does not tell all.
        let is_new = orders.start.is_some() || orders.perform != self.announced;
        if is_new {
            self.announce(entity, orders.perform, orders.start.is_none(), commands);
        }
        is_new
    }

    /// Stops the agent, since it has nothing to think with. Says whether that cut an action short.
    pub(crate) fn suspend(&mut self, entity: Entity, commands: &mut Commands) -> bool {
        let was_acting = self.announced.is_some();
        self.agent.halt();
        self.announce(entity, None, false, commands);
        was_acting
    }

    fn announce(
        &mut self,
        entity: Entity,
        next: Option<D::Action>,
        is_resumed: bool,
        commands: &mut Commands,
    ) {
        if let Some(action) = std::mem::replace(&mut self.announced, next) {
            commands.trigger(ActionHalted::<D> { entity, action });
        }
        if let Some(action) = next {
            commands.trigger(ActionStarted::<D> { entity, action, is_resumed });
        }
    }
}

/// `achieve` only leaves word, so that the search runs on the task pool.
impl<D: Domain> Achieve for Brain<D> {
    type Domain = D;

    fn with_agent<R>(&mut self, borrow: impl FnOnce(&mut Agent<D>) -> R) -> R {
        borrow(&mut self.agent)
    }

    /// The next commit finds the action gone, and announces that.
    fn stop_action(&mut self, _action: D::Action) {}
}

/// The same, without marking the brain as changed at every tick.
impl<D: Domain> Achieve<Brain<D>> for Mut<'_, Brain<D>> {
    type Domain = D;

    fn with_agent<R>(&mut self, borrow: impl FnOnce(&mut Agent<D>) -> R) -> R {
        borrow(&mut self.bypass_change_detection().agent)
    }

    fn stop_action(&mut self, _action: D::Action) {}
}

fn retire<D: Domain>(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let (mut entities, mut commands) = world.entities_and_commands();
    let Ok(mut character) = entities.get_mut(entity) else { return };
    if let Some(mut brain) = character.get_mut::<Brain<D>>() {
        brain.suspend(entity, &mut commands);
        brain.ticket = None;
    }
}

/// A clone is another character, with the same goals and rules. It starts afresh.
impl<D: Domain> Clone for Brain<D> {
    fn clone(&self) -> Self {
        let mut agent = self.agent.clone();
        agent.halt();
        Self { has_lent_log: self.has_lent_log, ..Self::new(agent) }
    }
}

impl<D: Domain> Default for Brain<D> {
    fn default() -> Self {
        Self::new(Agent::new())
    }
}

crate::wraps!(Brain.agent: Agent);
