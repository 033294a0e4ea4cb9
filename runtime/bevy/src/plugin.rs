//! Adds one domain's agents to an app.

use crate::schedule::{self, Thinking};
use crate::share::{self, replace_crowd, share_changes, share_observations};
use crate::think::{Searches, announce, suspend, think};
use crate::watch::{end_frames_in, lend_logs};
use crate::{BitplanSystems, FrameBudget, HookSource};
use bevy_app::{App, Plugin, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_ecs::system::ReadOnlySystemParam;
use bitplan::{Domain, Planner};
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
    threads: usize,
    new_planner: Option<Box<dyn Fn() -> Planner + Send + Sync>>,
    types: PhantomData<fn(D, P)>,
}

impl<D, P> AgentPlugin<D, P> {
    /// Runs in `Update`, and searches on all threads of the `ComputeTaskPool`.
    pub fn new() -> Self {
        Self { schedule: Update.intern(), threads: usize::MAX, new_planner: None, types: PhantomData }
    }

    /// Runs in another schedule, such as `FixedUpdate`.
    #[must_use]
    pub fn in_schedule(mut self, schedule: impl ScheduleLabel) -> Self {
        self.schedule = schedule.intern();
        self
    }

    /// Runs at most `count` searches at once, each with the search and the memory cap of the planner that `new` makes.
    ///
    /// What agents do never depends on the count.
    #[must_use]
    pub fn with_planners(mut self, count: usize, new: impl Fn() -> Planner + Send + Sync + 'static) -> Self {
        self.threads = count;
        self.new_planner = Some(Box::new(new));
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
        {
            crate::reflect::register::<D>(app);
            crate::scene::register::<D>(app, self.schedule);
        }
        share::set_up::<D>(app);
        let searches = Searches::<D>::new(self.threads, self.new_planner.as_ref().map(|new| new()));
        app.init_resource::<FrameBudget<D>>().insert_resource(searches).add_systems(
            self.schedule,
            (
                lend_logs::<D>.in_set(Thinking::Logs),
                // A tick may move the crowd to another level, and observers must find the beliefs there.
                (think::<D, P>, share_changes::<D>, suspend::<D>, announce::<D>, replace_crowd::<D>)
                    .chain_ignore_deferred()
                    .in_set(Thinking::Agents),
                share_changes::<D>.before(BitplanSystems::Sense),
            ),
        );
        if !D::SHARED.is_empty() {
            app.add_systems(
                self.schedule,
                (
                    share_observations::<D>.after(BitplanSystems::Sense).before(BitplanSystems::Think),
                    share_changes::<D>.after(BitplanSystems::Act),
                ),
            );
        }
    }
}
