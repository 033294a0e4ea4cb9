//! A frame's budget covers all thinking, and nobody stands in a queue for it.

use crate::rig::FRAME;
use bitplan::{Agent, Cost, Planner, Status, Utility};
use std::collections::BTreeMap;
use tower::{Action, DEFAULT, Domain, Goal};

bitplan::domain! {
    mod tower;
    sensed floor: 0..=10000;
    sensed burning;
    sensed hatch_shut;
    var on_roof;
    hook toil() -> Cost;
    hook ambition() -> Utility;
    verb climb { effect: floor += 1; cost: toil(); }
    verb open_hatch { pre: floor >= 20; effect: !hatch_shut; }
    verb step_out { pre: floor >= 20, !hatch_shut; effect: on_roof; }
    verb roll { effect: !burning; }
    goal view { want: on_roof; utility: ambition(); }
    goal summit { want: floor >= 10000; }
    goal survive { want: !burning; utility: 10; }
}

#[derive(Default)]
struct Counter(BTreeMap<&'static str, usize>);

impl tower::Hooks for Counter {
    fn toil(&mut self) -> Cost {
        *self.0.entry("toil").or_default() += 1;
        2
    }

    fn ambition(&mut self) -> Utility {
        *self.0.entry("ambition").or_default() += 1;
        1.0
    }
}

struct Crowd {
    members: Vec<(Agent<Domain>, tower::State)>,
    planner: Planner,
    hooks: Counter,
}

impl Crowd {
    fn new(size: usize, goal: Goal) -> Self {
        let member = (Agent::new().with_goals([goal, Goal::Survive]), DEFAULT.initial_state());
        Self { members: vec![member; size], planner: Planner::new(), hooks: Counter::default() }
    }

    /// With `acts`, each action succeeds at once. Gives the units that were spent.
    fn frame(&mut self, budget: u64, acts: bool) -> u64 {
        self.planner.begin_frame(budget);
        self.hooks.0.clear();
        for (agent, state) in &mut self.members {
            let orders = agent.tick(state, &mut self.planner, &mut self.hooks, FRAME);
            if let Some(action) = orders.perform.filter(|_| acts) {
                state.apply(action, &mut Counter::default()).unwrap();
                agent.report(Status::Success);
            }
        }
        budget - self.planner.frame_budget_left().unwrap()
    }

    fn are_all_on_the_roof(&self) -> bool {
        self.members.iter().all(|(_, state)| state.get(tower::on_roof()))
    }
}

#[test]
fn a_thought_asks_each_hook_once() {
    let mut crowd = Crowd::new(1, Goal::View);
    crowd.frame(10_000, false);
    assert_eq!(crowd.members[0].0.action(), Some(Action::Climb));
    assert_eq!(crowd.hooks.0, [("ambition", 1), ("toil", 1)].into());
}

#[test]
fn the_budget_bounds_the_calls_of_hooks() {
    let mut crowd = Crowd::new(500, Goal::View);
    crowd.frame(1_000_000, false);
    for _ in 0..20 {
        crowd.frame(3, false);
        assert!((1..50).contains(&crowd.hooks.0["ambition"]), "{:?}", crowd.hooks.0);
    }
    crowd.frame(0, false);
    assert!(crowd.hooks.0.is_empty());
    assert!(crowd.members.iter().all(|(agent, _)| agent.action() == Some(Action::Climb)));
}

#[test]
fn one_unit_a_frame_serves_everybody_even_if_all_are_invalidated_in_each() {
    for invalidates in [false, true] {
        let mut crowd = Crowd::new(10, Goal::View);
        let is_done = (0..20_000).any(|_| {
            crowd.members.iter_mut().filter(|_| invalidates).for_each(|(agent, _)| agent.invalidate());
            crowd.frame(1, true);
            crowd.are_all_on_the_roof()
        });
        assert!(is_done, "invalidates: {invalidates}");
    }
}

#[test]
fn an_urgent_goal_goes_before_a_long_queue() {
    let mut crowd = Crowd::new(300, Goal::View);
    (0..10).for_each(|_| _ = crowd.frame(100, false));
    let last_waiting = crowd.members.iter().rposition(|(agent, _)| agent.action().is_none()).unwrap();
    crowd.members[last_waiting].1.set(tower::burning(), true).unwrap();
    (0..3).for_each(|_| _ = crowd.frame(100, false));
    assert_eq!(crowd.members[last_waiting].0.action(), Some(Action::Roll));
    assert!(crowd.members.iter().any(|(agent, _)| agent.action().is_none()), "the queue has run out");
}

#[test]
fn the_valid_part_of_a_plan_goes_on_without_a_budget() {
    let mut crowd = Crowd::new(1, Goal::View);
    crowd.frame(10_000, true);
    crowd.members[0].1.set(tower::hatch_shut(), true).unwrap();
    (0..30).for_each(|_| _ = crowd.frame(0, true));
    assert_eq!(crowd.members[0].1.get(tower::floor()), 20);
    assert!(!crowd.are_all_on_the_roof());
    (0..3).for_each(|_| _ = crowd.frame(10_000, true));
    assert!(crowd.are_all_on_the_roof());
}

#[test]
fn a_step_of_a_long_plan_costs_no_replay() {
    for is_shuffled in [false, true] {
        let mut crowd = Crowd::new(1, Goal::Summit);
        if is_shuffled {
            crowd.members[0].0 = Agent::new().with_goals([Goal::Summit]).with_random_order(1);
        }
        (0..5).for_each(|_| _ = crowd.frame(1_000_000, true));
        let spent: u64 = (0..1000).map(|_| crowd.frame(1_000_000, true)).sum();
        assert_eq!(crowd.members[0].1.get(tower::floor()), 1005);
        assert!(spent <= 3000, "{spent} units for 1,000 steps");
    }
}
