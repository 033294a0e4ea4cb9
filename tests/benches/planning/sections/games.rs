//! Plan cost in games that had no part in tuning, beside ferroplan and ENHSP.

use super::{Bench, progress};
use crate::case::Case;
use crate::measure::{Run, ratios, search, settings};
use crate::peers::ferroplan;
use bitplan::Search;
use bitplan_compiler::export::Files;
use bitplan_tests::games::{self, GAMES, Task};
use bitplan_tests::report::{Report, Target, time, times};
use bitplan_tests::statistics::{geometric_mean, maximum, median};
use indicatif::ProgressIterator;
use std::time::Duration;

/// `anytime` gets this many times the work that `fast` took.
const MORE_WORK: u64 = 30;
const LIMIT: Duration = Duration::from_secs(1);
const FERROPLAN: &str = "ferroplan, first plan";
const OPTIMIZING: &str = "ferroplan, `solve`";
const ENHSP: &str = "ENHSP, first plan";

/// A name, and a run for each task.
type Planner = (&'static str, Vec<Run>);

pub fn run(bench: &mut Bench) {
    let mut tasks = games::suite();
    tasks.retain(|task| !bench.quick || (task.step, task.seed) == (1, 1));
    let problems: Vec<_> = tasks.iter().map(|task| task.game.compile(&task.problem())).collect();
    let mut cases: Vec<_> = problems.iter().map(Case::own_goal).collect();
    let fast = search(&cases, settings(Search::Fast));
    assert!(fast.iter().all(|run| run.cost.is_some()), "every task has a plan");
    cases.iter_mut().zip(&fast).for_each(|(case, run)| case.budget = MORE_WORK * run.work);
    let mut planners = vec![("`fast`", fast), ("`anytime`", search(&cases, settings(Search::Anytime)))];
    if !bench.alone {
        planners.extend(peers(bench, &tasks, &cases));
    }
    for (index, task) in tasks.iter_mut().enumerate() {
        let found = planners.iter().filter_map(|(_, runs)| runs[index].cost).fold(task.best_known, u64::min);
        assert!(!task.proved || found == task.best_known, "{} has a plan below its optimum", task.name());
        task.best_known = found;
    }
    if bench.report.writes() {
        games::record(&tasks).expect("the table can be written");
    }
    by_planner(&mut bench.report, &tasks, &planners);
    by_game(&bench.report, &tasks, &planners[0].1, &planners[1].1);
}

fn peers(bench: &Bench, tasks: &[Task], cases: &[Case]) -> Vec<Planner> {
    let (mut first, mut optimizing, mut enhsp) = (Vec::new(), Vec::new(), Vec::new());
    for (task, case) in tasks.iter().zip(cases).progress_with(progress("games", tasks.len())) {
        let files = Files { domain: task.game.pddl.into(), problem: task.problem() };
        first.push(ferroplan::hill_climbing(case, &files, LIMIT));
        optimizing.push(ferroplan::optimizing(case, &files, LIMIT));
        enhsp.extend(bench.enhsp.as_ref().map(|enhsp| enhsp.search(case, &files, LIMIT)));
    }
    let planners = [(FERROPLAN, first), (OPTIMIZING, optimizing), (ENHSP, enhsp)];
    planners.into_iter().filter(|(_, runs)| !runs.is_empty()).collect()
}

/// The mean and the worst of cost over the best known, on the tasks that were solved.
fn excess<'a>(results: impl Iterator<Item = (&'a Task, &'a Run)> + Clone) -> [f64; 2] {
    let ratios = results.filter_map(|(task, run)| Some(run.cost? as f64 / task.best_known as f64));
    [geometric_mean(ratios.clone()), maximum(ratios)]
}

/// The same for the games that the search has been tuned on, or for the others.
fn of_kind(tasks: &[Task], runs: &[Run], is_tuned: bool) -> [f64; 2] {
    excess(tasks.iter().zip(runs).filter(|(task, _)| task.game.is_tuned == is_tuned))
}

fn by_planner(report: &mut Report, tasks: &[Task], planners: &[Planner]) {
    let fast = &planners[0].1;
    let rows = planners.iter().map(|(name, runs)| {
        let [tuned, unseen] =
            [true, false].map(|is_tuned| of_kind(tasks, runs, is_tuned).map(times).join(" | "));
        let [proved, _] = excess(tasks.iter().zip(runs).filter(|(task, _)| task.proved)).map(times);
        let solved = runs.iter().filter(|run| run.cost.is_some()).map(Run::time);
        let spread = [median(solved.clone()), maximum(solved.clone())].map(time).join(" | ");
        let ratio = times(geometric_mean(ratios(runs, fast)));
        format!("{name} | {} | {unseen} | {tuned} | {proved} | {spread} | {ratio}", solved.count())
    });
    let header = "Planner | Solved | Cost in unseen games | Worst | In the others | Worst | Where proved | Median | Worst | Time over `fast`";
    report.table("game planners", header, rows);
    for ((name, runs), [most_mean, most_worst]) in planners.iter().zip([[1.12, 1.6], [1.04, 1.25]]) {
        let [mean, worst] = excess(tasks.iter().zip(runs));
        report.target(&format!("Cost of {name} over the best known"), mean, Target::AtMost(most_mean));
        report.target(
            &format!("Cost of {name} over the best known, on the worst task"),
            worst,
            Target::AtMost(most_worst),
        );
    }
    let mean = |wanted| {
        let (_, runs) = planners.iter().find(|(name, _)| *name == wanted)?;
        Some(times(of_kind(tasks, runs, false)[0]))
    };
    if let [Some(ours), Some(first), Some(solve), Some(enhsp)] =
        [planners[0].0, FERROPLAN, OPTIMIZING, ENHSP].map(mean)
    {
        let name = "[A plan's cost](docs/performance.md#plan-quality) over the best known, in games that had no part in tuning";
        report.headline(&[format!(
            "{name} | {ours} | ENHSP {enhsp}; ferroplan {first}, or {solve} when given a second"
        )]);
    }
}

fn by_game(report: &Report, tasks: &[Task], fast: &[Run], anytime: &[Run]) {
    let rows = GAMES.iter().map(|game| {
        let own = |(task, _): &(&Task, &Run)| task.game.name == game.name;
        let cells = [fast, anytime].map(|runs| {
            let results = tasks.iter().zip(runs).filter(own);
            let [mean, worst] = excess(results.clone()).map(times);
            format!("{mean} | {worst} | {}", time(median(results.map(|(_, run)| run.time()))))
        });
        let proved = tasks.iter().filter(|task| task.game.name == game.name && task.proved).count();
        format!("`{}` | {proved} | {}", game.name, cells.join(" | "))
    });
    report.table(
        "games",
        "Game | Proved | `fast`: cost | Worst | Median | `anytime`: cost | Worst | Median",
        rows,
    );
}
