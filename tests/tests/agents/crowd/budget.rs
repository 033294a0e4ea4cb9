//! One queue, and a budget for each tick.

use crate::rig::{FRAME, Play};
use bitplan::{Activity, Agent, AgentId, Cost, Crowd, Search, Setback, Utility};
use std::cell::Cell;
use tower::{Action, Domain, Goal};

bitplan::domain! {
    mod tower;
    type Lamp = [L0, L1, L2, L3, L4, L5, L6, L7, L8, L9, L10, L11, L12, L13, L14, L15, L16, L17, L18, L19];
    sensed floor: 0..=10000;
    sensed burning;
    sensed hatch_shut;
    var on_roof;
    var lit(Lamp);
    var is_odd;
    hook toil() -> Cost = 1;
    hook ambition() -> Utility = 1.0;
    verb climb { effect: floor += 1; cost: toil(); }
    verb open_hatch { pre: floor >= 20; effect: !hatch_shut; }
    verb step_out { pre: floor >= 20, !hatch_shut; effect: on_roof; }
    verb roll { effect: !burning; }
    verb flip(lamp: Lamp) { effect: lit(lamp) = !lit(lamp), is_odd = !is_odd; }
    goal view { want: on_roof; utility: ambition(); }
    goal summit { want: floor >= 10000; }
    goal survive { want: !burning; utility: 10; }
    // No plan exists, and only a million states show that.
    goal riddle { want: all(|lamp: Lamp| lit(lamp)), is_odd; utility: 5; }
}

fn climbers(count: usize, budget: u64) -> (Crowd<Domain>, Vec<AgentId>) {
    let mut crowd = Crowd::new(&tower::DEFAULT).with_budget(budget);
    let ids = (0..count).map(|_| crowd.spawn(Agent::new().with_goals([Goal::View, Goal::Survive]))).collect();
    (crowd, ids)
}

struct Counter<'a>(&'a Cell<[u32; 2]>);

impl tower::Hooks for Counter<'_> {
    fn toil(&mut self) -> Cost {
        self.0.update(|[toil, ambition]| [toil + 1, ambition]);
        1
    }

    fn ambition(&mut self) -> Utility {
        self.0.update(|[toil, ambition]| [toil, ambition + 1]);
        1.0
    }
}

#[test]
fn a_thought_asks_each_hook_once() {
    let (calls, mut agent) = (Cell::new([0; 2]), Agent::new().with_goals([Goal::View]));
    _ = agent.tick(
        &tower::DEFAULT.initial_state(),
        &mut bitplan::Planner::new(),
        &mut Counter(&calls),
        FRAME,
    );
    assert_eq!(calls.get(), [1, 1]);
}

#[test]
fn the_budget_bounds_the_work_and_the_calls_of_hooks() {
    let ((mut crowd, _), calls) = (climbers(500, 10), Cell::new([0; 2]));
    let work: u64 = (0..100).map(|_| (crowd.tick(FRAME, |_| Counter(&calls)).len(), crowd.work()).1).sum();
    // The work of a tick is rounded up.
    assert!((900..=1110).contains(&work), "{work}");
    assert!(calls.get()[1] < 3000, "{calls:?}");
}

#[test]
fn the_default_budget_grows_with_the_crowd() {
    let (mut crowd, _) = climbers(200, 0);
    crowd.set_budget(None);
    let small = crowd.budget();
    (0..1800).for_each(|_| _ = crowd.spawn(Agent::new()));
    assert_eq!(crowd.budget(), 10 * small);
}

#[test]
fn one_unit_a_frame_serves_everybody_even_if_all_are_invalidated_in_each() {
    let (mut crowd, ids) = climbers(10, 1);
    let mut waiting = ids.clone();
    for _ in 0..3000 {
        ids.iter().for_each(|id| crowd.agent_mut(*id).invalidate());
        crowd.wait(1);
        waiting.retain(|id| crowd.run(*id).is_none());
    }
    assert_eq!(waiting, []);
}

