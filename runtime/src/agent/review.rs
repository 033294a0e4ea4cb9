//! When an agent that has a plan looks for a cheaper one.
//!
//! The bits that bear on a goal can be most of a large world, which is too much for each agent to copy. So it keeps a
//! hash of them. The hash is a sum with one term for each word, so what the agent's own actions do can be
//! added to it, and is no news.

use crate::random::combine;
use alloc::vec::Vec;
use bitplan_tables::Goals;
use core::{num::NonZeroU64, time::Duration};

/// Once the period is over, the hash is compared so many times in each further period.
const LOOKS: u64 = 4;

#[derive(Clone, Default)]
pub(super) struct Review {
    /// As the last search saw the state, and the plan has changed it since.
    hash: u128,
    /// The nanoseconds until the next look. Each tick counts them down, which is quicker than with a `Duration`.
    left: u64,
    /// A relevant fact has changed in a way that the plan did not foresee.
    pub has_news: bool,
    /// There is a hash. After a load by name, the first look takes the state as it finds it.
    has_hash: bool,
    /// A checksum of the whole state at the last look, if the agent has done nothing since.
    pub checksum: Option<NonZeroU64>,
}

/// Whether a new plan is worth the change. Plans that cost much the same must not take turns.
pub(super) fn is_clearly_cheaper(new: u64, old: u64) -> bool {
    new < old && new <= old - old.div_ceil(10)
}

#[inline]
fn nanoseconds(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}

fn term(word: usize, bits: u64) -> u128 {
    u128::from(bits) * u128::from(combine(word as u64, 1))
}

/// The bits that bear on each declared goal. A crowd has them unpacked, since its state can have thousands of words.
///
/// Where they are not, they are read from the tables. A declaration of `None` stands for a goal that was built at run time.
#[derive(Default)]
pub(crate) struct RelevantBits(Vec<Vec<u64>>);

impl RelevantBits {
    pub fn unpack(goals: &Goals<'_>) -> Self {
        Self(
            (0..goals.rows.ends.len())
                .map(|declaration| goals.relevant(Some(declaration)).collect())
                .collect(),
        )
    }

    fn unpacked(&self, declaration: Option<u32>) -> Option<&[u64]> {
        Some(self.0.get(declaration? as usize)?)
    }

    pub(super) fn in_word(&self, goals: &Goals<'_>, declaration: Option<u32>, word: usize) -> u64 {
        match self.unpacked(declaration) {
            Some(masks) => masks.get(word).copied().unwrap_or(0),
            None => goals.relevant(declaration).nth(word).unwrap_or(0),
        }
    }

    /// The hash of those bits of a state.
    pub(super) fn hash(&self, goals: &Goals<'_>, declaration: Option<u32>, state: &[u64]) -> u128 {
        match self.unpacked(declaration) {
            Some(masks) => hash(masks.iter().copied(), state),
            None => hash(goals.relevant(declaration), state),
        }
    }
}

fn hash(masks: impl Iterator<Item = u64>, state: &[u64]) -> u128 {
    let relevant = masks.zip(state).map(|(mask, word)| mask & word).enumerate();
    relevant.filter(|(_, bits)| *bits != 0).fold(0, |sum, (word, bits)| sum.wrapping_add(term(word, bits)))
}

impl Review {
    /// A search has seen a state with this hash.
    pub fn restart(&mut self, period: Duration, hash: u128) {
        *self = Self { hash, left: nanoseconds(period), has_news: false, has_hash: true, checksum: None };
    }

    /// Lets time pass, and says whether it is time for a look.
    #[inline]
    pub fn advance(&mut self, time: Duration) -> bool {
        self.left = self.left.saturating_sub(nanoseconds(time));
        self.left == 0
    }

    /// `hash` is that of the state once the running action has had its effects.
    pub fn look(&mut self, period: Duration, hash: u128) {
        self.has_news |= core::mem::replace(&mut self.has_hash, true) && hash != self.hash;
        self.hash = hash;
        if !self.has_news {
            self.left = nanoseconds(period) / LOOKS;
        }
    }

    /// Takes the place of a look if no bit of the state has changed since the last. Says whether it has.
    pub fn look_again(&mut self, period: Duration, state: &[u64]) -> bool {
        let checksum = NonZeroU64::MIN | state.iter().fold(0, |sum, word| combine(sum, *word));
        let is_same = self.checksum.replace(checksum) == Some(checksum);
        if is_same {
            self.left = nanoseconds(period) / LOOKS;
        }
        is_same
    }

    /// The agent's own action is to change the relevant bits of a word.
    pub fn expect(&mut self, word: usize, before: u64, after: u64) {
        self.hash = self.hash.wrapping_sub(term(word, before)).wrapping_add(term(word, after));
    }

    pub fn shorten(&mut self, period: Duration) {
        self.left = self.left.min(nanoseconds(period));
    }

    pub fn wants_look(&self) -> bool {
        !self.has_news && self.left == 0
    }

    pub fn is_due(&self) -> bool {
        self.has_news && self.left == 0
    }
}

#[cfg(feature = "serde")]
crate::image::image!(Review: hash, left, has_news, has_hash; checksum);
