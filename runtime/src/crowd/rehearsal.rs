//! Searches that run ahead of their turn, on other threads.
//!
//! The play is defined by one thread that serves the queue in order. Other threads only guess which searches are coming: each
//! lets a copy of a member think until it has set a search up, and runs that. When the member's turn comes, it sets its search
//! up again, and takes the result only if that is the same problem. A wrong guess costs time, and changes nothing.
//!
//! Where each plan changes the claims that the next must mind, most guesses are wrong. The crowd then seldom makes any.

use super::claims::{Replay, View};
use super::queue::Urgency;
use super::{Desk, Games, RawCrowd, Task};
use crate::agent::{Context, HookAnswers, Mandate, Scratch, TrackedGame};
use crate::engine::{Engine, Game};
use crate::lazy::Lazy;
use crate::level::goals_of;
use alloc::vec::Vec;
use core::cell::Cell;
use std::sync::{Mutex, PoisonError};

/// How many searches are rehearsed at a time. Each needs memory of its own.
const MOST_REHEARSALS: usize = 64;
/// After ticks whose guesses were mostly wrong, it makes none for twice as many ticks each time, up to so many.
const LONGEST_PAUSE: u32 = 128;

/// Threads that can each ask the game's hooks.
pub(crate) trait Workers {
    /// Calls `work` once on each thread, and returns when all are done.
    fn broadcast(&self, work: &(dyn Fn(&mut dyn Games) + Sync));
}

/// How well guessing pays, and the memory for it. None of this bears on the play.
#[derive(Default)]
pub(super) struct Rehearsals {
    helpers: Vec<Helper>,
    /// The units that have been searched ahead in this tick, and those of them that turns have used.
    searched: u64,
    pub used: u64,
    /// The ticks of the last pause, and how many of them are left.
    pause: u32,
    pause_left: u32,
}

impl Rehearsals {
    pub fn end_tick(&mut self) {
        self.pause_left = self.pause_left.saturating_sub(1);
        if self.searched > 0 {
            let has_paid = 4 * self.used >= 3 * self.searched;
            self.pause = if has_paid { self.pause / 2 } else { (2 * self.pause).clamp(1, LONGEST_PAUSE) };
            self.pause_left = if has_paid { 0 } else { self.pause };
        }
        self.searched = 0;
        self.used = 0;
    }
}

/// The memory of one thread.
#[derive(Default)]
struct Helper {
    scratch: Scratch,
    answers: HookAnswers,
    replay: Lazy<Replay>,
    state: Vec<u64>,
}

struct Rehearsal {
    slot: usize,
    /// The job that the member would be awarded.
    job: Option<u32>,
    desk: Lazy<Desk>,
}

impl RawCrowd {
    /// Rehearses the next searches, unless that has been done for the first of them.
    pub fn rehearse(&mut self, workers: &dyn Workers) {
        if self.workspace.rehearsals.make().pause_left > 0 {
            return;
        }
        let mut upcoming = self.upcoming_searches();
        if upcoming.len() < 2 {
            return;
        }
        let mut desk = || self.workspace.desks.pop().unwrap_or_else(Lazy::made);
        let mut rehearsals: Vec<_> =
            upcoming.drain(..).map(|(slot, job)| Rehearsal { slot, job, desk: desk() }).collect();
        let helpers = Mutex::new(core::mem::take(&mut self.workspace.rehearsals.helpers));
        // With the units that are left. A search that the tick will not get to is not worth a guess.
        let waiting = Mutex::new((rehearsals.iter_mut(), self.budget.allowance()));
        workers.broadcast(&|games| {
            let mut helper = helpers.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default();
            let mut work = 0;
            loop {
                let (next, allowance) = {
                    let (rest, left) = &mut *waiting.lock().unwrap_or_else(PoisonError::into_inner);
                    *left = left.saturating_sub(work);
                    (rest.next(), *left)
                };
                let Some(rehearsal) = next.filter(|_| allowance > 0) else { break };
                games.lend(self.members.id(rehearsal.slot), self.generations.as_slice(), &mut |game| {
                    work = self.rehearse_one(rehearsal, &mut helper, game, allowance);
                });
            }
            helpers.lock().unwrap_or_else(PoisonError::into_inner).push(helper);
        });
        self.workspace.rehearsals.helpers = helpers.into_inner().unwrap_or_else(PoisonError::into_inner);
        for Rehearsal { slot, desk, .. } in rehearsals {
            // Setting a search up is work too, also where none comes of it.
            self.workspace.rehearsals.searched +=
                if desk.inquiry.is_rehearsed { desk.inquiry.work } else { 1 };
            self.members[slot].rehearsed = desk;
        }
    }

    fn upcoming_searches(&self) -> Vec<(usize, Option<u32>)> {
        let mut upcoming = Vec::new();
        for task in self.queue.iter().take(4 * MOST_REHEARSALS) {
            let mut add = |slot: usize, job: Option<u32>| {
                let member = &self.members[slot];
                let is_known =
                    upcoming.iter().any(|(other, taken)| *other == slot || job.is_some() && *taken == job);
                let is_ready =
                    !member.desk.is_made() && !member.rehearsed.is_made() && !member.agent.is_committed();
                let wants_search = member.needs_search || member.agent.is_review_due();
                if is_ready && wants_search && !is_known && (job.is_some() || member.seeker.bid.is_none()) {
                    upcoming.push((slot, job));
                }
                upcoming.len()
            };
            let count = match task {
                Task::Search(slot) => add(slot, None),
                Task::Award => self
                    .board
                    .matcher
                    .iter()
                    .take(MOST_REHEARSALS)
                    .map(|(slot, job)| add(slot, Some(job)))
                    .take_while(|count| *count > 0)
                    .last()
                    .unwrap_or(0),
                Task::Think(_) | Task::Ground => continue,
            };
            if count == 0 || count >= MOST_REHEARSALS {
                break;
            }
        }
        upcoming
    }

    /// Gives the units of work that it took.
    fn rehearse_one(
        &self,
        rehearsal: &mut Rehearsal,
        helper: &mut Helper,
        game: &mut dyn Game,
        allowance: u64,
    ) -> u64 {
        let (member, Desk { searcher, inquiry }) = (&self.members[rehearsal.slot], &mut *rehearsal.desk);
        let mut agent = member.agent.clone();
        agent.set_observer(None);
        self.beliefs.copy(&member.own, &mut helper.state);
        let (hook_reads, holders) = (&Cell::new(0), self.job_holders());
        let mut mandate = Mandate { is_rehearsal: true, ..member.mandate(allowance) };
        mandate.own_jobs[1] = rehearsal.job.or(mandate.own_jobs[1]);
        mandate.may_review = member.search.is_some_and(|ticket| ticket.urgency == Urgency::Spare);
        let game = &mut TrackedGame::new(game, &mut helper.answers, hook_reads);
        agent.think(&mut Context {
            engine: Engine::new(self.level.tables(), game, None),
            goals: goals_of(self.level.tables()),
            schema: &self.schema,
            state: &helper.state,
            hook_reads,
            scratch: &mut helper.scratch,
            searcher,
            inquiry,
            settings: self.settings,
            society: Some(&mut View::new(
                &self.ledger,
                holders,
                self.beliefs.own_mask(),
                rehearsal.slot,
                &mut helper.replay,
            )),
            mandate,
        });
        if !inquiry.is_in_use() {
            return 0;
        }
        inquiry.is_rehearsed = true;
        inquiry.advance(searcher, self.level.tables(), game, allowance)
    }
}
