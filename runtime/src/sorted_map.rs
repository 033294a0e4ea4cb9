//! A map in one sorted vector. Unlike a B-tree it allocates nothing once it has been as large, and is quick to walk.

use alloc::collections::VecDeque;

pub(crate) struct SortedMap<K, V>(VecDeque<(K, V)>);

impl<K, V> Default for SortedMap<K, V> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<K: Ord + Copy, V> SortedMap<K, V> {
    #[inline]
    fn find(&self, key: K) -> Result<usize, usize> {
        self.0.binary_search_by_key(&key, |(key, _)| *key)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&K, &V)> {
        self.0.iter().map(|(key, value)| (key, value))
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.0.iter().map(|(_, value)| value)
    }

    pub fn first_key_value(&self) -> Option<(&K, &V)> {
        self.iter().next()
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        self.find(*key).ok().map(|place| &self.0[place].1)
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        self.find(*key).ok().map(|place| &mut self.0[place].1)
    }

    pub fn get_or_insert_with(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let place = self.find(key).unwrap_or_else(|place| {
            self.0.insert(place, (key, make()));
            place
        });
        &mut self.0[place].1
    }

    #[inline(never)]
    pub fn insert(&mut self, key: K, value: V) {
        // In a queue most keys come in at the back, and leave at the front.
        if self.0.back().is_none_or(|(last, _)| *last < key) {
            return self.0.push_back((key, value));
        }
        match self.find(key) {
            Ok(place) => self.0[place].1 = value,
            Err(place) => self.0.insert(place, (key, value)),
        }
    }

    #[inline(never)]
    pub fn remove(&mut self, key: &K) -> Option<V> {
        let first = self.0.pop_front_if(|(first, _)| first == key);
        first.or_else(|| self.0.remove(self.find(*key).ok()?)).map(|(_, value)| value)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&K, &V) -> bool) {
        self.0.retain(|(key, value)| keep(key, value));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

#[cfg(feature = "serde")]
impl<K: crate::image::Image, V: crate::image::Image> crate::image::Image for SortedMap<K, V> {
    fn write(&self, image: &mut alloc::vec::Vec<u32>) {
        self.0.write(image);
    }

    fn read(image: &mut crate::image::Reader<'_>) -> Option<Self> {
        VecDeque::read(image).map(Self)
    }
}
