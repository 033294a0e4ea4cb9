//! Numeric fluents: their meaning, their ranges, and what lies beyond a range that was made up.

use crate::{optimum, read, read_within};
use bitplan_compiler::Limits;
use bitplan_compiler::model::{Domain, Range};
use bitplan_tables::replay::{Defaults, Refusal, Replay};
use bitplan_tests::brute_force::Reachable;
use fastrand::Rng;

pub fn files(actions: &str, init: &str, goal: &str, metric: &str) -> (String, String) {
    (
        format!(
            "(define (domain d) (:constants a b) (:predicates (done) (held ?o))
               (:functions (x) (y) (cap) (spent) (size ?o) (stock ?o)) {actions})"
        ),
        format!("(define (problem p) (:domain d) (:init {init}) (:goal {goal}) {metric})"),
    )
}

/// The least cost in the file's units.
pub fn cost(actions: &str, init: &str, goal: &str, metric: &str) -> Option<f64> {
    let (domain, problem) = files(actions, init, goal, metric);
    let (domain, level) = read(&domain, &problem);
    optimum(&domain, &level).map(|cost| domain.cost_scale.undo(cost as i64))
}

fn range_of(domain: &Domain, name: &str) -> (i32, i32, bool) {
    let fact = domain.facts.iter().find(|fact| fact.name.text == name).unwrap();
    let Range::Integer { min, max } = fact.range else { panic!("{name} is no number") };
    (min, max, fact.unbounded)
}

#[test]
fn fractions_are_exact() {
    let tenths = "(:action add :precondition (< (x) 2) :effect (increase (x) 0.1))";
    assert_eq!(cost(tenths, "(= (x) 0)", "(= (x) 0.3)", ""), Some(3.0));
    assert_eq!(cost(tenths, "(= (x) .25)", "(>= (* 1.5 x) 1.)", ""), Some(5.0));
    assert_eq!(cost(tenths, "(= (x) 0.25)", "(= (x) 3e-1)", ""), None);
    let shares =
        "(:action add :parameters (?o) :precondition (< (x) 2) :effect (increase (x) (/ 1 (size ?o))))";
    assert_eq!(cost(shares, "(= (x) 0) (= (size a) 3) (= (size b) 0)", "(= (x) 1)", ""), Some(3.0));
    assert_eq!(cost(shares, "(= (x) 0) (= (size a) 3) (= (size b) 1.5)", "(= (x) 1)", ""), Some(2.0));
    let doubling = "(:action twice :precondition (> (x) -9) :effect (scale-up (x) 2))";
    assert_eq!(cost(doubling, "(= (x) -0.5)", "(= (x) (- 4))", ""), Some(3.0));
}

#[test]
fn a_metric_is_a_weighted_sum_of_what_actions_add() {
    let actions = "(:action fly :effect (and (done) (increase (spent) 2.5) (increase (stock a) 1)))
        (:action load :parameters (?o) :effect (and (held ?o) (increase (stock ?o) 3)))
        (:action ride :precondition (held b)
          :effect (and (done) (forall (?o) (when (held ?o) (increase (spent) (size ?o))))))";
    let init = "(= (spent) 7) (= (stock a) 0) (= (stock b) 0) (= (size a) 9) (= (size b) 0.75) (= (cap) 4)";
    for (measure, expected) in [
        ("(total-time)", 1.0),
        ("(spent)", 0.75),
        ("(stock a)", 0.0),
        ("(+ (stock a) (stock b))", 1.0),
        ("(+ 5 (* (spent) (cap)) (/ (total-time) 2))", 4.0),
        ("(+ (spent) (* 2 total-time))", 4.5),
    ] {
        assert_eq!(
            cost(actions, init, "(done)", &format!("(:metric minimize {measure})")),
            Some(expected),
            "{measure}"
        );
    }
}

#[test]
fn a_metric_may_be_read_as_a_budget() {
    let actions = "(:action take :parameters (?o) :precondition (<= (+ (total-cost) (size ?o)) 5)
        :effect (and (held ?o) (increase (total-cost) (size ?o))))";
    let metric = "(:metric minimize (total-cost))";
    let both = "(and (held a) (held b))";
    assert_eq!(cost(actions, "(= (size a) 2) (= (size b) 3)", both, metric), Some(5.0));
    assert_eq!(cost(actions, "(= (size a) 2) (= (size b) 3) (= (total-cost) 1)", both, metric), None);
}

