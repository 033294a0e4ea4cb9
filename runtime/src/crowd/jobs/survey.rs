//! One member's look at the open jobs.

use super::barriers::{Barrier, Findings};
use super::matcher::Bid;
use super::{Barriers, Postings};
use crate::agent::{
    Closure, Context, Listed, RawAgent, RawAim, Remark, Schema, Scope, Scorer, Setback, Signal, Stance,
    Watch, is_far_above,
};
use crate::effort;
use crate::engine::Engine;
use crate::random::combine;
use crate::search::UNIT;
use crate::sort::sort_by;
use alloc::vec::Vec;
use bitplan_tables::OperatorId;
use core::{ops::Range, time::Duration};
use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

/// How many of its best jobs a member remembers. When others have taken all of those, it looks again.
const MOST_OFFERS: usize = 64;
/// After a survey, one that is not pressing waits so many ticks for each unit of work that it took. So looking for
/// something better takes a small share of the budget, however many jobs there are.
const REST_WHILE_BUSY: u64 = 8;
const REST_WHILE_IDLE: u64 = 1;

/// When so many agents with the same verbs have failed to refute a job, the others in that tick do not try.
const MOST_VAIN_TRIES: usize = 2;
/// After claims have kept it from a job, it leaves such jobs alone for so many of its delays before a retry.
const DELAYS_AFTER_DEFEAT: u32 = 10;

/// How one member stands to the jobs.
#[derive(Default)]
pub(in crate::crowd) struct Seeker {
    /// The job that is its goal, and the one that it was awarded and has yet to plan for.
    pub held: Option<u32>,
    pub awarded: Option<u32>,
    pub bid: Option<Bid>,
    pub has_goal: bool,
    /// Jobs with their utilities, the best last.
    offers: Vec<(f32, u32)>,
    /// There were more.
    is_cut_short: bool,
    /// Open jobs that it would take are beyond it.
    pub has_blocked_jobs: bool,
    /// The board's revision at its last survey.
    seen: u64,
    /// What that survey read besides the jobs' shared facts, which the board watches.
    pub watch: Watch,
    pub rests_on_claims: bool,
    /// Until the hooks that it asked are asked again.
    poll: Option<Duration>,
    /// It has come free, and needs a whole survey at once.
    pub is_owed: bool,
    /// It needs one when it has rested.
    pub is_stale: bool,
    rest: u64,
    /// The utility of the last job that claims have kept it from, and for how long it minds that.
    defeat: Option<(f32, Duration)>,
    /// The last job that its log was told to be impossible.
    told: Option<u32>,
}

/// The memory of a survey.
#[derive(Default)]
pub(in crate::crowd) struct Surveyor {
    jobs: FixedBitSet,
    impossible: FixedBitSet,
    blocked: FixedBitSet,
    findings: Findings,
    offers: Vec<(f32, u32)>,
    mask: Vec<u64>,
    /// The blocked jobs that it does not weigh.
    ignored: FixedBitSet,
    /// Each job that a dear try has failed to refute in this tick, with a hash of that agent's verbs.
    unrefuted: Vec<(u32, u64)>,
}

impl Seeker {
    pub fn advance(&mut self, time: Duration) {
        self.rest = self.rest.saturating_sub(1);
        self.defeat = self.defeat.and_then(|(utility, left)| Some((utility, left.checked_sub(time)?)));
        if let Some(left) = &mut self.poll {
            *left = left.saturating_sub(time);
            self.is_stale |= left.is_zero();
        }
    }

    /// Whether its watch is to be compared with the state. While it rests nothing would come of that, so it waits for the end.
    pub fn is_watch_due(&self, has_own_changes: bool, shared_changes: Option<&[u64]>) -> bool {
        match self.rest {
            _ if self.is_stale => false,
            0 => has_own_changes || shared_changes.is_some_and(|changes| self.watch.meets(changes)),
            rest => rest == 1,
        }
    }

