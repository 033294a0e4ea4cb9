//! Markdown tables, and the targets that the figures are held to.

use crate::measure::{Run, median, quantile};
use std::fs;

pub const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs");
/// The columns that [`timing`] fills.
pub const TIMING: &str = "Cost | Cold | Median | 99th percentile | Worst";
pub const NONE: &str = "–";

pub enum Target {
    AtLeast(f64),
    AtMost(f64),
}

pub struct Report {
    write: bool,
    targets: Vec<String>,
}

impl Report {
    pub fn new(write: bool) -> Self {
        Self { write, targets: Vec::new() }
    }

    /// Cells are separated by ` | `. In the manual, the table follows the comment `<!-- name -->`.
    pub fn table(&self, name: &str, header: &str, rows: impl IntoIterator<Item = String>) {
        let rule = format!("|---|{}", "--:|".repeat(header.matches(" | ").count()));
        let rows: String = rows.into_iter().map(|row| format!("| {row} |\n")).collect();
        let marker = format!("<!-- {name} -->\n\n");
        let table = format!("{marker}| {header} |\n{rule}\n{rows}");
        println!("{table}");
        let path = format!("{DOCS}/performance.md");
        if self.write
            && let Some((before, rest)) = fs::read_to_string(&path).expect("the manual").split_once(&marker)
        {
            let old: usize =
                rest.split_inclusive('\n').take_while(|line| line.starts_with('|')).map(str::len).sum();
            fs::write(&path, [before, &table, &rest[old..]].concat()).expect("the manual can be written");
        }
    }

    pub fn target(&mut self, name: &str, measured: f64, target: Target) {
        let (met, bound) = match target {
            Target::AtLeast(least) => (measured >= least, format!("at least {least}")),
            Target::AtMost(most) => (measured <= most, format!("at most {most}")),
        };
        self.targets.push(format!(
            "{name} | {} | {bound} | {}",
            figure(measured),
            if met { "met" } else { "MISSED" }
        ));
    }

    pub fn print_targets(&self) {
        self.table("targets", "Figure | Measured | Target | Verdict", self.targets.iter().cloned());
    }
}

/// To about three digits.
pub fn figure(value: f64) -> String {
    match value {
        _ if value.is_nan() => NONE.into(),
        ..9.995 => format!("{value:.2}"),
        ..99.95 => format!("{value:.1}"),
        _ => format!("{value:.0}"),
    }
}

pub fn time(microseconds: f64) -> String {
    match microseconds {
        _ if microseconds.is_nan() => NONE.into(),
        ..1e3 => format!("{} µs", figure(microseconds)),
        ..1e6 => format!("{} ms", figure(microseconds / 1e3)),
        _ => format!("{} s", figure(microseconds / 1e6)),
    }
}

pub fn kibibytes(bytes: usize) -> f64 {
    bytes as f64 / 1024.0
}

pub fn size(bytes: usize) -> String {
    match kibibytes(bytes) {
        small @ ..1024.0 => format!("{} KiB", figure(small)),
        large => format!("{} MiB", figure(large / 1024.0)),
    }
}

/// The mean cost and the times. They spread over the cases, or over the repetitions of a single case.
pub fn timing(runs: &[Run]) -> String {
    let times = match runs {
        [only] => only.warm.clone(),
        _ => runs.iter().filter(|run| !run.warm.is_empty()).map(Run::time).collect(),
    };
    let costs: Vec<_> = runs.iter().filter_map(|run| run.cost).collect();
    let cost = match costs[..] {
        [only] => only.to_string(),
        _ => figure(costs.iter().sum::<u64>() as f64 / costs.len() as f64),
    };
    let cold = time(median(runs.iter().filter_map(|run| run.cold)));
    let spread = [0.5, 0.99, 1.0].map(|share| time(quantile(times.iter().copied(), share)));
    format!("{cost} | {cold} | {}", spread.join(" | "))
}
