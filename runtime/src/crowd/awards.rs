//! Places the members' bids for jobs, and serves them.

use super::queue::Urgency;
use super::turn::Turn;
use super::{Games, Member, RawCrowd, Task};
use crate::agent::{Activity, Need};
use crate::engine::Game;

impl RawCrowd {
    pub(super) fn place_bid(&mut self, slot: usize, offer: (f32, u32), is_second_choice: bool) {
        let seeker = &mut self.members[slot].seeker;
        self.board.matcher.bid(&mut seeker.bid, slot, offer, seeker.held.is_some(), is_second_choice);
        self.queue.demand(&mut self.award, Task::Award, Urgency::Standing, f32::NEG_INFINITY);
    }

    /// After a thought: frees the job that a member was awarded, unless it still searches for that.
    pub(super) fn review_award(&mut self, slot: usize, turn: Turn, need: Option<Need>) {
        let Member { agent, seeker, .. } = &mut self.members[slot];
        let sought = if let Some(Need::Search { row, .. }) = need { row } else { None };
        let Some(job) = seeker.awarded.take_if(|job| Some(*job) != sought) else { return };
        seeker.pass_over(job);
        // The goal that it seeks in its place may have no plan.
        seeker.is_stale |= matches!(need, Some(Need::Search { .. }));
        seeker.note_failure(agent, job);
        // After the turn of the award, others may have passed the job over.
        self.board.postings.release(job, turn != Turn::Award);
    }

    /// After a thought: places a member's bid, or withdraws it.
    pub(super) fn review_bid(
        &mut self,
        slot: usize,
        turn: Turn,
        need: Option<Need>,
        offer: Option<(f32, u32)>,
        game: &mut dyn Game,
    ) {
        match (need, offer) {
            (Some(Need::Job), Some(offer)) if turn != Turn::Award => self.place_bid(slot, offer, false),
            (Some(Need::Job), _) => self.bid_again(slot, turn == Turn::Award, game),
            _ => self.board.matcher.withdraw(&mut self.members[slot].seeker.bid),
        }
    }

    /// Takes back a member's bid, and frees the job that it has yet to plan for.
    pub(super) fn retract(&mut self, slot: usize) {
        let seeker = &mut self.members[slot].seeker;
        self.board.matcher.withdraw(&mut seeker.bid);
        if let Some(job) = seeker.awarded.take() {
            self.board.postings.release(job, true);
        }
    }

    /// A member's job is taken, or has no plan. It bids for its next, and without one turns to its other goals.
    fn bid_again(&mut self, slot: usize, is_second_choice: bool, game: &mut dyn Game) {
        let (jobs, mut offer, may_survey) = (self.jobs, None, !self.budget.is_nearly_spent());
        let effort = self.visit(slot, game, 0, &mut |Member { agent, seeker, .. }, context, market| {
            let Some((jobs, market)) = jobs.zip(market) else { return };
            offer = (jobs.best_offer)(seeker, agent, context, market.postings);
            if seeker.is_owed && may_survey {
                (jobs.survey)(market.surveyor, seeker, agent, context, market.postings, market.barriers);
                offer = (jobs.best_offer)(seeker, agent, context, market.postings);
            }
        });
        self.budget.charge(effort);
        if let Some(offer) = offer.filter(|_| !self.members[slot].seeker.is_owed) {
            return self.place_bid(slot, offer, is_second_choice);
        }
        let member = &mut self.members[slot];
        self.board.matcher.withdraw(&mut member.seeker.bid);
        let is_stuck = member.agent.activity() == Activity::Stuck;
        if !member.needs_search && !member.seeker.is_owed && is_stuck == member.seeker.has_blocked_jobs {
            return;
        }
        self.queue.demand(&mut member.search, Task::Search(slot), Urgency::Standing, 0.0);
        // It has waited for this round already.
        if let Some(award) = self.award {
            self.queue.inherit(&mut member.search, award);
        }
    }

    /// Whether a barrier has come between a member and the job that it bid for, as when another has just taken the last reeds.
    fn has_become_hopeless(&mut self, slot: usize, job: u32, game: &mut dyn Game) -> bool {
        if self.board.barriers.covering(job) == 0 {
            return false;
        }
        let mut is_hopeless = false;
        let effort = self.visit(slot, game, 0, &mut |Member { agent, seeker, .. }, context, market| {
            let Some(market) = market else { return };
            is_hopeless = seeker.drop_barred_offers(agent, context, market.barriers, market.surveyor, job);
        });
        self.budget.charge(effort);
        is_hopeless
    }

    /// Serves the best bid of the round.
    pub(super) fn award_job(&mut self, games: &mut dyn Games) {
        if let Some((slot, job)) = self.board.matcher.best() {
            let (id, generations) = (self.members.id(slot), self.generations.clone());
            games.lend(id, generations.as_slice(), &mut |game| {
                if self.board.postings.open.contains(job as usize)
                    && !self.has_become_hopeless(slot, job, game)
                {
                    let seeker = &mut self.members[slot].seeker;
                    self.board.matcher.withdraw(&mut seeker.bid);
                    seeker.awarded = Some(job);
                    self.board.postings.reserve(job, slot);
                    self.take_turn(slot, Turn::Award, game);
                    // At the back of the queue, a paused search would end with a plan for a world that has passed.
                    let member = &mut self.members[slot];
                    if let Some(award) =
                        self.award.filter(|_| member.desk.is_made() && !member.has_long_search())
                    {
                        self.queue.inherit(&mut member.search, award);
                    }
                } else {
                    self.bid_again(slot, true, game);
                }
            });
        }
        if self.board.matcher.is_round_over() {
            self.queue.withdraw(&mut self.award);
            if self.board.matcher.has_bids() {
                self.queue.demand(&mut self.award, Task::Award, Urgency::Standing, f32::NEG_INFINITY);
            }
        }
    }
}