    pub fn wants_survey(&self, postings: &Postings) -> bool {
        let has_news = self.seen < postings.revision;
        self.is_owed || has_news && self.held.is_none() || (has_news || self.is_stale) && self.rest == 0
    }

    /// Its best job that is still to be had, with what that is worth now. One who has a job leaves it only for one far above.
    pub fn best_offer(
        &mut self,
        agent: &RawAgent,
        context: &mut Context<'_>,
        postings: &Postings,
    ) -> Option<(f32, u32)> {
        while let Some(&(listed, row)) = self.offers.last() {
            context.engine.effort += effort::crowd::JOB;
            if postings.open.contains(row as usize) && agent.record_at(row).is_none() {
                if !self.is_tempted(agent, listed) {
                    return None;
                }
                if let Some(utility) = Appraiser::new(agent, context)
                    .weigh(row)
                    .filter(|utility| self.is_tempted(agent, *utility))
                {
                    if !is_left_to_others(context, row) {
                        return Some((utility, row));
                    }
                    self.rests_on_claims = true;
                }
            }
            self.offers.pop();
        }
        self.is_owed |= core::mem::take(&mut self.is_cut_short) && self.held.is_none();
        None
    }

    pub fn pass_over(&mut self, job: u32) {
        self.offers.retain(|(_, row)| *row != job);
    }

    /// After a search for a job that it has not taken up.
    pub fn note_failure(&mut self, agent: &RawAgent, job: u32) {
        let Some(record) = agent.record_at(job) else { return };
        // Its next offers may fail for the same reason, which a survey finds out for less than searches do.
        self.is_owed = true;
        if record.setback == Setback::Claimed {
            self.yield_to_claims(agent, record.utility);
        }
    }

    fn yield_to_claims(&mut self, agent: &RawAgent, utility: f32) {
        self.defeat = Some((utility, agent.rules().retry_delay.saturating_mul(DELAYS_AFTER_DEFEAT)));
    }

    /// If a barrier puts a job beyond it, forgets all offers that this covers, and says so.
    pub fn drop_barred_offers(
        &mut self,
        agent: &RawAgent,
        context: &mut Context<'_>,
        barriers: &Barriers,
        surveyor: &mut Surveyor,
        job: u32,
    ) -> bool {
        let Some((barrier, setback)) = barriers.before(agent, context, &mut surveyor.findings, job) else {
            return false;
        };
        let utility = self.offers.iter().rfind(|(_, row)| *row == job).map(|(utility, _)| *utility);
        if setback.is_blocked() && utility.is_some_and(|utility| self.may_challenge(agent, utility)) {
            return false;
        }
        self.offers.retain(|(_, row)| !barrier.jobs.contains(*row as usize));
        // The survey notes what to watch for the barrier's end.
        self.is_stale = true;
        self.has_blocked_jobs = true;
        true
    }

    /// Whether a job that claims block is worth a search for a way to take them over.
    fn may_challenge(&self, agent: &RawAgent, utility: f32) -> bool {
        self.defeat.is_none_or(|(old, _)| is_far_above(utility, old, agent.rules().margin))
    }

    fn is_tempted(&self, agent: &RawAgent, utility: f32) -> bool {
        self.held.is_none() || is_far_above(utility, agent.utility(), agent.rules().margin)
    }
}

/// Whether an agent has a plan for a goal that beats a job of this utility.
pub(in crate::crowd) fn is_content(agent: &RawAgent, utility: f32) -> bool {
    agent.goal().is_some() && agent.executor().has_plan() && utility < agent.utility()
}

/// Tells what jobs are worth to one agent.
struct Appraiser<'a, 'e> {
    agent: &'a RawAgent,
    scorer: Scorer<'a, 'e>,
    schema: &'a Schema,
    removed: &'a [u32],
}

