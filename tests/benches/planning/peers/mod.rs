//! Other planners. Every plan but Fast Downward's is validated.

mod backward;
mod dijkstra;
mod enhsp;
pub mod ferroplan;
mod goap;
mod masks;

pub use backward::backward;
pub use dijkstra::dijkstra;
pub use enhsp::Enhsp;
pub use goap::dogoap;

use crate::case::Case;
use crate::measure::Run;
use bitplan_compiler::pddl::find_action;
use bitplan_tests::fast_downward::Task;

/// The cost of steps such as `walk hall yard`.
fn validate(case: &Case, steps: impl Iterator<Item = impl AsRef<str>>) -> u64 {
    let (domain, level) = (&case.compiled.domain, &case.compiled.level);
    case.validate(
        steps.map(|step| find_action(domain, level, step.as_ref()).expect("the step names an action")),
    )
}

/// A run whose plan is all that stands in brackets in `log`.
fn from_log(case: &Case, log: &str, time: f64) -> Run {
    let steps = log.lines().filter_map(|line| Some(line.split_once('(')?.1.split_once(')')?.0));
    Run { cost: Some(validate(case, steps)), warm: vec![time], ..Run::default() }
}

/// Each search is a process of its own, so there is one time: the best.
pub fn downward(task: Option<&Task>, configurations: &[&str], runs: usize) -> Run {
    let solved = task.and_then(|task| task.quickest(configurations, runs));
    let run = solved.map(|solved| Run {
        cost: Some(solved.cost),
        warm: vec![solved.time.as_secs_f64() * 1e6],
        scratch_bytes: solved.peak_bytes as usize,
        ..Run::default()
    });
    run.unwrap_or_default()
}
