//! Jobs: goals that one agent at a time takes up, the one that values them most.
//!
//! No agent watches all jobs. One that has none *glances* at a few in turn. If one of those beats its goal, or its goal has
//! ended, it *surveys* them all, and bids its utility for the best at its commit. A job that was found by a glance is announced
//! for a frame, so that every agent without a job can outbid the finder. Only the winner searches.

mod board;

pub(super) use board::Board;

use super::context::Context;
use super::decision::Standing;
use super::scales::Scales;
use super::{Activity, Agent, Aim, Claims, SwitchCause};
use crate::scheduler::{Candidate, Owner, Purpose};
use crate::typed::domain::{instance_at, rows_of};
use crate::{Domain, Instance};
use alloc::vec::Vec;
use bitplan_tables::Goals;
use board::{level_key, numbering};
use core::{cell::Cell, ops::Range, time::Duration};

/// How many jobs a glance takes in, and how many ticks pass from one to the next.
const GLANCED_JOBS: u32 = 16;
const GLANCE_TICKS: u8 = 4;
/// The same while it pursues a goal.
const BUSY_GLANCE_TICKS: u8 = 12;
/// After so many ticks an agent weighs its own job again, in case a hook has changed its mind.
const JOB_TICKS: u8 = 30;
/// A survey ends once it has weighed so many free jobs.
const SURVEYED_JOBS: usize = 512;
/// While agents wait for the planner, it looks at only so many jobs, free or not.
const HURRIED_SURVEY: u32 = 256;
/// About how many instructions it takes to pass over a job.
const ROW_EFFORT: u64 = 40;
/// How many jobs an agent names at its commit, since others may be bidding for the same.
const SHORTLIST: usize = 16;

#[derive(Clone)]
pub(super) struct JobSeeker<D: Domain> {
    pub record: JobRecord<D>,
    /// What the last thought would bid for, the best first.
    shortlist: Vec<(D::Goal, f32)>,
    /// How the last thought came by it.
    look: Look,
    /// The last thought has gone on with the bid.
    wants_bid: bool,
    /// The job that the board has given it for good.
    secured: Secured<D>,
    /// A job that it has just found no plan for.
    failure: Option<D::Goal>,
    /// It has had no plan since then, so it keeps from jobs at which others have failed.
    is_wary: bool,
    /// The board's time at its last commit, and its frames since.
    clock: Duration,
    /// The board has been told that it has a plan for its job.
    has_plan: bool,
    /// And the row of that job in its present tables.
    pub has_told_row: bool,
}

/// What lasts from one frame to the next.
#[derive(Clone)]
pub(crate) struct JobRecord<D: Domain> {
    pub bid: Option<JobBid<D>>,
    /// Where its next glance begins, once it has been given a place.
    pub cursor: Option<u32>,
    pub ticks_to_glance: u8,
    pub wants_survey: bool,
}

/// A job that it has bid for, and has no plan for yet.
#[derive(Clone, Copy)]
pub(crate) struct JobBid<D: Domain> {
    pub goal: D::Goal,
    pub utility: f32,
    /// Others have another frame to outbid it.
    pub is_announced: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Look {
    None,
    Glance,
    Survey,
    /// A survey that a glance has led to.
    Discovery,
}

/// A clone is another character, and has no job.
struct Secured<D: Domain>(Option<D::Goal>);

impl<D: Domain> Clone for Secured<D> {
    fn clone(&self) -> Self {
        Self(None)
    }
}

/// What the board means for one agent.
pub(super) struct JobView<'a, D: Domain> {
    board: &'a Board<D>,
    level: u64,
    is_wary: bool,
    /// The job that it has, or leads the bidding for.
    pub own: Option<D::Goal>,
    /// What that job's hooks read is not counted here, so that it causes no thought in each tick.
    pub hook_reads: &'a Cell<u32>,
}

