//! SimpleFPS from the start of a level, beside ferroplan and Fast Downward.

use super::progress;
use crate::case::{Case, Compiled, G4};
use crate::measure::{Run, geometric_mean, quantile, search, settings};
use crate::peers;
use crate::report::{NONE, Report, TIMING, Target, figure, time, timing};
use bitplan::Search;
use bitplan_tests::fast_downward::{FastDownward, GREEDY, OPTIMAL};
use indicatif::ProgressIterator;

const LARGEST_LEVELS: u32 = 12;
const PLANNERS: [&str; 5] =
    ["`fast`", "ferroplan", "Fast Downward, greedy", "`cheapest`", "Fast Downward, LM-cut"];

/// One run for each of [`PLANNERS`]. They follow each other, so that they meet the same noise.
fn race(case: Case, downward: Option<&FastDownward>) -> [Run; 5] {
    let files = case.export();
    let task = downward.map(|downward| downward.translate(&files.domain, &files.problem));
    let ours = |kind| search(std::slice::from_ref(&case), settings(kind)).remove(0);
    let (fast, ferroplan) = (ours(Search::Fast), peers::ferroplan(&case, &files));
    let greedy = peers::downward(task.as_ref(), GREEDY, 3);
    let (cheapest, optimal) = (ours(Search::Cheapest), peers::downward(task.as_ref(), OPTIMAL, 1));
    assert!(cheapest.cost.zip(optimal.cost).is_none_or(|(ours, theirs)| ours == theirs), "the optima differ");
    [fast, ferroplan, greedy, cheapest, optimal]
}

pub fn run(report: &mut Report, downward: Option<&FastDownward>) {
    let levels = bitplan_simplefps::LEVELS;
    let rows = levels.iter().progress_with(progress("static levels", levels.len())).map(|level| {
        let runs = race(Compiled::from_static(level.tables()).case(G4), downward);
        let cell = |run: Run| run.cost.map_or(NONE.into(), |cost| format!("{} ({cost})", time(run.time())));
        format!("`{}` | {}", level.name(), runs.map(cell).join(" | "))
    });
    report.table("static levels", &format!("Level | {}", PLANNERS.join(" | ")), rows);
    largest(report, downward);
}

fn largest(report: &mut Report, downward: Option<&FastDownward>) {
    let levels = Compiled::largest(LARGEST_LEVELS);
    let each = levels.iter().progress_with(progress("largest levels", levels.len()));
    let races: Vec<_> = each.map(|level| race(level.case(G4), downward)).collect();
    let ratios = |planner: usize| {
        let ours = if planner < 3 { 0 } else { 3 };
        let both = races.iter().filter(|runs| runs[planner].cost.and(runs[ours].cost).is_some());
        both.map(|runs| runs[planner].time() / runs[ours].time()).collect::<Vec<_>>()
    };
    let rows = PLANNERS.iter().enumerate().filter(|(planner, _)| !ratios(*planner).is_empty()).map(
        |(planner, name)| {
            let runs: Vec<_> = races.iter().map(|runs| runs[planner].clone()).collect();
            let solved = runs.iter().filter(|run| run.cost.is_some()).count();
            format!("{name} | {solved} | {} | {}×", timing(&runs), figure(geometric_mean(&ratios(planner))))
        },
    );
    report.table("largest levels", &format!("Planner | Solved | {TIMING} | Time over ours"), rows);
    if downward.is_some() {
        report.target(
            "Fast Downward's search over `fast`",
            geometric_mean(&ratios(2)),
            Target::AtLeast(100.0),
        );
        report.target("The same on the worst level", quantile(ratios(2), 0.0), Target::AtLeast(10.0));
        report.target("A* with LM-cut over `cheapest`", geometric_mean(&ratios(4)), Target::AtLeast(5.0));
    }
}
