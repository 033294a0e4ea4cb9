//! The vector of scratch memory.
//!
//! The solvers index and refill vectors in over a thousand places. With a plain `Vec`, each index brings 48 bytes that name its line
//! for a panic, and each refill an unrolled loop. Those came to a fifth of a planner.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut, Index, IndexMut};
use core::slice::{self, SliceIndex};

/// A `Vec` whose common uses take little code.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct List<T>(Vec<T>);

impl<T> List<T> {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        self.0.push(item);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline(never)]
    pub fn reserve_exact(&mut self, more: usize) {
        self.0.reserve_exact(more);
    }
}

impl<T: Clone> List<T> {
    /// Refills it with `len` copies of `value`, without growing it by more than it needs.
    #[inline(never)]
    pub fn reset(&mut self, len: usize, value: T) {
        self.0.clear();
        self.0.reserve_exact(len);
        self.0.resize(len, value);
    }

    /// Refills it with a copy of `items`.
    #[inline(never)]
    pub fn assign(&mut self, items: &[T]) {
        self.0.clear();
        self.0.reserve_exact(items.len());
        self.0.extend_from_slice(items);
    }

    /// Makes it at least `len` long. What it holds is left as it is, so the user must be able to tell stale entries.
    #[inline(never)]
    pub fn ensure(&mut self, len: usize)
    where
        T: Default,
    {
        if self.0.len() < len {
            self.0.reserve_exact(len - self.0.len());
            self.0.resize(len, T::default());
        }
    }

    #[inline(never)]
    pub fn resize(&mut self, len: usize, value: T) {
        self.0.resize(len, value);
    }

    #[inline(never)]
    pub fn extend_from_slice(&mut self, items: &[T]) {
        self.0.extend_from_slice(items);
    }
}

impl<T: Clone> Clone for List<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    /// Unlike the derived one, it keeps the memory.
    #[inline(never)]
    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Deref for List<T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for List<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<T, I: SliceIndex<[T]>> Index<I> for List<T> {
    type Output = I::Output;

    #[inline(always)]
    fn index(&self, index: I) -> &I::Output {
        if cfg!(debug_assertions) {
            return &self.0[index];
        }
        self.0.get(index).unwrap_or_else(|| out_of_range())
    }
}

impl<T, I: SliceIndex<[T]>> IndexMut<I> for List<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        if cfg!(debug_assertions) {
            return &mut self.0[index];
        }
        self.0.get_mut(index).unwrap_or_else(|| out_of_range())
    }
}

impl<'a, T> IntoIterator for &'a List<T> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut List<T> {
    type Item = &'a mut T;
    type IntoIter = slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter_mut()
    }
}

#[cold]
#[inline(never)]
fn out_of_range() -> ! {
    panic!("an index is out of range, which is a bug in bitplan; a debug build names the line")
}
