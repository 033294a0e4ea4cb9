//! The order of a frame.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::InternedScheduleLabel;
use bevy_time::{Time, Virtual};

/// The parts of a frame, in their order. They run in `Update`, unless the plugin names another schedule.
///
/// `Think` and `Act` do not run while virtual time is paused.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BitplanSystems {
    /// Your systems write what each character sees into its [`Beliefs`](crate::Beliefs).
    Sense,
    /// Trees tick. Then agents choose goals, plan, take claims, and start or halt actions.
    Think,
    /// Your systems carry out each [`Brain::action`](crate::Brain::action), and report how it ends.
    Act,
}

/// The parts of [`BitplanSystems::Think`]. Trees come first, so that `achieve` starts an action in the same frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Thinking {
    /// A tree may give a new brain its first goal, and the log must be there by then.
    Logs,
    Trees,
    Agents,
    Recording,
}

pub(crate) fn configure(app: &mut App, schedule: InternedScheduleLabel) {
    app.configure_sets(schedule, (BitplanSystems::Sense, BitplanSystems::Think, BitplanSystems::Act).chain());
    app.configure_sets(
        schedule,
        (Thinking::Logs, Thinking::Trees, Thinking::Agents, Thinking::Recording)
            .chain()
            .in_set(BitplanSystems::Think),
    );
    app.configure_sets(schedule, (BitplanSystems::Think, BitplanSystems::Act).run_if(is_time_passing));
}

fn is_time_passing(time: Option<Res<Time<Virtual>>>) -> bool {
    time.is_none_or(|time| !time.was_paused())
}
