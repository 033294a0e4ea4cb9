//! Writes the suite of game problems into a folder.
//!
//! ```sh
//! cargo run -p bitplan-tests --example game_suite -- FOLDER
//! ```

use bitplan::__private::{Progress, Quality, Searcher, Settings};
use bitplan::Search;
use bitplan_tests::games::{self, Task};
use clap::Parser;
use std::path::PathBuf;

const ANYTIME_BUDGET: u64 = 300_000;
const DIJKSTRA_STATES: usize = 1_000_000;

#[derive(Parser)]
struct Arguments {
    /// Where the domains, the problems and `suite.tsv` go
    folder: PathBuf,
    /// First spend some seconds on each unproved row of `games/best_known.tsv`; use `--release`
    #[arg(long)]
    improve: bool,
}

fn main() -> std::io::Result<()> {
    let arguments = Arguments::parse();
    if arguments.improve {
        let mut tasks = games::suite();
        tasks.iter_mut().filter(|task| !task.proved).for_each(improve);
        games::record(&tasks)?;
    }
    games::write_suite(&arguments.folder)
}

/// Only Dijkstra's search counts as a proof, since the table is there to judge the others.
fn improve(task: &mut Task) {
    let (problem, searcher) = (task.game.compile(&task.problem()), &mut Searcher::default());
    let settings = Settings { search: Search::Anytime, memory_cap: 1 << 30, ..Settings::default() };
    assert_ne!(problem.search(searcher, settings, ANYTIME_BUDGET), Progress::Impossible, "{}", task.name());
    if searcher.best().quality != Quality::Partial {
        task.best_known = task.best_known.min(problem.validate(searcher.best().operators));
    }
    if let Some(least) = games::least_cost(&problem, task.best_known, DIJKSTRA_STATES) {
        (task.best_known, task.proved) = (least, true);
    }
    eprintln!("{}: {}{}", task.name(), task.best_known, if task.proved { ", proved" } else { "" });
}
