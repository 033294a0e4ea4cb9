//! One thought: picks the goal to pursue, and makes sure of a plan for it.
//!
//! A thought always starts from the top. One that must wait for a search ends there, and the next finds that search again.

use super::decision::Standing;
use super::executor::is_supply;
use super::seek::Sought;
use super::watch::covers;
use super::{
    Activity, Candidate, Context, Fault, RawAgent, RawAim, Remark, Scorer, Setback, Signal, Stance,
    SwitchCause,
};
use super::{Punctuality, clear_mask, is_far_above};
use crate::effort;
use crate::engine::{Clock, Reads, mark};
use bitplan_tables::{Input, Literal};

/// What a thought was not allowed to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Need {
    /// A search for a goal of this utility. It is urgent if the goal is far above what the agent was doing.
    Search { utility: f32, is_urgent: bool, row: Option<u32> },
    /// A search for a cheaper plan.
    Review,
    /// The job that it was offered, or another in place of one for which it has no plan.
    Job,
}

/// What a thought has come across.
#[derive(Default)]
pub(super) struct Findings {
    need: Option<Need>,
    /// The utility of the goal that waits for a search or an award.
    awaited: Option<f32>,
    has_setback: bool,
    rests_on_claims: bool,
    is_finishing: bool,
}

impl RawAgent {
    /// The choice is stale until this returns, so a hook that panics leaves it to be made again.
    #[inline(never)]
    pub fn think(&mut self, context: &mut Context<'_>) -> Option<Need> {
        self.decision.choice = Standing::Stale;
        context.engine.effort +=
            effort::thought::THINK + effort::thought::THINK_PER_WORD * context.state.len() as u64;
        let scratch = &mut *context.scratch;
        clear_mask(&mut scratch.mask, context.state.len());
        scratch.ranking.clear();
        scratch.kept.clear();
        scratch.is_volatile = false;
        if let Some(scripts) = self.scripts() {
            (scripts.end_script)(self, context);
        }
        let obedience = self.obedience().filter(|_| self.goal().is_some());
        if obedience.is_none() {
            context.choosing(|context| self.rank(context));
        }
        // A hopeless goal in a restless world would cut off the search for a lesser one again and again.
        if self.decision.is_seeking {
            context.scratch.is_volatile |= !self.records().is_empty();
        } else {
            self.review_setbacks(context);
        }
        let mut findings = Findings::default();
        let is_acting = match obedience {
            Some(rules) => (rules.obey)(self, context, &mut findings),
            None => {
                self.tell(Signal::Ranked(context));
                self.pursue_best(context, &mut findings)
            }
        };
        self.conclude(context, is_acting, &findings);
        if self.decision.plan != Standing::Settled || !is_acting {
            self.settle_plan(context, is_acting);
        }
        let scratch = &mut *context.scratch;
        let is_blocked =
            self.extras.get_mut().is_some_and(|extras| extras.setbacks.settle(&mut scratch.mask));
        self.decision.rests_on_claims = is_blocked || findings.rests_on_claims;
        self.decision.is_finishing = findings.is_finishing;
        self.decision.choice_watch.set(&scratch.mask, context.state);
        self.decision.choice = Standing::settled_unless(scratch.is_volatile);
        self.tell(Signal::Settled);
        findings.need
    }

    /// Pursues the goal that a tree has set. Its `when:` is ignored, and its utility counts only for claims.
    pub(super) fn obey(&mut self, context: &mut Context<'_>, findings: &mut Findings) -> bool {
        let Some(goal) = &self.goal().cloned() else { return false };
        let row = goal.row(&context.goals, context.schema);
        let lasts = context.choosing(|context| {
            let scorer = &mut Scorer::new(
                &mut context.engine,
                &context.goals,
                context.state,
                Some(&mut context.scratch.mask),
            );
            row.is_none_or(|row| scorer.lasts(row))
        });
        if !lasts {
            self.executor.interrupt();
            self.executor.drop_plan();
        }
        let utility = match row.filter(|_| context.society.is_some()) {
            Some(row) => Scorer::new(&mut context.engine, &context.goals, context.state, None).utility(row),
            None => 0.0,
        };
        let utility = if utility.is_finite() { utility } else { 0.0 };
        self.goals.utility = Some(utility);
        let candidate = Candidate { utility, remark: Remark::None, is_current: true, row, listed: None };
        self.pursue(context, goal, candidate, findings)
    }

