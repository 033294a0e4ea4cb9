//! Spells any name as a Rust identifier.

use proc_macro2::{Ident, Span};
use unicode_ident::{is_xid_continue, is_xid_start};

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return static struct \
    trait true try type typeof unsafe unsized use virtual where while yield";

#[derive(Clone, Copy)]
pub enum Case {
    Camel,
    Snake,
    Screaming,
}

/// `name` in the given case, made only of characters that an identifier may hold.
pub fn spell(name: &str, case: Case) -> String {
    let mut spelt = String::new();
    for word in words(name) {
        let joins_digits = spelt.ends_with(char::is_numeric) && word.starts_with(char::is_numeric);
        if !spelt.is_empty() && (joins_digits || !matches!(case, Case::Camel)) {
            spelt.push('_');
        }
        let mut letters = word.chars();
        match case {
            Case::Camel => {
                spelt.extend(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters))
            }
            Case::Snake => spelt.extend(letters.flat_map(char::to_lowercase)),
            Case::Screaming => spelt.extend(letters.flat_map(char::to_uppercase)),
        }
    }
    spelt.retain(is_xid_continue);
    // In a script without capitals, a `static` would capture the parameters that share its name.
    let lacks_capitals = matches!(case, Case::Screaming) && !spelt.contains(char::is_uppercase);
    if lacks_capitals || !spelt.starts_with(is_xid_start) {
        spelt.insert(0, '_');
    }
    if matches!(spelt.as_str(), "_" | "self" | "Self" | "super" | "crate") {
        spelt.push('_');
    }
    spelt
}

/// Splits at `_`, at whatever an identifier cannot hold, and before a capital that follows a small letter.
fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for part in name.split(|letter| letter == '_' || !is_xid_continue(letter)).filter(|part| !part.is_empty())
    {
        let mut start = 0;
        for (before, (at, letter)) in part.chars().zip(part.char_indices().skip(1)) {
            if letter.is_uppercase() && (before.is_lowercase() || before.is_numeric()) {
                words.push(&part[start..at]);
                start = at;
            }
        }
        words.push(&part[start..]);
    }
    words
}

/// A Rust name as an identifier, which is raw if the name is a keyword.
pub fn identifier(name: &str) -> Ident {
    match name {
        "_" | "self" | "Self" | "super" | "crate" => Ident::new(&format!("{name}_"), Span::call_site()),
        _ if KEYWORDS.split(' ').any(|keyword| keyword == name) => Ident::new_raw(name, Span::call_site()),
        _ => Ident::new(name, Span::call_site()),
    }
}
