//! A hash table that grows a little with each insertion, since moving a million entries at once would take a frame.

use hashbrown::HashTable;

/// A smaller table grows at once.
const LEAST_TO_SPREAD: usize = 2048;
/// So many old buckets move with each insertion, which ends well before the new table is full.
const MOVED_AT_ONCE: usize = 8;

pub(super) struct Table<T> {
    current: HashTable<T>,
    /// The table before the last growth, whose buckets before `moved` have been copied.
    old: HashTable<T>,
    moved: usize,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl<T> Table<T> {
    pub fn with_capacity(entries: usize) -> Self {
        Self { current: HashTable::with_capacity(entries), old: HashTable::new(), moved: 0 }
    }
}

impl<T: Copy> Table<T> {
    #[inline(always)]
    pub fn find(&self, hash: u64, is_it: impl Fn(&T) -> bool) -> Option<&T> {
        match self.current.find(hash, &is_it) {
            None if !self.old.is_empty() => self.old.find(hash, is_it),
            found => found,
        }
    }

    /// The entry must be new.
    pub fn insert(&mut self, entry: T, hash: impl Fn(&T) -> u64) {
        let count = self.current.len();
        if count >= LEAST_TO_SPREAD && count == self.current.capacity() {
            self.old = core::mem::replace(&mut self.current, HashTable::with_capacity(2 * count));
            self.moved = 0;
        }
        self.current.insert_unique(hash(&entry), entry, &hash);
        if self.old.is_empty() {
            return;
        }
        for bucket in self.moved..self.moved + MOVED_AT_ONCE {
            if let Some(old) = self.old.get_bucket(bucket) {
                self.current.insert_unique(hash(old), *old, &hash);
            }
        }
        self.moved += MOVED_AT_ONCE;
        if self.moved >= self.old.num_buckets() {
            self.old = HashTable::new();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Table;

    #[test]
    fn every_entry_is_found_while_it_grows() {
        let hash = |number: &u64| number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut table = Table::default();
        for number in 0..20_000 {
            assert_eq!(table.find(hash(&number), |entry| *entry == number), None);
            table.insert(number, hash);
            for earlier in [number, number / 2, number * 7 % (number + 1)] {
                assert_eq!(table.find(hash(&earlier), |entry| *entry == earlier), Some(&earlier));
            }
        }
        assert!((0..20_000).all(|number| table.find(hash(&number), |entry| *entry == number).is_some()));
    }
}
