//! The parts of a tick that need no budget: it sees what has changed, halts an action whose `while:` is false, and starts
//! the next step of its plan.
//!
//! An agent thinks again when a bit changes that its choice of a goal or its plan has read, when a ban or a delay ends, when
//! an action fails or is its plan's last, and when the game changes its goals or rules. If the choice or the plan has read a
//! hook, it thinks in every tick.

use super::decision::Standing;
use super::{Activity, Context, Fate, Fault, RawAgent, RawAim, Schema, Setback, Signal};
use crate::Status;
use crate::engine::{Clock, Engine};
use crate::level::{Generations, RawInstance, Storage};
use alloc::vec::Vec;
use bitplan_tables::{OperatorId, Tables};
use core::time::Duration;

/// Why an agent wants to think.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prompt {
    /// Another goal may be better.
    Choice,
    /// Its plan may be broken, a hook may have changed its answer, or a cheaper plan may exist.
    Check,
}

impl RawAgent {
    /// Lets time pass, and marks what has become stale. Says whether there is anything else to do in this tick.
    #[inline(always)]
    pub fn notice(
        &mut self,
        level: &Storage,
        generations: &Generations,
        state: &[u64],
        time: Duration,
    ) -> bool {
        if self.level.as_ref() != Some(level) {
            self.relocate(level);
        }
        if !self.generations.is(generations) {
            self.follow_pools(generations, true);
        }
        if self.decision.has_news(state) {
            self.notice_changes(level.tables(), state);
        }
        self.pass_time(time)
    }

    #[inline(never)]
    fn notice_changes(&mut self, tables: Tables<'_>, state: &[u64]) {
        if let Some(clock) = Clock::of(tables) {
            if self.decision.choice_watch.accept(clock.0, state) && self.decision.choice != Standing::Stale {
                self.decision.choice = Standing::Aged;
            }
            // The rest of a plan is timed from the end of the running action, which stays put until that is overdue.
            let has_invariant = self.is_in_script() || self.executor.invariant(tables).is_some();
            if !has_invariant && self.executor.time_left(clock, state).is_some() {
                self.decision.plan_watch.accept(clock.0, state);
            }
        }
        self.decision.notice(state);
    }

    /// As [`notice`](Self::notice), where no bit that it watches has changed.
    #[inline(always)]
    pub fn pass_time(&mut self, time: Duration) -> bool {
        let owes_ranking =
            (self.extras.get().is_some() || self.decision.owes_restart) && self.run_timers(time);
        let is_review_due = self.review.advance(time) && self.may_review();
        is_review_due || owes_ranking || self.has_work()
    }

    #[inline]
    fn has_work(&self) -> bool {
        !self.decision.is_settled() || self.executor.has_next() || self.is_halting()
    }

    /// Does all of a lone agent's tick if that is only a look for news, in a state that it has seen. Says whether it has.
    pub fn look_idly(&mut self, state: &[u64]) -> bool {
        let is_idle = !self.has_work() && !self.owes_ranking();
        if let Some(period) = self.rules().reconsider_every.filter(|_| is_idle && self.review.wants_look()) {
            return self.review.look_again(period, state);
        }
        self.review.checksum = None;
        false
    }

    /// Says whether it owes its observer a ranking.
    #[inline(never)]
    fn run_timers(&mut self, time: Duration) -> bool {
        if self.decision.owes_restart && !self.decision.is_seeking {
            self.decision.owes_restart = false;
            self.invalidate();
        }
        let Some(extras) = self.extras.get_mut() else { return false };
        let has_lifted_ban = extras.backoff.advance(time);
        self.goals.has_new_options |= has_lifted_ban;
        self.review.has_news |= has_lifted_ban;
        let has_lapsed = extras.obedience.is_some_and(|rules| (rules.advance)(&mut extras.commands, time));
        if has_lifted_ban | has_lapsed | extras.setbacks.advance(time) {
            self.decision.choice = Standing::Stale;
        }
        extras.is_observer_new
    }

    /// Whether a bit of `changes` is one that its choice or its plan rests on.
    #[inline]
    pub fn watches(&self, changes: &[u64]) -> bool {
        self.decision.choice_watch.meets(changes) || self.decision.plan_watch.meets(changes)
    }

