//! The component that holds a character's state.

use crate::HooksOf;
use bevy_ecs::prelude::*;
use bitplan::{Cost, Domain, Error, Objective, State};
use std::ops::{Deref, DerefMut};

/// What a character believes: the [`State`] that its [`Brain`](crate::Brain) plans from.
///
/// It holds a copy of the `shared` facts. The plugin passes what you write to those on to the
/// [`SharedCrowd`](crate::SharedCrowd), and keeps the copy up to date.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "bevy_reflect", reflect(opaque, Component, Clone, Debug, PartialEq, type_path = false))]
pub struct Beliefs<D: Domain>(pub State<D>);

/// These are those of [`State`], and also take the hooks that a [`HookSource`](crate::HookSource) gives.
impl<D: Domain> Beliefs<D> {
    /// Whether a goal is met.
    pub fn holds<H: HooksOf<D> + ?Sized>(&self, goal: impl Objective<D>, hooks: &mut H) -> bool {
        hooks.__holds(&self.0, &goal)
    }

    /// Whether an action can run.
    pub fn is_applicable<H: HooksOf<D> + ?Sized>(&self, action: D::Action, hooks: &mut H) -> bool {
        hooks.__is_applicable(&self.0, action)
    }

    /// Changes the state as the action's `effect:` predicts, and returns the action's cost.
    ///
    /// # Errors
    ///
    /// The action is not applicable. The state is then left as it was.
    pub fn apply<H: HooksOf<D> + ?Sized>(&mut self, action: D::Action, hooks: &mut H) -> Result<Cost, Error> {
        hooks.__apply(&mut self.0, action)
    }
}

impl<D: Domain> From<State<D>> for Beliefs<D> {
    fn from(state: State<D>) -> Self {
        Self(state)
    }
}

impl<D: Domain> Deref for Beliefs<D> {
    type Target = State<D>;

    fn deref(&self) -> &State<D> {
        &self.0
    }
}

impl<D: Domain> DerefMut for Beliefs<D> {
    fn deref_mut(&mut self) -> &mut State<D> {
        &mut self.0
    }
}
