//! Writes `Brain` and `Beliefs` into a scene as saves, and reads them back.
//!
//! A save opens in a level, and reflection offers only the type registry. So the registry is told the crowd's levels.

use crate::{Beliefs, BitplanSystems, Brain, SharedCrowd};
use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::InternedScheduleLabel;
use bevy_reflect::TypeRegistry;
use bevy_reflect::serde::{
    DeserializeWithRegistry, ReflectDeserializeWithRegistry, ReflectSerializeWithRegistry,
    SerializeWithRegistry,
};
use bitplan::save::{Restored, SavedAgent, SavedState};
use bitplan::{Agent, Domain, Level, State};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use std::any::TypeId;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The levels of the crowd, the main one first. It is type data of `Beliefs<D>`.
#[derive(Clone)]
struct Levels<D: Domain>(Arc<Mutex<Vec<Level<D>>>>);

impl<D: Domain> Levels<D> {
    fn lock(&self) -> MutexGuard<'_, Vec<Level<D>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn follow(&self, crowd: &SharedCrowd<D>) {
        let mut levels = self.lock();
        if !levels.iter().eq(crowd.levels()) {
            *levels = crowd.levels().cloned().collect();
        }
    }

    /// The level with this name, or without one the main level.
    fn find(registry: &TypeRegistry, name: Option<&str>) -> Result<Level<D>, String> {
        let levels = registry.get_type_data::<Self>(TypeId::of::<Beliefs<D>>());
        let is_it = |level: &&Level<D>| name.is_none_or(|name| level.name() == name);
        levels.and_then(|levels| levels.lock().iter().find(is_it).cloned()).ok_or_else(|| {
            let level = name.map_or("a level".into(), |name| format!("the level `{name}`"));
            format!(
                "a character needs {level}, and no crowd is there; insert `SharedCrowd::new(&level)` first"
            )
        })
    }
}

pub(crate) fn register<D: Domain>(app: &mut App, schedule: InternedScheduleLabel) {
    app.register_type_data::<Beliefs<D>, ReflectSerializeWithRegistry>()
        .register_type_data::<Beliefs<D>, ReflectDeserializeWithRegistry>()
        .register_type_data::<Brain<D>, ReflectSerializeWithRegistry>()
        .register_type_data::<Brain<D>, ReflectDeserializeWithRegistry>();
    let levels = Levels::<D>(Arc::default());
    if let Some(beliefs) =
        app.world().resource::<AppTypeRegistry>().write().get_mut(TypeId::of::<Beliefs<D>>())
    {
        beliefs.insert(levels.clone());
    }
    if let Some(crowd) = app.world().get_resource::<SharedCrowd<D>>() {
        levels.follow(crowd);
    }
    let observed = levels.clone();
    app.add_observer(move |insert: On<Insert<SharedCrowd<D>>>, crowds: Query<&SharedCrowd<D>>| {
        if let Ok(crowd) = crowds.get(insert.entity) {
            observed.follow(crowd);
        }
    });
    let follow = move |crowd: If<Res<SharedCrowd<D>>>| levels.follow(&crowd);
    app.add_systems(schedule, follow.after(BitplanSystems::Think));
}

fn warn_of_losses<T>(restored: Restored<T>) -> T {
    for lost in &restored.lost {
        log::warn!("in a scene's character, {lost}");
    }
    restored.value
}

impl<D: Domain> SerializeWithRegistry for Beliefs<D> {
    fn serialize<S: Serializer>(&self, format: S, _: &TypeRegistry) -> Result<S::Ok, S::Error> {
        self.save().serialize(format)
    }
}

impl<'de, D: Domain> DeserializeWithRegistry<'de> for Beliefs<D> {
    fn deserialize<F: Deserializer<'de>>(format: F, registry: &TypeRegistry) -> Result<Self, F::Error> {
        let saved = SavedState::deserialize(format)?;
        let level = Levels::find(registry, Some(saved.level_name())).map_err(de::Error::custom)?;
        Ok(Self(warn_of_losses(State::restore(&saved, &level))))
    }
}

/// As the name of its level, and its agent.
impl<D: Domain> SerializeWithRegistry for Brain<D> {
    fn serialize<S: Serializer>(&self, format: S, registry: &TypeRegistry) -> Result<S::Ok, S::Error> {
        let level =
            self.__level().map_or_else(|| Levels::find(registry, None), Ok).map_err(ser::Error::custom)?;
        (level.name(), self.save(&level)).serialize(format)
    }
}

impl<'de, D: Domain> DeserializeWithRegistry<'de> for Brain<D> {
    fn deserialize<F: Deserializer<'de>>(format: F, registry: &TypeRegistry) -> Result<Self, F::Error> {
        let (name, saved) = <(String, SavedAgent)>::deserialize(format)?;
        let level = Levels::find(registry, Some(&name)).map_err(de::Error::custom)?;
        Ok(Self::new(warn_of_losses(Agent::restore(&saved, &level))))
    }
}
