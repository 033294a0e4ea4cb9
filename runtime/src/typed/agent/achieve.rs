//! What an `achieve` in a tree commands.

use super::{Agent, Aim};
use crate::agent::{Driver, RawCommand};
use crate::typed::raw::typed;
use crate::{Domain, Objective, Status};
use core::time::Duration;

/// One tick of an `achieve`.
#[derive(Debug)]
pub struct Command<D: Domain> {
    /// Which node it is.
    pub node: u32,
    /// What it asks for now.
    pub goal: Aim<D>,
    /// It was left running.
    pub is_resumed: bool,
    /// How long it waits for a claim or a ban to end.
    pub wait: Duration,
    /// The time since the tree's last tick.
    pub frame_time: Duration,
}

impl<D: Domain> Command<D> {
    pub(super) fn raw(&self) -> RawCommand<'_> {
        let Self { node, is_resumed, wait, frame_time, .. } = *self;
        RawCommand { node, goal: &self.goal.raw, is_resumed, wait, frame_time }
    }
}

/// A character that a tree's `achieve` can command: an [`Actor`](crate::Actor), or what
/// [`Crowd::agent_mut`](crate::Crowd::agent_mut) gives. An engine's plugin implements it for its own types.
///
/// The node only leaves its goal with the agent. The plugin [ticks](Agent::tick) the agent in every frame, and carries out its
/// orders. The node learns of the result at its next tick.
///
/// `Plugin` is any type of the plugin's own. It lets the plugin implement the trait for its engine's pointer types.
///
/// ```
/// use bitplan::{Achieve, Agent, Planner, Status};
/// use core::time::Duration;
///
/// bitplan::domain! { mod cook; var fed; verb eat { effect: fed; } goal survive { want: fed; } }
///
/// struct Unit { agent: Agent<cook::Domain>, animation: Option<cook::Action> }
///
/// impl Achieve for Unit {
///     type Domain = cook::Domain;
///
///     fn with_agent<R>(&mut self, borrow: impl FnOnce(&mut Agent<cook::Domain>) -> R) -> R {
///         borrow(&mut self.agent)
///     }
///
///     fn stop_action(&mut self, _action: cook::Action) {
///         self.animation = None;
///     }
/// }
///
/// bitplan::behavior! {
///     tree Dine(unit: &mut Unit) { achieve(cook::Goal::Survive); }
/// }
///
/// let (mut unit, mut tree) = (Unit { agent: Agent::new(), animation: None }, Dine::new(0));
/// assert_eq!(tree.tick(&mut unit, Duration::ZERO), Status::Running);
///
/// // Later in the frame, the plugin runs all agents.
/// let state = cook::DEFAULT.initial_state();
/// unit.animation = unit.agent.tick(&state, &mut Planner::new(), &mut (), Duration::ZERO).perform;
/// assert_eq!(unit.animation, Some(cook::Action::Eat));
///
/// tree.halt(&mut unit);
/// assert_eq!(unit.animation, None);
/// ```
pub trait Achieve<Plugin = ()> {
    /// The domain that it plans in.
    type Domain: Domain;

    /// Calls `borrow` with the character's agent.
    fn with_agent<R>(&mut self, borrow: impl FnOnce(&mut Agent<Self::Domain>) -> R) -> R;

    /// Cuts an action short because its `achieve` has ended. The agent's orders will not mention it.
    fn stop_action(&mut self, action: <Self::Domain as Domain>::Action);

    #[doc(hidden)]
    fn __tick_achieve(&mut self, command: Command<Self::Domain>) -> Status {
        let (status, halt) = self.with_agent(|agent| {
            let (agent, command) = (&mut agent.raw, command.raw());
            let status = if agent.take_command(&command, Driver::Plugin) {
                agent.command_status(&command)
            } else {
                Status::Running
            };
            (status, if status == Status::Running { None } else { agent.finish_command() })
        });
        if let Some(action) = halt {
            self.stop_action(typed(&action));
        }
        status
    }

    #[doc(hidden)]
    fn __halt_achieve(&mut self, node: u32) {
        if let Some(action) = self.with_agent(|agent| agent.raw.withdraw_command(node)) {
            self.stop_action(typed(&action));
        }
    }
}

/// The methods by which generated code finds the character behind any pointers.
pub trait Character<Plugin>: Achieve<Plugin> {
    /// It is always there.
    #[inline(always)]
    fn __if_present(&mut self) -> Option<&mut Self> {
        Some(self)
    }

    /// The agent's goal.
    fn __goal(&mut self) -> Option<Aim<Self::Domain>> {
        self.with_agent(|agent| agent.goal().cloned())
    }
}

impl<Plugin, T: Achieve<Plugin> + ?Sized> Character<Plugin> for T {}

/// A character that may be gone.
pub trait MaybeCharacter<T> {
    /// The character, or a pointer to it.
    fn __if_present(&mut self) -> Option<&mut T>;
}

impl<T> MaybeCharacter<T> for Option<T> {
    #[inline(always)]
    fn __if_present(&mut self) -> Option<&mut T> {
        self.as_mut()
    }
}

/// The goal of an `achieve`, copied only if it is not the `last` one.
pub fn owned_goal<D: Domain>(last: Option<Aim<D>>, goal: impl Objective<D>) -> Aim<D> {
    last.filter(|last| last.is(&goal)).unwrap_or_else(|| Aim::new(goal.wanted()))
}
