//! Costs that have no exact unit, and costs that may be negative.

use crate::fluents::{cost, files};
use crate::read_within;
use bitplan_compiler::Limits;

const METRIC: &str = "(:metric minimize (total-cost))";
const LONG: f64 = 141.421_356_237_309_5;
const PACE: f64 = 0.731_058_578_630_004_9;

fn action(price: &str) -> String {
    format!(
        "(:action go :precondition (and (not (done)) (> (y) 0))
           :effect (and (done) (increase (x) 1) (decrease (y) 1) (increase (total-cost) {price})))"
    )
}

fn init() -> String {
    format!(
        "(= (x) 3) (= (y) 2) (= (size a) {LONG}) (= (size b) 0) (= (stock a) {PACE}) (= (stock b) 0) (= (cap) 7)"
    )
}

fn said(actions: &str, init: &str, metric: &str) -> String {
    let (domain, problem) = files(actions, init, "(done)", metric);
    read_within(&domain, &problem, &Limits::default()).1
}

#[test]
fn a_cost_without_a_unit_is_rounded_finely_and_says_so() {
    for (price, expected) in [
        ("(size a)", LONG),
        ("0.333333333333333333333333333333333333333333333", 1.0 / 3.0),
        ("(/ (size a) (stock a))", LONG / PACE),
        ("(/ (cap) (stock a))", 7.0 / PACE),
        ("(/ (size a) (* 1.2345678901234567 (cap)))", LONG / 7.0 / 1.234_567_890_123_456_7),
        ("(* (size a) (stock a) (stock a))", LONG * PACE * PACE),
        ("(+ 1.2345678901234567e-5 (- (size a) (stock a)))", 1.234_567_890_123_456_7e-5 + LONG - PACE),
        ("(* (x) (size a))", 3.0 * LONG),
        ("(/ (cap) (x))", 7.0 / 3.0),
        ("(/ (size a) (+ (cap) (stock a)))", LONG / (7.0 + PACE)),
        ("(/ (* (x) (size a)) (stock a))", 3.0 * LONG / PACE),
        ("(/ (size a) (y))", LONG / 2.0),
    ] {
        let found = cost(&action(price), &init(), "(done)", METRIC).unwrap();
        assert!((found - expected).abs() < 1e-4, "{price} is {found}, not {expected}");
        assert!(said(&action(price), &init(), METRIC).contains("rounded to 0.0"), "{price}");
    }
}

#[test]
fn a_distance_over_many_speeds_finds_the_quickest() {
    let speeds = [101, 103, 107, 109, 113, 127, 0];
    let riders: String = speeds.iter().map(|speed| format!("r{speed} ")).collect();
    let init: String = speeds.iter().map(|speed| format!("(= (size r{speed}) {speed})")).collect();
    let ride =
        "(:action ride :parameters (?r) :effect (and (done) (increase (total-cost) (/ 500 (size ?r)))))";
    let found = cost(&format!("(:constants {riders}) {ride}"), &init, "(done)", METRIC).unwrap();
    assert!((found - 500.0 / 127.0).abs() < 1e-6, "{found}");
}

#[test]
fn a_metrics_weight_is_rounded_too() {
    let metric = "(:metric minimize (+ (total-time) (* 0.7071067811865476 (total-cost))))";
    let found = cost(&action("10"), &init(), "(done)", metric).unwrap();
    assert!((found - 8.071_067_8).abs() < 1e-5, "{found}");
}

#[test]
fn a_cost_that_cannot_be_rounded_finely_is_refused() {
    let said = said(&action("(* (x) (x) (size a))"), &init(), METRIC);
    assert!(said.starts_with("error: this cost has no exact unit"), "{said}");
}

#[test]
fn long_numbers_that_change_no_cost_get_no_warning() {
    assert_eq!(said(&action("(/ (cap) 4)"), &init(), METRIC), "");
    assert_eq!(said(&action("(size a)"), &init(), "(:metric minimize (total-time))"), "");
}

#[test]
fn what_a_condition_depends_on_is_never_rounded() {
    for actions in [
        "(:action go :precondition (> (size a) 1) :effect (increase (total-cost) (size a)))",
        "(:action go :precondition (< (total-cost) 9) :effect (increase (total-cost) (size a)))",
        "(:action go :precondition (> (x) 0) :effect (and (decrease (x) (size a)) (increase (total-cost) 1)))",
        "(:action go :precondition (> (x) 0.1000000000000000000000001) :effect (increase (total-cost) 1))",
    ] {
        let said = said(actions, &init(), METRIC);
        assert!(said.starts_with("error: "), "{actions}\n{said}");
        assert!(said.contains("cannot be scaled"), "{actions}\n{said}");
    }
}

#[test]
fn a_cost_that_may_be_negative_gets_a_warning_and_one_that_is_gets_an_error() {
    let actions = "(:action pour :precondition (<= (size a) (- (cap) (x))) :effect (increase (x) (size a)))
        (:action top-up :effect (and (done) (assign (x) (cap)) (increase (total-cost) (- (cap) (x)))))
        (:action widen :precondition (< (cap) 9) :effect (and (increase (cap) 1) (increase (total-cost) 5)))";
    let init = "(= (x) 0) (= (cap) 7) (= (size a) 3)";
    assert_eq!(cost(actions, init, "(done)", METRIC), Some(1.0));
    assert!(said(actions, init, METRIC).starts_with("warning: nothing shows that the cost of `top-up`"));
    let refund = "(:action go :effect (when (held a) (decrease (total-cost) 1)))";
    assert!(said(refund, init, METRIC).starts_with("error: negative costs"));
}
