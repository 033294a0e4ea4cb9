use crate::game::*;
use bevy_app::prelude::*;
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};
use bitplan::Planner;
use bitplan_bevy::{AgentPlugin, FrameBudget};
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
        let (mut app, mut total) = (crowd(30, work), 0);
        for _ in 0..5_000 {
            app.update();
            let spent = app.world().resource::<FrameBudget<Domain>>().spent();
            assert!(spent <= work);
            total += spent;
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

#[test]
fn a_lone_character_has_the_whole_budget() {
    let mut planner = Planner::new();
    planner.plan(&ward::DEFAULT.initial_state(), Goal::Summit, &mut ()).unwrap();
    assert_ne!(run(&mut crowd(1, planner.work() + 1), 1), []);
}

#[test]
fn a_share_that_one_planner_leaves_goes_to_the_others() {
    let mut planner = Planner::new();
    planner.plan(&ward::DEFAULT.initial_state(), Goal::Summit, &mut ()).unwrap();
    let mut app = crowd(1, planner.work() + 16);
    for _ in 0..7 {
        spawn(&mut app, Brain::new(bitplan::Agent::new().with_goals::<Goal>([])));
    }
    assert_ne!(run(&mut app, 1), []);
}

/// A process has one task pool, so the test runs itself once for each size of pool.
#[test]
fn any_number_of_threads_gives_the_same_game() {
    const THREADS: &str = "BITPLAN_TEST_THREADS";
    if let Ok(threads) = std::env::var(THREADS) {
        let threads = threads.parse().unwrap();
        let pool = ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
        assert_eq!(pool.thread_num(), threads);
        let mut app = crowd(100, 300);
        (0..400).for_each(|frame| eprintln!("{frame}: {:?}", run(&mut app, 1)));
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