    fn pursue_best(&mut self, context: &mut Context<'_>, findings: &mut Findings) -> bool {
        let current = context.scratch.ranking.iter().find(|candidate| candidate.is_current).copied();
        if let Some(goal) = self.goal().filter(|_| current.is_none_or(|current| !current.counts())).cloned() {
            if current.is_some_and(|current| current.remark == Remark::Lapsed) {
                self.executor.interrupt();
            }
            let is_met = current.is_some_and(|current| current.remark == Remark::Met);
            self.give_up(&goal, if is_met { SwitchCause::Met } else { SwitchCause::RuledOut });
        }
        for place in 0..context.scratch.ranking.len() {
            let candidate = context.scratch.ranking[place];
            if !candidate.counts() {
                break;
            }
            // While one goal waits, all that matters is whether the current one can go on.
            let is_pursued =
                candidate.is_current || findings.need.is_none() && candidate.remark != Remark::Kept;
            if is_pursued && self.pursue(context, &self.goal_of(context, candidate), candidate, findings) {
                let has_trigger = candidate.row.is_some_and(|row| context.goals.trigger(row).is_some());
                if has_trigger && self.goals.commitment.is_none() {
                    self.goals.commitment = Some(candidate.utility);
                }
                self.goals.utility = Some(candidate.utility);
                return true;
            }
            if candidate.remark == Remark::Kept {
                context.scratch.kept.extend(candidate.row);
            }
        }
        false
    }

    /// Says whether the agent has a valid plan for this goal, after a search if need be.
    fn pursue(
        &mut self,
        context: &mut Context<'_>,
        goal: &RawAim,
        candidate: Candidate,
        findings: &mut Findings,
    ) -> bool {
        context.engine.effort += effort::thought::PURSUE;
        let (is_current, record) = (self.goals.is_current(goal), self.record(goal, candidate.row));
        let is_put_aside = record.is_some();
        let is_setback = record.is_some_and(|record| !record.is_met);
        // The ranking holds no declared goal that is met, but for the current one.
        if is_put_aside && !is_current && candidate.row.is_some() {
            findings.has_setback |= is_setback;
            return false;
        }
        if self.is_done(context, goal, is_current, findings) {
            self.give_up(goal, SwitchCause::Met);
            return false;
        }
        if is_current && self.has_run_out(context) {
            self.executor.drop_plan();
        }
        if is_current && self.executor.has_plan() && self.check_plan(context) {
            let wants_review = self.is_review_due() && findings.need.is_none();
            if wants_review && !self.reconsider(context, goal, candidate.utility) {
                findings.need = Some(Need::Review);
            }
            return true;
        }
        if is_put_aside || findings.need.is_some() {
            findings.has_setback |= is_setback;
            return false;
        }
        if !is_current && candidate.row.is_some() && candidate.row == context.mandate.offer {
            self.decision.has_search = false;
            findings.awaited = Some(candidate.utility);
            findings.need = Some(Need::Job);
            return false;
        }
        match self.seek(context, goal, candidate.utility) {
            Sought::Found => return true,
            Sought::Pending => {
                findings.awaited = Some(candidate.utility);
                let margin = self.rules().margin;
                let is_urgent =
                    self.goals.utility.is_some_and(|old| is_far_above(candidate.utility, old, margin));
                findings.need =
                    Some(Need::Search { utility: candidate.utility, is_urgent, row: candidate.row });
            }
            Sought::PutAside => {
                findings.has_setback |= self.record(goal, candidate.row).is_some_and(|record| !record.is_met);
                self.give_up(goal, SwitchCause::NoPlan);
                // Another job may be better than its next goal.
                if candidate.row.is_some() && context.mandate.own_jobs.contains(&candidate.row) {
                    findings.need = Some(Need::Job);
                }
            }
        }
        false
    }

