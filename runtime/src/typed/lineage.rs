//! How a level stands to others that may be the same map, ground again.

use super::storage::Storage;
use super::{Domain, Level};

impl<D: Domain> Level<D> {
    /// Whether it was ground from a state of `other`.
    #[inline]
    pub(crate) fn follows(&self, other: &Self) -> bool {
        self.storage.follows(&other.storage)
    }

    /// Visits where some bits of a word in `source` have gone: each word, which of the bits, and how far they were rotated left.
    #[cfg_attr(not(feature = "load"), allow(unused_variables))]
    pub(crate) fn follow_bits(
        &self,
        source: &Self,
        word: u32,
        mask: u64,
        visit: &mut dyn FnMut(u32, u64, u32),
    ) {
        #[cfg(feature = "load")]
        for part in
            self.storage.migration_from(&source.storage).into_iter().flat_map(|all| [&all.own, &all.shared])
        {
            part.follow(word, mask, visit);
        }
    }

    #[inline]
    pub(crate) fn is_made_in_play(&self) -> bool {
        !matches!(self.storage, Storage::Static(_))
    }

    /// Whether one level is the other ground again: it has the same name, and each id that both know names the same object.
    pub(crate) fn has_same_objects(&self, other: &Self) -> bool {
        self == other || other.follows(self) || {
            let [own, others] = [self, other].map(|level| level.tables().names());
            let agrees = |(id, name)| others.name_of(id).is_none_or(|other| other == name);
            self.name() == other.name() && own.objects().all(agrees)
        }
    }

    /// The id that the next object would get.
    pub(crate) fn next_id(&self) -> u32 {
        self.tables().names().next_id()
    }

    pub(crate) fn has_removed(&self, object: u32) -> bool {
        object < self.next_id() && self.tables().names().name_of(object).is_none()
    }
}
