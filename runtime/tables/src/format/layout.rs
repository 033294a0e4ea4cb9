//! How parts are laid out in bytes: a directory of little-endian numbers, then the data.

use super::column::{Column, READ_BYTES};
use alloc::{string::String, vec::Vec};

/// Something that can be viewed in place in a level's bytes.
pub trait Part<'a> {
    /// The form in which the compiler makes it.
    type Owned;

    /// How many numbers it has in the directory.
    const NUMBERS: usize;

    /// Views it.
    fn read(reader: &mut Reader<'a>) -> Self;

    /// Stores it.
    fn write(owned: &Self::Owned, writer: &mut Writer);

    /// Stores only its field with this index, and says whether it has one. All in turn do as [`write`](Self::write).
    fn write_field(owned: &Self::Owned, index: usize, writer: &mut Writer) -> bool {
        (index == 0).then(|| Self::write(owned, writer)).is_some()
    }
}

/// A position in the directory.
pub struct Reader<'a> {
    directory: &'a [[u8; 4]],
    data: &'a [u8],
}

impl<'a> Reader<'a> {
    /// The section has so many `numbers`. This one check lets rustc drop that of each part, and the parts that go unused.
    #[inline(always)]
    pub(super) fn section(bytes: &'a [u8], section: usize, numbers: usize) -> Self {
        let number = |index: usize| u32::from_le_bytes(bytes.as_chunks().0[index]) as usize;
        let (directory, data) = bytes.split_at(number(0));
        Self { directory: &directory[number(1 + section)..].as_chunks().0[..numbers], data }
    }

    #[inline(always)]
    pub(super) fn numbers<const N: usize>(&mut self) -> [u32; N] {
        let (numbers, rest) =
            self.directory.split_first_chunk::<N>().expect("the compiler wrote this directory");
        self.directory = rest;
        core::array::from_fn(|index| u32::from_le_bytes(numbers[index]))
    }

    #[inline(always)]
    pub(super) fn bytes_from(&self, start: u32) -> &'a [u8] {
        debug_assert!(start as usize <= self.data.len());
        self.data.get(start as usize..).unwrap_or_default()
    }
}

/// A level's bytes while they are being written.
pub struct Writer {
    directory: Vec<u32>,
    data: Vec<u8>,
    /// The section that is being written, and its next field.
    pub(super) section: usize,
    pub(super) field: usize,
}

impl Writer {
    pub(super) fn new(sections: usize) -> Self {
        Self { directory: alloc::vec![0; 1 + sections], data: Vec::new(), section: 0, field: 0 }
    }

    /// Writes the next field of the section in hand, and gives how many bytes that were.
    pub(super) fn write_next<'a, P: Part<'a>>(&mut self, section: &P::Owned) -> usize {
        let before = self.data.len();
        if self.field == 0 {
            self.directory[1 + self.section] = 4 * self.directory.len() as u32;
        }
        (self.section, self.field) = match P::write_field(section, self.field, self) {
            true => (self.section, self.field + 1),
            false => (self.section + 1, 0),
        };
        self.data.len() - before
    }

    pub(super) fn number(&mut self, number: u32) {
        self.directory.push(number);
    }

    /// Notes in the directory where the next data starts.
    pub(super) fn begin_data(&mut self) -> &mut Vec<u8> {
        self.number(self.data.len() as u32);
        &mut self.data
    }

    pub(super) fn finish(&mut self) -> Vec<u8> {
        self.directory[0] = 4 * self.directory.len() as u32;
        let mut bytes = Vec::with_capacity(4 * self.directory.len() + self.data.len() + READ_BYTES);
        bytes.extend(self.directory.iter().flat_map(|number| number.to_le_bytes()));
        bytes.extend_from_slice(&self.data);
        bytes.extend_from_slice(&[0; READ_BYTES]);
        bytes
    }
}

impl<'a> Part<'a> for u32 {
    type Owned = u32;
    const NUMBERS: usize = 1;

    #[inline(always)]
    fn read(reader: &mut Reader<'a>) -> Self {
        reader.numbers::<1>()[0]
    }

