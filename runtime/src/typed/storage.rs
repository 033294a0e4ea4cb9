//! Who holds a level's bytes.

use bitplan_tables::Tables;

/// A cheap handle to tables. Two are equal if they are the same bytes in memory.
/// Every agent and state holds one, so its pointers are thin.
#[derive(Clone)]
pub(crate) enum Storage {
    Static(&'static &'static [u8]),
    #[cfg(feature = "load")]
    Shared(alloc::sync::Arc<alloc::vec::Vec<u8>>),
}

impl Storage {
    #[inline]
    pub(crate) fn tables(&self) -> Tables<'_> {
        Tables::new(match self {
            Self::Static(bytes) => bytes,
            #[cfg(feature = "load")]
            Self::Shared(bytes) => bytes,
        })
    }
}

impl PartialEq for Storage {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self.tables().bytes(), other.tables().bytes())
    }
}

impl Eq for Storage {}
