//! Levels with many objects or many goals, in which the work must follow the length of the plan.

use super::places::{names, problem, solve_with};
use bitplan::__private::Settings;
use bitplan::Search;
use bitplan_compiler::driver::Driver;
use bitplan_tests::problem::Problem;

fn orchard(trees: usize, picked: &str, wanted: usize) -> Problem {
    problem(&format!(
        "type Tree = [{}];
         var at: Tree; var shaken(Tree); var bare(Tree);
         verb walk(to: Tree) {{ effect: at = to; }}
         verb shake(tree: Tree) {{ pre: at == tree; effect: shaken(tree); }}
         verb pick(tree: Tree) {{ pre: at == tree; effect: bare(tree); }}
         goal harvest {{ want: count(|tree: Tree| {picked}) >= {wanted}; }}",
        names("T", trees)
    ))
}

#[test]
fn any_so_many_of_many_takes_work_for_each_that_is_wanted() {
    for wanted in [5, 30, 120] {
        let orchard = orchard(160, "bare(tree)", wanted);
        let (_, first) = solve_with(&orchard, Settings { improves: false, ..Settings::default() });
        assert!(first <= 100 + 40 * wanted as u64, "{first} units for {wanted}");
        // Weighing other choices takes what the manual says, on top of that.
        let (cost, work) = solve_with(&orchard, Settings::default());
        assert_eq!(cost, Some(2 * wanted as u64 - 1));
        let weighing = (4 * (2 * wanted as u64).pow(2)).min(4_000);
        assert!(work <= 100 + 40 * wanted as u64 + weighing, "{work} units for {wanted}");
    }
}

#[test]
fn so_does_a_count_of_objects_that_each_take_two_steps() {
    let (cost, work) = solve_with(&orchard(100, "shaken(tree) && bare(tree)", 50), Settings::default());
    assert_eq!(cost, Some(3 * 50 - 1));
    assert!(work <= 20_000, "{work} units");
}

/// A level with a goal for each of many shelves, of which the last is to be dusted.
fn library(verbs: &str) -> Problem {
    problem(&format!(
        "type Shelf = [{}]; type Room = [{}];
         sensed at: Room; sensed dusted(Shelf); sensed has_cloth;
         verb walk(to: Room) {{ effect: at = to; cost: if to == R1 {{ 9 }} else {{ 4 }}; }}
         {verbs}
         goal dust(shelf: Shelf) {{ want: dusted(shelf); }}
         goal last {{ want: dusted(S599); }}",
        names("S", 600),
        names("R", 4),
    ))
}

const DUST_HERE: &str = "verb dust(shelf: Shelf) { pre: at == R0; effect: dusted(shelf); cost: 8; }";

#[test]
fn among_many_goals_one_step_is_found_at_once() {
    let problem =
        library(&format!("{DUST_HERE} verb wash(shelf: Shelf) {{ effect: dusted(shelf); cost: 20; }}"));
    for search in [Search::Fast, Search::Cheapest] {
        let (cost, work) = solve_with(&problem, Settings { search, ..Settings::default() });
        assert_eq!(cost, Some(8));
        assert!(work <= 1, "{work} units");
    }
}

#[test]
fn among_many_goals_a_walk_to_a_cheaper_step_beats_the_one_at_hand() {
    let problem = library(&format!(
        "{DUST_HERE}
         verb blow(shelf: Shelf) {{ pre: at == R1; effect: dusted(shelf); }}
         verb brush(shelf: Shelf) {{ pre: at == R2; effect: dusted(shelf); cost: 2; }}"
    ));
    let (cost, work) = solve_with(&problem, Settings::default());
    assert_eq!(cost, Some(4 + 2));
    assert!(work <= 2, "{work} units");
    assert_eq!(solve_with(&problem, Settings { search: Search::Cheapest, ..Settings::default() }).0, cost);
}

#[test]
fn among_many_goals_a_last_step_that_lacks_something_is_planned_in_full() {
    let problem = library(
        "verb fetch { pre: at == R3; effect: has_cloth; }
         verb wipe(shelf: Shelf) { pre: at == R2, has_cloth; effect: dusted(shelf); }
         verb blow(shelf: Shelf) { pre: at == R1; effect: dusted(shelf); cost: 30; }",
    );
    assert_eq!(solve_with(&problem, Settings::default()).0, Some(4 + 1 + 4 + 1));
}

/// No two carts may stand on one square, and cart `i` starts on square `i + 1`.
fn yard(carts: usize, want: &str) -> Problem {
    let starts = Vec::from_iter((0..carts).map(|cart| format!("square(C{cart}) = {}", cart + 1)));
    problem(&format!(
        "type Cart = [{}];
         var me: 0..=999; var square(Cart): 0..=999;
         verb step {{ effect: me += 1; }}
         verb fetch(cart: Cart) {{ pre: !any(|other: Cart| square(other) == me); effect: square(cart) = me; }}
         goal parked {{ want: {want}; }}
         init: {};",
        names("C", carts),
        starts.join(", ")
    ))
}

#[test]
fn a_condition_on_all_objects_is_stored_once_for_the_actions_on_each() {
    let [small, large] = [200, 400].map(|carts| yard(carts, "square(C150) == 0"));
    let [few, many] = [&small, &large].map(|problem| problem.tables().bytes().len());
    assert!(many < 5 * few / 2, "{few} bytes, and {many} for twice the carts");
    assert_eq!(solve_with(&small, Settings::default()).0, Some(1));
    // The second cart must wait for the square that the first has left.
    assert_eq!(solve_with(&yard(200, "square(C0) == 0, square(C150) == 1"), Settings::default()).0, Some(3));
}

#[test]
fn nested_sums_far_past_the_limit_are_refused() {
    let text = "bitplan::domain! {
        mod m;
        var x: 0..=9;
        verb v { pre: x + sum(|a: 0..50000| sum(|b: 0..50000| sum(|c: 0..50000| min(a, b + c)))) >= 0; effect: x += 1; }
        goal g { want: x == 2; }
    }";
    let mut driver = Driver::default();
    assert!(driver.domain_text("domain.rs", text).is_none());
    assert!(driver.render().contains("grounding verb `v` goes past the limit"), "{}", driver.render());
}
