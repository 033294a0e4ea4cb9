//! Ties each name within the `domain!` to its generated item, so that an editor can follow and rename it.

use super::Emitter;
use crate::model::Span;
use crate::syntax::Reference;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use std::collections::BTreeMap;

impl Emitter<'_> {
    /// Only rust-analyzer looks into the result.
    pub(super) fn references(&self) -> TokenStream {
        let (names, domain) = (&self.names, self.domain);
        let references = self.extras.references.iter().filter(|_| !self.places.0.is_empty());
        let fields = self.fields();
        let statements = references.filter_map(|(span, reference)| {
            let here = |name: &Ident| self.places.locate(name.clone(), *span);
            let path = match *reference {
                Reference::Type(id) => {
                    let ty = here(self.type_name(id));
                    return Some(quote!(let _: #ty;));
                }
                Reference::Object(id) => {
                    let (name, ty) = (
                        here(names.objects.get(id.index())?),
                        unplaced(self.type_name(domain.objects[id.index()].ty?)),
                    );
                    quote!(#ty::#name)
                }
                Reference::Variable(declared) => {
                    let (ty, variant, field) = fields.get(&declared)?;
                    let (ty, variant, field) = (format_ident!("{ty}"), unplaced(variant), here(field));
                    quote!(|value: #ty| if let #ty::#variant { #field: _, .. } = value {})
                }
                Reference::Hook(id) => {
                    let name = here(&names.hooks[id.index()].name);
                    quote!(<dyn Hooks>::#name)
                }
                Reference::Fact(id) => {
                    quote::ToTokens::into_token_stream(here(&names.fact_functions[id.index()]))
                }
                Reference::Constant(index) => {
                    quote::ToTokens::into_token_stream(here(&names.constants[index]))
                }
            };
            Some(quote!(let _ = #path;))
        });
        let statements: TokenStream = statements.collect();
        if statements.is_empty() {
            return statements;
        }
        quote! {
            #[allow(unexpected_cfgs)]
            const _: () = {
                #[cfg(rust_analyzer)]
                fn references() { #statements }
            };
        }
    }

    /// For the place of each parameter of a verb or goal: its enum, its variant and its field.
    fn fields(&self) -> BTreeMap<Span, (&'static str, &Ident, &Ident)> {
        let verbs = self.domain.verbs.iter().zip(&self.names.verbs);
        let goals = self.domain.goals.iter().zip(&self.names.goals);
        let rules = (verbs.map(|(verb, names)| ("Action", &verb.variables, names)))
            .chain(goals.map(|(goal, names)| ("Goal", &goal.variables, names)));
        let fields = rules.flat_map(|(ty, variables, names)| {
            let parameters = variables.iter().zip(&names.parameters);
            parameters.map(move |(variable, field)| (variable.name.span, (ty, &names.name, field)))
        });
        fields.collect()
    }
}

/// The same name, tied to nothing that the user wrote.
fn unplaced(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(proc_macro2::Span::call_site());
    name
}
