//! Closed types as enums, open types as ids, and the conversions between them.

use super::{Emitter, docs, format_impl};
use crate::model::{Level, ObjectId, TypeId};
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub(super) fn types(&self) -> TokenStream {
        let members = Level::default().members(self.domain);
        members
            .iter()
            .enumerate()
            .filter(|(index, _)| !self.domain.types[*index].numeric)
            .map(|(index, members)| self.one_type(TypeId::new(index), members))
            .collect()
    }

    fn one_type(&self, ty: TypeId, members: &[ObjectId]) -> TokenStream {
        let (runtime, marker, name) = (self.runtime, &self.names.marker, self.type_name(ty));
        let declared = &self.domain.types[ty.index()];
        let docs = docs(&declared.name, || format!("The type `{}`.", declared.name));
        let (definition, id, from_id) = if declared.closed {
            let from_id = quote!(Self::ALL[#runtime::__private::position(Self::__IDS, id)]);
            (self.closed(ty, members), quote!(#runtime::Id::__new(Self::__IDS[self as usize])), from_id)
        } else if self.domain.may_be_slot(ty) {
            (
                self.open(ty, members),
                quote!(#runtime::Id::__of_generation(self.id, self.generation)),
                quote!(Self { id: id.index() as u32, generation: id.__generation() }),
            )
        } else {
            (
                self.open(ty, members),
                quote!(#runtime::Id::__new(self.id)),
                quote!(Self { id: id.index() as u32 }),
            )
        };
        let listing = declared.closed.then(|| {
            quote! {
                const __LISTED: &'static [Self] = &Self::ALL;
                #[inline]
                fn __place(self) -> u32 { self as u32 }
            }
        });
        let show =
            quote!(#runtime::__private::write_object::<#marker>(formatter, #runtime::Object::id(*self)));
        let formats = ["Debug", "Display"].map(|format| format_impl(format, name, &show));
        let conversions =
            self.domain.ancestors(ty).into_iter().skip(1).map(|wide| self.conversions(ty, wide));
        let (derives, index) = (self.derives(Some(ty)), ty.0);
        quote! {
            #docs #derives #definition

            impl #runtime::Object for #name {
                type Domain = #marker;
                const TYPE: u32 = #index;
                #[inline]
                fn id(self) -> #runtime::Id { #id }
                #[inline]
                fn from_id(id: #runtime::Id) -> Self { #from_id }
                #listing
            }

            #(#formats)* #(#conversions)*
        }
    }

    fn closed(&self, ty: TypeId, members: &[ObjectId]) -> TokenStream {
        let (name, count) = (self.type_name(ty), members.len());
        let variants: Vec<_> = members.iter().map(|object| &self.names.objects[object.index()]).collect();
        let docs = members.iter().map(|object| self.object_docs(*object));
        let ids = members.iter().map(|object| object.0);
        let default = self.default_mark(Some(ty));
        quote! {
            pub enum #name { #default #(#docs #variants),* }

            impl #name {
                /// Every object of this type, in order.
                pub const ALL: [Self; #count] = [#(Self::#variants),*];
                const __IDS: &'static [u32] = &[#(#ids),*];
            }
        }
    }

    fn open(&self, ty: TypeId, members: &[ObjectId]) -> TokenStream {
        let (runtime, name) = (self.runtime, self.type_name(ty));
        let listed = members.iter().filter(|object| self.domain.pool_of(**object).is_none());
        let constants = listed.map(|object| {
            let (docs, constant, id) =
                (self.object_docs(*object), &self.names.objects[object.index()], object.0);
            quote!(#docs pub const #constant: Self = Self::__new(#id);)
        });
        let field = self.domain.may_be_slot(ty).then(|| quote!(, generation: u32));
        let generation = field.as_ref().map(|_| quote!(, generation: 0));
        let kind = if self.domain.is_pool(ty) { quote!(PoolObject) } else { quote!(OpenObject) };
        quote! {
            pub struct #name { id: u32 #field }

            impl #name {
                #(#constants)*

                #[doc(hidden)]
                pub const fn __new(id: u32) -> Self { Self { id #generation } }
            }

            impl #runtime::#kind for #name {}
        }
    }

    fn object_docs(&self, object: ObjectId) -> TokenStream {
        let name = &self.domain.objects[object.index()].name;
        docs(name, || format!("The object `{name}`."))
    }

    /// Widening always works. Only a level can tell the objects of an open subtype, so that has no `TryFrom`.
    fn conversions(&self, ty: TypeId, wide: TypeId) -> TokenStream {
        let (runtime, narrow, wide) = (self.runtime, self.type_name(ty), self.type_name(wide));
        let declared = &self.domain.types[ty.index()];
        let text = &declared.name.text;
        let narrowing = declared.closed.then(|| {
            quote! {
                impl ::core::convert::TryFrom<#wide> for #narrow {
                    type Error = #runtime::Error;
                    fn try_from(object: #wide) -> ::core::result::Result<Self, #runtime::Error> {
                        #runtime::__private::narrow(object, Self::__IDS, #text)
                    }
                }
            }
        });
        quote! {
            impl ::core::convert::From<#narrow> for #wide {
                #[inline]
                fn from(object: #narrow) -> Self { #runtime::Object::from_id(#runtime::Object::id(object)) }
            }

            impl ::core::convert::From<#narrow> for ::core::option::Option<#wide> {
                #[inline]
                fn from(object: #narrow) -> Self { Self::Some(::core::convert::From::from(object)) }
            }

            #narrowing
        }
    }
}