#[test]
fn what_has_no_value_cannot_be_read() {
    let actions = "(:action open :parameters (?o) :precondition (held ?o) :effect (assign (stock ?o) 0))
        (:action take :parameters (?o) :effect (held ?o))
        (:action fill :parameters (?o) :precondition (not (> (stock ?o) 3)) :effect (increase (stock ?o) 1))
        (:action weigh :parameters (?o) :effect (and (done) (when (held ?o) (assign (x) (size ?o)))))";
    let init = "(= (stock a) 0) (= (size a) 0) (= (x) 1)";
    for (goal, expected) in [
        ("(>= (stock a) 1)", Some(1.0)),
        ("(>= (stock b) 1)", Some(3.0)),
        ("(not (= (stock b) 0))", Some(3.0)),
        ("(not (< (size b) 1))", None),
        ("(not (not (< (size b) 1)))", None),
        ("(imply (< (size b) 1) (done))", Some(1.0)),
        ("(or (< (size b) 1) (held a))", Some(1.0)),
        ("(not (exists (?o) (> (size ?o) 5)))", None),
        ("(not (> (/ 1 (size a)) 5))", None),
        ("(< (size b) 1)", None),
        ("(done)", Some(1.0)),
        ("(and (= (x) 0) (not (held a)))", None),
    ] {
        assert_eq!(cost(actions, init, goal, ""), expected, "{goal}");
    }
    let (domain, problem) = files("(:action add :effect (increase (y) 1))", "", "(done)", "");
    assert!(read_within(&domain, &problem, &Limits::default()).1.contains("gives `y` no value"));
}

#[test]
fn a_when_that_reads_no_value_does_not_fire() {
    let action = "(:action try :parameters (?o) :effect (when (not (> (size ?o) 3)) (held ?o)))";
    assert_eq!(cost(action, "(= (size a) 1)", "(held a)", ""), Some(1.0));
    assert_eq!(cost(action, "(= (size a) 1)", "(held b)", ""), None);
}

#[test]
fn only_the_metrics_own_instance_starts_at_zero() {
    let action = "(:action take :parameters (?o) :precondition (not (> (stock ?o) 3))
        :effect (and (held ?o) (increase (stock ?o) 2)))";
    assert_eq!(cost(action, "", "(held a)", "(:metric minimize (stock a))"), Some(2.0));
    assert_eq!(cost(action, "", "(held b)", "(:metric minimize (stock a))"), None);
}

#[test]
fn a_function_has_no_value_outside_its_type() {
    let domain = "(define (domain d) (:types cart mule - mover) (:predicates (sent ?m - mover))
        (:functions (wear ?c - cart))
        (:action send :parameters (?m - mover) :precondition (< (wear ?m) 3) :effect (sent ?m)))";
    for (mover, expected) in [("dray", Some(1)), ("bess", None)] {
        let problem = format!(
            "(define (problem p) (:domain d) (:objects dray - cart bess - mule)
               (:init (= (wear dray) 0)) (:goal (sent {mover})))"
        );
        let (domain, level) = read(domain, &problem);
        assert_eq!(optimum(&domain, &level), expected, "{mover}");
    }
}

#[test]
fn effects_that_clash_stop_their_action_whether_or_not_the_fluent_is_read() {
    let init = "(= (x) 0) (= (stock a) 0) (= (stock b) 0) (= (size a) 1) (= (size b) 2) (held a)";
    for (effects, expected) in [
        ("(assign (x) 5) (increase (x) 1)", None),
        ("(assign (x) 5) (assign (x) 6)", None),
        ("(assign (x) 5) (assign (x) 5)", Some(1.0)),
        ("(assign (total-cost) 5) (increase (total-cost) 1)", None),
        ("(assign (stock ?o) 0) (decrease (stock a) 1)", None),
        ("(assign (stock ?o) 0) (decrease (stock b) 1)", Some(1.0)),
        ("(forall (?p) (assign (x) (size ?p)))", None),
        ("(forall (?p) (when (held ?p) (assign (x) (size ?p))))", Some(1.0)),
        ("(increase (x) 1) (when (held b) (assign (x) 0))", Some(1.0)),
    ] {
        let action = format!(
            "(:action act :parameters (?o) :precondition (and (held ?o) (not (done))) :effect (and (done) {effects}))"
        );
        for goal in ["(done)", "(and (done) (< (+ (x) (stock a) (stock b)) 99))"] {
            assert_eq!(cost(&action, init, goal, ""), expected, "{effects} for {goal}");
        }
    }
}

#[test]
fn a_fluent_that_is_divided_a_few_times_is_exact() {
    for (effect, start, after_three) in [
        ("(scale-down (x) 2)", "5", "0.625"),
        ("(assign (x) (/ (x) 3))", "2", "(/ 2 27)"),
        ("(scale-up (x) 0.9)", "100", "72.9"),
        ("(decrease (x) (* 0.25 (x)))", "-8", "-3.375"),
        ("(assign (x) (+ 100 (/ (x) (cap))))", "1", "131.265625"),
    ] {
        let action = format!("(:action cut :precondition (< (y) 3) :effect (and (increase (y) 1) {effect}))");
        let init = format!("(= (x) {start}) (= (y) 0) (= (cap) 4)");
        assert_eq!(cost(&action, &init, &format!("(= (x) {after_three})"), ""), Some(3.0), "{effect}");
    }
}

