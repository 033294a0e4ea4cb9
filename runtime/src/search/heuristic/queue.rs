//! A queue of facts by cost: buckets for the small costs that are usual, and a heap for the rest.

use crate::search::scratch::weigh;
use alloc::{collections::BinaryHeap, vec::Vec};
use core::cmp::Reverse;

const BUCKETS: usize = 128;

#[derive(Debug)]
pub(super) struct Queue {
    /// A bit for each bucket that is not empty.
    occupied: [u64; BUCKETS / 64],
    /// For each bucket, one more than the index of its newest entry.
    newest: [u32; BUCKETS],
    /// A fact, and one more than the index of the entry before it in its bucket.
    entries: Vec<(u32, u32)>,
    dear: BinaryHeap<Reverse<u64>>,
}

weigh!(Queue: entries, dear);

impl Default for Queue {
    fn default() -> Self {
        Self { occupied: [0; _], newest: [0; _], entries: Vec::new(), dear: BinaryHeap::new() }
    }
}

impl Queue {
    pub fn clear(&mut self) {
        if self.occupied != [0; _] {
            (self.occupied, self.newest) = ([0; _], [0; _]);
        }
        self.entries.clear();
        self.dear.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, cost: u32, fact: u32) {
        let bucket = cost as usize;
        if bucket < BUCKETS {
            self.entries.push((fact, self.newest[bucket]));
            self.newest[bucket] = self.entries.len() as u32;
            self.occupied[bucket / 64] |= 1 << (bucket % 64);
        } else {
            self.push_dear(cost, fact);
        }
    }

    #[inline(never)]
    fn push_dear(&mut self, cost: u32, fact: u32) {
        self.dear.push(Reverse(u64::from(cost) << 32 | u64::from(fact)));
    }

    /// A cost and a fact.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(u32, u32)> {
        let bucket = match self.occupied {
            [0, 0] => return self.dear.pop().map(|Reverse(entry)| ((entry >> 32) as u32, entry as u32)),
            [0, high] => 64 + high.trailing_zeros(),
            [low, _] => low.trailing_zeros(),
        } as usize
            % BUCKETS;
        let (fact, before) = self.entries[self.newest[bucket] as usize - 1];
        self.newest[bucket] = before;
        self.occupied[bucket / 64] ^= u64::from(before == 0) << (bucket % 64);
        Some((bucket as u32, fact))
    }
}
