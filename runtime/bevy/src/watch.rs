//! Shows what characters think: as events, as log lines, and in a recording.

use crate::schedule::Thinking;
use crate::{Brain, Decided};
use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::InternedScheduleLabel;
use bevy_time::Time;
use bitplan::{Domain, Level, Recorder};
use std::fmt::{self, Display};

/// The log that a brain is lent while it is watched.
const EVENTS: usize = 256;

/// While this resource exists, every brain's decisions go to the log, at the level `info`.
///
/// ```
/// bevy_app::App::new().insert_resource(bitplan_bevy::LogDecisions);
/// ```
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct LogDecisions;

/// While this resource exists, its [`Recorder`] takes in every brain, and each tree whose plugin
/// [allows that](crate::TreePlugin::with_recording).
///
/// ```
/// use bevy_ecs::prelude::*;
/// use bitplan_bevy::Recording;
///
/// bevy_app::App::new().insert_resource(Recording::new(32 << 20));
///
/// fn write_trace(recording: Res<Recording>) -> Result {
///     Ok(std::fs::write("game.trace", recording.to_string())?)
/// }
/// ```
#[derive(Resource, Debug)]
pub struct Recording {
    pub(crate) recorder: Recorder,
    /// The units that agents have spent in this frame, and their budget.
    work: (u64, Option<u64>),
}

impl Recording {
    /// As [`Recorder::new`].
    pub fn new(bytes: usize) -> Self {
        Self { recorder: Recorder::new(bytes), work: (0, None) }
    }

    /// Counts one domain's part of this frame.
    pub(crate) fn add_work(&mut self, spent: u64, budget: u64) {
        self.work.0 += spent;
        self.work.1 = Some(self.work.1.unwrap_or(0).saturating_add(budget));
    }
}

/// The text of the trace.
impl Display for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.recorder.fmt(f)
    }
}

/// Many characters may have one name.
pub(crate) fn label(entity: Entity, name: Option<&Name>) -> impl Display {
    fmt::from_fn(move |f| match name {
        Some(name) => write!(f, "{name} {entity}"),
        None => write!(f, "{entity}"),
    })
}

/// Gives every brain a log while it is watched, and takes that back afterwards.
pub(crate) fn lend_logs<D: Domain>(
    mut brains: Query<&mut Brain<D>, Allow<Disabled>>,
    (logging, recording): (Option<Res<LogDecisions>>, Option<Res<Recording>>),
    mut was_watched: Local<bool>,
) {
    let is_watched = logging.is_some() || recording.is_some();
    if std::mem::replace(&mut *was_watched, is_watched) || is_watched {
        for mut brain in &mut brains {
            let brain = brain.bypass_change_detection();
            if if is_watched { brain.event_log() == 0 } else { brain.has_lent_log } {
                brain.set_event_log(if is_watched { EVENTS } else { 0 });
                brain.has_lent_log = is_watched;
            }
        }
    }
}

/// Hands a brain's decisions to observers, and with a label to the log.
pub(crate) fn publish<D: Domain>(
    entity: Entity,
    brain: &mut Brain<D>,
    level: &Level<D>,
    label: Option<impl Display>,
    commands: &mut Commands,
) {
    for decision in brain.agent.take_events() {
        if let Some(label) = &label {
            log::info!("{label} {}", decision.display(level));
        }
        commands.trigger(Decided { entity, decision });
    }
}

/// Has the recording's frames end in this schedule, unless an earlier plugin has chosen one.
pub(crate) fn end_frames_in(app: &mut App, schedule: InternedScheduleLabel) {
    #[derive(Resource)]
    struct FramesEnd;

    if !app.world().contains_resource::<FramesEnd>() {
        let end_frame = |mut recording: If<ResMut<Recording>>, time: Res<Time>| {
            let (spent, budget) = std::mem::take(&mut recording.work);
            recording.recorder.__end_frame(time.delta(), spent, budget);
        };
        app.insert_resource(FramesEnd).add_systems(schedule, end_frame.in_set(Thinking::Recording));
    }
}
