//! The example's colony and the other crowds of the benchmark. Budgets count work, so the figures are the same on any machine.

#[path = "../../benches/crowds/meter.rs"]
mod meter;
#[path = "../../benches/crowds/scenario.rs"]
mod scenario;
mod town;
#[path = "../../benches/crowds/usual.rs"]
mod usual;

use meter::Waits;
use scenario::Scenario;
use std::sync::LazyLock;
use usual::colony::Colony;
use usual::fighters::Fighters;

/// Each is played once for all tests.
static COLONY: LazyLock<Outcome> = LazyLock::new(|| play(Colony::thriving().unwrap(), 600));
static SHORTAGE: LazyLock<Outcome> = LazyLock::new(|| play(Colony::in_shortage().unwrap(), 400));
static FIGHTERS: LazyLock<Outcome> = LazyLock::new(|| play(Fighters::new().unwrap(), 400));

#[derive(Debug)]
struct Outcome {
    waits: Waits,
    jobs_done: u32,
    saved_bytes: usize,
}

fn play(mut scenario: impl Scenario, frames: usize) -> Outcome {
    let waits = meter::watch(&mut scenario, frames).unwrap().after_opening;
    let save = postcard::to_allocvec(&(scenario.crowd().level().save(), scenario.crowd().save())).unwrap();
    Outcome { waits, jobs_done: scenario.jobs_done(), saved_bytes: save.len() }
}

#[test]
fn an_urgent_goal_is_acted_on_within_two_frames() {
    for outcome in [&*COLONY, &*SHORTAGE, &*FIGHTERS] {
        assert!((1..=2).contains(&outcome.waits.alarm), "{outcome:?}");
    }
}

#[test]
fn a_new_object_can_be_planned_with_in_the_next_frame() {
    for outcome in [&*COLONY, &*SHORTAGE, &*FIGHTERS] {
        assert_eq!(outcome.waits.object, 1, "{outcome:?}");
    }
}

#[test]
fn characters_seldom_stand_for_want_of_a_plan() {
    for outcome in [&*COLONY, &*SHORTAGE, &*FIGHTERS] {
        assert!(50 * outcome.waits.stood < outcome.waits.lived, "{outcome:?}");
        assert!(outcome.waits.longest_stand <= 30, "{outcome:?}");
    }
    assert!(COLONY.jobs_done > 300, "{:?}", *COLONY);
    assert!(SHORTAGE.jobs_done > 200, "{:?}", *SHORTAGE);
}

#[test]
fn a_save_of_the_colony_is_small() {
    assert!(COLONY.saved_bytes < 300_000, "{:?}", *COLONY);
}