#[test]
fn an_urgent_goal_goes_before_a_long_queue() {
    let (mut crowd, ids) = climbers(300, 20);
    crowd.wait(20);
    let first = ids[0];
    assert_eq!(crowd.agent(ids[299]).activity(), Activity::Searching);
    assert_eq!(crowd.agent(first).action(), Some(Action::Climb));
    crowd.set(first, tower::burning(), true).unwrap();
    crowd.wait(2);
    assert_eq!(crowd.agent(first).action(), Some(Action::Roll));
}

#[test]
fn the_valid_part_of_a_plan_goes_on_without_a_budget() {
    let (mut crowd, ids) = climbers(1, 1000);
    crowd.play(1);
    crowd.set(ids[0], tower::hatch_shut(), true).unwrap();
    crowd.set_budget(Some(0));
    crowd.play(30);
    assert_eq!((crowd.get(ids[0], tower::floor()), crowd.get(ids[0], tower::on_roof())), (20, false));
    crowd.set_budget(None);
    assert_eq!(crowd.play(3), "0 open_hatch, 0 step_out");
}

#[test]
fn a_step_of_a_long_plan_costs_no_replay() {
    for agent in [Agent::new(), Agent::new().with_random_order(1)] {
        let mut crowd = Crowd::new(&tower::DEFAULT).with_budget(1_000_000);
        let id = crowd.spawn(agent.with_goals([Goal::Summit]));
        crowd.play(5);
        let spent: u64 = (0..1000).map(|_| (crowd.play(1), crowd.work()).1).sum();
        assert_eq!(crowd.get(id, tower::floor()), 1005);
        assert!(spent <= 3000, "{spent} units for 1,000 steps");
    }
}

#[test]
fn endless_searches_starve_nobody_and_all_come_to_their_limit() {
    let mut crowd = Crowd::new(&tower::DEFAULT);
    let ponderer =
        || Agent::new().with_goals([Goal::Riddle]).with_search(Search::Cheapest).with_search_limit(2500);
    let ponderers = [(); 7].map(|()| crowd.spawn(ponderer().with_retry_delay(10_000 * FRAME)));
    crowd.wait(40);
    crowd.despawn(ponderers[0]);
    let climber = crowd.spawn(Agent::new().with_goals([Goal::View]));
    crowd.wait(30);
    assert_eq!(crowd.agent(climber).action(), Some(Action::Climb));
    crowd.wait(100);
    for id in &ponderers[1..] {
        assert!(
            crowd.agent(*id).setbacks().map(|(_, why)| why).eq([Setback::OverLimit]),
            "{:?}",
            crowd.agent(*id)
        );
    }
}

#[test]
fn a_log_that_begins_in_play_costs_no_thought() {
    let (mut crowd, ids) = climbers(1, 1000);
    let id = crowd.spawn(Agent::new().with_goals([Goal::Survive]));
    crowd.despawn(ids[0]);
    crowd.wait(3);
    crowd.agent_mut(id).set_event_log(8);
    crowd.wait(1);
    assert_eq!(crowd.work(), 0);
    let events: Vec<_> = crowd.agent_mut(id).take_events().collect();
    let lines: Vec<_> = events.iter().map(|event| event.display(crowd.level()).to_string()).collect();
    assert_eq!(lines, ["weighs survive (met)"]);
}

#[test]
fn looking_for_cheaper_plans_takes_a_quarter_of_the_budget_and_reaches_everybody() {
    let mut crowd = Crowd::new(&tower::DEFAULT).with_budget(1_000_000);
    let agent = || Agent::new().with_goals([Goal::Summit]).with_reconsider_every(10 * FRAME);
    let ids = [(); 30].map(|()| crowd.spawn(agent()));
    for floor in [9900, 9910] {
        ids.iter().for_each(|id| crowd.set(*id, tower::floor(), floor).unwrap());
        crowd.wait(3);
    }
    crowd.set_budget(Some(400));
    let work: Vec<u64> = (0..100).map(|_| (crowd.wait(1), crowd.work()).1).collect();
    // The rest of a thought cannot pause, and may go over.
    assert!((100..200).contains(work.iter().max().unwrap()), "{work:?}");
    assert!(work.iter().sum::<u64>() > 300, "{work:?}");
    assert!(ids.iter().all(|id| crowd.agent(*id).searches() == 2), "{work:?}");
}
