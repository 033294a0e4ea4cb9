//! What surrounds every save: its format version and a checksum.

use alloc::{string::String, vec::Vec};
use core::time::Duration;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Envelope<T> {
    /// It comes first, so that a newer save is refused before its contents are misread.
    #[serde(deserialize_with = "known_version")]
    version: u32,
    pub contents: T,
    checksum: u32,
}

fn known_version<'de, F: Deserializer<'de>>(format: F) -> Result<u32, F::Error> {
    match u32::deserialize(format)? {
        VERSION => Ok(VERSION),
        other => Err(F::Error::custom(format_args!(
            "the save has format version {other}, and this bitplan reads version {VERSION}; \
             load it with the release that wrote it"
        ))),
    }
}

impl<T: Digest> Envelope<T> {
    pub fn seal(contents: T) -> Self {
        Self { version: VERSION, checksum: checksum(&contents), contents }
    }

    pub fn open<'de, F: Deserializer<'de>>(format: F) -> Result<Self, F::Error>
    where
        T: Deserialize<'de>,
    {
        let envelope = Self::deserialize(format)?;
        if envelope.checksum != checksum(&envelope.contents) {
            return Err(F::Error::custom("the save is damaged: its checksum does not match; load another"));
        }
        Ok(envelope)
    }
}

fn checksum(contents: &impl Digest) -> u32 {
    let mut sum = 0x811c_9dc5;
    contents.digest(&mut sum);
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

        impl $crate::save::envelope::Digest for $name {
            fn digest(&self, sum: &mut u32) {
                $($crate::save::envelope::Digest::digest(&self.$field, sum);)*
            }
        }
    };
}
pub(super) use record;
