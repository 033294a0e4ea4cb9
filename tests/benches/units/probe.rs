//! The program that callgrind watches. It reads finished tables, so that no compiling is slowed down.
//!
//! callgrind keeps one sum for each call site, and a dump takes a millisecond or more. So [`batch`] calls
//! [`unit`] from many sites in a row, once from each, and one dump holds all of their counts.

use crate::SEARCHES;
use crate::suites::Task;
use bitplan::__private::{DefaultHooks, Progress, Searcher, Settings};
use bitplan_tables::Tables;
use std::hint::black_box;
use std::path::Path;
use std::{fs, io};

/// The call sites in [`batch`].
pub const SITES: usize = 512;

/// Saves each task's tables, and a list of the rows of their goals.
pub fn prepare(folder: &Path, tasks: &[Task]) -> io::Result<()> {
    let mut goals = String::new();
    for (index, Task { problem, .. }) in tasks.iter().enumerate() {
        fs::write(folder.join(index.to_string()), problem.tables().bytes())?;
        goals += &problem.goal_row().map_or("none\n".into(), |row| format!("{row}\n"));
    }
    fs::write(folder.join("goals"), goals)
}

struct Run<'a> {
    searcher: &'a mut Searcher,
    tables: Tables<'a>,
    hooks: DefaultHooks,
    most: u64,
    over: bool,
    /// The work that each call has added. The first call has no budget.
    charges: Vec<u64>,
}

/// Prints a line for each search, with the work that each of its calls added.
pub fn run(folder: &Path, most: usize) {
    let searcher = &mut Searcher::default();
    for (index, goal) in fs::read_to_string(folder.join("goals")).expect("the list").lines().enumerate() {
        let bytes = fs::read(folder.join(index.to_string())).expect("the tables");
        let tables = Tables::new(&bytes);
        let state: Vec<_> = tables.facts().initial_state().collect();
        for (_, search) in SEARCHES {
            let settings = Settings { search, ..Settings::default() };
            searcher.start(&state, settings).declare(&tables.goals(), goal.parse().ok());
            let (hooks, charges) = (DefaultHooks::new(tables), Vec::with_capacity(most + 1));
            let mut run = Run { searcher, tables, hooks, most: most as u64, over: false, charges };
            while !run.over {
                batch(&mut run);
            }
            println!("{}", run.charges.iter().map(|charge| format!("{charge} ")).collect::<String>());
        }
    }
}

#[inline(never)]
fn batch(run: &mut Run) {
    macro_rules! eight_times {
        ($code:expr) => {{
            $code;
            $code;
            $code;
            $code;
            $code;
            $code;
            $code;
            $code;
        }};
    }
    eight_times!(eight_times!(eight_times!(unit(run))));
    // Otherwise the last call would be a jump.
    black_box(run);
}

#[inline(never)]
fn unit(run: &mut Run) {
    if !run.over {
        let (before, budget) = (run.searcher.work(), u64::from(!run.charges.is_empty()));
        let progress = run.searcher.run(run.tables, &mut run.hooks, budget);
        run.charges.push(run.searcher.work() - before);
        run.over = progress != Progress::Paused || run.searcher.work() >= run.most;
    }
}
