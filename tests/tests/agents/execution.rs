//! Carrying out a plan while the world changes.

use crate::rig::Rig;
use crate::worlds::Senses;
use crate::worlds::home::{self, Goal, Verb};
use crate::worlds::keep::{self, castle};
use bitplan::{Activity, Agent, Search, Status};
use std::collections::BTreeSet;

type Home = Rig<home::Domain, Senses>;

fn visitor(room: keep::Room) -> Rig<keep::Domain, ()> {
    Rig::wanting(&keep::CASTLE, keep::Goal::Visit { room })
}

#[test]
fn a_door_that_fails_to_open_sends_it_to_the_window() {
    let mut rig = Home::wanting(&home::DEFAULT, Goal::Shelter);
    assert_eq!(rig.play(1, Status::Failure), "open_door");
    assert_eq!(rig.finish(), "climb_in");
}

#[test]
fn a_ban_ends() {
    let agent = Agent::new().with_goals([Goal::Shelter]).with_verbs([Verb::OpenDoor, Verb::WalkIn]);
    let mut rig = Home::new(&home::DEFAULT, agent);
    assert_eq!(rig.play(50, Status::Failure), "open_door");
    assert_eq!((rig.agent.activity(), rig.agent.searches()), (Activity::Stuck, 2));
    assert_eq!(rig.wait(1), "open_door");
}

#[test]
fn a_ban_covers_the_action_from_every_place() {
    let mut rig = visitor(castle::YARD);
    assert_eq!(rig.play(1, Status::Failure), "walk(Yard)");
    assert_eq!(rig.wait(10), "");
}

#[test]
fn replanning_during_eat_starts_eat_once() {
    for apple_is_gone in [false, true] {
        let mut rig = Home::wanting(&home::DEFAULT, Goal::Dine);
        rig.set(home::has_apple(), true);
        assert_eq!(rig.wait(1), "eat");
        rig.set(home::has_apple(), !apple_is_gone);
        rig.agent.invalidate();
        assert_eq!(rig.wait(3), "");
        assert_eq!((rig.agent.action(), rig.agent.searches()), (Some(home::Action::Eat), 2));
    }
}

#[test]
fn a_pick_up_that_destroys_its_own_target_still_finishes() {
    let mut rig = Home::wanting(&home::DEFAULT, Goal::Dine);
    rig.set(home::apple(), true);
    assert_eq!(rig.wait(1), "pick_up");
    rig.set(home::apple(), false);
    assert_eq!(rig.wait(3), "");
    rig.set(home::has_apple(), true);
    assert_eq!(rig.wait(3), "");
    rig.agent.report(Status::Success);
    assert_eq!(rig.wait(1), "eat");
    rig.set(home::fed(), true);
    assert_eq!((rig.wait(3).as_str(), rig.agent.searches()), ("", 1));
}

#[test]
fn a_number_that_the_game_changes_bit_by_bit_is_counted_once() {
    let mut rig = Home::wanting(&home::DEFAULT, home::coins().at_least(4));
    let mut log = Vec::new();
    for wood in 1..=10 {
        log.push(rig.wait(1));
        rig.set(home::wood(), wood);
        log.push(rig.wait(1));
        rig.agent.report(if wood % 5 == 0 { Status::Success } else { Status::Running });
    }
    assert_eq!(log.concat() + &rig.finish(), "chop(Oak)chop(Oak)sell");
    assert_eq!(rig.agent.searches(), 1);
}

#[test]
fn a_tree_moved_from_near_to_far_flips_the_choice() {
    let mut rig = Home::wanting(&home::DEFAULT, home::wood().at_least(5));
    assert_eq!(rig.wait(1), "chop(Oak)");
    rig.hooks.distances = [30, 9];
    rig.agent.invalidate();
    assert_eq!(rig.wait(1), "halt chop, chop(Pine)");
}

#[test]
fn a_hook_that_changes_its_answer_breaks_the_plan() {
    let mut rig = Home::wanting(&home::DEFAULT, home::rested().is(true));
    assert_eq!(rig.wait(3), "open_door");
    rig.hooks.bed_is_free = false;
    assert_eq!(rig.wait(1), "halt open_door");
}

#[test]
fn a_broken_plan_is_noticed_while_an_action_runs() {
    let mut rig = visitor(castle::ATTIC);
    assert_eq!(rig.wait(2), "walk(Stairs)");
    rig.set(keep::locked(castle::ATTIC), true);
    assert_eq!(rig.wait(1), "halt walk");
}

#[test]
fn needless_steps_are_skipped_without_a_search() {
    let mut rig = visitor(castle::VAULT);
    rig.set(keep::locked(castle::VAULT), true);
    assert_eq!(rig.play(1, Status::Success) + &rig.wait(1), "walk(Stairs)walk(Attic)");
    rig.set(keep::locked(castle::VAULT), false);
    assert_eq!(rig.finish(), "halt walk, walk(Hall), walk(Vault)");
    assert_eq!(rig.agent.searches(), 1);
}

#[test]
fn a_step_is_not_skipped_if_that_costs_more() {
    let mut rig = visitor(castle::YARD);
    rig.planner.set_search(Search::Cheapest);
    rig.set(keep::location(), castle::ATTIC);
    assert_eq!(rig.wait(1), "walk(Stairs)");
    rig.set(keep::locked(castle::STAIRS), true);
    assert_eq!(rig.wait(1), "");
    rig.set(keep::locked(castle::STAIRS), false);
    assert_eq!(rig.finish(), "walk(Hall), walk(Yard)");
}

#[test]
fn a_goal_that_someone_else_meets_halts_the_action() {
    let mut rig = Home::wanting(&home::DEFAULT, Goal::Rest);
    assert_eq!(rig.wait(1), "open_door");
    rig.set(home::rested(), true);
    assert_eq!(rig.wait(1), "halt open_door");
}

#[test]
fn an_uninterruptible_action_runs_to_its_end() {
    let agent = Agent::new().with_goals([Goal::Dine, Goal::Rest]).with_uninterruptible([Verb::OpenDoor]);
    let mut rig = Home::new(&home::DEFAULT, agent);
    assert_eq!(rig.wait(1), "open_door");
    rig.set(home::apple(), true);
    assert_eq!(rig.wait(5), "");
    assert_eq!(rig.finish(), "pick_up, eat, walk_in, sleep");
}

#[test]
fn each_agent_has_its_own_verbs() {
    let mut rig = Home::wanting(&home::DEFAULT, Goal::Shelter);
    assert_eq!(rig.wait(1), "open_door");
    rig.agent.set_allowed(Verb::WalkIn, false);
    assert_eq!(rig.wait(1), "halt open_door, climb_in");
    rig.agent.set_allowed(Verb::ClimbIn, false);
    assert_eq!(rig.wait(1), "halt climb_in");
    rig.agent.set_allowed(Verb::WalkIn, true);
    assert_eq!(rig.wait(1), "open_door");
}

#[test]
fn seeds_give_every_valid_order_and_the_same_one_twice() {
    let story = |seed| {
        let goal = home::fed().is(true).and(home::inside().is(true));
        let mut rig = Home::new(&home::DEFAULT, Agent::new().with_goals([&goal]).with_random_order(seed));
        rig.set(home::apple(), true);
        let story = rig.finish();
        assert!(rig.state.holds(&goal, &mut ()) && rig.agent.searches() == 1);
        story
    };
    assert_eq!((0..200).map(story).collect::<BTreeSet<_>>().len(), 6);
    assert_eq!(story(7), story(7));
}
