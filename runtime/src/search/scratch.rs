//! Vectors that are reused between searches.

pub(super) use crate::engine::memory::{Stored, Weigh, bytes_of, grown, stored, weigh};
use alloc::vec::Vec;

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
