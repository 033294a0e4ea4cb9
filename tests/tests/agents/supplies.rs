//! What wakes an agent in a world that others use up, and that is ground again.

use crate::rig::Play;
use bitplan::{Activity, Agent, AgentId, Crowd};

bitplan::domain! {
    mod mine;
    type Vein;
    shared ore(Vein): 0..=99;
    sensed bag: 0..=9;
    sensed on_fire;
    verb dig(vein: Vein) { effect: ore(vein) -= 1, bag += 1; }
    verb douse { effect: !on_fire; }
    goal fill { want: bag >= 3; utility: 1; }
    goal survive { want: !on_fire; utility: 9; }
}

/// Ore lies only in the last vein.
fn dig_in(count: usize, ore: i32) -> (Crowd<mine::Domain>, Vec<mine::Vein>, AgentId) {
    let mut builder = mine::LevelBuilder::new("mine");
    let veins: Vec<_> = (0..count).map(|number| builder.add(&format!("v{number}")).unwrap()).collect();
    builder.set(mine::ore(veins[count - 1]), ore).unwrap();
    let mut crowd = Crowd::new(&builder.build().unwrap());
    let miner = crowd.spawn(Agent::new());
    crowd.wait(1);
    (crowd, veins, miner)
}

/// Ticks, and says whether that took a thought.
fn thinks(crowd: &mut Crowd<mine::Domain>) -> bool {
    crowd.wait(1);
    crowd.work() > 0
}

#[test]
fn a_supply_wakes_nobody_while_it_is_ample() {
    let (mut crowd, veins, miner) = dig_in(1, 60);
    for ore in [59, 40, 63, 32] {
        crowd.set_shared(mine::ore(veins[0]), ore).unwrap();
        assert!(!thinks(&mut crowd));
    }
    crowd.set_shared(mine::ore(veins[0]), 1).unwrap();
    crowd.wait(1);
    assert_eq!(crowd.agent(miner).activity(), Activity::Stuck);
}

#[test]
fn a_supply_is_still_watched_once_the_agent_itself_has_drawn_it_down() {
    let (mut crowd, veins, miner) = dig_in(1, 32);
    crowd.finish(miner);
    crowd.wait(1);
    assert_eq!((crowd.agent(miner).activity(), crowd.agent(miner).searches()), (Activity::Acting, 1));
    assert!(!thinks(&mut crowd));
    crowd.set_shared(mine::ore(veins[0]), 0).unwrap();
    crowd.wait(1);
    assert_eq!(crowd.agent(miner).activity(), Activity::Stuck);
}

#[test]
fn a_goal_waits_for_a_change_however_many_actions_bear_on_it() {
    for count in [3, 200] {
        let (mut crowd, veins, miner) = dig_in(count, 0);
        assert_eq!(crowd.wait(50), "");
        assert_eq!((crowd.agent(miner).activity(), crowd.agent(miner).searches()), (Activity::Stuck, 1));
        crowd.set_shared(mine::ore(veins[1]), 5).unwrap();
        assert_eq!(crowd.wait(1), "0 dig(v1)");
    }
}

#[test]
fn an_emergency_is_noticed_while_a_crowd_comes_over_to_a_new_grounding() {
    let (mut crowd, veins, _) = dig_in(40, 99);
    (0..299).for_each(|_| _ = crowd.spawn(Agent::new()));
    let ids = Vec::from_iter(crowd.ids());
    // A look for a cheaper plan in the new level would count as a search.
    ids.iter().for_each(|id| crowd.agent_mut(*id).set_reconsider_every(None));
    crowd.set_budget(Some(u64::MAX));
    crowd.wait(1);
    crowd.set_budget(Some(30));
    crowd.edit_level(|builder| veins[..13].iter().try_for_each(|vein| builder.remove(*vein))).unwrap();
    while crowd.is_grounding() {
        crowd.wait(1);
    }
    crowd.set(ids[299], mine::on_fire(), true).unwrap();
    crowd.wait(3);
    assert_eq!(crowd.agent(ids[299]).action(), Some(mine::Action::Douse));
    crowd.wait(200);
    assert!(ids[..299].iter().all(|id| crowd.agent(*id).upcoming().count() == 2));
    assert!(ids[..299].iter().all(|id| crowd.agent(*id).searches() == 1));
}
