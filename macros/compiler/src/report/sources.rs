//! Input files, and diagnostics that quote them.

use super::{Diagnostic, Report, Severity};
use crate::model::Span;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// The texts that spans point into.
#[derive(Debug, Default)]
pub struct Sources {
    files: Vec<(String, String)>,
}

impl Sources {
    /// Keeps a text, and returns the [`Span::source`] that names it.
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> u32 {
        self.files.push((name.into(), with_line_feeds(text.into())));
        self.files.len() as u32
    }

    /// The text that [`add`](Self::add) returned `source` for.
    pub fn text(&self, source: u32) -> &str {
        &self.files[source as usize - 1].1
    }

    /// Every diagnostic with its `file:line:column` and its source lines, as rustc shows them.
    pub fn render(&self, report: &Report) -> String {
        report.diagnostics.iter().map(|diagnostic| self.render_one(diagnostic) + "\n\n").collect()
    }

    fn render_one(&self, diagnostic: &Diagnostic) -> String {
        let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(&diagnostic.message));
        let related =
            diagnostic.related.iter().map(|(span, note)| (*span, AnnotationKind::Context, Some(note)));
        for (span, kind, note) in
            [(diagnostic.span, AnnotationKind::Primary, None)].into_iter().chain(related)
        {
            if let Some((name, text)) = self.file(span) {
                let mark = kind.span(span.start as usize..span.end as usize).label(note);
                group = group.element(Snippet::source(text).path(name).annotation(mark));
            }
        }
        Renderer::plain().render(&[group.element(Level::HELP.message(&diagnostic.help))])
    }

    fn file(&self, span: Span) -> Option<&(String, String)> {
        self.files.get((span.source as usize).checked_sub(1)?)
    }
}

/// Makes a line end of each lone carriage return, so that lines are counted as an editor shows them.
fn with_line_feeds(text: String) -> String {
    if !text.contains('\r') {
        return text;
    }
    text.split("\r\n").map(|line| line.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n")
}
