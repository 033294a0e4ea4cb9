//! Forms outside the grammar that other planners accept.

use crate::fluents::{cost, files};
use crate::{DOMAIN, PROBLEM, edited, optimum, read, read_within};
use bitplan_compiler::report::Report;
use bitplan_compiler::{Limits, pddl};

#[test]
fn commas_separate_names() {
    for (old, new) in [
        ("quay marsh lock - dock", "quay,marsh , lock, - dock,"),
        ("(?from ?to - dock)", "(?from,?to - dock)"),
        ("parcel barrel - cargo", "parcel, barrel - cargo"),
        ("(canal quay lock)", "(canal quay, lock),"),
        ("(toll quay lock) 3", "(toll quay,lock), 3"),
    ] {
        let (domain, problem) = edited(old, new);
        let (domain, level) = read(&domain, &problem);
        assert_eq!(optimum(&domain, &level), Some(8), "{new}");
    }
}

const NAMESAKES: &str = "(:derived (y) (= (y) (stock a)))
    (:predicates (stock ?o) (x))
    (:action order :parameters (?o) :effect (stock ?o))
    (:action fill :parameters (?o) :precondition (and (x) (stock ?o) (< (stock ?o) x))
      :effect (and (not (stock ?o)) (increase (stock ?o) 1)))";
const NAMESAKES_INIT: &str = "(x) (= (x) 5) (= (y) 2) (stock a) (= (stock a) 0) (= (stock b) 0)";

#[test]
fn a_predicate_and_a_function_may_share_a_name() {
    assert_eq!(cost(NAMESAKES, NAMESAKES_INIT, "(and (y) (stock a))", ""), Some(4.0));
    assert_eq!(cost(NAMESAKES, NAMESAKES_INIT, "(= (stock b) 1)", "(:metric minimize (stock b))"), Some(1.0));
}

#[test]
fn a_game_gets_two_names_for_them() {
    let (limits, report) = (&Limits::default(), &mut Report::default());
    let domain = pddl::read_domain(1, &files(NAMESAKES, "", "", "").0, limits, report).unwrap();
    let domain = pddl::fit(&domain, Vec::new(), pddl::Ranges::Roomy, report).unwrap().domain;
    let names = domain.facts.iter().map(|fact| fact.name.text.as_str());
    assert_eq!(names.filter(|name| name.starts_with("stock")).collect::<Vec<_>>(), ["stock", "stock-value"]);
}

#[test]
fn values_of_an_undeclared_function_are_ignored_with_one_warning() {
    let problem = PROBLEM.replace("(= (total-cost) 0)", "(= (tolls quay depot) 1) (= (tolls lock quay) 2.5)");
    let (model, said) = read_within(DOMAIN, &problem, &Limits::default());
    let (domain, level) = model.unwrap();
    assert_eq!(optimum(&domain, &level), Some(8));
    assert_eq!(said.matches("warning: the domain has no function `tolls`").count(), 1, "{said}");
    assert!(said.contains("did you mean `toll`?"), "{said}");
}
