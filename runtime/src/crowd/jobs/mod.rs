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

use super::{Member, RawCrowd};
use crate::agent::{Context, NoHooks, RawAgent, RawAim, Setback, SwitchCause};
use alloc::vec::Vec;

/// The way into the code that weighs jobs. Only a domain that has some names it, so other games do not link it.
#[allow(clippy::type_complexity, reason = "these are the signatures of the methods")]
pub(crate) struct Jobs {
    pub(super) survey:
        fn(&mut Surveyor, &mut Seeker, &mut RawAgent, &mut Context<'_>, &Postings, &mut Barriers),
    pub(super) best_offer: fn(&mut Seeker, &RawAgent, &mut Context<'_>, &Postings) -> Option<(f32, u32)>,
}

impl Jobs {
    pub const LINKED: Self = Self { survey: Surveyor::survey, best_offer: Seeker::best_offer };
}

impl RawCrowd {
    /// Brings the board in line with a member's goal.
    pub(super) fn note_job(&mut self, slot: usize) {
        if self.schema.jobs.is_empty() {
            return;
        }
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

    /// Frees the job that a member was awarded and has yet to plan for. With `is_news`, others may have passed it over.
    pub(super) fn release_award(&mut self, slot: usize, is_news: bool) {
        if let Some(row) = self.members[slot].seeker.awarded.take() {
            self.board.postings.release(row, is_news);
        }
    }
}
