//! The bits of `shared` facts, which many states read and write in one place.

use super::Shared;
use alloc::{boxed::Box, vec, vec::Vec};
use bitplan_tables::model::Value;
use bitplan_tables::{Facts, Refusal, Slot};
use core::ops::Range;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Up to this many words are copied on the stack.
const STACK_WORDS: usize = 32;

/// A whole state in which only the shared bits are ever set. Each character keeps the words that hold its own bits.
#[derive(Debug)]
pub(crate) struct SharedWords {
    /// In halves, since not every target has atomics of 64 bits.
    halves: Box<[AtomicU32]>,
    /// It changes with every write.
    version: AtomicU32,
    /// Each word that holds a character's own bits, with their mask.
    own: Box<[(u32, u64)]>,
    /// For each word, its place in that list, or else a number past its end.
    places: Box<[u32]>,
}

/// A state, whether it is whole or in two parts.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub words: &'a [u64],
    pub world: Option<&'a Shared<SharedWords>>,
}

/// A thread's copy of a world, into which it puts one character's own bits at a time.
#[derive(Default)]
pub(crate) struct Mirror {
    source: Option<(Shared<SharedWords>, u32)>,
    words: Vec<u64>,
}

impl SharedWords {
    /// Takes from `state` the bits that are not in the mask `own`.
    pub fn new(state: &[u64], own: &[u64]) -> Self {
        let shared = state.iter().zip(own).map(|(word, own)| word & !own);
        let halves = shared.flat_map(|word| [word as u32, (word >> 32) as u32]).map(AtomicU32::new).collect();
        let own: Box<[_]> = (0..).zip(own.iter().copied()).filter(|(_, mask)| *mask != 0).collect();
        let mut places = vec![u32::MAX; state.len()];
        own.iter().zip(0..).for_each(|((word, _), place)| places[*word as usize] = place);
        Self { halves, version: AtomicU32::new(0), own, places: places.into() }
    }

    /// A character's own part of a whole state.
    pub fn own_part(&self, whole: impl Fn(usize) -> u64) -> Box<[u64]> {
        self.own.iter().map(|(word, mask)| whole(*word as usize) & mask).collect()
    }

    /// Where a character keeps its bits of a word.
    #[inline]
    pub fn place(&self, word: usize) -> usize {
        self.places[word] as usize
    }

    #[inline]
    fn word(&self, index: usize) -> u64 {
        u64::from(self.halves[2 * index + 1].load(Relaxed)) << 32
            | u64::from(self.halves[2 * index].load(Relaxed))
    }

    #[inline]
    fn joined(&self, own: &[u64], index: usize) -> u64 {
        self.word(index) | own.get(self.place(index)).unwrap_or(&0)
    }

    /// Writes the bits of a word that are in `mask`, each to where it belongs.
    pub fn write(&self, own: &mut [u64], index: usize, mask: u64, bits: u64) {
        let (mut flips, place) = ((self.joined(own, index) ^ bits) & mask, self.place(index));
        if let Some(word) = own.get_mut(place) {
            *word ^= flips & self.own[place].1;
            flips &= !self.own[place].1;
        }
        if flips != 0 {
            flip(&self.halves[2 * index], flips as u32);
            flip(&self.halves[2 * index + 1], (flips >> 32) as u32);
            self.version.store(self.version.load(Relaxed).wrapping_add(1), Relaxed);
        }
    }

    /// As [`Facts::set`].
    pub fn set(&self, own: &mut [u64], facts: &Facts<'_>, slot: Slot, value: Value) -> Result<(), Refusal> {
        let (words, slot) = narrow(facts, slot);
        with_buffer(2 * words.len(), |buffer| {
            let (before, after) = buffer.split_at_mut(words.len());
            before.iter_mut().zip(words.clone()).for_each(|(word, index)| *word = self.joined(own, index));
            after.copy_from_slice(before);
            facts.set(slot, value, after)?;
            let changes = words.zip(before.iter().zip(&*after));
            changes.for_each(|(index, (before, after))| self.write(own, index, before ^ after, *after));
            Ok(())
        })
    }

