//! Shared facts.

use crate::town::*;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bitplan_bevy::BitplanSystems;
use market::Stall;

#[test]
fn a_write_through_one_character_or_the_crowd_reaches_everybody() {
    let mut app = app();
    let [player, other] = [spawn(&mut app, ()), spawn(&mut app, porter())];
    beliefs(&mut app, player).set(market::alarm(), true).unwrap();
    beliefs(&mut app, player).set(market::stock(), 2).unwrap();
    beliefs(&mut app, player).set(market::fed(), true).unwrap();
    crowd(&mut app).set_shared(market::open(), Some(Stall::West)).unwrap();
    run(&mut app, 1);
    for character in [player, other] {
        let beliefs = beliefs(&mut app, character);
        assert!(beliefs.get(market::alarm()));
        assert_eq!(beliefs.get(market::stock()), 2);
        assert_eq!(beliefs.get(market::open()), Some(Stall::West));
        assert_eq!(beliefs.get(market::fed()), character == player);
    }
}

#[test]
fn parallel_writes_all_count_and_claims_keep_them_in_range() {
    for (diners, left) in [(2, 3), (8, 0)] {
        let mut app = app();
        let diners: Vec<_> = (0..diners).map(|_| spawn(&mut app, (diner(), Quick))).collect();
        run(&mut app, 1);
        assert_eq!(stock(&app), left);
        run(&mut app, 3);
        let fed = diners.iter().filter(|diner| beliefs(&mut app, **diner).get(market::fed())).count();
        assert_eq!(fed as i32, 5 - left);
        assert_eq!(beliefs(&mut app, diners[0]).get(market::stock()), left);
    }
}

#[test]
fn changes_are_added_up_before_the_range_stops_them() {
    for (values, sum) in [([0, 1, 9], 0), ([9, 9, 1], 9), ([9, 1, 5], 5), ([0, 0, 5], 0), ([9, 8, 5], 9)] {
        let mut app = app();
        let characters = values.map(|_| spawn(&mut app, ()));
        for (character, value) in characters.into_iter().zip(values) {
            beliefs(&mut app, character).set(market::stock(), value).unwrap();
        }
        run(&mut app, 1);
        assert_eq!(stock(&app), sum, "{values:?}");
        assert_eq!(characters.map(|character| beliefs(&mut app, character).get(market::stock())), [sum; 3]);
    }
}

#[test]
fn a_number_that_all_sense_is_no_sum() {
    let mut app = app();
    let sense = |mut characters: Query<&mut Beliefs>| {
        for mut beliefs in &mut characters {
            beliefs.set(market::stock(), 4).unwrap();
        }
    };
    app.add_systems(Update, sense.in_set(BitplanSystems::Sense));
    for _ in 0..3 {
        spawn(&mut app, porter());
    }
    run(&mut app, 1);
    assert_eq!(stock(&app), 4);
}

#[test]
fn actions_that_end_during_sense_all_count() {
    let mut app = app();
    let act = |mut characters: Query<(&mut Brain, &mut Beliefs)>| {
        for (mut brain, mut beliefs) in &mut characters {
            finish(&mut brain, &mut beliefs);
        }
    };
    app.add_systems(Update, act.in_set(BitplanSystems::Sense));
    spawn(&mut app, diner());
    spawn(&mut app, diner());
    run(&mut app, 3);
    assert_eq!(stock(&app), 3);
}

#[test]
fn of_two_values_the_later_characters_stands_in_any_archetype() {
    for moved in 0..2 {
        let mut app = app();
        let characters = [(); 2].map(|()| spawn(&mut app, ()));
        app.world_mut().entity_mut(characters[moved]).insert(Quick);
        beliefs(&mut app, characters[0]).set(market::open(), Some(Stall::East)).unwrap();
        beliefs(&mut app, characters[1]).set(market::open(), Some(Stall::West)).unwrap();
        run(&mut app, 1);
        assert_eq!(beliefs(&mut app, characters[0]).get(market::open()), Some(Stall::West));
    }
}

#[test]
fn the_last_write_of_a_despawned_character_counts_and_a_newcomer_resets_nothing() {
    let mut app = app();
    let thief = spawn(&mut app, ());
    beliefs(&mut app, thief).apply(Action::Eat, &mut ()).unwrap();
    app.world_mut().despawn(thief);
    let newcomer = spawn(&mut app, ());
    assert_eq!(beliefs(&mut app, newcomer).get(market::stock()), 4);
    run(&mut app, 1);
    assert_eq!(stock(&app), 4);
}

#[test]
fn sync_lets_a_system_see_that_the_last_one_is_gone() {
    let mut app = app();
    app.insert_resource(Crowd::new(&market::DEFAULT));
    let characters = [(); 7].map(|()| spawn(&mut app, ()));
    let grab = |mut characters: Query<(Entity, &mut Beliefs)>, mut crowd: ResMut<Crowd>| {
        for (entity, mut beliefs) in &mut characters {
            crowd.sync(entity, &mut beliefs);
            _ = beliefs.apply(Action::Eat, &mut ());
            crowd.sync(entity, &mut beliefs);
        }
    };
    app.add_systems(Update, grab.in_set(BitplanSystems::Act));
    run(&mut app, 1);
    assert_eq!(characters.iter().filter(|diner| beliefs(&mut app, **diner).get(market::fed())).count(), 5);
    assert_eq!(stock(&app), 0);
}

#[test]
fn beliefs_are_untouched_while_nothing_shared_changes() {
    let mut app = app();
    let character = spawn(&mut app, diner());
    run(&mut app, 1);
    let before = beliefs(&mut app, character).last_changed();
    run(&mut app, 3);
    assert_eq!(beliefs(&mut app, character).last_changed(), before);
}

#[test]
fn characters_join_a_crowd_that_replaces_theirs() {
    let mut app = app();
    let character = spawn(&mut app, diner());
    crowd(&mut app).set_shared(market::stock(), 1).unwrap();
    run(&mut app, 1);
    app.world_mut().remove_resource::<Crowd>();
    run(&mut app, 2);
    assert_eq!(stock(&app), 1);
    app.insert_resource(Crowd::new(&market::DEFAULT));
    run(&mut app, 1);
    assert_eq!(beliefs(&mut app, character).get(market::stock()), 5);
    assert_eq!(action(&app, character), Some(Action::Eat));
}
