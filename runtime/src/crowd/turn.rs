//! One member's turn: it looks at the jobs, thinks, and queues what it has left to do.

use super::jobs::is_content;
use super::queue::Urgency;
use super::{Member, RawCrowd, Task};
use crate::agent::{Need, Prompt};
use crate::effort;
use crate::engine::Game;
use crate::lazy::Lazy;

/// A search lets others go first whenever it has had so many units in a row.
const LONG_SEARCH: u64 = 500;
/// How many such searches are kept paused at a time. Each may come to hold as much memory as the cap allows.
const MOST_LONG_SEARCHES: usize = 4;

/// What a turn may spend.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Turn {
    Think,
    Search(Urgency),
    /// The member has just been awarded a job.
    Award,
}

impl Member {
    /// One who has just been called to a crew sees to that first.
    fn may_seek_job(&self) -> bool {
        !self.agent.is_commanded()
            && self.agent.call().is_none_or(|call| self.agent.goal() == Some(&call.goal))
    }

    /// Whether its next turn of search begins with a look at all jobs.
    pub(super) fn wants_whole_survey(&self) -> bool {
        self.may_seek_job() && self.seeker.awarded.is_none() && self.seeker.wants_whole_survey()
    }

    pub(super) fn has_long_search(&self) -> bool {
        self.desk.get().is_some_and(|desk| desk.inquiry.work >= LONG_SEARCH)
    }
}

impl RawCrowd {
    /// Queues what a member has come to need.
    pub(super) fn schedule(&mut self, slot: usize) {
        let member = &mut self.members[slot];
        let (agent, seeker) = (&member.agent, &member.seeker);
        if member.is_paused || agent.is_committed() {
            return;
        }
        let is_standing = agent.executor().ongoing().is_none();
        let urgency = agent.prompt().map(|prompt| match prompt {
            _ if member.is_newcomer && !is_standing => Urgency::Standing,
            Prompt::Choice => Urgency::Urgent,
            Prompt::Check if !is_standing && agent.rests_on_hooks_alone() => Urgency::Acting,
            Prompt::Check => Urgency::Standing,
        });
        if let Some(urgency) = urgency {
            self.queue.demand(&mut member.thought, Task::Think(slot), urgency, f32::INFINITY);
        }
        if self.board.get().is_some_and(|board| member.may_seek_job() && seeker.wants_survey(&board.postings))
        {
            // Free agents are compared for a job, so they all look before it is awarded.
            let urgency = if seeker.held.is_none() || is_standing && !agent.executor().has_plan() {
                Urgency::Standing
            } else {
                Urgency::Acting
            };
            self.queue.demand(&mut member.search, Task::Search(slot), urgency, f32::INFINITY);
        }
        if agent.is_review_due() {
            self.queue.demand(&mut member.search, Task::Search(slot), Urgency::Spare, 0.0);
        }
    }

    pub(super) fn has_room_for_long_search(&self) -> bool {
        self.members.iter().filter(|(_, member)| member.has_long_search()).count() < MOST_LONG_SEARCHES
    }

    pub(super) fn take_turn(&mut self, slot: usize, turn: Turn, game: &mut dyn Game) {
        if self.members[slot].agent.is_committed() {
            return self.stand_back(slot);
        }
        if turn == Turn::Think && self.has_same_answers(slot, game) {
            return self.queue.withdraw(&mut self.members[slot].thought);
        }
        self.members[slot].is_newcomer = false;
        let was_seeking = self.members[slot].needs_search;
        let allowance = match turn {
            Turn::Think => 0,
            Turn::Search(urgency) => self.budget.allowance_for(urgency).min(LONG_SEARCH),
            Turn::Award => self.budget.allowance().min(LONG_SEARCH),
        };
        let (jobs, mut outcome, mut plain_bid) = (self.jobs, None, None);
        let effort = self.visit(slot, game, allowance, &mut |member, context, market| {
            let may_seek = member.may_seek_job() && member.seeker.awarded.is_none();
            let Member { agent, seeker, .. } = member;
            let market = jobs.zip(market).filter(|_| may_seek);
            let may_survey =
                market.is_some() && matches!(turn, Turn::Search(urgency) if urgency != Urgency::Urgent);
            let was_blocked = seeker.has_blocked_jobs;
            let mut has_surveyed = false;
            let offer = market.and_then(|(jobs, market)| {
                has_surveyed = may_survey && seeker.wants_survey(market.postings);
                if has_surveyed {
                    (jobs.survey)(market.surveyor, seeker, agent, context, market.postings, market.barriers);
                }
                (jobs.best_offer)(seeker, agent, context, market.postings)
            });
            let is_news = offer.is_some_and(|(utility, _)| !is_content(agent, utility))
                || was_blocked != seeker.has_blocked_jobs;
            // A paused review goes on in any turn of search, or it would hold that place in the queue and do nothing.
            let is_reviewing = context.inquiry.is_in_use()
                && !context.inquiry.is_rehearsed
                && context.inquiry.is_for_cheaper_plan();
            let may_review =
                matches!(turn, Turn::Search(urgency) if urgency == Urgency::Spare || is_reviewing);
            let has_work = is_news || member.needs_search || may_review && agent.is_review_due();
            if has_surveyed && !has_work {
                return;
            }
            // One who had nothing to do needs no thought to see that a job is better. Many bid, and only the winner thinks.
            let is_idle = agent.goal().is_none() && agent.prompt().is_none() && !member.needs_search;
            if has_surveyed && is_idle && offer.is_some() && was_blocked == seeker.has_blocked_jobs {
                plain_bid = offer;
                return;
            }
            context.mandate.offer = offer.map(|(_, row)| row);
            context.mandate.has_blocked_jobs = seeker.has_blocked_jobs;
            context.mandate.may_review = may_review;
            // Its next goal may be worth less than a job that it has yet to see.
            let withheld = if may_survey && seeker.is_owed {
                core::mem::take(&mut context.mandate.allowance)
            } else {
                0
            };
            outcome = Some((agent.think(context), offer));
            context.mandate.allowance += withheld;
        });
        self.budget.charge(effort);
        if let Some((need, _)) = outcome {
            let answers = &mut self.members[slot].answers;
            answers.clear();
            if turn == Turn::Think && matches!(need, None | Some(Need::Review)) && !was_seeking {
                answers.extend(&self.workspace.answers.asked);
            }
        }
        match outcome {
            Some((need, offer)) => self.follow_up(slot, turn, need, offer, game),
            None => self.queue.withdraw(&mut self.members[slot].search),
        }
        if let Some((jobs, offer)) = jobs.zip(plain_bid) {
            (jobs.place_bid)(self, slot, offer, false);
        }
        self.follow_crew_news(slot);
    }

