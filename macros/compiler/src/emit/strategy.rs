//! The constant that names the solvers which a domain needs. A game links no others.

use super::{Emitter, StaticLevel};
use crate::model::Class;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub(super) fn strategy(&self, levels: &[StaticLevel<'_>]) -> TokenStream {
        let Self { runtime, domain, .. } = self;
        let levels = levels.iter().map(|one| one.level);
        let name = match domain.class(levels.clone()) {
            Class::Flags => quote!(FLAGS),
            Class::HookedFlags => quote!(HOOKED_FLAGS),
            Class::Uniform => quote!(UNIFORM),
            Class::Costs => quote!(COSTS),
            Class::Numbers => quote!(NUMBERS),
        };
        let order = if domain.has_unordered_subtasks() { quote!(WRITTEN_ORDER) } else { quote!(LINKED) };
        let tasks =
            domain.has_scripts(levels).then(|| quote!(.with_tasks(#runtime::__private::Decomposer::#order)));
        let clock = domain.clock.map(|_| quote!(.with_clock()));
        let objectives = domain.bar.map(|_| quote!(.with_objectives()));
        quote!(const STRATEGY: #runtime::__private::Strategy = #runtime::__private::Strategy::#name #tasks #clock #objectives;)
    }
}
