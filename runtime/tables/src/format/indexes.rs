//! Ways to find operators.

use super::column::Column;
use super::ids::FieldId;
use super::layout::parts;
use super::lists::Lists;
use super::literal::Literal;
use super::quantities::Quantity;

parts! {
    /// Ways to find operators. Those that change nothing are left out.
    Indexes / OwnedIndexes {
        /// Whether some operator has a utility.
        is_ranked: u32,
        /// One more than the quantity of [`hindrance`](Self::hindrance()), or zero.
        hindrance: u32,
        /// For each bit, the operators whose first precondition is that it is set.
        keyed: Lists<'a>,
        /// As words, the bits that some operator is keyed by.
        keys: Column<'a>,
        /// The operators that need no bit to be set.
        unkeyed: Column<'a>,
        /// The operators that may set each literal, then those that may change each field, then shared lists, last first.
        writers: Lists<'a>,
        /// For each field that operators only use up, such as the ore in a mine: the most that one needs or takes, above
        /// the field's least value. Zero for the others.
        portions: Column<'a>,
    }
    private {
        /// For each bit: zero, or which of the shared lists, from one up, serves the negative literals of all its fact's values.
        ///
        /// "Not at p" comes of going anywhere else, so a list for each place would take n² entries.
        shared: Column<'a>,
    }
}

impl Indexes<'_> {
    /// A field of which more is never of use to an operator or a declared goal. With `true`, that is so of less.
    #[inline]
    pub fn hindrance(&self) -> Option<(FieldId, bool)> {
        let quantity = Quantity(self.hindrance.checked_sub(1)?);
        Some((FieldId(quantity.number()), quantity.is_negated()))
    }

    /// The list of [`writers`](Self::writers) that holds every operator that can make a literal true.
    #[inline]
    pub fn list_of_literal(&self, literal: Literal) -> u32 {
        match if literal.value() { 0 } else { self.shared.get(literal.bit()) } {
            0 => literal.0,
            shared => self.writers.len() - shared,
        }
    }

    /// The list of [`writers`](Self::writers) that holds every operator that can change a field.
    #[inline]
    pub fn list_of_field(&self, field: FieldId) -> u32 {
        2 * self.shared.len() + field.0
    }
}

impl OwnedIndexes<'_> {
    /// As [`Indexes::list_of_literal`].
    pub fn list_of_literal(&self, literal: Literal) -> u32 {
        match if literal.value() { 0 } else { self.shared[literal.bit() as usize] } {
            0 => literal.0,
            shared => self.writers.len() - shared,
        }
    }

    /// As [`Indexes::list_of_field`].
    pub fn list_of_field(&self, field: FieldId) -> u32 {
        2 * self.shared.len() as u32 + field.0
    }
}
