//! Gives each distinct list of numbers a dense id, in the order of first sight.

use bitplan_tables::OwnedLists;
use hashbrown::HashTable;

/// A map whose order nothing may depend on.
pub(crate) type Map<K, V> = hashbrown::HashMap<K, V, rustc_hash::FxBuildHasher>;

#[derive(Default)]
pub(crate) struct Interner {
    lists: OwnedLists,
    ids: HashTable<u32>,
}

#[inline]
fn hash(key: &[u32]) -> u64 {
    let mut hash = 0u64;
    for part in key {
        hash = (hash ^ u64::from(*part)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }
    hash
}

/// Keys are a few numbers long, so a loop beats a call to `memcmp`.
#[inline]
fn same(a: &[u32], b: &[u32]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b)
}

impl Interner {
    pub fn with_capacity(keys: usize) -> Self {
        Self { lists: OwnedLists::default(), ids: HashTable::with_capacity(keys) }
    }

    #[inline]
    pub fn find(&self, key: &[u32]) -> Option<u32> {
        self.ids.find(hash(key), |id| same(self.lists.get(*id), key)).copied()
    }

    /// The key's id, and whether it is new.
    #[inline]
    pub fn insert(&mut self, key: &[u32]) -> (u32, bool) {
        if let Some(id) = self.find(key) {
            return (id, false);
        }
        let id = self.lists.push(key);
        self.ids.insert_unique(hash(key), id, |id| hash(self.lists.get(*id)));
        (id, true)
    }

    #[inline]
    pub fn get(&self, id: u32) -> &[u32] {
        self.lists.get(id)
    }

    /// Every key, in lexical order.
    pub fn sorted(&self) -> impl Iterator<Item = &[u32]> {
        let mut keys: alloc::vec::Vec<&[u32]> = (0..self.len()).map(|id| self.get(id)).collect();
        keys.sort_unstable();
        keys.into_iter()
    }

    pub fn len(&self) -> u32 {
        self.lists.len()
    }
}
