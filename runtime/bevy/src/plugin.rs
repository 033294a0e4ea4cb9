//! Adds one domain's agents to an app.

use crate::schedule::{self, Thinking};
use crate::think::{Planners, commit, restore_claims, think};
use crate::watch::{end_frames_in, lend_logs, publish};
use crate::{FrameBudget, HookSource};
use bevy_app::{App, Plugin, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_ecs::system::ReadOnlySystemParam;
use bitplan::{Claims, Domain, Planner};
use std::marker::PhantomData;

/// Runs every [`Brain`](crate::Brain) of the domain `D`. The [`HookSource`] `P` answers its hooks.
///
/// The app needs Bevy's `TimePlugin`, which `MinimalPlugins` and `DefaultPlugins` hold.
///
/// ```
/// # bitplan::domain! { mod cook; var fed; verb eat { effect: fed; } goal survive { want: fed; } }
/// use bevy_app::prelude::*;
/// use bitplan::{Planner, Search};
/// use bitplan_bevy::AgentPlugin;
///
/// App::new().add_plugins(
///     AgentPlugin::<cook::Domain>::new()
///         .in_schedule(FixedUpdate)
///         .with_planners(2, || Planner::new().with_search(Search::Cheapest)),
/// );
/// ```
pub struct AgentPlugin<D, P = ()> {
    schedule: InternedScheduleLabel,
    planner_count: usize,
    new_planner: Box<dyn Fn() -> Planner + Send + Sync>,
    types: PhantomData<fn(D, P)>,
}

impl<D, P> AgentPlugin<D, P> {
    /// Runs in `Update`, with eight default planners.
    pub fn new() -> Self {
        Self {
            schedule: Update.intern(),
            planner_count: 8,
            new_planner: Box::new(Planner::new),
            types: PhantomData,
        }
    }

    /// Runs in another schedule, such as `FixedUpdate`.
    #[must_use]
    pub fn in_schedule(mut self, schedule: impl ScheduleLabel) -> Self {
        self.schedule = schedule.intern();
        self
    }

    /// Shares the agents out among `count` planners, at least one. So many can search at once.
    ///
    /// What agents do depends on this count, and never on the number of threads.
    #[must_use]
    pub fn with_planners(mut self, count: usize, new: impl Fn() -> Planner + Send + Sync + 'static) -> Self {
        (self.planner_count, self.new_planner) = (count.max(1), Box::new(new));
        self
    }
}

impl<D, P> Default for AgentPlugin<D, P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<D: Domain, P: ReadOnlySystemParam + 'static> Plugin for AgentPlugin<D, P>
where
    for<'w, 's> P::Item<'w, 's>: HookSource<D>,
{
    fn build(&self, app: &mut App) {
        schedule::configure(app, self.schedule);
        end_frames_in(app, self.schedule);
        #[cfg(feature = "bevy_reflect")]
        crate::reflect::register::<D>(app);
        app.init_resource::<FrameBudget<D>>()
            .init_resource::<SharedClaims<D>>()
            .insert_resource(Planners::<D>::new((0..self.planner_count).map(|_| (self.new_planner)())))
            .add_systems(self.schedule, lend_logs::<D>.in_set(Thinking::Logs))
            .add_systems(
                self.schedule,
                (restore_claims::<D>, think::<D, P>, commit::<D>, publish::<D, P>)
                    .chain()
                    .in_set(Thinking::Agents),
            );
    }
}

/// The [`Claims`] of a domain's agents. By default no action claims anything.
///
/// Of two characters that want one object in the same frame, the one whose brain came first gets it.
///
/// ```
/// # bitplan::domain! { mod ward; type Kit = [Red]; var healed; verb take(kit: Kit) { effect: healed; } goal heal { want: healed; } }
/// # use bitplan::Claims;
/// # use bitplan_bevy::SharedClaims;
/// # let mut app = bevy_app::App::new();
/// app.insert_resource(SharedClaims(Claims::new().with::<ward::Kit>(ward::Verb::Take)));
/// ```
#[derive(Resource, Debug)]
pub struct SharedClaims<D: Domain>(pub Claims<D>);

impl<D: Domain> Default for SharedClaims<D> {
    fn default() -> Self {
        Self(Claims::new())
    }
}

crate::wraps!(SharedClaims.0: Claims);
