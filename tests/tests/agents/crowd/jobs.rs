//! Who gets which job.

use crate::rig::{FRAME, Play, reloaded};
use bitplan::{Activity, Agent, AgentId, Crowd, Setback, Status, Utility};
use farm::{Domain, Goal, Verb};
use std::cell::Cell;

bitplan::domain! {
    mod farm;
    shared weedy(0..=99);
    shared gap(0..=99);
    shared nails: 0..=9;
    shared burning;
    sensed home: 0..=99;
    sensed strolled;
    hook zeal() -> Utility = 0.0;
    verb weed(row: 0..=99) { effect: !weedy(row); }
    verb mend(post: 0..=99) { claims: nails; effect: nails -= 1, !gap(post); }
    verb douse { effect: !burning; }
    verb stroll { effect: strolled; }
    job tend(row: 0..=99) { want: !weedy(row); utility: 200 - max(home - row, row - home) + zeal(); }
    job fence(post: 0..=99) { want: !gap(post); utility: 300; }
    job fire { want: !burning; utility: 1000; }
    goal leisure { want: strolled; utility: 1; }
    init: strolled;
}

fn hire<const N: usize>(homes: [i32; N]) -> (Crowd<Domain>, [AgentId; N]) {
    let mut crowd = Crowd::new(&farm::DEFAULT);
    let ids = homes.map(|home| {
        let id = crowd.spawn(Agent::new());
        crowd.set(id, farm::home(), home).unwrap();
        id
    });
    (crowd, ids)
}

fn sow(crowd: &mut Crowd<Domain>, rows: impl IntoIterator<Item = i32>) {
    rows.into_iter().for_each(|row| crowd.set_shared(farm::weedy(row), true).unwrap());
}

#[test]
fn each_job_goes_to_the_nearest_and_only_the_winner_searches() {
    let (mut crowd, ids) = hire([90, 12, 50, 14]);
    sow(&mut crowd, [10, 80]);
    assert_eq!(crowd.wait(9), "0 weed(80), 1 weed(10)");
    sow(&mut crowd, [20]);
    assert_eq!(crowd.wait(1), "3 weed(20)");
    assert_eq!(ids.map(|id| crowd.agent(id).searches()), [1, 1, 0, 1]);
}

#[test]
fn a_job_is_freed_when_its_worker_fails_or_dies() {
    let (mut crowd, [near, middle, _]) = hire([1, 2, 3]);
    sow(&mut crowd, [0]);
    crowd.wait(1);
    crowd.report(crowd.run(near).unwrap(), Status::Failure);
    assert_eq!(crowd.wait(2), "1 weed(0)");
    crowd.despawn(middle);
    assert_eq!(crowd.wait(2), "2 weed(0)");
}

#[test]
fn a_crowd_does_every_job_once_and_a_save_keeps_who_has_which() {
    let (mut crowd, _) = hire([0, 20, 40, 60, 80, 99]);
    sow(&mut crowd, 0..100);
    let first = crowd.wait(1);
    crowd = reloaded(&crowd);
    assert_eq!(crowd.wait(3), "");
    assert_eq!(first.matches("weed").count() + crowd.play(60).matches("weed").count(), 100);
    assert!((0..100).all(|row| !crowd.get_shared(farm::weedy(row))));
}

#[test]
fn nobody_begins_a_lesser_goal_while_a_job_is_to_be_had() {
    let (mut crowd, [id]) = hire([0]);
    crowd.set(id, farm::strolled(), false).unwrap();
    sow(&mut crowd, [1, 2]);
    assert_eq!(crowd.play(9), "0 weed(1), 0 weed(2), 0 stroll");
}

struct Counter<'a>(&'a Cell<u32>);

impl farm::Hooks for Counter<'_> {
    fn zeal(&mut self) -> Utility {
        self.0.update(|calls| calls + 1);
        0.0
    }
}

#[test]
fn a_frame_does_not_weigh_every_job_for_every_worker() {
    let ((mut crowd, _), calls) = (hire([5; 20]), Cell::new(0));
    sow(&mut crowd, 0..100);
    crowd.wait(20);
    let work: u64 = (0..100).map(|_| (crowd.tick(FRAME, |_| Counter(&calls)).len(), crowd.work()).1).sum();
    assert!(calls.get() < 100 * 3 * 20, "{calls:?}");
    assert!(work < 100 * 30, "{work}");
}

#[test]
fn jobs_that_nobody_can_do_delay_nobody_and_are_not_searched() {
    let (mut crowd, ids) = hire([0; 8]);
    (0..100).for_each(|post| crowd.set_shared(farm::gap(post), true).unwrap());
    sow(&mut crowd, [3]);
    assert_eq!(crowd.wait(1), "0 weed(3)");
    crowd.wait(50);
    let idle = crowd.agent(ids[7]);
    assert_eq!((idle.activity(), idle.searches()), (Activity::Stuck, 0));
    assert!(idle.setbacks().map(|(_, why)| why).eq([Setback::Impossible; 100]));

    crowd.set_shared(farm::nails(), 2).unwrap();
    assert_eq!(crowd.wait(20).matches("mend").count(), 2);
    assert!(crowd.agent(ids[7]).setbacks().all(|(_, why)| why == Setback::Claimed));
    assert!(ids.iter().map(|id| crowd.agent(*id).searches()).sum::<u32>() < 30);
}

#[test]
fn the_fittest_who_may_not_do_a_job_passes_it_on() {
    let (mut crowd, ids) = hire([0, 1, 50]);
    ids[..2].iter().for_each(|id| crowd.agent_mut(*id).set_allowed(Verb::Weed, false));
    sow(&mut crowd, [0]);
    assert_eq!(crowd.wait(1), "2 weed(0)");
}

#[test]
fn a_job_far_above_takes_an_agent_off_its_own_unless_a_free_one_can_do_it() {
    for (may_douse, orders) in [(true, "1 douse"), (false, "0 halt weed, 0 douse, 1 weed(0)")] {
        let (mut crowd, [_, free]) = hire([0, 50]);
        crowd.agent_mut(free).set_allowed(Verb::Douse, may_douse);
        sow(&mut crowd, [0]);
        crowd.wait(9);
        crowd.set_shared(farm::burning(), true).unwrap();
        assert_eq!(crowd.wait(9), orders);
    }
}

#[test]
fn an_agent_with_listed_goals_takes_only_the_listed_jobs() {
    let (mut crowd, [id]) = hire([0]);
    crowd.agent_mut(id).set_goals([Goal::Tend { row: 70 }]);
    sow(&mut crowd, [0, 70]);
    assert_eq!(crowd.play(9), "0 weed(70)");
}
