//! Which goal an agent pursues, and when it searches.

use crate::rig::Rig;
use crate::worlds::home::{self, Goal};
use crate::worlds::{Senses, keep};
use bitplan::{Activity, Agent, Planner, Setback};

type Home = Rig<home::Domain, Senses>;

#[test]
fn a_met_goal_and_an_impossible_one_fall_through_to_the_third() {
    let mut rig = Home::new(&home::DEFAULT, Agent::new());
    rig.set(home::rich(), true);
    assert_eq!(rig.wait(1), "open_door");
    assert!(rig.agent.goal().unwrap().is(Goal::Rest));
    let setbacks: Vec<_> = rig.agent.setbacks().map(|(goal, setback)| (goal.declared(), setback)).collect();
    assert_eq!(setbacks, [(Some(Goal::Dine), Setback::Impossible)]);
    assert_eq!(rig.finish(), "walk_in, sleep");
    assert_eq!(rig.agent.activity(), Activity::Stuck);
}

#[test]
fn an_agent_without_a_plan_acts_once_an_apple_appears() {
    let mut rig = Home::wanting(&home::DEFAULT, Goal::Dine);
    for frame in 0..200 {
        rig.set(home::raining(), frame % 2 == 0);
        rig.set(home::wood(), frame % 20);
        assert_eq!(rig.wait(1), "");
    }
    assert_eq!((rig.agent.activity(), rig.agent.searches()), (Activity::Stuck, 1));
    rig.set(home::apple(), true);
    assert_eq!(rig.wait(1), "pick_up");
    assert_eq!(rig.finish(), "eat");
    assert_eq!((rig.agent.activity(), rig.agent.searches()), (Activity::Idle, 2));
}

#[test]
fn a_goal_that_a_hook_refused_is_tried_again_after_the_delay() {
    let mut rig = Home::wanting(&home::DEFAULT, Goal::Rest);
    rig.hooks.bed_is_free = false;
    assert_eq!(rig.wait(25), "");
    assert_eq!(rig.agent.searches(), 3);
    rig.hooks.bed_is_free = true;
    assert_eq!(rig.wait(6), "open_door");
}

#[test]
fn retrying_a_better_goal_does_not_disturb_the_current_one() {
    let mut rig = Home::new(&home::DEFAULT, Agent::new().with_goals([Goal::Rest, Goal::Shelter]));
    rig.hooks.bed_is_free = false;
    assert_eq!(rig.wait(50), "open_door");
    assert!(rig.agent.searches() > 4 && rig.agent.goal().unwrap().is(Goal::Shelter));
}

#[test]
fn close_utilities_cause_no_switch_and_a_clear_lead_does() {
    let mut rig = Home::new(&home::DEFAULT, Agent::new().with_goals([Goal::Dine, Goal::Rest]));
    rig.set(home::apple(), true);
    let log: String = (0..40)
        .map(|frame| {
            (rig.hooks.hunger, rig.hooks.weariness) =
                if frame % 2 == 0 { (0.81, 0.80) } else { (0.80, 0.81) };
            rig.wait(1)
        })
        .collect();
    assert_eq!((log.as_str(), rig.agent.searches()), ("pick_up", 1));
    rig.hooks.weariness = 0.9;
    assert_eq!(rig.wait(1), "halt pick_up, open_door");
}

#[test]
fn minus_infinity_and_nan_rule_a_goal_out() {
    for utility in [f32::NEG_INFINITY, f32::NAN] {
        let mut rig = Home::wanting(&home::DEFAULT, Goal::Rest);
        assert_eq!(rig.wait(1), "open_door");
        rig.hooks.weariness = utility;
        assert_eq!(rig.wait(3), "halt open_door");
        assert_eq!((rig.agent.activity(), rig.agent.goal()), (Activity::Idle, None));
    }
}

#[test]
fn goals_built_at_run_time_compete_with_declared_ones() {
    let mut rig = Home::wanting(&home::DEFAULT, Goal::Shelter);
    let savings = home::coins().at_least(4);
    rig.agent.add_goal(&savings, 0.0);
    assert_eq!(rig.wait(1), "open_door");
    rig.agent.add_goal(&savings, 2.0);
    assert_eq!(rig.wait(1), "halt open_door, chop(Oak)");
    assert_eq!(rig.agent.goal().unwrap().display(&home::DEFAULT).to_string(), "coins >= 4");
    rig.agent.remove_goal(&savings);
    assert_eq!(rig.finish(), "halt chop, open_door, walk_in");
}

#[test]
fn goals_with_parameters_are_weighed_one_by_one() {
    let mut rig = Rig::<_, ()>::new(&keep::CASTLE, Agent::new());
    rig.agent.add_goal(keep::Goal::Heal, f32::NEG_INFINITY);
    rig.agent.add_goal(keep::Goal::Visit { room: keep::castle::YARD }, 0.5);
    assert_eq!(rig.wait(3), "walk(Yard)");
}

#[test]
fn a_level_s_own_goal_is_pursued() {
    let level = &bitplan_simplefps::levels::A5_N10;
    let mut rig = Rig::<_, ()>::wanting(level, level.goal().unwrap());
    rig.play(100, bitplan::Status::Success);
    assert!(rig.state.holds(level.goal().unwrap(), &mut ()));
    assert_eq!(rig.agent.searches(), 1);
}

#[test]
fn a_search_that_is_cut_off_is_never_called_impossible() {
    let level = &bitplan_simplefps::levels::A5_N10;
    let first_setback = |mut rig: Rig<_, ()>| {
        assert_eq!(rig.wait(5), "");
        assert_eq!(rig.agent.searches(), 1);
        rig.agent.setbacks().next().map(|(_, setback)| setback)
    };
    let limited = Rig::new(level, Agent::new().with_goals([level.goal().unwrap()]).with_search_limit(1));
    assert_eq!(first_setback(limited), Some(Setback::OverLimit));
    let mut cramped = Rig::wanting(level, level.goal().unwrap());
    cramped.planner = Planner::new().with_memory_cap(0);
    assert_eq!(first_setback(cramped), Some(Setback::OutOfMemory));
}
