//! Three woodcutters share two trees, with no window. One of them leaves, and another takes over its tree.
//!
//! `cargo run -p bitplan-bevy --example village`

use bevy_app::prelude::*;
use bevy_ecs::{prelude::*, system::SystemParam};
use bitplan::{Cost, Status};
use bitplan_bevy::{ActionHalted, ActionStarted, AgentPlugin, BitplanSystems, HookSource, HooksOf};
use village::{Action, Domain, Tree};

bitplan::domain! {
    mod village;

    type Tree = [Oak, Elm];
    sensed standing(Tree);
    var has_log;
    var warm;

    hook distance(tree: Tree) -> Cost = 1;

    verb fell(tree: Tree) { claims: tree; pre: standing(tree); effect: !standing(tree), has_log; cost: distance(tree); }
    verb light_fire { pre: has_log; effect: !has_log, warm; }
    goal keep_warm { want: warm; }
}

type Brain = bitplan_bevy::Brain<Domain>;
type Beliefs = bitplan_bevy::Beliefs<Domain>;

/// A place along the village's one road.
#[derive(Component, Clone, Copy)]
struct Position(i32);

#[derive(Component)]
struct Trunk(Tree);

#[derive(SystemParam)]
struct Map<'w, 's> {
    trunks: Query<'w, 's, (&'static Trunk, &'static Position)>,
    positions: Query<'w, 's, &'static Position>,
}

/// The map as one character sees it.
struct View<'a, 'w, 's>(&'a Map<'w, 's>, Entity);

impl HookSource<Domain> for Map<'_, '_> {
    fn hooks(&self, character: Entity) -> impl HooksOf<Domain> {
        View(self, character)
    }
}

impl village::Hooks for View<'_, '_, '_> {
    fn distance(&mut self, tree: Tree) -> Cost {
        let Self(map, character) = self;
        let there = map.trunks.iter().find(|(trunk, _)| trunk.0 == tree);
        match (map.positions.get(*character), there) {
            (Ok(here), Some((_, there))) => here.0.abs_diff(there.0),
            _ => Cost::MAX,
        }
    }
}

fn look_for_trees(mut villagers: Query<&mut Beliefs>, trunks: Query<&Trunk>) -> Result {
    for mut beliefs in &mut villagers {
        for tree in village::DEFAULT.objects::<Tree>() {
            beliefs.set(village::standing(tree), trunks.iter().any(|trunk| trunk.0 == tree))?;
        }
    }
    Ok(())
}

fn fell_trees(
    mut villagers: Query<(&mut Brain, &mut Beliefs, &mut Position), Without<Trunk>>,
    trunks: Query<(Entity, &Trunk, &Position)>,
    mut commands: Commands,
) -> Result {
    for (mut brain, mut beliefs, mut here) in &mut villagers {
        let Some(Action::Fell { tree }) = brain.action() else { continue };
        match trunks.iter().find(|(_, trunk, _)| trunk.0 == tree) {
            None => brain.report(Status::Failure),
            Some((_, _, there)) if here.0 != there.0 => here.0 += (there.0 - here.0).signum(),
            Some((trunk, ..)) => {
                commands.entity(trunk).despawn();
                beliefs.set(village::has_log(), true)?;
                brain.report(Status::Success);
            }
        }
    }
    Ok(())
}

fn light_fires(mut villagers: Query<(&mut Brain, &mut Beliefs)>) -> Result {
    for (mut brain, mut beliefs) in &mut villagers {
        if brain.action() == Some(Action::LightFire) {
            beliefs.apply(Action::LightFire, &mut ())?;
            brain.report(Status::Success);
        }
    }
    Ok(())
}

fn main() {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), bevy_time::TimePlugin, AgentPlugin::<Domain, Map>::new()))
        .add_systems(Update, look_for_trees.in_set(BitplanSystems::Sense))
        .add_systems(Update, (fell_trees, light_fires).in_set(BitplanSystems::Act))
        .add_observer(|start: On<ActionStarted<Domain>>| println!("{} starts {}", start.entity, start.action))
        .add_observer(|halt: On<ActionHalted<Domain>>| println!("{} halts {}", halt.entity, halt.action));

    let world = app.world_mut();
    world.spawn_batch([(Trunk(Tree::Oak), Position(0)), (Trunk(Tree::Elm), Position(20))]);
    let [leaver, ..] = [6, 15, 9].map(|place| {
        world.spawn((Brain::default(), Beliefs::from(village::DEFAULT.initial_state()), Position(place))).id()
    });

    for frame in 0..30 {
        if frame == 3 {
            println!("{leaver} leaves the village");
            app.world_mut().despawn(leaver);
        }
        app.update();
    }
    let mut villagers = app.world_mut().query::<&Beliefs>();
    assert!(villagers.iter(app.world()).all(|beliefs| beliefs.get(village::warm())));
    println!("Both who stayed are warm.");
}
