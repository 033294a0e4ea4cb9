//! One member's turn: its state is loaded, and it is lent the crowd's memory and a view of the others' claims.

use super::claims::View;
use super::jobs::{Barriers, Postings, Surveyor, is_content};
use super::queue::Urgency;
use super::{AgentId, Desk, Member, RawCrowd, Task};
use crate::agent::{Activity, Context, Course, Mandate, Need, NoHooks, Prompt, RawAim, Setback, TrackedGame};
use crate::effort;
use crate::engine::{Engine, Game};
use crate::search::UNIT;
use alloc::{boxed::Box, vec::Vec};
use core::cell::Cell;

/// A search lets others go first whenever it has had so many units in a row.
const LONG_SEARCH: u64 = 1000;
/// How many such searches are kept paused at a time. Each may come to hold as much memory as the cap allows.
const MOST_LONG_SEARCHES: usize = 4;

/// Gives the hooks of each member.
pub(crate) trait Games {
    fn lend(&mut self, id: AgentId, generations: &[u32], borrow: &mut dyn FnMut(&mut dyn Game));
}

/// The jobs, as a turn sees them.
pub(super) struct Market<'a> {
    pub postings: &'a Postings,
    pub barriers: &'a mut Barriers,
    pub surveyor: &'a mut Surveyor,
}

/// What a turn may spend.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Turn {
    Think,
    Search(Urgency),
    /// The member has just been awarded a job.
    Award,
}

impl Member {
    pub(super) fn mandate(&self, allowance: u64) -> Mandate {
        let (own_jobs, has_blocked_jobs) =
            ([self.seeker.held, self.seeker.awarded], self.seeker.has_blocked_jobs);
        Mandate { allowance, own_jobs, has_blocked_jobs, ..Mandate::NONE }
    }

    /// One who has just been called to a crew sees to that first.
    fn may_seek_job(&self) -> bool {
        !self.agent.is_commanded()
            && self.agent.call().is_none_or(|call| self.agent.goal() == Some(&call.goal))
    }

    fn has_long_search(&self) -> bool {
        self.desk.as_ref().is_some_and(|desk| desk.inquiry.work >= LONG_SEARCH)
    }
}

impl RawCrowd {
    /// Runs `work` in a member's context, and gives about how many instructions that took, searches and all.
    pub(super) fn visit(
        &mut self,
        slot: usize,
        game: &mut dyn Game,
        allowance: u64,
        work: &mut dyn FnMut(&mut Member, &mut Context<'_>, Market<'_>),
    ) -> u64 {
        let Self { members, beliefs, ledger, board, workspace, .. } = self;
        let member = &mut members[slot];
        let rehearsed = if allowance > 0 { member.rehearsed.take() } else { None };
        let mut desk: Box<Desk> =
            member.desk.take().or(rehearsed).or_else(|| workspace.desks.pop()).unwrap_or_default();
        beliefs.load(&member.own);
        let (hook_reads, holders) = (&Cell::new(0), &board.postings.holders);
        let game = &mut TrackedGame::new(game, &mut workspace.answers, hook_reads);
        let mut view = View::new(ledger, holders, beliefs.own_mask(), slot, &mut workspace.replay);
        let mut context = Context {
            engine: Engine::new(self.level.tables(), game, None),
            schema: &self.schema,
            state: beliefs.shared(),
            hook_reads,
            scratch: &mut workspace.scratch,
            searcher: &mut desk.searcher,
            inquiry: &mut desk.inquiry,
            settings: self.settings,
            society: Some(&mut view),
            mandate: member.mandate(allowance),
        };
        let market = Market {
            postings: &board.postings,
            barriers: &mut board.barriers,
            surveyor: &mut workspace.surveyor,
        };
        work(member, &mut context, market);
        let searched = allowance - context.mandate.allowance + context.mandate.overrun;
        let effort = effort::crowd::TURN + context.take_effort() + searched.saturating_mul(UNIT);
        let evictions = view.evictions;
        ledger.evictions.extend(evictions);
        if desk.inquiry.is_in_use() && !desk.inquiry.is_rehearsed && member.agent.has_search() {
            member.streak += searched;
            member.desk = Some(desk);
        } else {
            member.streak = 0;
            desk.inquiry.abandon();
            workspace.desks.push(desk);
        }
        effort
    }

    /// Works a member's claims out again, and gives about how many instructions that took.
    pub(super) fn stake(&mut self, slot: usize, game: &mut dyn Game) -> u64 {
        self.members[slot].agent.set_staked(true);
        self.ledger.claims.map_or(0, |claims| (claims.stake)(self, slot, game))
    }

