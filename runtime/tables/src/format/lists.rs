//! Arrays of arrays, as a column of offsets and a column of items.

use super::column::{Column, Items, partition_point};
use super::layout::{Part, Reader};
use super::writer::Writer;
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// The most items in all the lists of one [`Lists`]. The compiler's limits keep far below it.
const MOST_ITEMS: usize = (1 << 28) - 1;

/// A read-only array of arrays.
#[derive(Clone, Copy, Debug)]
pub struct Lists<'a> {
    pub(super) starts: Column<'a>,
    /// All the lists, end to end.
    pub items: Column<'a>,
}

impl<'a> Lists<'a> {
    /// How many lists it holds.
    #[inline]
    pub fn len(&self) -> u32 {
        self.starts.len() - 1
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Where a list lies in [`items`](Self::items).
    #[inline(always)]
    pub fn range(&self, index: u32) -> Range<u32> {
        let (start, end) = self.starts.pair(index);
        start..end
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

    /// Each list.
    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.len()).map(|index| self.get(index))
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
    const NUMBERS: usize = 2 * Column::NUMBERS;

    #[inline(always)]
    fn read(reader: &mut Reader<'a>) -> Self {
        Self { starts: Column::read(reader), items: Column::read(reader) }
    }

    fn write<'o>(lists: &'o OwnedLists, writer: &mut Writer<'o>) {
        assert!(lists.items.len() <= MOST_ITEMS);
        Column::write(&lists.starts, writer);
        Column::write(&lists.items, writer);
    }
}
