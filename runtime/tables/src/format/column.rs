//! Arrays of numbers, each stored in as few bits as its largest needs.

use super::layout::{Part, Reader, Writer};
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// Every read takes eight bytes and masks them, so that no read branches on the width.
pub(super) const READ_BYTES: usize = 8;

/// A read-only array of `u32`.
#[derive(Clone, Copy, Debug)]
pub struct Column<'a> {
    bytes: &'a [u8],
    len: u32,
    width: u8,
    mask: u32,
}

impl<'a> Column<'a> {
    /// How many numbers it holds.
    #[inline]
    pub fn len(&self) -> u32 {
        self.len
    }

    /// Whether it holds none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The number at `index`.
    #[inline(always)]
    pub fn get(&self, index: u32) -> u32 {
        debug_assert!(index < self.len);
        self.bits_from(index) as u32 & self.mask
    }

    #[inline(always)]
    fn bits_from(&self, index: u32) -> u64 {
        read(self.bytes, u64::from(index) * u64::from(self.width))
    }

    /// The numbers in `range`.
    #[inline(always)]
    pub fn slice(&self, range: Range<u32>) -> Items<'a> {
        debug_assert!(range.start <= range.end && range.end <= self.len);
        let width = u64::from(self.width);
        let (at, left) = (u64::from(range.start) * width, range.end - range.start);
        Items { bytes: self.bytes, at, left, width, mask: self.mask }
    }

    /// All the numbers.
    #[inline]
    pub fn iter(&self) -> Items<'a> {
        self.slice(0..self.len)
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
    let mut word = [0; READ_BYTES];
    word.copy_from_slice(&bytes[start..start + READ_BYTES]);
    u64::from_le_bytes(word) >> (at % 8)
}

impl<'a> Part<'a> for Column<'a> {
    type Owned = Vec<u32>;

    #[inline(always)]
    fn read(reader: &mut Reader<'a>) -> Self {
        let (start, len, mask) = (reader.number(), reader.number(), reader.number());
        Self { bytes: reader.bytes_from(start), len, width: reader.number() as u8, mask }
    }

    fn write(numbers: &Vec<u32>, writer: &mut Writer) {
        let mut all = 0;
        for number in numbers {
            all |= number;
        }
        let width = 32 - all.leading_zeros();
        let bytes = writer.begin_data();
        let (mut pending, mut filled) = (0u64, 0);
        for number in numbers {
            pending |= u64::from(*number) << filled;
            filled += width;
            if filled >= 32 {
                bytes.extend_from_slice(&(pending as u32).to_le_bytes());
                (pending, filled) = (pending >> 32, filled - 32);
            }
        }
        bytes.extend_from_slice(&pending.to_le_bytes()[..filled.div_ceil(8) as usize]);
        for number in [numbers.len() as u32, ((1u64 << width) - 1) as u32, width] {
            writer.number(number);
        }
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

/// The most items in all the lists of one [`Lists`]. The compiler's limits keep far below it.
const MOST_ITEMS: usize = (1 << 28) - 1;

/// A read-only array of arrays.
#[derive(Clone, Copy, Debug)]
pub struct Lists<'a> {
    starts: Column<'a>,
    /// All the lists, end to end.
    pub items: Column<'a>,
}

impl<'a> Lists<'a> {
    /// How many lists it holds.
    #[inline]
    pub fn len(&self) -> u32 {
        self.starts.len - 1
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Where a list starts in [`items`](Self::items).
    #[inline(always)]
    pub fn start(&self, index: u32) -> u32 {
        self.starts.get(index)
    }

    /// Where a list lies in [`items`](Self::items).
    #[inline(always)]
    pub fn range(&self, index: u32) -> Range<u32> {
        // One read holds both ends, since there are at most `MOST_ITEMS`.
        let ends = self.starts.bits_from(index);
        ends as u32 & self.starts.mask..(ends >> self.starts.width) as u32 & self.starts.mask
    }

    /// The list at `index`.
    #[inline(always)]
    pub fn get(&self, index: u32) -> Items<'a> {
        self.items.slice(self.range(index))
    }

    /// Where `item` stands in a sorted list.
    pub fn position(&self, index: u32, item: u32) -> Option<u32> {
        let range = self.range(index);
        let found = partition_point(range.clone(), |at| self.items.get(at) < item);
        (found < range.end && self.items.get(found) == item).then(|| found - range.start)
    }
}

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

/// [`Lists`] while they are being made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OwnedLists {
    pub(super) starts: Vec<u32>,
    items: Vec<u32>,
}

impl Default for OwnedLists {
    fn default() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }
}

impl OwnedLists {
    /// `count` lists from `(list, item)` pairs, each in the order given.
    pub fn grouped(count: usize, pairs: &[(u32, u32)]) -> Self {
        let mut starts = vec![0; count + 2];
        for &(list, _) in pairs {
            starts[list as usize + 2] += 1;
        }
        for index in 2..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut items = vec![0; pairs.len()];
        for &(list, item) in pairs {
            let next = &mut starts[list as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        }
        starts.pop();
        Self { starts, items }
    }

    /// For each of `count` items, the lists that hold it.
    pub fn inverted(&self, count: usize) -> Self {
        let mut pairs = Vec::with_capacity(self.items.len());
        for list in 0..self.len() {
            pairs.extend(self.get(list).iter().map(|item| (*item, list)));
        }
        Self::grouped(count, &pairs)
    }

    /// Adds a list, and returns its index.
    #[inline]
    pub fn push(&mut self, list: &[u32]) -> u32 {
        self.items.extend_from_slice(list);
        self.starts.push(self.items.len() as u32);
        self.len() - 1
    }

    /// Adds a list from an iterator.
    #[inline]
    pub fn push_all(&mut self, list: impl IntoIterator<Item = u32>) {
        self.items.extend(list);
        self.starts.push(self.items.len() as u32);
    }

    /// The list at `index`.
    #[inline]
    pub fn get(&self, index: u32) -> &[u32] {
        &self.items[self.starts[index as usize] as usize..self.starts[index as usize + 1] as usize]
    }

    /// How many lists it holds.
    #[inline]
    pub fn len(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// All the lists, end to end.
    pub fn items(&self) -> &[u32] {
        &self.items
    }

    /// All the lists, end to end, for renumbering.
    pub fn items_mut(&mut self) -> &mut [u32] {
        &mut self.items
    }
}

impl<'a> Part<'a> for Lists<'a> {
    type Owned = OwnedLists;

    #[inline(always)]
    fn read(reader: &mut Reader<'a>) -> Self {
        Self { starts: Column::read(reader), items: Column::read(reader) }
    }

    fn write(lists: &OwnedLists, writer: &mut Writer) {
        assert!(lists.items.len() <= MOST_ITEMS);
        Column::write(&lists.starts, writer);
        Column::write(&lists.items, writer);
    }
}
