//! Emits a tree: one struct around an array of bytes, and straight code over it.
//!
//! Generated names begin with `__`, since a constant of the user's would capture a local of the same name.

mod composites;
mod decorators;
mod leaves;
mod methods;
mod node;
mod reactive;
mod ready;
mod subtree;

use super::fingerprint::fingerprint;
use super::tree::{Parameter, Tree};
use node::{Emitter, at};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;

/// All items for one tree.
pub fn tree(runtime: &TokenStream, tree: &Tree) -> TokenStream {
    let mut emitter = Emitter::new(runtime, tree);
    let (tick, halt) = emitter.flagged(0, &tree.root);
    let Tree { attributes, visibility, name, .. } = tree;
    let support = &emitter.support;
    let state = quote!([::core::primitive::u8; <#name as #support::Tree>::A_TREE_CANNOT_CONTAIN_ITSELF.size]);
    let documented = attributes
        .iter()
        .any(|attribute| attribute.path().is_ident("doc") && attribute.meta.require_name_value().is_ok());
    let documentation = (!documented).then(|| quote!(#[doc = "A behavior tree."]));
    let methods = methods::methods(runtime, support, tree);
    let status = &emitter.status;
    let tick =
        entry_point(&emitter, tree, &quote!(__tick), &state, &quote!(-> #status), &quote!(#tick __status));
    let halt = entry_point(&emitter, tree, &quote!(__halt), &state, &quote!(), &halt);
    let returns = quote!(-> ::core::primitive::bool);
    let ready = entry_point(&emitter, tree, &quote!(__ready), &state, &returns, &emitter.ready(&tree.root));
    let items = [
        quote!(impl #name { #methods #tick #halt #ready }),
        shape(&emitter, tree),
        quote! {
            impl ::core::fmt::Debug for #name {
                fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    ::core::fmt::Debug::fmt(&self.running_path(), __out)
                }
            }
        },
        quote!(#runtime::__tree_serde! { #name }),
    ];
    // Lint levels must reach the leaves, and a `cfg` every item.
    let shared = attributes.iter().filter(|attribute| {
        ["cfg", "allow", "warn", "deny", "forbid"].iter().any(|name| attribute.path().is_ident(name))
    });
    quote! {
        #documentation
        #[derive(::core::clone::Clone, ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash)]
        #(#attributes)*
        #visibility struct #name {
            state: #state,
        }

        #(#shared)*
        const _: () = { #(#items)* };
    }
}

/// The function that holds the tick, the halt or the readiness of all nodes. The methods call it, and so do other trees.
fn entry_point(
    emitter: &Emitter<'_>,
    tree: &Tree,
    function: &TokenStream,
    state: &TokenStream,
    returns: &TokenStream,
    body: &TokenStream,
) -> TokenStream {
    let Tree { visibility, generics, context: Parameter { pattern, declared_type }, .. } = tree;
    let (support, bounds) = (&emitter.support, &generics.where_clause);
    let may_be_unused = quote!(#[allow(unused_variables, unused_mut)]);
    let frame_time = tree.frame_time.as_ref().map(|Parameter { pattern, declared_type }| {
        let value = quote_spanned!(at(declared_type)=> __frame_time);
        quote!(#may_be_unused let #pattern: #declared_type = #value;)
    });
    quote! {
        #[doc(hidden)]
        #[inline]
        // These would judge the user's parameters by just one of the two functions, or object to `todo!()`.
        #[allow(clippy::ptr_arg, clippy::no_effect_underscore_binding, clippy::diverging_sub_expression)]
        #visibility fn #function #generics(
            __state: &mut #state,
            __observer: &mut impl #support::Observer,
            __frame_time: ::core::time::Duration,
            #may_be_unused #pattern: #declared_type,
        ) #returns #bounds {
            #frame_time
            #body
        }
    }
}

fn shape(emitter: &Emitter<'_>, tree: &Tree) -> TokenStream {
    let Emitter { support, descriptions, subtrees, cooldowns, locks, size, .. } = emitter;
    let (name, text, fingerprint) = (&tree.name, tree.name.unraw().to_string(), fingerprint(&tree.root));
    let generator = match emitter.generator {
        Some(offset) => quote!(Some(#offset)),
        None => quote!(None),
    };
    let indices = 0..subtrees.len();
    // A cycle that spans macro calls is reported at this constant.
    quote_spanned! {at(name)=>
        impl #support::Tree for #name {
            const A_TREE_CANNOT_CONTAIN_ITSELF: &'static #support::Shape = &#support::Shape::new(
                #text,
                &[#(#descriptions),*],
                &[#(<#subtrees as #support::Tree>::A_TREE_CANNOT_CONTAIN_ITSELF),*],
                ::core::option::Option::#generator,
                #size,
                #fingerprint,
            );

            #[inline]
            fn cool_down(__state: &mut [::core::primitive::u8], __elapsed: ::core::primitive::u64) {
                #(#cooldowns.count_down(__state, __elapsed);)*
                #(<#subtrees as #support::Tree>::cool_down(
                    &mut __state[const { <Self as #support::Tree>::SHAPE.subtree_offset(#indices) }..],
                    __elapsed,
                );)*
            }

            #[inline]
            fn is_locked(__state: &[::core::primitive::u8]) -> ::core::primitive::bool {
                false #(|| #locks)*
            }

            #[inline]
            fn fresh(__seed: ::core::primitive::u64) -> Self {
                Self::new(__seed)
            }

            #[inline]
            fn state(&mut self) -> &mut [::core::primitive::u8] {
                &mut self.state
            }
        }
    }
}
