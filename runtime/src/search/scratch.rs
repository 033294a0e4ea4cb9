//! Vectors that are reused between searches, and what they weigh.

use crate::engine::Decoder;
use alloc::{collections::BinaryHeap, vec::Vec};

/// Refills a vector with `len` copies of `value`, without growing it by more than it needs.
#[inline]
pub(super) fn reset<T: Clone>(vector: &mut Vec<T>, len: usize, value: T) {
    vector.clear();
    vector.reserve_exact(len);
    vector.resize(len, value);
}

/// Refills a vector with a copy of `items`.
#[inline]
pub(super) fn copy<T: Copy>(vector: &mut Vec<T>, items: &[T]) {
    vector.clear();
    vector.reserve_exact(items.len());
    vector.extend_from_slice(items);
}

/// Makes a vector at least `len` long. What it holds is left as it is, so the user must be able to tell stale entries.
#[inline]
pub(super) fn ensure<T: Clone + Default>(vector: &mut Vec<T>, len: usize) {
    if vector.len() < len {
        vector.reserve_exact(len - vector.len());
        vector.resize(len, T::default());
    }
}

/// The most that a vector holds once it has grown to `len` items of `T` by pushing.
pub(super) fn grown<T>(len: usize) -> usize {
    len.next_power_of_two().saturating_mul(size_of::<T>())
}

/// Holds memory on the heap.
pub(super) trait Weigh {
    fn bytes(&self) -> usize;
}

impl<T> Weigh for Vec<T> {
    fn bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }
}

impl<T> Weigh for BinaryHeap<T> {
    fn bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }
}

impl Weigh for Decoder {
    fn bytes(&self) -> usize {
        Decoder::bytes(self)
    }
}

/// Weighs a struct by the listed fields.
macro_rules! weigh {
    ($name:ident: $($field:ident),*) => {
        impl $crate::search::scratch::Weigh for $name {
            fn bytes(&self) -> usize {
                0 $(+ $crate::search::scratch::Weigh::bytes(&self.$field))*
            }
        }
    };
}
pub(super) use weigh;
