//! The `domain!` language: what it accepts, what it refuses, and its export to PDDL.

mod clauses;
mod export;
mod files;
mod grounding;
mod meaning;
mod mutation;
mod pausing;
mod pools;
mod ranking;
mod refusals;
mod time;

use bitplan_compiler::driver::{Driver, Input};

/// A Rust file whose domain holds `items`.
fn file(items: &str) -> String {
    format!("bitplan::domain! {{ mod test; {items} }}")
}

fn accept(text: &str) -> Input {
    let mut driver = Driver::default();
    driver.domain_text("test.rs", text).unwrap_or_else(|| panic!("{}", driver.render()))
}

/// The errors and warnings.
fn messages(text: &str) -> Vec<String> {
    let mut driver = Driver::default();
    driver.domain_text("test.rs", text);
    driver.report.diagnostics.into_iter().map(|diagnostic| diagnostic.message).collect()
}
