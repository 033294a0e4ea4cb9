//! The order in which a random or utility node tries its children.

use super::memory::Cell;
use crate::random;
use core::cmp::Ordering;

/// A position in the state, followed by `length` child indices of the same width.
#[derive(Clone, Copy, Debug)]
pub struct Order {
    /// How many children have been tried before the current one.
    pub position: Cell,
    /// The number of children.
    pub length: usize,
}

impl Order {
    /// Where the index of the child to try at `position` is.
    #[inline(always)]
    pub(super) fn entry(self, position: usize) -> Cell {
        let Cell(offset, width) = self.position;
        Cell(offset + (position + 1) * width, width)
    }

    /// The index of the child being tried.
    #[inline(always)]
    pub fn current(self, state: &[u8]) -> u64 {
        self.entry(self.position.get(state) as usize).get(state)
    }

    /// Goes on to the next child, if there is one.
    #[inline(always)]
    pub fn advance(self, state: &mut [u8]) -> bool {
        let next = self.position.get(state) + 1;
        let exists = next < self.length as u64;
        if exists {
            self.position.set(state, next);
        }
        exists
    }

    /// Forgets the order.
    #[inline(always)]
    pub fn clear(self, state: &mut [u8]) {
        state[self.position.0..self.entry(self.length).0].fill(0);
    }

    /// Draws a uniform order, by the inside-out Fisher-Yates shuffle.
    #[inline(always)]
    pub fn shuffle(self, state: &mut [u8], generator: Cell) {
        let mut seed = generator.get(state);
        for child in 1..self.length {
            let place = self.entry(random::below(&mut seed, child + 1));
            let displaced = place.get(state);
            self.entry(child).set(state, displaced);
            place.set(state, child as u64);
        }
        generator.set(state, seed);
    }

    /// Draws one child after another, each with a chance in proportion to its weight among those that are left.
    /// Children of weight zero come last, as written.
    #[inline]
    pub fn draw<const LENGTH: usize>(self, state: &mut [u8], generator: Cell, weights: [f64; LENGTH]) {
        let mut children: [usize; LENGTH] = core::array::from_fn(|child| child);
        let mut seed = generator.get(state);
        for position in 0..LENGTH {
            let left = &mut children[position..];
            let mark = random::fraction(&mut seed) * left.iter().map(|child| weights[*child]).sum::<f64>();
            let mut sum = 0.0;
            let drawn = left.iter().position(|child| {
                sum += weights[*child];
                sum > mark
            });
            left[..=drawn.unwrap_or(0)].rotate_right(1);
            self.entry(position).set(state, left[0] as u64);
        }
        generator.set(state, seed);
    }

    /// Orders the children from the highest score down. Ties keep their written order, and NaN comes last.
    #[inline(always)]
    pub fn rank<const LENGTH: usize>(self, state: &mut [u8], scores: [f32; LENGTH]) {
        let mut children: [usize; LENGTH] = core::array::from_fn(|child| child);
        children.sort_unstable_by(|&a, &b| descending(scores[a], scores[b]).then(a.cmp(&b)));
        for (position, child) in children.into_iter().enumerate() {
            self.entry(position).set(state, child as u64);
        }
    }
}

#[inline]
fn descending(a: f32, b: f32) -> Ordering {
    b.partial_cmp(&a).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
}
