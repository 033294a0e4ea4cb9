//! The first half of a tick: sees what has changed, has a thought if one is needed and the budget allows, and readies the
//! next step.
//!
//! Only the thought needs a turn. Without one the agent still halts an action whose `while:` is false, and starts the next
//! step of its plan if that can run.

use super::context::Context;
use super::decision::Standing;
use super::events::{Fault, Signal};
use super::filter::HookTracker;
use super::{Activity, Agent, Claims};
use crate::engine::Game;
use crate::scheduler::{Account, Loan};
use crate::typed::hooks::TypedGame;
use crate::{AnsweredBy, Domain, Objective, Planner, State};
use core::{cell::Cell, time::Duration};

/// About how many instructions it takes to move a watch to a new grounding, and claims after it.
const DRIFT_EFFORT: u64 = 3500;

impl<D: Domain> Agent<D> {
    /// Picks a goal, checks the plan against `state`, and searches if it must. `frame_time` is the time since
    /// the last call.
    ///
    /// It changes nothing that other agents see, so agents can think on several threads, with a planner for each.
    /// Call [`commit`](Self::commit) next.
    #[inline]
    pub fn think<H: ?Sized>(
        &mut self,
        state: &State<D>,
        planner: &mut Planner,
        hooks: &mut H,
        claims: &Claims<D>,
        frame_time: Duration,
    ) where
        D: AnsweredBy<H>,
    {
        self.think_with(state, planner, &mut TypedGame::<D, H>::new(hooks), Some(claims), frame_time);
    }

    #[inline]
    pub(super) fn think_with(
        &mut self,
        state: &State<D>,
        planner: &mut Planner,
        game: &mut dyn Game,
        claims: Option<&Claims<D>>,
        frame_time: Duration,
    ) {
        let is_plain = self.extras.get().is_none() && claims.is_none_or(|claims| !claims.reads_state());
        let is_calm = is_plain && self.ticket.is_clear() && !self.executor.has_next();
        if is_calm && self.level.as_ref() == Some(&state.level) && self.decision.holds(state.view()) {
            self.decision.is_checked = true;
        } else {
            self.attend(state, planner, game, claims, frame_time);
        }
    }

    fn attend(
        &mut self,
        state: &State<D>,
        planner: &mut Planner,
        game: &mut dyn Game,
        claims: Option<&Claims<D>>,
        frame_time: Duration,
    ) {
        self.notice(state, planner, claims, frame_time);
        let needs_upkeep = self.needs_upkeep(claims);
        if self.decision.is_settled() && !needs_upkeep && self.ticket.is_clear() {
            let is_plain = || claims.is_none_or(|claims| !claims.has_amounts());
            self.decision.is_checked = true;
            self.decision.may_start =
                self.executor.has_next() && is_plain() && self.executor.ready_plain(state.level.tables());
            if self.decision.may_start || !self.executor.has_next() {
                return;
            }
        }
        let mut loan = planner.scratch.loan.take().unwrap_or_default();
        let Loan { mirror, available, answers } = &mut *loan;
        let (whole_state, hook_reads) = (state.view().whole(mirror), &Cell::new(0));
        let context = &mut Context {
            level: &state.level,
            state: whole_state,
            whole_state,
            available: available
                .each_mut()
                .map(|room| claims.is_some_and(Claims::has_amounts).then_some(room)),
            game: &mut HookTracker::new(game, answers, hook_reads),
            hook_reads,
            planner,
            claims,
            is_volatile: false,
            urgency: 0.0,
        };
        self.respond(context, needs_upkeep);
        planner.scratch.loan = Some(loan);
    }

    /// Lets time pass, and marks what the state has made stale.
    fn notice(
        &mut self,
        state: &State<D>,
        planner: &mut Planner,
        claims: Option<&Claims<D>>,
        time: Duration,
    ) {
        self.decision.await_state();
        if self.ticket.take_refresh() {
            self.invalidate();
        }
        // A crowd that moves to a new grounding of its level does so over several frames, each agent as its turn comes.
        let can_wait =
            |own| planner.scheduler.has_budget() && self.ticket.is_clear() && state.level.follows(own);
        if self.is_behind(&state.level) && !self.level.as_ref().is_some_and(can_wait) {
            self.relocate(&state.level);
        }
        let is_behind = self.is_behind(&state.level);
        if let Some(own) = self.level.as_ref().filter(|_| is_behind && !self.decision.is_adrift) {
            self.decision.drift(&|word, mask, visit| state.level.follow_bits(own, word, mask, visit));
            planner.scheduler.charge_upkeep(DRIFT_EFFORT);
        }
        self.decision.notice(state.view());
        if let Some(claims) = claims.filter(|claims| claims.reads_state()) {
            self.extras.make().holdings.observe(claims, state);
        }
        let reconsiders = self.executor.has_plan() && self.rules().reconsider_every.is_some() && !is_behind;
        let Some(extras) = self.extras.get_mut() else { return };
        if reconsiders {
            let outcome = || self.executor.outcome(&state.level.tables().operators());
            extras.review.advance(time, state.view(), outcome);
        }
        if !D::JOBS.is_empty() {
            extras.jobs.advance(time);
        }
        if extras.failures.advance(time) | extras.commands.advance(time) {
            self.decision.invalidate();
        }
    }