impl<'a, 'e> Appraiser<'a, 'e> {
    fn new(agent: &'a RawAgent, context: &'a mut Context<'e>) -> Self {
        let removed = context.society.as_ref().map_or(&[][..], |society| society.removed());
        let scorer = Scorer::new(&mut context.engine, context.state, None);
        Self { agent, scorer, schema: context.schema, removed }
    }

    /// The utility that the game has given a job, if it has listed it with one.
    fn given(&self, row: u32) -> Option<f32> {
        let is_it = |listed: &&Listed| {
            listed.goal.is_current(self.agent.generations())
                && listed.goal.row(&self.scorer.goals, self.schema) == Some(row)
        };
        self.agent.listed().iter().find(is_it)?.utility
    }

    /// What a job is worth, if the agent would take it up.
    fn weigh(&mut self, row: u32) -> Option<f32> {
        let is_gone = !self.removed.is_empty()
            && self.scorer.goals.rows.get(row).1.any(|object| self.removed.contains(&object));
        let (remark, utility) = self.scorer.weigh(row, self.given(row), None);
        (remark == Remark::None && utility > f32::NEG_INFINITY && !is_gone).then_some(utility)
    }
}

/// Of equal offers, the one in the first row is the better.
fn is_worse(a: &(f32, u32), b: &(f32, u32)) -> bool {
    (a.0 + 0.0).total_cmp(&(b.0 + 0.0)).then(b.1.cmp(&a.1)).is_lt()
}

fn is_left_to_others(context: &mut Context<'_>, row: u32) -> bool {
    let goals = context.engine.tables.goals();
    goals.script(row).is_none()
        && goals.objective(row).is_none()
        && context.reads_claimed_number(goals.condition.get(row))
        && {
            context.settle(Stance::MEEK);
            context.engine.goal_holds(&goals, row, &context.scratch.settled)
        }
}

