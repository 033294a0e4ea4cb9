//! For each fact, the function that returns its typed key.

use super::names::parameter_names;
use super::{Emitter, docs};
use crate::model::{Fact, Range};
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub(super) fn facts(&self) -> TokenStream {
        let hooked = crate::derivations::resting_on_hooks(self.domain);
        let facts = self.domain.declared_facts().iter().enumerate();
        facts.map(|(index, fact)| self.key_function(index, fact, hooked[index])).collect()
    }

    fn key_function(&self, index: usize, fact: &Fact, is_hooked: bool) -> TokenStream {
        let (runtime, marker) = (self.runtime, &self.names.marker);
        let (function, variant) = (&self.names.fact_functions[index], &self.names.fact_variants[index]);
        let parameters = parameter_names(fact.parameters.iter().map(|ty| &self.domain.types[ty.index()]));
        let types = fact.parameters.iter().map(|ty| match self.type_name(*ty) {
            name if self.domain.types[ty.index()].numeric => quote!(#name),
            name => quote!(impl ::core::convert::Into<#name>),
        });
        let arguments =
            (!parameters.is_empty()).then(|| quote!((#(::core::convert::Into::into(#parameters)),*)));
        let value = self.value_type(fact.range);
        let value = if is_hooked { quote!(#runtime::Hooked<#value>) } else { value };
        let docs = docs(&fact.name, || format!("The key of the fact `{}`.", fact.name));
        quote! {
            #docs
            #[inline]
            pub fn #function(#(#parameters: #types),*) -> #runtime::Key<#marker, #value> {
                #runtime::Key::__new(Fact::#variant #arguments)
            }
        }
    }

    fn value_type(&self, range: Range) -> TokenStream {
        match range {
            Range::Bool => quote!(bool),
            Range::Integer { .. } => quote!(i32),
            Range::Object { ty, optional } => {
                let name = self.type_name(ty);
                if optional { quote!(::core::option::Option<#name>) } else { quote!(#name) }
            }
        }
    }
}
