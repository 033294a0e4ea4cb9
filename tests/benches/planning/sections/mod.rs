//! One module for each part of the report.

pub mod building;
pub mod compiling;
pub mod experiment;
pub mod levels;
mod plot;
pub mod situations;
pub mod small;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

fn progress(title: &'static str, length: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left").expect("a valid template");
    ProgressBar::new(length as u64)
        .with_style(style)
        .with_message(title)
        .with_finish(ProgressFinish::AndClear)
}
