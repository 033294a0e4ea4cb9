//! Conditions and effects on a state of one word.

use bitplan_tables::{Literal, OperatorId};

/// Some bits, and the values that they have or get.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Masked {
    pub mask: u64,
    pub bits: u64,
}

impl Masked {
    pub fn new(literals: impl Iterator<Item = Literal>) -> Self {
        literals.fold(Self::default(), |Self { mask, bits }, literal| Self {
            mask: mask | literal.mask(),
            bits: if literal.value() { bits | literal.mask() } else { bits },
        })
    }

    /// The literals that both have.
    pub fn common(self, other: Self) -> Self {
        let mask = self.mask & other.mask & !(self.bits ^ other.bits);
        Self { mask, bits: self.bits & mask }
    }

    pub fn includes(self, other: Self) -> bool {
        self.mask & other.mask == other.mask && other.differences(self.bits) == 0
    }

    #[inline(always)]
    pub fn differences(self, state: u64) -> u64 {
        state & self.mask ^ self.bits
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Operator {
    pub pre: Masked,
    pub effect: Masked,
    pub cost: u32,
    pub id: OperatorId,
}
