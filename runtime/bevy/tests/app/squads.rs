//! Several characters, and several trees for one.

use crate::game::{Entry::*, *};
use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use bitplan::{Agent, Setback, Status};
use bitplan_bevy::{AgentPlugin, BitplanSystems, SharedCrowd, TreePlugin};
use std::time::Duration;

#[derive(Component)]
struct Member(Entity);

bitplan::behavior! {
    #[derive(Component)]
    tree Leader((member, brains): (&mut &Member, &mut Query<&mut Brain>)) {
        achieve(Goal::Summit, brains.get_mut(member.0).ok());
    }

    #[derive(Component)]
    tree Own((brain, _): (&mut Mut<Brain>, &mut ())) { achieve(Goal::Heal, brain); }

    #[derive(Component)]
    tree Waiting((brain, _): (&mut Mut<Brain>, &mut ())) {
        priority { guard(true) { achieve(Goal::Heal, brain, wait: Duration::MAX); } act(Status::Running); }
    }

    #[derive(Component)]
    tree Retrying((brain, _): (&mut Mut<Brain>, &mut ())) {
        reactive_selector { guard(true) { achieve(Goal::Heal, brain); } act(Status::Running); }
    }
}

fn squad() -> App {
    let mut app = app();
    app.add_plugins((
        AgentPlugin::<Domain>::new(),
        TreePlugin::<_, &Member, Query<&mut Brain>>::new(Leader::tick, Leader::halt),
        TreePlugin::<_, &mut Brain>::new(Own::tick, Own::halt),
        TreePlugin::<_, &mut Brain>::new(Waiting::tick, Waiting::halt),
        TreePlugin::<_, &mut Brain>::new(Retrying::tick, Retrying::halt),
    ));
    app
}

#[test]
fn two_trees_take_turns_and_the_member_may_die() {
    let mut app = squad();
    let member = spawn(&mut app, (Own::new(0), Brain::directed(Agent::new())));
    run(&mut app, 1);
    let leader = app.world_mut().spawn((Leader::new(0), Member(member))).id();
    let log = run(&mut app, 40);
    assert!(
        log[2] == Done(member, Action::Bandage) && log.iter().all(|entry| !matches!(entry, Halted(..))),
        "{log:?}"
    );
    assert_eq!((log.last(), brain(&mut app, member).searches()), (Some(&Done(member, Action::Climb)), 2));
    app.world_mut().despawn(member);
    run(&mut app, 1);
    assert!(!app.world().get::<Leader>(leader).unwrap().is_running());
}

#[test]
fn a_tree_can_wait_for_a_claim_or_try_again_and_the_agent_says_why() {
    let trees: [fn(EntityWorldMut); 2] =
        [|mut second| _ = second.insert(Waiting::new(0)), |mut second| _ = second.insert(Retrying::new(0))];
    for add_tree in trees {
        let mut app = squad();
        let patient = spawn(&mut app, Brain::directed(Agent::new()));
        hide(&mut app, patient, Kit::Blue);
        assert!(app.world_mut().resource_mut::<SharedCrowd<Domain>>().claim(Kit::Red));
        add_tree(app.world_mut().entity_mut(patient));
        run(&mut app, 2);
        assert_eq!(brain(&mut app, patient).setbacks().next().unwrap().1, Setback::Claimed);
        app.world_mut().resource_mut::<SharedCrowd<Domain>>().release(Kit::Red);
        assert!(run(&mut app, 20).contains(&Done(patient, Action::Bandage)));

        // For another character's claim it waits in line.
        let mut app = squad();
        let [first, second] =
            [wanting(Goal::Heal), Brain::directed(Agent::new())].map(|brain| spawn(&mut app, brain));
        hide(&mut app, first, Kit::Blue);
        hide(&mut app, second, Kit::Blue);
        add_tree(app.world_mut().entity_mut(second));
        run(&mut app, 2);
        assert_eq!(brain(&mut app, second).activity(), bitplan::Activity::Waiting);
        assert!(run(&mut app, 20).contains(&Done(second, Action::Bandage)));
    }
}

#[test]
fn two_who_come_one_after_the_other_end_behind_different_cover() {
    bitplan::domain! {
        mod alley;
        type Cover = [Bin, Van];
        fixed steps(Cover): 1..=9;
        #[claims] sensed behind: Option<Cover>;
        verb duck(cover: Cover) { claims: cover; effect: behind = Some(cover); cost: steps(cover); }
        goal safe { want: behind != None; }
        init: steps(Van) = 9;
    }
    type Soldier = (bitplan_bevy::Brain<alley::Domain>, bitplan_bevy::Beliefs<alley::Domain>);
    let act = |mut soldiers: Query<(
        &mut bitplan_bevy::Brain<alley::Domain>,
        &mut bitplan_bevy::Beliefs<alley::Domain>,
    )>| {
        for (mut brain, mut beliefs) in &mut soldiers {
            let status = brain.action().map(|action| beliefs.apply(action, &mut ()).is_ok().into());
            brain.report(status.unwrap_or(Status::Running));
        }
    };
    let mut app = app();
    app.add_plugins(AgentPlugin::<alley::Domain>::new()).add_systems(Update, act.in_set(BitplanSystems::Act));
    let covers = [(); 2].map(|()| {
        let soldier: Soldier = (Default::default(), alley::DEFAULT.initial_state().into());
        let soldier = app.world_mut().spawn(soldier).id();
        run(&mut app, 3);
        app.world().get::<bitplan_bevy::Beliefs<alley::Domain>>(soldier).unwrap().get(alley::behind())
    });
    assert_eq!(covers, [Some(alley::Cover::Bin), Some(alley::Cover::Van)]);
}

#[derive(Component)]
struct Hat;

bitplan::behavior! {
    #[derive(Component)]
    tree Grab((_, crowd): (&mut (), &mut ResMut<SharedCrowd<Domain>>)) {
        sequence { check(crowd.claim(Kit::Red)); act(Status::Running); }
    }
}

#[test]
fn which_tree_wins_a_claim_does_not_depend_on_the_order_of_a_query() {
    for moved in 0..2 {
        let mut app = app();
        app.insert_resource(SharedCrowd::new(&ward::DEFAULT));
        app.add_plugins(TreePlugin::<_, (), ResMut<SharedCrowd<Domain>>>::new(Grab::tick, Grab::halt));
        let rivals = [(); 2].map(|()| app.world_mut().spawn(Grab::new(0)).id());
        app.world_mut().entity_mut(rivals[moved]).insert(Hat);
        app.update();
        assert_eq!(rivals.map(|rival| app.world().get::<Grab>(rival).unwrap().is_running()), [true, false]);
    }
}
