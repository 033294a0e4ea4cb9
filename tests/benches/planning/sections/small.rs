//! Domains of a dozen facts, beside a GOAP library and a search written by hand.

use crate::case::{Case, Compiled};
use crate::measure::{search, settings};
use crate::peers;
use crate::report::{Report, TIMING, Target, figure, timing};
use crate::shooter::shooter;
use bitplan::Search;
use bitplan_compiler::export::Files;
use bitplan_tests::fast_downward::{FastDownward, OPTIMAL};
use std::path::PathBuf;

pub fn run(report: &mut Report, downward: Option<&FastDownward>, folders: &[PathBuf]) {
    let level = Compiled::from_static(shooter::DEFAULT.tables());
    race(report, downward, "shooter", level.case(0), &level.case(0).export());
    for folder in folders {
        let read = |name| {
            let path = folder.join(name);
            std::fs::read_to_string(&path)
                .unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
        };
        let files = Files { domain: read("domain.pddl"), problem: read("problem.pddl") };
        race(report, downward, &folder.display().to_string(), Compiled::from_pddl(&files).case(0), &files);
    }
}

fn race(report: &mut Report, downward: Option<&FastDownward>, name: &str, case: Case, files: &Files) {
    let ours = |kind| search(std::slice::from_ref(&case), settings(kind)).remove(0);
    let task = downward.map(|downward| downward.translate(&files.domain, &files.problem));
    let runs = [
        ("`cheapest`", ours(Search::Cheapest)),
        ("Dijkstra by hand", peers::dijkstra(&case)),
        ("dogoap", peers::dogoap(&case)),
        ("`fast`", ours(Search::Fast)),
        ("ferroplan", peers::ferroplan(&case, files)),
        ("Fast Downward, LM-cut", peers::downward(task.as_ref(), OPTIMAL, 3)),
    ];
    assert_eq!(runs[0].1.cost, runs[1].1.cost, "the optima differ");
    let [cheapest, by_hand, dogoap] = [0, 1, 2].map(|planner| runs[planner].1.time());
    let rows = runs.into_iter().filter(|(_, run)| !run.warm.is_empty()).map(|(planner, run)| {
        format!("{planner} | {} | {}×", timing(std::slice::from_ref(&run)), figure(run.time() / cheapest))
    });
    report.table(name, &format!("Planner | {TIMING} | Time over `cheapest`"), rows);
    report.target(&format!("dogoap over `cheapest`, {name}"), dogoap / cheapest, Target::AtLeast(500.0));
    report.target(
        &format!("`cheapest` over Dijkstra by hand, {name}"),
        cheapest / by_hand,
        Target::AtMost(1.5),
    );
}
