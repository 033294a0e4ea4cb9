//! How much agents may think in a frame.

use bevy_ecs::prelude::*;
use bitplan::{Crowd, Domain};
use std::marker::PhantomData;

/// The units of work that all agents of a domain share in each frame.
///
/// A search that does not fit goes on in the next frame. Work is counted and not timed, so a game plays the
/// same on every machine.
///
/// Until you insert or change it, it shows the [crowd's budget](crate::SharedCrowd::budget). From then on it sets that.
///
/// ```
/// # bitplan::domain! { mod cook; var fed; verb eat { effect: fed; } goal survive { want: fed; } }
/// # let mut app = bevy_app::App::new();
/// app.insert_resource(bitplan_bevy::FrameBudget::<cook::Domain>::new(200));
/// ```
#[derive(Resource, Clone, Debug)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "bevy_reflect", reflect(Resource, Clone, Debug, type_path = false))]
pub struct FrameBudget<D: Domain> {
    /// The limit, which may change at any time. Zero pauses all searches.
    pub work: u64,
    spent: u64,
    /// The crowd's budget as `work` last showed it. `None` once the game has set its own.
    shown: Option<u64>,
    #[cfg_attr(feature = "bevy_reflect", reflect(ignore, clone))]
    domain: PhantomData<D>,
}

impl<D: Domain> FrameBudget<D> {
    /// A limit of `work` units a frame.
    pub fn new(work: u64) -> Self {
        Self { work, spent: 0, shown: None, domain: PhantomData }
    }

    /// The work that was done in the last frame. An overrun comes out of later frames.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// The limit, if the game has set it.
    pub(crate) fn chosen(&self) -> Option<u64> {
        (self.shown != Some(self.work)).then_some(self.work)
    }

    pub(crate) fn end_frame(&mut self, budget: u64, spent: u64) {
        self.shown = self.chosen().is_none().then_some(budget);
        self.work = budget;
        self.spent = spent;
    }
}

/// Follows the crowd's budget.
impl<D: Domain> Default for FrameBudget<D> {
    fn default() -> Self {
        let work = Crowd::<D>::__default_budget(0);
        Self { shown: Some(work), ..Self::new(work) }
    }
}
