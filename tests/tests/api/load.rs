//! Levels made in play.

use crate::fixtures::heist::{self, Action, Goal, LevelBuilder, Loot, MUSEUM, Room, Tool, museum::*};
use crate::fixtures::maps;
use crate::reaches;
use bitplan::{ErrorKind, Planner};

#[test]
fn regrounding_keeps_ids_and_the_state() {
    let mut state = MUSEUM.initial_state();
    for action in [Action::Take { thing: COIN.into() }, Action::Sneak { to: SHOP }, Action::Rest] {
        state.apply(action, &mut ()).unwrap();
    }
    let mut builder = state.to_builder();
    let (attic, ring): (Room, Loot) = (builder.add("Attic").unwrap(), builder.add("Ring").unwrap());
    builder.set(heist::door(SHOP, attic), true).unwrap();
    builder.set(heist::lies_in(ring), attic).unwrap();
    builder.remove(VAULT).unwrap();
    let level = builder.build().unwrap();

    let start = level.initial_state();
    assert!(level.objects::<Room>().eq([LOBBY, SHOP, GALLERY, attic]) && level.name_of(VAULT).is_none());
    assert_eq!((start.get(heist::location()), start.get(heist::stamina())), (SHOP, 4));
    assert!(start.get(heist::carrying(COIN)) && start.get(heist::lies_in(CROWN)).is_none());
    let mut planner = Planner::new();
    assert_eq!(
        planner.plan(&start, Goal::Steal { loot: ring }, &mut ()).unwrap().to_string(),
        "sneak(Attic)\ntake(Ring)"
    );

    let mut again = start.to_builder();
    assert_ne!(again.add::<Room>("Vault").unwrap(), VAULT, "an id is never used again");
    assert_eq!(again.build().unwrap().object("Ring"), Some(ring));
}

#[test]
fn other_characters_carry_their_states_over() {
    let mut other = MUSEUM.initial_state();
    other.apply(Action::Take { thing: Tool::Torch.into() }, &mut ()).unwrap();
    let mut builder = MUSEUM.initial_state().to_builder();
    builder.remove(COIN).unwrap();
    builder.set(heist::door(LOBBY, GALLERY), false).unwrap();
    let level = builder.build().unwrap();

    let carried = other.carry_over(&level).unwrap();
    assert!(carried.get(heist::carrying(Tool::Torch)) && !carried.get(heist::door(LOBBY, GALLERY)));
    let (goal, mut planner) = (Goal::Steal { loot: CROWN }, Planner::new());
    assert!(reaches(&carried, &planner.plan(&carried, goal, &mut ()).unwrap(), goal, &mut ()));
}

#[test]
fn errors_name_their_cause() {
    let refused = |error: bitplan::Error, kind, text: &str| {
        assert!(error.kind() == kind && error.to_string().contains(text), "{error:?}");
    };
    let mut builder = LevelBuilder::new("empty");
    refused(builder.build().unwrap_err(), ErrorKind::MissingObject, "`location`");
    refused(builder.add::<Room>("Torch").unwrap_err(), ErrorKind::DuplicateName, "`Torch`");
    refused(builder.remove(Tool::Torch).unwrap_err(), ErrorKind::NotRemovable, "`Torch`");
    refused(builder.remove(VAULT).unwrap_err(), ErrorKind::UnknownObject, "does not have it");
    refused(builder.set(heist::barred(VAULT), true).unwrap_err(), ErrorKind::UnknownObject, "`barred(");
    refused(builder.set(heist::stamina(), 10).unwrap_err(), ErrorKind::OutOfRange, "0..=9");

    let mut builder = MUSEUM.initial_state().to_builder();
    builder.remove(LOBBY).unwrap();
    refused(builder.build().unwrap_err(), ErrorKind::MissingObject, "`location` holds `Lobby`");
    builder.set(heist::location(), SHOP).unwrap();
    builder.build().unwrap();
    builder.set_ground_limit(2);
    refused(builder.build().unwrap_err(), ErrorKind::TooLarge, "set_ground_limit");
}

#[test]
fn an_unset_fact_does_not_slip_to_the_next_object() {
    let mut builder = LevelBuilder::new("two rooms");
    let [first, _] = ["first", "second"].map(|name| builder.add::<Room>(name).unwrap());
    assert_eq!(builder.build().unwrap().initial_state().get(heist::location()), first);
    builder.remove(first).unwrap();
    assert_eq!(builder.build().unwrap_err().kind(), ErrorKind::MissingObject);
}

#[test]
fn a_level_goal_lasts_until_its_object_is_removed() {
    let mut builder = maps::MUSEUM.initial_state().to_builder();
    builder.remove(maps::museum::COIN).unwrap();
    assert!(builder.build().unwrap().goal().is_some());
    builder.remove(maps::museum::CROWN).unwrap();
    assert!(builder.build().unwrap().goal().is_none());
}
