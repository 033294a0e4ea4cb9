use crate::game::{Entry::*, *};
use bevy_app::prelude::*;
use bevy_ecs::{prelude::*, system::SystemParam};
use bitplan::{Activity, Cost, Status};
use bitplan_bevy::{AgentPlugin, BitplanSystems, HookSource, HooksOf, SharedCrowd};

/// One patient, who has just set off for the red kit.
fn under_way() -> (App, Entity) {
    let mut app = app();
    app.add_plugins(AgentPlugin::<Domain, Nearness>::new());
    let patient = spawn(&mut app, (wanting(Goal::Heal), Near(Kit::Red)));
    assert_eq!(run(&mut app, 1), [Started(patient, RED)]);
    assert!(is_claimed(&app, Kit::Red));
    (app, patient)
}

#[derive(Component)]
struct Near(Kit);

#[derive(SystemParam)]
struct Nearness<'w, 's>(Query<'w, 's, &'static Near>);

impl HookSource<Domain> for Nearness<'_, '_> {
    fn hooks(&self, character: Entity) -> impl HooksOf<Domain> {
        self.0.get(character).unwrap()
    }
}

impl ward::Hooks for &Near {
    fn distance(&mut self, kit: Kit) -> Cost {
        if kit == self.0 { 1 } else { 9 }
    }
}

#[test]
fn systems_carry_out_a_plan() {
    let (mut app, patient) = under_way();
    let rest = [Done(patient, RED), Started(patient, Action::Bandage), Done(patient, Action::Bandage)];
    assert_eq!(run(&mut app, 9), rest);
    assert_eq!(brain(&mut app, patient).activity(), Activity::Idle);
    assert!(!is_claimed(&app, Kit::Red));
}

#[test]
fn hooks_see_each_character() {
    let mut app = app();
    app.add_plugins(AgentPlugin::<Domain, Nearness>::new());
    let [first, second] = [Kit::Blue, Kit::Red].map(|kit| spawn(&mut app, (wanting(Goal::Heal), Near(kit))));
    assert_eq!(run(&mut app, 1), [Started(first, BLUE), Started(second, RED)]);
}

#[test]
fn what_is_sensed_changes_the_action_in_the_same_frame() {
    let (mut app, patient) = under_way();
    let sense = |mut beliefs: Single<&mut Beliefs>| beliefs.set(ward::missing(Kit::Red), true).unwrap();
    app.add_systems(Update, sense.in_set(BitplanSystems::Sense));
    brain(&mut app, patient).report(Status::Success);
    assert_eq!(run(&mut app, 1), [Started(patient, BLUE)]);
}

#[test]
fn a_new_goal_halts_the_action_before_the_next_starts() {
    let (mut app, patient) = under_way();
    brain(&mut app, patient).set_goals([Goal::Summit]);
    let log = run(&mut app, 9);
    assert_eq!(log[..2], [Halted(patient, RED), Started(patient, Action::Climb)]);
}

#[test]
fn a_failed_action_is_avoided_for_a_time() {
    let (mut app, patient) = under_way();
    hide(&mut app, patient, Kit::Blue);
    brain(&mut app, patient).report(Status::Failure);
    assert_eq!(run(&mut app, 45), []);
    assert_eq!(run(&mut app, 10)[0], Started(patient, RED));
}

#[test]
fn every_way_to_lose_a_brain_halts_once_and_frees_the_claims() {
    let ways: [fn(EntityWorldMut); 4] = [
        |patient| patient.despawn(),
        |mut patient| _ = patient.remove::<Brain>(),
        |mut patient| _ = patient.insert(Brain::directed(bitplan::Agent::new())),
        |mut patient| std::mem::forget(patient.take::<Brain>()),
    ];
    for way in ways {
        let (mut app, patient) = under_way();
        way(app.world_mut().entity_mut(patient));
        assert!(!is_claimed(&app, Kit::Red));
        assert_eq!(run(&mut app, 0), [Halted(patient, RED)]);
        assert_eq!(run(&mut app, 5), []);
    }
}

#[test]
fn a_despawn_after_the_report_halts_nothing() {
    let (mut app, patient) = under_way();
    assert_eq!(run(&mut app, 2), [Done(patient, RED)]);
    app.world_mut().despawn(patient);
    assert_eq!(run(&mut app, 1), []);
}

#[test]
fn a_waiting_patient_takes_over_the_kit_of_a_despawned_one() {
    let (mut app, first) = under_way();
    let second = spawn(&mut app, (wanting(Goal::Heal), Near(Kit::Red)));
    hide(&mut app, second, Kit::Blue);
    assert_eq!(run(&mut app, 1), []);
    app.world_mut().despawn(first);
    assert_eq!(run(&mut app, 1), [Halted(first, RED), Started(second, RED)]);
}

#[test]
fn a_brain_stands_still_without_beliefs() {
    let (mut app, patient) = under_way();
    let beliefs = app.world_mut().entity_mut(patient).take::<Beliefs>().unwrap();
    assert_eq!(run(&mut app, 3), [Halted(patient, RED)]);
    assert!(!is_claimed(&app, Kit::Red));
    app.world_mut().entity_mut(patient).insert(beliefs);
    assert_eq!(run(&mut app, 1), [Started(patient, RED)]);
}

#[test]
fn halting_the_agent_directly_is_announced() {
    let (mut app, patient) = under_way();
    brain(&mut app, patient).halt();
    assert_eq!(brain(&mut app, patient).action(), None);
    assert_eq!(run(&mut app, 1), [Halted(patient, RED), Started(patient, RED)]);
}

#[test]
fn a_brain_is_unchanged_while_its_action_runs() {
    let (mut app, patient) = under_way();
    let before = brain(&mut app, patient).last_changed();
    run(&mut app, 1);
    assert_eq!(brain(&mut app, patient).last_changed(), before);
}

#[test]
fn it_runs_in_a_fixed_schedule() {
    let mut app = app();
    app.add_plugins(AgentPlugin::<Domain>::new().in_schedule(FixedUpdate));
    app.insert_resource(bevy_time::Time::<bevy_time::Fixed>::from_seconds(1.0));
    let patient = spawn(&mut app, wanting(Goal::Summit));
    assert_eq!(run(&mut app, 9), []);
    assert_eq!(run(&mut app, 3)[0], Started(patient, Action::Climb));
}

#[test]
fn overwriting_a_brain_or_its_agent_frees_the_claims() {
    let ways: [fn(&mut Brain); 2] = [
        |brain| *brain = wanting(Goal::Summit),
        |brain| **brain = bitplan::Agent::new().with_goals([Goal::Summit]),
    ];
    for way in ways {
        let (mut app, patient) = under_way();
        way(&mut brain(&mut app, patient));
        assert!(run(&mut app, 1).contains(&Started(patient, Action::Climb)));
        assert!(!is_claimed(&app, Kit::Red));
    }
}

#[test]
fn nobody_takes_the_players_claim() {
    let mut app = app();
    app.add_plugins(AgentPlugin::<Domain>::new());
    let patient = spawn(&mut app, wanting(Goal::Heal));
    hide(&mut app, patient, Kit::Blue);
    assert!(app.world_mut().resource_mut::<SharedCrowd<Domain>>().claim(Kit::Red));
    assert_eq!(run(&mut app, 3), []);
    let loaded = brain(&mut app, patient).clone();
    let mut crowd = app.world_mut().resource_mut::<SharedCrowd<Domain>>();
    assert!(crowd.why_no_plan(patient, &loaded, Goal::Heal, &mut ()).is_some());
    assert!(crowd.release(Kit::Red));
    assert_eq!(run(&mut app, 1), [Started(patient, RED)]);
}

#[test]
fn an_object_can_have_two_places() {
    let mut app = app();
    app.add_plugins(AgentPlugin::<Domain>::new());
    let patients = [(); 3].map(|()| spawn(&mut app, wanting(Goal::Heal)));
    for patient in patients {
        hide(&mut app, patient, Kit::Blue);
    }
    app.world_mut().resource_mut::<SharedCrowd<Domain>>().set_places(Kit::Red, 2);
    assert_eq!(run(&mut app, 1), [Started(patients[0], RED), Started(patients[1], RED)]);
}
