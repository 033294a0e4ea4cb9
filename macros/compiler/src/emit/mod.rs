//! Writes the Rust module of a domain: a few enums that are the same for every level, and tables as bytes.
//!
//! This stage cannot fail. Every path in its output is absolute and every local name is its own, so the user
//! may name things anything.

mod derives;
mod facts;
mod hooks;
mod instances;
mod levels;
mod names;
mod numbers;
mod references;
mod spelling;
mod strategy;
mod types;

pub use levels::{StaticLevel, TableSource};
pub use names::{Names, Places, names};

use crate::Limits;
use crate::model::{self, Domain, Name, Origin, TypeId};
use crate::syntax::{Extras, Module};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

/// The module that `domain!` becomes.
pub fn module(
    runtime: &TokenStream,
    module: &Module,
    levels: &[StaticLevel<'_>],
    places: Places<'_>,
) -> TokenStream {
    let Module { attributes, visibility, domain, extras, limits, .. } = module;
    let items = Emitter::new(runtime, domain, extras, levels, places).domain_items(levels, limits);
    let name = places.locate(spelling::identifier(&domain.name.text), domain.name.span);
    let docs = docs(&domain.name, || format!("The `{}` domain.", domain.name));
    quote! {
        #docs
        #[allow(unused, unreachable_pub, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
        #attributes
        #visibility mod #name { #items }
    }
}

/// The source that build.rs writes. The include macro imports the runtime as `__bitplan`.
pub fn included(domain: &Domain, levels: &[StaticLevel<'_>], limits: &Limits) -> String {
    let (runtime, extras) = (quote!(__bitplan), Extras::default());
    let emitter = Emitter::new(&runtime, domain, &extras, levels, Places::default());
    match domain.origin {
        Origin::Rust => level_items(Emitter { home: quote!(__domain), ..emitter }, levels),
        _ => emitter.domain_items(levels, limits),
    }
    .to_string()
}

/// The inside of a module of further levels. It imports the domain's module as `__domain`.
fn level_items(emitter: Emitter<'_>, levels: &[StaticLevel<'_>]) -> TokenStream {
    let Emitter { runtime, domain, .. } = emitter;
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
pub fn fingerprint(domain: &Domain) -> u64 {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    model::encode(domain).iter().fold(0xcbf2_9ce4_8422_2325, step)
}

struct Emitter<'a> {
    runtime: &'a TokenStream,
    domain: &'a Domain,
    extras: &'a Extras,
    places: Places<'a>,
    names: Names,
    /// The path of the domain's module, from the module that is being written.
    home: TokenStream,
}

impl<'a> Emitter<'a> {
    fn new(
        runtime: &'a TokenStream,
        domain: &'a Domain,
        extras: &'a Extras,
        levels: &[StaticLevel<'a>],
        places: Places<'a>,
    ) -> Self {
        let names = names(domain, extras, levels.iter().map(|one| one.level), places);
        Self { runtime, domain, extras, places, names, home: quote!(self) }
    }

    /// The inside of a domain's module.
    fn domain_items(&self, levels: &[StaticLevel<'_>], limits: &Limits) -> TokenStream {
        let declarations = [self.types(), self.constants(), self.facts(), self.instances(), self.hooks()];
        [self.derive_imports(), self.marker(levels, limits)]
            .into_iter()
            .chain(declarations)
            .chain([self.levels(levels), self.references()])
            .collect()
    }

    fn type_name(&self, ty: TypeId) -> &Ident {
        &self.names.types[ty.index()]
    }

    fn marker(&self, levels: &[StaticLevel<'_>], limits: &Limits) -> TokenStream {
        let Self { runtime, domain, names, .. } = self;
        let (marker, verb) = (&names.marker, &names.verb_enum);
        let objects = domain.objects.iter().map(|object| &object.name.text);
        let (model, fingerprint) = (Literal::byte_string(&model::encode(*domain)), fingerprint(domain));
        let aliases = self.aliases();
        let settings = self.settings(levels, limits);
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
                #settings
            }

            #aliases
        }
    }

    /// The constants of the `Domain` trait that differ from their defaults.
    fn settings(&self, levels: &[StaticLevel<'_>], limits: &Limits) -> TokenStream {
        let (facts, size) = (&self.domain.facts, limits.ground_size);
        let unbounded = facts.iter().any(|fact| fact.unbounded).then(|| {
            quote!(
                const UNBOUNDED: bool = true;
            )
        });
        let ground_size = (size != Limits::default().ground_size).then(|| {
            let size = u32::try_from(size).unwrap_or(u32::MAX);
            quote!(const GROUND_SIZE: ::core::option::Option<u32> = ::core::option::Option::Some(#size);)
        });
        let derived = facts.iter().any(|fact| fact.derived.is_some()).then(|| {
            let (flags, defaults) = (facts.iter().map(|fact| fact.derived.is_some()), self.hook_defaults());
            quote!(const DERIVED: &'static [bool] = &[#(#flags),*]; const DEFAULTS: &'static [u32] = &[#(#defaults),*];)
        });
        let shared = flags("SHARED", facts.iter().map(|fact| fact.shared));
        let docs = facts.iter().map(|fact| fact.name.docs.trim());
        let fact_docs = docs
            .clone()
            .any(|docs| !docs.is_empty())
            .then(|| quote!(const FACT_DOCS: &'static [&'static str] = &[#(#docs),*];));
        let jobs = flags("JOBS", self.domain.goals.iter().map(|goal| goal.is_job));
        let numbers = self.numbers();
        let strategy = self.strategy(levels);
        let has_claims = facts.iter().any(|fact| fact.claims)
            || self.domain.verbs.iter().any(|verb| !verb.claims.is_empty());
        let claims = switch("HAS_CLAIMS", has_claims);
        let is_counted =
            |fact: &model::Fact| !fact.fixed && matches!(fact.range, model::Range::Integer { .. });
        let counts = switch("HAS_NUMBERS", facts.iter().any(is_counted));
        let keeps = switch("HAS_KEPT_GOALS", self.domain.goals.iter().any(|goal| goal.is_kept));
        let pools = switch("HAS_POOLS", !self.domain.pools.is_empty());
        let crews = switch("HAS_CREWS", self.domain.verbs.iter().any(|verb| verb.crew > 0));
        quote!(#unbounded #ground_size #derived #shared #fact_docs #jobs #numbers #strategy #counts #keeps #claims #pools #crews)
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

/// A constant that is false unless it is written.
fn switch(name: &str, is_on: bool) -> Option<TokenStream> {
    let name = spelling::identifier(name);
    is_on.then(|| quote!(const #name: bool = true;))
}

/// A constant with a flag for each declaration, unless none is set.
fn flags(name: &str, flags: impl Iterator<Item = bool> + Clone) -> Option<TokenStream> {
    let name = spelling::identifier(name);
    flags.clone().any(|flag| flag).then(|| quote!(const #name: &'static [bool] = &[#(#flags),*];))
}

/// The user's doc comment, or else a plain one, so that `missing_docs` has nothing to say.
fn docs(name: &Name, otherwise: impl FnOnce() -> String) -> TokenStream {
    let text = if name.docs.trim().is_empty() { otherwise() } else { name.docs.clone() };
    let lines = text.lines();
    quote!(#(#[doc = #lines])*)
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
