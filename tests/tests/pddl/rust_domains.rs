//! PDDL problems as levels of a `domain!`.

use crate::{optimum, read_rust};
use bitplan_compiler::model::{Domain, Level};
use bitplan_compiler::report::{Report, Sources};
use bitplan_compiler::{Limits, pddl};

const MARKET: &str = include_str!("fixtures/market.rs");
const STOCK: &str = "(fish cod_1) (lies-at cod_1 fish-market) (= (price cod_1) 5)";

fn load(objects: &str, init: &str, goal: &str) -> (Domain, Option<Level>, String) {
    let domain = read_rust(MARKET).domain;
    let text =
        format!("(define (problem p) (:domain any) (:objects {objects}) (:init {init}) (:goal {goal}))");
    let (mut sources, mut report) = (Sources::default(), Report::default());
    sources.add("market.rs", MARKET);
    let level =
        pddl::read_problem(&domain, sources.add("problem", &text), &text, &Limits::default(), &mut report);
    let fitted =
        level.and_then(|problem| pddl::fit(&domain, vec![problem], pddl::Ranges::Tight, &mut report));
    (domain, fitted.map(|mut fitted| fitted.tasks.remove(0).level), sources.render(&report))
}

#[test]
fn objects_and_numbers_are_set_and_asked_for() {
    for (init, goal, expected) in [
        ("", "(owned cod_1)", Some(9)),
        ("(= (coins) 5)", "(owned cod_1)", Some(3)),
        ("(= coins 5) (location FishMarket)", "(lies_at cod_1 none)", Some(1)),
        ("(= (location) bank)", "(= (coins) 8)", Some(2)),
        ("", "(and (> (- (coins) 1) (price cod_1)) (= (location) home))", Some(6)),
        ("", "(= (lies-at cod_1) (location))", Some(2)),
        ("", "(road (location) home)", Some(2)),
        ("(= (coins) 9)", "(exists (?w - ware) (and (fish ?w) (owned ?w)))", Some(3)),
        ("(= (coins) 9)", "(exists (?w - ware) (and (basket ?w) (owned ?w)))", None),
        ("(not (road home bank))", "(owned cod_1)", None),
    ] {
        let (domain, level, said) = load("cod_1 bank", &format!("{STOCK} {init}"), goal);
        assert_eq!(said, "");
        assert_eq!(optimum(&domain, &level.unwrap()), expected, "{init} {goal}");
    }
}

#[test]
fn an_untyped_object_gets_the_narrowest_type_that_its_uses_call_for() {
    let (domain, level, said) = load("tub - basket cod_1 cod-1 ghost", STOCK, "(owned cod-1)");
    let level = level.unwrap();
    let types =
        level.objects.iter().map(|object| object.ty.map(|ty| domain.types[ty.index()].name.text.as_str()));
    assert_eq!(types.collect::<Vec<_>>(), [Some("Basket"), Some("Fish"), Some("Ware"), None]);
    assert!(said.contains("nothing tells the type of `ghost`"), "{said}");
}

#[test]
fn faults_name_their_cause() {
    for (objects, init, words) in [
        ("cod", "(fish cod) (basket cod)", "`cod` is used both as `fish` and as `basket`"),
        ("bamk", "(location bamk)", "did you mean `bank`?"),
        ("pier - place", "", "closed type `place`"),
        ("", "(= (coins) 11)", "from 0 to 10"),
        ("", "(coins 3)", "(= (coins ..) NUMBER)"),
        ("", "(location home) (location bank)", "two different values"),
        ("", "(location)", "write `(location <value>)`"),
        ("", "(location none)", "unknown object `none`"),
        ("", "(owned home)", "has the type `place`"),
    ] {
        let (_, level, said) = load(objects, init, "()");
        assert!(level.is_none() && said.contains(words), "{init}: {said}");
    }
}