impl<D: Domain> JobView<'_, D> {
    /// The utility that it must beat to get a job. One that has a job gets no other.
    pub fn price(&self, goal: D::Goal) -> f32 {
        match self.own {
            Some(own) if own == goal => f32::NEG_INFINITY,
            Some(_) => f32::INFINITY,
            None if self.is_wary && self.board.has_failed((goal, self.level)) => f32::INFINITY,
            None => self.board.price((goal, self.level)),
        }
    }
}

pub(super) fn is_job<D: Domain>(declaration: u32) -> bool {
    D::JOBS.get(declaration as usize) == Some(&true)
}

pub(super) fn as_job<D: Domain>(goal: &Aim<D>) -> Option<D::Goal> {
    goal.declared().filter(|goal| goal.with_parts(|declaration, _| is_job::<D>(declaration)))
}

/// The rows of all jobs, from the one at `cursor` on and round to it again.
fn job_rows<D: Domain>(goals: &Goals<'_>, cursor: u32) -> impl Iterator<Item = u32> {
    let jobs = (0..D::JOBS.len() as u32).filter(|declaration| is_job::<D>(*declaration));
    let rows = jobs.map(|declaration| goals.rows.of(declaration));
    let count = rows.clone().map(|rows| rows.len()).sum::<usize>();
    let mut skipped = cursor as usize % count.max(1);
    let rest = move |rows: Range<u32>| {
        let here = skipped.min(rows.len());
        skipped -= here;
        rows.start + here as u32..rows.end
    };
    rows.clone().chain(rows).flat_map(rest).take(count)
}

impl<D: Domain> JobSeeker<D> {
    pub const fn new() -> Self {
        Self::restore(JobRecord { bid: None, cursor: None, ticks_to_glance: 0, wants_survey: true })
    }

    pub const fn restore(record: JobRecord<D>) -> Self {
        Self {
            record,
            shortlist: Vec::new(),
            look: Look::None,
            wants_bid: true,
            secured: Secured(None),
            failure: None,
            is_wary: false,
            clock: Duration::ZERO,
            has_plan: false,
            has_told_row: false,
        }
    }

    #[inline]
    pub fn advance(&mut self, time: Duration) {
        self.clock = self.clock.saturating_add(time);
        self.record.ticks_to_glance = self.record.ticks_to_glance.saturating_sub(1);
    }

    /// The owner must revoke the lease of its job.
    pub fn clear(&mut self) {
        self.shortlist.clear();
        (self.record.bid, self.record.wants_survey, self.secured) = (None, true, Secured(None));
    }
}

impl<D: Domain> Agent<D> {
    /// The job that is its goal. A tree's command is none.
    fn current_job(&self) -> Option<D::Goal> {
        self.goals.current().filter(|_| !self.is_commanded()).and_then(as_job)
    }

    fn seeker(&self) -> Option<&JobSeeker<D>> {
        self.extras.get().filter(|_| !D::JOBS.is_empty()).map(|extras| &extras.jobs)
    }

    fn seeker_mut(&mut self) -> Option<&mut JobSeeker<D>> {
        self.extras.get_mut().filter(|_| !D::JOBS.is_empty()).map(|extras| &mut extras.jobs)
    }

    pub(super) fn has_job_bid(&self) -> bool {
        self.seeker().is_some_and(|seeker| seeker.record.bid.is_some())
    }

    #[inline]
    pub(super) fn is_glance_due(&self, claims: &Claims<D>) -> bool {
        self.seeker().is_some_and(|seeker| {
            if seeker.secured.0.is_some() || seeker.record.bid.is_some() || self.current_job().is_some() {
                return seeker.record.ticks_to_glance == 0;
            }
            let is_due = || seeker.record.ticks_to_glance == 0 || claims.board.auctions().next().is_some();
            self.goals.weighs_all() && !self.is_commanded() && is_due()
        })
    }

