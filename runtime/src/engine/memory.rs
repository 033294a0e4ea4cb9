//! What scratch memory holds, and what it counts for toward the cap.
//!
//! [`Weigh`] is what is allocated, which earlier searches have a part in. So the cap is judged by [`Stored`] sizes of what one search
//! has put in its lists. Those are fixed numbers, since the real ones differ between platforms, and plans would then differ too.

use crate::list::List;
use alloc::{collections::BinaryHeap, vec::Vec};
use bitplan_tables::OperatorId;

/// An item of a list that counts toward the cap.
pub(crate) trait Stored {
    /// No platform takes more for one.
    const BYTES: usize;
}

/// Gives types their [`Stored`] sizes. The build fails if one takes more.
macro_rules! stored {
    ($($name:ty = $bytes:literal),*) => {$(
        impl $crate::engine::memory::Stored for $name {
            const BYTES: usize = $bytes;
        }
        const _: () = assert!(size_of::<$name>() <= $bytes);
    )*};
}
pub(crate) use stored;

stored!(u8 = 1, u32 = 4, u64 = 8, u128 = 16, OperatorId = 4);

/// What these items count for.
pub(crate) fn bytes_of<T: Stored>(items: &[T]) -> usize {
    items.len() * T::BYTES
}

/// The most that a vector holds once it has grown to `len` items of `T` by pushing.
#[inline(never)]
pub(crate) fn grown<T: Stored>(len: usize) -> usize {
    len.next_power_of_two().saturating_mul(T::BYTES)
}

/// Holds memory on the heap.
pub(crate) trait Weigh {
    fn bytes(&self) -> usize;
}

impl<T> Weigh for Vec<T> {
    fn bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }
}

impl<T> Weigh for List<T> {
    fn bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }
}

impl<T> Weigh for BinaryHeap<T> {
    fn bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }
}

impl<T: Weigh, const N: usize> Weigh for [T; N] {
    fn bytes(&self) -> usize {
        self.iter().map(T::bytes).sum()
    }
}

/// Weighs a struct by the listed fields.
macro_rules! weigh {
    ($name:ident $(<$flag:ident>)?: $($field:ident),*) => {
        impl$(<const $flag: bool>)? $crate::engine::memory::Weigh for $name$(<$flag>)? {
            fn bytes(&self) -> usize {
                0 $(+ $crate::engine::memory::Weigh::bytes(&self.$field))*
            }
        }
    };
}
pub(crate) use weigh;
