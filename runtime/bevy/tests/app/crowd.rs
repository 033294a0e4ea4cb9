use crate::game::*;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};
use bitplan::{Agent, Crowd, Planner};
use bitplan_bevy::{AgentPlugin, FrameBudget, SharedCrowd};
use std::process::Command;

fn crowd(size: usize, work: u64) -> App {
    let mut app = app();
    app.add_plugins(AgentPlugin::<Domain>::new()).insert_resource(FrameBudget::<Domain>::new(work));
    for index in 0..size {
        spawn(&mut app, wanting(if index % 3 == 0 { Goal::Summit } else { Goal::Heal }));
    }
    app
}

fn has_all_it_wants(app: &mut App) -> bool {
    let mut patients = app.world_mut().query::<&Beliefs>();
    patients.iter(app.world()).all(|beliefs| beliefs.get(ward::healed()) || beliefs.get(ward::height()) == 60)
}

#[test]
fn a_crowd_keeps_within_the_budget_and_all_are_served() {
    for work in [3, 50] {
        let mut app = crowd(30, work);
        let mut total = 0;
        let mut granted = 0;
        for _ in 0..5_000 {
            app.update();
            let spent = app.world().resource::<FrameBudget<Domain>>().spent();
            granted += work;
            assert!(spent == 0 || total < granted, "it works before an overrun is paid for");
            // A frame's work is rounded up.
            total += spent.saturating_sub(1);
            if has_all_it_wants(&mut app) {
                break;
            }
        }
        assert!(has_all_it_wants(&mut app), "with a budget of {work}");
        assert!(total > 2 * work, "the budget never bound");
    }
}

#[test]
fn a_budget_of_zero_pauses_searches() {
    let mut app = crowd(3, 0);
    assert_eq!(run(&mut app, 5), []);
    app.world_mut().resource_mut::<FrameBudget<Domain>>().work = u64::MAX;
    assert_ne!(run(&mut app, 1), []);
}

/// What a plain crowd spends on a frame in which one climber plans, and so many others have no goals.
fn work_of_a_climber(idlers: usize) -> u64 {
    let mut crowd = Crowd::new(&ward::DEFAULT).with_budget(u64::MAX);
    crowd.spawn(Agent::new().with_goals([Goal::Summit]));
    for _ in 0..idlers {
        crowd.spawn(Agent::new().with_goals::<Goal>([]));
    }
    assert_eq!(crowd.tick(std::time::Duration::ZERO, |_| ()).len(), 1);
    crowd.work()
}

#[test]
fn a_lone_character_has_the_whole_budget() {
    assert_ne!(run(&mut crowd(1, work_of_a_climber(0) + 1), 1), []);
}

#[test]
fn what_idle_characters_leave_goes_to_the_others() {
    let mut app = crowd(1, work_of_a_climber(7) + 1);
    for _ in 0..7 {
        spawn(&mut app, Brain::directed(Agent::new()));
    }
    assert_ne!(run(&mut app, 1), []);
}

#[test]
fn the_budget_is_the_crowds_until_the_game_sets_one() {
    let mut app = app();
    app.add_plugins(AgentPlugin::<Domain>::new());
    let mut plain = Crowd::new(&ward::DEFAULT);
    for _ in 0..300 {
        spawn(&mut app, Brain::directed(Agent::new()));
        plain.spawn(Agent::new());
    }
    let budget_after_a_frame = |app: &mut App| {
        app.update();
        let budget = app.world().resource::<FrameBudget<Domain>>().work;
        assert_eq!(app.world().resource::<SharedCrowd<Domain>>().budget(), budget);
        budget
    };
    assert_eq!(budget_after_a_frame(&mut app), plain.budget());
    app.world_mut().resource_mut::<SharedCrowd<Domain>>().set_budget(Some(40));
    assert_eq!(budget_after_a_frame(&mut app), 40);
    app.world_mut().resource_mut::<FrameBudget<Domain>>().work = 70;
    assert_eq!(budget_after_a_frame(&mut app), 70);
    app.insert_resource(SharedCrowd::new(&ward::DEFAULT));
    assert_eq!(budget_after_a_frame(&mut app), 70);
}

#[test]
fn searches_have_the_settings_of_the_plugins_planner() {
    let mut app = app();
    app.add_plugins(AgentPlugin::<Domain>::new().with_planners(2, || Planner::new().with_memory_cap(1)));
    let climber = spawn(&mut app, wanting(Goal::Summit));
    assert_eq!(run(&mut app, 2), []);
    assert_eq!(brain(&mut app, climber).setbacks().next().unwrap().1, bitplan::Setback::OutOfMemory);
}

#[derive(Component)]
struct Hat;

/// Six patients queue for two kits, after three others have gone. Those in `hats` move to another archetype.
fn play_with_hats(hats: &[usize], departures: [usize; 3]) -> Vec<String> {
    let mut app = app();
    app.add_plugins(AgentPlugin::<Domain>::new());
    let gone = [(); 3].map(|()| spawn(&mut app, Brain::directed(Agent::new())));
    app.update();
    for index in departures {
        app.world_mut().despawn(gone[index]);
    }
    let patients = [(); 6].map(|()| spawn(&mut app, wanting(Goal::Heal)));
    let number = |entity| patients.iter().position(|patient| *patient == entity).unwrap();
    let mut starts = Vec::new();
    for frame in 0..15 {
        for index in hats {
            let mut patient = app.world_mut().entity_mut(patients[(index + frame) % 6]);
            if patient.take::<Hat>().is_none() {
                patient.insert(Hat);
            }
        }
        for entry in run(&mut app, 1) {
            if let Entry::Started(patient, action) = entry {
                starts.push(format!("{frame}: {} {action}", number(patient)));
            }
        }
    }
    assert!(has_all_it_wants(&mut app));
    starts
}

#[test]
fn who_wins_a_claim_does_not_depend_on_the_order_of_a_query() {
    let plain = play_with_hats(&[], [0, 1, 2]);
    assert_eq!(plain[..2], ["0: 0 fetch(Red)", "0: 1 fetch(Blue)"]);
    assert_eq!(play_with_hats(&[0, 1], [2, 1, 0]), plain);
    assert_eq!(play_with_hats(&[4, 0, 2], [1, 2, 0]), plain);
}

/// A process has one task pool, so the test runs itself once for each size of pool.
#[test]
fn any_number_of_threads_gives_the_same_game() {
    const THREADS: &str = "BITPLAN_TEST_THREADS";
    if let Ok(threads) = std::env::var(THREADS) {
        let threads = threads.parse().unwrap();
        let pool = ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
        assert_eq!(pool.thread_num(), threads);
        let mut app = crowd(40, 300);
        (0..120).for_each(|frame| eprintln!("{frame}: {:?}", run(&mut app, 1)));
        assert!(has_all_it_wants(&mut app));
        return;
    }
    let [one, others @ ..] = ["1", "2", "7"].map(|threads| {
        let output = Command::new(std::env::current_exe().unwrap())
            .args(["any_number_of_threads", "--nocapture"])
            .env(THREADS, threads)
            .output()
            .unwrap();
        let trace = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() && trace.contains("Started"), "{trace}");
        trace
    });
    assert!(others.iter().all(|trace| *trace == one));
}
