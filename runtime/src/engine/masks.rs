//! Conditions and effects on a state of one word.

use super::Engine;
use bitplan_tables::{Effect, Literal, OperatorId, TRUE};

/// Some bits, and the values that they have or get.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Masked {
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

    /// The state after it, as an effect.
    #[inline(always)]
    pub fn apply(self, state: u64) -> u64 {
        state & !self.mask | self.bits
    }

    fn then(self, later: Self) -> Self {
        Self { mask: self.mask | later.mask, bits: later.apply(self.bits) }
    }
}

impl Engine<'_> {
    /// The literals that an operator needs and what it does to bits, unless that depends on the state.
    ///
    /// Its further condition and its numbers are left out. All bits must lie in the first word.
    #[inline]
    pub(crate) fn masks(&self, id: OperatorId) -> Option<(Masked, Masked)> {
        let operator = self.operators.get(id);
        let effect = match operator.plain_effects() {
            Some(literals) => Masked::new(literals),
            None => operator.effects().try_fold(Masked::default(), |all, effect| match effect {
                Effect::Clear(TRUE, bits) => {
                    Some(bits.masks().fold(all, |all, (_, mask)| all.then(Masked { mask, bits: 0 })))
                }
                Effect::Set(TRUE, literal) => Some(all.then(Masked::new([literal].into_iter()))),
                Effect::Clear(..) | Effect::Set(..) => None,
                Effect::Store(..) => Some(all),
            })?,
        };
        Some((Masked::new(operator.pre()), effect))
    }
}
