//! A part that most agents never need.

use alloc::boxed::Box;

/// It takes one word until it is first written, and then keeps its memory.
#[derive(Clone, Default)]
pub(super) struct Lazy<T>(Option<Box<T>>);

impl<T: Default> Lazy<T> {
    #[inline]
    pub fn get(&self) -> Option<&T> {
        self.0.as_deref()
    }

    #[inline]
    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.0.as_deref_mut()
    }

    pub fn make(&mut self) -> &mut T {
        self.0.get_or_insert_default()
    }
}

#[cfg(feature = "serde")]
crate::image::image!(Lazy<super::Extras>: 0);
