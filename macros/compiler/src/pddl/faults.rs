//! Gathers one file's errors, each once and not too many.

use super::forms::Form;
use crate::model::Span;
use crate::report::{Diagnostic, Report, nearest};
use std::collections::BTreeSet;

/// More errors than this in one file help nobody.
const MOST_DIAGNOSTICS: usize = 100;
/// After comparing this many spellings, a file's further errors go without suggestions.
const MOST_COMPARISONS: usize = 50_000;

pub struct Faults<'a> {
    report: &'a mut Report,
    errors: usize,
    warnings: usize,
    comparisons: usize,
    unknown: BTreeSet<(&'static str, String)>,
    ignored: BTreeSet<String>,
}

impl<'a> Faults<'a> {
    pub fn new(report: &'a mut Report) -> Self {
        Self {
            report,
            errors: 0,
            warnings: 0,
            comparisons: 0,
            unknown: BTreeSet::new(),
            ignored: BTreeSet::new(),
        }
    }

    /// `value`, unless there was an error.
    pub fn unless_any<T>(&self, value: T) -> Option<T> {
        (self.errors == 0).then_some(value)
    }

    pub fn push(&mut self, error: Diagnostic) {
        self.errors += 1;
        if self.errors <= MOST_DIAGNOSTICS {
            self.report.push(error);
        } else if self.errors == MOST_DIAGNOSTICS + 1 {
            let message = format!("more than {MOST_DIAGNOSTICS} errors; the next one is here");
            self.report.push(Diagnostic::error(error.span, message, "mend those above to see the rest"));
        }
    }

    pub fn warn(&mut self, warning: Diagnostic) {
        self.warnings += 1;
        // Each problem of a domain may bring up the same one.
        if self.warnings <= MOST_DIAGNOSTICS && !self.report.diagnostics.contains(&warning) {
            self.report.push(warning);
        }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.push(Diagnostic::error(span, message, help));
    }

    /// Reports an error and gives up on the part being read.
    pub fn fail<T>(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) -> Option<T> {
        self.error(span, message, help);
        None
    }

    pub fn expected<T>(&mut self, what: &str, found: Form, help: impl Into<String>) -> Option<T> {
        self.fail(found.span(), format!("expected {what}, found {}", found.quoted()), help)
    }

    pub fn duplicate(&mut self, kind: &str, name: Form, first: Span) {
        let message = format!("the {kind} `{}` is declared twice", name.text());
        let help = "remove or rename one of them; letter case does not tell names apart";
        self.push(Diagnostic::error(name.span(), message, help).also(first, "first declared here"));
    }

    /// Keeps quiet about the uses of a name whose declaration was refused.
    pub fn excuse(&mut self, kind: &'static str, name: &str) {
        self.unknown.insert((kind, name.into()));
    }

    /// Reports the first use of an undeclared name.
    pub fn unknown<T, S: AsRef<str>>(
        &mut self,
        kind: &'static str,
        name: Form,
        known: impl IntoIterator<Item = S>,
        help: &str,
    ) -> Option<T> {
        if self.errors > MOST_DIAGNOSTICS || !self.unknown.insert((kind, name.text().into())) {
            return None;
        }
        let message = format!("unknown {kind} `{}`", name.text());
        let help = self.suggest(name, known).unwrap_or_else(|| help.into());
        self.fail(name.span(), message, help)
    }

    /// Warns of the first value that `:init` gives an undeclared function.
    pub fn ignore_function<'k>(&mut self, name: Form, known: impl Iterator<Item = &'k str>) {
        if self.ignored.insert(name.text().into()) {
            let message = format!("the domain has no function `{}`, so its values are ignored", name.text());
            let help =
                self.suggest(name, known).unwrap_or("remove them, or declare it under `:functions`".into());
            self.warn(Diagnostic::warning("undeclared_function", name.span(), message, help));
        }
    }

    fn suggest<S: AsRef<str>>(&mut self, name: Form, known: impl IntoIterator<Item = S>) -> Option<String> {
        if self.comparisons >= MOST_COMPARISONS {
            return None;
        }
        suggestion(name.text(), known.into_iter().inspect(|_| self.comparisons += 1))
    }
}

/// Asks about the nearest spelling, if one is near.
pub fn suggestion<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    let known: Vec<S> = known.into_iter().collect();
    nearest(name, known.iter().map(AsRef::as_ref)).map(|near| format!("did you mean `{near}`?"))
}

/// "`name` takes 2 arguments, but has 1".
pub fn wrong_count(name: &str, wanted: usize, given: usize) -> String {
    format!("`{name}` takes {wanted} argument{}, but has {given}", if wanted == 1 { "" } else { "s" })
}
