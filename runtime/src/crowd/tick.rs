//! One frame of a crowd.
//!
//! 1. Each member sees what has changed, and its claims follow what the game has reported.
//! 2. The queue is served until the budget is spent.
//! 3. Actions are halted, and then started. That needs no budget, so plans go on however long the queue is.

use super::claims::Admission;
use super::queue::Urgency;
use super::turn::Turn;
use super::{Games, RawCrowd, RawRun, Task};
use crate::engine::Game;
use core::time::Duration;

impl RawCrowd {
    /// `prepare` is called before each task that may search.
    pub fn tick(&mut self, time: Duration, games: &mut dyn Games, prepare: &mut dyn FnMut(&mut Self)) {
        self.orders.clear();
        self.queue.begin_tick();
        self.workspace.surveyor.begin_tick();
        self.budget.begin_tick(self.members.len());
        self.muster_crews();
        self.notice(time, games);
        let has_budget = self.budget.allowance() > 0;
        while self.budget.allowance() > 0
            && let Some((task, urgency)) = self.queue.first(self.budget.spare > 0)
        {
            if let Task::Search(slot) = task
                && self.budget.is_nearly_spent()
                && urgency != Urgency::Urgent
                && self.jobs.is_some()
                && self.members[slot].wants_whole_survey()
            {
                break;
            }
            if matches!(task, Task::Search(_) | Task::Award) {
                prepare(self);
            }
            let worker = match task {
                Task::Think(slot) | Task::Search(slot) => Some(slot),
                Task::Award => self.matcher.iter().next().map(|(slot, _)| slot),
                Task::Ground => None,
            };
            let spent = self.budget.spent;
            match task {
                Task::Think(slot) => {
                    self.with_game(slot, games, &mut |crowd, game| crowd.take_turn(slot, Turn::Think, game))
                }
                Task::Search(slot) => {
                    let turn = Turn::Search(urgency);
                    self.with_game(slot, games, &mut |crowd, game| crowd.take_turn(slot, turn, game));
                }
                Task::Award => self.award_job(games),
                Task::Ground => self.ground(games),
            }
            if urgency == Urgency::Spare {
                self.budget.spare = self.budget.spare.saturating_sub(self.budget.spent - spent);
            }
            if let Some(slot) = worker {
                self.members[slot].effort += self.budget.spent - spent;
            }
        }
        if has_budget {
            self.queue.end_tick();
        }
        #[cfg(feature = "std")]
        self.workspace.rehearsals.end_tick();
        self.muster_crews();
        self.give_halts();
        self.give_starts(games);
    }

    pub(super) fn with_game(
        &mut self,
        slot: usize,
        games: &mut dyn Games,
        work: &mut dyn FnMut(&mut Self, &mut dyn Game),
    ) {
        let generations = self.generations.clone();
        games.lend(self.members.id(slot), generations.as_slice(), &mut |game| work(self, game));
    }

