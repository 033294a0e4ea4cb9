//! Numbers that are places or times, and near misses in which the place cannot matter.

use bitplan::__private::{Progress, Searcher, Settings};
use bitplan::Search;
use bitplan_tables::replay::{Defaults, Replay};
use bitplan_tests::brute_force::Reachable;
use bitplan_tests::problem::Problem;
use bitplan_tests::tuning::random_tuning;
use fastrand::Rng;

pub fn names(prefix: &str, count: usize) -> String {
    Vec::from_iter((0..count).map(|index| format!("{prefix}{index}"))).join(", ")
}

pub fn problem(items: &str) -> Problem {
    Problem::from_rust(&format!("bitplan::domain! {{ #[allow(warnings)] mod m; {items} }}"))
}

/// The cost of a plan, which has been replayed, or `None` for a proof. And the work.
pub fn solve_with(problem: &Problem, settings: Settings) -> (Option<u64>, u64) {
    let searcher = &mut Searcher::default();
    let cost = match problem.search(searcher, settings, 100_000) {
        Progress::Found => Some(problem.validate(searcher.best().operators)),
        Progress::Impossible => None,
        other => panic!("{other:?}"),
    };
    assert!(cost.is_none_or(|cost| cost == searcher.best().cost));
    (cost, searcher.work())
}

pub fn solve(items: &str) -> (Option<u64>, u64) {
    solve_with(&problem(items), Settings::default())
}

#[test]
fn a_place_that_is_a_number_is_visited_in_order() {
    for floors in [8, 16, 50] {
        let (cost, work) = solve(&format!(
            "var floor: 0..{floors}; var served(0..{floors});
             verb ride(to: 0..{floors}) {{ effect: floor = to; cost: 2 * max(floor - to, to - floor); }}
             verb serve(stop: 0..{floors}) {{ pre: floor == stop; effect: served(stop); }}
             goal round {{ want: all(|stop: 0..{floors}| served(stop)); }}"
        ));
        assert_eq!(cost, Some(3 * floors - 2));
        assert!(work < 10_000, "{work} units for {floors} floors");
    }
}

#[test]
fn things_along_a_road_are_fetched_nearest_first() {
    let miles = Vec::from_iter((0..12).map(|item| format!("mile(I{item}) = {}", item * 17 % 60)));
    let (cost, _) = solve(&format!(
        "type Item = [{}];
         fixed mile(Item): 0..60; var at: 0..60; var has(Item);
         verb on {{ effect: at += 1; }} verb back {{ effect: at -= 1; }}
         verb take(item: Item) {{ pre: at == mile(item); effect: has(item); }}
         goal all_of_them {{ want: all(|item: Item| has(item)); }}
         init: {};",
        names("I", 12),
        miles.join(", ")
    ));
    assert_eq!(cost, Some(59 + 12));
}

#[test]
fn things_that_take_coordinates_are_put_where_they_are_wanted() {
    let squares = [(2, 7), (3, 7), (8, 1), (8, 2), (11, 11)];
    let wants = squares.map(|(x, y)| format!("any(|t: Tent| up(t) && east(t) == {x} && north(t) == {y})"));
    let (cost, work) = solve(&format!(
        "type Tent = [{}];
         var x: 0..12; var y: 0..12; var up(Tent); var east(Tent): 0..12; var north(Tent): 0..12;
         verb left {{ effect: x -= 1; }} verb right {{ effect: x += 1; }}
         verb back {{ effect: y -= 1; }} verb forth {{ effect: y += 1; }}
         verb pitch(t: Tent) {{ pre: !up(t); effect: up(t), east(t) = x, north(t) = y; }}
         goal camp {{ want: x == 0, y == 0, {}; }}",
        names("T", 5),
        wants.join(", ")
    ));
    // To (2, 7), (3, 7), (8, 2), (8, 1), (11, 11) and back takes 56 steps.
    assert!(cost.is_some_and(|cost| cost <= 5 + 56), "{cost:?}");
    assert!(work < 10_000, "{work} units");
}

