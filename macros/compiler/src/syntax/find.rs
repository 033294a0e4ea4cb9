//! Finds the `domain!` in a Rust file.

use super::tokens::{Kind, Token, flatten};
use crate::model::Span;
use crate::report::Diagnostic;
use proc_macro2::{TokenStream, TokenTree};

/// One use of the macro.
struct Invocation<'a> {
    body: &'a Token,
    /// The name after `mod`.
    name: Option<&'a Token>,
}

impl Invocation<'_> {
    fn name(&self) -> &str {
        self.name.map_or("", |name| name.text.trim_start_matches("r#"))
    }

    fn span(&self) -> Span {
        self.name.unwrap_or(self.body).span
    }
}

/// The tokens inside the file's `domain!`, or inside the one whose module is named `module`.
pub(super) fn domain(source: u32, text: &str, module: Option<&str>) -> Result<Vec<Token>, Diagnostic> {
    let locate = |place: proc_macro2::Span| {
        let bytes = place.byte_range();
        Span { source, start: bytes.start as u32, end: bytes.end as u32 }
    };
    let file: TokenStream =
        text.parse().map_err(|error: proc_macro2::LexError| not_rust(text, locate(error.span())))?;
    let tokens = flatten(file, proc_macro2::Span::call_site(), locate);
    let chosen = choose(invocations(&tokens), module, Span { source, start: 0, end: 0 })?;
    let Some(TokenTree::Group(body)) = &chosen.body.tree else { unreachable!("a bracket keeps its group") };
    Ok(flatten(body.stream(), body.span_close(), locate))
}

fn invocations(tokens: &[Token]) -> Vec<Invocation<'_>> {
    let aliases = tokens.windows(3).filter(|words| words[0].text == "domain" && words[1].text == "as");
    let names: hashbrown::HashSet<&str, rustc_hash::FxBuildHasher> =
        aliases.map(|words| words[2].text.as_str()).chain(["domain"]).collect();
    let mut found = Vec::new();
    let mut index = 0;
    while let [name, bang, body, rest @ ..] = &tokens[index..] {
        match (name.text.as_str(), bang.text.as_str(), body.kind, rest.first().map(|token| token.kind)) {
            // What a macro's definition holds is a template, not yet a domain.
            ("macro_rules", "!", _, Some(Kind::Open(close))) => index = close,
            (name, "!", Kind::Open(close), _) if names.contains(name) => {
                let header = tokens[index..close].windows(2).find(|words| words[0].text == "mod");
                found.push(Invocation { body, name: header.map(|words| &words[1]) });
                index = close;
            }
            _ => index += 1,
        }
    }
    // Without a `mod` line it may be another crate's macro.
    if found.iter().any(|invocation| invocation.name.is_some()) {
        found.retain(|invocation| invocation.name.is_some());
    }
    found
}

fn choose<'a>(
    mut found: Vec<Invocation<'a>>,
    module: Option<&str>,
    file: Span,
) -> Result<Invocation<'a>, Diagnostic> {
    let names: Vec<String> = found.iter().take(10).map(|found| format!("`{}`", found.name())).collect();
    let names = names.join(", ");
    found.retain(|invocation| module.is_none_or(|module| invocation.name() == module));
    match (found.as_slice(), module) {
        ([_], _) => Ok(found.remove(0)),
        ([], Some(module)) if !names.is_empty() => Err(Diagnostic::error(
            file,
            format!("this file holds no `domain!` named `{module}`"),
            format!("choose one of {names}"),
        )),
        ([], _) => Err(Diagnostic::error(
            file,
            "this file holds no `domain!`",
            "name the Rust file in which `bitplan::domain! { .. }` is written, outside any `macro_rules!`",
        )),
        ([first, second, ..], _) => Err(Diagnostic::error(
            second.span(),
            format!("this file holds more than one `domain!`: {names}"),
            "choose one by the name of its module, or give each a file of its own",
        )
        .also(first.span(), "the first is here")),
    }
}

fn not_rust(text: &str, span: Span) -> Diagnostic {
    let rest = text.get(span.start as usize..).unwrap_or_default();
    let first = rest.chars().next();
    let (message, help) = match first {
        Some(open @ ('(' | '[' | '{')) => {
            (format!("this `{open}` is never closed"), "add the closing bracket")
        }
        Some(close @ (')' | ']' | '}')) => {
            (format!("this `{close}` matches no opening bracket"), "balance the brackets before it")
        }
        Some('"') => ("this string is malformed or never closed".into(), "end it with `\"`"),
        _ if rest.starts_with("/*") => ("this comment is never closed".into(), "end it with `*/`"),
        _ => ("this is not a Rust token".into(), "remove it, or put it in a `//` comment"),
    };
    Diagnostic::error(
        Span { end: span.start + first.map_or(0, char::len_utf8) as u32, ..span },
        message,
        help,
    )
}
