//! Jobs: goals that one agent at a time takes up.
//!
//! The `board` knows which are open. A member's `survey` lists those that it values, less those that a `barrier` shows to be
//! beyond it. It then bids for its best, and the `matcher` awards the highest bids first. Only the winner searches.

mod appraiser;
mod barriers;
mod board;
mod matcher;
mod proofs;
mod seeker;
mod survey;

pub(super) use barriers::Barriers;
pub(super) use board::{Board, Postings};
pub(super) use matcher::Matcher;
pub(super) use seeker::{Seeker, is_content};
pub(super) use survey::Surveyor;

use super::turn::Turn;
use super::{Games, Member, RawCrowd};
use crate::agent::{Context, Need, NoHooks, RawAgent, RawAim, Setback, SwitchCause};
use crate::engine::Game;
use crate::lazy::Lazy;
use alloc::vec::Vec;
use barriers::BarrierSet;

/// The way into the code that weighs jobs. Only a domain that has some names it, so other games do not link it.
#[allow(clippy::type_complexity, reason = "these are the signatures of the methods")]
pub(crate) struct Jobs {
    pub(super) open_board: fn(&mut RawCrowd),
    pub(super) notice: fn(&mut RawCrowd) -> BarrierSet,
    note_job: fn(&mut RawCrowd, usize),
    pub(super) survey:
        fn(&mut Surveyor, &mut Seeker, &mut RawAgent, &mut Context<'_>, &Postings, &mut Barriers),
    pub(super) best_offer: fn(&mut Seeker, &RawAgent, &mut Context<'_>, &Postings) -> Option<(f32, u32)>,
    pub(super) place_bid: fn(&mut RawCrowd, usize, (f32, u32), bool),
    pub(super) review_award: fn(&mut RawCrowd, usize, Turn, Option<Need>),
    pub(super) review_bid: fn(&mut RawCrowd, usize, Turn, Option<Need>, Option<(f32, u32)>, &mut dyn Game),
    pub(super) award_job: fn(&mut RawCrowd, &mut dyn Games),
    pub(super) retract: fn(&mut RawCrowd, usize),
}

impl Jobs {
    pub const LINKED: Self = Self {
        open_board: RawCrowd::open_board,
        notice: RawCrowd::notice_jobs,
        note_job: RawCrowd::enter_job,
        survey: Surveyor::survey,
        best_offer: Seeker::best_offer,
        place_bid: RawCrowd::place_bid,
        review_award: RawCrowd::review_award,
        review_bid: RawCrowd::review_bid,
        award_job: RawCrowd::award_job,
        retract: RawCrowd::retract,
    };
}

impl RawCrowd {
    fn open_board(&mut self) {
        self.board = Lazy::new(Board::new(self.level.tables(), &self.schema, &self.beliefs));
    }

    pub(super) fn refresh_postings(&mut self) {
        if let Some(board) = self.board.get_mut() {
            board.postings.refresh(self.level.tables(), &self.schema, &self.generations, &self.beliefs);
        }
    }

    /// Begins a tick, and gives the barriers that may have fallen.
    fn notice_jobs(&mut self) -> BarrierSet {
        self.board.surveyor.begin_tick();
        self.refresh_postings();
        let has_changes = !self.beliefs.changed_words().is_empty();
        self.board.barriers.take_disturbed(has_changes.then_some(self.beliefs.changes()))
    }

    /// For each row of the goals, who has that job. It is empty in a domain without jobs.
    pub fn job_holders(&self) -> &[Option<usize>] {
        self.board.get().map_or(&[], |board| &board.postings.holders)
    }

    /// Brings the board in line with a member's goal.
    pub(super) fn note_job(&mut self, slot: usize) {
        if let Some(jobs) = self.jobs {
            (jobs.note_job)(self, slot);
        }
    }

    fn enter_job(&mut self, slot: usize) {
        let crew = self.crew_of(slot);
        let member = &mut self.members[slot];
        let goal = member.agent.goal().filter(|goal| goal.is_current(&self.generations));
        let has_goal = goal.is_some();
        let job = goal.and_then(|goal| goal.declared()).filter(|goal| self.schema.is_job(goal.declaration));
        let job = job.filter(|_| !member.agent.is_commanded());
        let mut row = job.and_then(|job| job.rows(&self.level.tables().goals().rows).next());
        // All of a crew have its job, and the board names one of them.
        let is_rival = |holder: usize| holder != slot && !crew.contains(&holder);
        if row.is_some_and(|row| self.board.postings.holders[row as usize].is_some_and(is_rival)) {
            member.agent.lose_job(SwitchCause::JobLost);
            row = None;
        }
        let seeker = &mut member.seeker;
        seeker.is_owed |= core::mem::replace(&mut seeker.has_goal, has_goal) && !has_goal;
        seeker.is_stale |= member.agent.take_new_options();
        if seeker.held != row {
            seeker.is_owed |= row.is_none() && !has_goal;
            seeker.awarded.take_if(|awarded| Some(*awarded) == row);
            if let Some(old) = core::mem::replace(&mut seeker.held, row) {
                self.board.postings.let_go(old, slot);
            }
        }
        if let Some(row) = row.filter(|row| self.board.postings.holders[*row as usize].is_none()) {
            self.board.postings.reserve(row, slot);
        }
    }

    /// Whether a member has yet to look at the jobs as they are now, or to hear of its bid.
    pub fn has_unseen_jobs(&self, slot: usize) -> bool {
        let Member { seeker, own, search, .. } = &self.members[slot];
        let is_due = seeker.is_stale
            || self.board.barriers.has_dropped(seeker.barriers)
            || seeker.wants_survey(&self.board.postings);
        is_due || seeker.bid.is_some() || search.is_some() || own.has_changed
    }

    /// The open jobs that are known to be beyond a member, besides those that it has searched for itself.
    pub fn jobs_beyond(&self, slot: usize) -> Vec<(&RawAim, Setback)> {
        let (agent, board) = (&self.members[slot].agent, &self.board);
        if !self.members[slot].seeker.has_blocked_jobs {
            return Vec::new();
        }
        let rows = self.inspect(slot, &mut NoHooks, |context| {
            Surveyor::default().setbacks(agent, context, &board.postings, &board.barriers)
        });
        rows.into_iter().filter_map(|(row, setback)| Some((board.postings.goal(row)?, setback))).collect()
    }
}
