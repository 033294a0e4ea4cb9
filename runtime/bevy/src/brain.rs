//! The component of a character that plans.

use crate::{ActionHalted, ActionStarted, HooksOf};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bitplan::{Achieve, Agent, Domain, Hindrance, Objective, State, Status};
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, Ordering};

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
#[component(on_insert = take_ticket::<D>, on_discard = retire::<D>)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "bevy_reflect", reflect(opaque, Component, Clone, Debug, type_path = false))]
pub struct Brain<D: Domain> {
    /// The crowd borrows it for each tick.
    pub(crate) agent: Agent<D>,
    /// The action that the game has heard start and has not heard end.
    announced: Option<D::Action>,
    /// Its place in the order of arrival, which is the order in which brains join the crowd and are announced.
    ticket: Option<u64>,
    /// What has been done to the agent since the last tick.
    pub(crate) access: Access,
    /// The last tick has started its action.
    pub(crate) has_started: bool,
    /// It has reported since shared facts were last merged.
    pub(crate) has_reported: bool,
    /// Its event log is the plugin's, and ends when it is no longer watched.
    pub(crate) has_lent_log: bool,
}

/// How far the game has reached into an agent. The crowd looks over no more than it must.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Access {
    #[default]
    None,
    /// By a report, or by a tree's command.
    Told,
    /// By a mutable reference, which can even replace it.
    Edited,
}

impl<D: Domain> Brain<D> {
    /// A character that chooses among its agent's goals, except while a tree's `achieve` sets one.
    pub fn new(agent: Agent<D>) -> Self {
        Self {
            agent,
            announced: None,
            ticket: None,
            access: Access::None,
            has_started: false,
            has_reported: false,
            has_lent_log: false,
        }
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
            self.has_reported = true;
            self.tell().report(status);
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
    ///
    /// It ignores claims. [`SharedCrowd::why_no_plan`](crate::SharedCrowd::why_no_plan) takes them into account.
    pub fn why_no_plan<H: HooksOf<D> + ?Sized>(
        &self,
        state: &State<D>,
        goal: impl Objective<D>,
        hooks: &mut H,
    ) -> Option<Hindrance<D>> {
        hooks.__why_no_plan(&self.agent, state, &goal)
    }

    fn tell(&mut self) -> &mut Agent<D> {
        self.access = self.access.max(Access::Told);
        &mut self.agent
    }

    /// A brain that was assigned over another has missed its hook, and gets its ticket here.
    pub(crate) fn ticket(&mut self) -> u64 {
        // Only the order of one world's tickets matters, so all worlds can draw from one count.
        static TICKETS: AtomicU64 = AtomicU64::new(0);
        *self.ticket.get_or_insert_with(|| TICKETS.fetch_add(1, Ordering::Relaxed))
    }

    /// Whether its action is another than the game has heard of. The game may have halted or replaced the agent, so the crowd's
    /// orders do not tell all.
    pub(crate) fn has_news(&self) -> bool {
        self.has_started || self.agent.action() != self.announced
    }

    /// Stops the agent. Says whether that cut an action short.
    pub(crate) fn suspend(&mut self, entity: Entity, commands: &mut Commands) -> bool {
        let was_acting = self.announced.is_some();
        self.tell().halt();
        self.has_started = false;
        self.announce_halt(entity, commands);
        was_acting
    }

    pub(crate) fn announce_halt(&mut self, entity: Entity, commands: &mut Commands) {
        if let Some(action) = self.announced.take() {
            commands.trigger(ActionHalted::<D> { entity, action });
        }
    }

    pub(crate) fn announce_start(&mut self, entity: Entity, commands: &mut Commands) {
        let is_resumed = !std::mem::take(&mut self.has_started);
        self.announced = self.agent.action();
        if let Some(action) = self.announced {
            commands.trigger(ActionStarted::<D> { entity, action, is_resumed });
        }
    }
}

/// `achieve` only leaves word, so that the search runs on the task pool.
impl<D: Domain> Achieve for Brain<D> {
    type Domain = D;

    fn with_agent<R>(&mut self, borrow: impl FnOnce(&mut Agent<D>) -> R) -> R {
        borrow(self.tell())
    }

    /// The next `Think` finds the action gone, and announces that.
    fn stop_action(&mut self, _action: D::Action) {}
}

/// The same, without marking the brain as changed at every tick.
impl<D: Domain> Achieve<Brain<D>> for Mut<'_, Brain<D>> {
    type Domain = D;

    fn with_agent<R>(&mut self, borrow: impl FnOnce(&mut Agent<D>) -> R) -> R {
        borrow(self.bypass_change_detection().tell())
    }

    fn stop_action(&mut self, _action: D::Action) {}
}

fn take_ticket<D: Domain>(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut brain) = world.get_mut::<Brain<D>>(entity) {
        brain.ticket();
    }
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

impl<D: Domain> Deref for Brain<D> {
    type Target = Agent<D>;

    fn deref(&self) -> &Agent<D> {
        &self.agent
    }
}

impl<D: Domain> DerefMut for Brain<D> {
    fn deref_mut(&mut self) -> &mut Agent<D> {
        self.access = Access::Edited;
        &mut self.agent
    }
}
