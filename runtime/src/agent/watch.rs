//! The mask test that tells an agent that nothing relevant has changed.

use crate::scheduler::View;
use crate::sort::sort;
use alloc::{boxed::Box, vec::Vec};
use bitplan_tables::{Literal, Tables, ones};

/// Some bits of a state, as they were seen. It grows with those bits, and not with the state.
///
/// It is a sorted list of windows, each onto a few bits within one word. From the top, a window holds its part, its first bit,
/// a mask, and the bits as they were seen. Windows that are not in use come last, and have an empty mask.
#[derive(Clone, Debug, Default)]
pub(crate) struct Watch(pub Box<[u64]>);

/// A watch can have two parts, which are asked about separately.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    First,
    Second,
}

/// Given some bits of a word, visits each word that they have gone to, with those of them that went there and how far
/// they were rotated left.
pub(super) type Follow<'a> = &'a dyn Fn(u32, u64, &mut dyn FnMut(u32, u64, u32));

const WIDTH: u32 = 18;
const BITS: u64 = (1 << WIDTH) - 1;
const UNUSED: u64 = u64::MAX << (2 * WIDTH);

#[inline]
fn key(part: Part, bit: u32) -> u64 {
    (part as u64) << 63 | u64::from(bit) << (2 * WIDTH)
}

#[inline]
fn first_bit(window: u64) -> u32 {
    (window << 1 >> (2 * WIDTH + 1)) as u32
}

#[inline]
fn mask_of(window: u64) -> u64 {
    window >> WIDTH & BITS
}

#[inline]
fn differs(window: u64, state: View<'_>) -> bool {
    let bit = first_bit(window);
    (state.word(bit as usize / 64) >> (bit % 64) ^ window) & mask_of(window) != 0
}

/// The windows onto some bits of a word.
fn windows_in(part: Part, word: u32, mut mask: u64, seen: u64) -> impl Iterator<Item = u64> + Clone {
    core::iter::from_fn(move || {
        let start = (mask != 0).then(|| mask.trailing_zeros())?;
        let window = mask >> start & BITS;
        mask &= !(window << start);
        Some(key(part, 64 * word + start) | window << WIDTH | seen >> start & window)
    })
}

/// A crowd's state has a thousand words, of which one agent's mask touches a few. So masks are skimmed in blocks of so many.
const BLOCK: usize = 16;

#[inline]
fn is_blank(block: &[u64]) -> bool {
    block.as_array::<BLOCK>().is_some_and(|block| block.iter().fold(0, |all, word| all | word) == 0)
}

/// Makes it an empty mask of so many words.
pub(super) fn clear_mask(mask: &mut Vec<u64>, words: usize) {
    mask.resize(words, 0);
    mask.chunks_mut(BLOCK).filter(|block| !is_blank(block)).for_each(|block| block.fill(0));
}

impl Watch {
    pub fn set(&mut self, mask: &[u64], seen: &[u64]) {
        self.set_part(Part::First, mask, seen);
    }

    /// Setting the first part empties the second.
    pub(super) fn set_part(&mut self, part: Part, mask: &[u64], seen: &[u64]) {
        let mut next = self.0.partition_point(|window| *window < key(part, 0));
        let mut extra = Vec::new();
        for (index, block) in mask.chunks(BLOCK).enumerate().filter(|(_, block)| !is_blank(block)) {
            for (mask, word) in block.iter().zip(BLOCK * index..).filter(|(mask, _)| **mask != 0) {
                for window in windows_in(part, word as u32, *mask, seen[word]) {
                    match self.0.get_mut(next) {
                        Some(place) => (*place, next) = (window, next + 1),
                        None => extra.push(window),
                    }
                }
            }
        }
        self.0[next..].fill(UNUSED);
        if !extra.is_empty() {
            self.0 = [&self.0, &extra[..]].concat().into();
        }
    }

    /// Drops the first part, and moves the second to where its bits are in other tables.
    pub(super) fn follow(&mut self, follow: Follow<'_>) {
        let mut moved = Vec::with_capacity(self.0.len());
        for window in self.windows().iter().filter(|window| **window >= key(Part::Second, 0)) {
            let (word, shift) = (first_bit(*window) / 64, first_bit(*window) % 64);
            let seen = (window & BITS) << shift;
            follow(word, mask_of(*window) << shift, &mut |word, mask, turn| {
                moved.extend(windows_in(Part::Second, word, mask.rotate_left(turn), seen.rotate_left(turn)))
            });
        }
        sort(&mut moved);
        moved.resize(moved.len().max(self.0.len()), UNUSED);
        self.0 = moved.into();
    }

    /// The windows that are in use.
    pub fn windows(&self) -> &[u64] {
        &self.0[..self.0.partition_point(|window| *window < UNUSED)]
    }

    /// Adds its bits to a mask.
    pub fn mark(&self, mask: &mut [u64]) {
        for window in self.windows() {
            let bit = first_bit(*window);
            mask.get_mut(bit as usize / 64)
                .into_iter()
                .for_each(|word| *word |= mask_of(*window) << (bit % 64));
        }
    }

    /// The bits of the first part that have changed.
    pub fn first_changes(&self, state: &[u64]) -> impl Iterator<Item = u32> {
        self.windows().iter().take_while(|window| **window < key(Part::Second, 0)).flat_map(|window| {
            let first = first_bit(*window);
            let now = state.get(first as usize / 64).map_or(*window, |word| word >> (first % 64));
            ones((now ^ window) & mask_of(*window)).map(move |offset| first + offset)
        })
    }

    /// The window of the first part that has a bit, and the bit's mask there.
    #[inline]
    fn find(&self, bit: u32) -> Option<(usize, u64)> {
        let place = self.0.partition_point(|window| *window < key(Part::First, bit + 1)).checked_sub(1)?;
        let mask = 1u64.unbounded_shl(bit.wrapping_sub(first_bit(self.0[place]))) & mask_of(self.0[place]);
        (mask != 0).then_some((place, mask))
    }

    /// Expects a literal of the first part to hold from now on.
    #[inline]
    pub fn expect(&mut self, literal: Literal) {
        if let Some((place, mask)) = self.find(literal.bit()) {
            self.0[place] = self.0[place] & !mask | if literal.value() { mask } else { 0 };
        }
    }

    /// Whether the literal clears the top bit of a supply of which only that is watched, to mean that there is plenty.
    pub(super) fn ends_plenty(&self, literal: Literal, tables: Tables<'_>) -> bool {
        let lowest = || tables.expressions().field(tables.expressions().field_at(literal.bit())).bit;
        !literal.value()
            && self.find(literal.bit()).is_some_and(|(place, mask)| self.0[place] & mask != 0)
            && literal.bit() >= tables.facts().row_of_bit.len()
            && self.find(lowest()).is_none()
    }

    #[inline]
    pub fn has_changed<'a>(&self, state: impl Into<View<'a>>) -> bool {
        let state = state.into();
        self.0.iter().any(|window| differs(*window, state))
    }

    /// Whether each part has changed.
    #[inline]
    pub(super) fn changes(&self, state: View<'_>) -> [bool; 2] {
        let mut changes = [false; 2];
        let windows = self.0.iter().take_while(|window| **window < UNUSED);
        windows
            .filter(|window| differs(**window, state))
            .for_each(|window| changes[(window >> 63) as usize] = true);
        changes
    }
}

/// Whether a mask has the literal's bit.
pub(super) fn covers(mask: &[u64], literal: Literal) -> bool {
    mask[literal.word()] & literal.mask() != 0
}
