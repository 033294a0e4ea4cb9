//! Token trees as one flat list, so that no depth of brackets can overflow the stack.

use crate::model::Span;
use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};

const LONG_OPERATORS: [&str; 15] =
    ["::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/=", "..", "..="];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Literal,
    Operator,
    /// An opening bracket, with the index of its partner.
    Open(usize),
    /// A closing bracket, or the end of the input.
    Close,
}

pub(super) struct Token {
    pub kind: Kind,
    /// A raw identifier keeps its `r#`, so that it never equals a keyword.
    pub text: String,
    pub span: Span,
    /// The original, for what is handed on to rustc.
    pub tree: Option<TokenTree>,
}

/// The tokens of `input`, then a [`Kind::Close`] placed at `end`.
pub(super) fn flatten(
    input: TokenStream,
    end: proc_macro2::Span,
    mut locate: impl FnMut(proc_macro2::Span) -> Span,
) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut stack = vec![(input.into_iter(), None)];
    let mut joint = false;
    while let Some((trees, bracket)) = stack.last_mut() {
        let follows_operator = std::mem::take(&mut joint);
        let Some(tree) = trees.next() else {
            if let Some((open, text, place)) = *bracket {
                let open: usize = open;
                tokens[open].kind = Kind::Open(tokens.len());
                tokens.push(Token {
                    kind: Kind::Close,
                    text: String::from(text),
                    span: locate(place),
                    tree: None,
                });
            }
            stack.pop();
            continue;
        };
        let (kind, text, place) = match &tree {
            TokenTree::Ident(word) => (Kind::Word, word.to_string(), word.span()),
            TokenTree::Literal(literal) => (Kind::Literal, literal.to_string(), literal.span()),
            TokenTree::Punct(mark) => {
                joint = mark.spacing() == Spacing::Joint;
                (Kind::Operator, mark.as_char().to_string(), mark.span())
            }
            TokenTree::Group(group) => {
                let pair = brackets(group);
                let close = pair.map(|(_, close)| (tokens.len(), close, group.span_close()));
                stack.push((group.stream().into_iter(), close));
                let Some((open, _)) = pair else { continue };
                (Kind::Open(0), open.into(), group.span_open())
            }
        };
        let span = locate(place);
        match tokens.last_mut() {
            Some(last)
                if follows_operator && LONG_OPERATORS.contains(&(last.text.clone() + &text).as_str()) =>
            {
                last.text += &text;
                last.span.end = span.end;
            }
            _ => tokens.push(Token { kind, text, span, tree: Some(tree) }),
        }
    }
    tokens.push(Token { kind: Kind::Close, text: String::new(), span: locate(end), tree: None });
    tokens
}

fn brackets(group: &Group) -> Option<(&'static str, &'static str)> {
    match group.delimiter() {
        Delimiter::Parenthesis => Some(("(", ")")),
        Delimiter::Brace => Some(("{", "}")),
        Delimiter::Bracket => Some(("[", "]")),
        Delimiter::None => is_operation(group).then_some(("(", ")")),
    }
}

/// `macro_rules!` wraps what it substitutes in invisible brackets. Only those around an operation matter.
fn is_operation(group: &Group) -> bool {
    let outline: String = (group.stream().into_iter())
        .map(|tree| match tree {
            TokenTree::Punct(mark) => mark.as_char(),
            TokenTree::Ident(word) if word == "Option" => 'O',
            _ => 'x',
        })
        .collect();
    let is_range_or_type = outline.contains("..") || outline.contains("O<");
    let operators = ["x+", "x-", "x*", "x/", "x%", "x<", "x>", "x==", "x!=", "x&&", "x||"];
    !is_range_or_type && operators.iter().any(|operator| outline.contains(operator))
}
