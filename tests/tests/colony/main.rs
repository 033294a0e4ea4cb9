//! The example's colony and the other crowds of the benchmark. Budgets count work, so the figures are the same on any machine.

#[path = "../../benches/crowds/meter.rs"]
mod meter;
#[path = "../../benches/crowds/scenario.rs"]
mod scenario;
#[path = "../../benches/crowds/usual.rs"]
mod usual;

use scenario::Scenario;
use usual::colony::Colony;
use usual::fighters::Fighters;

fn assert_seldom_waits(scenario: &mut impl Scenario, frames: usize) {
    let waits = meter::watch(scenario, frames).unwrap().after_opening;
    assert!(50 * waits.stood < waits.lived, "{waits:?}");
    assert!(waits.longest_stand <= 30, "{waits:?}");
    assert!(waits.alarm <= 2, "{waits:?}");
    assert_eq!(waits.object, 1, "{waits:?}");
}

#[test]
fn colonists_seldom_wait() {
    let mut colony = Colony::thriving().unwrap();
    assert_seldom_waits(&mut colony, 600);
    assert!(colony.jobs_done() > 300);
    let save = postcard::to_allocvec(&(colony.crowd().level().save(), colony.crowd().save())).unwrap();
    assert!(save.len() < 300_000, "{}", save.len());
}

#[test]
fn jobs_that_nobody_can_do_delay_nobody() {
    let mut colony = Colony::in_shortage().unwrap();
    assert_seldom_waits(&mut colony, 400);
    assert!(colony.jobs_done() > 200);
}

#[test]
fn fighters_whose_plans_keep_breaking_seldom_wait() {
    assert_seldom_waits(&mut Fighters::new().unwrap(), 400);
}
