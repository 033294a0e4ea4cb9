//! What accepted PDDL means, judged by the cost of the cheapest plan.

use crate::{DOMAIN, PROBLEM, edited, optimum, read, read_within};
use bitplan_compiler::Limits;

const GOAL: &str = "(and (lies letter depot) (not (wet letter)))";

fn cost(domain: &str, problem: &str) -> Option<u64> {
    let (domain, level) = read(domain, problem);
    optimum(&domain, &level)
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let spellings: [fn(&str) -> String; 8] = [
        str::to_owned,
        str::to_uppercase,
        |text| format!("\u{feff}; naïve — 港\n{text}"),
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| text.replace(' ', "\t") + "\u{1a}",
        |text| text.replace(" - dock", " -dock").replace(" ?", "?"),
        |text| text.replace("(:requirements :adl :action-costs)", "").replace(" - number", ""),
    ];
    for (index, spell) in spellings.iter().enumerate() {
        assert_eq!(cost(&spell(DOMAIN), &spell(PROBLEM)), Some(8), "spelling {index}");
    }
}

#[test]
fn edits_have_their_worked_out_costs() {
    for (old, new, expected) in [
        (GOAL, "(lies letter depot)", Some(3)),
        (GOAL, "()", Some(0)),
        (GOAL, "(or)", None),
        (GOAL, "(or (lies cider depot) (wet letter))", Some(2)),
        (GOAL, "(imply (flooded marsh) (carried cider))", Some(4)),
        (GOAL, "(forall (?c - cargo) (lies ?c depot))", Some(9)),
        (GOAL, "(exists (?x) (carried ?x))", Some(1)),
        (GOAL, "(exists (?x - (either barrel dock)) (carried ?x))", Some(4)),
        (GOAL, "(forall (?x - (either barrel parcel)) (carried ?x))", Some(5)),
        ("(= (total-cost) 0)", "(= (toll quay depot) 0)", Some(1)),
        ("(= (total-cost) 0)", "(not (flooded lock)) (flooded marsh)", Some(8)),
        ("(total-cost) 1)", "(total-cost) 2.0) (increase (total-cost) (* 2 (+ 1 4)))", Some(19)),
        ("(carried ?c) (not", "(not (carried ?c)) (carried ?c) (not", Some(8)),
        ("quay marsh lock - dock", "quay marsh lock depot - dock", Some(8)),
        ("parcel barrel - cargo", "parcel barrel - cargo parcel - mail", Some(8)),
        ("(wet ?c - cargo)", "(wet ?c - cargo) (assign ?c) (= ?a ?b)", Some(8)),
    ] {
        let (domain, problem) = edited(old, new);
        assert_eq!(cost(&domain, &problem), expected, "{new}");
    }
}

#[test]
fn costs_without_a_metric_count_steps_and_warn() {
    let (domain, problem) = edited("(:metric minimize (total-cost))", "");
    assert_eq!(cost(&domain, &problem), Some(4));
    assert!(read_within(&domain, &problem, &Limits::default()).1.contains("every step costs one"));
    assert_eq!(read_within(DOMAIN, PROBLEM, &Limits::default()).1, "");
}

#[test]
fn an_effect_may_use_a_wider_type_than_its_predicate() {
    let domain = "(define (domain d) (:types cat dog) (:predicates (fed ?c - cat) (done))
        (:action feed :parameters (?x) :effect (fed ?x))
        (:action rest :precondition (forall (?x) (fed ?x)) :effect (done)))";
    assert_eq!(cost(domain, "(define (problem p) (:objects a - cat b - dog) (:goal (done)))"), Some(3));
}

#[test]
fn only_what_no_action_changes_is_fixed() {
    let (domain, _) = read(DOMAIN, PROBLEM);
    let fixed: Vec<_> = domain.facts.iter().filter(|fact| fact.fixed).map(|fact| &fact.name.text).collect();
    assert_eq!(fixed, ["canal", "flooded", "toll"]);
}

#[test]
fn derived_predicates_mean_their_least_fixpoint() {
    let domain = "(define (domain d) (:types pole lamp) (:predicates (source ?n) (wired ?a ?b) (live ?n))
        (:derived (live ?n) (source ?n))
        (:derived (live ?n - pole) (exists (?m) (and (wired ?m ?n) (live ?m))))
        (:derived (dark) (not (live b)))
        (:action wire :parameters (?a ?b) :precondition (and (dark) (source ?a)) :effect (wired ?a ?b)))";
    for (goal, expected) in [("(dark)", Some(0)), ("(and (live a) (live b))", Some(1)), ("(live bulb)", None)]
    {
        let problem = format!(
            "(define (problem p) (:objects a b - pole bulb sun - lamp) (:init (source sun) (wired a b) (wired b a)) (:goal {goal}))"
        );
        assert_eq!(cost(domain, &problem), expected, "{goal}");
        assert!(read_within(domain, &problem, &Limits::default()).1.contains("names the object `b`"));
    }
}
