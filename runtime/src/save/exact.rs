//! The [image](crate::image) in a save. After a patch the tables differ, a goal that had no plan may have one, and it is
//! passed over.

use super::digest::record;
use super::names::Resolver;
use crate::image::{LAYOUT, Reader};
use crate::random::{combine, hash_text};
use alloc::vec::Vec;
use bitplan_tables::Tables;

record! {
    ImageRecord {
        /// The fingerprint of the tables.
        tables: u64,
        numbers: Vec<u32>,
    }
}

/// A hash of the tables, of this release and of the layout of images. It has 53 bits, which any format can hold.
pub(super) fn fingerprint(tables: Tables<'_>) -> u64 {
    let (words, rest) = tables.bytes().as_chunks();
    let words = words.iter().copied().map(u64::from_le_bytes).chain(rest.iter().copied().map(u64::from));
    // Tables can be megabytes long, so each word gets one multiplication, and only the sum is scrambled in full.
    let sum =
        words.fold(0, |sum: u64, word| (sum.rotate_left(23) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    combine(sum, combine(LAYOUT, hash_text(env!("CARGO_PKG_VERSION")))) >> 11
}

impl Resolver<'_> {
    /// `None` unless the save has opened whole, in the tables that it was made in.
    pub fn image<'r>(&self, record: &'r ImageRecord) -> Option<Reader<'r>> {
        (self.is_whole() && record.tables == fingerprint(self.tables)).then(|| record.numbers.iter())
    }
}
