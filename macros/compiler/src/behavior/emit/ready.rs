//! Whether a node is ready: whether it would get as far as an action, were it entered now.
//!
//! The test evaluates conditions and reads timers. It changes nothing, and tells no observer.

use super::node::Emitter;
use crate::behavior::tree::{Kind, Needs, Node};
use proc_macro2::TokenStream;
use quote::quote;
use std::ptr;

/// The part of a node's readiness that depends on where its memory lies.
pub enum Gate {
    /// A test of whether it would let its child in.
    Open(TokenStream),
    /// For each child, the cell that is not zero while it rests.
    Rests(Vec<TokenStream>),
}

impl Emitter<'_> {
    /// A test of a node that has been compiled.
    pub fn ready(&self, node: &Node) -> TokenStream {
        let children = node.children.iter().map(|child| self.ready(child));
        match (self.gates.get(&ptr::from_ref(node)), &node.kind) {
            (Some(Gate::Open(is_open)), _) => quote!((#is_open #(&& #children)*)),
            (Some(Gate::Rests(rests)), _) => quote!((#((#rests.get(__state) == 0 && #children))||*)),
            (None, Kind::Check(condition)) => self.call("condition", condition),
            (None, Kind::Guard(guard)) => {
                let holds = self.guard_holds(guard, &quote!(false));
                quote!((#holds #(&& #children)*))
            }
            (None, Kind::Invert) if is_condition(node) => quote!(#(!#children)*),
            (None, Kind::InOrder(Needs::All) | Kind::Random(Needs::All)) => {
                let leading =
                    children.take(node.children.iter().take_while(|child| is_condition(child)).count() + 1);
                quote!((#(#leading)&&*))
            }
            (None, Kind::Parallel(Needs::All)) => quote!((#(#children)&&*)),
            (None, Kind::Quorum(count)) => {
                let count = self.count(count);
                quote!((0 #(+ (#children as ::core::primitive::u64))* >= #count))
            }
            (None, _) if node.children.is_empty() => quote!(true),
            // A selector of any kind, or a decorator.
            (None, _) => quote!((#(#children)||*)),
        }
    }
}

/// Whether it is made of checks alone, so that it is ready exactly when it would succeed.
fn is_condition(node: &Node) -> bool {
    matches!(node.kind, Kind::Check(_) | Kind::Invert | Kind::InOrder(_))
        && node.children.iter().all(is_condition)
}