    /// Whether a member can do without a thought, since only hooks could have changed its mind and they have not.
    fn has_same_answers(&mut self, slot: usize, game: &mut dyn Game) -> bool {
        let Member { agent, answers, .. } = &self.members[slot];
        if answers.is_empty() || !agent.rests_on_hooks_alone() {
            return false;
        }
        self.budget.charge(effort::crowd::POLL + effort::crowd::POLL_PER_QUESTION * answers.len() as u64);
        let expressions = self.level.tables().expressions();
        answers.iter().all(|answer| answer.still_holds(&expressions, game))
    }

    /// Enters what a thought has decided in the ledger and on the board, and queues what it has left to do.
    fn follow_up(
        &mut self,
        slot: usize,
        turn: Turn,
        need: Option<Need>,
        offer: Option<(f32, u32)>,
        game: &mut dyn Game,
    ) {
        self.tell_evictions();
        self.note_job(slot);
        if let Some(claims) = self.ledger.claims {
            (claims.set_utility)(&mut self.ledger, slot, self.members[slot].agent.utility());
        }
        if !self.members[slot].agent.executor().is_staked() {
            let effort = self.stake(slot, game);
            self.budget.charge(effort);
        }
        if let Some(jobs) = self.jobs {
            (jobs.review_award)(self, slot, turn, need);
        }
        let member = &mut self.members[slot];
        self.queue.withdraw(&mut member.thought);
        let is_paused = member.desk.is_made() && matches!(need, Some(Need::Search { .. } | Need::Review));
        let gives_way = is_paused && member.streak >= LONG_SEARCH;
        if matches!(turn, Turn::Search(_)) && (!is_paused || gives_way)
            || need.is_none() && turn != Turn::Think
        {
            self.queue.withdraw(&mut member.search);
        }
        member.needs_search = !matches!(need, None | Some(Need::Review)) || member.seeker.is_owed;
        if let Some(jobs) = self.jobs {
            (jobs.review_bid)(self, slot, turn, need, offer, game);
        }
        let has_room = !gives_way
            || self.members.iter().filter(|(_, member)| member.has_long_search()).count()
                <= MOST_LONG_SEARCHES;
        let member = &mut self.members[slot];
        let is_standing = member.agent.executor().ongoing().is_none() && !member.agent.executor().has_next();
        let (urgency, utility) = match need {
            Some(Need::Review) => (Some(Urgency::Spare), 0.0),
            Some(Need::Search { utility, .. }) if gives_way || member.has_long_search() => {
                (Some(Urgency::Yielding), utility)
            }
            Some(Need::Search { utility, is_urgent: true, .. }) => (Some(Urgency::Urgent), utility),
            Some(Need::Search { utility, .. }) if is_standing => (Some(Urgency::Standing), utility),
            Some(Need::Search { utility, .. }) => (Some(Urgency::Acting), utility),
            Some(Need::Job) | None => (None, 0.0),
        };
        member.streak *= u64::from(!gives_way);
        member.awaits_desk =
            !has_room || member.awaits_desk && need.is_some() && urgency != Some(Urgency::Urgent);
        if !has_room {
            member.desk = Lazy::NONE;
        }
        if let Some(urgency) = urgency.filter(|_| !member.awaits_desk) {
            self.queue.demand(&mut member.search, Task::Search(slot), urgency, utility);
        }
        if !self.schema.jobs.is_empty()
            && member.seeker.is_owed
            && member.may_seek_job()
            && member.seeker.awarded.is_none()
        {
            member.agent.await_turn();
            self.queue.demand(&mut member.search, Task::Search(slot), Urgency::Standing, f32::INFINITY);
        }
    }
}
