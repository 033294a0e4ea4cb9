//! Gives each distinct list of numbers a dense id, in the order of first sight.

use super::table::Table;
use bitplan_tables::OwnedLists;

/// A map whose order nothing may depend on.
pub(crate) type Map<K, V> = hashbrown::HashMap<K, V, rustc_hash::FxBuildHasher>;

#[derive(Default)]
pub(crate) struct Interner {
    lists: OwnedLists,
    /// Most keys are a few small numbers, which fit a word and need no look at `lists`.
    short: Table<(u64, u32)>,
    long: Table<u32>,
}

#[inline(always)]
fn pack(key: &[u32]) -> Option<u64> {
    let (word, all) = match *key {
        [a] => (u64::from(a), 0),
        [a, b] => (u64::from(a) << 30 | u64::from(b), (a | b) >> 30),
        [a, b, c] => (u64::from(a) << 40 | u64::from(b) << 20 | u64::from(c), (a | b | c) >> 20),
        [a, b, c, d] => (
            u64::from(a) << 45 | u64::from(b) << 30 | u64::from(c) << 15 | u64::from(d),
            (a | b | c | d) >> 15,
        ),
        _ => return None,
    };
    (all == 0).then_some(word | (key.len() as u64) << 60)
}

#[inline(always)]
fn mix(word: u64) -> u64 {
    let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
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
pub(crate) fn same(a: &[u32], b: &[u32]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b)
}

impl Interner {
    pub fn with_capacity(keys: usize) -> Self {
        Self { short: Table::with_capacity(keys), ..Self::default() }
    }

    #[inline(always)]
    pub fn find(&self, key: &[u32]) -> Option<u32> {
        match pack(key) {
            Some(word) => self.short.find(mix(word), |entry| entry.0 == word).map(|entry| entry.1),
            None => self.find_long(key),
        }
    }

    fn find_long(&self, key: &[u32]) -> Option<u32> {
        self.long.find(hash(key), |id| same(self.lists.get(*id), key)).copied()
    }

    /// The key's id, and whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, key: &[u32]) -> (u32, bool) {
        self.find(key).map_or_else(|| (self.insert_new(key), true), |id| (id, false))
    }

    fn insert_new(&mut self, key: &[u32]) -> u32 {
        let id = self.lists.push(key);
        match pack(key) {
            Some(word) => self.short.insert((word, id), |entry| mix(entry.0)),
            None => self.long.insert(id, |id| hash(self.lists.get(*id))),
        }
        id
    }

    #[inline]
    pub fn get(&self, id: u32) -> &[u32] {
        self.lists.get(id)
    }

    pub fn len(&self) -> u32 {
        self.lists.len()
    }
}
