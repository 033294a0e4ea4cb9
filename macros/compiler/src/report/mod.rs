//! Errors and warnings, gathered so that one build shows them all.

pub mod lint;
#[cfg(feature = "text")]
mod sources;
#[cfg(feature = "text")]
mod spelling;

#[cfg(feature = "text")]
pub use sources::Sources;
#[cfg(feature = "text")]
pub use spelling::nearest;

use crate::model::Span;
use alloc::{string::String, vec::Vec};

/// Whether a diagnostic stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The input is refused.
    Error,
    /// The input is used. The name is the one that silences the warning.
    Warning(&'static str),
}

/// One fault: its place, its cause and its fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// The place.
    pub span: Span,
    /// The cause.
    pub message: String,
    /// The fix.
    pub help: String,
    /// Other places that take part, such as the first of two declarations.
    pub related: Vec<(Span, String)>,
}

impl Diagnostic {
    /// An error.
    pub fn error(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            span,
            message: message.into(),
            help: help.into(),
            related: Vec::new(),
        }
    }

    /// A warning that can be silenced as `lint`.
    pub fn warning(
        lint: &'static str,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self { severity: Severity::Warning(lint), ..Self::error(span, message, help) }
    }

    /// Adds another place that takes part.
    #[must_use]
    pub fn also(mut self, span: Span, note: impl Into<String>) -> Self {
        self.related.push((span, note.into()));
        self
    }
}

/// Every diagnostic so far.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// In the order in which they were found.
    pub diagnostics: Vec<Diagnostic>,
}

impl Report {
    /// Adds a diagnostic.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Whether the input must be refused.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }
}
