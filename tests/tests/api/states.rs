//! Reading, writing and predicting.

use crate::fixtures::heist::{self, Action, Fact, Goal, Loot, MUSEUM, Room, Thing, Tool, Verb, museum::*};
use bitplan::{ErrorKind, Instance, Object, Value};
use std::collections::HashSet;

#[test]
fn every_kind_of_fact_reads_what_was_written() {
    let mut state = MUSEUM.initial_state();
    assert_eq!((state.get(heist::location()), state.get(heist::stamina())), (LOBBY, 1));
    assert_eq!(state.get(heist::lies_in(Tool::Crowbar)), Some(SHOP));
    assert!(state.get(heist::door(LOBBY, SHOP)) && !state.get(heist::door(VAULT, SHOP)));

    state.set(heist::location(), VAULT).unwrap();
    state.set(heist::stamina(), 9).unwrap();
    state.set(heist::lies_in(CROWN), None).unwrap();
    state.set(heist::lies_in(COIN), GALLERY).unwrap();
    state.set_value(Fact::Barred(SHOP), true).unwrap();
    assert_eq!(state.value(Fact::Location), Value::from(VAULT));
    assert_eq!(state.value(Fact::Stamina), Value::Integer(9));
    assert_eq!([CROWN, COIN].map(|loot| state.get(heist::lies_in(loot))), [None, Some(GALLERY)]);
    assert!(state.get(heist::barred(SHOP)));
}

#[test]
fn a_fact_without_bits_takes_only_its_compiled_value() {
    let mut state = MUSEUM.initial_state();
    assert!(!state.can_set(Fact::Carrying(FAKE.into())) && state.can_set(Fact::Barred(LOBBY)));
    state.set(heist::carrying(FAKE), false).unwrap();
    state.set(heist::door(LOBBY, SHOP), true).unwrap();

    for (key, name) in
        [(heist::carrying(FAKE), "`carrying(Fake)`"), (heist::door(VAULT, SHOP), "`door(Vault, Shop)`")]
    {
        let error = state.set(key, true).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NotSensed);
        assert!(error.to_string().contains(name) && error.to_string().contains("`sensed`"), "{error}");
    }
    assert_eq!(state, MUSEUM.initial_state());
}

#[test]
fn bad_values_and_foreign_objects_are_refused() {
    let mut state = MUSEUM.initial_state();
    let error = state.set(heist::stamina(), 10).unwrap_err();
    assert!(error.to_string().contains("`stamina` to 10") && error.to_string().contains("0..=9"), "{error}");
    for (fact, value) in
        [(Fact::Stamina, true.into()), (Fact::Location, Value::Object(None)), (Fact::Stamina, (-1).into())]
    {
        assert_eq!(state.set_value(fact, value).unwrap_err().kind(), ErrorKind::OutOfRange);
    }

    let attic: Room = state.to_builder().add("Attic").unwrap();
    assert_eq!(state.set(heist::barred(attic), false).unwrap_err().kind(), ErrorKind::UnknownObject);
    assert_eq!(state.set(heist::location(), attic).unwrap_err().kind(), ErrorKind::UnknownObject);
    assert_eq!(state.set_value(Fact::Location, CROWN).unwrap_err().kind(), ErrorKind::UnknownObject);
    assert!(!state.get(heist::barred(attic)) && MUSEUM.name_of(attic).is_none());
    assert_eq!(state, MUSEUM.initial_state());
}

#[test]
fn actions_predict_and_refuse() {
    let mut state = MUSEUM.initial_state();
    let actions: Vec<_> =
        state.applicable_actions(&mut ()).map(|action| MUSEUM.display(action).to_string()).collect();
    assert_eq!(actions, ["sneak(Shop)", "sneak(Gallery)", "take(Torch)", "take(Coin)", "rest"]);

    let error = state.apply(Action::Sneak { to: VAULT }, &mut ()).unwrap_err();
    assert_eq!(error.to_string(), "`sneak(Vault)` is not applicable in this state");
    assert_eq!(state.apply(Action::Take { thing: COIN.into() }, &mut ()), Ok(1));
    assert_eq!(state.apply(Action::Sneak { to: SHOP }, &mut ()), Ok(2));
    assert!(
        state.holds(Goal::Steal { loot: COIN }, &mut ()) && !state.holds(Goal::Steal { loot: FAKE }, &mut ())
    );
    assert!(state.holds(heist::location().is(SHOP).and(heist::stamina().below(2)), &mut ()));

    state.set(heist::stamina(), 7).unwrap();
    assert!(!state.is_applicable(Action::Rest, &mut ()));
}

#[test]
fn the_best_action_follows_utility() {
    struct Worth(f32, f32);
    impl heist::Hooks for Worth {
        fn worth(&mut self, thing: Thing) -> f32 {
            if thing == Thing::Torch { self.0 } else { self.1 }
        }
    }
    let best = |mut worth: Worth| MUSEUM.initial_state().best_action(&mut worth as &mut dyn heist::Hooks);
    assert_eq!(best(Worth(2.0, 1.0)), Some(Action::Take { thing: Thing::Torch }));
    assert_eq!(best(Worth(2.0, 3.0)), Some(Action::Take { thing: COIN.into() }));
    assert_eq!(best(Worth(f32::NAN, -1.0)), Some(Action::Rest), "the cheapest of those worth zero");
}

#[test]
fn objects_convert_and_have_names() {
    assert_eq!(Tool::try_from(Thing::from(Tool::Torch)), Ok(Tool::Torch));
    assert!(Tool::try_from(Thing::from(CROWN)).is_err());
    assert_eq!(MUSEUM.cast::<Loot>(Thing::from(CROWN)), Some(CROWN));
    assert_eq!(MUSEUM.cast::<Loot>(Tool::Torch.id()), None);
    assert_eq!(MUSEUM.objects::<Thing>().len(), 5);
    assert_eq!((MUSEUM.object("Vault"), MUSEUM.object::<Room>("Crown")), (Some(VAULT), None));
    assert_eq!((MUSEUM.name(), MUSEUM.name_of(COIN)), ("museum", Some("Coin")));
    assert_eq!(MUSEUM.goals().collect::<Vec<_>>(), [CROWN, COIN].map(|loot| Goal::Steal { loot }));

    let take = Action::Take { thing: Thing::Torch };
    assert_eq!(format!("{take} {take:?} {}", take.verb()), "take(Torch) Take { thing: Torch } take");
    assert_eq!(Verb::ALL.map(Verb::name), ["sneak", "take", "pry", "rest"]);
}

#[test]
fn states_print_by_name_and_compare_by_value() {
    let (start, mut rested) = (MUSEUM.initial_state(), MUSEUM.initial_state());
    let text = format!("{start:?}");
    assert!(text.starts_with("{barred(Vault), location = Lobby, lies_in(Crowbar) = Shop,"), "{text}");
    assert!(start.facts().all(|(fact, value)| start.value(fact) == value && start.can_set(fact)));

    rested.apply(Action::Rest, &mut ()).unwrap();
    assert_eq!(HashSet::from([start.clone(), rested, start]).len(), 2);
}
