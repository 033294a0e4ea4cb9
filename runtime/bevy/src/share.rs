//! The systems and observers that keep `Beliefs` and the crowd in step.

use crate::crowd::Writer;
use crate::{Beliefs, Brain, SharedCrowd};
use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bitplan::Domain;

type Believers<'w, 's, D> =
    Query<'w, 's, (Entity, &'static mut Beliefs<D>, Option<&'static mut Brain<D>>), Allow<Disabled>>;

/// Runs wherever numbers are changes: everywhere but after `Sense`.
pub(crate) fn share_changes<D: Domain>(mut characters: Believers<D>, mut crowd: If<ResMut<SharedCrowd<D>>>) {
    share(&mut characters, &mut crowd, false);
    if !D::SHARED.is_empty() {
        for mut brain in characters.iter_mut().filter_map(|(_, _, brain)| brain) {
            brain.bypass_change_detection().has_reported = false;
        }
    }
}

/// Ten characters who each see 7 where there were 9 have not taken 20.
pub(crate) fn share_observations<D: Domain>(
    mut characters: Believers<D>,
    mut crowd: If<ResMut<SharedCrowd<D>>>,
) {
    share(&mut characters, &mut crowd, true);
}

fn share<D: Domain>(characters: &mut Believers<D>, crowd: &mut SharedCrowd<D>, is_after_sense: bool) {
    let count = characters.count();
    let has_strangers = count != crowd.population();
    let changed = characters.iter_mut().filter(|(_, beliefs, _)| has_strangers || beliefs.is_changed());
    let changed: Vec<_> = changed.collect();
    crowd.merge(changed.iter().map(|(entity, beliefs, brain)| {
        // Bevy may run a system that is in no set during `Sense`. One that reports has acted.
        let has_acted = brain.as_ref().is_some_and(|brain| brain.has_reported);
        Writer { entity: *entity, state: beliefs, is_observer: is_after_sense && !has_acted }
    }));
    if count != crowd.population() {
        crowd.retain(|entity| characters.contains(entity));
    }
    crowd.refresh(characters.iter_mut().map(|(entity, beliefs, _)| (entity, beliefs)));
}

/// Makes the crowd, unless there is one, from the beliefs of the entity that came first.
fn ensure_crowd<D: Domain>(world: &mut World) {
    if world.contains_resource::<SharedCrowd<D>>() {
        return;
    }
    let mut characters = world.query_filtered::<(Entity, &Beliefs<D>), Allow<Disabled>>();
    let mut characters: Vec<_> = characters.iter(world).collect();
    characters.sort_by_key(|(entity, _)| entity.index_u32());
    let Some((_, first)) = characters.first() else { return };
    let mut crowd = SharedCrowd::automatic(first);
    crowd.merge(characters.iter().map(|(entity, beliefs)| Writer::changed(*entity, beliefs)));
    world.insert_resource(crowd);
}

/// The game may remove the crowd, and leave characters behind.
pub(crate) fn replace_crowd<D: Domain>(
    crowd: Option<Res<SharedCrowd<D>>>,
    characters: Query<(), With<Beliefs<D>>>,
    mut commands: Commands,
) {
    if crowd.is_none() && !characters.is_empty() {
        commands.queue(ensure_crowd::<D>);
    }
}

pub(crate) fn set_up<D: Domain>(app: &mut App) {
    app.add_observer(admit::<D>)
        .add_observer(merge_last_writes::<D>)
        .add_observer(forget::<D>)
        .add_observer(unseat::<D>);
    ensure_crowd::<D>(app.world_mut());
}

/// New beliefs get the shared facts at once, so that the first write to them counts from there.
fn admit<D: Domain>(
    insert: On<Insert<Beliefs<D>>>,
    mut characters: Query<&mut Beliefs<D>, Allow<Disabled>>,
    crowd: Option<ResMut<SharedCrowd<D>>>,
    mut commands: Commands,
) {
    let Some(mut crowd) = crowd else { return commands.queue(ensure_crowd::<D>) };
    if let Ok(mut beliefs) = characters.get_mut(insert.entity) {
        crowd.admit(insert.entity, &beliefs);
        crowd.refresh_one(insert.entity, &mut beliefs);
    }
}

/// A character may act and go in one frame.
fn merge_last_writes<D: Domain>(
    discard: On<Discard<Beliefs<D>>>,
    characters: Query<&Beliefs<D>, Allow<Disabled>>,
    mut crowd: If<ResMut<SharedCrowd<D>>>,
) {
    if let Ok(beliefs) = characters.get(discard.entity) {
        crowd.merge([Writer::changed(discard.entity, beliefs)]);
    }
}

fn forget<D: Domain>(remove: On<Remove<Beliefs<D>>>, mut crowd: If<ResMut<SharedCrowd<D>>>) {
    crowd.forget(remove.entity);
}

fn unseat<D: Domain>(discard: On<Discard<Brain<D>>>, mut crowd: If<ResMut<SharedCrowd<D>>>) {
    crowd.unseat(discard.entity);
}
