//! The levels that `bitplan-simplefps` ships.

use crate::reaches;
use bitplan::{NoPlan, Planner};
use bitplan_simplefps::{self as fps, Area, Goal, LEVELS, Player, Verb, Waypoint, levels};

#[test]
fn every_goal_has_a_plan_in_every_level() {
    assert_eq!((LEVELS.len(), Verb::ALL.len()), (9, 17));
    let mut planner = Planner::new();
    for level in LEVELS {
        let state = level.initial_state();
        for goal in [Goal::G1, Goal::G2, Goal::G3, Goal::G4] {
            assert!(
                reaches(&state, &planner.plan(&state, goal, &mut ()).unwrap(), goal, &mut ()),
                "{level:?} {goal}"
            );
        }
    }
}

#[test]
fn the_largest_level_has_small_tables() {
    assert!(levels::A10_N100.table_bytes() <= 256 << 10 && levels::A10_N100.operator_count() <= 4_600);
}

/// A level that was ground from the changed state is pruned for it, so it must agree with the static one.
#[test]
fn a_game_can_change_any_door_light_and_the_players_area() {
    let (level, mut random) = (&levels::A5_N10, fastrand::Rng::with_seed(7));
    let areas: Vec<Area> = level.objects().collect();
    let (mut planner, mut outcomes) = (Planner::new(), [0, 0]);
    for _ in 0..40 {
        let mut state = level.initial_state();
        level
            .objects::<Waypoint>()
            .try_for_each(|door| fps::set_locked(&mut state, door, random.u8(..4) == 0))
            .unwrap();
        areas.iter().try_for_each(|area| fps::set_light(&mut state, *area, random.bool())).unwrap();
        let player: Player = level.objects().next().unwrap();
        fps::move_player(&mut state, player, areas[random.usize(..areas.len())]).unwrap();

        let regrounded = state.to_builder().build().unwrap().initial_state();
        let expected = planner.plan(&regrounded, Goal::G1, &mut ()).map(|_| true);
        let found = planner
            .plan(&state, Goal::G1, &mut ())
            .map(|plan| reaches(&regrounded, &plan, Goal::G1, &mut ()));
        assert_eq!(found, expected, "{state:?}");
        outcomes[usize::from(found == Err(NoPlan::Impossible))] += 1;
    }
    assert!(outcomes.iter().all(|count| *count > 0), "{outcomes:?}");
}
