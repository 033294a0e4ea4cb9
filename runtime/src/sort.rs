//! Shellsort. The standard library's sort adds some 6 KB to a game for each type that it sorts, and this adds 300 bytes.

/// Sorts in place, so that no item `precedes` one before it. Equals may change places.
pub(crate) fn sort_by<T>(items: &mut [T], precedes: impl Fn(&T, &T) -> bool) {
    // The gaps are those of Gonnet and Baeza-Yates. A short list goes straight to insertion sort.
    let mut gap = if items.len() <= 16 { 2 } else { items.len() };
    while gap > 1 {
        gap = if gap < 5 { 1 } else { (gap / 11 * 5 + gap % 11 / 2) | 1 };
        for next in gap..items.len() {
            let mut place = next;
            while place >= gap && precedes(&items[place], &items[place - gap]) {
                items.swap(place, place - gap);
                place -= gap;
            }
        }
    }
}

pub(crate) fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a) < key(b));
}

/// Sorts, and leaves one of each.
#[inline(never)]
pub(crate) fn sort_and_dedup<T: Ord>(items: &mut alloc::vec::Vec<T>) {
    if !items.is_sorted() {
        sort(items);
    }
    items.dedup();
}

pub(crate) fn sort<T: Ord>(items: &mut [T]) {
    sort_by(items, T::lt);
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    #[test]
    fn it_agrees_with_the_standard_sort() {
        for length in (0..200).chain([5_000]) {
            let mut items: Vec<_> =
                (0..length).map(|index| crate::random::combine(length, index) % 97).collect();
            let mut expected = items.clone();
            expected.sort_unstable();
            super::sort(&mut items);
            assert_eq!(items, expected);
        }
    }
}
