//! One member's look at the open jobs.

use super::appraiser::Appraiser;
use super::barriers::Findings;
use super::board::Common;
use super::{Barriers, Postings, Seeker};
use crate::agent::{Context, RawAgent, Scope, Setback};
use crate::crowd::queue::rank_of;
use crate::effort;
use crate::search::UNIT;
use crate::sort::sort_and_dedup;
use alloc::vec::Vec;
use fixedbitset::FixedBitSet;

/// How many of its best jobs a member remembers. When others have taken all of those, it looks again.
pub(super) const MOST_OFFERS: usize = 256;
/// After a survey, one that is not pressing waits so many ticks for each unit of work that it took. So looking for
/// something better takes a small share of the budget, however many jobs there are.
const REST_WHILE_BUSY: u64 = 16;
const REST_WHILE_IDLE: u64 = 2;

/// The memory of a survey.
#[derive(Default)]
pub(in crate::crowd) struct Surveyor {
    /// The jobs that it looks at, in order.
    jobs: Vec<u32>,
    /// The offers that claims or bans block.
    pub(super) blocked: FixedBitSet,
    pub(super) findings: Findings,
    pub(super) offers: Vec<(f32, u32)>,
    /// Each job that a long try has failed to refute in this tick, with a hash of that agent's verbs.
    pub(super) unrefuted: Vec<(u32, u64)>,
    news: FixedBitSet,
    /// The instructions that were left of the tick's budget when the turn began.
    pub effort_left: u64,
}

/// A number that sorts the best offer last. Of equal offers, the one in the first row is the better.
fn worth(&(utility, row): &(f32, u32)) -> u64 {
    !(u64::from(rank_of(utility)) << 32 | u64::from(row))
}

impl Surveyor {
    pub fn begin_tick(&mut self) {
        self.unrefuted.clear();
    }

    /// Makes `jobs` the open ones that an agent weighs: all of them, or only `news`.
    fn choose_jobs(
        &mut self,
        agent: &RawAgent,
        context: &Context<'_>,
        postings: &Postings,
        news: Option<impl Iterator<Item = u32>>,
    ) {
        for set in [&mut self.blocked, &mut self.news] {
            set.clear();
            set.grow(postings.open.len());
        }
        let is_whole = news.is_none();
        for row in news.into_iter().flatten().filter(|row| postings.open.contains(*row as usize)) {
            self.news.insert(row as usize);
        }
        let chosen = if is_whole { &postings.open } else { &self.news };
        self.jobs.clear();
        if agent.scope() == Scope::Listed {
            let goals = &context.goals;
            let listed = agent.listed().iter().filter(|listed| listed.goal.is_current(agent.generations()));
            let rows = listed.filter_map(|listed| listed.goal.row(goals, context.schema));
            self.jobs.extend(rows.filter(|row| chosen.contains(*row as usize)));
            sort_and_dedup(&mut self.jobs);
        } else {
            chosen.ones().for_each(|row| self.jobs.push(row as u32));
        }
        self.findings.clear();
    }

    /// The open jobs that barriers put beyond an agent, and why.
    pub fn setbacks(
        &mut self,
        agent: &RawAgent,
        context: &mut Context<'_>,
        postings: &Postings,
        barriers: &Barriers,
    ) -> Vec<(u32, Setback)> {
        self.choose_jobs(agent, context, postings, None::<core::iter::Empty<u32>>);
        let judge = |&row: &u32| Some((row, barriers.judge(agent, context, &mut self.findings, row)?));
        let mut setbacks: Vec<_> = self.jobs.iter().filter_map(judge).collect();
        // Between ticks, facts may have changed since the board saw them.
        let mut appraiser = Appraiser::new(agent, context);
        setbacks.retain(|(row, _)| {
            agent.record_at(*row).is_none() && appraiser.weigh(*row, Common::NONE).is_some()
        });
        setbacks
    }

