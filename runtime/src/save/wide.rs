//! 64-bit numbers that outlast JavaScript, which holds 53 bits, and TOML, which holds 63.
//!
//! Mark a `u64` or a `Duration` with `#[serde(with = "super::wide")]`, and an `Option` of one with `default` too. A text format
//! then gets a string of digits for a number that a double would round. All else is written as serde writes it, and the
//! checksum is of the value, so either form opens.

use core::{fmt, time::Duration};
use serde::de::{Error, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const LARGEST_SAFE: u64 = (1 << 53) - 1;

pub(super) fn serialize<T: Wide, F: Serializer>(value: &T, format: F) -> Result<F::Ok, F::Error> {
    value.written().serialize(format)
}

pub(super) fn deserialize<'de, T: Wide, F: Deserializer<'de>>(format: F) -> Result<T, F::Error> {
    T::Written::deserialize(format).map(T::read)
}

/// A value that holds a 64-bit number.
pub(super) trait Wide {
    type Written: Serialize + for<'de> Deserialize<'de>;

    fn written(&self) -> Self::Written;
    fn read(written: Self::Written) -> Self;
}

impl Wide for u64 {
    type Written = Number;

    fn written(&self) -> Number {
        Number(*self)
    }

    fn read(written: Number) -> Self {
        written.0
    }
}

impl Wide for Duration {
    type Written = Time;

    fn written(&self) -> Time {
        Time { secs: Number(self.as_secs()), nanos: self.subsec_nanos() }
    }

    fn read(Time { secs, nanos }: Time) -> Self {
        Self::from_secs(secs.0).saturating_add(Self::from_nanos(nanos.into()))
    }
}

impl<T: Wide> Wide for Option<T> {
    type Written = Option<T::Written>;

    fn written(&self) -> Self::Written {
        self.as_ref().map(T::written)
    }

    fn read(written: Self::Written) -> Self {
        written.map(T::read)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Duration")]
pub(super) struct Time {
    secs: Number,
    nanos: u32,
}

pub(super) struct Number(u64);

impl Serialize for Number {
    fn serialize<F: Serializer>(&self, format: F) -> Result<F::Ok, F::Error> {
        if format.is_human_readable() && self.0 > LARGEST_SAFE {
            format.collect_str(&self.0)
        } else {
            format.serialize_u64(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<F: Deserializer<'de>>(format: F) -> Result<Self, F::Error> {
        if format.is_human_readable() {
            format.deserialize_any(EitherForm).map(Self)
        } else {
            u64::deserialize(format).map(Self)
        }
    }
}

struct EitherForm;

impl Visitor<'_> for EitherForm {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number, or a string of its digits")
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<u64, E> {
        Ok(number)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<u64, E> {
        number.try_into().map_err(|_| E::invalid_value(Unexpected::Signed(number), &self))
    }

    fn visit_str<E: Error>(self, digits: &str) -> Result<u64, E> {
        digits.parse().map_err(|_| E::invalid_value(Unexpected::Str(digits), &self))
    }
}
