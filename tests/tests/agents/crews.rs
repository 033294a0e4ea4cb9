//! Actions that take a crew.

use crate::rig::{FRAME, Play, reloaded};
use bitplan::{Activity, Agent, AgentId, Crowd, Order, Planner, Setback, Status};
use fastrand::Rng;
use quay::{Action, Goal, Load, Place};

bitplan::domain! {
    mod quay;
    type Place = [Store, Pier, Yard];
    type Load = pool(4);
    shared lies(Load): Option<Place>;
    shared is_long(Load);
    shared stored(Load);
    shared tally: 0..=9999;
    sensed at: Place;
    sensed scared;
    sensed lonely;

    verb go(to: Place) { pre: to != at; effect: at = to; }
    verb carry(load: Load) {
        crew: 2;
        pre: lies(load) == Some(at), !is_long(load);
        effect: lies(load) = None, stored(load), tally += 1, at = Store;
    }
    verb drag(load: Load) {
        crew: 3;
        pre: lies(load) == Some(at), is_long(load);
        effect: lies(load) = None, stored(load), tally += 1, at = Store;
    }
    verb talk(place: Place) { crew: 2; pre: at == place; effect: !lonely; }
    verb hide { effect: !scared; }

    goal flee { want: !scared; utility: 100; }
    goal mingle { want: !lonely; utility: 2; }
    job haul(load: Load) { want: stored(load); utility: 10; }
}

fn deliver(crowd: &mut Crowd<quay::Domain>, place: Place, is_long: bool) -> Option<Load> {
    let load = crowd.add().ok()?;
    crowd.set_shared(quay::lies(load), Some(place)).unwrap();
    crowd.set_shared(quay::is_long(load), is_long).unwrap();
    Some(load)
}

#[test]
fn nobody_sets_out_before_the_crew_is_full() {
    let mut crowd = Crowd::new(&quay::DEFAULT);
    let load = deliver(&mut crowd, Place::Pier, true).unwrap();
    let first = crowd.spawn(Agent::new());
    crowd.spawn(Agent::new());
    assert_eq!(crowd.wait(30), "");
    assert!(crowd.agent(first).setbacks().any(|(_, setback)| setback == Setback::NoCrew));
    crowd.spawn(Agent::new());
    crowd.play(30);
    assert!(crowd.get_shared(quay::stored(load)));
    assert_eq!(crowd.get_shared(quay::tally()), 1);
}

#[test]
fn a_lone_agent_has_no_crew() {
    let mut state = quay::DEFAULT.initial_state();
    state.set(quay::lonely(), true).unwrap();
    let mut agent = Agent::new().with_goals([Goal::Mingle]);
    assert_eq!(agent.tick(&state, &mut Planner::new(), &mut (), FRAME).start, None);
    assert_eq!(Vec::from_iter(agent.setbacks().map(|(_, setback)| setback)), [Setback::NoCrew]);
}

/// One frame, in which some actions end. Every action of a crew must be run by a whole number of crews.
fn frame(crowd: &mut Crowd<quay::Domain>, rng: &mut Rng, may_fail: bool, seed: u64) {
    let orders = crowd.tick(FRAME, |_| ()).to_vec();
    let runs = Vec::from_iter(crowd.ids().filter_map(|id| crowd.run(id)));
    for run in &runs {
        let size = match run.action {
            Action::Carry { .. } | Action::Talk { .. } => 2,
            Action::Drag { .. } => 3,
            _ => 1,
        };
        let hands = runs.iter().filter(|other| other.action == run.action).count();
        assert_eq!(hands % size, 0, "seed {seed}: {runs:?}");
        if orders.contains(&Order::Start(*run)) {
            assert!(crowd.state(run.agent).is_applicable(run.action, &mut ()), "seed {seed}: {run:?}");
        }
    }
    for run in runs {
        match rng.u8(..20) {
            0 if may_fail => crowd.report(run, Status::Failure),
            1..5 if crowd.run(run.agent) == Some(run) => _ = crowd.apply(run, &mut ()),
            _ => {}
        }
    }
}

#[test]
fn nobody_is_left_waiting_for_a_partner_who_will_not_come() {
    for seed in bitplan_tests::seeds(40) {
        let rng = &mut Rng::with_seed(seed);
        let mut crowd = Crowd::new(&quay::DEFAULT);
        let mut people = Vec::from_iter((0..rng.usize(2..7)).map(|_| crowd.spawn(Agent::new())));
        let mut delivered = 0;
        for _ in 0..300 {
            let someone: AgentId = people[rng.usize(..people.len())];
            match rng.u8(..40) {
                0 if people.len() > 1 => {
                    people.retain(|id| *id != someone);
                    crowd.despawn(someone);
                }
                1 => people.push(crowd.spawn(Agent::new())),
                2 | 3 => crowd.set(someone, quay::scared(), true).unwrap(),
                4 | 5 => crowd.set(someone, quay::lonely(), true).unwrap(),
                6 | 7 => {
                    let place = if rng.bool() { Place::Pier } else { Place::Yard };
                    delivered += i32::from(deliver(&mut crowd, place, rng.bool()).is_some());
                }
                8 => crowd = reloaded(&crowd),
                _ => {}
            }
            frame(&mut crowd, rng, true, seed);
            for load in Vec::from_iter(crowd.objects::<Load>()) {
                if crowd.get_shared(quay::stored(load)) {
                    crowd.remove(load).unwrap();
                }
            }
        }
        for _ in 0..1500 {
            frame(&mut crowd, rng, false, seed);
        }
        for &id in &people {
            assert_eq!(crowd.run(id), None, "seed {seed}");
            assert_ne!(crowd.agent(id).activity(), Activity::Waiting, "seed {seed}");
        }
        let lonely = people.iter().filter(|id| crowd.get(**id, quay::lonely())).count();
        assert!(lonely < 2, "seed {seed}: two could talk");
        let left =
            Vec::from_iter(crowd.objects::<Load>().filter(|load| !crowd.get_shared(quay::stored(*load))));
        for &load in &left {
            assert!(
                people.len() < 2 + usize::from(crowd.get_shared(quay::is_long(load))),
                "seed {seed}: {load:?} is left by {:#?}",
                Vec::from_iter(people.iter().map(|id| crowd.agent(*id)))
            );
        }
        assert_eq!(crowd.get_shared(quay::tally()) + left.len() as i32, delivered, "seed {seed}");
    }
}
