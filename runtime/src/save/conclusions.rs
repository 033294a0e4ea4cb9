//! What an agent has worked out, by the numbers of its level's tables.
//!
//! With it a loaded agent goes on exactly as one that was never saved. After a patch the tables differ, a goal
//! that had no plan may have one, and all this is dropped.

use super::digest::{code, decode, record};
use super::goal::NamedGoal;
use super::names::Resolver;
use crate::agent::snapshot::{
    Conclusions, Decision, ExecutorNumbers, JobBid, JobRecord, Review, Shelved, Standing, Watch,
};
use crate::random::combine;
use crate::scheduler::Dependencies;
use crate::typed::domain::{instance_at, rows_of};
use crate::{Domain, Setback};
use alloc::vec::Vec;
use bitplan_tables::{Literal, OperatorId, Tables, halves};
use core::time::Duration;

const STANDINGS: &[Standing] = &[Standing::Stale, Standing::Volatile, Standing::Settled];
const SETBACKS: &[Setback] = &[
    Setback::OverLimit,
    Setback::OutOfMemory,
    Setback::Impossible,
    Setback::Claimed,
    Setback::Banned,
    Setback::Inconclusive,
];

record! {
    ConclusionsRecord {
        /// A hash of the tables.
        tables: u64,
        running: Option<u32>,
        steps: Vec<u32>,
        writes: Vec<u32>,
        watch: Vec<u32>,
        starts_to_pruning: u32,
        choice: u8,
        plan: u8,
        shelf: Vec<ShelvedRecord>,
        review_watch: Vec<u32>,
        #[serde(with = "super::wide")]
        review_left: Duration,
        review_has_news: bool,
        jobs: Option<JobsRecord>,
    }
}

record! {
    JobsRecord {
        /// The row of the job that it bids for.
        bid: Option<u32>,
        utility: u32,
        is_announced: bool,
        cursor: Option<u32>,
        ticks_to_glance: u8,
        wants_survey: bool,
    }
}

record! {
    ShelvedRecord {
        goal: NamedGoal,
        setback: Option<u8>,
        is_due: bool,
        is_met: bool,
        #[serde(default, with = "super::wide")]
        left: Option<Duration>,
        watch: Vec<u32>,
        bans: u32,
        lacks_amounts: bool,
        claimed: Vec<u32>,
    }
}

impl ConclusionsRecord {
    pub fn new<D: Domain>(
        tables: Tables<'_>,
        Conclusions { executor, decision, shelf, review, jobs }: &Conclusions<D>,
    ) -> Self {
        let shelved = |shelved: &Shelved<D>| ShelvedRecord {
            goal: NamedGoal::new(tables, &shelved.goal),
            setback: shelved.setback.map(|setback| code(SETBACKS, setback)),
            is_due: shelved.is_due,
            is_met: shelved.is_met,
            left: shelved.left,
            watch: numbers(&shelved.watch),
            bans: shelved.dependencies.bans as u32,
            lacks_amounts: shelved.dependencies.lacks_amounts,
            claimed: shelved.dependencies.claimed.clone(),
        };
        Self {
            tables: hash(tables),
            running: executor.running.map(|operator| operator.0),
            steps: executor.steps.iter().map(|operator| operator.0).collect(),
            writes: executor.writes.iter().map(|literal| literal.0).collect(),
            watch: numbers(&decision.watch),
            starts_to_pruning: decision.starts_to_pruning.into(),
            choice: code(STANDINGS, decision.choice),
            plan: code(STANDINGS, decision.plan),
            shelf: shelf.iter().map(shelved).collect(),
            review_watch: numbers(&review.watch),
            review_left: review.left,
            review_has_news: review.has_news,
            jobs: jobs.as_ref().map(|&JobRecord { bid, cursor, ticks_to_glance, wants_survey }| JobsRecord {
                bid: bid.and_then(|bid| rows_of(&tables.goals().rows, bid.goal).next()),
                utility: bid.map_or(0, |bid| bid.utility.to_bits()),
                is_announced: bid.is_some_and(|bid| bid.is_announced),
                cursor,
                ticks_to_glance,
                wants_survey,
            }),
        }
    }
}

impl Resolver<'_> {
    /// `None` if they were drawn in other tables.
    pub fn conclusions<D: Domain>(&mut self, record: &ConclusionsRecord) -> Option<Conclusions<D>> {
        if record.tables != hash(self.tables) {
            return None;
        }
        let goals = self.tables.goals().rows;
        let jobs = |&JobsRecord { bid, utility, is_announced, cursor, ticks_to_glance, wants_survey }| {
            let goal = bid.filter(|row| *row < goals.count()).map(|row| instance_at(&goals, row));
            let bid = goal.map(|goal| JobBid { goal, utility: f32::from_bits(utility), is_announced });
            JobRecord { bid, cursor, ticks_to_glance, wants_survey }
        };
        let shelved = |record: &ShelvedRecord| {
            Some(Shelved {
                goal: self.goal(&record.goal)?,
                setback: record.setback.map(|setback| decode(SETBACKS, setback)),
                is_due: record.is_due,
                is_met: record.is_met,
                left: record.left,
                watch: watch(&record.watch),
                dependencies: Dependencies {
                    bans: record.bans as usize,
                    lacks_amounts: record.lacks_amounts,
                    claimed: record.claimed.clone(),
                    ..Dependencies::default()
                },
            })
        };
        Some(Conclusions {
            executor: ExecutorNumbers {
                running: record.running.map(OperatorId),
                steps: record.steps.iter().copied().map(OperatorId).collect(),
                writes: record.writes.iter().copied().map(Literal).collect(),
            },
            decision: Decision {
                watch: watch(&record.watch),
                starts_to_pruning: record.starts_to_pruning as u16,
                choice: decode(STANDINGS, record.choice),
                plan: decode(STANDINGS, record.plan),
                ..Decision::default()
            },
            shelf: record.shelf.iter().filter_map(shelved).collect(),
            review: Review {
                watch: watch(&record.review_watch),
                left: record.review_left,
                has_news: record.review_has_news,
            },
            jobs: record.jobs.as_ref().map(jobs),
        })
    }
}

/// Words are saved in halves, which survive tools that hold every number as an `f64`.
fn numbers(watch: &Watch) -> Vec<u32> {
    halves(watch.windows())
}

fn watch(halves: &[u32]) -> Watch {
    Watch(halves.as_chunks().0.iter().map(|&[low, high]| u64::from(high) << 32 | u64::from(low)).collect())
}

/// It has 53 bits, for the same reason.
fn hash(tables: Tables<'_>) -> u64 {
    let (words, rest) = tables.bytes().as_chunks();
    let words = words.iter().copied().map(u64::from_le_bytes).chain(rest.iter().copied().map(u64::from));
    // Tables can be megabytes long, so each word gets one multiplication, and only the sum is scrambled in full.
    combine(
        words.fold(0, |sum: u64, word| (sum.rotate_left(23) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)),
        0,
    ) >> 11
}
