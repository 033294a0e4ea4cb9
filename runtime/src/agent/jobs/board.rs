//! Which agent has which job. It is a part of `Claims`.

use crate::random::combine;
use crate::scheduler::{Lease, Owner, Purpose};
use crate::{Domain, Level};
use alloc::vec::Vec;

/// The most jobs that are announced at once.
const MOST_AUCTIONS: usize = 16;

pub(in crate::agent) struct Board<D: Domain> {
    /// Sorted by job.
    posts: Vec<Post<D>>,
    /// Jobs that an agent has just come across, which every agent without a job is to weigh.
    auctions: Vec<Job<D>>,
    /// How many agents have been given a place to start looking.
    seekers: u32,
    /// With so many posts, those that have lapsed are swept out.
    sweep_at: usize,
}

/// A goal, and a hash of the name of its level, which outlasts regrounding.
pub(in crate::agent) type Job<D> = (<D as Domain>::Goal, u64);

struct Post<D: Domain> {
    job: Job<D>,
    lease: Lease,
    /// The utility that another agent must beat. It is infinite once the holder has the job for good.
    price: f32,
}

pub(in crate::agent) fn level_key<D: Domain>(level: &Level<D>) -> u64 {
    level
        .name()
        .as_bytes()
        .chunks(8)
        .fold(0, |hash, bytes| combine(hash, bytes.iter().fold(0, |word, byte| word << 8 | u64::from(*byte))))
}

impl<D: Domain> Board<D> {
    pub const fn new() -> Self {
        Self { posts: Vec::new(), auctions: Vec::new(), seekers: 0, sweep_at: 0 }
    }

    fn post(&self, job: Job<D>) -> Option<&Post<D>> {
        let place = self.posts.binary_search_by_key(&job, |post| post.job).ok()?;
        Some(&self.posts[place]).filter(|post| post.lease.is_valid())
    }

    /// The utility that an agent must beat to get the job.
    pub fn price(&self, job: Job<D>) -> f32 {
        self.post(job).map_or(f32::NEG_INFINITY, |post| post.price)
    }

    pub fn is_held_by(&self, job: Job<D>, owner: &Owner) -> bool {
        self.post(job).is_some_and(|post| owner.holds(&post.lease))
    }

    pub fn auctions(&self) -> impl Iterator<Item = Job<D>> {
        self.auctions.iter().copied().filter(|job| self.post(*job).is_some())
    }

    /// A number that spreads the agents evenly over the jobs.
    pub fn enrol(&mut self) -> u32 {
        self.seekers = self.seekers.wrapping_add(1);
        self.seekers - 1
    }

    /// Gives the job to an owner, in place of any other that it has, if it offers more than the holder.
    pub fn outbid(&mut self, job: Job<D>, owner: &mut Owner, utility: f32) -> bool {
        let wins = utility > self.price(job);
        if wins {
            self.give(job, owner, utility.min(f32::MAX));
        }
        wins
    }

    /// Gives the job to an owner for good, unless another holds it.
    pub fn secure(&mut self, job: Job<D>, owner: &mut Owner) -> bool {
        let is_free = self.post(job).is_none_or(|post| owner.holds(&post.lease));
        if is_free {
            self.give(job, owner, f32::INFINITY);
        }
        is_free
    }

    fn give(&mut self, job: Job<D>, owner: &mut Owner, price: f32) {
        owner.revoke(Purpose::Job);
        self.end_auction(job);
        if self.posts.len() >= self.sweep_at {
            self.posts.retain(|post| post.lease.is_valid());
            self.sweep_at = 2 * self.posts.len() + 16;
        }
        let post = Post { job, lease: owner.lease(Purpose::Job), price };
        match self.posts.binary_search_by_key(&job, |post| post.job) {
            Ok(place) => self.posts[place] = post,
            Err(place) => self.posts.insert(place, post),
        }
    }

    pub fn announce(&mut self, job: Job<D>) {
        if self.auctions.len() == MOST_AUCTIONS {
            self.auctions.remove(0);
        }
        self.auctions.push(job);
    }

    pub fn end_auction(&mut self, job: Job<D>) {
        self.auctions.retain(|other| *other != job);
    }
}
