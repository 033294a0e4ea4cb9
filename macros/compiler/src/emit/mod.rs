//! Writes the Rust module of a domain: a few enums that are the same for every level, and tables as bytes.
//!
//! This stage cannot fail. Every path in its output is absolute and every local name is its own, so the user
//! may name things anything.

mod facts;
mod hooks;
mod instances;
mod levels;
mod names;
mod spelling;
mod types;

pub use levels::{StaticLevel, TableSource};
pub use names::{Names, names};

use crate::model::{self, Domain, Name, Origin, TypeId};
use crate::syntax::Module;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

/// The module that `domain!` becomes.
pub fn module(runtime: &TokenStream, module: &Module, levels: &[StaticLevel<'_>]) -> TokenStream {
    let Module { attributes, visibility, domain, .. } = module;
    let items = domain_items(runtime, domain, levels);
    let name = spelling::identifier(&domain.name.text);
    let docs = docs(&domain.name, || format!("The `{}` domain.", domain.name));
    quote! {
        #docs
        #[allow(unused, unreachable_pub, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
        #attributes
        #visibility mod #name { #items }
    }
}

/// The source that build.rs writes. The include macro imports the runtime as `__bitplan`.
pub fn included(domain: &Domain, levels: &[StaticLevel<'_>]) -> String {
    let items = if domain.origin == Origin::Rust { level_items } else { domain_items };
    items(&quote!(__bitplan), domain, levels).to_string()
}

/// The inside of a domain's module.
fn domain_items(runtime: &TokenStream, domain: &Domain, levels: &[StaticLevel<'_>]) -> TokenStream {
    let names = names(domain, levels.iter().map(|one| one.level));
    let emitter = Emitter { runtime, domain, names, home: quote!(self) };
    let parts = [emitter.marker(), emitter.types(), emitter.facts(), emitter.instances(), emitter.hooks()];
    parts.into_iter().chain([emitter.levels(levels)]).collect()
}

/// The inside of a module of further levels. It imports the domain's module as `__domain`.
fn level_items(runtime: &TokenStream, domain: &Domain, levels: &[StaticLevel<'_>]) -> TokenStream {
    let names = names(domain, levels.iter().map(|one| one.level));
    let emitter = Emitter { runtime, domain, names, home: quote!(__domain) };
    let (marker, fingerprint, levels) = (&emitter.names.marker, fingerprint(domain), emitter.levels(levels));
    let mismatch = format!(
        "these levels were compiled for another domain: give build.rs the file that holds this `domain!`, \
         and name the module `{}` after `for`",
        domain.name
    );
    quote! {
        const _: () = ::core::assert!(<__domain::#marker as #runtime::Domain>::FINGERPRINT == #fingerprint, "{}", #mismatch);
        #levels
    }
}

/// FNV-1a over the encoded domain, which ties tables to enums.
fn fingerprint(domain: &Domain) -> u64 {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    model::encode(domain).iter().fold(0xcbf2_9ce4_8422_2325, step)
}

struct Emitter<'a> {
    runtime: &'a TokenStream,
    domain: &'a Domain,
    names: Names,
    /// The path of the domain's module, from the module that is being written.
    home: TokenStream,
}

impl Emitter<'_> {
    fn type_name(&self, ty: TypeId) -> &Ident {
        &self.names.types[ty.index()]
    }

    fn marker(&self) -> TokenStream {
        let Self { runtime, domain, names, .. } = self;
        let (marker, verb) = (&names.marker, &names.verb_enum);
        let objects = domain.objects.iter().map(|object| &object.name.text);
        let (model, fingerprint) = (Literal::byte_string(&model::encode(*domain)), fingerprint(domain));
        let aliases = self.aliases();
        let unbounded = domain.facts.iter().any(|fact| fact.unbounded).then(|| {
            quote!(
                const UNBOUNDED: bool = true;
            )
        });
        quote! {
            /// Stands for this domain in the types of bitplan, as in `State<Domain>`.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct #marker {}

            impl #runtime::Domain for #marker {
                type Fact = Fact;
                type Action = Action;
                type Goal = Goal;
                type Verb = #verb;
                const OBJECTS: &'static [&'static str] = &[#(#objects),*];
                const MODEL: &'static [u8] = #model;
                const FINGERPRINT: u64 = #fingerprint;
                #unbounded
            }

            #aliases
        }
    }

    fn aliases(&self) -> TokenStream {
        let (runtime, marker) = (self.runtime, &self.names.marker);
        let alias = |name: &str, lifetime: TokenStream| {
            let docs = format!("bitplan's `{name}` for this domain.");
            let name = spelling::identifier(name);
            let is_free = !self.names.types.contains(&name);
            is_free.then(
                || quote!(#[doc = #docs] pub type #name<#lifetime> = #runtime::#name<#lifetime #marker>;),
            )
        };
        let [state, level, builder] = ["State", "Level", "LevelBuilder"].map(|name| alias(name, quote!()));
        let plan = alias("Plan", quote!('a,));
        quote!(#state #level #plan #runtime::__if_load! { #builder })
    }
}

/// The user's doc comment, or else a plain one, so that `missing_docs` has nothing to say.
fn docs(name: &Name, otherwise: impl FnOnce() -> String) -> TokenStream {
    let text = if name.docs.trim().is_empty() { otherwise() } else { name.docs.clone() };
    let lines = text.lines();
    quote!(#(#[doc = #lines])*)
}

/// What every generated enum and id derives, besides `Debug`.
fn derives() -> TokenStream {
    quote!(#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)])
}

/// An implementation of `Display` or `Debug`, whose body writes to `formatter`.
fn format_impl(format: &str, ty: &Ident, body: &TokenStream) -> TokenStream {
    let format = spelling::identifier(format);
    quote! {
        impl ::core::fmt::#format for #ty {
            fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                #body
            }
        }
    }
}
