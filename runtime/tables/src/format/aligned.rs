//! Lists for the hottest loops, whose items lie on whole bytes and so are read in one instruction.

use super::layout::{Part, Reader};
use super::lists::OwnedLists;
use super::writer::{Writer, width};

/// A read-only array of arrays, with items of two bytes if all fit and otherwise of four.
#[derive(Clone, Copy, Debug)]
pub enum Aligned<'a> {
    /// Two bytes an item.
    Narrow(AlignedLists<'a, 2>),
    /// Four bytes an item.
    Wide(AlignedLists<'a, 4>),
}

/// Lists whose items and offsets take `BYTES` each.
#[derive(Clone, Copy, Debug)]
pub struct AlignedLists<'a, const BYTES: usize> {
    starts: &'a [[u8; BYTES]],
    items: &'a [[u8; BYTES]],
}

#[inline(always)]
fn number<const BYTES: usize>(bytes: &[u8; BYTES]) -> u32 {
    let mut word = [0; 4];
    word[..BYTES].copy_from_slice(bytes);
    u32::from_le_bytes(word)
}

impl<'a, const BYTES: usize> AlignedLists<'a, BYTES> {
    #[inline(always)]
    fn new(starts: &'a [u8], items: &'a [u8]) -> Self {
        Self { starts: starts.as_chunks().0, items: items.as_chunks().0 }
    }

    /// The list at `index`.
    #[inline(always)]
    pub fn get(self, index: u32) -> impl ExactSizeIterator<Item = u32> + use<'a, BYTES> {
        let ends = &self.starts[index as usize..index as usize + 2];
        self.items[number(&ends[0]) as usize..number(&ends[1]) as usize].iter().map(number)
    }
}

impl Aligned<'_> {
    /// Visits the list at `index`, and returns its length.
    #[inline(always)]
    pub fn for_each(self, index: u32, mut visit: impl FnMut(u32)) -> usize {
        match self {
            Self::Narrow(lists) => lists.get(index).map(&mut visit).fold(0, |length, ()| length + 1),
            Self::Wide(lists) => lists.get(index).map(&mut visit).fold(0, |length, ()| length + 1),
        }
    }
}

impl<'a> Part<'a> for Aligned<'a> {
    type Owned = OwnedLists;
    const NUMBERS: usize = u32::NUMBERS + 2 * <&[u8]>::NUMBERS;

    #[inline(always)]
    fn read(reader: &mut Reader<'a>) -> Self {
        match (u32::read(reader), Part::read(reader), Part::read(reader)) {
            (2, starts, items) => Self::Narrow(AlignedLists::new(starts, items)),
            (_, starts, items) => Self::Wide(AlignedLists::new(starts, items)),
        }
    }

    fn write<'o>(lists: &'o OwnedLists, writer: &mut Writer<'o>) {
        let parts = [&lists.starts[..], lists.items()];
        let bytes = if parts.iter().all(|part| width(part) <= 16) { 2 } else { 4 };
        writer.number(bytes as u32);
        for part in parts {
            writer.aligned(part, bytes);
        }
    }
}
