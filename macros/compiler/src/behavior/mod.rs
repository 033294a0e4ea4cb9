//! `behavior!`: parse the trees, refuse those that contain themselves, emit straight code.

mod cycles;
mod emit;
mod fingerprint;
mod label;
mod parse;
mod tree;

use proc_macro2::TokenStream;
use quote::ToTokens;
use std::fmt::Display;

/// Expands `behavior!`. The input is the path of the runtime crate, a semicolon, and the trees.
///
/// A faulty node becomes a stub beside its error, so that one mistake gives one message.
pub fn expand(input: TokenStream) -> TokenStream {
    let mut errors = Vec::new();
    let (runtime, mut trees) = parse::trees(input, &mut errors);
    cycles::cut(&mut trees, &mut errors);
    let errors = errors.into_iter().map(syn::Error::into_compile_error);
    errors.chain(trees.iter().map(|tree| emit::tree(&runtime, tree))).collect()
}

/// An error that names the place, the cause and the fix.
fn error(place: impl ToTokens, cause: impl Display, fix: impl Display) -> syn::Error {
    syn::Error::new_spanned(place, format!("{cause}\nhelp: {fix}"))
}
