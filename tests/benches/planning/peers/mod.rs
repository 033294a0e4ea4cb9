//! Other planners. Set-up is never timed, and each plan that they return in process is validated.

mod dijkstra;
mod goap;
mod masks;

pub use dijkstra::dijkstra;
pub use goap::dogoap;

use crate::case::Case;
use crate::measure::{Run, cold, repeated};
use bitplan_compiler::export::Files;
use bitplan_compiler::pddl::find_action;
use bitplan_tests::fast_downward::Task;
use ferroplan::{Options, Session};

pub fn session(files: &Files) -> Session {
    let options = Options { threads: 1, ..Options::default() };
    Session::new(&files.domain, &files.problem, &options).expect("ferroplan reads the files")
}

pub fn ferroplan(case: &Case, files: &Files) -> Run {
    let session = session(files);
    let cost = session.replan().plan.map(|plan| {
        let (domain, level) = (&case.compiled.domain, &case.compiled.level);
        let steps = plan.steps.iter().map(|step| format!("{} {}", step.action, step.args.join(" ")));
        case.validate(steps.map(|step| find_action(domain, level, &step).expect("the step names an action")))
    });
    Run {
        cost,
        cold: Some(cold(3, || session.replan())),
        warm: repeated(|| session.replan()),
        ..Run::default()
    }
}

/// Each search is a process of its own, so there is one time: the best.
pub fn downward(task: Option<&Task>, configurations: &[&str], runs: usize) -> Run {
    let solved = task.and_then(|task| task.quickest(configurations, runs));
    let warm = solved.iter().map(|solved| solved.time.as_secs_f64() * 1e6).collect();
    Run { cost: solved.map(|solved| solved.cost), warm, ..Run::default() }
}
