//! The parts of a save, and their checksum.

use alloc::{string::String, vec::Vec};
use core::time::Duration;

pub(super) fn checksum<const N: usize>(parts: [&dyn Digest; N]) -> u32 {
    let mut sum = 0x811c_9dc5;
    parts.into_iter().for_each(|part| part.digest(&mut sum));
    sum
}

/// FNV-1a. `Hash` would not do: what it feeds a hasher may differ between platforms and Rust releases.
pub(super) trait Digest {
    fn digest(&self, sum: &mut u32);
}

impl Digest for u8 {
    fn digest(&self, sum: &mut u32) {
        *sum = (*sum ^ u32::from(*self)).wrapping_mul(0x0100_0193);
    }
}

impl Digest for () {
    fn digest(&self, _sum: &mut u32) {}
}

impl Digest for bool {
    fn digest(&self, sum: &mut u32) {
        u8::from(*self).digest(sum);
    }
}

macro_rules! digest_numbers {
    ($($number:ty),*) => {$(
        impl Digest for $number {
            fn digest(&self, sum: &mut u32) {
                self.to_le_bytes().iter().for_each(|byte| byte.digest(sum));
            }
        }
    )*};
}
digest_numbers!(i32, u32, u64, u128);

impl Digest for Duration {
    fn digest(&self, sum: &mut u32) {
        self.as_nanos().digest(sum);
    }
}

impl<T: Digest> Digest for [T] {
    fn digest(&self, sum: &mut u32) {
        (self.len() as u32).digest(sum);
        self.iter().for_each(|item| item.digest(sum));
    }
}

impl<T: Digest> Digest for Vec<T> {
    fn digest(&self, sum: &mut u32) {
        self.as_slice().digest(sum);
    }
}

impl<T: Digest> Digest for Option<T> {
    fn digest(&self, sum: &mut u32) {
        self.as_slice().digest(sum);
    }
}

impl<A: Digest, B: Digest> Digest for (A, B) {
    fn digest(&self, sum: &mut u32) {
        self.0.digest(sum);
        self.1.digest(sum);
    }
}

impl Digest for String {
    fn digest(&self, sum: &mut u32) {
        self.as_bytes().digest(sum);
    }
}

/// Declares a part of a save, all of whose fields count towards the checksum.
macro_rules! record {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub(super) struct $name {
            $($(#[$field_doc])* pub $field: $ty,)*
        }

        impl $crate::save::digest::Digest for $name {
            fn digest(&self, sum: &mut u32) {
                $($crate::save::digest::Digest::digest(&self.$field, sum);)*
            }
        }
    };
}
pub(super) use record;

/// Saves a private enum as its place in `all`. Add to such a list only at its end.
pub(super) fn code<T: PartialEq>(all: &[T], value: T) -> u8 {
    all.iter().take_while(|other| **other != value).count() as u8
}

/// Undoes [`code`]. The first stands in for one that is unknown.
pub(super) fn decode<T: Copy>(all: &[T], code: u8) -> T {
    all.get(usize::from(code)).copied().unwrap_or(all[0])
}
