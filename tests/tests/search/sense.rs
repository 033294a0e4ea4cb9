//! Plans that a player would not laugh at, and proofs that a player would find obvious.

use bitplan::__private::{Progress, Searcher, Settings};
use bitplan::Search;
use bitplan_tests::problem::Problem;

fn domain(body: &str) -> Problem {
    Problem::from_rust(&format!(
        "bitplan::domain! {{ #[allow(impossible_goal, unreachable_goal)] mod test; {body} }}"
    ))
}

/// The cost of the plan, or `None` for a proof that there is none, within a budget.
fn solve(problem: &Problem, search: Search, budget: u64) -> Option<u64> {
    let searcher = &mut Searcher::default();
    let progress = problem.search(searcher, Settings { search, ..Settings::default() }, budget);
    assert!(matches!(progress, Progress::Found | Progress::Impossible), "{progress:?}");
    (progress == Progress::Found).then(|| problem.validate(searcher.best().operators))
}

fn places(count: usize) -> String {
    format!("type Place = [{}];", (0..count).map(|place| format!("P{place}")).collect::<Vec<_>>().join(", "))
}

#[test]
fn a_tool_is_fetched_only_if_the_job_is_long_enough() {
    for (depth, cost) in [(2, 8), (30, 12 + 5)] {
        let well = domain(&format!(
            "var depth: 0..=30; var spade;
             verb scrape {{ effect: depth += 1; cost: 4; }}
             verb borrow {{ effect: spade; cost: 12; }}
             verb dig {{ pre: spade; effect: depth = min(depth + 6, 30); }}
             goal water {{ want: depth >= {depth}; }}"
        ));
        assert_eq!(solve(&well, Search::Fast, 100), Some(cost));
    }
}

#[test]
fn a_rate_is_raised_before_the_long_wait() {
    let apiary = domain(
        "var honey: 0..=999; var hives: 1..=9;
         verb wait { effect: honey += 2 * hives; cost: 5; }
         verb add_hive { effect: honey -= 6, hives += 1; }
         goal sell { want: honey >= 200; }",
    );
    let least = solve(&apiary, Search::Cheapest, 100_000).unwrap();
    assert!(least < 150 && solve(&apiary, Search::Fast, 500).unwrap() * 10 <= least * 11);
}

#[test]
fn calls_along_a_street_are_made_in_order() {
    let distances = (0..16u32).flat_map(|a| {
        (0..16).map(move |b| format!("far(P{a}, P{b}) = {}", (a * 7 % 16).abs_diff(b * 7 % 16)))
    });
    let street = domain(&format!(
        "{} fixed far(Place, Place): 0..=99; var at: Place; var called(Place);
         verb walk(to: Place) {{ pre: at != to; effect: at = to; cost: far(at, to); }}
         verb knock {{ effect: called(at); }}
         goal round {{ want: all(|place: Place| called(place)), at == P0; }}
         init: {};",
        places(16),
        distances.collect::<Vec<_>>().join(", ")
    ));
    assert_eq!(solve(&street, Search::Fast, 500), Some(2 * 15 + 16));
}

#[test]
fn a_shortage_is_proved_without_trying_the_combinations() {
    let bakery = domain(
        "type Shelf = [A, B, C, D, E]; var junk(Shelf): 0..=50; var grain: 0..=99; var flour: 0..=99; var loaves: 0..=99;
         verb tidy(shelf: Shelf) { effect: junk(shelf) += 1; }
         verb mill { pre: all(|shelf: Shelf| junk(shelf) >= 1); effect: grain -= 3, flour += 2; }
         verb bake { effect: flour -= 3, loaves += 1; }
         goal feast { want: loaves >= 20; }
         init: grain = 89;",
    );
    for search in [Search::Fast, Search::Cheapest, Search::Anytime] {
        assert_eq!(solve(&bakery, search, 100), None);
    }
}

#[test]
fn the_cheapest_plan_of_a_long_recipe_is_proved_by_its_counts() {
    let pottery = domain(
        "type Place = [Kiln, Bank, Copse]; var at: Place; var clay: 0..=99; var fuel: 0..=99; var pots: 0..=99;
         verb go(to: Place) { effect: at = to; cost: 5; }
         verb scoop { pre: at == Bank; effect: clay += 1; }
         verb lop { pre: at == Copse; effect: fuel += 2; }
         verb fire { pre: at == Kiln; effect: clay -= 3, fuel -= 4, pots += 1; }
         goal order { want: pots >= 24; }",
    );
    assert_eq!(solve(&pottery, Search::Cheapest, 2000), Some(72 + 48 + 24 + 15));
}

#[test]
fn numbers_that_chase_each_other_do_not_hide_a_plan_of_one_step() {
    let scales = domain(
        "var left: 1..=1_000_000; var right: 1..=1_000_000; var done;
         verb load_left { effect: left += 2; cost: 0; }
         verb load_right { effect: right += 2; cost: 0; }
         verb balance { pre: left * left == 2 * right * right; effect: done; }
         verb bribe { effect: done; cost: 10; }
         goal pass { want: done; }",
    );
    let searcher = &mut Searcher::default();
    assert_eq!(scales.search(searcher, Settings::default(), 1000), Progress::Found);
    assert_eq!((scales.validate(searcher.best().operators), searcher.best().operators.len()), (10, 1));
}

#[test]
fn a_step_that_undoes_the_last_does_not_go_on_for_ever() {
    let pump = domain(
        "var primed; var water: 0..=4;
         verb stroke { pre: primed; effect: !primed, water += 1; }
         verb splash { effect: primed, water -= 1; }
         verb fetch { effect: primed; cost: 3; }
         goal fill { want: water >= 3; }",
    );
    for search in [Search::Fast, Search::Cheapest, Search::Anytime] {
        assert_eq!(solve(&pump, search, 200), Some(12));
    }
}

#[test]
fn setting_one_of_many_takes_space_in_proportion() {
    let bytes = |count| {
        let warp = domain(&format!(
            "{} var at: Place; verb go(to: Place) {{ pre: at != to; effect: at = to; }} goal leave {{ want: at != P0; }}",
            places(count)
        ));
        assert_eq!(solve(&warp, Search::Cheapest, 200), Some(1));
        warp.tables().bytes().len()
    };
    assert!(bytes(1000) < 15 * bytes(100));
}

#[test]
fn a_shared_expression_is_evaluated_once_a_state() {
    let maze = domain(&format!(
        "{} sensed next(Place): Place; sensed lit(Place); var at: Place; var seen;
         verb go(to: Place) {{ effect: at = to; }}
         verb peer {{ effect: seen = !lit(next(next(next(next(at))))); }}
         goal look {{ want: seen; }}",
        places(20)
    ));
    assert_eq!(solve(&maze, Search::Fast, 500), Some(1));
}
