//! SimpleFPS from the start of a level: every planner on the static levels, and cheapest plans in the largest.

use super::{Bench, progress};
use crate::case::{Case, G4, largest};
use crate::measure::{Run, mean_cost, ratios, search, settings};
use crate::peers;
use bitplan::Search;
use bitplan_tests::fast_downward::{GREEDY, OPTIMAL, Task};
use bitplan_tests::problem::Problem;
use bitplan_tests::report::{NONE, Target, time, times};
use bitplan_tests::statistics::{geometric_mean, maximum, median};
use indicatif::ProgressIterator;

const LARGEST_LEVELS: u32 = 12;
const OPTIMAL_PLANNERS: [&str; 2] = ["`cheapest`", "Fast Downward, LM-cut"];

fn ours(case: &Case, kind: Search) -> Run {
    search(std::slice::from_ref(case), settings(kind)).remove(0)
}

/// One run for each of [`OPTIMAL_PLANNERS`]. They follow each other, so that they meet the same noise.
fn optimal_race(case: &Case, task: Option<&Task>) -> [Run; 2] {
    let (cheapest, optimal) = (ours(case, Search::Cheapest), peers::downward(task, OPTIMAL, 1));
    assert!(cheapest.cost.zip(optimal.cost).is_none_or(|(ours, theirs)| ours == theirs), "the optima differ");
    [cheapest, optimal]
}

pub fn run(bench: &mut Bench) {
    let levels = bitplan_simplefps::LEVELS;
    let levels = &levels[..bench.count(levels.len() as u32) as usize];
    let rows = levels.iter().progress_with(progress("static levels", levels.len())).map(|level| {
        let problem = Problem::from_tables(level.tables());
        let case = Case::new(&problem, G4);
        let files = case.export();
        let task = bench.translate(&files);
        let (fast, ferroplan) = (ours(&case, Search::Fast), peers::ferroplan::repeatedly(&case, &files));
        let greedy = peers::downward(task.as_ref(), GREEDY, 3);
        let [cheapest, optimal] = optimal_race(&case, task.as_ref());
        let cell = |run: Run| run.cost.map_or(NONE.into(), |cost| format!("{} ({cost})", time(run.time())));
        format!("`{}` | {}", level.name(), [fast, ferroplan, greedy, cheapest, optimal].map(cell).join(" | "))
    });
    let header =
        format!("Level | `fast` | ferroplan | Fast Downward, greedy | {}", OPTIMAL_PLANNERS.join(" | "));
    bench.report.table("static levels", &header, rows);
    cheapest_in_the_largest(bench);
}

fn cheapest_in_the_largest(bench: &mut Bench) {
    let levels = largest(bench.count(LARGEST_LEVELS));
    let races = levels.iter().progress_with(progress("cheapest plans", levels.len())).map(|level| {
        let case = Case::new(level, G4);
        optimal_race(&case, bench.translate(&case.export()).as_ref()).into()
    });
    let (cheapest, optimal): (Vec<_>, Vec<_>) = races.unzip();
    let rows = OPTIMAL_PLANNERS.into_iter().zip([&cheapest, &optimal]).map(|(name, runs)| {
        let solved = runs.iter().filter(|run| run.cost.is_some()).map(Run::time);
        let spread = [median(solved.clone()), maximum(solved.clone())].map(time).join(" | ");
        let ratio = times(geometric_mean(ratios(runs, &cheapest)));
        format!("{name} | {} | {} | {spread} | {ratio}", solved.count(), mean_cost(runs))
    });
    bench.report.table(
        "cheapest plans",
        "Planner | Solved | Cost | Median | Worst | Time over `cheapest`",
        rows,
    );
    if bench.downward.is_some() {
        let ratio = geometric_mean(ratios(&optimal, &cheapest));
        bench.report.target("A* with LM-cut over `cheapest`", ratio, Target::AtLeast(5.0));
    }
}
