//! Reads nodes, and checks that each has the children that it takes.

use super::arguments::{NAMES, kind};
use super::group;
use crate::Limits;
use crate::behavior::error;
use crate::behavior::tree::{Count, Kind, Needs, Node};
use crate::report::nearest;
use proc_macro2::{Group, Ident, TokenStream};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Token, token};

/// `name(arguments) { body }`, before its meaning is known.
pub struct Written {
    pub name: Ident,
    pub arguments: Option<Group>,
    body: Option<Group>,
}

/// What a parent asks of its children.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Plain,
    Scored,
    Weighted,
}

/// The one node in a tree's body.
pub fn root(tree: &Ident, body: &Group, errors: &mut Vec<syn::Error>) -> syn::Result<Node> {
    let written = siblings.parse2(body.stream())?;
    expect_one(&format!("tree `{tree}`"), "root node", tree, &written)?;
    node(&written[0], Place::Plain, 1, errors)
}

fn siblings(input: ParseStream) -> syn::Result<Vec<Written>> {
    let mut siblings = Vec::new();
    while !input.is_empty() {
        let attributes = input.call(Attribute::parse_outer)?;
        if let Some(attribute) = attributes.iter().find(|attribute| !attribute.path().is_ident("doc")) {
            return Err(error(attribute, "a node takes no attributes", "put it on the whole tree"));
        }
        if !input.peek(Ident::peek_any) {
            return Err(
                input.error("expected a node\nhelp: write `act(..);` or `sequence { .. }`, for example")
            );
        }
        let name = input.call(Ident::parse_any)?;
        let arguments = group(input, input.peek(token::Paren))?;
        let body = group(input, input.peek(token::Brace))?;
        let ended = input.parse::<Option<Token![;]>>()?.is_some() || body.is_some() || input.is_empty();
        if !ended {
            known(&name)?;
            let fix = "end a leaf with `;`, and put the children of any other node in `{ .. }`";
            return Err(error(&name, format!("expected `;` or `{{` after this `{name}`"), fix));
        }
        siblings.push(Written { name, arguments, body });
    }
    Ok(siblings)
}

fn known(name: &Ident) -> syn::Result<()> {
    let text = name.to_string();
    if NAMES.contains(&text.as_str()) {
        return Ok(());
    }
    let fix = match nearest(&text, NAMES.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("Rust code goes inside `act(..)` or `check(..)`; the nodes are {}", NAMES.join(", ")),
    };
    Err(error(name, format!("unknown node `{name}`"), fix))
}

fn node(written: &Written, place: Place, depth: usize, errors: &mut Vec<syn::Error>) -> syn::Result<Node> {
    let name = &written.name;
    let limit = Limits::default().nesting;
    if depth > limit {
        let cause = format!("nodes are nested more than {limit} deep");
        return Err(error(name, cause, "move this branch into a tree of its own, and use `subtree`"));
    }
    known(name)?;
    let kind = kind(written)?;
    check_place(name, &kind, place)?;
    let children = siblings.parse2(written.body.as_ref().map_or_else(TokenStream::new, Group::stream))?;
    check_children(written, &kind, &children)?;
    let place = match kind {
        Kind::Utility => Place::Scored,
        Kind::Random(Needs::Any) if children.iter().any(|child| child.name == "weight") => Place::Weighted,
        _ => Place::Plain,
    };
    let read_child = |child| {
        node(child, place, depth + 1, errors).unwrap_or_else(|error| {
            errors.push(error);
            Node::stub()
        })
    };
    let children = children.iter().map(read_child).collect();
    let arguments = written.arguments.as_ref().map_or_else(TokenStream::new, Group::stream);
    Ok(Node { name: name.to_string(), arguments, kind, children })
}

fn check_place(name: &Ident, kind: &Kind, place: Place) -> syn::Result<()> {
    let (cause, fix) = match (kind, place) {
        (Kind::Score(_), Place::Scored) | (Kind::Weight(_), Place::Weighted) => return Ok(()),
        (Kind::Score(_), _) => ("`score` outside `utility`", "make it a child of `utility { .. }`"),
        (Kind::Weight(_), _) => {
            ("`weight` outside `random_selector`", "make it a child of `random_selector { .. }`")
        }
        (_, Place::Scored) => ("this child of `utility` has no score", "wrap it in `score(..) { .. }`"),
        (_, Place::Weighted) => {
            ("this child has no weight, though another has", "wrap it in `weight(..) { .. }`")
        }
        (_, Place::Plain) => return Ok(()),
    };
    Err(error(name, cause, fix))
}

fn check_children(written: &Written, kind: &Kind, children: &[Written]) -> syn::Result<()> {
    let name = &written.name;
    match kind {
        Kind::Stub
        | Kind::Check(_)
        | Kind::Act(_)
        | Kind::Achieve(_)
        | Kind::Wait(_)
        | Kind::Subtree { .. } => {
            let fix = if name == "check" {
                "to run a child while it holds, use `guard`"
            } else {
                "end it with `;`"
            };
            match written.body {
                Some(_) => Err(error(name, format!("`{name}` is a leaf, and takes no children"), fix)),
                None => Ok(()),
            }
        }
        Kind::Quorum(Count::Literal(count)) if *count > children.len() as u64 => Err(error(
            name,
            format!("`parallel({count})` needs {count} children to succeed, but has {}", children.len()),
            "lower the count, or add children",
        )),
        Kind::InOrder(_)
        | Kind::Random(_)
        | Kind::Parallel(_)
        | Kind::Quorum(_)
        | Kind::Priority
        | Kind::Reactive(_)
        | Kind::Utility => match children {
            [] => Err(error(name, format!("`{name}` has no children"), "give it at least one, or remove it")),
            _ => Ok(()),
        },
        _ => expect_one(&format!("`{name}`"), "child", name, children),
    }
}

fn expect_one(owner: &str, noun: &str, place: &Ident, nodes: &[Written]) -> syn::Result<()> {
    let fix = match nodes {
        [_] => return Ok(()),
        [] => "put a node in its `{ .. }`",
        _ => "wrap them in `sequence { .. }` or `selector { .. }`",
    };
    Err(error(place, format!("{owner} takes exactly one {noun}, but has {}", nodes.len()), fix))
}
