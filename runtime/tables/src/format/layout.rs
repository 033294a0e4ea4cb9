//! How parts are laid out in bytes: a directory of little-endian numbers, then the data.

use super::DIRECTORY;
use super::column::Column;
use super::writer::Writer;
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
    fn write<'o>(owned: &'o Self::Owned, writer: &mut Writer<'o>);

    /// Stores only its field with this index, and says whether it has one. All in turn do as [`write`](Self::write).
    fn write_field<'o>(owned: &'o Self::Owned, index: usize, writer: &mut Writer<'o>) -> bool {
        (index == 0).then(|| Self::write(owned, writer)).is_some()
    }
}

/// A position in the directory.
pub struct Reader<'a> {
    directory: &'a [[u8; 4]],
    /// All the level's bytes.
    pub(super) bytes: &'a [u8],
}

impl<'a> Reader<'a> {
    /// This one check lets rustc drop that of each part, and the parts that go unused.
    #[inline(always)]
    pub(super) fn new(bytes: &'a [u8], start: usize) -> Self {
        let Some(directory) = bytes.first_chunk::<{ 4 * DIRECTORY }>() else { out_of_range() };
        Self { directory: &directory.as_chunks().0[start..], bytes }
    }

    /// The next numbers, as they are stored.
    #[inline(always)]
    pub(super) fn numbers<const N: usize>(&mut self) -> &'a [[u8; 4]; N] {
        let Some((numbers, rest)) = self.directory.split_first_chunk() else { out_of_range() };
        self.directory = rest;
        numbers
    }
}

/// Reads are inlined in thousands of places, and share this, since a panic that names its line takes 70 bytes at each.
#[cold]
#[inline(never)]
pub(super) fn out_of_range() -> ! {
    panic!("a read is outside the level's tables, which is a bug in bitplan")
}

impl<'a> Part<'a> for u32 {
    type Owned = u32;
    const NUMBERS: usize = 1;

    #[inline(always)]
    fn read(reader: &mut Reader<'a>) -> Self {
        u32::from_le_bytes(reader.numbers::<1>()[0])
    }

    fn write(number: &u32, writer: &mut Writer<'_>) {
        writer.number(*number);
    }
}

impl<'a> Part<'a> for &'a [u8] {
    type Owned = Vec<u8>;
    const NUMBERS: usize = 2;

    #[inline(always)]
    fn read(reader: &mut Reader<'a>) -> Self {
        let (start, len) = (u32::read(reader) as usize, u32::read(reader) as usize);
        reader.bytes.get(start..start + len).unwrap_or_default()
    }

    fn write<'o>(bytes: &'o Vec<u8>, writer: &mut Writer<'o>) {
        writer.bytes(bytes.into());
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

    fn write(texts: &Vec<String>, writer: &mut Writer<'_>) {
        let (mut ends, mut bytes) = (Vec::new(), Vec::new());
        for text in texts {
            bytes.extend_from_slice(text.as_bytes());
            ends.push(bytes.len() as u32);
        }
        writer.column(ends.into());
        writer.bytes(bytes.into());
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

            fn write<'o>(owned: &'o $owned<'a>, writer: &mut $crate::Writer<'o>) {
                (0..).take_while(|index| Self::write_field(owned, *index, writer)).for_each(drop);
            }

            fn write_field<'o>(owned: &'o $owned<'a>, index: usize, writer: &mut $crate::Writer<'o>) -> bool {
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
