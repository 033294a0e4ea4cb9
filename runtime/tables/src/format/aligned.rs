//! Lists for the hottest loops. In all but the largest levels their items take two bytes each, and so are read in one instruction.

use super::layout::{Part, Reader, out_of_range};
use super::lists::{Lists, OwnedLists};
use super::writer::{Writer, width};
use core::ops::Deref;

/// [`Lists`] with a quicker way to read them, where their items and offsets fit two bytes.
#[derive(Clone, Copy, Debug)]
pub struct Aligned<'a> {
    lists: Lists<'a>,
    /// The same lists, if they fit.
    pub narrow: Option<NarrowLists<'a>>,
}

/// Lists whose items and offsets take two bytes each.
#[derive(Clone, Copy, Debug)]
pub struct NarrowLists<'a> {
    starts: &'a [[u8; 2]],
    items: &'a [[u8; 2]],
}

impl<'a> NarrowLists<'a> {
    /// The list at `index`.
    #[inline(always)]
    pub fn get(self, index: u32) -> impl ExactSizeIterator<Item = u32> + use<'a> {
        let number = |bytes: &[u8; 2]| u32::from(u16::from_le_bytes(*bytes));
        let Some([start, end]) = self.starts.get(index as usize..index as usize + 2) else { out_of_range() };
        let Some(items) = self.items.get(number(start) as usize..number(end) as usize) else {
            out_of_range()
        };
        items.iter().map(number)
    }
}

impl Aligned<'_> {
    /// Visits the list at `index`, and returns its length.
    #[inline(always)]
    pub fn for_each(&self, index: u32, mut visit: impl FnMut(u32)) -> usize {
        let Some(narrow) = self.narrow else { return self.for_each_packed(index, &mut visit) };
        let items = narrow.get(index);
        let length = items.len();
        items.for_each(visit);
        length
    }

    #[inline(never)]
    fn for_each_packed(&self, index: u32, visit: &mut dyn FnMut(u32)) -> usize {
        self.get(index).map(visit).count()
    }
}

impl<'a> Deref for Aligned<'a> {
    type Target = Lists<'a>;

    #[inline(always)]
    fn deref(&self) -> &Lists<'a> {
        &self.lists
    }
}

impl<'a> Part<'a> for Aligned<'a> {
    type Owned = OwnedLists;
    const NUMBERS: usize = Lists::NUMBERS;

    #[inline(always)]
    fn read(reader: &mut Reader<'a>) -> Self {
        let lists = Lists::read(reader);
        let narrow = lists.starts.as_pairs().zip(lists.items.as_pairs());
        Self { lists, narrow: narrow.map(|(starts, items)| NarrowLists { starts, items }) }
    }

    fn write<'o>(lists: &'o OwnedLists, writer: &mut Writer<'o>) {
        let parts = [&lists.starts[..], lists.items()];
        if parts.iter().any(|part| width(part) > u16::BITS) {
            return Lists::write(lists, writer);
        }
        for part in parts {
            writer.column_of_width(part.into(), u16::BITS);
        }
    }
}
