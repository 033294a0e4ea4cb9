//! A fast plan makes the choices that the cheapest does. Each task has a first plan that no reordering can mend.

use bitplan::__private::{Progress, Searcher, Settings};
use bitplan_tests::games::{self, least_cost};
use bitplan_tests::problem::Problem;
use bitplan_tests::statistics::geometric_mean;

/// Asserts that the fast plan has this verb, and is within a tenth of what Dijkstra's search finds.
#[track_caller]
fn assert_chooses(verb: &str, domain: &str) {
    let (problem, searcher) = (Problem::from_rust(domain), &mut Searcher::default());
    assert_eq!(problem.search(searcher, Settings::default(), 5_000), Progress::Found);
    let (tables, plan) = (problem.tables(), searcher.best().operators);
    let verbs = plan.iter().map(|step| tables.names().verbs.get(tables.operators().rows.get(step.0).0));
    let verbs: Vec<_> = verbs.collect();
    assert!(verbs.contains(&verb), "{verbs:?}");
    let cost = problem.validate(plan);
    let least = least_cost(&problem, cost + 1, usize::MAX).unwrap();
    assert!(10 * cost <= 11 * least, "{cost} against {least}: {verbs:?}");
}

#[test]
fn it_works_toward_an_upgrade_that_is_several_idle_steps_away() {
    assert_chooses(
        "forge",
        "domain! {
            mod m;
            type Place = [Camp, Bog, Smithy, Cliff];
            var at: Place;
            var lumps: 0..=4;
            var pick;
            var rock: 0..=60;
            verb go(to: Place) { pre: at != to; effect: at = to; cost: 6; }
            verb dredge { pre: at == Bog; effect: lumps += 1; cost: 2; }
            verb forge { pre: at == Smithy, !pick; effect: lumps -= 3, pick; cost: 4; }
            verb hew { pre: at == Cliff; effect: rock += if pick { 6 } else { 1 }; cost: 3; }
            goal g { want: rock >= 36; }
        }",
    );
}

#[test]
fn it_buys_what_makes_every_walk_cheaper() {
    assert_chooses(
        "buy_skis",
        "domain! {
            mod m;
            type Place = [Lodge, Shop, A, B, C, D];
            type Post: Place = [A, B, C, D];
            var at: Place;
            var skis;
            var served(Post);
            verb go(to: Place) { pre: at != to; effect: at = to; cost: if skis { 4 } else { 20 }; }
            verb buy_skis { pre: at == Shop; effect: skis; cost: 10; }
            verb serve(post: Post) { pre: at == post; effect: served(post); }
            goal g { want: all(|post: Post| served(post)); }
        }",
    );
}

#[test]
fn it_gives_the_work_to_the_one_who_can_carry_it_all() {
    assert_chooses(
        "pack",
        "domain! {
            mod m;
            type Place = [Barn, Field, Pond];
            var boy: Place;
            var mule: Place;
            var in_arms: 0..=1;
            var in_panniers: 0..=6;
            var stored: 0..=9;
            verb run(to: Place) { pre: boy != to; effect: boy = to; cost: 5; }
            verb plod(to: Place) { pre: mule != to; effect: mule = to; cost: 9; }
            verb lift { pre: boy == Field; effect: in_arms += 1; }
            verb pack { pre: mule == Field; effect: in_panniers += 1; }
            verb drop { pre: boy == Barn; effect: in_arms -= 1, stored += 1; }
            verb unpack { pre: mule == Barn; effect: in_panniers -= 1, stored += 1; }
            goal g { want: stored >= 6; }
            init: mule = Pond;
        }",
    );
}

#[test]
fn it_fetches_a_vehicle_and_gets_out_for_each_errand() {
    assert_chooses(
        "drive",
        "domain! {
            mod m;
            type Place = [Home, Garage, A, B, C, D];
            type House: Place = [A, B, C, D];
            var at: Place;
            var van: Place;
            var aboard;
            var visited(House);
            verb walk(to: Place) { pre: at != to, !aboard; effect: at = to; cost: 20; }
            verb drive(from: Place, to: Place) { pre: at == from, van == from, aboard, from != to; effect: at = to, van = to; cost: 3; }
            verb get_in(place: Place) { pre: at == place, van == place, !aboard; effect: aboard; }
            verb get_out { pre: aboard; effect: !aboard; }
            verb knock(house: House) { pre: at == house, !aboard; effect: visited(house); }
            goal g { want: all(|house: House| visited(house)); }
            init: van = Garage;
        }",
    );
}

#[test]
fn it_finds_the_places_of_facts_that_hold_one() {
    assert_chooses(
        "take_tray",
        "domain! {
            mod m;
            type Place = [Sink, Pantry, Table];
            type Cup = [A, B, C, D];
            var at: Place;
            var lies(Cup): Place;
            var held(Cup);
            var load: 0..=4;
            var tray;
            verb go(to: Place) { pre: at != to; effect: at = to; cost: 10; }
            verb take_tray { pre: at == Pantry; effect: tray; }
            verb take(cup: Cup) { pre: lies(cup) == at, !held(cup), load == 0 || tray; effect: held(cup), load += 1; }
            verb put(cup: Cup) { pre: held(cup); effect: !held(cup), lies(cup) = at, load -= 1; }
            goal g { want: all(|cup: Cup| lies(cup) == Sink); }
            init: lies(A) = Table, lies(B) = Table, lies(C) = Table, lies(D) = Table;
        }",
    );
}

/// Work is counted, so these figures are the same on every machine.
#[test]
fn fast_plans_of_the_suite_are_near_the_best_known_within_their_work() {
    let searcher = &mut Searcher::default();
    let tasks = games::suite().into_iter().filter(|task| task.game.is_tuned && task.step <= 2);
    let excess = tasks.map(|task| {
        let problem = task.game.compile(&task.problem());
        assert_eq!(problem.search(searcher, Settings::default(), 5_000), Progress::Found, "{}", task.name());
        problem.validate(searcher.best().operators) as f64 / task.best_known as f64
    });
    let mean = geometric_mean(excess);
    assert!(mean <= 1.1, "{mean}");
}
