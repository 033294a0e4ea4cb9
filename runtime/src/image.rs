//! An exact copy of a value as plain numbers.
//!
//! A save holds names, so that it outlives a patch. Beside them it holds an image of all that was worked out in the
//! level's tables. With the same tables and the same layout, a loaded game then goes on as if it had not been saved.

use crate::level::{Argument, RawInstance};
use alloc::collections::VecDeque;
use alloc::{boxed::Box, vec::Vec};
use bitplan_tables::model::{Comparison, ObjectId, Value};
use bitplan_tables::{FieldId, Literal, MethodId, OperatorId, StepId};
use core::{slice, time::Duration};
use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

/// Raise it whenever the image of any type changes. An image with another layout is passed over.
pub(crate) const LAYOUT: u64 = 3;

pub(crate) type Reader<'a> = slice::Iter<'a, u32>;

pub(crate) trait Image: Sized {
    fn write(&self, image: &mut Vec<u32>);

    /// `None` if the numbers are no image of this type.
    fn read(image: &mut Reader<'_>) -> Option<Self>;
}

/// Implements [`Image`] for a struct by its fields, or for an enum without fields by its variants.
/// Fields that follow a semicolon are left out, and read as their defaults.
macro_rules! image {
    (enum $name:ty: $($variant:ident),*) => {
        impl $crate::image::Image for $name {
            fn write(&self, image: &mut alloc::vec::Vec<u32>) {
                let is_other = |variant: &&Self| *variant != self;
                match self { $(Self::$variant)|* => {} }
                image.push([$(Self::$variant),*].iter().take_while(is_other).count() as u32);
            }

            fn read(image: &mut $crate::image::Reader<'_>) -> Option<Self> {
                [$(Self::$variant),*].get(*image.next()? as usize).copied()
            }
        }
    };
    ($name:ty: $($field:tt),* $(; $($skipped:ident),*)?) => {
        impl $crate::image::Image for $name {
            fn write(&self, image: &mut alloc::vec::Vec<u32>) {
                $($crate::image::Image::write(&self.$field, image);)*
            }

            fn read(image: &mut $crate::image::Reader<'_>) -> Option<Self> {
                Some(Self { $($field: $crate::image::Image::read(image)?,)* $($($skipped: Default::default(),)*)? })
            }
        }
    };
}
pub(crate) use image;

/// Implements [`Image`] through a conversion to and from another type.
macro_rules! converted {
    ($($name:ty as $other:ty: $to:expr, $from:expr;)*) => {$(
        impl Image for $name {
            fn write(&self, image: &mut Vec<u32>) {
                let convert: fn(&Self) -> $other = $to;
                convert(self).write(image);
            }

            fn read(image: &mut Reader<'_>) -> Option<Self> {
                <$other>::read(image).map($from)
            }
        }
    )*};
}

impl Image for u32 {
    fn write(&self, image: &mut Vec<u32>) {
        image.push(*self);
    }

    fn read(image: &mut Reader<'_>) -> Option<Self> {
        image.next().copied()
    }
}

converted! {
    bool as u32: |value| u32::from(*value), |number| number != 0;
    u16 as u32: |value| u32::from(*value), |number| number as u16;
    usize as u32: |value| *value as u32, |number| number as usize;
    f32 as u32: |value| value.to_bits(), f32::from_bits;
    u64 as (u32, u32): |value| (*value as u32, (value >> 32) as u32), |(low, high)| u64::from(high) << 32 | u64::from(low);
    i64 as u64: |value| *value as u64, |number| number as i64;
    u128 as (u64, u64): |value| (*value as u64, (value >> 64) as u64), |(low, high)| u128::from(high) << 64 | u128::from(low);
    Duration as (u64, u32): |time| (time.as_secs(), time.subsec_nanos()), |(secs, nanos)| Duration::new(secs, nanos % 1_000_000_000);
    Box<[u64]> as Vec<u64>: |words| words.to_vec(), Vec::into_boxed_slice;
    FixedBitSet as (usize, Vec<usize>): |set| (set.len(), set.ones().collect()), |(length, ones)| {
        let mut set: FixedBitSet = ones.into_iter().collect();
        set.grow(length);
        set
    };
    SmallVec<[Argument; 3]> as Vec<Argument>: |arguments| arguments.to_vec(), SmallVec::from_vec;
}

image!(OperatorId: 0);
image!(FieldId: 0);
image!(MethodId: 0);
image!(StepId: 0);
image!(Literal: 0);
image!(ObjectId: 0);
image!(Argument: object, generation);
image!(RawInstance: declaration, arguments);
image!(enum Comparison: Less, AtMost, Equal, Unequal, AtLeast, Greater);

impl Image for Value {
    fn write(&self, image: &mut Vec<u32>) {
        match *self {
            Self::Bool(value) => (0u32, value).write(image),
            Self::Integer(value) => (1u32, value as u32).write(image),
            Self::Object(object) => (2u32, object).write(image),
        }
    }

    fn read(image: &mut Reader<'_>) -> Option<Self> {
        match u32::read(image)? {
            0 => Image::read(image).map(Self::Bool),
            1 => u32::read(image).map(|number| Self::Integer(number as i32)),
            _ => Image::read(image).map(Self::Object),
        }
    }
}

impl<A: Image, B: Image> Image for (A, B) {
    fn write(&self, image: &mut Vec<u32>) {
        self.0.write(image);
        self.1.write(image);
    }

    fn read(image: &mut Reader<'_>) -> Option<Self> {
        Some((A::read(image)?, B::read(image)?))
    }
}

impl<A: Image, B: Image, C: Image> Image for (A, B, C) {
    fn write(&self, image: &mut Vec<u32>) {
        self.0.write(image);
        self.1.write(image);
        self.2.write(image);
    }

    fn read(image: &mut Reader<'_>) -> Option<Self> {
        Some((A::read(image)?, B::read(image)?, C::read(image)?))
    }
}

impl<T: Image> Image for Option<T> {
    fn write(&self, image: &mut Vec<u32>) {
        write_all(self.iter(), image);
    }

    fn read(image: &mut Reader<'_>) -> Option<Self> {
        if bool::read(image)? { T::read(image).map(Some) } else { Some(None) }
    }
}

impl<T: Image> Image for Box<T> {
    fn write(&self, image: &mut Vec<u32>) {
        T::write(self, image);
    }

    fn read(image: &mut Reader<'_>) -> Option<Self> {
        T::read(image).map(Box::new)
    }
}

impl<T: Image> Image for Vec<T> {
    fn write(&self, image: &mut Vec<u32>) {
        write_all(self.iter(), image);
    }

    fn read(image: &mut Reader<'_>) -> Option<Self> {
        (0..u32::read(image)?).map(|_| T::read(image)).collect()
    }
}

impl<T: Image> Image for VecDeque<T> {
    fn write(&self, image: &mut Vec<u32>) {
        write_all(self.iter(), image);
    }

    fn read(image: &mut Reader<'_>) -> Option<Self> {
        Vec::read(image).map(Self::from)
    }
}

pub(crate) fn write_all<'a, T: Image + 'a>(
    items: impl ExactSizeIterator<Item = &'a T>,
    image: &mut Vec<u32>,
) {
    items.len().write(image);
    items.for_each(|item| item.write(image));
}
