//! The benchmarks' Markdown tables, and the targets that their figures are held to.

use std::fs;

/// The folder of the manual.
pub const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs");
/// The cell of a figure that does not exist.
pub const NONE: &str = "–";
/// The pages that hold tables, from [`DOCS`].
const PAGES: [&str; 2] = ["performance.md", "../README.md"];
const MISSED: &str = "**missed**";

/// A bound on a figure.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// More is better.
    AtLeast(f64),
    /// Less is better.
    AtMost(f64),
}

/// Prints tables, and can put them into the pages.
#[derive(Debug)]
pub struct Report {
    write: bool,
    targets: Vec<String>,
}

impl Report {
    /// With `write`, the pages are changed too.
    pub fn new(write: bool) -> Self {
        Self { write, targets: Vec::new() }
    }

    /// Whether the pages are to be changed.
    pub fn writes(&self) -> bool {
        self.write
    }

    /// Cells are separated by ` | `. In a page, the table follows the comment `<!-- name -->`.
    pub fn table(&self, name: &str, header: &str, rows: impl IntoIterator<Item = String>) {
        let table = markdown(header, rows);
        println!("{}{table}", marker(name));
        self.edit(name, |_| table.clone());
    }

    /// Prints rows of a table that several runs fill. In a page, each replaces the row with its first cell.
    pub fn rows(&self, name: &str, header: &str, rows: &[String]) {
        println!("{}{}", marker(name), markdown(header, rows.iter().cloned()));
        self.edit(name, |old| markdown(header, merged(old, rows)));
    }

    /// Rows of the README's table.
    pub fn headline(&self, rows: &[String]) {
        self.rows("headline", "On a 2-core virtual machine | bitplan | Beside a peer in the same run", rows);
    }

    /// Notes a figure for [`finish`](Self::finish).
    pub fn target(&mut self, name: &str, measured: f64, target: Target) {
        let (met, bound) = match target {
            Target::AtLeast(least) => (measured >= least, format!("at least {least}")),
            Target::AtMost(most) => (measured <= most, format!("at most {most}")),
        };
        self.targets.push(format!(
            "{name} | {} | {bound} | {}",
            figure(measured),
            if met { "met" } else { MISSED }
        ));
    }

    /// Prints the targets.
    pub fn finish(self) {
        if !self.targets.is_empty() {
            println!("{}", markdown("Figure | Measured | Target | Verdict", self.targets));
        }
    }

    fn edit(&self, name: &str, new_table: impl Fn(&str) -> String) {
        for path in PAGES.iter().filter(|_| self.write).map(|page| format!("{DOCS}/{page}")) {
            let (page, marker) = (fs::read_to_string(&path).expect("a page of the manual"), marker(name));
            let Some((before, rest)) = page.split_once(&marker) else { continue };
            let lines = rest.split_inclusive('\n').take_while(|line| line.starts_with('|'));
            let (old, after) = rest.split_at(lines.map(str::len).sum());
            fs::write(&path, [before, &marker, &new_table(old), after].concat())
                .expect("the page can be written");
        }
    }
}

fn marker(name: &str) -> String {
    format!("<!-- {name} -->\n\n")
}

/// The first column and those that hold sentences are aligned left, and figures right.
fn markdown(header: &str, rows: impl IntoIterator<Item = String>) -> String {
    let rows = Vec::from_iter(rows);
    let rule = (0..header.split(" | ").count()).map(|column| {
        let mut cells = rows.iter().filter_map(|row| row.split(" | ").nth(column));
        if column == 0 || cells.any(|cell| cell.split(' ').count() > 3) { "---|" } else { "--:|" }
    });
    let lines: String = rows.iter().map(|row| format!("| {row} |\n")).collect();
    format!("| {header} |\n|{}\n{lines}", rule.collect::<String>())
}

/// The rows of `table`, where each new row replaces the one with its first cell, or else comes last.
fn merged(table: &str, new: &[String]) -> Vec<String> {
    let mut rows: Vec<_> =
        table.lines().skip(2).map(|line| line.trim_matches(['|', ' ']).to_string()).collect();
    for row in new {
        match rows.iter_mut().find(|old| old.split(" | ").next() == row.split(" | ").next()) {
            Some(old) => old.clone_from(row),
            None => rows.push(row.clone()),
        }
    }
    rows
}

/// To about three digits. Infinity stands for a search that met its limit.
pub fn figure(value: f64) -> String {
    match value {
        _ if value.is_nan() => NONE.into(),
        f64::INFINITY => "stopped".into(),
        ..9.995 => format!("{value:.2}"),
        ..99.95 => format!("{value:.1}"),
        _ => format!("{value:.0}"),
    }
}

/// A ratio, such as `2.50×`.
pub fn times(ratio: f64) -> String {
    if ratio.is_nan() { NONE.into() } else { format!("{}×", figure(ratio)) }
}

/// A time in the unit that suits it.
pub fn time(microseconds: f64) -> String {
    match microseconds {
        _ if microseconds.is_nan() => NONE.into(),
        ..1e3 => format!("{} µs", figure(microseconds)),
        ..1e6 => format!("{} ms", figure(microseconds / 1e3)),
        _ => format!("{} s", figure(microseconds / 1e6)),
    }
}

/// Bytes over 1,024.
pub fn kibibytes(bytes: usize) -> f64 {
    bytes as f64 / 1024.0
}

/// A size in the unit that suits it.
pub fn size(bytes: usize) -> String {
    match kibibytes(bytes) {
        small @ ..1024.0 => format!("{} KiB", figure(small)),
        large => format!("{} MiB", figure(large / 1024.0)),
    }
}

#[test]
fn a_new_row_replaces_its_namesake_and_leaves_the_others() {
    let table = markdown("Name | Value", ["a | 1", "ab | 2"].map(String::from));
    assert_eq!(merged(&table, &["c | 3", "a | 4"].map(String::from)), ["a | 4", "ab | 2", "c | 3"]);
}
