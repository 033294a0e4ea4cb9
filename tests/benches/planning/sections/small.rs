//! Domains of a dozen facts, beside a GOAP library and a search written by hand.

use super::Bench;
use crate::case::{self, Case};
use crate::measure::{TIMING, search, settings, timing};
use crate::peers;
use crate::shooter::shooter;
use bitplan::Search;
use bitplan_compiler::export::Files;
use bitplan_tests::fast_downward::OPTIMAL;
use bitplan_tests::problem::Problem;
use bitplan_tests::report::{Target, figure, time};
use std::path::PathBuf;

pub fn run(bench: &mut Bench, folders: &[PathBuf]) {
    let level = Problem::from_tables(shooter::DEFAULT.tables());
    race(bench, "shooter", Case::new(&level, 0), &Case::new(&level, 0).export());
    for folder in folders {
        let read = |name| {
            let path = folder.join(name);
            std::fs::read_to_string(&path)
                .unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
        };
        let files = Files { domain: read("domain.pddl"), problem: read("problem.pddl") };
        race(bench, &folder.display().to_string(), Case::own_goal(&case::read(&files)), &files);
    }
}

fn race(bench: &mut Bench, name: &str, case: Case, files: &Files) {
    let ours = |kind| search(std::slice::from_ref(&case), settings(kind)).remove(0);
    let task = bench.translate(files);
    let runs = [
        ("`cheapest`", ours(Search::Cheapest)),
        ("Dijkstra by hand", peers::dijkstra(&case)),
        ("dogoap", peers::dogoap(&case)),
        ("`fast`", ours(Search::Fast)),
        ("ferroplan", peers::ferroplan::repeatedly(&case, files)),
        ("Fast Downward, LM-cut", peers::downward(task.as_ref(), OPTIMAL, 3)),
    ];
    assert_eq!(runs[0].1.cost, runs[1].1.cost, "the optima differ");
    let [cheapest, by_hand, dogoap] = [0, 1, 2].map(|planner| runs[planner].1.time());
    let rows = runs.into_iter().filter(|(_, run)| !run.warm.is_empty()).map(|(planner, run)| {
        format!("{planner} | {} | {}×", timing(std::slice::from_ref(&run)), figure(run.time() / cheapest))
    });
    let report = &mut bench.report;
    report.table(name, &format!("Planner | {TIMING} | Time over `cheapest`"), rows);
    if name == "shooter" {
        let what = "[The cheapest plan](docs/performance.md#a-small-domain) among 14 verbs";
        report.headline(&[format!(
            "{what} | {} | {:.0} times as fast as dogoap",
            time(cheapest),
            dogoap / cheapest
        )]);
    }
    report.target(&format!("dogoap over `cheapest`, {name}"), dogoap / cheapest, Target::AtLeast(500.0));
    report.target(
        &format!("`cheapest` over Dijkstra by hand, {name}"),
        cheapest / by_hand,
        Target::AtMost(1.5),
    );
}
