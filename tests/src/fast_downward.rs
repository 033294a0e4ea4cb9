//! Runs Fast Downward, if Python has the package `up-fast-downward`.

use crate::process::{number_after, output_within, python_package};
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

/// Lazy greedy search with preferred operators, on the FF and the context-enhanced additive heuristic.
///
/// Logging is off, and so is Fast Downward's own time limit, since both would slow its search.
pub const GREEDY: &[&str] = &[
    "let(h,ff(verbosity=silent),lazy_greedy([h],preferred=[h],verbosity=silent))",
    "let(h,cea(verbosity=silent),lazy_greedy([h],preferred=[h],verbosity=silent))",
];
/// A* with LM-cut, as silent as the others.
pub const OPTIMAL: &[&str] = &["astar(lmcut(verbosity=silent),verbosity=silent)"];

/// An installation.
#[derive(Debug)]
pub struct FastDownward(PathBuf);

/// A translated problem, in a folder that goes with it.
#[derive(Debug)]
pub struct Task {
    program: PathBuf,
    folder: PathBuf,
    limit: Duration,
}

/// A search that found a plan.
#[derive(Clone, Copy, Debug)]
pub struct Solved {
    /// The search alone, by Fast Downward's own clock: no translation and no set-up.
    pub time: Duration,
    /// The plan's cost.
    pub cost: u64,
    /// The most memory that the process held.
    pub peak_bytes: u64,
}

impl FastDownward {
    /// `None` if it is not installed.
    pub fn find() -> Option<Self> {
        Some(Self(python_package("up_fast_downward")?.join("downward")))
    }

    /// Translates the texts of a PDDL domain and problem. Panics if they are refused.
    pub fn translate(&self, domain: &str, problem: &str) -> Task {
        static TASKS: AtomicU32 = AtomicU32::new(0);
        let name =
            format!("bitplan-downward-{}-{}", std::process::id(), TASKS.fetch_add(1, Ordering::Relaxed));
        let task = Task {
            program: self.0.join("builds/release/bin/downward"),
            folder: std::env::temp_dir().join(name),
            limit: Duration::from_secs(5),
        };
        fs::create_dir_all(&task.folder).expect("a temporary folder");
        for (name, text) in [("domain.pddl", domain), ("problem.pddl", problem)] {
            fs::write(task.folder.join(name), text).expect("a temporary file");
        }
        let mut command = Command::new("python3");
        command.arg(self.0.join("fast-downward.py")).args(["--translate", "domain.pddl", "problem.pddl"]);
        let output = command.current_dir(&task.folder).output().expect("Python runs");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
        task
    }
}

impl Task {
    /// Stops each search after this long, instead of five seconds.
    pub fn with_limit(mut self, limit: Duration) -> Self {
        self.limit = limit;
        self
    }

    /// The quickest of `runs` runs of each configuration. `None` if none finds a plan.
    pub fn quickest(&self, configurations: &[&str], runs: usize) -> Option<Solved> {
        let all = configurations
            .iter()
            .flat_map(|configuration| (0..runs).map_while(|_| self.search(configuration)));
        all.min_by_key(|solved| solved.time)
    }

    fn search(&self, configuration: &str) -> Option<Solved> {
        let input = File::open(self.folder.join("output.sas")).expect("the translator's output");
        let mut command = Command::new(&self.program);
        command.args(["--search", configuration]).current_dir(&self.folder).stdin(input);
        let log = output_within(&mut command, self.limit)?;
        let number = |label| number_after(label, &log);
        Some(Solved {
            cost: number("Plan cost:")? as u64,
            time: Duration::from_secs_f64(number("Search time:")?),
            peak_bytes: number("Peak memory:")? as u64 * 1024,
        })
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.folder);
    }
}
