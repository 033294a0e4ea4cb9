//! The `Hooks` trait, and the dispatch from a hook's number to its method.

use super::names::Signature;
use super::{Emitter, docs};
use crate::model::{Hook, Returns};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

impl Emitter<'_> {
    pub(super) fn hooks(&self) -> TokenStream {
        let (runtime, marker) = (self.runtime, &self.names.marker);
        let hooks = || self.domain.hooks.iter().zip(&self.names.hooks);
        let methods = hooks().map(|(hook, signature)| self.method(hook, signature));
        let answers = hooks().map(|(hook, signature)| self.answer(hook, signature));
        let indexes = 0..self.domain.hooks.len() as u32;
        let all_have_defaults = hooks().all(|(hook, _)| default_value(hook.returns).is_some());
        let for_unit = all_have_defaults.then(|| quote!(impl Hooks for () {}));
        quote! {
            /// What the game tells the planner. A search asks at most once for each list of arguments.
            pub trait Hooks { #(#methods)* }

            #for_unit

            impl<__H: Hooks + ?::core::marker::Sized> #runtime::AnsweredBy<__H> for #marker {
                fn answer(hooks: &mut __H, hook: u32, mut arguments: #runtime::__private::Items<'_>, generations: &[u32]) -> u32 {
                    match hook { #(#indexes => #answers,)* _ => 0 }
                }
            }
        }
    }

    /// What each hook answers where there is no game to ask.
    pub(super) fn hook_defaults(&self) -> impl Iterator<Item = u32> {
        self.domain.hooks.iter().map(|hook| match hook.returns {
            Returns::Bool(default) => default.unwrap_or(true).into(),
            Returns::Cost(default) => default.unwrap_or(1),
            Returns::Utility(default) => default.unwrap_or(0.0).to_bits(),
        })
    }

    fn method(&self, hook: &Hook, Signature { name, parameters }: &Signature) -> TokenStream {
        let runtime = self.runtime;
        let docs = docs(&hook.name, || format!("The hook `{}`.", hook.name));
        let types = hook.parameters.iter().map(|parameter| self.type_name(parameter.ty));
        let returns = match hook.returns {
            Returns::Bool(_) => quote!(bool),
            Returns::Cost(_) => quote!(#runtime::Cost),
            Returns::Utility(_) => quote!(#runtime::Utility),
        };
        let body = default_value(hook.returns).map_or(quote!(;), |value| quote!({ #value }));
        quote!(#docs fn #name(&mut self #(, #parameters: #types)*) -> #returns #body)
    }

    fn answer(&self, hook: &Hook, Signature { name, .. }: &Signature) -> TokenStream {
        let runtime = self.runtime;
        let arguments = hook.parameters.iter().map(|parameter| match self.domain.may_be_slot(parameter.ty) {
            true => quote!(#runtime::__private::next_pooled(&mut arguments, generations)),
            false => self.next_argument(parameter.ty),
        });
        let call = quote!(<__H as Hooks>::#name(hooks #(, #arguments)*));
        match hook.returns {
            Returns::Bool(_) => quote!(#call as u32),
            Returns::Cost(_) => call,
            Returns::Utility(_) => quote!(#call.to_bits()),
        }
    }
}

fn default_value(returns: Returns) -> Option<TokenStream> {
    match returns {
        Returns::Bool(value) => value.map(ToTokens::into_token_stream),
        Returns::Cost(value) => value.map(ToTokens::into_token_stream),
        // Infinity has no literal.
        Returns::Utility(value) => {
            value.map(f32::to_bits).map(|bits| quote!(::core::primitive::f32::from_bits(#bits)))
        }
    }
}
