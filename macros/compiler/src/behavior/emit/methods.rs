//! The methods that users call.

use crate::behavior::tree::Tree;
use proc_macro2::TokenStream;
use quote::quote;

pub fn methods(runtime: &TokenStream, support: &TokenStream, tree: &Tree) -> TokenStream {
    let Tree { visibility, generics, context, .. } = tree;
    let (context, bounds) = (&context.declared_type, &generics.where_clause);
    let shape = quote!(<Self as #support::Tree>::SHAPE);
    let duration = quote!(::core::time::Duration);
    let callback = quote!(impl ::core::ops::FnMut(#runtime::tree::Event));
    let observed = quote!(&mut #support::Observed::new(#shape, &mut __observer));
    let cool_down =
        quote!(<Self as #support::Tree>::cool_down(&mut self.state, #support::nanoseconds(__frame_time)););
    quote! {
        /// An idle tree. The seed decides the order of its random nodes.
        #[must_use]
        #visibility const fn new(__seed: ::core::primitive::u64) -> Self {
            Self { state: #shape.fresh_state(__seed) }
        }

        /// Runs the tree for one frame, given the time since the last. A finished tree starts afresh.
        #[inline]
        #visibility fn tick #generics(&mut self, __context: #context, __frame_time: #duration) -> #runtime::Status
        #bounds {
            #cool_down
            Self::__tick(&mut self.state, &mut #support::Unobserved, __frame_time, __context)
        }

        /// Halts every running action, and leaves the tree idle.
        #[inline]
        #visibility fn halt #generics(&mut self, __context: #context) #bounds {
            Self::__halt(&mut self.state, &mut #support::Unobserved, #duration::ZERO, __context);
        }

        /// Like `tick`, and reports each node's start and end.
        #visibility fn tick_observed #generics(
            &mut self,
            __context: #context,
            __frame_time: #duration,
            mut __observer: #callback,
        ) -> #runtime::Status #bounds {
            #cool_down
            Self::__tick(&mut self.state, #observed, __frame_time, __context)
        }

        /// Like `halt`, and reports each node that it halts.
        #visibility fn halt_observed #generics(&mut self, __context: #context, mut __observer: #callback) #bounds {
            Self::__halt(&mut self.state, #observed, #duration::ZERO, __context);
        }

        /// Whether the last tick returned `Running`, with no `halt` since.
        #[must_use]
        #visibility const fn is_running(&self) -> ::core::primitive::bool {
            self.state[0] != 0
        }

        /// The running nodes, to display as one line.
        #[must_use]
        #visibility fn running_path(&self) -> #runtime::tree::RunningPath<'_> {
            #support::running_path(#shape, &self.state)
        }

        /// Every node, parents first, to draw the tree in a debug view.
        #visibility fn outline(&self) -> impl ::core::iter::Iterator<Item = #runtime::tree::OutlineNode> + '_ {
            #support::outline(#shape, &self.state)
        }

        /// The whole tree, to display in the DOT language.
        #[must_use]
        #visibility fn graphviz(&self) -> #runtime::tree::Graphviz<'_> {
            #support::graphviz(#shape, &self.state)
        }
    }
}
