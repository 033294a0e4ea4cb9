//! A tree's state under serde.

use super::shape::Shape;
use super::validate::is_valid;
use super::view::View;
use crate::random::combine;
use alloc::vec::Vec;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Raise it whenever the layout of a state, or the meaning of its bytes, changes.
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Tree", deny_unknown_fields)]
struct Save<State> {
    version: u32,
    shape: u64,
    state: State,
    checksum: u64,
}

/// Writes a state.
pub fn save<S: Serializer>(shape: &Shape, state: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    let shape = portable(shape.fingerprint);
    Save { version: VERSION, shape, state, checksum: checksum(shape, state) }.serialize(serializer)
}

/// Reads a state.
///
/// # Errors
/// If the save has another format version, is damaged, or comes from a tree of another shape.
pub fn restore<'de, D: Deserializer<'de>, const SIZE: usize>(
    shape: &'static Shape,
    deserializer: D,
) -> Result<[u8; SIZE], D::Error> {
    let save = Save::<Vec<u8>>::deserialize(deserializer)?;
    let name = shape.name;
    let refuse = |cause: &str| {
        D::Error::custom(format_args!("the save of tree `{name}` {cause}; start afresh with `{name}::new`"))
    };
    if save.version != VERSION {
        return Err(refuse(&alloc::format!("has format version {}, not {VERSION}", save.version)));
    }
    if save.checksum != checksum(save.shape, &save.state) {
        return Err(refuse("is damaged"));
    }
    if save.shape != portable(shape.fingerprint) {
        return Err(refuse("comes from a tree of another shape"));
    }
    <[u8; SIZE]>::try_from(save.state)
        .ok()
        .filter(|state| is_valid(View::root(shape, state)))
        .ok_or_else(|| refuse("is damaged"))
}

fn checksum(shape: u64, state: &[u8]) -> u64 {
    portable(state.iter().fold(shape, |sum, &byte| combine(sum, byte.into())))
}

/// Cuts a hash to 53 bits, which survive formats and tools that hold every number as an `f64` or `i64`.
fn portable(hash: u64) -> u64 {
    hash >> 11
}
