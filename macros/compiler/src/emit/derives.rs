//! What the generated enums and ids derive.

use super::Emitter;
use crate::model::TypeId;
use crate::syntax::Derives;
use proc_macro2::TokenStream;
use quote::quote;

/// Every generated enum and id has these already, and `Debug`.
const STANDARD: [&str; 8] = ["Clone", "Copy", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash", "Debug"];

impl Emitter<'_> {
    /// The module's derives, then those of one type.
    fn written(&self, ty: Option<TypeId>) -> impl Iterator<Item = &Derives> {
        let own = self.extras.type_derives.iter().filter(move |(id, _)| Some(*id) == ty);
        [&self.extras.derives].into_iter().chain(own.map(|(_, derives)| derives))
    }

    /// The attributes of a type, or with `None` those of `Fact`, `Action`, `Verb` and `Goal`.
    pub(super) fn derives(&self, ty: Option<TypeId>) -> TokenStream {
        let mut taken = STANDARD.to_vec();
        let paths = self.written(ty).flat_map(|derives| &derives.paths).filter_map(|(name, path)| {
            let is_new = !taken.contains(&&**name);
            taken.push(name);
            is_new.then_some(path)
        });
        let attributes = self.written(ty).map(|derives| &derives.attributes);
        quote!(#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash #(, #paths)*)] #(#attributes)*)
    }

    /// What marks an enum's first variant as its default, if it derives one.
    pub(super) fn default_mark(&self, ty: Option<TypeId>) -> Option<TokenStream> {
        let mut paths = self.written(ty).flat_map(|derives| &derives.paths);
        paths.any(|(name, _)| name == "Default").then(|| quote!(#[default]))
    }

    /// Lets a derive be named as it is beside the `domain!`.
    pub(super) fn derive_imports(&self) -> TokenStream {
        let mut all = [&self.extras.derives]
            .into_iter()
            .chain(self.extras.type_derives.iter().map(|(_, derives)| derives));
        let is_needed = all.any(|derives| !derives.paths.is_empty() || !derives.attributes.is_empty());
        if is_needed {
            quote!(
                use super::*;
            )
        } else {
            TokenStream::new()
        }
    }
}
