//! Reads a `domain!`: tokens are flattened, parsed with recovery and resolved into the model.

mod find;
mod parse;
mod resolve;
mod tokens;
mod tree;

use crate::Limits;
use crate::model::{Domain, FactId, HookId, Level, Name, ObjectId, Span, TypeId};
use crate::report::Report;
use proc_macro2::{TokenStream, TokenTree};

/// All that a `domain!` declares. After errors it holds whatever could be read.
#[derive(Clone, Debug)]
pub struct Module {
    /// The module's attributes that are meant for rustc.
    pub attributes: TokenStream,
    /// What stands before `mod`.
    pub visibility: TokenStream,
    /// The declarations. The name is empty if the `mod` line is missing.
    pub domain: Domain,
    /// What only the Rust module has.
    pub extras: Extras,
    /// The declared levels, or else one named `default` if every type has objects.
    pub levels: Vec<Level>,
    /// Whether the levels were written by the user.
    pub declares_levels: bool,
    /// The limits, after any `#[limits(..)]`.
    pub limits: Limits,
    /// Each lint named in an `#[allow(..)]`, with the item that it covers.
    pub allowed: Vec<(&'static str, Span)>,
    /// The indexes of the goals that have `#[solve]`.
    pub solved: Vec<usize>,
    /// No error has cost a declaration, an effect or an `init:` entry.
    pub providers_are_known: bool,
}

/// What a `domain!` declares for Rust alone.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// Each `const`.
    pub constants: Vec<Constant>,
    /// For every generated enum and id.
    pub derives: Derives,
    /// For single types.
    pub type_derives: Vec<(TypeId, Derives)>,
    /// Each place that names a declaration, for editors.
    pub references: Vec<(Span, Reference)>,
}

/// A named whole number.
#[derive(Clone, Debug)]
pub struct Constant {
    /// Its name.
    pub name: Name,
    /// Its Rust type.
    pub ty: &'static str,
    /// Its value.
    pub value: i64,
}

/// `#[derive(..)]`, and the attributes that go with it.
#[derive(Clone, Debug, Default)]
pub struct Derives {
    /// The name and the whole path of each derive macro.
    pub paths: Vec<(String, TokenStream)>,
    /// Whole attributes, such as `#[serde(..)]`.
    pub attributes: TokenStream,
}

/// A declaration that a formula names.
#[derive(Clone, Copy, Debug)]
pub enum Reference {
    /// A type.
    Type(TypeId),
    /// An object of the domain.
    Object(ObjectId),
    /// A fact.
    Fact(FactId),
    /// A hook.
    Hook(HookId),
    /// The constant with this index.
    Constant(usize),
    /// The variable that was declared here.
    Variable(Span),
}

/// Splits a macro's input into the path to the runtime, which a `;` ends, and the user's tokens.
pub(crate) fn split_runtime(input: TokenStream) -> (TokenStream, TokenStream) {
    let mut trees = input.into_iter();
    let is_separator = |tree: &TokenTree| matches!(tree, TokenTree::Punct(mark) if mark.as_char() == ';');
    (trees.by_ref().take_while(|tree| !is_separator(tree)).collect(), trees.collect())
}

/// Reads the input of the macro. The positions in every [`Span`] index the returned list.
pub fn read_tokens(
    input: TokenStream,
    limits: &Limits,
    report: &mut Report,
) -> (Module, Vec<proc_macro2::Span>) {
    let mut places = Vec::new();
    let tokens = tokens::flatten(input, proc_macro2::Span::call_site(), |place| {
        places.push(place);
        Span { source: 1, start: places.len() as u32 - 1, end: places.len() as u32 }
    });
    (read(&tokens, limits, report), places)
}

/// Reads the `domain!` in a Rust file. `module` chooses by name where there are several.
pub fn read_file(
    source: u32,
    text: &str,
    module: Option<&str>,
    limits: &Limits,
    report: &mut Report,
) -> Option<Module> {
    let tokens = find::domain(source, text, module).map_err(|error| report.push(error)).ok()?;
    Some(read(&tokens, limits, report))
}

fn read(tokens: &[tokens::Token], limits: &Limits, report: &mut Report) -> Module {
    resolve::module(parse::module(tokens, limits, report), report)
}

/// The stretch from the start of `first` to the end of `last`.
fn join(first: Span, last: Span) -> Span {
    Span { end: last.end.max(first.end), ..first }
}
