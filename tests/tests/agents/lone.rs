//! What holds for agents that are in no crowd.

use crate::rig::FRAME;
use bitplan::{Agent, Crowd, Planner};
use bitplan_simplefps as fps;

#[test]
fn levels_agents_planners_and_crowds_can_go_to_other_threads() {
    fn share<T: Send + Sync>(value: T) -> T {
        value
    }
    let mut crowd = Crowd::new(share(&fps::levels::A10_N100));
    let id = crowd.spawn(share(Agent::new().with_event_log(4)));
    let (crowd, _) = std::thread::spawn(move || (share(crowd), share(Planner::new()))).join().unwrap();
    assert!(crowd.contains(id));
}

#[test]
fn an_agent_on_a_large_level_has_room_for_a_long_plan_in_a_kilobyte() {
    let (level, mut planner) = (&fps::levels::A10_N100, Planner::new());
    let mut enlist = || {
        let (mut agent, state) = (Agent::new().with_goals([fps::Goal::G4]), level.initial_state());
        _ = agent.tick(&state, &mut planner, &mut (), FRAME);
        (agent, state)
    };
    // The first search grows the planner, which belongs to no agent.
    let mut soldiers = [Some(enlist()), None];
    let heap = allocation_counter::measure(|| soldiers[1] = Some(enlist())).bytes_current as usize;
    let soldier = soldiers[1].as_ref().unwrap();
    let missing_steps = 32 - (soldier.0.upcoming().count() + 1);
    let bytes = size_of_val(soldier) + heap + 4 * missing_steps;
    assert!(bytes <= 1024, "{bytes}");
}
