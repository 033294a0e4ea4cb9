//! Operators on a state of one word.

use bitplan_tables::{Effect, Literal, OperatorId, Operators, TRUE};

/// A bit for each operator, or for each literal: that a bit is set in the low half, and that it is clear in the high half.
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

/// Its bit must lie in the first word.
#[inline]
pub(super) fn singleton(literal: Literal) -> Set {
    Set::from(literal.mask()) << if literal.value() { 0 } else { 64 }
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
    /// What an operator needs of bits and does to them, unless that depends on the state. It has no weight yet.
    pub fn new(operators: &Operators<'_>, id: OperatorId) -> Option<Self> {
        let operator = operators.get(id);
        let needs = operator.pre().fold(0, |all, literal| all | singleton(literal));
        let mut gives = 0;
        for effect in operator.effects() {
            let written = match effect {
                Effect::Clear(TRUE, bits) => {
                    bits.masks().fold(0, |all, (_, mask)| all | Set::from(mask) << 64)
                }
                Effect::Set(TRUE, literal) => singleton(literal),
                Effect::Clear(..) | Effect::Set(..) => return None,
                Effect::Store(..) => 0,
            };
            gives = gives & !opposites(written) | written;
        }
        Some(Self { needs, gives: gives & !needs, weight: 0, id })
    }

    #[inline(always)]
    pub fn apply(&self, state: u64) -> u64 {
        state & !((self.gives >> 64) as u64) | self.gives as u64
    }
}