/// Three calls in a ring of places, the last of them before `deadline`. Each walk takes its length.
fn rounds(places: usize, deadline: u32, time: &str) -> Problem {
    let length = |a: usize, b: usize| 3 + 7 * a.abs_diff(b).min(places - a.abs_diff(b)) + (a * b) % 3;
    let pairs = (0..places).flat_map(|a| (0..places).map(move |b| (a, b)));
    let lengths = Vec::from_iter(pairs.map(|(a, b)| format!("length(P{a}, P{b}) = {}", length(a, b))));
    problem(&format!(
        "type Place = [{}];
         fixed length(Place, Place): 0..=999; var at: Place; var minute: 0..={}; var called(Place);
         verb walk(to: Place) {{ pre: to != at; effect: at = to, minute += length(at, to); }}
         verb call {{ pre: minute < {deadline}, {time}; effect: called(at); }}
         goal round {{ want: called(P{}), called(P{}), called(P{}); }}
         init: {};",
        names("P", places),
        2 * deadline,
        places / 4,
        places / 2,
        3 * places / 4,
        lengths.join(", ")
    ))
}

#[test]
fn being_late_is_proved_without_trying_every_time_of_day() {
    let (cost, work) = solve_with(&rounds(24, 130, "true"), Settings::default());
    assert_eq!(cost, None);
    assert!(work < 8_000, "{work} units");
}

#[test]
fn searches_that_drop_later_states_agree_with_brute_force() {
    let rng = &mut Rng::with_seed(1);
    // In all but the first, to be later can help.
    for time in ["true", "minute >= 20", "minute % 2 == 0", "(minute > 30 || at == P1)"] {
        for deadline in [25, 33, 45, 60] {
            let problem = rounds(4, deadline, time);
            let (replay, hooks) =
                (Replay::new(&problem.domain, &problem.level), &mut Defaults(&problem.domain));
            let worlds =
                Reachable::explore(&problem.domain, &replay, &replay.start(), hooks, 100_000).unwrap();
            let optimum = worlds.optimum(&replay, problem.goal(), &[], hooks);
            for probes in [false, true] {
                let settings = Settings { probes, tuning: random_tuning(rng), ..Settings::default() };
                assert_eq!(
                    solve_with(&problem, settings).0.is_some(),
                    optimum.is_some(),
                    "{time} by {deadline}"
                );
                let settings = Settings { search: Search::Cheapest, ..settings };
                assert_eq!(solve_with(&problem, settings).0, optimum, "{time} by {deadline}");
            }
        }
    }
}

/// A potion heals 40 and costs 4, so to heal 90 takes 12 coins, though 9 would pay for that much by the drop.
fn healer(coins: u32, walking: &str) -> (Option<u64>, u64) {
    solve(&format!(
        "type Place = [{}]; type Crate = [{}];
         sensed at: Place; sensed shut(Place); sensed key(Place); sensed lies(Crate): Place; var moved(Crate);
         sensed wounds: 0..=100; sensed coins: 0..=500; var potions: 0..=9; sensed tired: 0..=20; sensed hired;
         hook path(from: Place, to: Place) -> Cost = 7;
         verb walk(to: Place) {{ pre: to != at, !shut(to); effect: at = to {walking}; cost: path(at, to); }}
         verb unlock(to: Place) {{ pre: shut(to), key(to); effect: at = to, !shut(to); cost: path(at, to) + 1; }}
         verb haul(c: Crate) {{ pre: lies(c) == at; effect: moved(c), at = P1; }}
         verb buy {{ pre: at == P5; effect: coins -= 4, potions += 1; }}
         verb drink {{ effect: potions -= 1, wounds = max(wounds - 40, 0); }}
         verb guard {{ pre: at == P6, hired; effect: coins += 2; }}
         goal moving(c: Crate) {{ want: moved(c); }}
         goal healed {{ want: wounds == 0; }}
         init: wounds = 90, coins = {coins}, shut(P2), key(P2), shut(P3), key(P3), shut(P4), key(P4), shut(P7), key(P7);",
        names("P", 30),
        names("C", 8),
    ))
}

#[test]
fn one_coin_short_is_proved_without_the_doors_and_places() {
    for walking in ["", ", tired = min(tired + 1, 20)"] {
        let (cost, work) = healer(11, walking);
        assert_eq!(cost, None);
        assert!(work <= 500, "{work} units");
        assert_eq!(healer(12, walking).0, Some(7 + 3 + 3));
    }
}
