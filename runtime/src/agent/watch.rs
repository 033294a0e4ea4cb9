//! The mask test that tells an agent that nothing relevant has changed.

use crate::scheduler::View;
use alloc::boxed::Box;
use bitplan_tables::Literal;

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

fn windows(part: Part, mask: &[u64], seen: &[u64]) -> impl Iterator<Item = u64> + Clone {
    let words = mask.iter().zip(seen).zip(0..).filter(|((mask, _), _)| **mask != 0);
    words.flat_map(move |((&mask, &seen), word): (_, u32)| {
        let mut left = mask;
        core::iter::from_fn(move || {
            let start = (left != 0).then(|| left.trailing_zeros())?;
            let mask = left >> start & BITS;
            left &= !(mask << start);
            Some(key(part, 64 * word + start) | mask << WIDTH | seen >> start & mask)
        })
    })
}

impl Watch {
    pub fn set(&mut self, mask: &[u64], seen: &[u64]) {
        self.set_part(Part::First, mask, seen);
    }

    /// Setting the first part empties the second.
    pub(super) fn set_part(&mut self, part: Part, mask: &[u64], seen: &[u64]) {
        let (mut next, mut windows) =
            (self.0.partition_point(|window| *window < key(part, 0)), windows(part, mask, seen));
        for (place, window) in self.0[next..].iter_mut().zip(&mut windows) {
            (*place, next) = (window, next + 1);
        }
        self.0[next..].fill(UNUSED);
        if next == self.0.len() && windows.clone().next().is_some() {
            self.0 = self.0.iter().copied().chain(windows).collect();
        }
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

    /// Adds to a mask the bits of the first part that have changed.
    pub fn mark_first_changes(&self, state: &[u64], mask: &mut [u64]) {
        for window in self.windows().iter().filter(|window| **window < key(Part::Second, 0)) {
            let (word, shift) = (first_bit(*window) as usize / 64, first_bit(*window) % 64);
            if let Some((marks, now)) = mask.get_mut(word).zip(state.get(word)) {
                *marks |= ((now >> shift ^ window) & mask_of(*window)) << shift;
            }
        }
    }

    /// Expects a literal of the first part to hold from now on.
    #[inline]
    pub fn expect(&mut self, literal: Literal) {
        let after = self.0.partition_point(|window| *window < key(Part::First, literal.bit() + 1));
        if let Some(window) = self.0[..after].last_mut() {
            let bit = 1u64.unbounded_shl(literal.bit().wrapping_sub(first_bit(*window))) & mask_of(*window);
            *window = if literal.value() { *window | bit } else { *window & !bit };
        }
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
