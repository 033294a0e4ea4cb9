//! Runs Fast Downward, if Python has the package `up-fast-downward`.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

/// Lazy greedy search with preferred operators, on the FF and the context-enhanced additive heuristic.
pub const GREEDY: &[&str] = &[
    "let(h,ff(),lazy_greedy([h],preferred=[h],max_time=5))",
    "let(h,cea(),lazy_greedy([h],preferred=[h],max_time=5))",
];
/// A* with LM-cut. Like the others, it gives up after five seconds.
pub const OPTIMAL: &[&str] = &["astar(lmcut(),max_time=5)"];

const FIND_HOME: &str =
    "import importlib.util as u; print(u.find_spec('up_fast_downward').submodule_search_locations[0])";

/// An installation.
#[derive(Debug)]
pub struct FastDownward(PathBuf);

/// A translated problem, in a folder that goes with it.
#[derive(Debug)]
pub struct Task {
    program: PathBuf,
    folder: PathBuf,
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
        let output = Command::new("python3").args(["-c", FIND_HOME]).output().ok()?;
        let package = String::from_utf8(output.stdout).ok().filter(|_| output.status.success())?;
        Some(Self(PathBuf::from(package.trim()).join("downward")))
    }

    /// Translates the texts of a PDDL domain and problem. Panics if they are refused.
    pub fn translate(&self, domain: &str, problem: &str) -> Task {
        static TASKS: AtomicU32 = AtomicU32::new(0);
        let name =
            format!("bitplan-downward-{}-{}", std::process::id(), TASKS.fetch_add(1, Ordering::Relaxed));
        let task = Task {
            program: self.0.join("builds/release/bin/downward"),
            folder: std::env::temp_dir().join(name),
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
        command
            .args(["--search", configuration])
            .current_dir(&self.folder)
            .stdin(input)
            .stderr(Stdio::null());
        let log = String::from_utf8(command.output().expect("Fast Downward runs").stdout).ok()?;
        let number = |label: &str| {
            let value = log.rsplit_once(label)?.1.split_whitespace().next()?;
            value.trim_end_matches('s').parse::<f64>().ok()
        };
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