    /// Brings a member's offers up to date.
    pub fn survey(
        &mut self,
        seeker: &mut Seeker,
        agent: &mut RawAgent,
        context: &mut Context<'_>,
        postings: &Postings,
        barriers: &mut Barriers,
    ) {
        let (effort, hook_reads) = (context.engine.effort, context.hook_reads.get());
        let news = postings.news_since(seeker.seen).filter(|_| !seeker.wants_whole_survey());
        let is_whole = news.is_none();
        self.choose_jobs(agent, context, postings, news);
        self.offers.clear();
        if is_whole {
            seeker.is_cut_short = false;
            seeker.has_blocked_jobs = false;
            seeker.rests_on_claims = false;
            seeker.poll = None;
            seeker.barriers = 0;
        } else {
            self.offers.extend_from_slice(&seeker.offers);
            self.offers.retain(|(_, row)| !self.news.contains(*row as usize));
        }
        if !self.jobs.is_empty() {
            self.weigh_jobs(seeker, agent, context, postings, barriers);
            self.refute_best(seeker, agent, context, barriers);
        }
        let first = self.offers.len().saturating_sub(MOST_OFFERS);
        seeker.offers.clear();
        seeker.offers.extend_from_slice(&self.offers[first..]);
        seeker.is_cut_short |= first > 0;
        seeker.watch.follow(barriers.own_inputs(), context.state);
        if context.hook_reads.get() != hook_reads && seeker.poll.is_none() {
            seeker.poll = Some(agent.rules().retry_delay);
        }
        context.engine.effort += effort::crowd::SURVEY + effort::crowd::JOB * self.jobs.len() as u64;
        seeker.seen = postings.revision;
        seeker.is_owed = false;
        if is_whole || seeker.held.is_some() {
            let is_busy = agent.goal().is_some() || !seeker.offers.is_empty() || seeker.defeat.is_some();
            seeker.rest = (context.engine.effort - effort)
                * if is_busy { REST_WHILE_BUSY } else { REST_WHILE_IDLE }
                / UNIT;
        }
        seeker.is_stale &= !is_whole;
    }

    fn weigh_jobs(
        &mut self,
        seeker: &mut Seeker,
        agent: &mut RawAgent,
        context: &mut Context<'_>,
        postings: &Postings,
        barriers: &mut Barriers,
    ) {
        for &row in self.jobs.iter().filter(|row| barriers.covering(**row) != 0) {
            if barriers.judge(agent, context, &mut self.findings, row).is_some_and(Setback::is_blocked) {
                self.blocked.insert(row as usize);
            }
        }
        let (impossible, applying) = (self.findings.impossible, self.findings.applying());
        barriers.touch(applying);
        seeker.barriers |= applying;
        seeker.rests_on_claims |= applying != impossible;
        // After a defeat it would not try for a blocked job, unless that is new and far above.
        let news = postings.news_since(seeker.seen).filter(|_| seeker.defeat.is_some());
        let is_defeated = news.is_some();
        news.into_iter().flatten().for_each(|row| self.news.insert(row as usize));
        let mut appraiser = Appraiser::new(agent, context);
        let mut first_impossible = None;
        for &row in &self.jobs {
            let is_impossible = barriers.covering(row) & impossible != 0;
            let is_ignored =
                is_defeated && self.blocked.contains(row as usize) && !self.news.contains(row as usize);
            let is_beyond = is_impossible || is_ignored || agent.record_at(row).is_some();
            // Of the jobs that are beyond it, all that matters is whether it would take any.
            if is_beyond && seeker.has_blocked_jobs {
                continue;
            }
            let Some(utility) = appraiser.weigh(row, postings.common(row)) else { continue };
            seeker.has_blocked_jobs |= is_beyond;
            if !is_beyond {
                self.offers.push((utility, row));
            } else if is_impossible {
                first_impossible = first_impossible.or(Some(row));
            }
        }
        if let Some(row) = first_impossible {
            seeker.tell_impossible(agent, context, row);
        }
    }

    /// Brings the best offers to the end, in order. A member remembers no more than those, so the rest are left unsorted.
    pub(super) fn rank_offers(&mut self, context: &mut Context<'_>) {
        // Offers that it has remembered are in order, and news adds few.
        let sorted = self.offers.windows(2).take_while(|pair| worth(&pair[0]) < worth(&pair[1])).count() + 1;
        context.engine.effort += effort::crowd::COMPARE_OFFERS * sorted as u64;
        if self.offers.len() <= sorted + MOST_OFFERS / 2 {
            for index in sorted..self.offers.len() {
                let own = worth(&self.offers[index]);
                let place = self.offers[..index].partition_point(|other| worth(other) < own);
                self.offers[place..=index].rotate_right(1);
                context.engine.effort += effort::crowd::INSERT_OFFER;
            }
            return;
        }
        let first = self.offers.len().saturating_sub(MOST_OFFERS);
        self.offers.select_nth_unstable_by_key(first, worth);
        let best = &mut self.offers[first..];
        best.sort_unstable_by_key(worth);
        // Their comparisons of whole numbers take half of what others do.
        let comparisons = 2 * first + best.len() * best.len().ilog2() as usize / 2;
        context.engine.effort += effort::crowd::COMPARE_OFFERS * comparisons as u64;
    }
}
