//! Agents whose level changes under them.

use crate::rig::Rig;
use crate::worlds::keep::{self, Action, Goal, castle};
use bitplan::Status;

type Keep = Rig<keep::Domain, ()>;

/// Adds a room, which renumbers bits and operators.
fn with_cellar(state: &keep::State) -> keep::LevelBuilder {
    let mut builder = state.to_builder();
    let cellar: keep::Room = builder.add("Cellar").unwrap();
    for room in [castle::HALL, castle::STAIRS] {
        builder.set(keep::joins(room, cellar), true).unwrap();
        builder.set(keep::joins(cellar, room), true).unwrap();
    }
    builder
}

#[test]
fn the_plan_and_the_running_action_carry_on() {
    let mut rig = Keep::wanting(&keep::CASTLE, Goal::Heal);
    assert_eq!(rig.wait(1), "walk(Stairs)");
    rig.state = with_cellar(&rig.state).build().unwrap().initial_state();
    assert_eq!(rig.finish(), "use_kit(Near)");
    assert_eq!(rig.agent.searches(), 1);
}

#[test]
fn a_removed_object_breaks_the_plan_and_a_ban_lasts() {
    let mut rig = Keep::wanting(&keep::CASTLE, Goal::Heal);
    assert_eq!(rig.wait(1), "walk(Stairs)");
    let mut builder = with_cellar(&rig.state);
    builder.remove(castle::NEAR).unwrap();
    rig.state = builder.build().unwrap().initial_state();
    assert_eq!(rig.play(1, Status::Failure), "");
    rig.state = rig.state.to_builder().build().unwrap().initial_state();
    assert_eq!(rig.wait(5), "");
    assert_eq!(rig.wait(50), "walk(Stairs)");
    assert_eq!(rig.agent.upcoming().last(), Some(Action::UseKit { kit: castle::FAR }));
}

#[test]
fn an_action_that_removes_its_own_object_finishes() {
    let mut rig = Keep::wanting(&keep::CASTLE, Goal::Heal);
    rig.set(keep::location(), castle::STAIRS);
    assert_eq!(rig.wait(1), "use_kit(Near)");
    let mut builder = rig.state.to_builder();
    builder.remove(castle::NEAR).unwrap();
    rig.state = builder.build().unwrap().initial_state();
    assert_eq!((rig.wait(3).as_str(), rig.agent.searches()), ("", 1));
}

#[test]
fn in_another_level_it_starts_afresh() {
    let mut rig = Keep::wanting(&keep::CASTLE, Goal::Heal);
    assert_eq!(rig.wait(1), "walk(Stairs)");
    rig.state = keep::HUT.initial_state();
    assert_eq!(rig.finish(), "halt walk, walk(Loft), use_kit(Spare)");
}