    fn get(&self, own: &[u64], facts: &Facts<'_>, slot: Slot) -> Value {
        let (words, slot) = narrow(facts, slot);
        with_buffer(words.len(), |buffer| {
            buffer.iter_mut().zip(words).for_each(|(word, index)| *word = self.joined(own, index));
            facts.get(slot, buffer)
        })
    }
}

/// Threads that write different facts must not undo each other's bits.
fn flip(half: &AtomicU32, bits: u32) {
    #[cfg(target_has_atomic = "32")]
    half.fetch_xor(bits, Relaxed);
    #[cfg(not(target_has_atomic = "32"))]
    half.store(half.load(Relaxed) ^ bits, Relaxed);
}

/// The words that a slot lies in, and the slot within those.
fn narrow(facts: &Facts<'_>, mut slot: Slot) -> (Range<usize>, Slot) {
    let bits = facts.bits(slot);
    match &mut slot {
        Slot::Constant(_) => {}
        Slot::Bit(bit) | Slot::Choice { first: bit, .. } => *bit %= 64,
        Slot::Field(field, _) => field.bit %= 64,
    }
    (bits.first as usize / 64..bits.end.div_ceil(64) as usize, slot)
}

fn with_buffer<R>(words: usize, borrow: impl FnOnce(&mut [u64]) -> R) -> R {
    let (mut stack, mut heap) = ([0; STACK_WORDS], Vec::new());
    borrow(stack.get_mut(..words).unwrap_or_else(|| {
        heap.resize(words, 0);
        &mut heap
    }))
}

impl<'a> From<&'a [u64]> for View<'a> {
    #[inline]
    fn from(words: &'a [u64]) -> Self {
        Self { words, world: None }
    }
}

impl<'a> View<'a> {
    /// A word past the end reads as zero.
    #[inline]
    pub fn word(self, index: usize) -> u64 {
        match self.world {
            None => self.words.get(index).copied().unwrap_or(0),
            Some(world) if index < world.places.len() => world.joined(self.words, index),
            Some(_) => 0,
        }
    }

    /// As [`Facts::get`].
    #[inline]
    pub fn get(self, facts: &Facts<'_>, slot: Slot) -> Value {
        self.world.map_or_else(|| facts.get(slot, self.words), |world| world.get(self.words, facts, slot))
    }

    /// The whole state, in a list of its own.
    pub fn to_vec(self) -> Vec<u64> {
        let Some(world) = self.world else { return self.words.into() };
        let mut words = Vec::new();
        world.read(&mut words);
        world.own.iter().zip(self.words).for_each(|((index, _), own)| words[*index as usize] |= own);
        words
    }

    /// The whole state. The mirror copies the world only if that has changed.
    #[inline]
    pub fn whole(self, mirror: &'a mut Mirror) -> &'a [u64] {
        self.world.map_or(self.words, |world| mirror.show(world, self.words))
    }
}

impl SharedWords {
    fn read(&self, words: &mut Vec<u64>) {
        let pairs = self.halves.as_chunks().0.iter();
        words.clear();
        words.extend(
            pairs.map(|[low, high]| u64::from(high.load(Relaxed)) << 32 | u64::from(low.load(Relaxed))),
        );
    }
}

impl Mirror {
    fn show(&mut self, world: &Shared<SharedWords>, own: &[u64]) -> &[u64] {
        let version = world.version.load(Relaxed);
        if self
            .source
            .as_ref()
            .is_none_or(|(source, seen)| !Shared::ptr_eq(source, world) || *seen != version)
        {
            self.source = Some((world.clone(), version));
            world.read(&mut self.words);
        }
        for ((index, mask), own) in world.own.iter().zip(own) {
            let word = &mut self.words[*index as usize];
            *word = *word & !mask | own;
        }
        &self.words
    }
}
