//! Fast plans in SimpleFPS levels of the largest size, from warm to cold, beside ferroplan and Fast Downward.

use super::{Bench, progress};
use crate::case::{Case, G4, largest};
use crate::measure::{self, Run, mean_cost, ratios, rounds, search_for, settings};
use crate::{child, peers};
use bitplan::__private::Searcher;
use bitplan::Search;
use bitplan_tests::fast_downward::GREEDY;
use bitplan_tests::report::{Target, time, times};
use bitplan_tests::statistics::{geometric_mean, maximum, median, quantile};
use indicatif::ProgressIterator;
use std::hint::black_box;
use std::time::Duration;

const LEVELS: u32 = 20;
/// New processes for each level, ours as well as Fast Downward's.
const RUNS: usize = 3;
const SLICE: Duration = Duration::from_millis(40);

pub fn run(bench: &mut Bench) {
    let levels = largest(bench.count(LEVELS));
    let cases: Vec<_> = levels.iter().map(|level| Case::new(level, G4)).collect();
    let fast = settings(Search::Fast);
    let mut in_turn: Vec<_> = cases.iter().map(|case| measure::first_search(case, fast)).collect();
    let cold: Vec<_> = in_turn.iter().map(|run| run.with_time(run.cold)).collect();
    let (mut alone, mut first, mut downward, mut sessions) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let searcher = &mut Searcher::default();
    // Each of Fast Downward's levels is followed by some of our rounds, so that both meet the same noise.
    for (index, case) in cases.iter().enumerate().progress_with(progress("headline", cases.len())) {
        let files = case.export();
        downward.push(peers::downward(bench.translate(&files).as_ref(), GREEDY, RUNS));
        first.push(in_turn[index].with_time(Some(child::first_search(case, RUNS))));
        alone.extend(search_for(SLICE, std::slice::from_ref(case), fast));
        let times = rounds(cases.len(), SLICE, |turn| _ = black_box(cases[turn].search(searcher, fast)));
        in_turn.iter_mut().zip(times).for_each(|(run, times)| run.warm.extend(times));
        sessions.push(peers::ferroplan::session(&files));
    }
    let turns = rounds(cases.len(), SLICE, |turn| _ = black_box(sessions[turn].replan()));
    let ferroplan = cases.iter().zip(&sessions).zip(turns).map(|((case, session), warm)| Run {
        cost: peers::ferroplan::cost(case, session.replan()),
        warm,
        ..Run::default()
    });
    let ferroplan: Vec<_> = ferroplan.collect();

    let speed = |runs: &[Run]| geometric_mean(ratios(&downward, runs));
    let least_speed = |runs: &[Run]| quantile(ratios(&downward, runs), 0.0);
    let typical = |runs: &[Run]| time(median(runs.iter().map(Run::time)));
    let rows = [
        ("`fast`, levels in turn", &in_turn),
        ("`fast`, one level repeated", &alone),
        ("`fast`, cold", &cold),
        ("`fast`, first search of a process", &first),
        ("ferroplan, levels in turn", &ferroplan),
        ("Fast Downward, greedy", &downward),
    ];
    let rows = rows.map(|(name, runs)| {
        let (cost, worst) = (mean_cost(runs), time(maximum(runs.iter().map(Run::time))));
        format!(
            "{name} | {cost} | {} | {worst} | {} | {}",
            typical(runs),
            times(speed(runs)),
            times(least_speed(runs))
        )
    });
    let report = &mut bench.report;
    report.table(
        "largest levels",
        "Planner | Cost | Median | Worst | Speed over Fast Downward | Least",
        rows,
    );
    if bench.downward.is_none() {
        return;
    }
    let level =
        "[A plan](docs/performance.md#simplefps) in shooter levels of 10 areas and 100 points, taken in turn";
    let rows =
        [(level, &in_turn), ("The same, as the first search of a process", &first)].map(|(name, runs)| {
            format!("{name} | {} | {:.0} times as fast as Fast Downward's search", typical(runs), speed(runs))
        });
    report.headline(&rows);
    for (name, measured, least) in [
        ("Speed over Fast Downward, levels in turn", speed(&in_turn), 100.0),
        ("Speed over Fast Downward, levels in turn, on the worst level", least_speed(&in_turn), 10.0),
        ("Speed over Fast Downward, one level repeated", speed(&alone), 100.0),
    ] {
        report.target(name, measured, Target::AtLeast(least));
    }
}
