//! What wakes an agent in a world that others use up, and that is ground again.

use crate::rig::FRAME;
use bitplan::{Activity, Agent, Planner, State, Status, World};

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

struct Miner {
    agent: Agent<mine::Domain>,
    state: State<mine::Domain>,
    planner: Planner,
}

/// Ore lies only in the last vein.
fn dig_in(count: usize, ore: i32) -> (World<mine::Domain>, Vec<mine::Vein>, Miner) {
    let mut builder = mine::LevelBuilder::new("mine");
    let veins: Vec<_> = (0..count).map(|number| builder.add(&format!("v{number}")).unwrap()).collect();
    builder.set(mine::ore(veins[count - 1]), ore).unwrap();
    let world = World::new(&builder.build().unwrap().initial_state());
    let mut miner = Miner { agent: Agent::new(), state: world.character(), planner: Planner::new() };
    miner.tick();
    (world, veins, miner)
}

impl Miner {
    /// Says whether that took a thought.
    fn tick(&mut self) -> bool {
        self.planner.begin_frame(500);
        _ = self.agent.tick(&self.state, &mut self.planner, &mut (), FRAME);
        self.planner.frame_budget_left() != Some(500)
    }
}

#[test]
fn a_supply_wakes_nobody_while_it_is_ample() {
    let (mut world, veins, mut miner) = dig_in(1, 60);
    for ore in [59, 40, 63, 32] {
        world.set(mine::ore(veins[0]), ore).unwrap();
        assert!(!miner.tick());
    }
    world.set(mine::ore(veins[0]), 1).unwrap();
    assert!(miner.tick());
}

#[test]
fn a_supply_is_still_watched_once_the_agent_itself_has_drawn_it_down() {
    let (mut world, veins, mut miner) = dig_in(1, 32);
    miner.state.apply(miner.agent.action().unwrap(), &mut ()).unwrap();
    miner.agent.report(Status::Success);
    miner.tick();
    assert_eq!((miner.agent.activity(), miner.agent.searches()), (Activity::Acting, 1));
    assert!(!miner.tick());
    world.set(mine::ore(veins[0]), 0).unwrap();
    assert!(miner.tick());
}

#[test]
fn a_goal_that_few_actions_bear_on_waits_for_a_change_and_another_for_the_delay() {
    for (count, frames) in [(3, 0..1), (200, 5..12)] {
        let (mut world, veins, mut miner) = dig_in(count, 0);
        assert_eq!(miner.agent.activity(), Activity::Stuck);
        world.set(mine::ore(veins[1]), 5).unwrap();
        let waited = (0..100).take_while(|_| (miner.tick(), miner.agent.action()).1.is_none()).count();
        assert!(frames.contains(&waited), "{waited}");
    }
}

#[test]
fn an_emergency_is_noticed_while_a_crowd_comes_over_to_a_new_grounding() {
    let (world, veins, Miner { mut planner, .. }) = dig_in(40, 99);
    let mut crowd = vec![(Agent::new(), world.character()); 300];
    let mut play = |crowd: &mut [(Agent<_>, State<_>)], budget| {
        planner.begin_frame(budget);
        crowd.iter_mut().for_each(|(agent, state)| _ = agent.tick(state, &mut planner, &mut (), FRAME));
    };
    play(&mut crowd, u64::MAX);
    let mut builder = world.to_builder();
    veins[..13].iter().for_each(|vein| builder.remove(*vein).unwrap());
    let world = world.carry_over(&builder.build().unwrap()).unwrap();
    crowd[299].1.set(mine::on_fire(), true).unwrap();
    crowd.iter_mut().for_each(|(_, state)| state.join(&world).unwrap());
    (0..3).for_each(|_| play(&mut crowd, 30));
    assert_eq!(crowd[299].0.action(), Some(mine::Action::Douse));
    (0..200).for_each(|_| play(&mut crowd, 30));
    assert!(crowd[..299].iter().all(|(agent, _)| (agent.searches(), agent.upcoming().count()) == (1, 2)));
}
