//! A `static` for each level, and a module of constants for its objects.

use super::names::LevelNames;
use super::{Emitter, docs};
use crate::model::Level;
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

/// A level with its tables.
#[derive(Clone, Debug)]
pub struct StaticLevel<'a> {
    /// The level.
    pub level: &'a Level,
    /// Its tables.
    pub tables: TableSource<'a>,
}

/// How tables get into the binary. Either way rustc sees one token, however large they are.
#[derive(Clone, Debug)]
pub enum TableSource<'a> {
    /// As a byte string.
    Bytes(&'a [u8]),
    /// From a file, named relative to the generated source.
    File(String),
}

impl Emitter<'_> {
    pub(super) fn levels(&self, levels: &[StaticLevel<'_>]) -> TokenStream {
        let Self { runtime, names, home, .. } = self;
        let marker = &names.marker;
        let level_type = quote!(#runtime::Level<#home::#marker>);
        let items = levels.iter().zip(&names.levels).map(|(StaticLevel { level, tables }, names)| {
            let docs = docs(&level.name, || format!("The level `{}`.", level.name));
            let bytes = match tables {
                TableSource::Bytes(bytes) => Literal::byte_string(bytes).into_token_stream(),
                TableSource::File(path) => quote!(::core::include_bytes!(#path)),
            };
            let (value, objects) = (&names.value, self.level_objects(level, names));
            let level = quote!(#runtime::Level::__from_static(const { &#bytes.as_slice() }));
            quote!(#docs pub static #value: #level_type = #level; #objects)
        });
        let (values, count) = (names.levels.iter().map(|level| &level.value), levels.len());
        quote! {
            #(#items)*

            /// Every level of this module, in order.
            pub static LEVELS: [&#level_type; #count] = [#(&#values),*];
        }
    }

    fn level_objects(&self, level: &Level, names: &LevelNames) -> Option<TokenStream> {
        let (home, module) = (&self.home, &names.module);
        let path = if home.to_string() == "self" { quote!(super) } else { quote!(super::#home) };
        let objects = level.objects.iter().zip(&names.objects).zip(self.domain.objects.len() as u32..);
        let constants = objects.filter_map(|((object, name), id)| {
            // After an error, a level may have added to a closed type.
            let ty = self.type_name(object.ty.filter(|ty| !self.domain.types[ty.index()].closed)?);
            let docs = docs(&object.name, || format!("The object `{}`.", object.name));
            Some(quote!(#docs pub const #name: #path::#ty = #path::#ty::__new(#id);))
        });
        let docs = format!("The objects of the level `{}`.", level.name);
        (!level.objects.is_empty()).then(|| quote!(#[doc = #docs] pub mod #module { #(#constants)* }))
    }
}
