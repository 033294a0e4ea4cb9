//! A sergeant's tree sends two soldiers into cover and then has them fire. One falls, and the other carries on.
//!
//! `cargo run -p bitplan-bevy --example bevy_squad`

use ambush::{Domain, Goal};
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bitplan::{Agent, Status};
use bitplan_bevy::{ActionStarted, AgentPlugin, BitplanSystems, TreePlugin};
use std::time::Duration;

bitplan::domain! {
    mod ambush;

    type Cover = [Wall, Ditch];
    fixed paces(Cover): 1..=9;
    // Cover is claimed on the way to it, and for as long as a soldier stays behind it.
    #[claims] sensed behind: Option<Cover>;
    var shots: 0..=9;

    verb run(cover: Cover) { claims: cover; effect: behind = Some(cover); cost: paces(cover); }
    verb fire { while: behind != None; effect: shots += 1; }
    goal take_cover { want: behind != None; }
    goal suppress { want: shots >= 3; }

    init: paces(Wall) = 2, paces(Ditch) = 5;
}

type Brain = bitplan_bevy::Brain<Domain>;
type Beliefs = bitplan_bevy::Beliefs<Domain>;

#[derive(Component)]
struct Squad {
    left: Entity,
    right: Entity,
    has_won: bool,
}

bitplan::behavior! {
    #[derive(Component)]
    tree Sergeant((squad, brains): (&mut Mut<Squad>, &mut Query<&mut Brain>)) {
        sequence {
            // A soldier who is gone fails its node. One who finds all cover claimed waits for a while.
            parallel_sequence {
                succeed { achieve(Goal::TakeCover, brains.get_mut(squad.left).ok(), wait: Duration::from_secs(2)); }
                succeed { achieve(Goal::TakeCover, brains.get_mut(squad.right).ok(), wait: Duration::from_secs(2)); }
            }
            parallel(1) {
                achieve(Goal::Suppress, brains.get_mut(squad.left).ok());
                achieve(Goal::Suppress, brains.get_mut(squad.right).ok());
            }
            act(squad.has_won = true);
        }
    }
}

/// Every action takes one frame.
fn act(mut soldiers: Query<(&mut Brain, &mut Beliefs)>) -> Result {
    for (mut brain, mut beliefs) in &mut soldiers {
        if let Some(action) = brain.action() {
            beliefs.apply(action, &mut ())?;
            brain.report(Status::Success);
        }
    }
    Ok(())
}

fn main() {
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin::default(),
        bevy_time::TimePlugin,
        AgentPlugin::<Domain>::new(),
        TreePlugin::<_, &mut Squad, Query<&mut Brain>>::new(Sergeant::tick, Sergeant::halt),
    ))
    .add_systems(Update, act.in_set(BitplanSystems::Act))
    .add_observer(|start: On<ActionStarted<Domain>>, names: Query<&Name>| -> Result {
        println!("{}: {}", names.get(start.entity)?, start.action);
        Ok(())
    });

    let world = app.world_mut();
    let [left, right] = ["Ash", "Birch"].map(|name| {
        world
            .spawn((
                Name::new(name),
                Brain::directed(Agent::new()),
                Beliefs::from(ambush::DEFAULT.initial_state()),
            ))
            .id()
    });
    let sergeant = world.spawn((Sergeant::new(0), Squad { left, right, has_won: false })).id();

    for frame in 0..10 {
        if frame == 4 {
            println!("Ash falls.");
            app.world_mut().despawn(left);
        }
        app.update();
    }
    assert!(app.world().get::<Squad>(sergeant).is_some_and(|squad| squad.has_won));
    println!("The ambush is over.");
}
