//! Bad PDDL gets an error with its place, its cause and its fix.

use crate::{DOMAIN, PROBLEM, edited, read_within};
use bitplan_compiler::Limits;

fn refusal(domain: &str, problem: &str) -> String {
    let (model, said) = read_within(domain, problem, &Limits::default());
    assert!(model.is_none(), "accepted:\n{domain}\n{problem}");
    said
}

/// The text to replace, its replacement, the error's place, and words that it holds.
#[rustfmt::skip]
const FAULTS: &[(&str, &str, &str, &str)] = &[
    ("(canal ?from ?to) (not", "(cannal ?from ?to) (not", "domain:13:44", "did you mean `canal`?"),
    ("(canal ?from ?to) (not", "(canal ?from) (not", "domain:13:43", "takes 2 arguments, but has 1"),
    ("(courier-at ?to)", "(courier-at ?too)", "domain:14:55", "did you mean `?to`?"),
    ("(courier-at ?to)", "(courier-at to)", "domain:14:55", "did you mean `?to`?"),
    ("(lies ?c ?d))", "(lies ?d ?d))", "domain:19:46", "this place takes the type `cargo`"),
    ("(?c - cargo)", "(?c - crago)", "domain:22:23", "did you mean `cargo`?"),
    ("(?c - cargo)", "(?c ?c - cargo)", "domain:22:21", "declared twice"),
    ("(?c - cargo)", "(?c- cargo)", "domain:22:22", "spaces around the dash"),
    ("(canal ?from ?to) (not", "(dock ?from) (not", "domain:13:44", "it is a type"),
    (":precondition (and (courier-at depot)", ":vars (?x) :precondition (and (courier-at depot)", "domain:23:5", "`:vars` is not supported"),
    ("(wet ?c - cargo)", "(wet ?c - cargo) (WET ?c)", "domain:9:23", "declared twice"),
    ("(wet ?c - cargo)", "(wet c - cargo)", "domain:9:10", "expected a variable"),
    ("barrel - cargo", "barrel - cargo cargo - barrel", "domain:4:", "its own parent"),
    (":precondition (and (courier-at depot)", ":precondtion (and (courier-at depot)", "domain:23:5", "`:precondition`?"),
    ("(:constants", "(:derived (a) (not (a))) (:constants", "domain:5:22", "through the negation of `a`"),
    ("(:constants", "(:derived (wet ?c) (and)) (:constants", "domain:15:79", "is derived, so nothing can set it"),
    ("(:constants", "(:derived (flooded ?d) (and)) (:constants", "problem:6:60", "is derived, so nothing can set it"),
    ("(courier-at depot)", "(courier-at dpot)", "domain:23:", "did you mean `depot`?"),
    ("(courier-at depot)", "(courier-at letter)", "domain:23:", "the problem gives `letter` the type `parcel`"),
    ("(:constants", "(:durative-action a) (:constants", "domain:5:4", "durative actions"),
    ("(:constants", "(:constraints (and)) (:constants", "domain:5:4", "constraints"),
    ("(not (= ?from ?to))", "(> (/ 1 (total-cost)) 2)", "domain:13:61", "by a fluent that actions change"),
    ("(not (= ?from ?to))", "(> (/ 1 0.0) 2)", "domain:13:64", "divides by zero"),
    ("(not (= ?from ?to))", "(> (max 1 2) 2)", "domain:13:65", "only `+`, `-`, `*` and `/`"),
    ("(increase (total-cost) 1)", "(increase (toll ?d ?d) 0.1234567890123)", "domain:20:50", "values of `toll` cannot be scaled"),
    ("(increase (total-cost) 1)", "(increase (wet ?c) 1)", "domain:20:60", "expected a number"),
    ("(increase (total-cost) 1)", "(decrease (total-cost) 1)", "domain:20:50", "negative"),
    ("(total-cost) 1)", "(total-cost) 1e12)", "domain:20:50", "too large"),
    ("(total-cost) 1)", "(total-cost) 1e30)", "domain:20:73", "too large"),
    ("(wet ?p)", "(or (wet ?p))", "domain:15:79", "cannot stand here in an effect"),
    ("(flooded ?d - dock))", "(flooded ?d - dock)", "domain:2:1", "a `)` is missing before it"),
    ("(flooded ?d - dock))", "(flooded ?d - dock)))", "domain:", "the `define` ends here"),
    ("(:domain harbour)", "(:domain harbor)", "problem:3:12", "not for `harbour`"),
    ("(:objects", "(:object a) (:objects", "problem:4:3", "did you mean `:objects`?"),
    ("cider - barrel", "cider Quay - barrel", "problem:4:58", "different types"),
    ("cider - barrel", "cider tea# - barrel", "problem:4:58", "letters, digits"),
    ("(flooded marsh)", "(flooded\u{a0}marsh)", "problem:6:68", "U+00A0"),
    ("(flooded marsh)", "(flooded mrash)", "problem:6:69", "did you mean `marsh`?"),
    ("(flooded marsh)", "(flooded letter)", "problem:6:69", "has the type `parcel`"),
    ("(flooded marsh)", "(at 5 (flooded marsh))", "problem:6:60", "timed initial literals"),
    ("(= (total-cost) 0)", "(not (flooded marsh))", "problem:9:", "two different values"),
    ("(= (total-cost) 0)", "(= (toll quay lock) 2)", "problem:9:24", "two different values"),
    ("(toll quay lock) 3", "(toll quay lock) -3", "domain:", "problem:8:"),
    ("(toll quay lock) 3", "(toll quay lock) 3,5", "problem:8:43", "such as `3` or `2.5`"),
    ("(toll quay lock) 3", "(toll quay lock) ,5", "problem:8:43", "such as `3` or `2.5`"),
    ("(toll quay lock) 3", "(toll quay lock) 1,000", "problem:8:43", "such as `3` or `2.5`"),
    ("(toll quay lock) 3", "(toll quay lock) 3000000000.5", "problem:8:43", "out of range"),
    ("(= (total-cost) 0)", "(= (flooded marsh) 1)", "problem:9:", "is true or false"),
    ("(= (total-cost) 0)", "(= (owner letter) quay)", "problem:9:", "unknown function `owner`"),
    ("(total-cost) - number", "(total-cost) (toll) - number", "domain:10:", "the function `toll` is declared twice"),
    ("(not (wet letter))", "(preference dry (wet letter))", "problem:10:35", "preferences"),
    ("(:goal (and", "(:goal (wet cider) (and", "problem:10:3", "`(and ..)` joins"),
    ("(:goal (and (lies letter depot) (not (wet letter))))", "", "problem:2:18", "no `:goal`"),
    ("minimize", "maximize", "problem:11:12", "`maximize`"),
    ("minimize (total-cost)", "minimize (* (total-time) (total-cost))", "problem:11:21", "not a sum"),
];

