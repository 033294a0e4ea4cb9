//! Goals, hooks, budgets and the memory cap.

use crate::fixtures::heist::{self, Action, Goal, MUSEUM, Room, Tool, museum::*};
use crate::fixtures::maps;
use crate::{SEARCHES, reaches};
use bitplan::{Condition, Cost, NoPlan, Planner, Search};
use bitplan_simplefps::levels::A10_N100;

const CROWN_JEWEL: Goal = Goal::Steal { loot: CROWN };

#[test]
fn every_search_finds_a_plan_or_proves_that_there_is_none() {
    let state = MUSEUM.initial_state();
    for search in SEARCHES {
        let mut planner = Planner::new().with_search(search);
        let plan = planner.plan(&state, CROWN_JEWEL, &mut ()).unwrap().into_owned();
        assert_eq!(planner.plan(&state, Goal::Steal { loot: FAKE }, &mut ()), Err(NoPlan::Impossible));
        assert!(reaches(&state, &plan, CROWN_JEWEL, &mut ()) && !plan.is_partial());
        // Three rooms at two each, two things taken, a rest and the bars.
        assert!(search == Search::Fast || (plan.cost(), plan.is_cheapest()) == (10, true));
        assert!(planner.plan(&state, Condition::default(), &mut ()).unwrap().is_empty());
    }
}

#[test]
fn goals_built_at_run_time_are_planned_for() {
    let state = MUSEUM.initial_state();
    let possible = [
        heist::stamina().at_least(7).and(heist::carrying(Tool::Crowbar).is(true)),
        heist::stamina().at_most(0).and(heist::location().is_not(GALLERY)),
        heist::lies_in(COIN).is(None).and(heist::stamina().above(1)),
        [COIN, CROWN].map(|loot| heist::carrying(loot).is(true)).into_iter().collect(),
    ];
    let impossible = [
        heist::stamina().above(9),
        heist::location().is(SHOP).and(heist::location().is(LOBBY)),
        heist::door(VAULT, LOBBY).is(true),
        heist::carrying(CROWN).is(true).and(heist::location().is(LOBBY)),
        Condition::equals(heist::Fact::Stamina, true),
    ];
    for search in SEARCHES {
        let mut planner = Planner::new().with_search(search);
        for goal in &possible {
            assert!(
                reaches(&state, &planner.plan(&state, goal, &mut ()).unwrap(), goal, &mut ()),
                "{goal:?}"
            );
        }
        for goal in &impossible {
            assert_eq!(planner.plan(&state, goal, &mut ()), Err(NoPlan::Impossible), "{goal:?}");
        }
    }
}

#[derive(Default)]
struct Museum {
    lit: Option<Room>,
    asked: Vec<(Room, Room)>,
}

impl heist::Hooks for Museum {
    fn distance(&mut self, from: Room, to: Room) -> Cost {
        assert!(!self.asked.contains(&(from, to)), "asked twice in one search");
        self.asked.push((from, to));
        if (from, to) == (LOBBY, GALLERY) { 50 } else { 1 }
    }

    fn is_dark(&mut self, room: Room) -> bool {
        self.lit != Some(room)
    }
}

#[test]
fn hooks_steer_each_search_afresh() {
    let (state, goal) = (MUSEUM.initial_state(), heist::location().is(GALLERY));
    let mut planner = Planner::new().with_search(Search::Cheapest);
    let plan = planner.plan(&state, &goal, &mut Museum::default()).unwrap();
    assert!(plan.into_iter().rev().eq([GALLERY, SHOP].map(|to| Action::Sneak { to })));

    let plan = planner.plan(&state, &goal, &mut Museum { lit: Some(SHOP), ..Museum::default() }).unwrap();
    assert_eq!((plan.first(), plan.cost()), (Some(Action::Sneak { to: GALLERY }), 50));
}

#[test]
fn slices_of_one_unit_give_the_same_plan_and_executable_partial_plans() {
    let state = MUSEUM.initial_state();
    for search in SEARCHES {
        let mut planner = Planner::new().with_search(search);
        let whole = planner.plan(&state, CROWN_JEWEL, &mut ()).unwrap().into_owned();
        planner.start(&state, CROWN_JEWEL);
        assert!(planner.best_so_far(&MUSEUM).unwrap().is_partial());
        while planner.resume(&MUSEUM, &mut (), 1) == Err(NoPlan::Paused) {
            let best = planner.best_so_far(&MUSEUM).unwrap();
            assert!(reaches(&state, &best, CROWN_JEWEL, &mut ()) || best.is_partial());
        }
        assert_eq!(planner.resume(&MUSEUM, &mut (), 1), Ok(whole));
    }
}

#[test]
fn a_search_resumes_only_in_its_own_level() {
    let mut planner = Planner::new();
    assert_eq!(planner.resume(&MUSEUM, &mut (), 10), Err(NoPlan::NotStarted));
    planner.start(&MUSEUM.initial_state(), CROWN_JEWEL);
    assert_eq!(planner.resume(&maps::MUSEUM, &mut (), 10), Err(NoPlan::NotStarted));
    assert_eq!(planner.resume(&A10_N100, &mut (), 10), Err(NoPlan::NotStarted));
    assert!(planner.best_so_far(&A10_N100).is_none());
    assert!(planner.resume(&MUSEUM.clone(), &mut (), u64::MAX).is_ok());
}

#[test]
fn the_memory_cap_is_not_mistaken_for_a_proof() {
    let mut planner = Planner::new().with_search(Search::Cheapest).with_memory_cap(1024);
    let state = A10_N100.initial_state();
    assert_eq!(planner.plan(&state, bitplan_simplefps::Goal::G4, &mut ()), Err(NoPlan::OutOfMemory));
}

#[test]
fn a_level_without_its_own_goal_never_meets_one() {
    assert_eq!(MUSEUM.goal(), None);
    let goal = maps::MUSEUM.goal().unwrap();
    assert_eq!(Planner::new().plan(&MUSEUM.initial_state(), goal, &mut ()), Err(NoPlan::Impossible));
}

#[test]
fn threads_share_a_level() {
    let plan = |mut planner: Planner| {
        planner.plan(&MUSEUM.initial_state(), CROWN_JEWEL, &mut ()).map(|plan| plan.into_owned())
    };
    let planner = Planner::new();
    assert_eq!(std::thread::spawn(move || plan(planner)).join().unwrap(), plan(Planner::new()));
}
