//! Ground actions and goals.

use super::column::{Column, Items};
use super::expressions::NodeId;
use super::layout::parts;
use super::lists::Lists;
use super::literal::Literal;
use super::rows::Rows;

parts! {
    /// Ground actions. An operator's id is its row.
    ///
    /// Its conditions cover ranges and clashing assignments, so an applicable operator cannot fail.
    Operators / OwnedOperators {
        /// Verbs and their explicit arguments.
        rows: Rows<'a>,
        /// For each operator: the literals that it needs, rarest first, then those that it always sets.
        literals: Lists<'a>,
        /// For each operator, how many of its literals it needs.
        needed: Column<'a>,
        /// For each operator, an index into the prices.
        price: Column<'a>,
        /// For each operator, an index into the extras. Zero is none: masks say it all.
        extra: Column<'a>,
        /// For each price, its cost.
        cost: Column<'a>,
        /// For each price, a condition that hooks alone decide.
        guard: Column<'a>,
        /// For each price, its utility.
        utility: Column<'a>,
        /// For each price: one more than its cost if that is constant and it has no guard, or else zero.
        plain_cost: Column<'a>,
        /// For each extra, a further condition on the state.
        condition: Column<'a>,
        /// For each extra, pairs of a condition and a literal that it sets, deletes first.
        conditional: Lists<'a>,
        /// For each extra, pairs of a field and its new value.
        stores: Lists<'a>,
    }
}

impl<'a> Operators<'a> {
    /// The literals that an operator needs.
    #[inline(always)]
    pub fn pre(&self, operator: u32) -> impl ExactSizeIterator<Item = Literal> + Clone + use<'a> {
        let start = self.literals.start(operator);
        self.literals.items.slice(start..start + self.needed.get(operator)).map(Literal)
    }

    /// The literals that an operator always sets.
    #[inline(always)]
    pub fn effects(&self, operator: u32) -> impl ExactSizeIterator<Item = Literal> + Clone + use<'a> {
        let range = self.literals.range(operator);
        self.literals.items.slice(range.start + self.needed.get(operator)..range.end).map(Literal)
    }

    /// An extra's conditional effects.
    #[inline]
    pub fn conditional_effects(&self, extra: u32) -> impl Iterator<Item = (NodeId, Literal)> + use<'a> {
        pairs(self.conditional.get(extra)).map(|(condition, literal)| (condition, Literal(literal)))
    }

    /// An extra's fields, each with its new value.
    #[inline]
    pub fn stored_fields(&self, extra: u32) -> impl Iterator<Item = (u32, NodeId)> + use<'a> {
        pairs(self.stores.get(extra))
    }
}

#[inline]
fn pairs(mut items: Items<'_>) -> impl Iterator<Item = (u32, u32)> {
    core::iter::from_fn(move || Some((items.next()?, items.next()?)))
}

parts! {
    /// Ways to find operators. Those that change nothing are left out.
    Indexes / OwnedIndexes {
        /// For each bit, the operators whose first precondition is that it is set.
        keyed: Lists<'a>,
        /// As words, the bits that some operator is keyed by.
        keys: Column<'a>,
        /// The operators that need no bit to be set.
        unkeyed: Column<'a>,
        /// For each literal, the operators that can set it.
        achievers: Lists<'a>,
        /// For each field, the operators that can change it.
        writers: Lists<'a>,
    }
}

parts! {
    /// Ground goals. One without a row can never hold.
    ///
    /// A level's own goal, if it has one, is the declaration after the domain's.
    Goals / OwnedGoals {
        /// Goals and their arguments.
        rows: Rows<'a>,
        /// For each row, the literals that it needs.
        literals: Lists<'a>,
        /// For each row, a further condition.
        condition: Column<'a>,
        /// For each row, its utility.
        utility: Column<'a>,
    }
}
