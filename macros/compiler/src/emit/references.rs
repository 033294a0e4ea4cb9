//! Ties each name within the `domain!` to its generated item, so that an editor can follow and rename it.

use super::Emitter;
use crate::syntax::Reference;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

impl Emitter<'_> {
    /// Only rust-analyzer looks into the result.
    pub(super) fn references(&self) -> TokenStream {
        let (names, domain) = (&self.names, self.domain);
        let references = self.extras.references.iter().filter(|_| !self.places.0.is_empty());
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
                        self.plain_type_name(domain.objects[id.index()].ty?),
                    );
                    quote!(#ty::#name)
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

    fn plain_type_name(&self, ty: crate::model::TypeId) -> Ident {
        let mut name = self.type_name(ty).clone();
        name.set_span(proc_macro2::Span::call_site());
        name
    }
}
