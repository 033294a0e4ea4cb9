//! Paused time, and disabled entities.

use crate::game::{Entry::*, *};
use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_time::{Time, Virtual};
use bitplan::Status;
use bitplan_bevy::{AgentPlugin, TreePlugin};

#[derive(Resource, Default)]
struct Ticks(u32);

bitplan::behavior! {
    #[derive(Component)]
    tree Clock((_, ticks): (&mut (), &mut ResMut<Ticks>)) { act({ ticks.0 += 1; Status::Running }); }
}

fn time(app: &mut App) -> Mut<'_, Time<Virtual>> {
    app.world_mut().resource_mut()
}

#[test]
fn paused_time_pauses_brains_actions_and_trees() {
    let mut app = app();
    app.add_plugins((
        AgentPlugin::<Domain>::new(),
        TreePlugin::<_, (), ResMut<Ticks>>::new(Clock::tick, Clock::halt),
    ));
    app.init_resource::<Ticks>();
    let patient = spawn(&mut app, (wanting(Goal::Heal), Clock::new(0)));
    assert_eq!(run(&mut app, 1), [Started(patient, RED)]);
    time(&mut app).pause();
    let newcomer = spawn(&mut app, wanting(Goal::Heal));
    assert_eq!(run(&mut app, 9), []);
    assert_eq!(app.world().resource::<Ticks>().0, 1);
    assert_eq!(brain(&mut app, patient).action(), Some(RED));
    time(&mut app).unpause();
    assert_eq!(run(&mut app, 2), [Started(newcomer, BLUE), Done(patient, RED)]);
}

#[test]
fn a_disabled_character_keeps_its_action_and_its_claim() {
    let mut app = app();
    app.add_plugins(AgentPlugin::<Domain>::new());
    let [first, second] = [(); 2].map(|()| spawn(&mut app, wanting(Goal::Heal)));
    hide(&mut app, first, Kit::Blue);
    hide(&mut app, second, Kit::Blue);
    assert_eq!(run(&mut app, 1), [Started(first, RED)]);
    app.world_mut().entity_mut(first).insert(Disabled);
    assert_eq!(run(&mut app, 20), []);
    app.world_mut().entity_mut(first).remove::<Disabled>();
    assert_eq!(run(&mut app, 2), [Done(first, RED)]);
    assert!(run(&mut app, 1).contains(&Started(second, RED)));
}
