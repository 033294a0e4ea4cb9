//! Reads PDDL and HDDL domains, problems and plans into the model.
//!
//! `forms` splits the text into brackets and words. The other files add methods to one
//! `Reader`, each for its part of the grammar. A method that returns `None` has
//! reported why, and its caller goes on with the next part.
//!
//! What the numbers of a domain mean depends on its problems, so both go through [`fit`] before they are used.

mod action;
mod condition;
mod decomposition;
mod derived;
mod domain;
mod faults;
mod fluents;
mod forms;
mod hierarchy;
mod init;
mod lent;
mod metric;
mod names;
mod number;
mod objects;
mod ordering;
mod plan;
mod problem;
mod ratio;
mod reader;
mod sections;
mod types;

pub use decomposition::{Call, Decomposition, Node};
pub use fluents::{Fitted, Overflow, Ranges, Refunds, Task, fit};
pub use names::{object_spelling, restore_case, spelling};
pub(crate) use number::combine;
pub use plan::{Step, find_action, find_goal, write_step};
pub use problem::Problem;

use crate::Limits;
use crate::model::{Domain, Level};
use crate::report::Report;
use faults::Faults;
use forms::Forms;
use reader::Reader;

/// Reads a domain file. Returns `None` after adding errors to `report`.
pub fn read_domain(source: u32, text: &str, limits: &Limits, report: &mut Report) -> Option<Domain> {
    let mut faults = Faults::new(report);
    let forms = Forms::split(source, text, limits, &mut faults)?;
    Reader::for_new_domain(faults, limits).read_domain(&forms)
}

/// Reads a problem file against a domain from either reader. Returns `None` after adding errors to `report`.
pub fn read_problem(
    domain: &Domain,
    source: u32,
    text: &str,
    limits: &Limits,
    report: &mut Report,
) -> Option<Problem> {
    let mut faults = Faults::new(report);
    let forms = Forms::split(source, text, limits, &mut faults)?;
    Reader::for_domain(domain, faults, limits).read_problem(&forms)
}

/// Reads a plan. Returns `None` after adding errors to `report`.
///
/// A step that names no action of this level is well formed: see [`Step::action`].
pub fn read_plan(
    domain: &Domain,
    level: &Level,
    source: u32,
    text: &str,
    limits: &Limits,
    report: &mut Report,
) -> Option<Vec<Step>> {
    let mut faults = Faults::new(report);
    let forms = Forms::split(source, plan::from_ff(text).as_deref().unwrap_or(text), limits, &mut faults)?;
    plan::read(domain, level, &forms, &mut faults)
}

/// Whether a plan is in the format of the competition of 2020, for [`read_decomposition`].
pub fn is_decomposition(text: &str) -> bool {
    text.lines().any(decomposition::is_start)
}

/// Reads a plan with its tasks and methods. Returns `None` after adding errors to `report`.
pub fn read_decomposition(
    domain: &Domain,
    level: &Level,
    source: u32,
    text: &str,
    report: &mut Report,
) -> Option<Decomposition> {
    decomposition::read(domain, level, source, text, &mut Faults::new(report))
}