    fn notice(&mut self, time: Duration, games: &mut dyn Games) {
        self.board.postings.refresh(self.level.tables(), &self.schema, &self.generations, &self.beliefs);
        self.tell_evictions();
        let (has_jobs, has_changes) =
            (!self.schema.jobs.is_empty(), !self.beliefs.changed_words().is_empty());
        if let Some(claims) = self.ledger.claims.filter(|_| has_changes) {
            (claims.attribute_changes)(self);
        }
        let disturbed = self.board.barriers.take_disturbed(has_changes.then_some(self.beliefs.changes()));
        for slot in 0..self.members.slots() {
            let Some(member) = self.members.at(slot).filter(|member| !member.is_paused) else { continue };
            if !member.agent.generations().is(&self.generations) {
                member.agent.follow_pools(&self.generations, false);
            }
            let (is_touched, has_own_news) =
                (core::mem::take(&mut member.is_touched), core::mem::take(&mut member.own.has_changed));
            member.is_freshly_staked = false;
            member.is_newcomer &= !has_own_news && !is_touched;
            let (changes, seeker) = (self.beliefs.changes(), &mut member.seeker);
            let is_restless = if is_touched || has_own_news || has_changes && member.agent.watches(changes) {
                let state = self.beliefs.load(&member.own);
                seeker.is_stale |= has_own_news && seeker.watch.has_changed(state);
                member.agent.notice(&self.level, &self.generations, state, time)
            } else {
                member.agent.pass_time(time)
            };
            if has_jobs {
                seeker.advance(time, disturbed);
                seeker.is_stale |= member.agent.take_new_options();
            }
            if is_restless && member.agent.needs_monitoring() {
                self.with_game(slot, games, &mut |crowd, game| {
                    crowd.visit(slot, game, 0, &mut |member, context, _| member.agent.monitor(context));
                });
            }
            if is_restless && self.members[slot].agent.owes_ranking() {
                self.with_game(slot, games, &mut |crowd, game| {
                    crowd.visit(slot, game, 0, &mut |member, context, _| {
                        member.agent.tell_owed_ranking(context)
                    });
                });
            }
            if is_touched {
                self.note_job(slot);
            }
            if !self.members[slot].agent.executor().is_staked() || has_own_news && self.ledger.watches_facts()
            {
                self.with_game(slot, games, &mut |crowd, game| _ = crowd.stake(slot, game));
            }
        }
        self.beliefs.forget_changes();
        let have_claims_changed = core::mem::take(&mut self.ledger.has_changed);
        for slot in 0..self.members.slots() {
            let Some(member) = self.members.at(slot) else { continue };
            member.effort = 0;
            if have_claims_changed {
                member.agent.notice_claims();
                member.seeker.is_stale |= member.seeker.rests_on_claims;
            }
            if member.awaits_desk && self.has_room_for_long_search() {
                self.queue.demand(&mut self.members[slot].search, Task::Search(slot), Urgency::Acting, 0.0);
                self.members[slot].awaits_desk = false;
            }
            self.schedule(slot);
        }
    }

    fn give_halts(&mut self) {
        for slot in 0..self.members.slots() {
            let agent = self.members.id(slot);
            let Some(member) = self.members.at(slot) else { continue };
            if let Some(mut desk) = member.rehearsed.take() {
                desk.inquiry.abandon();
                self.workspace.desks.push(desk);
            }
            if let Some((action, number)) = member.owed_halt.take() {
                self.orders.push((false, RawRun { agent, action, number }));
            }
            if let Some(action) = member.agent.take_halt() {
                self.orders.push((false, RawRun { agent, action, number: member.agent.executor().starts() }));
            }
        }
    }

    fn give_starts(&mut self, games: &mut dyn Games) {
        for slot in 0..self.members.slots() {
            let Some(member) = self.members.at(slot).filter(|member| !member.is_paused) else { continue };
            if member.agent.executor().has_next()
                && !self.crews.is_some_and(|crews| (crews.start)(self, slot, games))
            {
                self.with_game(slot, games, &mut |crowd, game| {
                    if crowd.may_start(slot, game) {
                        crowd.begin_step(slot, game);
                    }
                });
            }
            self.members[slot].agent.answer_command();
        }
    }

    /// Whether the precondition of a member's next step holds in the real state, and it has a place at each object.
    pub(super) fn may_start(&mut self, slot: usize, game: &mut dyn Game) -> bool {
        let mut operator = None;
        self.visit(slot, game, 0, &mut |member, context, _| operator = member.agent.ready(context));
        let Some(operator) = operator else { return false };
        let places = self.level.tables().claims().places;
        if places.is_empty()
            || places.get(operator.0).len() == 0
            || self.ledger.is_claimed_for(slot, operator)
        {
            return true;
        }
        // One who waits tries again to take the place over.
        if !self.members[slot].has_exact_claims() {
            self.stake(slot, game);
        }
        let objects = self.level.tables().claims().places.get(operator.0);
        let member = &mut self.members[slot];
        match self.ledger.admit(slot, objects) {
            _ if !member.agent.executor().has_next() => {}
            Admission::Granted => return true,
            Admission::Wait(object) => member.agent.wait_for(object),
            Admission::Refused(object) => member.agent.lose_claim(0, Some(object)),
        }
        false
    }

    pub(super) fn begin_step(&mut self, slot: usize, game: &mut dyn Game) {
        let has_exact_claims = self.members[slot].has_exact_claims();
        self.visit(slot, game, 0, &mut |member, context, _| member.agent.start(context));
        if has_exact_claims {
            self.members[slot].agent.set_staked(true);
            self.ledger.begin_step(slot);
        } else {
            self.stake(slot, game);
        }
        self.orders.extend(self.run(self.members.id(slot)).map(|run| (true, run)));
    }
}
