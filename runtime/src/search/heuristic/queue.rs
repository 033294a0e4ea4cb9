//! A queue of facts by cost: buckets for the small costs that are usual, and a heap for the rest.

use crate::engine::memory::weigh;
use crate::list::List;
use alloc::collections::binary_heap::{BinaryHeap, PeekMut};
use core::cmp::Reverse;

const BUCKETS: usize = 128;

#[derive(Debug)]
pub(in crate::search) struct Queue {
    /// A bit for each bucket that may have entries.
    occupied: [u64; BUCKETS / 64],
    /// For each bucket, one more than the index of its newest entry.
    newest: [u32; BUCKETS],
    /// A fact, and one more than the index of the entry before it in its bucket.
    entries: List<(u32, u32)>,
    dear: BinaryHeap<Reverse<u64>>,
}

weigh!(Queue: entries, dear);

impl Default for Queue {
    fn default() -> Self {
        Self { occupied: [0; _], newest: [0; _], entries: List::new(), dear: BinaryHeap::new() }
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
            let before = self.newest[bucket];
            self.entries.push((fact, before));
            self.newest[bucket] = self.entries.len() as u32;
            if before == 0 {
                self.occupied[bucket / 64] |= 1 << (bucket % 64);
            }
        } else {
            self.push_dear(cost, fact);
        }
    }

    #[cold]
    #[inline(never)]
    fn push_dear(&mut self, cost: u32, fact: u32) {
        self.dear.push(Reverse(u64::from(cost) << 32 | u64::from(fact)));
    }

    /// The least cost in the queue.
    #[inline]
    pub fn least(&mut self) -> Option<u32> {
        for (index, word) in self.occupied.iter_mut().enumerate() {
            while *word != 0 {
                let bucket = 64 * index + word.trailing_zeros() as usize;
                if self.newest[bucket] != 0 {
                    return Some(bucket as u32);
                }
                *word &= *word - 1;
            }
        }
        self.dear.peek().map(|Reverse(entry)| (entry >> 32) as u32)
    }

    /// Takes a fact of the least cost, if that is `cost`.
    #[inline(always)]
    pub fn pop_at(&mut self, cost: u32) -> Option<u32> {
        let Some(newest) = self.newest.get_mut(cost as usize) else { return self.pop_dear(cost) };
        let (fact, before) = *self.entries.get((*newest as usize).wrapping_sub(1))?;
        *newest = before;
        Some(fact)
    }

    #[cold]
    #[inline(never)]
    fn pop_dear(&mut self, cost: u32) -> Option<u32> {
        let top = self.dear.peek_mut().filter(|top| top.0 >> 32 == cost.into())?;
        Some(PeekMut::pop(top).0 as u32)
    }
}
