//! How one member stands to the jobs: which it has, which it would take, and when it looks again.

use super::appraiser::Appraiser;
use super::barriers::BarrierSet;
use super::matcher::Bid;
use super::{Barriers, Postings, Surveyor};
use crate::agent::{Context, RawAgent, RawAim, Setback, Signal, Stance, Watch, is_far_above};
use crate::effort;
use alloc::vec::Vec;
use core::time::Duration;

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
    pub(super) offers: Vec<(f32, u32)>,
    /// There were more.
    pub(super) is_cut_short: bool,
    /// Open jobs that it would take are beyond it.
    pub has_blocked_jobs: bool,
    /// The board's revision at its last survey.
    pub(super) seen: u64,
    /// The own facts that a survey may read, as the last one saw them. The board watches the shared ones for all.
    pub watch: Watch,
    /// The barriers by which it has passed over jobs.
    pub(super) barriers: BarrierSet,
    pub rests_on_claims: bool,
    /// Until the hooks that it asked are asked again.
    pub(super) poll: Option<Duration>,
    /// It has come free, and needs a whole survey at once.
    pub is_owed: bool,
    /// It needs one when it has rested.
    pub is_stale: bool,
    pub(super) rest: u64,
    /// The utility of the last job that claims have kept it from, and for how long it minds that.
    pub(super) defeat: Option<(f32, Duration)>,
    /// The last job that its log was told to be impossible.
    told: Option<u32>,
}

impl Seeker {
    /// Lets time pass, in which what some barriers rest on has changed.
    #[inline]
    pub fn advance(&mut self, time: Duration, disturbed: BarrierSet) {
        self.is_stale |= self.barriers & disturbed != 0;
        self.rest = self.rest.saturating_sub(1);
        self.defeat = self.defeat.and_then(|(utility, left)| Some((utility, left.checked_sub(time)?)));
        if let Some(left) = &mut self.poll {
            *left = left.saturating_sub(time);
            self.is_stale |= left.is_zero();
        }
    }

    #[inline]
    pub fn wants_survey(&self, postings: &Postings) -> bool {
        let has_news = self.seen < postings.revision;
        self.is_owed || has_news && self.held.is_none() || (has_news || self.is_stale) && self.rest == 0
    }

    pub fn wants_whole_survey(&self) -> bool {
        self.is_owed || self.is_stale && self.rest == 0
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
                    .weigh(row, postings.common(row))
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

    pub(super) fn yield_to_claims(&mut self, agent: &RawAgent, utility: f32) {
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
        let findings = &mut surveyor.findings;
        findings.clear();
        let Some(setback) = barriers.judge(agent, context, findings, job) else { return false };
        let utility = self.offers.iter().rfind(|(_, row)| *row == job).map(|(utility, _)| *utility);
        if setback.is_blocked() && utility.is_some_and(|utility| self.may_challenge(agent, utility)) {
            return false;
        }
        let applying = if setback.is_blocked() { findings.applying() } else { findings.impossible };
        self.offers.retain(|(_, row)| barriers.covering(*row) & applying == 0);
        // The survey notes what to watch for the barrier's end.
        self.is_stale = true;
        self.has_blocked_jobs = true;
        true
    }

    /// Whether a job that claims block is worth a search for a way to take them over.
    pub(super) fn may_challenge(&self, agent: &RawAgent, utility: f32) -> bool {
        self.defeat.is_none_or(|(old, _)| is_far_above(utility, old, agent.rules().margin))
    }

    pub(super) fn is_tempted(&self, agent: &RawAgent, utility: f32) -> bool {
        self.held.is_none() || is_far_above(utility, agent.utility(), agent.rules().margin)
    }

    /// Tells the log of one job that is beyond the agent, and not of hundreds.
    pub(super) fn tell_impossible(&mut self, agent: &mut RawAgent, context: &Context<'_>, row: u32) {
        if agent.observer().is_some() && self.told.replace(row) != Some(row) {
            let goal = RawAim::at(&context.goals, row, context.schema, agent.generations());
            agent.tell(Signal::PutAside(&goal, Setback::Impossible, &[]));
        }
    }
}

/// Whether an agent has a plan for a goal that beats a job of this utility.
pub(in crate::crowd) fn is_content(agent: &RawAgent, utility: f32) -> bool {
    agent.goal().is_some() && agent.executor().has_plan() && utility < agent.utility()
}

fn is_left_to_others(context: &mut Context<'_>, row: u32) -> bool {
    context.goals.script(row).is_none()
        && context.goals.objective(row).is_none()
        && context.reads_claimed_number(context.goals.condition.get(row))
        && {
            context.settle(Stance::MEEK);
            context.engine.goal_holds(&context.goals, row, &context.scratch.settled)
        }
}

#[cfg(feature = "serde")]
crate::image::image!(
    Seeker: held, awarded, bid, has_goal, offers, is_cut_short, has_blocked_jobs, seen, watch, barriers, rests_on_claims, poll, is_owed,
    is_stale, rest, defeat; told
);
