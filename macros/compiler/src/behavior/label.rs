//! A node as one line of text, spaced much as rustfmt would.

use super::tree::{Kind, Node};
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::ToTokens;

/// Longer arguments are cut to this many characters.
const LONGEST: usize = 120;

/// The node without its children, and an action without its `start:` and `halt:`.
pub fn label(node: &Node) -> String {
    let arguments = match &node.kind {
        Kind::Act(action) => text(action.tick.to_token_stream()),
        _ => text(node.arguments.clone()),
    };
    let shown: String =
        arguments.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    match arguments.chars().count() {
        0 => node.name.clone(),
        1..=LONGEST => format!("{}({shown})", node.name),
        _ => format!("{}({shown}..)", node.name),
    }
}

fn text(tokens: TokenStream) -> String {
    let mut line = String::new();
    let (mut after_operand, mut glued) = (false, true);
    for (word, is_operator) in words(tokens) {
        let path_or_range = matches!(word.as_str(), "." | "::" | ".." | "..=");
        let trails = matches!(word.as_str(), "," | ";" | "?" | ":")
            || after_operand && (path_or_range || word == "!" || word.starts_with(['(', '[']));
        if !glued && !trails {
            line.push(' ');
        }
        line.push_str(&word);
        let is_prefix = !after_operand && matches!(word.as_str(), "&" | "&&" | "*" | "-");
        glued = path_or_range || is_prefix || word == "!" || word == "'";
        let is_keyword = matches!(word.as_str(), "if" | "in" | "let" | "match" | "mut" | "return" | "while");
        after_operand = word == "?" || !is_operator && !is_keyword;
    }
    line
}

/// Each name, literal, bracketed group and whole operator, and whether it is an operator.
fn words(tokens: TokenStream) -> Vec<(String, bool)> {
    let mut words: Vec<(String, bool)> = Vec::new();
    let mut joined = false;
    for token in tokens {
        match (&token, words.last_mut()) {
            (TokenTree::Punct(mark), Some((operator, _))) if joined && extends(operator, mark.as_char()) => {
                operator.push(mark.as_char());
            }
            (TokenTree::Group(group), _) => {
                words.push((bracketed(group.delimiter(), &text(group.stream())), false))
            }
            _ => words.push((token.to_string(), matches!(token, TokenTree::Punct(_)))),
        }
        joined = matches!(token, TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint);
    }
    words
}

fn extends(operator: &str, next: char) -> bool {
    match next {
        '=' => operator != "?",
        '>' => matches!(operator, "-" | "=" | ">"),
        '.' | ':' | '&' | '|' | '<' => operator.len() == 1 && operator.starts_with(next),
        _ => false,
    }
}

fn bracketed(delimiter: Delimiter, inside: &str) -> String {
    match delimiter {
        Delimiter::Parenthesis => format!("({inside})"),
        Delimiter::Bracket => format!("[{inside}]"),
        Delimiter::Brace if inside.is_empty() => "{}".to_owned(),
        Delimiter::Brace => format!("{{ {inside} }}"),
        Delimiter::None => inside.to_owned(),
    }
}
