//! ENHSP, a numeric planner, if there is Java and Python has the package `up-enhsp`.

use super::from_log;
use crate::case::Case;
use crate::child::scratch_file;
use crate::measure::Run;
use bitplan_compiler::export::Files;
use bitplan_tests::process::{number_after, output_within, python_package};
use std::{path::PathBuf, process::Command, time::Duration};

/// The first prunes by helpful actions and jumps over repeats. It is the quicker, but can miss a plan.
const CONFIGURATIONS: [&str; 2] = ["sat-hmrphj", "sat-hmrp"];
/// For starting Java, parsing and grounding, which do not count.
const SET_UP: Duration = Duration::from_secs(1);

pub struct Enhsp(PathBuf);

impl Enhsp {
    pub fn find() -> Option<Self> {
        Command::new("java").arg("-version").output().ok()?;
        Some(Self(python_package("up_enhsp")?.join("ENHSP/enhsp.jar")))
    }

    /// The first configuration that finds a plan, with its search time by ENHSP's own clock.
    pub fn search(&self, case: &Case, files: &Files, limit: Duration) -> Run {
        let domain = scratch_file("domain.pddl", &files.domain);
        let problem = scratch_file("problem.pddl", &files.problem);
        let solved = CONFIGURATIONS.into_iter().find_map(|configuration| {
            let mut java = Command::new("java");
            java.args(["-XX:+UseSerialGC", "-jar"]).arg(&self.0).args(["-planner", configuration]);
            let log = output_within(java.arg("-o").arg(&domain).arg("-f").arg(&problem), limit + SET_UP)?;
            let plan = log.split_once("Found Plan:")?.1.split_once("Plan-Length")?.0;
            // Its clock counts whole milliseconds.
            Some(from_log(case, plan, 1e3 * number_after("Search Time (msec):", &log)?.max(0.5)))
        });
        solved.unwrap_or_default()
    }
}