    /// The claims of others have changed.
    pub fn notice_claims(&mut self) {
        if self.decision.rests_on_claims && self.decision.choice == Standing::Settled {
            self.decision.choice = Standing::Volatile;
        }
        self.review.has_news |= self.decision.activity == Activity::Waiting;
    }

    /// The bits that its plan reads, and that are not as it expected.
    pub fn surprises(&self, state: &[u64]) -> impl Iterator<Item = u32> {
        self.decision.plan_watch.changes(state)
    }

    pub fn reconsider_goals(&mut self) {
        self.decision.choice = Standing::Stale;
    }

    pub fn prompt(&self) -> Option<Prompt> {
        match self.decision.choice {
            _ if self.is_committed() => None,
            Standing::Stale => Some(Prompt::Choice),
            _ if !self.decision.is_settled() => Some(Prompt::Check),
            _ => None,
        }
    }

    /// Whether nothing but another answer from a hook can change its last decision.
    pub fn rests_on_hooks_alone(&self) -> bool {
        let decision = &self.decision;
        let is_stale = decision.choice.is_outdated() || decision.plan == Standing::Stale;
        !is_stale && !decision.is_settled() && !decision.rests_on_claims && !decision.is_seeking
    }

    #[inline]
    fn may_review(&self) -> bool {
        self.executor.has_plan() && !self.goals.is_under_way && self.rules().reconsider_every.is_some()
    }

    pub fn is_review_due(&self) -> bool {
        self.review.is_due() && self.may_review() && !self.is_committed()
    }

    pub fn shorten_review(&mut self) {
        if let Some(period) = self.rules().reconsider_every {
            self.review.shorten(period);
        }
    }

    /// The declaration of its goal. `None` stands for one that was built at run time.
    pub(super) fn goal_declaration(&self, schema: &Schema) -> Option<u32> {
        match self.goal()? {
            RawAim::Declared(goal) => Some(goal.declaration),
            RawAim::OfLevel => Some(schema.goals),
            RawAim::Built(_) => None,
        }
    }

    #[inline]
    pub fn is_halting(&self) -> bool {
        self.executor.fate() == Some(Fate::Halting)
    }

    /// Whether [`monitor`](Self::monitor) has anything to look at.
    pub fn needs_monitoring(&self) -> bool {
        let has_invariant =
            |level: &Storage| self.is_in_script() || self.executor.invariant(level.tables()).is_some();
        let may_be_broken =
            self.decision.plan != Standing::Settled || self.is_in_script() && self.executor.has_next();
        may_be_broken && self.level.as_ref().is_some_and(has_invariant)
            || self.review.wants_look() && self.may_review()
    }

    /// Halts the action if a `while:` is false, and sees whether a cheaper plan may have come within reach.
    pub fn monitor(&mut self, context: &mut Context<'_>) {
        let Context { engine, state, .. } = context;
        let own = self.executor.invariant(engine.tables).filter(|invariant| !engine.test(*invariant, state));
        if let Some(invariant) = own.or_else(|| (self.scripts()?.leave_lapsed_method)(self, engine, state)) {
            self.tell(Signal::Broke(context, Fault::Invariant(invariant)));
            self.executor.interrupt();
            self.break_plan(0);
            self.await_turn();
        }
        if let Some(period) =
            self.rules().reconsider_every.filter(|_| self.review.wants_look() && self.may_review())
        {
            let Context { engine, state, scratch, schema, goals, .. } = context;
            self.executor.project(engine, state, &mut scratch.projected);
            self.review.look(
                period,
                scratch.relevant.hash(goals, self.goal_declaration(schema), &scratch.projected),
            );
        }
    }

    /// Keeps so many steps, and has the next thought look for another plan.
    pub fn break_plan(&mut self, kept: usize) {
        self.executor.break_plan(kept);
        self.decision.has_search = false;
        self.decision.choice = Standing::Stale;
        self.decision.plan = Standing::Stale;
    }

    /// Ends the running action if it was interrupted, and gives it.
    #[inline]
    pub fn take_halt(&mut self) -> Option<RawInstance> {
        if self.is_halting() { self.end_action(Status::Running) } else { None }
    }

