//! What leaves the command: text, files and the exit status.

use bitplan_compiler::model::Domain;
use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

pub const EXIT_STATUSES: &str =
    "Exit status: 0 done, 1 no plan exists or the plan is invalid, 2 bad input, 3 stopped by a limit.";

/// Why a command did not succeed, with the text for standard error.
pub enum Failure {
    /// No plan exists, or the given one is invalid.
    NoPlan(String),
    BadInput(String),
    OutOfBudget(String),
}

impl Failure {
    /// Bad input that has no place in a file.
    pub fn usage(cause: impl Display, fix: impl Display) -> Self {
        Self::BadInput(format!("error: {cause}\n  = help: {fix}"))
    }

    pub fn report(self) -> ExitCode {
        let (status, text) = match self {
            Self::NoPlan(text) => (1, text),
            Self::BadInput(text) => (2, text),
            Self::OutOfBudget(text) => (3, text),
        };
        note(&text);
        ExitCode::from(status)
    }
}

/// Writes lines to standard output. A reader that has left, as `head` does, is no fault.
pub fn print(text: &str) -> Result<(), Failure> {
    match writeln!(std::io::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::usage(format!("cannot write the output: {error}"), "send it somewhere else"))
        }
        _ => Ok(()),
    }
}

/// Writes lines, if there are any, to standard error.
pub fn note(text: &str) {
    if !text.is_empty() {
        _ = writeln!(std::io::stderr(), "{}", text.trim_end());
    }
}

/// Writes a file, making its folder if need be, and prints its path.
pub fn write_file(folder: &Path, name: &str, text: &str) -> Result<(), Failure> {
    let path = folder.join(name);
    std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, text)).map_err(|error| {
        Failure::usage(
            format!("cannot write {}: {error}", path.display()),
            "give `--out` a folder that you can write to",
        )
    })?;
    print(&path.display().to_string())
}

/// "1 step", "2 steps".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A cost in the units of the input, which has fractions only where the input has them.
pub fn unscaled(domain: &Domain, cost: u64) -> serde_json::Number {
    let scale = u64::from(domain.cost_scale.0);
    let fraction = serde_json::Number::from_f64(domain.cost_scale.undo(cost as i64));
    fraction.filter(|_| !cost.is_multiple_of(scale)).unwrap_or((cost / scale).into())
}
