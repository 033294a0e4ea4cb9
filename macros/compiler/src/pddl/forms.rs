//! Splits text into forms: words, and lists in brackets.

use super::faults::Faults;
use crate::Limits;
use crate::model::{Name, Span};
use crate::report::Diagnostic;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A file's forms in one array, each list followed by its contents.
pub struct Forms {
    source: u32,
    /// The file in lower case, with every byte where it was.
    text: String,
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
struct Node {
    start: u32,
    end: u32,
    /// The node after this one and its contents.
    next: u32,
}

impl Forms {
    pub fn split(source: u32, text: &str, limits: &Limits, faults: &mut Faults) -> Option<Self> {
        let most = limits.file_size.min(u32::MAX as usize);
        if text.len() > most {
            let message = format!("the file has {} bytes, past the limit of {most}", text.len());
            return faults.fail(Span { source, start: 0, end: 0 }, message, "raise the file size limit");
        }
        let mut forms = Self { source, text: lower_case(text), nodes: Vec::new() };
        if let Err(error) = forms.scan(limits.nesting) {
            faults.push(error);
            return None;
        }
        Some(forms)
    }

    /// The forms outside all brackets.
    pub fn top(&self) -> Items<'_> {
        Items { forms: self, next: 0, end: self.nodes.len() as u32 }
    }

    pub fn beginning(&self) -> Span {
        self.span(0, 0)
    }

    fn span(&self, start: u32, end: u32) -> Span {
        Span { source: self.source, start, end }
    }

    fn scan(&mut self, nesting: usize) -> Result<(), Diagnostic> {
        let bytes = self.text.as_bytes();
        let length = bytes.len();
        let mut open = Vec::new();
        let mut at = if self.text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        while at < length {
            let start = at as u32;
            at += 1;
            match bytes[at - 1] {
                0..=b' ' => {}
                b',' if !self.is_in_number(at - 1, at - 1) => {}
                b';' => {
                    while at < length && !matches!(bytes[at], b'\n' | b'\r') {
                        at += 1;
                    }
                }
                b'(' if open.len() >= nesting => return Err(self.too_deep(start, nesting)),
                b'(' => {
                    open.push(self.nodes.len());
                    self.nodes.push(Node { start, end: start + 1, next: 0 });
                }
                b')' => {
                    let Some(list) = open.pop() else { return Err(self.unopened(start)) };
                    self.nodes[list].end = at as u32;
                    self.nodes[list].next = self.nodes.len() as u32;
                }
                _ => {
                    at = self.word_end(at - 1)?;
                    self.nodes.push(Node { start, end: at as u32, next: self.nodes.len() as u32 + 1 });
                }
            }
        }
        open.last().map_or(Ok(()), |list| Err(self.unclosed(*list)))
    }

    fn word_end(&self, start: usize) -> Result<usize, Diagnostic> {
        let bytes = self.text.as_bytes();
        let length = bytes.len();
        // `?x -room` is common, and no name starts with a dash.
        if bytes[start] == b'-' && matches!(bytes.get(start + 1), Some(b'a'..=b'z')) {
            return Ok(start + 1);
        }
        let mut at = start + usize::from(bytes[start] == b'?');
        while at < length {
            match bytes[at] {
                0..=b' ' | b'(' | b')' | b';' | b'?' => break,
                b',' if !self.is_in_number(start, at) => break,
                0x7f.. => at += self.letter_length(at)?,
                _ => at += 1,
            }
        }
        Ok(at)
    }

    /// A comma separates words as a space does, but `3,5` and `1,000` must not become two numbers.
    fn is_in_number(&self, word_start: usize, comma: usize) -> bool {
        let bytes = self.text.as_bytes();
        matches!(bytes[word_start], b'0'..=b'9' | b'-' | b'+' | b'.' | b',')
            && bytes.get(comma + 1).is_some_and(u8::is_ascii_digit)
    }

    fn letter_length(&self, at: usize) -> Result<usize, Diagnostic> {
        let letter = self.text[at..].chars().next().unwrap_or_default();
        if letter.is_alphanumeric() {
            return Ok(letter.len_utf8());
        }
        Err(Diagnostic::error(
            self.span(at as u32, (at + letter.len_utf8()) as u32),
            format!("the character U+{:04X} cannot stand outside a comment", u32::from(letter)),
            "remove it, or retype it as a plain space or dash; files are read as UTF-8",
        ))
    }

