//! The types whose objects come and go in play.

use super::column::Column;
use super::layout::parts;
use crate::model::FactId;
use core::ops::Range;

parts! {
    /// The pools, in the order of their slots' ids.
    Pools / OwnedPools {
        /// For each pool, its type.
        ty: Column<'a>,
        /// For each pool, the id of its first slot.
        first: Column<'a>,
        /// For each pool, how many slots it has.
        size: Column<'a>,
        /// For each pool, the hidden fact declaration which says that a slot exists.
        fact: Column<'a>,
    }
}

impl Pools<'_> {
    /// The ids of the slots of all pools.
    pub fn slots(&self) -> Range<u32> {
        let Some(last) = self.first.len().checked_sub(1) else { return 0..0 };
        self.first.get(0)..self.first.get(last) + self.size.get(last)
    }

    /// If an object is a slot, the fact which says that it exists.
    pub fn fact_of(&self, object: u32) -> Option<FactId> {
        let has = |pool: &u32| object.wrapping_sub(self.first.get(*pool)) < self.size.get(*pool);
        (0..self.first.len()).find(has).map(|pool| FactId(self.fact.get(pool)))
    }
}
