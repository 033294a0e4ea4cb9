//! One module for each part of the report.

pub mod building;
pub mod compiling;
pub mod experiment;
pub mod flags;
pub mod games;
pub mod headline;
pub mod levels;
mod plot;
pub mod scaling;
pub mod situations;
pub mod small;

use crate::peers::Enhsp;
use bitplan_compiler::export::Files;
use bitplan_tests::fast_downward::{FastDownward, Task};
use bitplan_tests::report::Report;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// What the sections share.
pub struct Bench {
    pub report: Report,
    pub downward: Option<FastDownward>,
    pub enhsp: Option<Enhsp>,
    pub quick: bool,
    pub alone: bool,
}

impl Bench {
    /// How many cases to take.
    fn count(&self, usual: u32) -> u32 {
        if self.quick { usual.min(2) } else { usual }
    }

    fn translate(&self, files: &Files) -> Option<Task> {
        Some(self.downward.as_ref()?.translate(&files.domain, &files.problem))
    }
}

fn progress(title: &'static str, length: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left").expect("a valid template");
    ProgressBar::new(length as u64)
        .with_style(style)
        .with_message(title)
        .with_finish(ProgressFinish::AndClear)
}
