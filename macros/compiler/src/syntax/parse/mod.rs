//! Tokens to a syntax tree. After an error, parsing resumes at the next list entry, clause or item.

mod attributes;
mod clauses;
mod effects;
mod expressions;
mod items;
mod operands;
mod tasks;

use super::tokens::{Kind, Token};
use super::{join, tree};
use crate::Limits;
use crate::model::{Name, Span};
use crate::report::{Diagnostic, Report};

pub(super) fn module(tokens: &[Token], limits: &Limits, report: &mut Report) -> tree::Module {
    let module = tree::Module { limits: *limits, ..Default::default() };
    let mut parser = Parser { tokens, position: 0, depth: 0, failed_at: None, module, report };
    parser.root();
    parser.module
}

/// A method that returns `None` has reported why.
struct Parser<'a> {
    tokens: &'a [Token],
    position: usize,
    depth: usize,
    /// Where the last error was found. A second one there would only follow from it.
    failed_at: Option<usize>,
    module: tree::Module,
    report: &'a mut Report,
}

impl<'a> Parser<'a> {
    fn ahead(&self, count: usize) -> &'a Token {
        &self.tokens[(self.position + count).min(self.tokens.len() - 1)]
    }

    fn next(&self) -> &'a Token {
        self.ahead(0)
    }

    fn at(&self, text: &str) -> bool {
        self.next().text == text
    }

    fn at_end(&self) -> bool {
        self.next().kind == Kind::Close
    }

    /// Steps over one token or one pair of brackets, but never out of a pair.
    fn skip(&mut self) -> &'a Token {
        let token = self.next();
        self.position = match token.kind {
            Kind::Open(close) => close + 1,
            Kind::Close => self.position,
            _ => self.position + 1,
        };
        token
    }

    fn skip_until(&mut self, stop: impl Fn(&Self) -> bool) {
        while !self.at_end() && !stop(self) {
            self.skip();
        }
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        if found {
            self.skip();
        }
        found
    }

    fn previous(&self) -> &'a Token {
        &self.tokens[self.position.saturating_sub(1)]
    }

    /// From `start` to the last token that was read.
    fn since(&self, start: Span) -> Span {
        join(start, self.previous().span)
    }

    fn push(&mut self, diagnostic: Diagnostic) {
        self.module.has_errors = true;
        if self.failed_at.replace(self.position) != Some(self.position) {
            self.report.push(diagnostic);
        }
    }

    fn fail<T>(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) -> Option<T> {
        self.push(Diagnostic::error(span, message, help));
        None
    }

    fn expected<T>(&mut self, what: &str, help: &str) -> Option<T> {
        let next = self.next();
        if next.text.is_empty() {
            return self.fail(
                self.previous().span,
                format!("expected {what}, but the domain ends here"),
                help,
            );
        }
        let is_comment = next.text == "#" && self.ahead(2).text == "doc";
        let found = if is_comment { "a doc comment".into() } else { format!("`{:.40}`", next.text) };
        self.fail(next.span, format!("expected {what}, found {found}"), help)
    }

    fn expect(&mut self, text: &str, help: &str) -> Option<()> {
        if self.eat(text) { Some(()) } else { self.expected(&format!("`{text}`"), help) }
    }

    /// Reports a `;` that was left out, at the token that it should follow.
    fn missing_semicolon(&mut self) {
        let last = self.previous();
        self.push(Diagnostic::error(
            last.span,
            format!("expected `;` after `{:.40}`", last.text),
            "add a `;`",
        ));
    }

    /// Any identifier, keywords included.
    fn name(&mut self, what: &str, help: &str) -> Option<Name> {
        if self.next().kind != Kind::Word {
            return self.expected(what, help);
        }
        let word = self.skip();
        Some(Name::new(word.text.trim_start_matches("r#"), word.span))
    }

    /// Parses all that stands in the brackets opened by `open`, and leaves them even after an error.
    fn inside<T>(&mut self, open: &str, help: &str, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (Kind::Open(close), true) = (self.next().kind, self.at(open)) else {
            return self.expected(&format!("`{open}`"), help);
        };
        self.position += 1;
        let mut result = parse(self);
        if result.is_some() && !self.at_end() {
            result = self.expected(&format!("`{}`", self.tokens[close].text), help);
        }
        self.position = close + 1;
        result
    }

    /// Entries between commas, up to a closing bracket. `None` if any is broken.
    fn list<T>(&mut self, mut entry: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut entries = Vec::new();
        while !self.at_end() {
            let mut parsed = entry(self);
            if parsed.is_some() && !self.at_end() && !self.at(",") {
                parsed = self.expected("`,`", "separate the entries with commas");
            }
            entries.push(parsed);
            self.skip_until(|parser| parser.at(","));
            self.eat(",");
        }
        entries.into_iter().collect()
    }

    /// Recurses, unless that would pass the nesting limit.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let result = self.within_nesting(0, self.next().span).and_then(|()| parse(self));
        self.depth -= 1;
        result
    }

    fn within_nesting(&mut self, height: usize, span: Span) -> Option<()> {
        let limit = self.module.limits.nesting;
        if self.depth + height <= limit {
            return Some(());
        }
        self.fail(
            span,
            format!("this formula passes the nesting limit of {limit}"),
            "each bracket and each chained `+`, `-` or `*` counts: simplify it, or write \
             `#[limits(nesting = ..)]` above `mod`",
        )
    }

    /// Notes the words since `start`, which may have been meant to declare something.
    fn excuse_names(&mut self, start: usize) {
        let words = self.tokens[start..self.position].iter().filter(|token| token.kind == Kind::Word);
        self.module.unread_names.extend(words.map(|word| word.text.trim_start_matches("r#").to_owned()));
    }
}
