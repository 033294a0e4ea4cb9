//! Constants, and the way from a whole-number argument to its object and back.

use super::{Emitter, docs, spelling};
use crate::model::TypeId;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

impl Emitter<'_> {
    pub(super) fn constants(&self) -> TokenStream {
        let constants = self.extras.constants.iter().zip(&self.names.constants).map(|(constant, name)| {
            let docs = docs(&constant.name, || format!("The constant `{}`.", constant.name));
            let (ty, value) = (spelling::identifier(constant.ty), Literal::i64_unsuffixed(constant.value));
            quote!(#docs pub const #name: ::core::primitive::#ty = #value;)
        });
        constants.collect()
    }

    /// The numbers as runs, which are few.
    pub(super) fn numbers(&self) -> Option<TokenStream> {
        let runs = self.domain.numbers.chunk_by(|a, b| a.checked_add(1) == Some(*b)).map(|run| {
            let (first, count) = (run[0], run.len() as u32);
            quote!((#first, #count))
        });
        (!self.domain.numbers.is_empty())
            .then(|| quote!(const NUMBERS: &'static [(i32, u32)] = &[#(#runs),*];))
    }

    /// The id of an argument.
    pub(super) fn argument_id(&self, ty: TypeId, argument: &TokenStream) -> TokenStream {
        let (runtime, marker) = (self.runtime, &self.names.marker);
        match self.domain.types[ty.index()].numeric {
            true => quote!(#runtime::__private::number_id::<#marker>(#argument)),
            false => quote!(#runtime::__private::object_id(#argument)),
        }
    }

    /// Takes the next of `arguments`.
    pub(super) fn next_argument(&self, ty: TypeId) -> TokenStream {
        let (runtime, marker) = (self.runtime, &self.names.marker);
        match self.domain.types[ty.index()].numeric {
            true => quote!(#runtime::__private::next_number::<#marker>(&mut arguments)),
            false => quote!(#runtime::__private::next_object(&mut arguments)),
        }
    }
}