fn hash_of_verbs(agent: &RawAgent) -> u64 {
    agent.rules().forbidden.ones().fold(0, |hash, verb| combine(hash, verb as u64 + 1))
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
        self.jobs.clone_from(&postings.open);
        if let Some(news) = news {
            self.jobs.clear();
            self.jobs.extend(news.map(|row| row as usize).filter(|row| postings.open.contains(*row)));
        }
        if agent.scope() == Scope::Listed {
            let goals = context.engine.tables.goals();
            let listed = agent.listed().iter().filter(|listed| listed.goal.is_current(agent.generations()));
            self.blocked.clear();
            self.blocked.extend(
                listed.filter_map(|listed| listed.goal.row(&goals, context.schema)).map(|row| row as usize),
            );
            self.jobs.intersect_with(&self.blocked);
        }
        for set in [&mut self.impossible, &mut self.blocked] {
            set.clear();
            set.grow(postings.open.len());
        }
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
        let mut setbacks = Vec::new();
        barriers.applying(agent, context, &self.jobs, &mut self.findings, |_, barrier, setback| {
            setbacks.extend(barrier.jobs.intersection(&self.jobs).map(|row| (row as u32, setback)));
        });
        sort_by(&mut setbacks, |a, b| (a.0, a.1.is_blocked()) < (b.0, b.1.is_blocked()));
        setbacks.dedup_by_key(|(row, _)| *row);
        let mut appraiser = Appraiser::new(agent, context);
        setbacks.retain(|(row, _)| agent.record_at(*row).is_none() && appraiser.weigh(*row).is_some());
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
        let is_whole = seeker.is_owed || seeker.is_stale && seeker.rest == 0;
        let news = postings.news_since(seeker.seen).filter(|_| !is_whole);
        let is_whole = news.is_none();
        self.choose_jobs(agent, context, postings, news);
        self.mask.clone_from(&postings.own_reads);
        self.offers.clear();
        if is_whole {
            seeker.is_cut_short = false;
            seeker.has_blocked_jobs = false;
            seeker.rests_on_claims = false;
            seeker.poll = None;
        } else {
            seeker.is_stale |= seeker.watch.has_changed(context.state);
            seeker.watch.mark(&mut self.mask);
            self.offers.extend(seeker.offers.iter().filter(|(_, row)| !self.jobs.contains(*row as usize)));
        }
        if !self.jobs.is_clear() {
            self.apply_barriers(seeker, agent, context, barriers);
            self.ignore_blocked(seeker, postings);
            self.weigh_jobs(seeker, agent, context);
            self.refute_best(seeker, agent, context, barriers);
        }
        let first = self.offers.len().saturating_sub(MOST_OFFERS);
        seeker.offers.clear();
        seeker.offers.extend(&self.offers[first..]);
        seeker.is_cut_short |= first > 0;
        seeker.watch.set(&self.mask, context.state);
        if context.hook_reads.get() != hook_reads && seeker.poll.is_none() {
            seeker.poll = Some(agent.rules().retry_delay);
        }
        context.engine.effort +=
            effort::crowd::SURVEY_PER_WORD * context.state.len() as u64 + 4 * effort::crowd::JOB;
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

    fn apply_barriers(
        &mut self,
        seeker: &mut Seeker,
        agent: &RawAgent,
        context: &mut Context<'_>,
        barriers: &mut Barriers,
    ) {
        let mut used: SmallVec<[usize; 32]> = SmallVec::new();
        barriers.applying(agent, context, &self.jobs, &mut self.findings, |place, barrier, setback| {
            let known = if setback.is_blocked() { &mut self.blocked } else { &mut self.impossible };
            known.union_with(&barrier.jobs);
            barrier.evidence.mark(&mut self.mask);
            seeker.rests_on_claims |= setback.is_blocked();
            used.push(place);
        });
        barriers.touch(&used);
    }

    /// After a defeat it would not try for a blocked job, unless that is new and far above.
    fn ignore_blocked(&mut self, seeker: &Seeker, postings: &Postings) {
        self.ignored.clear();
        if let Some(news) = postings.news_since(seeker.seen).filter(|_| seeker.defeat.is_some()) {
            self.ignored.clone_from(&self.blocked);
            news.for_each(|row| self.ignored.remove(row as usize));
        }
    }

    fn weigh_jobs(&mut self, seeker: &mut Seeker, agent: &mut RawAgent, context: &mut Context<'_>) {
        let mut appraiser = Appraiser::new(agent, context);
        let mut first_impossible = None;
        for row in self.jobs.ones() {
            appraiser.scorer.engine.effort += effort::crowd::JOB;
            let is_impossible = self.impossible.contains(row);
            let is_beyond =
                is_impossible || self.ignored.contains(row) || agent.record_at(row as u32).is_some();
            // Of the jobs that are beyond it, all that matters is whether it would take any.
            if is_beyond && seeker.has_blocked_jobs {
                continue;
            }
            let Some(utility) = appraiser.weigh(row as u32) else { continue };
            seeker.has_blocked_jobs |= is_beyond;
            if !is_beyond {
                self.offers.push((utility, row as u32));
            } else if is_impossible {
                first_impossible = first_impossible.or(Some(row as u32));
            }
        }
        if let Some(row) = first_impossible {
            tell_impossible(seeker, agent, context, row);
        }
    }

    /// Brings the best offers to the end, in order. A member remembers no more than those, so the rest are left unsorted.
    fn rank_offers(&mut self, context: &mut Context<'_>) {
        // Offers that it has remembered are in order, and news adds few.
        let sorted = self.offers.windows(2).take_while(|pair| is_worse(&pair[0], &pair[1])).count() + 1;
        context.engine.effort += effort::crowd::COMPARE_OFFERS * sorted as u64;
        if self.offers.len() <= sorted + MOST_OFFERS / 2 {
            for index in sorted..self.offers.len() {
                let place =
                    self.offers[..index].partition_point(|other| is_worse(other, &self.offers[index]));
                self.offers[place..=index].rotate_right(1);
                context.engine.effort += effort::crowd::INSERT_OFFER;
            }
            return;
        }
        let first = self.offers.len().saturating_sub(MOST_OFFERS);
        let (rest, best) = self.offers.split_at_mut(first);
        sort_by(best, is_worse);
        let mut moves = best.len() as u64;
        for offer in rest {
            if is_worse(&best[0], offer) {
                let place = best.partition_point(|other| is_worse(other, offer));
                core::mem::swap(offer, &mut best[0]);
                best[..place].rotate_left(1);
                moves += 1;
            }
        }
        context.engine.effort +=
            effort::crowd::COMPARE_OFFERS * first as u64 + effort::crowd::INSERT_OFFER * moves;
    }

    /// Drops the best offers for as long as they can be shown to have no plan, and keeps that proof for the crowd.
    fn refute_best(
        &mut self,
        seeker: &mut Seeker,
        agent: &mut RawAgent,
        context: &mut Context<'_>,
        barriers: &mut Barriers,
    ) {
        let is_restricted = agent.bans().next().is_some()
            || context.society.as_ref().is_some_and(|society| society.has_claims());
        let is_job =
            |goal: &RawAim| goal.declared().is_some_and(|goal| context.schema.is_job(goal.declaration));
        let has_tried =
            agent.records().iter().any(|record| record.setback.is_blocked() && is_job(&record.goal));
        let mut proofs = [Proof::default(), Proof::default()];
        for refuter in &mut context.scratch.refuters {
            refuter.begin();
            // While no job has been beyond anybody, a long look for a proof is nearly always in vain.
            refuter.is_hasty = barriers.is_empty() && agent.records().is_empty();
        }
        // It may take a claim over, which only a search tells. So it tries the best of the jobs that claims block.
        let mut challenge = None;
        let count = self.offers.len();
        let mut is_settled = false;
        for passed in 0.. {
            if passed % MOST_OFFERS == 0 {
                self.rank_offers(context);
            }
            // A job that its present goal beats needs no proof, since it looks again when that goal is over.
            let is_wanted = |utility: f32| seeker.is_tempted(agent, utility) && !is_content(agent, utility);
            let Some((utility, row)) = self.offers.pop_if(|(utility, _)| is_wanted(*utility)) else { break };
            if !self.blocked.contains(row as usize) {
                let (effort, verbs) = (context.engine.effort, hash_of_verbs(agent));
                if self.unrefuted.iter().filter(|other| **other == (row, verbs)).count() >= MOST_VAIN_TRIES {
                    self.offers.push((utility, row));
                    break;
                }
                if proofs[0].refutes(agent, context, row, false) {
                    seeker.has_blocked_jobs = true;
                    if proofs[0].0.jobs.count_ones(..) == 1 {
                        tell_impossible(seeker, agent, context, row);
                    }
                    continue;
                }
                if is_restricted && !core::mem::replace(&mut is_settled, true) {
                    context.settle(Stance::MEEK);
                }
                if !is_restricted || !proofs[1].refutes(agent, context, row, true) {
                    self.unrefuted.extend((context.engine.effort - effort > UNIT).then_some((row, verbs)));
                    self.offers.push((utility, row));
                    break;
                }
                seeker.rests_on_claims = true;
            }
            seeker.has_blocked_jobs = true;
            challenge = challenge
                .or(Some((utility, row)).filter(|_| !has_tried && seeker.may_challenge(agent, utility)));
        }
        // An argument that has served for one job is cheap to try on the rest of its kind, and then one barrier covers them all.
        let [impossible, blocked] = &mut proofs;
        if !impossible.0.jobs.is_clear() {
            let kin = impossible.kin(context);
            self.offers
                .retain(|(_, row)| !kin.contains(row) || !impossible.refutes(agent, context, *row, false));
        }
        if !blocked.0.jobs.is_clear() {
            let kin = blocked.kin(context);
            for &(_, row) in self.offers.iter().filter(|(_, row)| kin.contains(row)) {
                if !self.blocked.contains(row as usize) && blocked.refutes(agent, context, row, true) {
                    self.blocked.insert(row as usize);
                }
            }
        }
        // Offers further down may be blocked too. They are looked at again when their turn comes.
        let length = self.offers.len();
        self.offers.retain(|(_, row)| !self.blocked.contains(*row as usize));
        seeker.is_cut_short |= self.offers.len() < length;
        if self.offers.len() < count {
            self.rank_offers(context);
        }
        // With a job in reach that is about as good, the search is not worth its work.
        if let Some((utility, row)) = challenge {
            if self.offers.last().is_none_or(|(next, _)| is_far_above(utility, *next, agent.rules().margin)) {
                self.offers.push((utility, row));
            } else {
                seeker.yield_to_claims(agent, utility);
            }
        }
        for (is_restricted, Proof(mut barrier)) in
            proofs.into_iter().enumerate().filter(|(_, proof)| !proof.0.jobs.is_clear())
        {
            let Context { engine, scratch, state, .. } = context;
            let state = if is_restricted == 1 { &scratch.settled } else { *state };
            scratch.refuters[is_restricted].conclude(engine, state, &mut barrier.evidence);
            barrier.evidence.mark(&mut self.mask);
            barriers.add(barrier);
        }
    }
}