    fn needs_upkeep(&self, claims: Option<&Claims<D>>) -> bool {
        self.decision.choice == Standing::Volatile
            || self.decision.plan != Standing::Settled
            || self.failures().is_some_and(|failures| failures.waits_for_claims())
            || self.is_review_due() && self.ticket.pending().is_none()
            || claims.is_some_and(|claims| self.is_glance_due(claims))
    }

    fn respond(&mut self, context: &mut Context<'_, D>, needs_upkeep: bool) {
        if self.decision.plan != Standing::Settled {
            self.enforce_invariant(context);
        }
        if self.is_committed() {
            self.abandon_search();
            self.ticket.leave(&mut context.planner.scheduler);
        } else if let Some(account) = self.ask_for_thought(context, needs_upkeep) {
            // What comes before the thought is free.
            context.take_effort();
            self.deliberate(context, account != Account::News);
            let effort = context.take_effort();
            context.planner.scheduler.charge(account, effort);
        }
        self.ticket.queue(&mut context.planner.scheduler, &self.owner);
        self.decision.is_checked = self.decision.choice != Standing::Stale;
        if self.executor.has_next() {
            self.ready_next(context);
        }
        if !self.decision.is_checked && !self.decision.may_start && self.executor.ongoing().is_none() {
            self.decision.activity = Activity::Searching;
        }
    }

    /// The account that pays, if it needs a thought and may have one. A paused search can go on without.
    fn ask_for_thought(&mut self, context: &mut Context<'_, D>, needs_upkeep: bool) -> Option<Account> {
        let (scheduler, has_news) = (&mut context.planner.scheduler, self.decision.choice == Standing::Stale);
        let wants = [(needs_upkeep, Account::Upkeep), (has_news, Account::News)];
        if let Some((_, account)) =
            wants.into_iter().find(|&(is_wanted, account)| is_wanted && self.ticket.admit(scheduler, account))
        {
            return Some(account);
        }
        let (lane, bid) = self.ticket.turn(scheduler, &self.owner)?;
        let is_paused = scheduler.lane_of(&self.owner).is_some();
        (has_news || !is_paused || self.resume(context, lane, bid)).then(|| lane.account())
    }

    fn enforce_invariant(&mut self, context: &mut Context<'_, D>) {
        let (invariant, state) = (self.executor.invariant(context.level.tables()), context.whole_state);
        if invariant.is_some_and(|invariant| !context.open().0.test(invariant, state)) {
            self.tell(Signal::Broke(context, Fault::Invariant));
            self.executor.interrupt();
            self.executor.drop_plan();
            self.abandon_search();
            self.decision.invalidate();
        }
    }

    /// Works out what the next step will do, if it can start.
    #[inline(never)]
    fn ready_next(&mut self, context: &mut Context<'_, D>) {
        if self.is_behind(context.level) {
            self.relocate(context.level);
            context.planner.scheduler.charge_upkeep(self.relocation_effort());
        }
        let Some(next) = self.executor.steps().first() else { return };
        let (level, whole_state) = (context.level, context.whole_state);
        if context.may_ration() {
            let objects = &mut level.tables().operators().rows.get(next.0).1;
            context.ration(&self.owner, &self.extras.make().holdings, Some(objects));
        }
        let state = context.state;
        let unsure = self.goals.current().filter(|_| self.decision.choice == Standing::Stale);
        let (mut engine, scratch) = context.open();
        let is_needless = unsure.is_some_and(|goal| {
            goal.wanted().aim(level.tables(), &mut scratch.target);
            !Self::is_scripted(&scratch.target) && engine.reached(&scratch.target, whole_state)
        });
        self.decision.may_start = !is_needless && self.executor.ready(&mut engine, scratch, state);
        if !self.decision.may_start {
            (self.decision.choice, self.decision.plan) = (Standing::Stale, Standing::Stale);
        } else {
            self.measure_amounts(context);
        }
    }
}
