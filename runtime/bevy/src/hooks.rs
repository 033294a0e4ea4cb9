//! How a domain's hooks see the game.

use bevy_ecs::prelude::*;
use bevy_ecs::system::{StaticSystemParam, SystemParamValidationError};
use bevy_tasks::{ComputeTaskPool, TaskPool};
use bitplan::{
    Agent, AgentId, AnsweredBy, Cost, Crowd, Domain, Error, Hindrance, Objective, Order, Recorder, State,
};
use std::{fmt::Display, time::Duration};

/// A level's resources may go before its entities do.
pub(crate) type IfPresent<'w, 's, P> = Result<StaticSystemParam<'w, 's, P>, SystemParamValidationError>;

/// A read-only system parameter that answers a domain's hooks, for one character at a time.
///
/// Name it as the second parameter of [`AgentPlugin`](crate::AgentPlugin). It cannot read a
/// [`Brain`](crate::Brain) or the plugin's resources of the same domain, which are in use while agents think.
/// While a resource that it needs is missing, no agent thinks.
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
    /// It may be called many times in a frame, so leave the work to the hooks themselves.
    fn hooks(&self, character: Entity) -> impl HooksOf<D>;
}

/// The hooks' declared defaults.
impl<D: AnsweredBy<()>> HookSource<D> for () {
    fn hooks(&self, _character: Entity) -> impl HooksOf<D> {}
}

/// Declares [`HooksOf`] with its one implementation. An `impl HooksOf` hides which type answers the hooks, so each
/// function that needs to know is called from in here.
macro_rules! hooks_of {
    ($(fn $name:ident($($parameters:tt)*) -> $result:ty $(where Self: $bound:ident)? $body:block)*) => {
        /// Holds for every type that implements the `Hooks` trait of the domain `D`.
        #[diagnostic::on_unimplemented(message = "`{Self}` does not answer the hooks of `{D}`")]
        pub trait HooksOf<D: Domain> {
            $(#[doc(hidden)] fn $name($($parameters)*) -> $result $(where Self: $bound)?;)*
        }

        impl<D: AnsweredBy<H>, H: ?Sized> HooksOf<D> for H {
            $(fn $name($($parameters)*) -> $result $(where Self: $bound)? $body)*
        }
    };
}

hooks_of! {
    fn __tick(crowd: &mut Crowd<D>, time: Duration, threads: usize, hooks_of: impl Fn(AgentId) -> Self + Sync) -> &[Order<D>]
    where Self: Sized {
        tick(crowd, time, threads, hooks_of)
    }
    fn __record_crowd(recorder: &mut Recorder, crowd: &mut Crowd<D>, name_of: &dyn Fn(AgentId) -> String, hooks_of: impl Fn(AgentId) -> Self) -> ()
    where Self: Sized {
        recorder.__crowd(crowd, name_of, hooks_of)
    }
    fn __record(&mut self, recorder: &mut Recorder, name: &dyn Display, agent: &mut Agent<D>, state: &State<D>) -> () {
        recorder.agent(name, agent, state, self)
    }
    fn __why_no_plan(&mut self, agent: &Agent<D>, state: &State<D>, goal: &dyn Objective<D>) -> Option<Hindrance<D>> {
        agent.why_no_plan(state, goal, self)
    }
    fn __why_no_plan_in(&mut self, crowd: &Crowd<D>, id: AgentId, goal: &dyn Objective<D>) -> Option<Hindrance<D>> {
        crowd.why_no_plan(id, goal, self)
    }
    fn __holds(&mut self, state: &State<D>, goal: &dyn Objective<D>) -> bool {
        state.holds(goal, self)
    }
    fn __is_applicable(&mut self, state: &State<D>, action: D::Action) -> bool {
        state.is_applicable(action, self)
    }
    fn __apply(&mut self, state: &mut State<D>, action: D::Action) -> Result<Cost, Error> {
        state.apply(action, self)
    }
}

/// Ticks a crowd with its searches on at most so many threads of the task pool.
fn tick<D: AnsweredBy<H>, H>(
    crowd: &mut Crowd<D>,
    time: Duration,
    threads: usize,
    hooks_of: impl Fn(AgentId) -> H + Sync,
) -> &[Order<D>] {
    let pool = ComputeTaskPool::get_or_init(TaskPool::default);
    let threads = threads.min(pool.thread_num());
    if threads < 2 {
        return crowd.tick(time, hooks_of);
    }
    crowd.tick_parallel(time, hooks_of, |work| {
        pool.scope(|scope| {
            for _ in 0..threads {
                scope.spawn(async move { work() });
            }
        });
    })
}
