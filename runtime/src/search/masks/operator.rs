//! Operators on a state of one word.

use bitplan_tables::OperatorId;

/// A bit for each operator, or for each literal [on a word](bitplan_tables::Literal::as_set).
pub(super) type Set = u128;

/// The indexes of a set's members, lowest first.
#[inline(always)]
pub(super) fn members(mut set: Set) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let index = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(index)
    })
}

/// The literals that hold in a state.
#[inline(always)]
pub(super) fn holding(state: u64) -> Set {
    Set::from(state) | Set::from(!state) << 64
}

#[inline(always)]
pub(super) fn opposites(literals: Set) -> Set {
    literals.rotate_left(64)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Operator {
    pub needs: Set,
    /// What it makes true, apart from what it needs anyway.
    pub gives: Set,
    /// What the search minimizes. It is never zero.
    pub weight: u64,
    pub id: OperatorId,
}

impl Operator {
    #[inline(always)]
    pub fn apply(&self, state: u64) -> u64 {
        state & !((self.gives >> 64) as u64) | self.gives as u64
    }
}
