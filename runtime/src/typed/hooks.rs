//! From the engine's numbered questions to the methods of a generated `Hooks` trait.

use super::Domain;
use crate::engine::Game;
use bitplan_tables::Items;
use core::marker::PhantomData;

/// `D: AnsweredBy<H>` says that `H` implements the `Hooks` trait of the domain `D`.
///
/// If every hook has a default, or there are none, `()` implements that trait: pass `&mut ()`.
#[diagnostic::on_unimplemented(
    message = "`{H}` does not answer the hooks of `{Self}`",
    note = "implement the domain's `Hooks` trait for `{H}`; `&mut ()` serves only if every hook has a default"
)]
pub trait AnsweredBy<H: ?Sized>: Domain {
    /// A hook's result: zero or one, a cost, or the bits of a utility.
    ///
    /// An object's generation stands in `generations` at its number, or else is zero.
    #[doc(hidden)]
    fn answer(hooks: &mut H, hook: u32, arguments: Items<'_>, generations: &[u32]) -> u32;
}

/// A game's hooks as the engine calls them.
pub(crate) struct TypedGame<'a, D, H: ?Sized> {
    hooks: &'a mut H,
    generations: &'a [u32],
    domain: PhantomData<D>,
}

impl<'a, D, H: ?Sized> TypedGame<'a, D, H> {
    pub(crate) fn new(hooks: &'a mut H) -> Self {
        Self { hooks, generations: &[], domain: PhantomData }
    }

    /// Gives the objects of pools their generations, by their numbers.
    pub(crate) fn with_generations(self, generations: &'a [u32]) -> Self {
        Self { generations, ..self }
    }
}

impl<D: AnsweredBy<H>, H: ?Sized> Game for TypedGame<'_, D, H> {
    fn condition(&mut self, hook: u32, arguments: Items<'_>) -> bool {
        D::answer(self.hooks, hook, arguments, self.generations) != 0
    }

    fn cost(&mut self, hook: u32, arguments: Items<'_>) -> u32 {
        D::answer(self.hooks, hook, arguments, self.generations)
    }

    fn utility(&mut self, hook: u32, arguments: Items<'_>) -> f32 {
        f32::from_bits(D::answer(self.hooks, hook, arguments, self.generations))
    }
}
