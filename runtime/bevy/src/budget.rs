//! How much agents may search in a frame, and how planners share it.

use bevy_ecs::prelude::*;
use bitplan::Domain;
use std::marker::PhantomData;

/// The units of search work that all agents of a domain share in each frame.
///
/// A search that does not fit goes on in the next frame. Work is counted and not timed, so a game plays the
/// same on every machine.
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
    pub(crate) spent: u64,
    #[cfg_attr(feature = "bevy_reflect", reflect(ignore, clone))]
    domain: PhantomData<D>,
}

impl<D: Domain> FrameBudget<D> {
    /// A limit of `work` units a frame. The default is 500.
    pub fn new(work: u64) -> Self {
        Self { work, spent: 0, domain: PhantomData }
    }

    /// The work that searches did in the last frame.
    pub fn spent(&self) -> u64 {
        self.spent
    }
}

impl<D: Domain> Default for FrameBudget<D> {
    fn default() -> Self {
        Self::new(500)
    }
}

/// Splits `work` in proportion to the weights. What does not divide goes to each in turn, as frames pass.
pub(crate) fn shares(work: u64, weights: &[u64], frame: u64) -> impl Iterator<Item = u64> {
    let total = weights.iter().sum::<u64>().max(1);
    let up_to =
        move |weight| (u128::from(work) * u128::from(weight) + u128::from(frame % total)) / u128::from(total);
    weights.iter().scan(0, move |before, weight| {
        let share = up_to(*before + weight) - up_to(*before);
        *before += weight;
        Some(share as u64)
    })
}

#[cfg(test)]
mod tests {
    use super::shares;

    #[test]
    fn shares_add_up_and_starve_nobody() {
        let weights = [1, 0, 16, 1, 16];
        for work in [1, 2, 33, 1_000, u64::MAX] {
            let frames: Vec<Vec<u64>> =
                (0..34).map(|frame| shares(work, &weights, frame).collect()).collect();
            assert!(frames.iter().all(|frame| frame.iter().sum::<u64>() == work));
            for (index, weight) in weights.iter().enumerate() {
                assert_eq!(frames.iter().any(|frame| frame[index] > 0), *weight > 0);
            }
        }
    }
}