    /// The operator of the next step, if that can start in the real state.
    pub fn ready(&mut self, context: &mut Context<'_>) -> Option<OperatorId> {
        if !self.executor.has_next() {
            return None;
        }
        let Context { engine, scratch, state, schema, goals, .. } = context;
        // The goal may be met by now, and no thought has seen that.
        let is_needless = self.goal().filter(|_| self.decision.choice.is_outdated()).is_some_and(|goal| {
            goal.aim(engine.tables, goals, schema, &self.generations, &mut scratch.target);
            scratch.target.script.is_none()
                && scratch.target.objective(engine.tables).is_none()
                && engine.reached(&scratch.target, state)
        });
        let operator = if is_needless { None } else { self.executor.ready(engine, state) };
        if operator.is_none() {
            if !is_needless {
                self.tell(Signal::Broke(context, Fault::Step(self.executor.steps()[0])));
                self.executor.drop_plan();
            }
            self.decision.choice = Standing::Stale;
            self.decision.plan = Standing::Stale;
            self.decision.activity = Activity::Searching;
        }
        operator.filter(|operator| {
            context.schema.punctuality.is_none_or(|rules| (rules.is_time_for)(self, context, *operator))
        })
    }

    /// The next step must wait for an object.
    pub fn wait_for(&mut self, object: u32) {
        if core::mem::replace(&mut self.decision.activity, Activity::Waiting) != Activity::Waiting {
            self.tell(Signal::Waits(object));
        }
    }

    /// Starts the next step, which is [ready](Self::ready).
    pub fn start(&mut self, context: &mut Context<'_>) {
        let Context { engine, scratch, state, schema, goals, .. } = context;
        self.executor.start_next(engine, state, &self.generations);
        self.decision.start_step();
        if self.decision.activity == Activity::Waiting {
            self.decision.activity = Activity::Acting;
        }
        if self.may_review() {
            let declaration = self.goal_declaration(schema);
            for change in self.executor.outcome() {
                let relevant = scratch.relevant.in_word(goals, declaration, change.word);
                self.review.expect(change.word, change.before & relevant, change.after & relevant);
            }
        }
        if let Some(extras) = self.extras.get_mut() {
            for record in extras.setbacks.records_mut() {
                record.survives_action = record.setback == Setback::Impossible
                    && record
                        .row
                        .is_none_or(|row| goals.script(row).is_none() && goals.invariant(row).is_none())
                    && !record.evidence.watch.has_changed(state);
            }
        }
        if let Some(action) =
            self.action().filter(|_| self.observer().is_some() || self.call().is_some()).cloned()
        {
            self.note_for_crew(&action, None);
            self.tell(Signal::Started(&action));
        }
    }

    /// It has no plan, and waits for its turn.
    pub fn await_turn(&mut self) {
        if self.executor.ongoing().is_none() && !self.executor.has_next() {
            self.decision.activity = Activity::Searching;
        }
    }

    pub fn set_staked(&mut self, is_staked: bool) {
        self.executor.set_staked(is_staked);
    }

    /// Works out the state that its steps start from.
    pub fn project(&mut self, engine: &mut Engine<'_>, state: &[u64], projected: &mut Vec<u64>) {
        self.executor.project(engine, state, projected);
    }

    /// A whole tick of an agent that is in no crowd, after [`notice`](Self::notice). Gives the action that it has halted, and
    /// whether it has started one.
    pub fn tick_alone(&mut self, context: &mut Context<'_>) -> (Option<RawInstance>, bool) {
        if self.needs_monitoring() {
            self.monitor(context);
        }
        if self.owes_ranking() {
            self.tell_owed_ranking(context);
        }
        if self.prompt().is_some() || self.is_review_due() {
            self.think(context);
        }
        // It may have come out of a crowd.
        if let Some(rules) = context.schema.teamwork
            && self.executor.has_next()
            && (rules.takes_crew)(context.engine.tables, self.executor.steps())
        {
            self.break_plan(0);
        }
        let halt = self.take_halt();
        let starts = self.ready(context).is_some();
        if starts {
            self.start(context);
        }
        self.answer_command();
        (halt, starts)
    }
}
