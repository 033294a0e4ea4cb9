//! Plans with the travel folded away.
//!
//! A *tour* lists only the errands of a plan: "chop three times at the grove, saw, build at the site". The way between
//! each two is the shortest that is open then. So an errand can move, or change its place, and the route follows.

mod builder;
mod stations;
mod travel;
mod walker;

use crate::engine::memory::stored;

pub(super) use builder::Builder;
pub(super) use travel::{FAR, Later, Row};
pub(super) use walker::{Mark, Walker};

/// In place of a spot: wherever the character is.
pub(super) const ANYWHERE: u32 = u32::MAX;
/// In place of an operator: only go there.
pub(super) const VISIT: u32 = u32::MAX;

/// Some uses in a row of one operator, at one spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Errand {
    /// The operator, as the decoder has it.
    pub slot: u32,
    pub spot: u32,
    pub count: u32,
}

stored!(Errand = 12);

/// Adds an errand to a list, as more uses of the last one if it is the same.
#[inline]
pub(super) fn append(errands: &mut crate::list::List<Errand>, errand: Errand) {
    match errands.last_mut() {
        _ if errand.count == 0 => {}
        Some(last)
            if (last.slot, last.spot) == (errand.slot, errand.spot)
                && last.count.saturating_add(errand.count) <= MOST_USES =>
        {
            last.count += errand.count;
        }
        _ => errands.push(errand),
    }
}

/// The most uses in one errand, which keeps every step of a search short.
pub(super) const MOST_USES: u32 = 256;
