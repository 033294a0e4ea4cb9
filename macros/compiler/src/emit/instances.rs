//! `Fact`, `Action`, `Verb` and `Goal`: one variant for each declaration, never one for each ground item.

use super::names::Signature;
use super::spelling::identifier;
use super::{Emitter, docs, format_impl};
use crate::model::{Name, TypeId, Variable};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

struct Variant<'a> {
    declared: &'a Name,
    name: &'a Ident,
    /// Without names, the fields are a tuple.
    fields: Option<&'a [Ident]>,
    types: Vec<TypeId>,
}

impl<'a> Variant<'a> {
    fn with_fields(declared: &'a Name, signature: &'a Signature, variables: &[Variable]) -> Self {
        let types = variables[..signature.parameters.len()].iter().map(|variable| variable.ty).collect();
        Self { declared, name: &signature.name, fields: Some(&signature.parameters), types }
    }

    /// `Self::Name { field: value, .. }`, which also serves for tuple and unit variants.
    fn filled(&self, value: impl Fn(usize) -> TokenStream) -> TokenStream {
        let field = |index: usize| match self.fields {
            Some(fields) => fields[index].to_token_stream(),
            None => Literal::usize_unsuffixed(index).to_token_stream(),
        };
        let (name, fields, values) =
            (self.name, (0..self.types.len()).map(field), (0..self.types.len()).map(value));
        quote!(Self::#name { #(#fields: #values),* })
    }
}

/// The name that a pattern gives to a variant's field.
fn binding(index: usize) -> TokenStream {
    format_ident!("__{index}").into_token_stream()
}

impl Emitter<'_> {
    pub(super) fn instances(&self) -> TokenStream {
        let Self { runtime, domain, names, .. } = self;
        let facts = domain.declared_facts().iter().zip(&names.fact_variants).map(|(fact, name)| Variant {
            declared: &fact.name,
            name,
            fields: None,
            types: fact.parameters.clone(),
        });
        let actions = (domain.verbs.iter().zip(&names.verbs))
            .map(|(verb, signature)| Variant::with_fields(&verb.name, signature, &verb.variables));
        let goals = (domain.goals.iter().zip(&names.goals))
            .map(|(goal, signature)| Variant::with_fields(&goal.name, signature, &goal.variables));
        let facts = self.instance_enum(&identifier("Fact"), "fact", facts);
        let actions = self.instance_enum(&identifier("Action"), "verb", actions);
        let goals = self.instance_enum(&identifier("Goal"), "goal", goals);
        let (verbs, marker) = (self.verbs(), &names.marker);
        quote! {
            /// A fact with its arguments.
            #facts
            /// A verb with its arguments: one step of a plan.
            #actions
            /// An action without its arguments.
            #verbs
            /// A goal with its arguments.
            #goals

            impl #runtime::Objective<#marker> for Goal {
                fn wanted(&self) -> #runtime::__private::Wanted<'_, #marker> {
                    #runtime::__private::Wanted::Declared(*self)
                }
            }
        }
    }

    fn verbs(&self) -> TokenStream {
        let variants = self.domain.verbs.iter().zip(&self.names.verbs).map(|(verb, signature)| Variant {
            declared: &verb.name,
            name: &signature.name,
            fields: None,
            types: Vec::new(),
        });
        let name = &self.names.verb_enum;
        let definition = self.instance_enum(name, "verb", variants);
        let verbs: Vec<_> = self.names.verbs.iter().map(|signature| &signature.name).collect();
        let count = verbs.len();
        quote! {
            #definition

            impl #name {
                /// Every verb, in order.
                pub const ALL: [Self; #count] = [#(Self::#verbs),*];
            }

            impl Action {
                /// The action without its arguments.
                pub const fn verb(self) -> #name {
                    match self { #(Self::#verbs { .. } => #name::#verbs,)* }
                }
            }
        }
    }

    fn instance_enum<'a>(
        &self,
        name: &Ident,
        kind: &str,
        variants: impl Iterator<Item = Variant<'a>>,
    ) -> TokenStream {
        let (runtime, marker, derives) = (self.runtime, &self.names.marker, self.derives(None));
        let variants: Vec<_> = variants.collect();
        let definitions = variants.iter().map(|variant| self.variant_definition(variant, kind));
        let default = self.default_mark(None).filter(|_| !variants.is_empty());
        let display = quote!(#runtime::__private::write_instance::<#marker>(formatter, *self));
        let (display, parts) = (format_impl("Display", name, &display), self.parts_impl(name, &variants));
        quote! {
            #derives
            #[derive(Debug)]
            pub enum #name { #default #(#definitions),* }

            #display #parts
        }
    }

    fn variant_definition(&self, variant: &Variant<'_>, kind: &str) -> TokenStream {
        let docs = docs(variant.declared, || format!("The {kind} `{}`.", variant.declared));
        let (name, types) = (variant.name, variant.types.iter().map(|ty| self.type_name(*ty)));
        match variant.fields {
            _ if variant.types.is_empty() => quote!(#docs #name),
            None => quote!(#docs #name(#(#types),*)),
            Some(fields) => quote!(#docs #name { #(#[doc = "An argument."] #fields: #types),* }),
        }
    }

    fn parts_impl(&self, name: &Ident, variants: &[Variant<'_>]) -> TokenStream {
        let runtime = self.runtime;
        let private = quote!(#runtime::__private);
        let taking_apart = variants.iter().zip(0u32..).map(|(variant, index)| {
            let ids =
                variant.types.iter().enumerate().map(|(place, ty)| self.argument_id(*ty, &binding(place)));
            let pattern = variant.filled(binding);
            quote!(#pattern => visit(#index, &[#(#ids),*]))
        });
        let making =
            variants.iter().map(|variant| variant.filled(|place| self.next_argument(variant.types[place])));
        let (texts, indexes) =
            (variants.iter().map(|variant| &variant.declared.text), 0..variants.len() as u32);
        let map_ids = self.map_ids(variants);
        quote! {
            impl #runtime::Instance for #name {
                const NAMES: &'static [&'static str] = &[#(#texts),*];

                #[inline]
                fn with_parts<__R>(self, visit: impl ::core::ops::FnOnce(u32, &[#private::ObjectId]) -> __R) -> __R {
                    match self { #(#taking_apart,)* }
                }

                fn from_parts(declaration: u32, mut arguments: impl ::core::iter::Iterator<Item = u32>) -> Self {
                    match declaration { #(#indexes => #making,)* _ => ::core::unreachable!() }
                }

                #map_ids
            }
        }
    }

    /// Only an enum in which some argument may be of a pool has it.
    fn map_ids(&self, variants: &[Variant<'_>]) -> Option<TokenStream> {
        let runtime = self.runtime;
        let may_be_slot = |ty: &TypeId| self.domain.may_be_slot(*ty);
        let arms = variants.iter().filter(|variant| variant.types.iter().any(may_be_slot)).map(|variant| {
            let pattern = variant.filled(binding);
            let mapped = variant.filled(|place| match binding(place) {
                object if may_be_slot(&variant.types[place]) => {
                    quote!(#runtime::Object::from_id(map(#runtime::Object::id(#object))))
                }
                other => other,
            });
            quote!(#pattern => #mapped,)
        });
        let arms: TokenStream = arms.collect();
        (!arms.is_empty()).then(|| {
            quote! {
                #[inline]
                fn map_ids(self, map: &mut dyn ::core::ops::FnMut(#runtime::Id) -> #runtime::Id) -> Self {
                    match self { #arms _ => self }
                }
            }
        })
    }
}
