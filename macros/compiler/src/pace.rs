//! Lets a game compile a level a little in each frame.
//!
//! The stages are `async` only so that rustc turns their loops into a state machine that can stop and go on. Each loop says
//! about how many instructions it has spent, and stops once those are more than were granted. Nothing waits for anything.

use alloc::vec::Vec;
use core::cmp::Ordering;
use core::pin::{Pin, pin};
use core::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use core::task::{Context, Poll, Waker};

/// So many items are sorted in one go.
const BATCH: usize = 256;
/// About how many instructions it takes to free an item.
const DROP_EFFORT: usize = 400;

/// The instructions that are left. Only one thread uses it at a time; it is atomic so that a paused compilation can move.
#[derive(Debug, Default)]
pub struct Pace(AtomicIsize);

/// Stops once if the pace is used up.
#[must_use]
pub struct Pause(bool);

impl Future for Pause {
    type Output = ();

    #[inline]
    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        if core::mem::take(&mut self.0) { Poll::Pending } else { Poll::Ready(()) }
    }
}

impl Pace {
    /// Nothing is granted yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Grants instructions, less any that were overspent. Says whether some are left.
    pub fn grant(&self, effort: u64) -> bool {
        let left = self.0.load(Relaxed).min(0).saturating_add(effort.try_into().unwrap_or(isize::MAX));
        self.0.store(left, Relaxed);
        left > 0
    }

    /// Does some work to its end.
    pub fn finish<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        loop {
            self.grant(u64::MAX);
            if let Poll::Ready(result) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                return result;
            }
        }
    }

    /// Counts about so many instructions as spent.
    #[inline]
    pub fn spend(&self, effort: usize) -> Pause {
        let left = self.0.load(Relaxed).saturating_sub_unsigned(effort);
        self.0.store(left, Relaxed);
        Pause(left <= 0)
    }

    /// Visits items, each of which takes about `effort` instructions.
    pub async fn each<I: IntoIterator>(&self, effort: usize, items: I, mut visit: impl FnMut(I::Item)) {
        for item in items {
            visit(item);
            self.spend(effort).await;
        }
    }

    /// Frees items that each hold some memory.
    pub async fn discard<T>(&self, items: Vec<T>) {
        self.each(DROP_EFFORT, items, drop).await;
    }

    /// A stable sort, of which one comparison takes about `effort` instructions.
    pub async fn sort_by<T: Copy>(
        &self,
        items: &mut Vec<T>,
        effort: usize,
        order: impl Fn(&T, &T) -> Ordering,
    ) {
        let cost = |length: usize| (effort * length).saturating_mul(length.max(2).ilog2() as usize);
        if items.len() <= BATCH || cost(items.len()) < self.0.load(Relaxed).max(0) as usize {
            items.sort_by(&order);
            return self.spend(cost(items.len())).await;
        }
        for batch in items.chunks_mut(BATCH) {
            batch.sort_by(&order);
            self.spend(cost(batch.len())).await;
        }
        let (mut width, mut merged) = (BATCH, Vec::with_capacity(items.len()));
        while width < items.len() {
            for pair in items.chunks(2 * width) {
                let (mut left, mut right) = pair.split_at(width.min(pair.len()));
                while let (Some(first), Some(second)) = (left.first(), right.first()) {
                    let next = if order(second, first).is_lt() { &mut right } else { &mut left };
                    merged.extend(next.split_off_first());
                    self.spend(effort + 30).await;
                }
                merged.extend_from_slice(left);
                merged.extend_from_slice(right);
            }
            core::mem::swap(items, &mut merged);
            merged.clear();
            width *= 2;
        }
    }
}
