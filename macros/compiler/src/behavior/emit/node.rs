//! Compiles one node after another, and lays out their memory on the way.
//!
//! A node's code sees `__state` (the tree's bytes), `__observer`, `__frame_time` and the user's parameters.
//! Its tick also sees `__resumed`, which its parent sets if the node was left running.
//! Its readiness is an expression apart: see `ready`.

use super::reactive::Rest;
use super::ready::Gate;
use crate::behavior::label::label;
use crate::behavior::tree::{Count, Kind, Node, Tree};
use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use std::collections::HashMap;
use syn::spanned::Spanned;
use syn::{Expr, Ident, Lifetime, Path};

/// What one kind of node does.
pub struct Parts {
    /// Statements that tick it and end in its status. Once that is not `Running`, its memory must be idle.
    pub tick: TokenStream,
    /// Statements that halt it. They run only if it is running.
    pub halt: TokenStream,
    /// A variant of the runtime's `Memory`.
    pub memory: TokenStream,
}

/// A compiled node, which reports to the observer.
pub struct Code {
    tick: TokenStream,
    pub halt: TokenStream,
    /// Empty, or `|| test` for each of its parts that may refuse to be interrupted.
    pub or_is_locked: TokenStream,
}

impl Code {
    /// An expression that ticks the node. `resumed` says whether it was left running.
    pub fn tick(&self, resumed: impl ToTokens) -> TokenStream {
        let tick = &self.tick;
        quote!({ let __resumed = #resumed; #tick })
    }
}

/// Gathers what a tree's nodes need.
pub struct Emitter<'a> {
    pub tree: &'a Tree,
    /// The path of the runtime's `Status`.
    pub status: TokenStream,
    /// The path of the runtime's support for trees.
    pub support: TokenStream,
    /// The runtime's `Node` for each node so far.
    pub descriptions: Vec<TokenStream>,
    pub subtrees: Vec<&'a Path>,
    /// The timers that run down on every tick: of `cooldown`, and of children that rest.
    pub cooldowns: Vec<TokenStream>,
    /// For each `uninterruptible` and `subtree` so far, a test of whether it cannot be interrupted now.
    pub locks: Vec<TokenStream>,
    /// What readiness reads of the nodes that have been compiled.
    pub gates: HashMap<*const Node, Gate>,
    /// The offset of the random seed.
    pub generator: Option<usize>,
    /// Bytes of state so far.
    pub size: usize,
    block_labels: usize,
}

impl<'a> Emitter<'a> {
    pub fn new(runtime: &TokenStream, tree: &'a Tree) -> Self {
        Self {
            tree,
            status: quote!(#runtime::Status),
            support: quote!(#runtime::tree::__private),
            descriptions: Vec::new(),
            subtrees: Vec::new(),
            cooldowns: Vec::new(),
            locks: Vec::new(),
            gates: HashMap::new(),
            generator: None,
            // The first byte says whether the root is running.
            size: 1,
            block_labels: 0,
        }
    }

    pub fn node(&mut self, node: &'a Node) -> Code {
        self.described(node, |emitter| emitter.parts(node))
    }

    /// Gives the node an index and a description, and compiles it with `parts`.
    pub fn described(&mut self, node: &Node, parts: impl FnOnce(&mut Self) -> Parts) -> Code {
        let (index, first_lock) = (self.descriptions.len(), self.locks.len());
        self.descriptions.push(TokenStream::new());
        let Parts { tick, halt, memory } = parts(self);
        let (support, label, end) = (&self.support, label(node), self.descriptions.len());
        self.descriptions[index] =
            quote!(#support::Node { label: #label, end: #end, memory: #support::Memory::#memory });
        let locks = &self.locks[first_lock..];
        Code {
            or_is_locked: quote!(#(|| #locks)*),
            tick: quote! {
                #support::Observer::enter(__observer, #index, __resumed);
                let __status = { #tick };
                #support::Observer::leave(__observer, #index, __status);
                __status
            },
            halt: quote!(#halt #support::Observer::halted(__observer, #index);),
        }
    }

    fn parts(&mut self, node: &'a Node) -> Parts {
        let children = node.children.as_slice();
        match &node.kind {
            Kind::Stub => self.check(&syn::parse_quote!(false)),
            Kind::Check(condition) => self.check(condition),
            Kind::Act(action) => self.act(action),
            Kind::Achieve(achieve) => self.achieve(achieve),
            Kind::Wait(duration) => self.wait(duration),
            Kind::Subtree { tree, context } => self.subtree(node, tree, context),
            Kind::InOrder(needs) => self.in_order(*needs, children),
            Kind::Random(needs) => self.random(*needs, children),
            Kind::Parallel(needs) => self.parallel(*needs, children),
            Kind::Quorum(count) => self.quorum(count, children),
            Kind::Priority => self.reactive(node, Rest::UntilUnready),
            Kind::Reactive(rest) => self.reactive(node, Rest::Timed(rest.as_ref())),
            Kind::Utility => self.utility(children),
            Kind::Score(_) | Kind::Weight(_) => self.map(&children[0], quote!(Success), quote!(Failure)),
            Kind::Guard(guard) => self.guard(&self.guard_holds(guard, &quote!(__resumed)), &children[0]),
            Kind::Uninterruptible => self.uninterruptible(&children[0]),
            Kind::Every(period) => self.every(period, &children[0]),
            Kind::Invert => self.map(&children[0], quote!(Failure), quote!(Success)),
            Kind::Succeed => self.map(&children[0], quote!(Success), quote!(Success)),
            Kind::Repeat(count) => self.counted_loop(count, quote!(Success), &children[0]),
            Kind::Retry(count) => self.counted_loop(count, quote!(Failure), &children[0]),
            Kind::UntilFail => self.endless_loop(quote!(Success), &children[0]),
            Kind::Forever => self.endless_loop(quote!(Running), &children[0]),
            Kind::Limit(count) => self.limit(node, count),
            Kind::Timeout(duration) => self.timeout(duration, &children[0]),
            Kind::Cooldown(duration) => self.cooldown(node, duration),
        }
    }

    /// Reserves bytes of state, and returns the offset of the first.
    pub fn reserve(&mut self, bytes: usize) -> usize {
        self.size += bytes;
        self.size - bytes
    }

    /// Reserves a number that can hold `most`, and returns the runtime's `Cell` for it.
    pub fn cell(&mut self, most: u64) -> TokenStream {
        let offset = self.reserve(width(most));
        self.cell_at(offset, width(most))
    }

    pub fn cell_at(&self, offset: usize, width: usize) -> TokenStream {
        let support = &self.support;
        quote!(#support::Cell(#offset, #width))
    }

    /// Evaluates a user's expression through the runtime function that fixes its type.
    pub fn call(&self, function: &str, expression: &Expr) -> TokenStream {
        let span = at(expression);
        let (support, function) = (&self.support, Ident::new(function, span));
        quote_spanned!(span=> #support::#function(|| #expression))
    }

    /// Evaluates a user's expression that may have several types, and passes it to a runtime trait's method.
    pub fn convert(&self, conversion: TokenStream, method: TokenStream, expression: &Expr) -> TokenStream {
        let (support, value) = (&self.support, self.call("value", expression));
        // Begun with `<_`, not with the runtime's path, whose span would put an error on the whole macro call.
        quote_spanned!(at(expression)=> { let __value = #value; <_ as #support::#conversion>::#method(&__value) })
    }

    pub fn count(&self, count: &Count) -> TokenStream {
        match count {
            Count::Literal(count) => Literal::u64_suffixed(*count).into_token_stream(),
            Count::Computed(expression) => self.convert(quote!(Count), quote!(clamped), expression),
        }
    }

    /// A new label: rustc warns of one that shadows another.
    pub fn block_label(&mut self) -> Lifetime {
        self.block_labels += 1;
        Lifetime::new(&format!("'__done_{}", self.block_labels), Span::call_site())
    }

    /// The frame time in nanoseconds.
    pub fn elapsed(&self) -> TokenStream {
        let support = &self.support;
        quote!(#support::nanoseconds(__frame_time))
    }
}

/// The bytes that a number up to `most` needs.
pub fn width(most: u64) -> usize {
    (most.max(1).ilog2() as usize / 8 + 1).next_power_of_two()
}

/// A span that reports errors at the user's tokens, yet is not linted as their code.
pub fn at(tokens: &impl Spanned) -> Span {
    Span::call_site().located_at(tokens.span())
}