    /// Whether a plan for `most:` or `least:` is at its end. A search must then tell whether there is more to gain.
    fn has_run_out(&self, context: &mut Context<'_>) -> bool {
        let Context { engine, scratch, state, .. } = context;
        self.executor.operators().next().is_none()
            && scratch.target.script.is_none()
            && scratch.target.objective(engine.tables).is_some()
            && engine.reached(&scratch.target, state)
    }

    /// Makes the goal the scratch memory's target, and says whether there is nothing left for this agent to do.
    fn is_done(
        &self,
        context: &mut Context<'_>,
        goal: &RawAim,
        is_current: bool,
        findings: &mut Findings,
    ) -> bool {
        context.aim_at(goal, &self.generations);
        if context.scratch.target.script.is_some() {
            return is_current && self.has_finished_script();
        }
        if context.scratch.target.objective(context.engine.tables).is_some() {
            return false;
        }
        let is_met = context.choosing(|Context { engine, scratch, state, .. }| {
            Reads(engine, &mut scratch.mask).target(&scratch.target);
            engine.reached(&scratch.target, state)
        });
        let reads_claims = !context.scratch.target.bounds.is_empty()
            || context.reads_claimed_number(context.scratch.target.condition);
        let is_left_to_others = !is_met && reads_claims && context.society.is_some() && {
            context.settle(Stance::MEEK);
            context.engine.reached(&context.scratch.target, &context.scratch.settled)
        };
        findings.rests_on_claims |= is_left_to_others;
        findings.has_setback |= is_left_to_others && self.is_commanded();
        // An action that has brought the goal about may finish.
        let Context { engine, scratch, state, .. } = context;
        let is_finishing = (is_met || is_left_to_others)
            && is_current
            && self.executor.feeds(engine, &scratch.target, &[], state, &mut scratch.spare_mask);
        findings.is_finishing |= is_finishing;
        (is_met || is_left_to_others) && !is_finishing
    }

    /// Says whether the plan still reaches the target, once the steps that it can do without are dropped. If it does not, the
    /// steps before its first fault are kept, to go on with until there is another.
    fn check_plan(&mut self, context: &mut Context<'_>) -> bool {
        // No bit of the plan shows that a better goal has begun to bind it.
        if !context.scratch.kept.is_empty() && self.decision.plan == Standing::Settled {
            self.decision.plan = Standing::Volatile;
        }
        if self.decision.plan == Standing::Settled {
            return true;
        }
        let is_scripted = context.scratch.target.script.is_some();
        let verdict = match context.scripts() {
            Some(scripts) => (scripts.check_script)(self, context, true),
            None => self.executor.validate(context),
        };
        if let Err(fault) = verdict {
            self.tell(Signal::Broke(context, fault));
            return false;
        }
        if !is_scripted && self.decision.plan == Standing::Stale && self.may_have_needless_steps(context) {
            let Context { engine, scratch, state, .. } = context;
            self.decision.starts_to_pruning = self.executor.skip_needless(engine, scratch, state);
        }
        let is_on_schedule =
            context.schema.punctuality.is_none_or(|rules| (rules.is_on_schedule)(self, context));
        if !is_on_schedule {
            self.tell(Signal::Broke(context, Fault::Goal));
            self.executor.drop_plan();
        }
        // The last steps may have been found needless.
        is_on_schedule && !self.has_run_out(context)
    }

