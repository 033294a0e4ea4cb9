//! The mask test that tells an agent that nothing relevant has changed.

use alloc::{boxed::Box, vec::Vec};
use bitplan_tables::{Field, Literal, ones};

/// Some bits of a state, as they were seen. It grows with those bits, and not with the state.
///
/// It is a sorted list of windows, each onto a few bits within one word. From the top, a window holds its first bit, a
/// mask, and the bits as they were seen. Windows that are not in use come last, and have an empty mask.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Watch(Box<[u64]>);

const WIDTH: u32 = 18;
const BITS: u64 = (1 << WIDTH) - 1;
const UNUSED: u64 = u64::MAX << (2 * WIDTH);
/// A crowd's state has a thousand words, of which one agent's mask touches a few. So masks are skimmed in blocks of so many.
const BLOCK: usize = 16;

#[inline]
fn first_bit(window: u64) -> u32 {
    (window >> (2 * WIDTH)) as u32
}

#[inline]
fn mask_of(window: u64) -> u64 {
    window >> WIDTH & BITS
}

/// What a window shows of some words.
#[inline]
fn look(window: u64, words: &[u64]) -> u64 {
    let bit = first_bit(window);
    words.get(bit as usize / 64).map_or(0, |word| word >> (bit % 64)) & mask_of(window)
}

/// The bits of a window that are not as they were seen.
#[inline]
fn changes_in(window: u64, words: &[u64]) -> u64 {
    let bit = first_bit(window);
    words.get(bit as usize / 64).map_or(0, |word| (word >> (bit % 64) ^ window) & mask_of(window))
}

#[inline]
fn is_blank(block: &[u64; BLOCK]) -> bool {
    block.iter().fold(0, |all, word| all | word) == 0
}

/// Refills a vector. Inlined, this would take some hundred bytes at each of dozens of places.
#[inline(never)]
pub(crate) fn refill<T: Copy>(vector: &mut Vec<T>, items: &[T]) {
    vector.clear();
    vector.extend_from_slice(items);
}

/// Makes it an empty mask of so many words.
#[inline(never)]
pub(crate) fn clear_mask(mask: &mut Vec<u64>, words: usize) {
    mask.resize(words, 0);
    let (blocks, rest) = mask.as_chunks_mut::<BLOCK>();
    for block in blocks {
        if !is_blank(block) {
            *block = [0; BLOCK];
        }
    }
    rest.fill(0);
}

/// Adds windows onto the bits of `mask`, which begins at a word of the state.
#[inline(never)]
fn add_windows(windows: &mut Vec<u64>, mask: &[u64], first_word: usize, seen: &[u64]) {
    for (mut bits, word) in mask.iter().copied().zip(first_word..) {
        while bits != 0 {
            let start = bits.trailing_zeros();
            let window = bits >> start & BITS;
            bits &= !(window << start);
            let first = 64 * word as u64 + u64::from(start);
            windows.push(first << (2 * WIDTH) | window << WIDTH | seen[word] >> start & window);
        }
    }
}

/// Whether a mask has the literal's bit.
pub(super) fn covers(mask: &[u64], literal: Literal) -> bool {
    mask[literal.word()] & literal.mask() != 0
}

impl Watch {
    /// Watches the bits of `mask`, and keeps the memory.
    pub fn set(&mut self, mask: &[u64], seen: &[u64]) {
        let mut windows = core::mem::take(&mut self.0).into_vec();
        let room = windows.len();
        windows.clear();
        let (blocks, rest) = mask.as_chunks::<BLOCK>();
        for (index, block) in blocks.iter().enumerate() {
            if !is_blank(block) {
                add_windows(&mut windows, block, BLOCK * index, seen);
            }
        }
        add_windows(&mut windows, rest, BLOCK * blocks.len(), seen);
        windows.resize(windows.len().max(room), UNUSED);
        self.0 = windows.into();
    }

    /// Watches the same bits as another.
    pub fn follow(&mut self, other: &Self, seen: &[u64]) {
        if self.0.len() < other.0.len() {
            self.0.clone_from(&other.0);
        }
        self.clear();
        for (own, window) in self.0.iter_mut().zip(other.windows()) {
            *own = window & !BITS | look(window, seen);
        }
    }

    #[inline(never)]
    pub fn clear(&mut self) {
        self.0.fill(UNUSED);
    }

    #[inline]
    fn windows(&self) -> impl Iterator<Item = u64> {
        self.0.iter().copied().take_while(|window| *window < UNUSED)
    }

    pub fn len(&self) -> usize {
        self.0.partition_point(|window| *window < UNUSED)
    }

    /// Adds its bits to a mask.
    #[inline(never)]
    pub fn mark(&self, mask: &mut [u64]) {
        for window in self.windows() {
            let bit = first_bit(window);
            mask[bit as usize / 64] |= mask_of(window) << (bit % 64);
        }
    }

    #[inline]
    pub fn has_changed(&self, state: &[u64]) -> bool {
        self.windows().any(|window| changes_in(window, state) != 0)
    }

    /// How many windows come before the first that has changed, if one has.
    #[inline]
    pub fn first_change(&self, state: &[u64]) -> Option<usize> {
        self.windows().position(|window| changes_in(window, state) != 0)
    }

    /// Whether it watches a bit of `mask`.
    #[inline]
    pub fn meets(&self, mask: &[u64]) -> bool {
        self.windows().any(|window| look(window, mask) != 0)
    }

    /// Whether two states differ in a bit that it watches.
    #[inline(never)]
    pub fn tells_apart(&self, a: &[u64], b: &[u64]) -> bool {
        self.windows().any(|window| look(window, a) != look(window, b))
    }

    /// The bits that have changed.
    pub fn changes(&self, state: &[u64]) -> impl Iterator<Item = u32> {
        self.windows()
            .flat_map(|window| ones(changes_in(window, state)).map(move |offset| first_bit(window) + offset))
    }

    /// Expects the `bits` under `mask` in one word from now on. Says whether it has seen others.
    #[inline(never)]
    pub fn expect(&mut self, word: usize, mask: u64, bits: u64) -> bool {
        let word_of = |window: u64| first_bit(window) as usize / 64;
        let first = self.0.partition_point(|window| word_of(*window) < word);
        let mut has_changed = false;
        for window in self.0[first..].iter_mut().take_while(|window| word_of(**window) == word) {
            let start = first_bit(*window) % 64;
            let flips = (*window ^ bits >> start) & mask >> start & mask_of(*window);
            *window ^= flips;
            has_changed |= flips != 0;
        }
        has_changed
    }

    /// How it saw a bit, if it watches that.
    #[inline(never)]
    pub fn seen(&self, bit: u32) -> Option<bool> {
        let window = self.0[self.0.partition_point(|window| first_bit(*window) <= bit).checked_sub(1)?];
        let mask = 1u64.unbounded_shl(bit - first_bit(window)) & mask_of(window);
        (mask != 0).then_some(window & mask != 0)
    }

    /// Takes a number as it is now. Says whether a watched bit of it has changed.
    pub fn accept(&mut self, field: Field, state: &[u64]) -> bool {
        self.expect(field.word(), field.mask(), state[field.word()])
    }
}

#[cfg(feature = "serde")]
impl crate::image::Image for Watch {
    fn write(&self, image: &mut Vec<u32>) {
        crate::image::write_all(self.0[..self.len()].iter(), image);
    }

    fn read(image: &mut crate::image::Reader<'_>) -> Option<Self> {
        Box::read(image).map(Self)
    }
}