/// A barrier that is being built.
#[derive(Default)]
struct Proof(Barrier);

impl Proof {
    /// The rows of the declarations that its jobs are of, and of those between.
    fn kin(&self, context: &Context<'_>) -> Range<u32> {
        let (rows, jobs) = (context.engine.tables.goals().rows, &self.0.jobs);
        let of = |row: Option<usize>| row.map_or(0..0, |row| rows.of(rows.get(row as u32).0));
        of(jobs.minimum()).start..of(jobs.maximum()).end
    }

    /// With `is_restricted` it minds claims and bans, and otherwise only the agent's verbs.
    fn refutes(
        &mut self,
        agent: &RawAgent,
        context: &mut Context<'_>,
        row: u32,
        is_restricted: bool,
    ) -> bool {
        let Context { engine, scratch, state, society, .. } = context;
        let (goals, rows, forbidden) =
            (engine.tables.goals(), engine.operators.rows, &agent.rules().forbidden);
        let closure = &mut |engine: &mut Engine<'_>, operator: OperatorId| {
            if forbidden.ones().any(|verb| rows.of(verb as u32).contains(&operator.0)) {
                return Closure::Forbidden;
            }
            let is_closed = is_restricted
                && (society
                    .as_mut()
                    .is_some_and(|society| society.closes(engine, state, Stance::MEEK, operator))
                    || agent.is_banned(&rows, operator));
            if is_closed { Closure::Closed } else { Closure::Open }
        };
        scratch.target.declare(&goals, Some(row));
        let from = if is_restricted { &scratch.settled } else { *state };
        let is_refuted =
            scratch.refuters[usize::from(is_restricted)].refutes(engine, from, &scratch.target, closure);
        if is_refuted {
            self.0.jobs.grow(goals.rows.count() as usize);
            self.0.jobs.insert(row as usize);
        }
        is_refuted
    }
}

/// Tells the log of one job that is beyond the agent, and not of hundreds.
fn tell_impossible(seeker: &mut Seeker, agent: &mut RawAgent, context: &Context<'_>, row: u32) {
    if agent.observer().is_some() && seeker.told.replace(row) != Some(row) {
        let goal = RawAim::at(&context.engine.tables.goals(), row, context.schema, agent.generations());
        agent.tell(Signal::PutAside(&goal, Setback::Impossible, &[]));
    }
}

#[cfg(feature = "serde")]
crate::image::image!(
    Seeker: held, awarded, bid, has_goal, offers, is_cut_short, has_blocked_jobs, seen, watch, rests_on_claims, poll, is_owed,
    is_stale, rest, defeat; told
);