    fn too_deep(&self, at: u32, nesting: usize) -> Diagnostic {
        let message = format!("brackets are nested past the limit of {nesting}");
        Diagnostic::error(self.span(at, at + 1), message, "flatten the formula, or raise the nesting limit")
    }

    fn unopened(&self, at: u32) -> Diagnostic {
        let help = "remove it, or an earlier `)` that ends a list too soon";
        let error = Diagnostic::error(self.span(at, at + 1), "this closing bracket was never opened", help);
        match self.top().next() {
            Some(first) if first.head() == Some("define") => {
                let end = first.span().end;
                error.also(self.span(end - 1, end), "the `define` ends here")
            }
            _ => error,
        }
    }

    fn unclosed(&self, list: usize) -> Diagnostic {
        let start = self.nodes[list].start;
        let error = Diagnostic::error(
            self.span(start, start + 1),
            "this bracket is never closed",
            "add the missing `)`",
        );
        // A section that starts inside another shows where the bracket was lost.
        let mut outer_end = 0;
        for (index, pair) in self.nodes.windows(2).enumerate() {
            let first_byte = |node: Node| self.text.as_bytes()[node.start as usize];
            if first_byte(pair[0]) == b'('
                && first_byte(pair[1]) == b':'
                && pair[0].next as usize != index + 1
            {
                if pair[0].start < outer_end {
                    let note = "this section starts inside another, so a `)` is missing before it";
                    return error.also(self.span(pair[0].start, pair[1].end), note);
                }
                outer_end = if pair[0].next == 0 { u32::MAX } else { pair[0].end };
            }
        }
        error
    }
}

/// Leaves the rare letters alone whose lower case has another length.
fn lower_case(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let lower =
        |letter: char| letter.to_lowercase().next().filter(|lower| lower.len_utf8() == letter.len_utf8());
    text.chars().map(|letter| lower(letter).unwrap_or(letter)).collect()
}

/// A word or a list.
#[derive(Clone, Copy)]
pub struct Form<'a> {
    forms: &'a Forms,
    index: u32,
    node: Node,
}

impl<'a> Form<'a> {
    pub fn span(self) -> Span {
        self.forms.span(self.node.start, self.node.end)
    }

    pub fn text(self) -> &'a str {
        &self.forms.text[self.node.start as usize..self.node.end as usize]
    }

    pub fn name(self) -> Name {
        Name::new(self.text(), self.span())
    }

    pub fn starts_with(self, byte: u8) -> bool {
        self.forms.text.as_bytes()[self.node.start as usize] == byte
    }

    pub fn is_list(self) -> bool {
        self.starts_with(b'(')
    }

    /// A list's contents. A word has none.
    pub fn items(self) -> Items<'a> {
        Items { forms: self.forms, next: self.index + 1, end: self.node.next }
    }

    /// The word that a list starts with, and the rest of the list.
    pub fn split(self) -> Option<(Self, Items<'a>)> {
        let mut rest = self.items();
        match rest.next() {
            Some(head) if !head.is_list() => Some((head, rest)),
            _ => None,
        }
    }

    pub fn head(self) -> Option<&'a str> {
        self.split().map(|(head, _)| head.text())
    }

    /// Short enough for a message.
    pub fn quoted(self) -> String {
        match self.split() {
            Some((head, rest)) if rest.is_empty() => format!("`({})`", head.text()),
            Some((head, _)) => format!("`({} ..)`", head.text()),
            None if !self.is_list() => format!("`{}`", self.text()),
            None if self.items().is_empty() => "`()`".into(),
            None => "`((..) ..)`".into(),
        }
    }
}

/// Forms that stand side by side.
#[derive(Clone)]
pub struct Items<'a> {
    forms: &'a Forms,
    next: u32,
    end: u32,
}

impl<'a> Items<'a> {
    pub fn is_empty(&self) -> bool {
        self.next >= self.end
    }

    /// All but the last, and the last.
    pub fn split_last(self) -> Option<(Self, Form<'a>)> {
        let last = self.clone().last()?;
        Some((Self { end: last.index, ..self }, last))
    }

    /// All of them, if there are exactly `N`.
    pub fn exactly<const N: usize>(self) -> Option<[Form<'a>; N]> {
        self.take(N + 1).collect::<Vec<_>>().try_into().ok()
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Form<'a>;

    fn next(&mut self) -> Option<Form<'a>> {
        if self.is_empty() {
            return None;
        }
        let form = Form { forms: self.forms, index: self.next, node: self.forms.nodes[self.next as usize] };
        self.next = form.node.next;
        Some(form)
    }
}
