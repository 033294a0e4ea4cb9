//! Characters go through the reflection that a scene uses.

use crate::game::{Entry::*, *};
use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_reflect::serde::{ReflectDeserializer, ReflectSerializer};
use bitplan_bevy::{AgentPlugin, SharedCrowd};
use serde::de::DeserializeSeed;

/// Each reflected component of an entity, as JSON.
fn write(app: &App, entity: Entity) -> Vec<String> {
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let components = registry.iter_with_data::<ReflectComponent>();
    let values = components.filter_map(|(_, component)| component.reflect(app.world().entity(entity)));
    let copies = values.map(|value| value.reflect_clone().unwrap());
    copies.map(|copy| serde_json::to_string(&ReflectSerializer::new(&*copy, &registry)).unwrap()).collect()
}

fn read(app: &mut App, components: &[String]) -> Result<Entity, serde_json::Error> {
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let mut entity = app.world_mut().spawn(Progress::default());
    for text in components {
        let value =
            ReflectDeserializer::new(&registry).deserialize(&mut serde_json::Deserializer::from_str(text))?;
        let id = value.get_represented_type_info().unwrap().type_id();
        registry.get_type_data::<ReflectComponent>(id).unwrap().insert(&mut entity, &*value, &registry);
    }
    Ok(entity.id())
}

#[test]
fn a_character_is_written_and_read_with_its_goals_and_beliefs() {
    for frames in [0, 1] {
        let [mut old, mut new] = [app(), app()];
        old.add_plugins(AgentPlugin::<Domain>::new());
        new.add_plugins(AgentPlugin::<Domain>::new());
        let patient = spawn(&mut old, wanting(Goal::Heal));
        hide(&mut old, patient, Kit::Red);
        run(&mut old, frames);
        let components = write(&old, patient);
        assert_eq!(components.len(), 2);

        let error = read(&mut new, &components).unwrap_err().to_string();
        assert!(error.contains("insert `SharedCrowd::new(&level)` first"), "{error}");
        new.insert_resource(SharedCrowd::new(&ward::DEFAULT));
        let patient = read(&mut new, &components).unwrap();
        assert_eq!(run(&mut new, 1), [Started(patient, BLUE)]);
        assert_eq!(run(&mut new, 9).last(), Some(&Done(patient, Action::Bandage)));
    }
}
