//! The compiler and the searches against brute force on the ungrounded model.
//!
//! `BITPLAN_SEEDS=1000..50000` runs other seeds than the usual few hundred. A failure prints its seed and a
//! shrunken model.

mod case;
mod explanations;
mod orders;
mod pools;
mod relevance;
mod searches;
mod shrink;
mod solved;
mod tasks;
mod transitions;

use bitplan_compiler::model::{Domain, Level, Origin};
use bitplan_compiler::{Limits, Pace, compile, compile_at};
use bitplan_tests::random_model::{
    Language, Options, Shape, random_grammar, random_hierarchy, random_hierarchy_with, random_model,
    random_model_with, wide_model,
};
use bitplan_tests::seeds;
use case::Case;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

/// Checks one model, and returns how many comparisons of substance it made.
type Property = fn(&Case) -> Result<usize, String>;

fn check(property: Property, count: u64, make: impl Fn(u64) -> (Domain, Level)) {
    let mut comparisons = 0;
    for seed in seeds(count) {
        let model = make(seed);
        match Case::run(&model, seed, property) {
            Ok(made) => comparisons += made,
            Err(_) => {
                let small = shrink::shrink(model, |model| Case::run(model, seed, property).is_err());
                let fault = Case::run(&small, seed, property).unwrap_err();
                panic!("seed {seed}: {fault}\n{}", shrink::describe(&small));
            }
        }
    }
    assert!(comparisons >= seeds(count).count() / 2, "only {comparisons} comparisons of substance");
}

#[test]
fn tables_step_as_the_model_does() {
    for language in [Language::Strips, Language::Adl, Language::Whole, Language::Derived] {
        check(transitions::agree, 300, |seed| random_model(seed, language));
    }
}

#[test]
fn claims_invariants_and_pools_mean_what_the_model_says() {
    for language in [Language::Whole, Language::Derived] {
        check(transitions::agree, 150, |seed| random_model_with(seed, language, Options::ALL));
    }
    check(searches::agree, 80, |seed| random_model_with(seed, Language::Whole, Options::ALL));
    let hierarchy = |seed| random_hierarchy_with(seed, Language::Whole, Shape::Acyclic, Options::ALL);
    check(tasks::find_the_first, 100, |seed| {
        random_hierarchy_with(seed, Language::Strips, Shape::Acyclic, Options::ALL)
    });
    check(tasks::decide, 60, hierarchy);
    check(tasks::have_their_invariants, 60, hierarchy);
}

#[test]
fn only_relevant_bits_bear_on_a_goal() {
    for (language, options) in [
        (Language::Adl, Options::default()),
        (Language::Whole, Options::ALL),
        (Language::Derived, Options::default()),
    ] {
        check(relevance::is_sound, 80, |seed| random_model_with(seed, language, options));
    }
}

#[test]
fn tables_are_the_same_however_compiling_is_sliced() {
    for seed in seeds(100) {
        let (domain, level) = random_model(seed, Language::Derived);
        let (pace, limits) = (Pace::new(), Limits::default());
        let (mut work, mut slices) = (pin!(compile_at(&pace, &domain, &level, &limits)), 0);
        let sliced = loop {
            slices += 1;
            if pace.grant(500)
                && let Poll::Ready(tables) = work.as_mut().poll(&mut Context::from_waker(Waker::noop()))
            {
                break tables;
            }
        };
        assert!(slices > 1 && sliced.ok() == compile(&domain, &level, &limits).ok(), "seed {seed}");
    }
}

#[test]
fn searches_are_right_on_strips() {
    check(searches::agree, 150, |seed| random_model(seed, Language::Strips));
}

#[test]
fn searches_are_right_on_adl() {
    check(searches::agree, 150, |seed| random_model(seed, Language::Adl));
}

#[test]
fn searches_are_right_on_the_whole_language() {
    check(searches::agree, 400, |seed| random_model(seed, Language::Whole));
}

#[test]
fn searches_are_right_with_derived_facts() {
    check(searches::agree, 120, |seed| random_model(seed, Language::Derived));
}

#[test]
fn searches_are_right_at_the_edges_of_words() {
    let languages = [Language::Strips, Language::Adl, Language::Whole];
    check(searches::agree, 12, |seed| {
        wide_model(seed, languages[seed as usize % 3], [63, 64, 65, 129][seed as usize % 4])
    });
}

#[test]
fn solved_goals_are_right_from_every_state() {
    check(solved::agree, 25, |seed| random_model(seed, Language::Strips));
    check(solved::agree, 40, |seed| random_model(seed, Language::Adl));
    check(solved::agree, 32, solved::model_with_objects);
}

#[test]
fn every_allowed_order_is_valid() {
    for (language, count) in
        [(Language::Strips, 15), (Language::Adl, 15), (Language::Whole, 60), (Language::Derived, 40)]
    {
        check(orders::agree, count, |seed| random_model(seed, language));
    }
}

#[test]
fn explanations_are_true() {
    for (language, count) in
        [(Language::Strips, 20), (Language::Adl, 20), (Language::Whole, 60), (Language::Derived, 40)]
    {
        check(explanations::agree, count, |seed| random_model(seed, language));
    }
}

#[test]
fn decompositions_are_the_first_in_the_order_written() {
    check(tasks::find_the_first, 300, |seed| random_grammar(seed, Shape::Acyclic));
    for language in [Language::Strips, Language::Adl, Language::Whole] {
        check(tasks::find_the_first, 100, |seed| random_hierarchy(seed, language, Shape::Acyclic));
    }
}

#[test]
fn recursive_tasks_have_a_plan_when_the_model_has() {
    check(tasks::decide, 150, |seed| random_grammar(seed, Shape::Recursive));
    for (language, shape, count) in [
        (Language::Strips, Shape::Recursive, 100),
        (Language::Whole, Shape::Recursive, 100),
        (Language::Whole, Shape::WithHoles, 40),
    ] {
        check(tasks::decide, count, |seed| random_hierarchy(seed, language, shape));
    }
}

#[test]
fn splitting_parameters_keeps_the_answer() {
    check(tasks::decide, 100, |seed| {
        let (domain, level) = random_hierarchy(seed, Language::Strips, Shape::Recursive);
        (Domain { origin: Origin::Pddl, ..domain }, level)
    });
}
