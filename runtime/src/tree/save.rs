//! A tree's state under serde.

use super::shape::Shape;
use super::validate::is_valid;
use super::view::View;
use crate::random::combine;
use alloc::{string::String, vec::Vec};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Raise it whenever the layout of a state, or the meaning of its bytes, changes.
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Tree", deny_unknown_fields)]
pub(crate) struct Save<State> {
    version: u32,
    shape: u64,
    state: State,
    checksum: u64,
}

impl<State: AsRef<[u8]>> Save<State> {
    pub fn new(shape: &Shape, state: State) -> Self {
        let shape = portable(shape.fingerprint);
        Self { version: VERSION, shape, checksum: checksum(shape, state.as_ref()), state }
    }

    /// What makes it unfit for any tree.
    pub fn fault(&self) -> Option<String> {
        if self.version != VERSION {
            return Some(alloc::format!("has format version {}, not {VERSION}", self.version));
        }
        (self.checksum != checksum(self.shape, self.state.as_ref())).then(|| "is damaged".into())
    }

    /// Its state, or why that is not one of this tree's.
    pub fn state_for(&self, shape: &'static Shape) -> Result<&[u8], &'static str> {
        let state = self.state.as_ref();
        if self.shape != portable(shape.fingerprint) {
            return Err("comes from a tree of another shape");
        }
        (state.len() == shape.size && is_valid(View::root(shape, state))).then_some(state).ok_or("is damaged")
    }
}

/// Writes a state.
pub fn save<S: Serializer>(shape: &Shape, state: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    Save::new(shape, state).serialize(serializer)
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
    if let Some(fault) = save.fault() {
        return Err(refuse(&fault));
    }
    let mut state = [0; SIZE];
    state.copy_from_slice(save.state_for(shape).map_err(refuse)?);
    Ok(state)
}

fn checksum(shape: u64, state: &[u8]) -> u64 {
    portable(state.iter().fold(shape, |sum, &byte| combine(sum, byte.into())))
}

/// Cuts a hash to 53 bits, which survive formats and tools that hold every number as an `f64` or `i64`.
fn portable(hash: u64) -> u64 {
    hash >> 11
}
