//! Brains that come from a save.

use crate::game::{Entry::*, *};
use bevy_app::App;
use bevy_ecs::prelude::*;
use bitplan::Agent;
use bitplan_bevy::{ActionStarted, AgentPlugin, TreePlugin};

#[derive(Resource, Default)]
struct Resumed(Vec<bool>);

#[derive(Resource)]
struct Alarm(bool);

bitplan::behavior! {
    #[derive(Component)]
    tree Duty((brain, alarm): (&mut Mut<Brain>, &mut Res<Alarm>)) { guard(alarm.0) { achieve(Goal::Summit, brain); } }
}

/// Despawns a character, and gives its brain as a save restores it.
fn reload(app: &mut App, character: Entity) -> Brain {
    let text = serde_json::to_string(&brain(app, character).save(&ward::DEFAULT)).unwrap();
    app.world_mut().despawn(character);
    run(app, 0);
    Brain::new(Agent::restore(&serde_json::from_str(&text).unwrap(), &ward::DEFAULT).value)
}

#[test]
fn a_resumed_action_says_so_and_keeps_its_claim_from_one_who_comes_first() {
    let mut app = app();
    app.add_plugins(AgentPlugin::<Domain>::new()).init_resource::<Resumed>();
    app.add_observer(|start: On<ActionStarted<Domain>>, mut resumed: ResMut<Resumed>| {
        resumed.0.push(start.is_resumed)
    });
    let patient = spawn(&mut app, wanting(Goal::Heal));
    hide(&mut app, patient, Kit::Blue);
    run(&mut app, 1);
    let loaded = reload(&mut app, patient);
    let [newcomer, patient] = [wanting(Goal::Heal), loaded].map(|brain| spawn(&mut app, brain));
    assert_eq!(run(&mut app, 1), [Started(newcomer, BLUE), Started(patient, RED)]);
    assert_eq!(app.world().resource::<Resumed>().0, [false, false, true]);
}

#[test]
fn a_brain_saved_inside_achieve_goes_back_to_its_own_goals_if_the_tree_starts_afresh() {
    let mut app = app();
    app.add_plugins((
        AgentPlugin::<Domain>::new(),
        TreePlugin::<_, &mut Brain, Res<Alarm>>::new(Duty::tick, Duty::halt),
    ));
    app.insert_resource(Alarm(true));
    let climber = spawn(&mut app, (Duty::new(0), wanting(Goal::Heal)));
    run(&mut app, 2);
    let loaded = reload(&mut app, climber);
    app.insert_resource(Alarm(false));
    let climber = spawn(&mut app, (Duty::new(0), loaded));
    assert_eq!(run(&mut app, 30).last(), Some(&Done(climber, Action::Bandage)));
}
