//! Reads trees from tokens.

mod arguments;
mod node;

use super::error;
use super::tree::{Node, Parameter, Tree};
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Generics, Pat, Token, token};

const FORM: &str = "write `tree Name(npc: &mut Npc) { .. }`";

/// The path of the runtime crate, and the trees up to the first whose heading cannot be read.
pub fn trees(input: TokenStream, errors: &mut Vec<syn::Error>) -> (TokenStream, Vec<Tree>) {
    let (runtime, tokens) = crate::syntax::split_runtime(input);
    let mut trees = Vec::new();
    let read_all = |input: ParseStream| {
        while !input.is_empty() {
            trees.push(tree(input, errors)?);
        }
        Ok(())
    };
    if let Err(error) = read_all.parse2(tokens) {
        errors.push(error);
    }
    (runtime, trees)
}

fn tree(input: ParseStream, errors: &mut Vec<syn::Error>) -> syn::Result<Tree> {
    let attributes = input.call(Attribute::parse_outer)?;
    let visibility = input.parse()?;
    let keyword: TokenTree = input.parse()?;
    if keyword.to_string() != "tree" {
        return Err(error(keyword, "expected `tree`", FORM));
    }
    let name: Ident = input.parse()?;
    let mut generics: Generics = input.parse()?;
    let list = group(input, input.peek(token::Paren))?
        .ok_or_else(|| error(&name, format!("`{name}` has no parameter list"), FORM))?;
    let (context, frame_time) = parameters(&list)?;
    generics.where_clause = input.parse()?;
    let body = group(input, input.peek(token::Brace))?
        .ok_or_else(|| error(&name, format!("`{name}` has no body"), FORM))?;
    let root = node::root(&name, &body, errors).unwrap_or_else(|error| {
        errors.push(error);
        Node::stub()
    });
    Ok(Tree { attributes, visibility, name, generics, context, frame_time, root })
}

fn parameters(list: &Group) -> syn::Result<(Parameter, Option<Parameter>)> {
    let read_all = |input: ParseStream| Punctuated::<_, Token![,]>::parse_terminated_with(input, parameter);
    let mut parameters = read_all.parse2(list.stream())?.into_iter();
    match (parameters.next(), parameters.next(), parameters.next()) {
        (Some(context), frame_time, None) => Ok((context, frame_time)),
        _ => Err(error(
            list,
            "a tree takes a context and, if it needs it, the frame time",
            "write `(npc: &mut Npc)` or `(npc: &mut Npc, frame_time: Duration)`; a context may be a tuple",
        )),
    }
}

fn parameter(input: ParseStream) -> syn::Result<Parameter> {
    let pattern = Pat::parse_single(input)?;
    if input.parse::<Option<Token![:]>>()?.is_none() {
        return Err(error(pattern, "this parameter has no type", "write it as in a function: `name: Type`"));
    }
    Ok(Parameter { pattern, declared_type: input.parse()? })
}

/// Takes the bracketed group that the caller has seen to be next.
fn group(input: ParseStream, is_next: bool) -> syn::Result<Option<Group>> {
    if !is_next {
        return Ok(None);
    }
    // A fragment of the user's own macro, such as a `$body:block`, arrives in invisible brackets.
    let mut next: TokenTree = input.parse()?;
    loop {
        match next {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                next = syn::parse2(group.stream())?
            }
            TokenTree::Group(group) => return Ok(Some(group)),
            _ => return Ok(None),
        }
    }
}
