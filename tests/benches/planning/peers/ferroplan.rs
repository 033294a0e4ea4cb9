//! ferroplan, on one thread, in three of its modes.

use super::{from_log, validate};
use crate::case::Case;
use crate::child;
use crate::measure::{Run, cold, microseconds, repeated};
use bitplan_compiler::export::Files;
use ferroplan::{Options, Search, Session, Solution, ThinkBudget};
use std::time::Duration;

/// A search that is quicker than this, in microseconds, is run twice more for a median.
const QUICK: f64 = 50_000.0;

/// Enforced hill-climbing, with best-first search where that is stuck, as in FF.
fn options() -> Options {
    Options { threads: 1, search: Search::Ehc, ..Options::default() }
}

pub fn session(files: &Files) -> Session {
    Session::new(&files.domain, &files.problem, &options()).expect("ferroplan reads the files")
}

pub fn cost(case: &Case, solution: Solution) -> Option<u64> {
    let steps = solution.plan?.steps;
    Some(validate(case, steps.iter().map(|step| format!("{} {}", step.action, step.args.join(" ")))))
}

/// Hill-climbing on one case, again and again.
pub fn repeatedly(case: &Case, files: &Files) -> Run {
    let session = session(files);
    Run {
        cost: cost(case, session.replan()),
        cold: Some(cold(3, || session.replan())),
        warm: repeated(|| session.replan()),
        ..Run::default()
    }
}

/// Hill-climbing, without reading and grounding.
pub fn hill_climbing(case: &Case, files: &Files, limit: Duration) -> Run {
    let session = session(files);
    let budget =
        ThinkBudget { wall_ms: Some(limit.as_millis() as u64), max_evaluated: None, memory_mb: None };
    timed(case, || session.think(&budget).solution)
}

/// The whole of `solve`, which goes on from its first plan to look for cheaper ones.
pub fn optimizing(case: &Case, files: &Files, limit: Duration) -> Run {
    let options = Options { wall_ms: Some(limit.as_millis() as u64), ..options() };
    timed(case, || {
        ferroplan::solve(&files.domain, &files.problem, &options).expect("ferroplan reads the files")
    })
}

/// Planning as satisfiability, with reading and grounding.
pub fn sat(case: &Case, files: &Files, limit: Duration) -> Run {
    child::sat(files, limit).map(|(time, log)| from_log(case, &log, time)).unwrap_or_default()
}

fn timed(case: &Case, search: impl Fn() -> Solution) -> Run {
    let mut solution = None;
    let mut warm = vec![microseconds(|| solution = Some(search()))];
    let Some(cost) = solution.and_then(|solution| cost(case, solution)) else { return Run::default() };
    if warm[0] < QUICK {
        warm.extend([(); 2].map(|()| microseconds(&search)));
    }
    Run { cost: Some(cost), warm, ..Run::default() }
}
