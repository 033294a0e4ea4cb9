//! A part that most agents or games never need.

use alloc::boxed::Box;
use core::mem::ManuallyDrop;
use core::ops::{Deref, DerefMut};

/// It takes one word until it is first written, and then keeps its memory.
///
/// The value is dropped through a pointer that only [`make`](Self::make) names. So a game that never makes one links neither
/// its constructor nor its destructor, and any other links them once.
pub(crate) struct Lazy<T>(Option<ManuallyDrop<Box<Made<T>>>>);

struct Made<T> {
    value: T,
    drop: fn(Box<Self>),
}

impl<T> Lazy<T> {
    pub const NONE: Self = Self(None);

    pub fn new(value: T) -> Self {
        Self(Some(ManuallyDrop::new(Box::new(Made { value, drop }))))
    }

    #[inline]
    pub fn is_made(&self) -> bool {
        self.0.is_some()
    }

    /// Moves the value out, if there is one.
    #[inline]
    pub fn take(&mut self) -> Option<Self> {
        self.0.take().map(|made| Self(Some(made)))
    }

    #[inline]
    pub fn get(&self) -> Option<&T> {
        self.0.as_ref().map(|made| &made.value)
    }

    #[inline]
    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.0.as_mut().map(|made| &mut made.value)
    }
}

impl<T: Default> Lazy<T> {
    pub fn made() -> Self {
        Self(Some(Self::allocate()))
    }

    #[inline]
    pub fn make(&mut self) -> &mut T {
        &mut self.0.get_or_insert_with(Self::allocate).value
    }

    #[cold]
    #[inline(never)]
    fn allocate() -> ManuallyDrop<Box<Made<T>>> {
        ManuallyDrop::new(Box::new(Made { value: T::default(), drop }))
    }
}

/// For code that runs only once the value has been made.
impl<T> Deref for Lazy<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.get().unwrap_or_else(|| unmade())
    }
}

impl<T> DerefMut for Lazy<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.get_mut().unwrap_or_else(|| unmade())
    }
}

#[cold]
fn unmade() -> ! {
    unreachable!("a part is used only once it has been made")
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self::NONE
    }
}

impl<T: Clone> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        self.get().cloned().map_or(Self::NONE, Self::new)
    }
}

impl<T> Drop for Lazy<T> {
    #[inline]
    fn drop(&mut self) {
        if let Some(made) = self.0.take().map(ManuallyDrop::into_inner) {
            (made.drop)(made);
        }
    }
}

#[cfg(feature = "serde")]
impl<T: crate::image::Image> crate::image::Image for Lazy<T> {
    fn write(&self, image: &mut alloc::vec::Vec<u32>) {
        crate::image::write_all(self.get().into_iter(), image);
    }

    fn read(image: &mut crate::image::Reader<'_>) -> Option<Self> {
        Some(Option::read(image)?.map_or(Self::NONE, Self::new))
    }
}

#[cfg(test)]
mod tests {
    use super::Lazy;
    use alloc::rc::Rc;

    #[test]
    fn a_value_is_dropped_once_with_each_owner() {
        let mut lazy = Lazy::<Rc<()>>::NONE;
        assert!(lazy.clone().get().is_none());
        let count = Rc::downgrade(lazy.make());
        let copy = lazy.clone();
        assert_eq!(count.strong_count(), 2);
        drop(lazy);
        assert_eq!(count.strong_count(), 1);
        drop(copy);
        assert_eq!(count.strong_count(), 0);
    }
}
