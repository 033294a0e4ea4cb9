//! Input files, and diagnostics that quote them.

use super::{Diagnostic, Report, Severity};
use crate::model::Span;
use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

/// A generated file may be one line, which would be laid out again for each of its errors.
const LONGEST_QUOTED_LINE: usize = 2_000;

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
                group = group.element(quote(name, text, span, kind, note));
            }
        }
        Renderer::plain().render(&[group.element(Level::HELP.message(&diagnostic.help))])
    }

    fn file(&self, span: Span) -> Option<&(String, String)> {
        self.files.get((span.source as usize).checked_sub(1)?)
    }
}

/// The lines that `span` touches, or just its position if one of them is too long to show.
fn quote<'a>(
    name: &'a str,
    text: &'a str,
    span: Span,
    kind: AnnotationKind,
    note: Option<&'a String>,
) -> Element<'a> {
    let (start, end) =
        (text.floor_char_boundary(span.start as usize), text.ceil_char_boundary(span.end as usize));
    let first = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let lines = &text[first..text[end..].find('\n').map_or(text.len(), |at| end + at + 1)];
    let number = 1 + text[..first].matches('\n').count();
    if lines.is_empty() || lines.lines().any(|line| line.len() > LONGEST_QUOTED_LINE) {
        return Origin::path(name).line(number).char_column(1 + text[first..start].chars().count()).into();
    }
    let mark = kind.span(start - first..end - first).label(note);
    Snippet::source(lines).line_start(number).path(name).annotation(mark).into()
}

/// Makes a line end of each lone carriage return, so that lines are counted as an editor shows them.
fn with_line_feeds(text: String) -> String {
    if !text.contains('\r') {
        return text;
    }
    text.split("\r\n").map(|line| line.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n")
}
