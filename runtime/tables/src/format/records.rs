//! Arrays of small structs on whole bytes, for loops that read every part of each.

use super::layout::{Part, Reader};
use super::writer::Writer;
use alloc::vec::Vec;

/// A read-only array of records of `N` numbers each.
#[derive(Clone, Copy, Debug)]
pub struct Records<'a, const N: usize>(&'a [[[u8; 4]; N]]);

impl<'a, const N: usize> Records<'a, N> {
    /// All the records.
    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = [u32; N]> + use<'a, N> {
        self.0.iter().map(|record| core::array::from_fn(|at| u32::from_le_bytes(record[at])))
    }

    /// The records in `range`.
    #[inline(always)]
    pub fn slice(&self, range: core::ops::Range<u32>) -> impl Iterator<Item = [u32; N]> + use<'a, N> {
        Self(&self.0[range.start as usize..range.end as usize]).iter()
    }

    /// How many records it holds.
    #[inline]
    pub fn count(&self) -> u32 {
        self.0.len() as u32
    }

    /// The record at `index`.
    #[inline(always)]
    pub fn get(&self, index: u32) -> [u32; N] {
        let record = &self.0[index as usize];
        core::array::from_fn(|at| u32::from_le_bytes(record[at]))
    }
}

impl<'a, const N: usize> Part<'a> for Records<'a, N> {
    type Owned = Vec<[u32; N]>;
    const NUMBERS: usize = <&[u8]>::NUMBERS;

    #[inline(always)]
    fn read(reader: &mut Reader<'a>) -> Self {
        Self(<&[u8]>::read(reader).as_chunks().0.as_chunks().0)
    }

    fn write<'o>(records: &'o Vec<[u32; N]>, writer: &mut Writer<'o>) {
        writer.whole(records.as_flattened());
    }
}
