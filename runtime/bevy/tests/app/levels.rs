//! A level that ends: its resources and entities go in any order.

use crate::game::{Entry::*, *};
use bevy_ecs::prelude::*;
use bitplan::Agent;
use bitplan_bevy::{AgentPlugin, TreePlugin};

#[derive(Resource)]
struct Map;

#[derive(Component)]
struct Nurse;

bitplan::behavior! {
    #[derive(Component)]
    tree Climber((brain, _map): (&mut Mut<Brain>, &mut Res<Map>)) { achieve(Goal::Summit, brain); }

    #[derive(Component)]
    tree Patient((brain, _nurse): (&mut Mut<Brain>, &mut Single<&Nurse>)) { achieve(Goal::Heal, brain); }
}

#[test]
fn a_trees_resource_may_go_before_its_entity_and_come_back() {
    let mut app = app();
    app.add_plugins((
        AgentPlugin::<Domain>::new(),
        TreePlugin::<_, &mut Brain, Res<Map>>::new(Climber::tick, Climber::halt),
    ));
    let climber = spawn(&mut app, (Climber::new(0), Brain::directed(Agent::new())));
    assert_eq!(run(&mut app, 2), []);
    app.insert_resource(Map);
    assert_eq!(run(&mut app, 1)[0], Started(climber, Action::Climb));
    app.world_mut().remove_resource::<Map>();
    run(&mut app, 1);
    app.world_mut().despawn(climber);
    assert_eq!(run(&mut app, 2), []);
}

#[test]
fn an_agent_stops_though_its_tree_could_not_be_halted() {
    let mut app = app();
    app.add_plugins((
        AgentPlugin::<Domain>::new(),
        TreePlugin::<_, &mut Brain, Single<&Nurse>>::new(Patient::tick, Patient::halt),
    ));
    let nurse = app.world_mut().spawn(Nurse).id();
    let patient = spawn(&mut app, (Patient::new(0), Brain::directed(Agent::new())));
    hide(&mut app, patient, Kit::Blue);
    run(&mut app, 1);
    // It is past the frame on which it would arrive.
    app.world_mut().get_mut::<Progress>(patient).unwrap().0 = 9;
    app.world_mut().despawn(nurse);
    app.world_mut().entity_mut(patient).remove::<Patient>();
    assert_eq!(run(&mut app, 11), [Halted(patient, RED)]);
    assert!(!is_claimed(&app, Kit::Red));
}
