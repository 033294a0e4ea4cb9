//! Crates come ashore, and three dockers haul them to one shed. It shows shared facts, a pool, jobs and a task.
//!
//! `cargo run -p bitplan-bevy --example harbor`

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bitplan::Status;
use bitplan_bevy::{ActionStarted, AgentPlugin, BitplanSystems};
use harbor::{Cargo, Domain};

bitplan::domain! {
    mod harbor;

    type Cargo = pool(4);
    shared stowed(Cargo);
    shared stock: 0..=20;
    var holding: Option<Cargo>;

    verb lift(cargo: Cargo) { effect: holding = Some(cargo); }
    verb stow(cargo: Cargo) {
        claims: stock;
        pre: holding == Some(cargo);
        effect: holding = None, stowed(cargo), stock += 1;
    }

    task bring_in(cargo: Cargo) {
        method in_hand { pre: holding == Some(cargo); do: stow(cargo); }
        method from_quay { do: lift(cargo), stow(cargo); }
    }
    job haul(cargo: Cargo) { want: stowed(cargo); do: bring_in(cargo); }
}

type Brain = bitplan_bevy::Brain<Domain>;
type Beliefs = bitplan_bevy::Beliefs<Domain>;
type Crowd = bitplan_bevy::SharedCrowd<Domain>;

const CRATES: i32 = 10;

/// How many crates are still on board.
#[derive(Resource)]
struct Ship(i32);

/// A stowed crate leaves the pool, which makes room on the quay for the next.
fn unload(mut crowd: ResMut<Crowd>, mut ship: ResMut<Ship>) -> Result {
    let stowed: Vec<Cargo> =
        crowd.objects().filter(|cargo| crowd.get_shared(harbor::stowed(*cargo))).collect();
    for cargo in stowed {
        crowd.remove(cargo)?;
    }
    while ship.0 > 0 && crowd.add::<Cargo>().is_ok() {
        ship.0 -= 1;
    }
    Ok(())
}

/// Every action takes one frame. Dockers stow at the same time, and each crate is counted.
fn work(mut dockers: Query<(&mut Brain, &mut Beliefs)>) {
    dockers.par_iter_mut().for_each(|(mut brain, mut beliefs)| {
        if let Some(action) = brain.action() {
            brain.report(Status::from(beliefs.apply(action, &mut ()).is_ok()));
        }
    });
}

fn main() {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), bevy_time::TimePlugin, AgentPlugin::<Domain>::new()))
        .insert_resource(Crowd::new(&harbor::DEFAULT))
        .insert_resource(Ship(CRATES))
        .add_systems(Update, (unload.in_set(BitplanSystems::Sense), work.in_set(BitplanSystems::Act)))
        .add_observer(|start: On<ActionStarted<Domain>>, dockers: Query<(&Name, &Beliefs)>| -> Result {
            let (name, beliefs) = dockers.get(start.entity)?;
            println!("{name}: {}", beliefs.level().display(start.action));
            Ok(())
        });
    for name in ["Ash", "Birch", "Cedar"] {
        app.world_mut().spawn((
            Name::new(name),
            Brain::default(),
            Beliefs::from(harbor::DEFAULT.initial_state()),
        ));
    }

    for _ in 0..20 {
        app.update();
    }
    assert_eq!(app.world().resource::<Crowd>().get_shared(harbor::stock()), CRATES);
    println!("All {CRATES} crates are in the shed.");
}
