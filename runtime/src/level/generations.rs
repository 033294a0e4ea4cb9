//! Tells apart the objects that have used one slot of a pool.

use super::{Argument, Shared};
use alloc::vec::Vec;

/// For each object of the tables, how often it has been added or removed. So a slot is in use while its count is odd.
///
/// Objects outside pools stay at zero. A clone is only a handle, and keeps the counts that it was made with.
#[derive(Clone, Debug, Default)]
pub(crate) struct Generations(Option<Shared<Vec<u32>>>);

impl Generations {
    pub const NONE: Self = Self(None);

    #[inline]
    pub fn as_slice(&self) -> &[u32] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub fn of(&self, object: u32) -> u32 {
        self.as_slice().get(object as usize).copied().unwrap_or(0)
    }

    /// The object that is in a slot now.
    pub fn current(&self, object: u32) -> Argument {
        Argument { object, generation: self.of(object) }
    }

    #[inline]
    pub fn is_current(&self, argument: Argument) -> bool {
        self.of(argument.object) == argument.generation
    }

    pub fn is_in_use(&self, slot: u32) -> bool {
        self.of(slot) % 2 == 1
    }

    pub fn set(&mut self, object: u32, generation: u32) {
        let counts = Shared::make_mut(self.0.get_or_insert_default());
        counts.resize(counts.len().max(object as usize + 1), 0);
        counts[object as usize] = generation;
    }

    /// Whether both are handles to the same counts.
    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        self.0.as_ref().map(Shared::as_ptr) == other.0.as_ref().map(Shared::as_ptr)
    }
}

impl PartialEq for Generations {
    fn eq(&self, other: &Self) -> bool {
        let objects = self.as_slice().len().max(other.as_slice().len()) as u32;
        (0..objects).all(|object| self.of(object) == other.of(object))
    }
}

impl Eq for Generations {}