#[test]
fn a_division_is_never_rounded() {
    assert_eq!(cost("(:action halve :effect (scale-down (x) 2))", "(= (x) 3)", "(<= (x) 0)", ""), None);
}

#[test]
fn preconditions_give_ranges() {
    let init = "(= (x) 5) (= (y) 0) (= (cap) 12) (= (size a) 2) (= (size b) 7)";
    for (pre, effect, expected) in [
        ("(>= (x) (size ?o))", "(decrease (x) (size ?o))", (0, 5, false)),
        ("(<= (+ (x) (size ?o)) (cap))", "(increase (x) (size ?o))", (5, 12, false)),
        ("(not (>= (* 2 (x)) 19))", "(increase (x) 3)", (5, 12, false)),
        ("()", "(when (> (x) -3) (assign (x) (- (x) 2)))", (-4, 5, false)),
        ("(< (y) 9)", "(and (increase (y) 1) (assign (x) (* (y) (cap))))", (0, 108, false)),
        ("(< (x) 9)", "(and (increase (x) 1) (increase (x) 2))", (5, 11, false)),
        ("(> (x) 0)", "(increase (x) 1)", (5, i32::MAX, true)),
    ] {
        let action = format!("(:action act :parameters (?o) :precondition {pre} :effect {effect})");
        let (domain, problem) = files(&action, init, "(= (x) 6)", "");
        assert_eq!(range_of(&read(&domain, &problem).0, "x"), expected, "{action}");
    }
}

#[test]
fn a_fluent_that_nothing_reads_is_no_part_of_the_state() {
    let actions = "(:action act :effect (and (done) (increase (x) 1) (increase (y) (x))))";
    assert_eq!(cost(actions, "(= (x) 0) (= (y) 0)", "(done)", ""), Some(1.0));
}

fn random_action(random: &mut Rng, index: usize) -> String {
    let fluent =
        |random: &mut Rng| ["(x)", "(y)", "(stock ?o)", "(stock ?p)", "(stock a)"][random.usize(..5)];
    let amount = |random: &mut Rng| match random.usize(..6) {
        0 => fluent(random).to_owned(),
        1 => "(size ?o)".into(),
        2 => format!("({} {} {})", ["+", "-", "*"][random.usize(..3)], fluent(random), random.i32(-2..3)),
        _ => (f64::from(random.i32(-2..8)) / 2.0).to_string(),
    };
    let (mut pre, mut effects) = (String::new(), String::new());
    for _ in 0..random.usize(1..3) {
        let (target, by) = (fluent(random), amount(random));
        let (update, guard) =
            [("increase", "<"), ("decrease", ">="), ("assign", "<="), ("increase", "=")][random.usize(..4)];
        let (guard, effect) =
            (format!("({guard} {target} {})", amount(random)), format!("({update} {target} {by})"));
        match random.usize(..8) {
            0 => effects += &format!("(when {guard} {effect})"),
            1 => effects += &format!("(forall (?o) (when {guard} {effect}))"),
            _ => (pre, effects) = (pre + &guard, effects + &effect),
        }
    }
    format!("(:action act{index} :parameters (?o ?p) :precondition (and {pre}) :effect (and {effects}))")
}

#[test]
fn no_action_leaves_a_range_that_was_inferred() {
    let init = "(= (x) 1) (= (y) 3) (= (stock a) 0) (= (stock b) 2) (= (size a) 1) (= (size b) 2)";
    let mut bounded = 0;
    for seed in 0..600 {
        let random = &mut Rng::with_seed(seed);
        let actions: String = (0..2).map(|index| random_action(random, index)).collect();
        let (domain, problem) = files(&actions, init, "(= (+ (x) (y)) (stock a))", "");
        let (domain, level) = read(&domain, &problem);
        let (replay, hooks) = (Replay::new(&domain, &level), &mut Defaults(&domain));
        let Some(reachable) = Reachable::explore(&domain, &replay, &replay.start(), hooks, 200) else {
            continue;
        };
        bounded += usize::from(domain.facts.iter().all(|fact| !fact.unbounded));
        for (world, verb) in
            reachable.0.iter().flat_map(|(_, world)| domain.verbs.iter().map(move |verb| (world, verb)))
        {
            for arguments in replay.argument_lists(verb.variables[..2].iter().map(|variable| variable.ty)) {
                if let Err(Refusal::OutOfRange((fact, _))) = replay.apply(world, verb, &arguments, hooks) {
                    assert!(domain.facts[fact.index()].unbounded, "seed {seed}: {actions}");
                }
            }
        }
    }
    assert!(bounded > 50, "only {bounded} domains had bounds");
}
