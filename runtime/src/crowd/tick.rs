//! One frame of a crowd.
//!
//! 1. Each member sees what has changed, and its claims follow what the game has reported.
//! 2. The queue is served until the budget is spent.
//! 3. Actions are halted, and then started. That needs no budget, so plans go on however long the queue is.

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
                Task::Award => self.board.matcher.iter().next().map(|(slot, _)| slot),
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
                Task::Award => {
                    if let Some(jobs) = self.jobs {
                        (jobs.award_job)(self, games);
                    }
                }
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
        if let Some(rehearsals) = self.workspace.rehearsals.get_mut() {
            rehearsals.end_tick();
        }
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
        let disturbed = self.jobs.map_or(0, |jobs| (jobs.notice)(self));
        self.tell_evictions();
        let (has_jobs, has_changes) =
            (!self.schema.jobs.is_empty(), !self.beliefs.changed_words().is_empty());
        if let Some(claims) = self.ledger.claims.filter(|_| has_changes) {
            (claims.attribute_changes)(self);
        }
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
                self.queue.demand(&mut self.members[slot].search, Task::Search(slot), Urgency::Yielding, 0.0);
                self.members[slot].awaits_desk = false;
            }
            self.schedule(slot);
        }
    }

    #[inline(never)]
    fn give_order(&mut self, is_start: bool, run: RawRun) {
        self.orders.push((is_start, run));
    }

    fn give_halts(&mut self) {
        for slot in 0..self.members.slots() {
            let agent = self.members.id(slot);
            let Some(member) = self.members.at(slot) else { continue };
            if let Some(desk) = member.rehearsed.take() {
                self.workspace.put_away(desk);
            }
            if let Some((action, number)) = member.owed_halt.take() {
                self.give_order(false, RawRun { agent, action, number });
            }
            let own = &mut self.members[slot].agent;
            if let Some(action) = own.take_halt() {
                let number = own.executor().starts();
                self.give_order(false, RawRun { agent, action, number });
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
        self.ledger.claims.is_none_or(|claims| (claims.take_places)(self, slot, operator, game))
    }

    pub(super) fn begin_step(&mut self, slot: usize, game: &mut dyn Game) {
        let has_exact_claims = self.members[slot].has_exact_claims();
        self.visit(slot, game, 0, &mut |member, context, _| member.agent.start(context));
        if has_exact_claims {
            self.members[slot].agent.set_staked(true);
            if let Some(claims) = self.ledger.claims {
                (claims.begin_step)(&mut self.ledger, slot);
            }
        } else {
            self.stake(slot, game);
        }
        if let Some(run) = self.run(self.members.id(slot)) {
            self.give_order(true, run);
        }
    }
}
