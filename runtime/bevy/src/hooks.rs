//! How a domain's hooks see the game.

use bevy_ecs::prelude::*;
use bitplan::{
    Agent, AnsweredBy, Claims, Cost, Domain, Error, Hindrance, Objective, Planner, Recorder, State,
};
use std::{fmt::Display, time::Duration};

/// A read-only system parameter that answers a domain's hooks, for one character at a time.
///
/// Name it as the second parameter of [`AgentPlugin`](crate::AgentPlugin). It cannot read a
/// [`Brain`](crate::Brain) or the plugin's resources of the same domain, which are in use while agents think.
///
/// ```
/// use bevy_ecs::{prelude::*, system::SystemParam};
/// use bitplan_bevy::{AgentPlugin, HookSource, HooksOf};
///
/// bitplan::domain! {
///     mod cook;
///     var fed;
///     hook appetite() -> Utility;
///     verb eat { effect: fed; }
///     goal survive { want: fed; utility: appetite(); }
/// }
///
/// #[derive(Component, Clone, Copy, Default)]
/// struct Hunger(f32);
///
/// impl cook::Hooks for Hunger {
///     fn appetite(&mut self) -> f32 { self.0 }
/// }
///
/// #[derive(SystemParam)]
/// struct Stomachs<'w, 's>(Query<'w, 's, &'static Hunger>);
///
/// impl HookSource<cook::Domain> for Stomachs<'_, '_> {
///     fn hooks(&self, character: Entity) -> impl HooksOf<cook::Domain> {
///         self.0.get(character).copied().unwrap_or_default()
///     }
/// }
///
/// bevy_app::App::new().add_plugins(AgentPlugin::<cook::Domain, Stomachs>::new());
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not answer the hooks of `{D}`",
    note = "write `AgentPlugin::<Domain, P>`, where the system parameter `P` implements `HookSource<Domain>`"
)]
pub trait HookSource<D: Domain>: Sync {
    /// Any value that implements the domain's `Hooks` trait. It may borrow from `self`.
    ///
    /// It is called for every character in every frame, so leave the work to the hooks themselves.
    fn hooks(&self, character: Entity) -> impl HooksOf<D>;
}

/// The hooks' declared defaults.
impl<D: AnsweredBy<()>> HookSource<D> for () {
    fn hooks(&self, _character: Entity) -> impl HooksOf<D> {}
}

/// Declares [`HooksOf`] with its one implementation. An `impl HooksOf` hides which type answers the hooks, so each
/// function that needs to know is called from in here.
macro_rules! hooks_of {
    ($(fn $name:ident($hooks:ident $(, $parameter:ident: $ty:ty)*) -> $result:ty $body:block)*) => {
        /// Holds for every type that implements the `Hooks` trait of the domain `D`.
        #[diagnostic::on_unimplemented(message = "`{Self}` does not answer the hooks of `{D}`")]
        pub trait HooksOf<D: Domain> {
            $(#[doc(hidden)] fn $name(&mut self $(, $parameter: $ty)*) -> $result;)*
        }

        impl<D: AnsweredBy<H>, H: ?Sized> HooksOf<D> for H {
            $(fn $name(&mut self $(, $parameter: $ty)*) -> $result {
                let $hooks = self;
                $body
            })*
        }
    };
}

hooks_of! {
    fn think(hooks, agent: &mut Agent<D>, state: &State<D>, planner: &mut Planner, claims: &Claims<D>, time: Duration) -> () {
        agent.think(state, planner, hooks, claims, time)
    }
    fn __why_no_plan(hooks, agent: &Agent<D>, state: &State<D>, goal: &dyn Objective<D>, claims: &Claims<D>) -> Option<Hindrance<D>> {
        agent.why_no_plan(state, goal, hooks, claims)
    }
    fn __record(hooks, recorder: &mut Recorder, name: &dyn Display, agent: &mut Agent<D>, state: &State<D>) -> () {
        recorder.agent(name, agent, state, hooks)
    }
    fn __holds(hooks, state: &State<D>, goal: &dyn Objective<D>) -> bool {
        state.holds(goal, hooks)
    }
    fn __is_applicable(hooks, state: &State<D>, action: D::Action) -> bool {
        state.is_applicable(action, hooks)
    }
    fn __apply(hooks, state: &mut State<D>, action: D::Action) -> Result<Cost, Error> {
        state.apply(action, hooks)
    }
}
