use crate::game::{Entry::*, *};
use bevy_app::App;
use bevy_ecs::{prelude::*, query::QueryData};
use bitplan::{Agent, Status};
use bitplan_bevy::{AgentPlugin, TreePlugin};
use std::time::Duration;

#[derive(QueryData)]
#[query_data(mutable)]
struct Body {
    name: &'static Name,
    brain: &'static mut Brain,
}

#[derive(Resource, Default)]
struct Radio {
    alarm: bool,
    heard: Vec<String>,
}

bitplan::behavior! {
    #[derive(Component)]
    tree Shift((body, radio): (&mut BodyItem, &mut ResMut<Radio>)) {
        priority {
            guard(radio.alarm) { subtree(Hide, (body, radio)); }
            sequence {
                selector {
                    sequence { achieve(Goal::Heal, body.brain); act(radio.heard.push("healed".into())); }
                    act(radio.heard.push("no kit".into()));
                }
                wait(Duration::from_secs(2));
                act(radio.heard.push("rested".into()));
            }
        }
    }

    tree Hide((body, radio): (&mut BodyItem, &mut ResMut<Radio>)) {
        act(Status::Running, halt: radio.heard.push(format!("{} comes out", body.name)));
    }
}

fn on_shift() -> (App, Entity) {
    let mut app = app();
    app.add_plugins(TreePlugin::<_, Body, ResMut<Radio>>::new(Shift::tick, Shift::halt));
    app.add_plugins(AgentPlugin::<Domain>::new()).init_resource::<Radio>();
    let patient = spawn(&mut app, (Shift::new(0), Brain::directed(Agent::new()), Name::new("Ash")));
    hide(&mut app, patient, Kit::Blue);
    (app, patient)
}

fn heard(app: &App) -> &[String] {
    &app.world().resource::<Radio>().heard
}

#[test]
fn achieve_runs_a_plan_and_then_the_tree_goes_on_in_game_time() {
    let (mut app, patient) = on_shift();
    assert_eq!(run(&mut app, 1), [Started(patient, RED)]);
    assert_eq!(run(&mut app, 24).len(), 3);
    assert_eq!(heard(&app), ["healed"]);
    run(&mut app, 1);
    assert_eq!(heard(&app), ["healed", "rested"]);
}

#[test]
fn achieve_fails_without_a_plan() {
    let (mut app, patient) = on_shift();
    hide(&mut app, patient, Kit::Red);
    assert_eq!(run(&mut app, 2), []);
    assert_eq!(heard(&app), ["no kit"]);
}

#[test]
fn a_guard_halts_the_planned_action() {
    let (mut app, patient) = on_shift();
    run(&mut app, 1);
    app.world_mut().resource_mut::<Radio>().alarm = true;
    assert_eq!(run(&mut app, 5), [Halted(patient, RED)]);
    assert!(!is_claimed(&app, Kit::Red));
}

#[test]
fn a_despawn_halts_the_tree_while_its_components_are_there() {
    let (mut app, patient) = on_shift();
    app.world_mut().resource_mut::<Radio>().alarm = true;
    run(&mut app, 1);
    app.world_mut().despawn(patient);
    assert_eq!(heard(&app), ["Ash comes out"]);
}

#[test]
fn losing_the_tree_halts_its_planned_action_once() {
    let ways: [fn(EntityWorldMut); 2] =
        [|patient| patient.despawn(), |mut patient| _ = patient.remove::<Shift>()];
    for way in ways {
        let (mut app, patient) = on_shift();
        run(&mut app, 1);
        way(app.world_mut().entity_mut(patient));
        assert_eq!(run(&mut app, 1), [Halted(patient, RED)]);
        assert!(!is_claimed(&app, Kit::Red));
        assert_eq!(run(&mut app, 4), []);
    }
}
