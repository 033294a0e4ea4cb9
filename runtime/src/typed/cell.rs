//! Reads and writes a fact through its key, in a few instructions.
//!
//! Each function gives `None`, and changes nothing, unless the fact has bits and the value fits them. The caller then takes
//! the general way, which knows constants, derived facts and every error.

use super::{Domain, Id, Object};
use crate::level::Generations;
use bitplan_tables::{Bits, Keys};

/// What a fact can hold, beyond what the type of its value says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Values {
    /// The least number. For an open type, its head among the keys.
    least: i32,
    /// How far above that the greatest number is, and the bits which that takes.
    span: u32,
    mask: u32,
}

impl Values {
    /// For `bool` and closed types.
    pub const OF_THE_TYPE: Self = Self::objects(0);

    /// For a range of numbers.
    pub const fn numbers(min: i32, max: i32) -> Self {
        let span = max.abs_diff(min);
        Self { least: min, span, mask: u32::MAX >> (span | 1).leading_zeros() }
    }

    /// For the open type with this head.
    pub const fn objects(head: u32) -> Self {
        Self { least: head as i32, span: 0, mask: 0 }
    }
}

/// The words of a state, wherever they are kept.
pub trait Words {
    /// A word, if the state is that long.
    fn word(&self, index: usize) -> Option<u64>;
}

/// The same, to be changed.
pub trait WordsMut {
    /// Replaces the bits under a mask, if the state is that long.
    fn write(&mut self, index: usize, mask: u64, bits: u64) -> Option<()>;
}

impl Words for [u64] {
    #[inline(always)]
    fn word(&self, index: usize) -> Option<u64> {
        if index < self.len() { Some(self[index]) } else { None }
    }
}

impl WordsMut for [u64] {
    #[inline(always)]
    fn write(&mut self, index: usize, mask: u64, bits: u64) -> Option<()> {
        if index >= self.len() {
            return None;
        }
        self[index] = self[index] & !mask | bits;
        Some(())
    }
}

/// The bits of one instance.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    /// The first of them. For an instance without bits it lies past the end of the state.
    pub(super) bit: u32,
    pub(super) values: Values,
    pub(super) keys: Keys<'a>,
    pub(super) generations: &'a Generations,
}

impl Cell<'_> {
    #[inline(always)]
    pub(super) fn flag(self, words: &(impl Words + ?Sized)) -> Option<bool> {
        Some(words.word(self.bit as usize / 64)? >> (self.bit % 64) & 1 != 0)
    }

    #[inline(always)]
    pub(super) fn set_flag(self, words: &mut (impl WordsMut + ?Sized), value: bool) -> Option<()> {
        self.write(words, 1, value as u64)
    }

    #[inline(always)]
    pub(super) fn number(self, words: &(impl Words + ?Sized)) -> Option<i32> {
        let offset = (words.word(self.bit as usize / 64)? >> (self.bit % 64)) as u32 & self.values.mask;
        Some(self.values.least.wrapping_add(offset as i32))
    }

    #[inline(always)]
    pub(super) fn set_number(self, words: &mut (impl WordsMut + ?Sized), value: i32) -> Option<()> {
        let offset = value.wrapping_sub(self.values.least) as u32;
        if offset > self.values.span {
            return None;
        }
        self.write(words, self.values.mask as u64, offset as u64)
    }

    #[inline(always)]
    fn write(self, words: &mut (impl WordsMut + ?Sized), mask: u64, bits: u64) -> Option<()> {
        words.write(self.bit as usize / 64, mask << (self.bit % 64), bits << (self.bit % 64))
    }

    /// Which of the bits of an object-valued fact is set. One always is, unless its type has no objects.
    #[inline(always)]
    pub(super) fn choice(self, words: &(impl Words + ?Sized)) -> Option<u32> {
        let mut index = self.bit as usize / 64;
        let mut bits = words.word(index)? >> (self.bit % 64);
        let mut passed = 0;
        while bits == 0 {
            index += 1;
            bits = words.word(index)?;
            passed = 64 * index as u32 - self.bit;
        }
        Some(passed + bits.trailing_zeros())
    }

    /// Sets one of its `count` bits, and clears the others.
    #[inline(always)]
    pub(super) fn set_choice(
        self,
        words: &mut (impl WordsMut + ?Sized),
        choice: u32,
        count: u32,
    ) -> Option<()> {
        if self.bit % 64 + count > 64 {
            return set_long_choice(words, self.bit, choice, count);
        }
        let mask = u64::MAX >> (64 - count) << (self.bit % 64);
        words.write(self.bit as usize / 64, mask, 1 << ((self.bit + choice) % 64))
    }

    /// How many objects the type of the value has.
    #[inline(always)]
    pub(super) fn count<T: Object>(self) -> Option<u32> {
        if const { T::__LISTED.is_empty() } {
            self.keys.count(self.values.least as u32)
        } else {
            Some(T::__LISTED.len() as u32)
        }
    }

    /// The object at a place in that type.
    #[inline(always)]
    pub(super) fn object<T: Object>(self, place: u32) -> Option<T> {
        if place >= self.count::<T>()? {
            return None;
        }
        if const { !T::__LISTED.is_empty() } {
            return Some(T::__LISTED[place as usize]);
        }
        let number = self.keys.member(self.values.least as u32, place)?;
        let generation = if T::Domain::HAS_POOLS { self.generations.of(number) } else { 0 };
        Some(T::from_id(Id { number, generation }))
    }

    /// The place of an object in that type, unless it is of another level or has left its pool.
    #[inline(always)]
    pub(super) fn place<T: Object>(self, object: T) -> Option<u32> {
        if const { !T::__LISTED.is_empty() } {
            return Some(object.__place());
        }
        let id = object.id();
        if T::Domain::HAS_POOLS && self.generations.of(id.number) != id.generation {
            return None;
        }
        self.keys.place(self.values.least as u32, id.number)
    }
}

/// The same for bits that lie in several words.
#[cold]
#[inline(never)]
fn set_long_choice(words: &mut (impl WordsMut + ?Sized), first: u32, choice: u32, count: u32) -> Option<()> {
    let all = Bits { first, end: first.checked_add(count)? };
    let chosen = first + choice;
    for (index, mask) in all.masks() {
        let bits = if index == chosen as usize / 64 { 1 << (chosen % 64) } else { 0 };
        words.write(index, mask, bits)?;
    }
    Some(())
}