    pub(super) fn enter_claims(&mut self, slot: usize, game: &mut dyn Game) -> u64 {
        let Self { members, beliefs, ledger, workspace, level, .. } = self;
        let member = &mut members[slot];
        beliefs.load(&member.own);
        let (engine, state, projected) = (
            &mut Engine::new(level.tables(), game, None),
            beliefs.shared(),
            &mut workspace.scratch.projected,
        );
        member.agent.project(engine, state, projected);
        let executor = member.agent.executor();
        let course =
            Course { state, running: executor.ongoing_operator(), projected, steps: executor.steps() };
        workspace.replay.run(engine, ledger, beliefs.own_mask(), slot, course);
        ledger.set_utility(slot, member.agent.utility());
        ledger.enter(slot, &workspace.replay, member.agent.rules().margin);
        let effort = effort::crowd::TURN + engine.effort;
        self.tell_evictions();
        effort
    }

    /// The losers keep their other claims until their own turns.
    pub(super) fn tell_evictions(&mut self) {
        while let Some(eviction) = self.ledger.evictions.pop() {
            self.ledger.evict_amounts(eviction.slot, eviction.step);
            let member = &mut self.members[eviction.slot];
            member.agent.lose_claim(eviction.step, eviction.object);
            member.is_touched = true;
            member.rehearsed = None;
            self.schedule(eviction.slot);
        }
    }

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
        if !self.schema.jobs.is_empty() && member.may_seek_job() && seeker.wants_survey(&self.board.postings)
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
        let allowance = if turn == Turn::Think { 0 } else { self.budget.allowance().min(LONG_SEARCH) };
        let (jobs, mut outcome, mut plain_bid) = (self.jobs, None, None);
        let effort = self.visit(slot, game, allowance, &mut |member, context, market| {
            let may_seek = member.may_seek_job() && member.seeker.awarded.is_none();
            let Member { agent, seeker, .. } = member;
            let jobs = jobs.filter(|_| may_seek);
            let may_survey =
                jobs.is_some() && matches!(turn, Turn::Search(urgency) if urgency != Urgency::Urgent);
            let was_blocked = seeker.has_blocked_jobs;
            let has_surveyed = may_survey && seeker.wants_survey(market.postings);
            if let Some(jobs) = jobs.filter(|_| has_surveyed) {
                (jobs.survey)(market.surveyor, seeker, agent, context, market.postings, market.barriers);
            }
            let offer = jobs.and_then(|jobs| (jobs.best_offer)(seeker, agent, context, market.postings));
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
        if let Some(offer) = plain_bid {
            self.place_bid(slot, offer, false);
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
        self.ledger.set_utility(slot, self.members[slot].agent.utility());
        if !self.members[slot].agent.executor().is_staked() {
            let effort = self.stake(slot, game);
            self.budget.charge(effort);
        }
        let member = &mut self.members[slot];
        let sought = if let Some(Need::Search { row, .. }) = need { row } else { None };
        if let Some(job) = member.seeker.awarded.filter(|job| Some(*job) != sought) {
            member.seeker.pass_over(job);
            member.seeker.note_failure(&member.agent, job);
            self.release_award(slot, turn != Turn::Award);
        }
        let member = &mut self.members[slot];
        self.queue.withdraw(&mut member.thought);
        let is_paused = member.desk.is_some() && matches!(need, Some(Need::Search { .. } | Need::Review));
        let gives_way = is_paused && member.streak >= LONG_SEARCH;
        if matches!(turn, Turn::Search(_)) && (!is_paused || gives_way)
            || need.is_none() && turn != Turn::Think
        {
            self.queue.withdraw(&mut member.search);
        }
        member.needs_search = !matches!(need, None | Some(Need::Review)) || member.seeker.is_owed;
        match (need, offer) {
            (Some(Need::Job), Some(offer)) if turn != Turn::Award => self.place_bid(slot, offer, false),
            (Some(Need::Job), _) => self.bid_again(slot, turn == Turn::Award, game),
            _ => self.matcher.withdraw(&mut member.seeker.bid),
        }
        let has_room = !gives_way
            || self.members.iter().filter(|(_, member)| member.has_long_search()).count()
                <= MOST_LONG_SEARCHES;
        let member = &mut self.members[slot];
        let is_standing = member.agent.executor().ongoing().is_none() && !member.agent.executor().has_next();
        let (urgency, utility) = match need {
            Some(Need::Review) => (Some(Urgency::Spare), 0.0),
            Some(Need::Search { utility, .. }) if gives_way => (Some(Urgency::Acting), utility),
            Some(Need::Search { utility, is_urgent: true, .. }) if !member.has_long_search() => {
                (Some(Urgency::Urgent), utility)
            }
            Some(Need::Search { utility, .. }) if is_standing && !member.has_long_search() => {
                (Some(Urgency::Standing), utility)
            }
            Some(Need::Search { utility, .. }) => (Some(Urgency::Acting), utility),
            Some(Need::Job) | None => (None, 0.0),
        };
        member.streak *= u64::from(!gives_way);
        member.awaits_desk =
            !has_room || member.awaits_desk && need.is_some() && urgency != Some(Urgency::Urgent);
        if !has_room {
            member.desk = None;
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

    fn place_bid(&mut self, slot: usize, offer: (f32, u32), is_second_choice: bool) {
        let seeker = &mut self.members[slot].seeker;
        self.matcher.bid(&mut seeker.bid, slot, offer, seeker.held.is_some(), is_second_choice);
        self.queue.demand(&mut self.award, Task::Award, Urgency::Standing, f32::NEG_INFINITY);
    }

    /// A member's job is taken, or has no plan. It bids for its next, and without one turns to its other goals.
    fn bid_again(&mut self, slot: usize, is_second_choice: bool, game: &mut dyn Game) {
        let (jobs, mut offer) = (self.jobs, None);
        let effort = self.visit(slot, game, 0, &mut |Member { agent, seeker, .. }, context, market| {
            let Some(jobs) = jobs else { return };
            offer = (jobs.best_offer)(seeker, agent, context, market.postings);
            if seeker.is_owed {
                (jobs.survey)(market.surveyor, seeker, agent, context, market.postings, market.barriers);
                offer = (jobs.best_offer)(seeker, agent, context, market.postings);
            }
        });
        self.budget.charge(effort);
        if let Some(offer) = offer {
            return self.place_bid(slot, offer, is_second_choice);
        }
        let member = &mut self.members[slot];
        self.matcher.withdraw(&mut member.seeker.bid);
        let is_stuck = member.agent.activity() == Activity::Stuck;
        if !member.needs_search && is_stuck == member.seeker.has_blocked_jobs {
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
        if !self.board.barriers.covers(job) {
            return false;
        }
        let mut is_hopeless = false;
        let effort = self.visit(slot, game, 0, &mut |Member { agent, seeker, .. }, context, market| {
            is_hopeless = seeker.drop_barred_offers(agent, context, market.barriers, market.surveyor, job);
        });
        self.budget.charge(effort);
        is_hopeless
    }

    /// Serves the best bid of the round.
    pub(super) fn award_job(&mut self, games: &mut dyn Games) {
        if let Some((slot, job)) = self.matcher.best() {
            let (id, generations) = (self.members.id(slot), self.generations.clone());
            games.lend(id, generations.as_slice(), &mut |game| {
                if self.board.postings.open.contains(job as usize)
                    && !self.has_become_hopeless(slot, job, game)
                {
                    let seeker = &mut self.members[slot].seeker;
                    self.matcher.withdraw(&mut seeker.bid);
                    seeker.awarded = Some(job);
                    self.board.postings.reserve(job, slot);
                    self.take_turn(slot, Turn::Award, game);
                    // At the back of the queue, a paused search would end with a plan for a world that has passed.
                    let member = &mut self.members[slot];
                    if let Some(award) =
                        self.award.filter(|_| member.desk.is_some() && !member.has_long_search())
                    {
                        self.queue.inherit(&mut member.search, award);
                    }
                } else {
                    self.bid_again(slot, true, game);
                }
            });
        }
        if self.matcher.is_round_over() {
            self.queue.withdraw(&mut self.award);
            if self.matcher.has_bids() {
                self.queue.demand(&mut self.award, Task::Award, Urgency::Standing, f32::NEG_INFINITY);
            }
        }
    }

    /// Lends a member's context outside a tick, with memory of its own.
    pub fn inspect<R>(
        &self,
        slot: usize,
        game: &mut dyn Game,
        work: impl FnOnce(&mut Context<'_>) -> R,
    ) -> R {
        let (mut state, mut desk, mut workspace) = (Vec::new(), Desk::default(), super::Workspace::default());
        self.beliefs.copy(&self.members[slot].own, &mut state);
        let holders = &self.board.postings.holders;
        work(&mut Context {
            engine: Engine::new(self.level.tables(), game, None),
            schema: &self.schema,
            state: &state,
            hook_reads: &Cell::new(0),
            scratch: &mut workspace.scratch,
            searcher: &mut desk.searcher,
            inquiry: &mut desk.inquiry,
            settings: self.settings,
            society: Some(&mut View::new(
                &self.ledger,
                holders,
                self.beliefs.own_mask(),
                slot,
                &mut workspace.replay,
            )),
            mandate: Mandate::NONE,
        })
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
