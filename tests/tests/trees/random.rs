//! Random trees against the interpreter, under outside halts and saves.

use crate::interpreter::{Node, Scene};
use crate::world::World;
use bitplan::Status;
use bitplan::tree::{Event, EventKind};
use serde::{Serialize, de::DeserializeOwned};
use std::time::Duration;

const FRAMES: u64 = 150;

type Observer<'a> = &'a mut dyn FnMut(Event);

/// A compiled tree's methods.
struct Methods<T> {
    new: fn(u64) -> T,
    tick: fn(&mut T, &mut World, Duration) -> Status,
    halt: fn(&mut T, &mut World),
    tick_observed: fn(&mut T, &mut World, Duration, Observer) -> Status,
    halt_observed: fn(&mut T, &mut World, Observer),
    path: fn(&T) -> String,
}

macro_rules! compare {
    ($tree:ident, $model:ident) => {
        let methods = Methods {
            new: $tree::new,
            tick: $tree::tick,
            halt: $tree::halt,
            tick_observed: |tree, world, time, observer| tree.tick_observed(world, time, observer),
            halt_observed: |tree, world, observer| tree.halt_observed(world, observer),
            path: |tree| tree.running_path().to_string(),
        };
        (0..10).for_each(|seed| compare(&methods, $model(), seed));
    };
}

include!(concat!(env!("OUT_DIR"), "/random_trees.rs"));

#[test]
fn random_trees_agree_with_the_interpreter() {
    compare_all();
}

fn kind(label: &str) -> &str {
    label.split('(').next().unwrap()
}

fn restored<T: Serialize + DeserializeOwned>(tree: &T, as_text: bool) -> T {
    if as_text {
        serde_json::from_str(&serde_json::to_string(tree).unwrap()).unwrap()
    } else {
        postcard::from_bytes(&postcard::to_allocvec(tree).unwrap()).unwrap()
    }
}

/// Runs the model beside two trees: one is observed, and the other is saved and restored at every frame.
fn compare<T: Serialize + DeserializeOwned>(methods: &Methods<T>, mut model: Node, seed: u64) {
    let new_world = || World { seed, frame: 0, log: Vec::new() };
    let (mut observed, mut observed_world) = ((methods.new)(seed), new_world());
    let (mut saved, mut world) = ((methods.new)(seed), new_world());
    let mut scene = Scene { world: new_world(), now: Duration::ZERO, events: Vec::new() };
    let (mut model_seed, mut rng) = (seed, fastrand::Rng::with_seed(seed));
    model.sow(seed, &mut 0);
    let (mut started, mut compared) = (std::collections::BTreeSet::new(), 0);
    for frame in 0..=FRAMES {
        let place = format!("{}, seed {seed}, frame {frame}", std::any::type_name::<T>());
        (world.frame, observed_world.frame, scene.world.frame) = (frame, frame, frame);
        let mut events = Vec::new();
        let mut observer = |event: Event| {
            let paired = if event.kind == EventKind::Started {
                started.insert(event.id)
            } else {
                started.remove(&event.id)
            };
            assert!(paired, "{place}: {event}");
            events.push((event.kind, kind(event.label)));
        };
        if frame == FRAMES || rng.u8(..12) == 0 {
            model.halt(&mut scene);
            (methods.halt)(&mut saved, &mut world);
            (methods.halt_observed)(&mut observed, &mut observed_world, &mut observer);
        } else {
            let time = Duration::from_millis(rng.u64(..5) * 5);
            scene.now += time;
            let wanted = model.tick(&mut scene, &mut model_seed);
            assert_eq!((methods.tick)(&mut saved, &mut world, time), wanted, "{place}");
            let status = (methods.tick_observed)(&mut observed, &mut observed_world, time, &mut observer);
            assert_eq!(status, wanted, "{place}");
        }
        assert_eq!(events, std::mem::take(&mut scene.events), "{place}");
        // Only the model sees that an action is abandoned.
        let heard = scene.world.log[compared..].iter().filter(|entry| entry.0 != "abandon");
        assert_eq!(Vec::from_iter(heard.copied()), world.log, "{place}");
        assert_eq!(std::mem::take(&mut world.log), std::mem::take(&mut observed_world.log), "{place}");
        compared = scene.world.log.len();
        saved = restored(&saved, rng.bool());
        let path = (methods.path)(&saved);
        let words = path.split([' ', '[', ']']).map(kind);
        let kinds: Vec<_> = words
            .filter(|word| !["", ">", "|", "idle", "until:"].contains(word) && !word.starts_with("world"))
            .collect();
        assert_eq!(kinds, model.running_kinds(), "{place}: {path}");
    }
    assert!(started.is_empty());
    scene.world.assert_balanced();
}