#[test]
fn each_fault_gets_one_error() {
    let mut wrong = String::new();
    for (old, new, place, words) in FAULTS {
        let (domain, problem) = edited(old, new);
        let said = refusal(&domain, &problem);
        if !said.contains(&format!("--> {place}"))
            || !said.contains(words)
            || said.matches("error:").count() != 1
        {
            wrong += &format!("wanted {place} and {words:?}:\n{said}");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn independent_errors_come_together() {
    let domain = DOMAIN
        .replace("(wet ?p)", "(damp ?p)")
        .replace("at depot)", "at ?store)")
        .replace("cost) 1", "cost) one");
    let said = refusal(&domain, PROBLEM);
    assert_eq!(said.matches("error:").count(), 3, "{said}");
}

#[test]
fn files_of_the_wrong_kind_are_named() {
    assert!(refusal(PROBLEM, DOMAIN).contains("the domain's file comes before the problem's"));
    assert!(refusal("; nothing", PROBLEM).contains("the file is empty"));
    assert!(refusal(&format!("{DOMAIN}{PROBLEM}"), PROBLEM).contains("after the end of the `define`"));
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let flood: String = (0..5_000).map(|index| format!("(flooded nowhere{index})\n")).collect();
    let (domain, problem) = edited("(flooded marsh)", &flood);
    assert_eq!(refusal(&domain, &problem).matches("error:").count(), 101);
}

#[test]
fn a_very_long_line_is_placed_but_not_quoted() {
    let (domain, problem) = edited("(flooded marsh)", &format!("{}(flooded mrash)", " ".repeat(100_000)));
    let said = refusal(&domain, &problem);
    assert!(said.contains("problem:6:100069") && said.len() < 200, "{said}");
}

#[test]
fn limits_refuse_and_can_be_raised() {
    let deep_formula =
        edited("(wet letter)", &format!("{}(wet letter){}", "(and ".repeat(150), ")".repeat(150)));
    let chain: String = (0..150).map(|index| format!(" t{index} - t{}", index + 1)).collect();
    let deep_types = edited("barrel - cargo", &format!("barrel - cargo{chain}"));
    let mut raised = Limits::default();
    raised.nesting = 200;
    for (domain, problem) in [deep_formula, deep_types] {
        assert!(refusal(&domain, &problem).contains("nested past the limit of 128"));
        assert!(read_within(&domain, &problem, &raised).0.is_some());
    }
    assert!(refusal(&"(".repeat(1_000_000), PROBLEM).contains("nested past the limit"));
    raised.file_size = 100;
    assert!(read_within(DOMAIN, PROBLEM, &raised).1.contains("past the limit of 100"));
}
