//! The systems that run agents, and tell the game what they do.

use crate::crowd::{Character, Writer};
use crate::hooks::IfPresent;
use crate::watch::{label, publish};
use crate::{Beliefs, Brain, FrameBudget, HookSource, LogDecisions, Recording, SharedCrowd};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::ReadOnlySystemParam;
use bevy_time::Time;
use bitplan::{Domain, Planner};
use std::{any::type_name, marker::PhantomData};

/// How a domain's agents search.
#[derive(Resource)]
pub(crate) struct Searches<D: Domain> {
    /// The most that run at once.
    pub threads: usize,
    /// Its settings replace the crowd's.
    pub planner: Option<Planner>,
    domain: PhantomData<D>,
}

impl<D: Domain> Searches<D> {
    pub fn new(threads: usize, planner: Option<Planner>) -> Self {
        Self { threads, planner, domain: PhantomData }
    }
}

type Thinker<'a, D> =
    (Entity, Option<&'a Name>, Option<&'a mut Brain<D>>, Ref<'a, Beliefs<D>>, Has<Disabled>);

/// It only reads `Beliefs`, so that hooks can read them too.
pub(crate) fn think<D: Domain, P: ReadOnlySystemParam + 'static>(
    mut characters: Query<Thinker<D>, Allow<Disabled>>,
    mut crowd: If<ResMut<SharedCrowd<D>>>,
    (mut budget, searches): (Option<ResMut<FrameBudget<D>>>, Res<Searches<D>>),
    mut recording: Option<ResMut<Recording>>,
    time: Res<Time>,
    game: IfPresent<P>,
    mut has_warned: Local<bool>,
) where
    for<'w, 's> P::Item<'w, 's>: HookSource<D>,
{
    let mut characters: Vec<_> = characters.iter_mut().collect();
    if let Err(error) = &game
        && !error.skipped
        && !characters.is_empty()
        && !std::mem::replace(&mut *has_warned, true)
    {
        log::warn!("brains wait until their hooks' parameter `{}` exists: {error}", type_name::<P>());
    }
    let changed = characters.iter().filter(|(.., beliefs, _)| beliefs.is_changed());
    crowd.merge(changed.map(|(entity, .., beliefs, _)| Writer::changed(*entity, beliefs)));
    if let Some(work) = budget.as_ref().and_then(|budget| budget.chosen()) {
        crowd.set_budget(Some(work));
    }
    let characters = characters.iter_mut().filter_map(|(entity, name, brain, beliefs, is_disabled)| {
        Some(Character {
            entity: *entity,
            name: *name,
            brain: brain.as_mut()?.bypass_change_detection(),
            has_changed: beliefs.is_changed(),
            state: beliefs,
            is_disabled: *is_disabled,
        })
    });
    let recorder = recording.as_deref_mut().map(|recording| &mut recording.recorder);
    crowd.tick(characters, time.delta(), &searches, game.as_deref().ok(), recorder);
    if let Some(budget) = &mut budget {
        budget.bypass_change_detection().end_frame(crowd.budget(), crowd.work());
    }
    if let Some(recording) = &mut recording {
        recording.add_work(crowd.work(), crowd.budget());
    }
}

/// Stops the brains that have nothing to think with.
pub(crate) fn suspend<D: Domain>(
    mut brains: Query<(Entity, &mut Brain<D>), Without<Beliefs<D>>>,
    mut commands: Commands,
) {
    let mut brains: Vec<_> = brains.iter_mut().collect();
    brains.sort_by_key(|(entity, _)| *entity);
    for (entity, mut brain) in brains {
        if brain.is_added() {
            log::warn!(
                "{entity} has a Brain but no Beliefs of its domain; it stands still until it gets them"
            );
        }
        if brain.bypass_change_detection().suspend(entity, &mut commands) {
            brain.set_changed();
        }
    }
}

type Announced<'a, D> = (Entity, Option<&'a Name>, &'a mut Brain<D>, &'a Beliefs<D>);

/// Triggers all halts, then all starts, and then all decisions, each in the brains' order of arrival.
pub(crate) fn announce<D: Domain>(
    mut characters: Query<Announced<D>>,
    logging: Option<Res<LogDecisions>>,
    mut commands: Commands,
) {
    let mut news = Vec::new();
    for (entity, name, mut brain, beliefs) in &mut characters {
        let has_new_action = brain.has_news();
        if has_new_action {
            brain.set_changed();
        }
        if has_new_action || brain.event_log() > 0 {
            let ticket = brain.bypass_change_detection().ticket();
            news.push((ticket, has_new_action, (entity, name, brain, beliefs)));
        }
    }
    news.sort_by_key(|(ticket, ..)| *ticket);
    for (.., (entity, _, brain, _)) in news.iter_mut().filter(|(_, has_new_action, _)| *has_new_action) {
        brain.announce_halt(*entity, &mut commands);
    }
    for (.., (entity, _, brain, _)) in news.iter_mut().filter(|(_, has_new_action, _)| *has_new_action) {
        brain.announce_start(*entity, &mut commands);
    }
    for (.., (entity, name, mut brain, beliefs)) in news {
        let label = logging.is_some().then(|| label(entity, name));
        publish(entity, brain.bypass_change_detection(), beliefs.level(), label, &mut commands);
    }
}
