//! A tree's state under serde.

use super::memory::Memory;
use super::shape::Shape;
use super::validate::is_valid;
use super::view::View;
use crate::random::combine;
use alloc::{string::String, vec::Vec};
use core::iter;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Raise it whenever the layout of a state, or the meaning of its bytes, changes.
const VERSION: u32 = 2;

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
        Self { version: VERSION, shape, checksum: checksum(VERSION, shape, state.as_ref()), state }
    }

    /// What makes it unfit for any tree.
    pub fn fault(&self) -> Option<String> {
        if !(1..=VERSION).contains(&self.version) {
            return Some(alloc::format!("has format version {}, not 1 to {VERSION}", self.version));
        }
        (self.checksum != checksum(self.version, self.shape, self.state.as_ref()))
            .then(|| "is damaged".into())
    }

    /// Its state, or why that is not one of this tree's.
    pub fn state_for(&self, shape: &'static Shape) -> Result<Vec<u8>, &'static str> {
        let mut state = self.state.as_ref().to_vec();
        if self.shape != portable(shape.fingerprint) {
            return Err("comes from a tree of another shape");
        }
        if state.len() != shape.size {
            return Err("is damaged");
        }
        if self.version == 1 {
            upgrade(shape, &mut state);
        }
        is_valid(View::root(shape, &state)).then_some(state).ok_or("is damaged")
    }
}

/// In version 1, the flag of a child of `priority` said that it was a guard whose condition had held. Other children had none,
/// and were never gone back to.
fn upgrade(shape: &Shape, state: &mut [u8]) {
    for (index, node) in shape.nodes.iter().enumerate() {
        let Memory::Priority { cursor, rests } = node.memory else { continue };
        let running = cursor.get(state);
        let inside = |child: usize| (child < node.end).then_some(child);
        let children = iter::successors(inside(index + 1), |child| inside(shape.nodes[*child].end));
        for ((child, number), flag) in children.zip(1..=running).zip(&mut state[rests..]) {
            if number == running {
                *flag = 0;
            } else if !matches!(shape.nodes[child].memory, Memory::Guard) {
                *flag = 1;
            }
        }
    }
    for (index, subtree) in shape.subtrees.iter().enumerate() {
        upgrade(subtree, &mut state[shape.subtree_offset(index)..]);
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
    state.copy_from_slice(&save.state_for(shape).map_err(refuse)?);
    Ok(state)
}

/// It covers the version, so that damage cannot turn one that is known into another.
fn checksum(version: u32, shape: u64, state: &[u8]) -> u64 {
    portable(state.iter().fold(shape ^ u64::from(version - 1) << 56, |sum, &byte| combine(sum, byte.into())))
}

/// Cuts a hash to 53 bits, which survive formats and tools that hold every number as an `f64` or `i64`.
fn portable(hash: u64) -> u64 {
    hash >> 11
}