    fn write(number: &u32, writer: &mut Writer) {
        writer.number(*number);
    }
}

impl<'a> Part<'a> for &'a [u8] {
    type Owned = Vec<u8>;
    const NUMBERS: usize = 2;

    #[inline(always)]
    fn read(reader: &mut Reader<'a>) -> Self {
        let [start, len] = reader.numbers();
        reader.bytes_from(start).get(..len as usize).unwrap_or_default()
    }

    fn write(bytes: &Vec<u8>, writer: &mut Writer) {
        writer.begin_data().extend_from_slice(bytes);
        writer.number(bytes.len() as u32);
    }
}

/// A read-only array of strings.
#[derive(Clone, Copy, Debug)]
pub struct Texts<'a> {
    ends: Column<'a>,
    bytes: &'a [u8],
}

impl<'a> Texts<'a> {
    /// The string at `index`.
    pub fn get(&self, index: u32) -> &'a str {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends.get(previous));
        str::from_utf8(&self.bytes[start as usize..self.ends.get(index) as usize]).unwrap_or_default()
    }

    /// All the strings.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        let texts = *self;
        (0..self.ends.len()).map(move |index| texts.get(index))
    }
}

impl<'a> Part<'a> for Texts<'a> {
    type Owned = Vec<String>;
    const NUMBERS: usize = Column::NUMBERS + <&[u8]>::NUMBERS;

    #[inline]
    fn read(reader: &mut Reader<'a>) -> Self {
        Self { ends: Part::read(reader), bytes: Part::read(reader) }
    }

    fn write(texts: &Vec<String>, writer: &mut Writer) {
        let (mut ends, mut bytes) = (Vec::new(), Vec::new());
        for text in texts {
            bytes.extend_from_slice(text.as_bytes());
            ends.push(bytes.len() as u32);
        }
        Column::write(&ends, writer);
        <&[u8]>::write(&bytes, writer);
    }
}

/// Declares a view and its owned twin from one list of fields, so that reader and writer cannot drift.
///
/// Only the view's own methods can read its `private` columns.
macro_rules! parts {
    ($(#[$doc:meta])* $name:ident / $owned:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ty,)* }) => {
        parts! { $(#[$doc])* $name / $owned { $($(#[$field_doc])* $field: $ty,)* } private {} }
    };
    ($(#[$doc:meta])* $name:ident / $owned:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ty,)* }
     private { $($(#[$private_doc:meta])* $private:ident: $private_ty:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name<'a> {
            $($(#[$field_doc])* pub $field: $ty,)*
            $($(#[$private_doc])* $private: $private_ty,)*
        }

        #[doc = concat!("[`", stringify!($name), "`] while being made.")]
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        pub struct $owned<'a> {
            $($(#[$field_doc])* pub $field: <$ty as $crate::Part<'a>>::Owned,)*
            $($(#[$private_doc])* pub $private: <$private_ty as $crate::Part<'a>>::Owned,)*
        }

        impl<'a> $crate::Part<'a> for $name<'a> {
            type Owned = $owned<'a>;
            const NUMBERS: usize = 0 $(+ <$ty as $crate::Part<'a>>::NUMBERS)* $(+ <$private_ty as $crate::Part<'a>>::NUMBERS)*;

            #[inline(always)]
            fn read(reader: &mut $crate::Reader<'a>) -> Self {
                Self { $($field: $crate::Part::read(reader),)* $($private: $crate::Part::read(reader),)* }
            }

            fn write(owned: &$owned<'a>, writer: &mut $crate::Writer) {
                (0..).take_while(|index| Self::write_field(owned, *index, writer)).for_each(drop);
            }

            fn write_field(owned: &$owned<'a>, index: usize, writer: &mut $crate::Writer) -> bool {
                let mut is_next = (0..).map(|field| field == index);
                $(if is_next.next() == Some(true) {
                    <$ty as $crate::Part>::write(&owned.$field, writer);
                    return true;
                })*
                $(if is_next.next() == Some(true) {
                    <$private_ty as $crate::Part>::write(&owned.$private, writer);
                    return true;
                })*
                false
            }
        }
    };
}
pub(super) use parts;
