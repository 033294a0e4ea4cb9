//! For each fact, the function that returns its typed key.

use super::names::parameter_names;
use super::{Emitter, docs};
use crate::keys::{Index, KeyLayout};
use crate::model::{Fact, Range};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

impl Emitter<'_> {
    pub(super) fn facts(&self) -> TokenStream {
        let hooked = crate::derivations::resting_on_hooks(self.domain);
        let layout = KeyLayout::new(self.domain);
        let facts = self.domain.declared_facts().iter().enumerate();
        facts.map(|(index, fact)| self.key_function(index, fact, hooked[index], &layout)).collect()
    }

    fn key_function(&self, index: usize, fact: &Fact, is_hooked: bool, layout: &KeyLayout) -> TokenStream {
        let (runtime, marker) = (self.runtime, &self.names.marker);
        let (function, variant) = (&self.names.fact_functions[index], &self.names.fact_variants[index]);
        let parameters = parameter_names(fact.parameters.iter().map(|ty| &self.domain.types[ty.index()]));
        let types = fact.parameters.iter().map(|ty| match self.type_name(*ty) {
            name if self.domain.types[ty.index()].numeric => quote!(#name),
            name => quote!(impl ::core::convert::Into<#name>),
        });
        let locals: Vec<_> = (0..parameters.len()).map(|place| format_ident!("__{place}")).collect();
        let local_types = fact.parameters.iter().map(|ty| self.type_name(*ty));
        let arguments = (!locals.is_empty()).then(|| quote!((#(#locals),*)));
        // One statement converts all, so that no local hides a parameter.
        let conversions = (!locals.is_empty()).then(|| {
            quote!(let (#(#locals,)*): (#(#local_types,)*) = (#(::core::convert::Into::into(#parameters),)*);)
        });
        let address = self.address(fact, layout.facts[index], &locals, layout);
        let values = self.values(fact.range, layout);
        let value = self.value_type(fact.range);
        let value = if is_hooked { quote!(#runtime::Hooked<#value>) } else { value };
        let docs = docs(&fact.name, || format!("The key of the fact `{}`.", fact.name));
        quote! {
            #docs
            #[inline]
            pub fn #function(#(#parameters: #types),*) -> #runtime::Key<#marker, #value> {
                #conversions
                #runtime::Key::__new(Fact::#variant #arguments, #address, #values)
            }
        }
    }

    fn address(&self, fact: &Fact, index: Index, arguments: &[Ident], layout: &KeyLayout) -> TokenStream {
        let runtime = self.runtime;
        let address = quote!(#runtime::__private::tables::Address);
        let arguments = fact.parameters.iter().zip(arguments);
        match index {
            Index::None => quote!(#address::None),
            Index::Direct(first) => {
                let (mut sum, mut stride) = (quote!(#first), 1u32);
                for (ty, argument) in arguments.rev() {
                    sum.extend(quote!(+ #stride * #argument as u32));
                    stride *= layout.members[ty.index()].len() as u32;
                }
                quote!(#address::Direct(#sum))
            }
            Index::Hashed(head) => {
                let ids = arguments.map(|(ty, argument)| self.argument_id(*ty, &quote!(#argument)));
                quote!(#address::hashed(#head, &[#(#ids),*]))
            }
        }
    }

    fn values(&self, range: Range, layout: &KeyLayout) -> TokenStream {
        let runtime = self.runtime;
        let values = quote!(#runtime::__private::Values);
        match range {
            Range::Integer { min, max } => quote!(const { #values::numbers(#min, #max) }),
            Range::Object { ty, .. } if let Some(head) = layout.types[ty.index()] => {
                quote!(const { #values::objects(#head) })
            }
            Range::Bool | Range::Object { .. } => quote!(#values::OF_THE_TYPE),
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
