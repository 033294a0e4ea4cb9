//! The mask test that tells an agent that nothing relevant has changed.

use alloc::{boxed::Box, vec};
use bitplan_tables::Literal;

/// A mask over a state, and then those bits as they were seen.
#[derive(Clone, Debug, Default)]
pub(crate) struct Watch(pub Box<[u64]>);

impl Watch {
    pub fn set(&mut self, mask: &[u64], seen: &[u64]) {
        if self.0.len() != 2 * seen.len() {
            self.0 = vec![0; 2 * seen.len()].into();
        }
        let (own_mask, own_seen) = self.0.split_at_mut(seen.len());
        own_mask.copy_from_slice(mask);
        own_seen.iter_mut().zip(mask.iter().zip(seen)).for_each(|(own, (mask, seen))| *own = mask & seen);
    }

    /// Makes every state count as changed, if any bit is watched.
    pub fn blur(&mut self) {
        let words = self.0.len() / 2;
        self.0[words..].iter_mut().for_each(|word| *word = !*word);
    }

    /// Expects a literal to hold from now on.
    pub fn expect(&mut self, literal: Literal) {
        let words = self.0.len() / 2;
        if literal.word() < words {
            literal.set(&mut self.0[words..]);
        }
    }

    #[inline]
    pub fn has_changed(&self, state: &[u64]) -> bool {
        let (mask, seen) = self.0.split_at(self.0.len() / 2);
        let changes = mask.iter().zip(seen).zip(state).map(|((mask, seen), now)| mask & (seen ^ now));
        seen.len() != state.len() || changes.fold(0, |all, changed| all | changed) != 0
    }
}

/// Whether a mask has the literal's bit.
pub(super) fn covers(mask: &[u64], literal: Literal) -> bool {
    mask[literal.word()] & literal.mask() != 0
}