    /// `None` if jobs are goals like any other, since there is nobody to share them with.
    pub(super) fn job_view<'a>(&mut self, context: &Context<'a, D>) -> Option<JobView<'a, D>> {
        let (board, level) =
            (&context.claims.filter(|_| !D::JOBS.is_empty())?.board, level_key(context.level));
        let seeker = &mut self.extras.make().jobs;
        seeker.look = Look::None;
        seeker.shortlist.clear();
        if seeker.record.bid.take_if(|bid| !board.is_held_by((bid.goal, level), &self.owner)).is_some() {
            seeker.record.wants_survey = true;
        }
        let (bid, is_wary) = (seeker.record.bid.map(|bid| bid.goal), seeker.is_wary);
        Some(JobView {
            board,
            level,
            is_wary,
            own: self.current_job().or(bid),
            hook_reads: context.hook_reads,
        })
    }

    /// Adds to the ranking the free jobs that it is to look at now.
    pub(super) fn rank_jobs(
        &mut self,
        context: &mut Context<'_, D>,
        mut jobs: JobView<'_, D>,
        is_current_met: bool,
    ) {
        let has_ended = is_current_met && self.executor.ongoing().is_none();
        jobs.own.take_if(|own| has_ended && self.current_job() == Some(*own));
        let (goals, record) = (context.level.tables().goals(), &mut self.extras.make().jobs.record);
        if jobs.own.is_some() || !self.goals.weighs_all() {
            record.ticks_to_glance = JOB_TICKS;
            return;
        }
        let period = if self.goals.current().is_some() { BUSY_GLANCE_TICKS } else { GLANCE_TICKS };
        record.ticks_to_glance = record.ticks_to_glance.min(period);
        let (cursor, mut look) = (record.cursor.unwrap_or(0), Look::Survey);
        let is_glanced =
            |candidate: &Candidate| candidate.is_free_job && candidate.index < goals.rows.count();
        if !core::mem::take(&mut record.wants_survey) && !has_ended {
            let glanced = if record.ticks_to_glance == 0 { GLANCED_JOBS } else { 0 };
            if glanced > 0 {
                (record.cursor, record.ticks_to_glance) =
                    (record.cursor.map(|at| at.wrapping_add(glanced)), period);
            }
            let announced = jobs.board.auctions().filter(|(_, level)| *level == jobs.level);
            let announced = announced.flat_map(|(goal, _)| rows_of(&goals.rows, goal));
            self.weigh_jobs(
                context,
                &jobs,
                &mut announced.chain(job_rows::<D>(&goals, cursor).take(glanced as usize)),
            );
            if !self
                .favourite(context)
                .is_some_and(|place| is_glanced(&context.planner.scratch.ranking[place]))
            {
                self.extras.make().jobs.look = Look::Glance;
                return;
            }
            context.planner.scratch.ranking.retain(|candidate| !is_glanced(candidate));
            look = Look::Discovery;
        }
        let seeker = &mut self.extras.make().jobs;
        seeker.look = look;
        let is_hurried = context.planner.scheduler.is_congested();
        if is_hurried {
            seeker.record.cursor = seeker.record.cursor.map(|at| at.wrapping_add(HURRIED_SURVEY));
        }
        let most = if is_hurried { HURRIED_SURVEY as usize } else { usize::MAX };
        // In a busy colony most jobs are taken, and to ask about each would be most of the survey.
        let scratch = &mut context.planner.scratch;
        let mut taken = core::mem::take(&mut scratch.spare_mask);
        taken.clear();
        taken.resize(goals.rows.count().div_ceil(64) as usize, 0);
        scratch.effort += jobs.board.mark_taken(numbering(context.level, jobs.level), &mut taken);
        let mut looks = 0;
        let rows = job_rows::<D>(&goals, cursor).take(most).inspect(|_| looks += 1);
        self.weigh_jobs(
            context,
            &jobs,
            &mut rows.filter(|row| taken[*row as usize / 64] >> (row % 64) & 1 == 0),
        );
        context.planner.scratch.spare_mask = taken;
        context.planner.scratch.effort += ROW_EFFORT * looks;
    }

    fn weigh_jobs(
        &self,
        context: &mut Context<'_, D>,
        jobs: &JobView<'_, D>,
        rows: &mut dyn Iterator<Item = u32>,
    ) {
        let (goals, state) = (context.level.tables().goals(), context.whole_state);
        let (mut engine, scratch) = context.open();
        let (before, scales) = (scratch.ranking.len(), &mut Scales::new(&mut engine, state, None));
        let is_weighed = |goal: D::Goal| self.goals.lists(goal) || self.current_job() == Some(goal);
        let price = |row| {
            Some(instance_at(&goals.rows, row))
                .filter(|goal| !is_weighed(*goal))
                .map_or(f32::INFINITY, |goal| jobs.price(goal))
        };
        scratch
            .ranking
            .extend(rows.filter_map(|row| scales.weigh_job(row, || price(row))).take(SURVEYED_JOBS));
        scratch.effort += engine.effort;
        if scratch.ranking.len() > before {
            self.sort_ranking(context);
        }
    }

    /// A bid lapses unless this thought goes on with it.
    pub(super) fn doubt_job_bid(&mut self) {
        self.seeker_mut().into_iter().for_each(|seeker| seeker.wants_bid = false);
    }

    /// A goal has been shelved. If it is a job that other agents are likely to fail at too, they are to be told.
    pub(super) fn note_failed_job(&mut self, goal: &Aim<D>) {
        let is_restricted =
            !self.rules().forbidden.is_clear() || self.bans().next().is_some() || self.is_commanded();
        if let Some(seeker) = self.seeker_mut().filter(|_| !is_restricted) {
            seeker.failure = as_job(goal).or(seeker.failure);
            seeker.is_wary |= seeker.failure.is_some();
        }
    }

    pub(super) fn drop_job_bid(&mut self, goal: &Aim<D>) {
        if let Some(seeker) = self.seeker_mut() {
            seeker.wants_bid &= seeker.record.bid.is_none_or(|bid| Some(bid.goal) != goal.declared());
        }
    }

    /// Says whether the goal, which has this place in the ranking, is a job that it has yet to win.
    pub(super) fn must_bid(&mut self, context: &Context<'_, D>, goal: &Aim<D>, place: usize) -> bool {
        let Some(job) = as_job(goal).filter(|_| context.claims.is_some()) else { return false };
        let (goals, extras) = (context.level.tables().goals(), self.extras.make());
        if let Some(bid) = extras.jobs.record.bid.filter(|bid| bid.goal == job) {
            extras.jobs.wants_bid = true;
            return bid.is_announced;
        }
        let is_open = |goal: &Aim<D>| extras.failures.shelved(goal).is_none_or(|shelved| shelved.is_due);
        let ranked = context.planner.scratch.ranking[place..].iter();
        let open = ranked
            .map(|one| (self.goals.goal_of(&goals, *one), one.utility))
            .filter(|(goal, _)| is_open(goal));
        extras
            .jobs
            .shortlist
            .extend(open.map_while(|(goal, utility)| Some((as_job(&goal)?, utility))).take(SHORTLIST));
        self.abandon_search();
        true
    }

    /// Ends a thought. An agent that has lost its job or its bid looks for another at the next tick.
    pub(super) fn follow_up_jobs(&mut self) {
        let (current, is_searching) = (self.current_job(), self.decision.activity == Activity::Searching);
        let Some(seeker) = self.seeker_mut() else { return };
        seeker.is_wary &=
            is_searching || seeker.look == Look::None && current.is_none() || seeker.failure.is_some();
        let has_lost_bid = seeker.record.bid.take_if(|_| !seeker.wants_bid || current.is_some()).is_some();
        let has_surveyed = matches!(seeker.look, Look::Survey | Look::Discovery);
        let has_lost_job = seeker.secured.0.is_some() && seeker.record.bid.is_none();
        if current.is_none() && !has_surveyed && (has_lost_bid || has_lost_job) {
            seeker.record.wants_survey = true;
            self.decision.choice = Standing::Stale;
        }
    }

    /// Tells the board what its last thought has come to. Says whether it has got the job that is its goal, if one is.
    pub(super) fn renew_job(&mut self, board: &mut Board<D>) -> bool {
        let (current, Some(level)) = (self.current_job(), &self.level) else { return true };
        let retry_delay = self.rules().retry_delay;
        let (seeker, owner) = (&mut self.extras.make().jobs, &mut self.owner);
        seeker.clock = board.tell_time(seeker.clock);
        seeker
            .failure
            .take()
            .into_iter()
            .for_each(|goal| board.note_failure((goal, level_key(level)), retry_delay));
        if core::mem::replace(&mut seeker.has_plan, current.is_some()) != current.is_some() {
            current.into_iter().for_each(|goal| board.note_plan((goal, level_key(level))));
        }
        if seeker.record.cursor.is_none() {
            let number = board.enrol();
            seeker.record.cursor = Some((number / u32::from(GLANCE_TICKS)).wrapping_mul(GLANCED_JOBS));
            seeker.record.ticks_to_glance = 1 + (number % u32::from(GLANCE_TICKS)) as u8;
        }
        if let Some(goal) = seeker.secured.0.filter(|_| !core::mem::replace(&mut seeker.has_told_row, true)) {
            let (key, row) = (level_key(level), rows_of(&level.tables().goals().rows, goal).next());
            row.into_iter().for_each(|row| board.note_row((goal, key), row, numbering(level, key)));
        }
        let wanted = current.or(seeker.record.bid.map(|bid| bid.goal));
        if wanted == seeker.secured.0 && seeker.shortlist.is_empty() && (wanted.is_some() || seeker.wants_bid)
        {
            return true;
        }
        let level = level_key(level);
        (seeker.secured, seeker.wants_bid) = (Secured(None), true);
        let is_news = match (wanted, &mut seeker.record.bid) {
            (_, Some(bid)) if bid.is_announced => {
                board.end_auction((bid.goal, level));
                bid.is_announced = false;
                true
            }
            (Some(goal), _) if board.secure((goal, level), owner) => {
                (seeker.secured, seeker.has_told_row) = (Secured(Some(goal)), false);
                false
            }
            (Some(_), _) => {
                seeker.clear();
                true
            }
            (None, _) => {
                owner.revoke(Purpose::Job);
                seeker.place_bid(board, level, owner)
            }
        };
        let has_lost = current.is_some() && seeker.secured.0.is_none();
        if has_lost {
            self.goals.drop_current();
            self.tell_switch(SwitchCause::JobLost);
            self.executor.drop_plan();
            if !self.is_committed() {
                self.executor.interrupt();
            }
            self.decision.activity = Activity::Searching;
        }
        if is_news {
            self.decision.choice = Standing::Stale;
        }
        !has_lost
    }

    /// Gives an agent from a save its job, or its bid. Says whether that was free.
    pub(super) fn restore_job(&mut self, board: &mut Board<D>) -> bool {
        let Some(level) = self.level.as_ref().map(level_key) else { return true };
        match self.seeker().and_then(|seeker| seeker.record.bid) {
            Some(bid) => {
                let wins = board.outbid((bid.goal, level), &mut self.owner, bid.utility);
                if wins && bid.is_announced {
                    board.announce((bid.goal, level));
                }
                wins
            }
            None => self.current_job().is_none() || self.renew_job(board),
        }
    }
}

impl<D: Domain> JobSeeker<D> {
    /// Bids for the first job of its shortlist that it can win. Says whether it is to think at the next tick.
    fn place_bid(&mut self, board: &mut Board<D>, level: u64, owner: &mut Owner) -> bool {
        let has_shortlist = !self.shortlist.is_empty();
        self.record.bid = self.shortlist.drain(..).find_map(|(goal, utility)| {
            // If another has bid already, everybody has heard of the job.
            let is_announced =
                self.look == Look::Discovery && board.price((goal, level)) == f32::NEG_INFINITY;
            board.outbid((goal, level), owner, utility).then_some(JobBid { goal, utility, is_announced })
        });
        match self.record.bid {
            Some(bid) if bid.is_announced => board.announce((bid.goal, level)),
            Some(_) => {}
            None => self.record.wants_survey |= has_shortlist,
        }
        has_shortlist && self.record.bid.is_none_or(|bid| !bid.is_announced)
    }
}
