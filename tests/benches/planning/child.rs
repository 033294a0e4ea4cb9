//! Jobs that need a process of their own: this program runs itself for them.

use crate::case::{Case, Terrain};
use crate::measure::microseconds;
use bitplan::__private::{Progress, Searcher, Settings};
use bitplan_compiler::export::Files;
use bitplan_tables::Tables;
use bitplan_tests::process::{number_after, output_within};
use ferroplan::{Mode, Options};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, process::Command};

const TIME: &str = "microseconds:";

#[derive(clap::Subcommand)]
pub enum Job {
    /// Nothing has warmed the code or the allocator
    #[command(hide = true)]
    FirstSearch { tables: PathBuf, goal: u32 },
    /// This mode of ferroplan does not heed a call's time limit
    #[command(hide = true)]
    Sat { domain: PathBuf, problem: PathBuf },
}

impl Job {
    pub fn run(&self) {
        match self {
            Self::FirstSearch { tables, goal } => {
                let bytes = fs::read(tables).expect("the tables");
                let tables = Tables::new(&bytes);
                let state: Vec<_> = tables.facts().initial_state().collect();
                let time = microseconds(|| {
                    let (mut searcher, goals) = (Searcher::default(), tables.goals());
                    searcher
                        .start(&state, Settings::default())
                        .declare(&goals, goals.rows.find(*goal, &[]).next());
                    assert_eq!(searcher.run(tables, &mut Terrain, u64::MAX), Progress::Found);
                    searcher
                });
                println!("{TIME} {time}");
            }
            Self::Sat { domain, problem } => {
                let [domain, problem] =
                    [domain, problem].map(|path| fs::read_to_string(path).expect("a text"));
                let (options, start) =
                    (Options { mode: Mode::Sat, threads: 1, ..Options::default() }, Instant::now());
                let solution =
                    ferroplan::solve(&domain, &problem, &options).expect("ferroplan reads the files");
                let time = start.elapsed().as_secs_f64() * 1e6;
                if let Some(plan) = solution.plan {
                    plan.steps.iter().for_each(|step| println!("({} {})", step.action, step.args.join(" ")));
                    println!("{TIME} {time}");
                } else {
                    println!("{:?}", solution.notes);
                }
            }
        }
    }
}

/// A file that lasts until the next one of that name.
pub fn scratch_file(name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, contents).expect("a temporary file");
    path
}

fn this_program(job: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().expect("this program's path"));
    command.arg(job);
    command
}

/// The least time of a fast search from the level's start, in each of `runs` new processes.
pub fn first_search(case: &Case, runs: usize) -> f64 {
    let mut command = this_program("first-search");
    command.arg(scratch_file("tables", case.compiled.tables().bytes())).arg(case.goal.to_string());
    let times = (0..runs).map(|_| number_after(TIME, &output_within(&mut command, Duration::from_secs(60))?));
    times.map(|time| time.expect("the search finds a plan")).fold(f64::INFINITY, f64::min)
}

/// The time that ferroplan's SAT mode takes for a plan, and a log that holds the plan's steps in brackets.
pub fn sat(files: &Files, limit: Duration) -> Option<(f64, String)> {
    let paths = [scratch_file("domain.pddl", &files.domain), scratch_file("problem.pddl", &files.problem)];
    let log = output_within(this_program("sat").args(paths), limit)?;
    assert!(!log.contains("encoder declined:"), "a refusal must not pass for a lost race: {log}");
    Some((number_after(TIME, &log)?, log))
}
