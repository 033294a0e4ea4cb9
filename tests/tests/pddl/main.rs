//! The PDDL reader, the replay interpreter and the SimpleFPS generator.

mod costs;
mod errors;
mod fluents;
mod generator;
mod hddl;
mod meaning;
mod mutation;
mod replay;
mod rust_domains;
mod slips;

use bitplan_compiler::model::{Domain, Level};
use bitplan_compiler::report::{Report, Sources};
use bitplan_compiler::{Limits, pddl, syntax};
use bitplan_tables::replay::{Defaults, Replay};
use bitplan_tests::brute_force::Reachable;

const DOMAIN: &str = include_str!("fixtures/domain.pddl");
const PROBLEM: &str = include_str!("fixtures/problem.pddl");

/// The model if there were no errors, and the rendered diagnostics.
fn read_within(domain: &str, problem: &str, limits: &Limits) -> (Option<(Domain, Level)>, String) {
    let (mut sources, mut report) = (Sources::default(), Report::default());
    let (domain_source, problem_source) = (sources.add("domain", domain), sources.add("problem", problem));
    let model = pddl::read_domain(domain_source, domain, limits, &mut report).and_then(|domain| {
        let problem = pddl::read_problem(&domain, problem_source, problem, limits, &mut report)?;
        let task = pddl::fit(&domain, vec![problem], pddl::Ranges::Tight, &mut report)?.tasks.remove(0);
        Some((task.domain, task.level))
    });
    assert_eq!(model.is_none(), report.has_errors());
    (model, sources.render(&report))
}

fn read(domain: &str, problem: &str) -> (Domain, Level) {
    let (model, said) = read_within(domain, problem, &Limits::default());
    model.unwrap_or_else(|| panic!("{said}"))
}

/// A `domain!`, with its names resolved but without the checks that follow.
fn read_rust(text: &str) -> syntax::Module {
    let mut report = Report::default();
    let module = syntax::read_file(1, text, None, &Limits::default(), &mut report);
    assert!(!report.has_errors(), "{text}\n{report:?}");
    module.unwrap()
}

/// The least cost of the level's own goal, by brute force.
fn optimum(domain: &Domain, level: &Level) -> Option<u64> {
    let (replay, hooks) = (Replay::new(domain, level), &mut Defaults(domain));
    let reachable = Reachable::explore(domain, &replay, &replay.start(), hooks, 100_000).unwrap();
    reachable.optimum(&replay, level.goal.as_ref().unwrap(), &[], hooks)
}

/// The two fixtures, with the first `old` in them replaced.
fn edited(old: &str, new: &str) -> (String, String) {
    if DOMAIN.contains(old) {
        return (DOMAIN.replacen(old, new, 1), PROBLEM.into());
    }
    assert!(PROBLEM.contains(old), "no `{old}` in the fixtures");
    (DOMAIN.into(), PROBLEM.replacen(old, new, 1))
}
