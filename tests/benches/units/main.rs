//! Counts the instructions of each single unit of work, with valgrind's callgrind.
//!
//! ```sh
//! cargo bench -p bitplan-tests --bench units
//! ```

mod callgrind;
mod probe;
mod suites;

use bitplan::Search;
use bitplan_tests::report::{Report, Target, figure, times};
use bitplan_tests::statistics::{maximum, mean, median, quantile};
use clap::Parser;
use std::path::PathBuf;
use suites::Task;

const SEARCHES: [(&str, Search); 3] =
    [("fast", Search::Fast), ("cheapest", Search::Cheapest), ("anytime", Search::Anytime)];
const COLUMNS: &str = "Searches | Units | Median | Mean | 99th percentile | Most | 99th over the median";

#[derive(Parser)]
struct Arguments {
    /// Further suites, by their full paths: tables whose rows start with a domain and a problem
    #[arg(value_name = "SUITE.tsv")]
    suites: Vec<PathBuf>,
    /// Keep only the tasks whose `suite/name` holds this text
    #[arg(long, value_name = "TEXT", default_value = "")]
    only: String,
    /// Take at most this many tasks of each further suite, evenly spread; `--only` looks at all
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u16).range(1..))]
    tasks: u16,
    /// Count this many units of each search
    #[arg(long, value_name = "N", default_value_t = 400)]
    units: usize,
    /// List this many searches with the largest units
    #[arg(long, value_name = "N", default_value_t = 0)]
    worst: usize,
    /// Print the instructions of every unit, in order
    #[arg(long)]
    each: bool,
    /// Also put the tables into docs/performance.md
    #[arg(long)]
    write: bool,
    /// Run the searches listed in this folder, as the program that callgrind watches
    #[arg(long, hide = true)]
    probe: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// One search of one task.
struct Counted<'a> {
    task: &'a Task,
    search: &'static str,
    /// The instructions of each unit.
    units: Vec<f64>,
}

fn main() {
    let arguments = Arguments::parse();
    if let Some(folder) = &arguments.probe {
        return probe::run(folder, arguments.units);
    }
    let tasks = suites::tasks(&arguments.suites, arguments.tasks.into(), &arguments.only);
    let searches = tasks.iter().flat_map(|task| SEARCHES.map(|(search, _)| (task, search)));
    let counts = callgrind::count(&tasks, arguments.units);
    let mut all: Vec<_> =
        searches.zip(counts).map(|((task, search), units)| Counted { task, search, units }).collect();
    for Counted { task, search, units } in all.iter().filter(|_| arguments.each) {
        println!("{}/{}, {search}: {units:.0?}", task.suite, task.name);
    }
    let mut report = Report::new(arguments.write);
    summarize(&mut report, &all);
    if arguments.worst > 0 {
        all.sort_by_cached_key(|counted| std::cmp::Reverse(maximum(counted.units.clone()) as u64));
        let rows = all.iter().take(arguments.worst).map(|counted @ Counted { task, search, units }| {
            let largest = (0..units.len()).max_by_key(|unit| units[*unit] as u64).unwrap_or(0);
            format!(
                "{} | {}",
                row(&format!("{}/{}, `{search}`", task.suite, task.name), [counted]),
                largest + 1
            )
        });
        report.table("worst units", &format!("Task | {COLUMNS} | Largest unit"), rows);
    }
    report.finish();
}

fn summarize(report: &mut Report, all: &[Counted]) {
    let mut rows = Vec::new();
    for suite in all.chunk_by(|a, b| a.task.suite == b.task.suite) {
        for (search, _) in SEARCHES {
            let name = format!("{}, `{search}`", suite[0].task.suite);
            rows.push(row(&name, suite.iter().filter(|counted| counted.search == search)));
        }
    }
    rows.push(row("All", all));
    report.table("instructions", &format!("Instructions in a unit | {COLUMNS}"), rows);
    let units = all.iter().flat_map(|counted| counted.units.iter().copied());
    let spread = quantile(units.clone(), 0.99) / median(units);
    report.target("Instructions in a unit: the 99th percentile over the median", spread, Target::AtMost(5.0));
}

fn row<'a>(name: &str, searches: impl IntoIterator<Item = &'a Counted<'a>>) -> String {
    let searches = Vec::from_iter(searches);
    let units = searches.iter().flat_map(|counted| counted.units.iter().copied());
    let [middle, high, most] = [0.5, 0.99, 1.0].map(|share| quantile(units.clone(), share));
    let cells = [middle, mean(units.clone()), high, most].map(figure).join(" | ");
    format!("{name} | {} | {} | {cells} | {}", searches.len(), units.count(), times(high / middle))
}