    fn may_have_needless_steps(&self, context: &mut Context<'_>) -> bool {
        // A step may be there only to keep a goal true, or in case a claimed change does not happen.
        if !context.scratch.kept.is_empty() {
            return false;
        }
        if context.society.is_some() {
            context.settle(Stance::MEEK);
            if self.decision.plan_watch.tells_apart(context.state, &context.scratch.settled) {
                return false;
            }
        }
        // More or less of a supply makes no step needless, unless a goal reads it.
        let is_unread_supply =
            |bit| is_supply(&context.engine, bit) && !covers(&context.scratch.mask, Literal::new(bit, true));
        let is_time = |bit: u32| {
            context.engine.clock().is_some_and(|Clock(field)| {
                bit as usize / 64 == field.word() && field.mask() >> (bit % 64) & 1 != 0
            })
        };
        let mut changes = self.decision.plan_watch.changes(context.state).peekable();
        changes.peek().is_none() || !changes.all(|bit| is_time(bit) || is_unread_supply(bit))
    }

    fn give_up(&mut self, goal: &RawAim, cause: SwitchCause) {
        if self.goals.is_current(goal) {
            self.tell(Signal::Leaves(cause));
            self.drop_own_goal();
            self.executor.drop_plan();
        }
    }

    fn conclude(&mut self, context: &mut Context<'_>, is_acting: bool, findings: &Findings) {
        let is_waiting = is_acting && self.decision.activity == Activity::Waiting && self.executor.has_next();
        let is_early =
            |_: &Punctuality| self.records().iter().any(|record| record.setback == Setback::NotYet);
        let awaits_goal = is_acting && context.engine.has_clock && self.executor.operators().next().is_none();
        self.decision.activity = match findings.need {
            _ if is_waiting || awaits_goal => Activity::Waiting,
            _ if is_acting => Activity::Acting,
            Some(_) => Activity::Searching,
            None if context.schema.punctuality.is_some_and(is_early) => Activity::Waiting,
            None if findings.has_setback || context.mandate.has_blocked_jobs => Activity::Stuck,
            None => Activity::Idle,
        };
        // The next goal is urgent by how it compares with this one, and not with one that is over.
        if !is_acting && findings.awaited.is_some() {
            self.goals.utility = findings.awaited;
        }
        // While a search is pending the running action goes on, since the new plan may begin with it.
        if findings.need.is_some() {
            return;
        }
        context.inquiry.abandon();
        self.decision.has_search = false;
        self.decision.is_seeking = false;
        self.decision.was_restarted = false;
        if !is_acting {
            self.executor.drop_plan();
            self.executor.interrupt();
            self.drop_own_goal();
            self.goals.utility = Some(0.0);
        }
        if let Some(scripts) = self.scripts() {
            (scripts.forget_passed_scripts)(self, context);
        }
        if let Some(rules) = context.schema.teamwork {
            (rules.conclude)(self, context);
        }
    }

    /// Notes which bits the plan rests on.
    fn settle_plan(&mut self, context: &mut Context<'_>, is_acting: bool) {
        let Context { engine, scratch, state, .. } = context;
        clear_mask(&mut scratch.spare_mask, state.len());
        if is_acting {
            Reads(engine, &mut scratch.spare_mask).target(&scratch.target);
        }
        let mut reads_hook = self.executor.mark_reads(engine, scratch, state);
        let has_deadline = is_acting && engine.time_to_deadline(&scratch.target, state).is_some();
        if let Some(Clock(field)) = engine.clock().filter(|_| has_deadline) {
            scratch.spare_mask[field.word()] |= field.mask();
        }
        if let Some(scripts) = self.scripts() {
            reads_hook |= (scripts.mark_script_reads)(self, engine, &mut scratch.spare_mask);
        }
        let goal = is_acting.then_some(scratch.target.condition);
        for node in goal.into_iter().chain(self.executor.invariant(engine.tables)) {
            engine.reads(node, &mut |expressions, input| {
                reads_hook |= input == Input::Hook;
                mark(expressions, input, &mut scratch.spare_mask);
            });
        }
        self.decision.plan_watch.set(&scratch.spare_mask, state);
        self.decision.plan = Standing::settled_unless(reads_hook);
        engine.effort += effort::thought::THINK_PER_WORD * state.len() as u64;
    }
}
