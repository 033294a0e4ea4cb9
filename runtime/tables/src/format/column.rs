//! Arrays of numbers, each stored in as few bits as its largest needs.

use super::layout::{Part, Reader, out_of_range};
use super::writer::Writer;
use alloc::vec::Vec;
use core::ops::Range;

/// Every read takes eight bytes and masks them, so that no read branches on the width.
pub(super) const READ_BYTES: usize = 8;

/// A read-only array of `u32`.
#[derive(Clone, Copy, Debug)]
pub struct Column<'a> {
    /// All the level's bytes.
    bytes: &'a [u8],
    /// Its start, length, mask and width in the directory. Left as they are stored, they are copied in two instructions.
    entry: [[u8; 4]; 4],
}

impl<'a> Column<'a> {
    /// How many numbers it holds.
    #[inline]
    pub fn len(&self) -> u32 {
        u32::from_le_bytes(self.entry[1])
    }

    /// Whether it holds none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many bits each takes.
    #[inline(always)]
    pub(super) fn width(&self) -> u32 {
        u32::from_le_bytes(self.entry[3])
    }

    #[inline(always)]
    fn mask(&self) -> u32 {
        u32::from_le_bytes(self.entry[2])
    }

    /// The bit of the level's bytes at which the number at `index` starts.
    #[inline(always)]
    fn position(&self, index: u32) -> u64 {
        8 * u64::from(u32::from_le_bytes(self.entry[0])) + u64::from(index) * u64::from(self.width())
    }

    /// The number at `index`.
    #[inline(always)]
    pub fn get(&self, index: u32) -> u32 {
        debug_assert!(index < self.len());
        self.bits_from(index) as u32 & self.mask()
    }

    /// The same, and quicker in a column that is all zeros, as this one often is.
    #[inline(always)]
    pub(super) fn get_rare(&self, index: u32) -> u32 {
        if self.mask() == 0 { 0 } else { self.get(index) }
    }

    /// The numbers at `index` and after it, in one read. They must be of at most 28 bits.
    #[inline(always)]
    pub(super) fn pair(&self, index: u32) -> (u32, u32) {
        debug_assert!(self.width() <= 28);
        let bits = self.bits_from(index);
        (bits as u32 & self.mask(), (bits >> self.width()) as u32 & self.mask())
    }

    #[inline(always)]
    fn bits_from(&self, index: u32) -> u64 {
        read(self.bytes, self.position(index))
    }

    /// The numbers in `range`.
    #[inline(always)]
    pub fn slice(&self, range: Range<u32>) -> Items<'a> {
        debug_assert!(range.start <= range.end && range.end <= self.len());
        let (at, left) = (self.position(range.start), range.end - range.start);
        Items { bytes: self.bytes, at, left, width: self.width().into(), mask: self.mask() }
    }

    /// Its numbers as they are stored, if they take two bytes each.
    #[inline(always)]
    pub(super) fn as_pairs(&self) -> Option<&'a [[u8; 2]]> {
        let pairs = self.bytes.get(u32::from_le_bytes(self.entry[0]) as usize..)?.as_chunks().0;
        pairs.get(..self.len() as usize).filter(|_| self.width() == u16::BITS)
    }

    /// All the numbers.
    #[inline]
    pub fn iter(&self) -> Items<'a> {
        self.slice(0..self.len())
    }

    /// The 64-bit word at `index`, in a column written by [`halves`].
    #[inline]
    pub fn word(&self, index: u32) -> u64 {
        u64::from(self.get(2 * index)) | u64::from(self.get(2 * index + 1)) << 32
    }
}

/// 64-bit words as a column.
pub fn halves(words: &[u64]) -> Vec<u32> {
    words.iter().flat_map(|word| [*word as u32, (word >> 32) as u32]).collect()
}

/// At least 57 bits, from bit `at` on.
#[inline(always)]
fn read(bytes: &[u8], at: u64) -> u64 {
    let start = (at / 8) as usize;
    match bytes.get(start..start + READ_BYTES).and_then(|word| word.first_chunk()) {
        Some(word) => u64::from_le_bytes(*word) >> (at % 8),
        None => out_of_range(),
    }
}

impl<'a> Part<'a> for Column<'a> {
    type Owned = Vec<u32>;
    const NUMBERS: usize = 4;

    #[inline(always)]
    fn read(reader: &mut Reader<'a>) -> Self {
        Self { bytes: reader.bytes, entry: *reader.numbers() }
    }

    fn write<'o>(numbers: &'o Vec<u32>, writer: &mut Writer<'o>) {
        writer.column(numbers.into());
    }
}

/// Iterates over part of a [`Column`].
#[derive(Clone, Debug)]
pub struct Items<'a> {
    bytes: &'a [u8],
    at: u64,
    left: u32,
    width: u64,
    mask: u32,
}

impl<'a> Items<'a> {
    /// Iterates over numbers that are in no table, each given as the little-endian bytes of a `u64`.
    pub fn new(numbers: &'a [[u8; READ_BYTES]]) -> Self {
        let (bytes, left) = (numbers.as_flattened(), numbers.len() as u32);
        Self { bytes, at: 0, left, width: u64::BITS.into(), mask: u32::MAX }
    }
}

impl Iterator for Items<'_> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        self.left = self.left.checked_sub(1)?;
        let item = read(self.bytes, self.at) as u32 & self.mask;
        self.at += self.width;
        Some(item)
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<u32> {
        let skipped = skipped.min(self.left as usize);
        self.left -= skipped as u32;
        self.at += skipped as u64 * self.width;
        self.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left as usize, Some(self.left as usize))
    }
}

impl ExactSizeIterator for Items<'_> {}

/// The first index in `range` that is not `before`.
#[inline]
pub(super) fn partition_point(mut range: Range<u32>, before: impl Fn(u32) -> bool) -> u32 {
    while range.start < range.end {
        let middle = range.start + (range.end - range.start) / 2;
        if before(middle) {
            range.start = middle + 1;
        } else {
            range.end = middle;
        }
    }
    range.start
}
