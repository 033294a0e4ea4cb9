//! Who holds a level's bytes.

#[cfg(feature = "load")]
use super::Migration;
use super::names_of;
#[cfg(feature = "load")]
use alloc::{sync::Arc, sync::Weak, vec::Vec};
use bitplan_tables::Tables;

/// A cheap handle to tables. Two are equal if they are the same bytes in memory.
/// Every agent and state holds one, so its pointers are thin.
#[derive(Clone)]
pub(crate) enum Storage {
    Static(&'static &'static [u8]),
    #[cfg(feature = "load")]
    Shared(Arc<Made>),
}

/// A level that was made in play.
#[cfg(feature = "load")]
pub(crate) struct Made {
    pub bytes: Vec<u8>,
    pub migration: Option<Migration>,
}

/// Tells one level from all others, and does not keep its tables in memory.
#[cfg(feature = "load")]
pub(crate) enum Identity {
    Static(&'static [u8]),
    Shared(Weak<Made>),
}

impl Storage {
    #[inline(always)]
    pub(crate) fn tables(&self) -> Tables<'_> {
        Tables::new(match self {
            Self::Static(bytes) => bytes,
            #[cfg(feature = "load")]
            Self::Shared(made) => &made.bytes,
        })
    }

    /// Whether one level is the other ground again: it has the same name, and each id that both know names the same object.
    pub(crate) fn is_related_to(&self, other: &Self) -> bool {
        #[cfg(feature = "load")]
        if other.migration_from(self).is_some() {
            return true;
        }
        let (own, others) = (names_of(self.tables()), names_of(other.tables()));
        let agrees = |(id, name)| others.name_of(id).is_none_or(|other| other == name);
        self == other || own.level.get(0) == others.level.get(0) && own.objects().all(agrees)
    }

    #[cfg(feature = "load")]
    pub(super) fn identity(&self) -> Identity {
        match self {
            Self::Static(bytes) => Identity::Static(bytes),
            Self::Shared(made) => Identity::Shared(Arc::downgrade(made)),
        }
    }

    /// How states come over from `source`, if these tables were ground from it.
    #[cfg(feature = "load")]
    #[inline]
    pub(crate) fn migration_from(&self, source: &Self) -> Option<&Migration> {
        let Self::Shared(made) = self else { return None };
        made.migration.as_ref().filter(|migration| match (&migration.source, source) {
            (Identity::Static(own), Self::Static(bytes)) => core::ptr::eq(*own, **bytes),
            (Identity::Shared(own), Self::Shared(made)) => core::ptr::eq(own.as_ptr(), Arc::as_ptr(made)),
            _ => false,
        })
    }
}

impl PartialEq for Storage {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Static(own), Self::Static(other)) => {
                core::ptr::eq(*own, *other) || core::ptr::eq(**own, **other)
            }
            #[cfg(feature = "load")]
            (Self::Shared(own), Self::Shared(other)) => Arc::ptr_eq(own, other),
            #[cfg(feature = "load")]
            _ => false,
        }
    }
}

impl Eq for Storage {}
