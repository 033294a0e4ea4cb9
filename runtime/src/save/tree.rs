//! A tree's save that a patch cannot spoil.

use super::{Lost, LostKind, Restored};
use crate::tree::__private::Tree;
use crate::tree::save::Save;
use alloc::vec::Vec;
use serde::{Deserialize, Deserializer, Serialize, de::Error};

/// A tree in the form that is written and read. Deserializing refuses a damaged one.
///
/// A tree is `Deserialize` itself, but fails if it has changed since the save, and takes the game's whole save with it.
/// This reads the same bytes whatever the tree has become.
///
/// ```
/// use bitplan::save::SavedTree;
/// use core::time::Duration;
///
/// bitplan::behavior! {
///     tree Nap(_npc: ()) { wait(Duration::from_secs(2)); }
///     tree LongerNap(_npc: ()) { wait(Duration::from_secs(3)); }
/// }
///
/// let mut tree = Nap::new(0);
/// tree.tick((), Duration::ZERO);
/// let saved = SavedTree::new(&tree);
/// assert!(saved.restore::<Nap>(0).value.is_running());
///
/// let patched = saved.restore::<LongerNap>(0);
/// assert!(!patched.value.is_running());
/// assert_eq!(patched.lost[0].to_string(), "the tree `LongerNap` has changed, and starts afresh");
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedTree(#[serde(deserialize_with = "intact")] Save<Vec<u8>>);

fn intact<'de, F: Deserializer<'de>>(format: F) -> Result<Save<Vec<u8>>, F::Error> {
    let save = Save::deserialize(format)?;
    match save.fault() {
        Some(fault) => Err(F::Error::custom(format_args!("the save of a tree {fault}; load another"))),
        None => Ok(save),
    }
}

impl SavedTree {
    /// All the state of a tree that [`behavior!`](crate::behavior) declared.
    pub fn new<T: Tree + Clone>(tree: &T) -> Self {
        Self(Save::new(T::SHAPE, tree.clone().state().to_vec()))
    }

    /// The saved tree. If it or one of its subtrees has changed, it is `T::new(seed)`, and is listed as lost.
    pub fn restore<T: Tree>(&self, seed: u64) -> Restored<T> {
        let (mut value, mut lost) = (T::fresh(seed), Vec::new());
        match self.0.state_for(T::SHAPE) {
            Ok(state) => value.state().copy_from_slice(&state),
            Err(_) => lost.push(Lost { kind: LostKind::Tree, name: T::SHAPE.name.into() }),
        }
        Restored { value, lost }
    }
}
