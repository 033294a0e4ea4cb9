//! Which agent has which job. It is a part of `Claims`.

use crate::random::{combine, hash_text};
use crate::scheduler::{Lease, Owner, Purpose};
use crate::{Domain, Level};
use alloc::vec::Vec;
use core::time::Duration;

/// The most jobs that are announced at once.
const MOST_AUCTIONS: usize = 16;
/// The longest rest of a job, in halves of the retry delay.
const LONGEST_REST: u32 = 8;
/// For how long after its rest a job's failures are remembered.
const MEMORY: Duration = Duration::from_secs(30);

pub(in crate::agent) struct Board<D: Domain> {
    /// Sorted by job.
    posts: Vec<Post<D>>,
    /// Jobs that an agent has just come across, which every agent without a job is to weigh.
    auctions: Vec<Job<D>>,
    /// How many agents have been given a place to start looking.
    seekers: u32,
    /// With so many posts, those that have lapsed are swept out.
    sweep_at: usize,
    /// The time that has passed for the agent that has seen the most.
    clock: Duration,
}

/// A goal, and a hash of the name of its level, which outlasts regrounding.
pub(in crate::agent) type Job<D> = (<D as Domain>::Goal, u64);

struct Post<D: Domain> {
    job: Job<D>,
    lease: Lease,
    /// The utility that another agent must beat. It is infinite once the holder has the job for good.
    price: f32,
    /// How many agents in a row have found no plan for it, and until when it therefore rests.
    failures: u32,
    rests_until: Duration,
    /// Its row among the goals of its holder's tables, and their [`numbering`].
    row: (u32, u64),
}

pub(in crate::agent) fn level_key<D: Domain>(level: &Level<D>) -> u64 {
    hash_text(level.name())
}

/// Tells one grounding of a level from another, in the same way on every machine.
pub(super) fn numbering<D: Domain>(level: &Level<D>, key: u64) -> u64 {
    combine(key, u64::from(level.next_id()) << 32 ^ level.table_bytes() as u64)
}

impl<D: Domain> Board<D> {
    pub const fn new() -> Self {
        Self { posts: Vec::new(), auctions: Vec::new(), seekers: 0, sweep_at: 0, clock: Duration::ZERO }
    }

    fn place(&self, job: Job<D>) -> Result<usize, usize> {
        self.posts.binary_search_by_key(&job, |post| post.job)
    }

    fn post(&self, job: Job<D>) -> Option<&Post<D>> {
        Some(&self.posts[self.place(job).ok()?]).filter(|post| post.lease.is_valid())
    }

    /// Moves its clock on to an agent's, and gives the time.
    #[inline]
    pub fn tell_time(&mut self, clock: Duration) -> Duration {
        self.clock = self.clock.max(clock);
        self.clock
    }

    /// An agent has found no plan for the job. The first such may be to blame itself, so the next can try at once. After that
    /// the job rests for longer each time, or every agent in turn would search for it in vain.
    pub fn note_failure(&mut self, job: Job<D>, retry_delay: Duration) {
        if let Ok(place) = self.place(job) {
            let post = &mut self.posts[place];
            post.rests_until =
                self.clock.saturating_add(retry_delay.saturating_mul(post.failures.min(LONGEST_REST)) / 2);
            post.failures += 1;
        }
    }

    pub fn note_plan(&mut self, job: Job<D>) {
        self.place(job).into_iter().for_each(|place| self.posts[place].failures = 0);
    }

    pub fn note_row(&mut self, job: Job<D>, row: u32, numbering: u64) {
        self.place(job).into_iter().for_each(|place| self.posts[place].row = (row, numbering));
    }

    /// Marks the rows of jobs that are known to be taken for good. Gives about how many instructions that took.
    pub fn mark_taken(&self, numbering: u64, mask: &mut [u64]) -> u64 {
        let is_taken =
            |post: &&Post<D>| post.row.1 == numbering && post.price == f32::INFINITY && post.lease.is_valid();
        for (row, _) in self.posts.iter().filter(is_taken).map(|post| post.row) {
            mask.get_mut(row as usize / 64).into_iter().for_each(|word| *word |= 1 << (row % 64));
        }
        25 * self.posts.len() as u64
    }

    /// The utility that an agent must beat to get the job.
    pub fn price(&self, job: Job<D>) -> f32 {
        match self.place(job).map(|place| &self.posts[place]) {
            Ok(post) if post.lease.is_valid() => post.price,
            Ok(post) if post.rests_until > self.clock => f32::INFINITY,
            _ => f32::NEG_INFINITY,
        }
    }

    /// Whether the last agent that tried has found no plan for it.
    pub fn has_failed(&self, job: Job<D>) -> bool {
        self.place(job).is_ok_and(|place| self.posts[place].failures > 0)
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
            let is_remembered =
                |post: &Post<D>| post.failures > 0 && self.clock.saturating_sub(post.rests_until) < MEMORY;
            self.posts.retain(|post| post.lease.is_valid() || is_remembered(post));
            self.sweep_at = 2 * self.posts.len() + 16;
        }
        let lease = owner.lease(Purpose::Job);
        match self.place(job) {
            Ok(place) => (self.posts[place].lease, self.posts[place].price) = (lease, price),
            Err(place) => self.posts.insert(
                place,
                Post { job, lease, price, failures: 0, rests_until: Duration::ZERO, row: (0, 0) },
            ),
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
