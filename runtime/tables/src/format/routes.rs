//! The level as a map, so that a search can treat a plan as errands with the shortest way between each two.
//!
//! Some bits say where the character is. Each setting of them is a *spot*, and each operator that mostly just changes
//! them is an edge. All of this only guides: a plan made with it still goes through the engine.

use super::column::{Column, Items, partition_point};
use super::ids::OperatorId;
use super::layout::parts;
use super::lists::Lists;
use super::literal::ones;
use core::cmp::Ordering;

parts! {
    /// Spots, the edges between them, and which operators can stand in for each other.
    Routes / OwnedRoutes {
        /// The first word of a state that holds a bit of the position.
        first_word: u32,
        /// The word after the last that does.
        end_word: u32,
        /// As words, the bits that say where the character is.
        position: Column<'a>,
        /// As words, the other bits that decide whether an edge is open, up to the last word that has one.
        gates: Column<'a>,
        /// For each spot, the bits of the position that it has set. The lists are sorted, and in order.
        spots: Lists<'a>,
        /// For each spot, the operators that lead away, cheapest first. A last list holds those that work from any spot.
        edges: Lists<'a>,
        /// For each item of those lists, the spot that it leads to.
        destinations: Column<'a>,
        /// For each item of those lists, an index into `guards`. Zero is none.
        guard: Column<'a>,
        /// A condition and then literals, which an edge needs besides its spot.
        guards: Lists<'a>,
        /// 1 if every spot has an edge without a guard to every other.
        is_complete: u32,
        /// Whether no edge has a constant cost. In a complete graph, the direct edge is then taken to be the shortest way.
        is_priced: u32,
        /// 1 if nearly all moves in the level are of this position, so that there is no second vehicle.
        is_sole: u32,
        /// 1 if edges do more than `lost` says, so that a way has to be walked to know the state at its end.
        has_effects: u32,
        /// The literals that moving makes true, all of them deletes.
        lost: Column<'a>,
        /// Sets of spots. The first is empty, and stands for all.
        places: Lists<'a>,
        /// Sets of operators that gain the same, each in its own place or from its own source. The first is empty.
        siblings: Lists<'a>,
        /// For each variable that moves from place to place, its bits. Each hero of a party has one. The busiest comes first.
        movers: Lists<'a>,
    }
    private {
        /// For each operator, 1 if it is an edge.
        is_edge: Column<'a>,
        /// For each operator, an index into `places`.
        place: Column<'a>,
        /// For each operator, an index into `siblings`.
        family: Column<'a>,
        /// For each operator: one more than the next in a ring of variants, or zero.
        variant: Column<'a>,
    }
}

impl<'a> Routes<'a> {
    /// Whether an operator is an edge.
    #[inline]
    pub fn is_edge(&self, operator: OperatorId) -> bool {
        self.is_edge.get(operator.0) != 0
    }

    /// The spots where an operator's conditions on the position hold. None are listed if it has no such place.
    #[inline]
    pub fn place_of(&self, operator: OperatorId) -> Items<'a> {
        self.places.get(self.place.get(operator.0))
    }

    /// An index into [`siblings`](Self::siblings).
    #[inline]
    pub fn family_of(&self, operator: OperatorId) -> u32 {
        self.family.get(operator.0)
    }

    /// The operators that gain what this one does, itself included, if there are others.
    #[inline]
    pub fn siblings_of(&self, operator: OperatorId) -> Items<'a> {
        self.siblings.get(self.family.get(operator.0))
    }

    /// The next operator that differs only in an object that is as good as any other, such as which hand it uses.
    #[inline]
    pub fn next_variant(&self, operator: OperatorId) -> Option<OperatorId> {
        self.variant.get(operator.0).checked_sub(1).map(OperatorId)
    }

    /// The first spot whose lowest bit is this one.
    pub fn spot_with(&self, bit: u32) -> Option<u32> {
        let lowest = |spot| self.spots.get(spot).next();
        let found = partition_point(0..self.spots.len(), |spot| lowest(spot) < Some(bit));
        (found < self.spots.len() && lowest(found) == Some(bit)).then_some(found)
    }

    /// The spot of a state. A game can set the position to what is no spot.
    pub fn spot_of(&self, state: &[u64]) -> Option<u32> {
        let words = (self.first_word..self.end_word).map(|index| (state[index as usize], index));
        let bits = words.flat_map(|(word, index)| {
            ones(word & self.position.word(index)).map(move |bit| 64 * index + bit)
        });
        // The lowest bit settles most comparisons, and is found only once.
        let lowest = bits.clone().next();
        let order = |spot| {
            let own = self.spots.get(spot);
            own.clone().next().cmp(&lowest).then_with(|| own.cmp(bits.clone()))
        };
        let found = partition_point(0..self.spots.len(), |spot| order(spot) == Ordering::Less);
        (found < self.spots.len() && order(found) == Ordering::Equal).then_some(found)
    }
}
