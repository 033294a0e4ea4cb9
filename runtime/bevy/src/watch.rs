//! Shows what characters think: as events, as log lines, and in a recording.

use crate::schedule::Thinking;
use crate::{Beliefs, Brain, Decided, FrameBudget, HookSource, HooksOf};
use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::InternedScheduleLabel;
use bevy_ecs::system::{ReadOnlySystemParam, StaticSystemParam};
use bevy_time::Time;
use bitplan::{Domain, Recorder};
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
    mut brains: Query<&mut Brain<D>>,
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

type Watched<'a, D> = (Entity, Option<&'a Name>, &'a mut Brain<D>, &'a Beliefs<D>);

pub(crate) fn publish<D: Domain, P: ReadOnlySystemParam + 'static>(
    mut characters: Query<Watched<D>>,
    (logging, mut recording): (Option<Res<LogDecisions>>, Option<ResMut<Recording>>),
    budget: Res<FrameBudget<D>>,
    game: StaticSystemParam<P>,
    mut commands: Commands,
) where
    for<'w, 's> P::Item<'w, 's>: HookSource<D>,
{
    for (entity, name, mut brain, beliefs) in
        characters.iter_mut().filter(|(_, _, brain, _)| brain.event_log() > 0)
    {
        let (brain, label) = (brain.bypass_change_detection(), label(entity, name));
        if let Some(recording) = &mut recording {
            game.hooks(entity).__record(&mut recording.recorder, &label, brain, beliefs);
        }
        for decision in brain.take_events() {
            if logging.is_some() {
                log::info!("{label} {}", decision.display(beliefs.level()));
            }
            commands.trigger(Decided { entity, decision });
        }
    }
    if let Some(Recording { work: (spent, limit), .. }) = recording.as_deref_mut() {
        (*spent, *limit) = (*spent + budget.spent(), Some(limit.unwrap_or(0).saturating_add(budget.work)));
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
