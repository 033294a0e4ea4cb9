//! Writes a level's bytes a little at a time: first the directory, which says where all data will lie, and then the data.

use super::column::READ_BYTES;
use super::layout::Part;
use super::{DIRECTORY, OwnedKeys};
use alloc::borrow::Cow;
use alloc::{collections::VecDeque, vec, vec::Vec};
use core::ops::ControlFlow;

/// So many numbers are packed in one step. They fill whole bytes at any width.
const NUMBERS_AT_ONCE: usize = 2048;

/// Data that has its place, and is yet to be written.
enum Data<'o> {
    Bytes(Cow<'o, [u8]>),
    /// Numbers, and the bits that each takes.
    Numbers(Cow<'o, [u32]>, u32),
}

/// A level's bytes while they are being written. It borrows the parts until then.
pub struct Writer<'o> {
    directory: Vec<u32>,
    keys: &'o OwnedKeys,
    /// The section that is being listed, and its next field.
    pub(super) section: usize,
    field: usize,
    pending: VecDeque<Data<'o>>,
    /// Where the data so far ends.
    length: usize,
    bytes: Vec<u8>,
    /// How many numbers of the first pending data are written.
    packed: usize,
}

impl<'o> Writer<'o> {
    pub(super) fn new(keys: &'o OwnedKeys) -> Self {
        let start = 4 * (DIRECTORY + keys.head.len());
        Self {
            directory: vec![start as u32],
            keys,
            section: 0,
            field: 0,
            pending: VecDeque::from([Data::Numbers(keys.body.as_slice().into(), 32)]),
            length: start + 4 * keys.body.len(),
            bytes: Vec::new(),
            packed: 0,
        }
    }

    /// Lists the next field of the section in hand, and gives how many bytes it will take.
    pub(super) fn write_next<'a, P: Part<'a>>(&mut self, section: &'o P::Owned) -> usize {
        let before = self.length;
        if P::write_field(section, self.field, self) {
            self.field += 1;
        } else {
            self.section += 1;
            self.field = 0;
        }
        self.length - before
    }

    pub(super) fn number(&mut self, number: u32) {
        self.directory.push(number);
    }

    /// Notes in the directory where some data starts.
    fn place(&mut self, data: Data<'o>, length: usize) {
        self.number(self.length as u32);
        self.length += length;
        self.pending.push_back(data);
    }

    pub(super) fn bytes(&mut self, bytes: Cow<'o, [u8]>) {
        let length = bytes.len();
        self.place(Data::Bytes(bytes), length);
        self.number(length as u32);
    }

    /// Numbers of four bytes each, to be read as bytes.
    pub(super) fn whole(&mut self, numbers: &'o [u32]) {
        self.place(Data::Numbers(numbers.into(), u32::BITS), size_of_val(numbers));
        self.number(size_of_val(numbers) as u32);
    }

    pub(super) fn column(&mut self, numbers: Cow<'o, [u32]>) {
        let width = width(&numbers);
        self.column_of_width(numbers, width);
    }

    pub(super) fn column_of_width(&mut self, numbers: Cow<'o, [u32]>, width: u32) {
        let count = numbers.len();
        self.place(Data::Numbers(numbers, width), (count as u64 * u64::from(width)).div_ceil(8) as usize);
        for number in [count as u32, ((1u64 << width) - 1) as u32, width] {
            self.number(number);
        }
    }

    /// Once all is listed: writes some more, and gives how many bytes that were. After the last, it gives them all.
    pub(super) fn finish_next(&mut self) -> ControlFlow<Vec<u8>, usize> {
        let before = self.bytes.len();
        if before == 0 {
            self.directory.resize(DIRECTORY, 0);
            self.directory.extend_from_slice(&self.keys.head);
            self.bytes.reserve_exact(self.length + READ_BYTES);
            self.bytes.extend(self.directory.iter().flat_map(|number| number.to_le_bytes()));
        }
        match self.pending.pop_front() {
            Some(Data::Bytes(bytes)) => self.bytes.extend_from_slice(&bytes),
            Some(Data::Numbers(numbers, width)) => {
                let end = numbers.len().min(self.packed + NUMBERS_AT_ONCE);
                pack(&numbers[self.packed..end], width, &mut self.bytes);
                self.packed = 0;
                if end < numbers.len() && width != 0 {
                    self.packed = end;
                    self.pending.push_front(Data::Numbers(numbers, width));
                }
            }
            None => {
                self.bytes.extend_from_slice(&[0; READ_BYTES]);
                return ControlFlow::Break(core::mem::take(&mut self.bytes));
            }
        }
        ControlFlow::Continue(self.bytes.len() - before)
    }
}

/// The bits that the largest of some numbers needs.
pub(super) fn width(numbers: &[u32]) -> u32 {
    let mut all = 0;
    for number in numbers {
        all |= number;
    }
    32 - all.leading_zeros()
}

fn pack(numbers: &[u32], width: u32, bytes: &mut Vec<u8>) {
    let mut pending = 0u64;
    let mut filled = 0;
    for number in numbers {
        pending |= u64::from(*number) << filled;
        filled += width;
        if filled >= 32 {
            bytes.extend_from_slice(&(pending as u32).to_le_bytes());
            pending >>= 32;
            filled -= 32;
        }
    }
    bytes.extend_from_slice(&pending.to_le_bytes()[..filled.div_ceil(8) as usize]);
}
