//! One thought: picks the goal to pursue, and makes sure of a plan for it.

use super::context::Context;
use super::decision::Standing;
use super::events::{Signal, SwitchCause};
use super::scales::{Scales, sort};
use super::search::Sought;
use super::ticket::Question;
use super::watch::{clear_mask, covers};
use super::{Activity, Agent, Aim};
use crate::engine::Reads;
use crate::scheduler::Candidate;
use crate::{Domain, Objective};
use bitplan_tables::Literal;

/// About how many instructions a thought takes besides those that its parts count, and how many more for each word of a state.
const THOUGHT_EFFORT: u64 = 2500;
const WORD_EFFORT: u64 = 3;
/// The same for a look at one goal of the ranking.
const PURSUIT_EFFORT: u64 = 500;

/// What a thought has come across.
#[derive(Default)]
struct Findings {
    /// A goal waits for a search or a job, so no other may start a search.
    is_waiting: bool,
    /// The search for a cheaper plan is pending.
    is_reconsidering: bool,
    has_setback: bool,
}

impl<D: Domain> Agent<D> {
    /// Unless `is_thorough`, a plan for the goal that is still the best goes on unchecked.
    ///
    /// The choice is stale until this returns, so a hook that panics leaves it to be made again.
    #[inline(never)]
    pub(super) fn deliberate(&mut self, context: &mut Context<'_, D>, is_thorough: bool) {
        let is_stuck = self.decision.plan == Standing::Stale && self.executor.ongoing().is_none();
        let needs_check =
            is_stuck || is_thorough && (self.decision.plan != Standing::Settled || self.is_review_due());
        self.decision.invalidate();
        let scratch = &mut context.planner.scratch;
        scratch.effort += THOUGHT_EFFORT + WORD_EFFORT * context.state.len() as u64;
        clear_mask(&mut scratch.mask, context.state.len());
        scratch.ranking.clear();
        self.review_shelf(context);
        self.end_script(context);
        let is_current_met = !self.is_commanded() && self.rank(context);
        if needs_check || is_current_met || !self.keeps_course(context) {
            if self.is_behind(context.level) {
                self.relocate(context.level);
                context.planner.scratch.effort += self.relocation_effort();
            }
            self.reconsider_all(context);
        }
        if self.ticket.pending().is_none() {
            self.ticket.leave(&mut context.planner.scheduler);
        }
        let (mask, is_behind) = (&mut context.planner.scratch.mask, self.is_behind(context.level));
        self.extras
            .get_mut()
            .filter(|_| !is_behind)
            .into_iter()
            .for_each(|extras| extras.failures.settle(mask));
        self.decision.settle_choice(mask, context.whole_state, context.is_volatile);
        self.follow_up_jobs();
        self.tell(Signal::Settled);
    }

    pub(super) fn ration_all(&mut self, context: &mut Context<'_, D>) {
        if context.may_ration() {
            context.ration(&self.owner, &self.extras.make().holdings, None);
        }
    }

    fn review_shelf(&mut self, context: &mut Context<'_, D>) {
        let is_behind = self.is_behind(context.level);
        let Some(extras) = self.extras.get_mut().filter(|_| !is_behind) else { return };
        if extras.failures.has_proofs() {
            context.ration(&self.owner, &extras.holdings, None);
        }
        let availability = context.availability(&self.owner);
        context.planner.scratch.effort +=
            extras.failures.review(context.state, context.whole_state, availability);
    }

    /// Lists the goals that are worth pursuing, best first. Says whether the current one is met.
    fn rank(&mut self, context: &mut Context<'_, D>) -> bool {
        let (state, jobs) = (context.whole_state, self.job_view(context));
        let is_current_met = context.choosing(|context| {
            let (mut engine, scratch) = context.open();
            let scales = &mut Scales::new(&mut engine, state, Some(&mut scratch.mask));
            let is_current_met = self.goals.rank(scales, jobs.as_ref(), &mut scratch.ranking);
            let waits_for_job = scales.waits_for_job;
            scratch.effort += engine.effort;
            context.is_volatile |= waits_for_job;
            is_current_met
        });
        self.tell(Signal::Weighed(context));
        context.planner.scratch.ranking.retain(Candidate::counts);
        self.sort_ranking(context);
        if let Some(jobs) = jobs {
            self.rank_jobs(context, jobs, is_current_met);
        }
        self.tell(Signal::Ranked(context));
        is_current_met
    }

    pub(super) fn sort_ranking(&self, context: &mut Context<'_, D>) {
        let scratch = &mut context.planner.scratch;
        scratch.effort += sort(&mut scratch.ranking, self.rules().margin);
    }

    /// The place in the ranking of the best goal that is not shelved.
    pub(super) fn favourite(&self, context: &mut Context<'_, D>) -> Option<usize> {
        let (goals, scratch) = (context.level.tables().goals(), &mut context.planner.scratch);
        let Some(failures) = self.failures().filter(|failures| failures.has_shelf()) else {
            return (!scratch.ranking.is_empty()).then_some(0);
        };
        scratch.ranking.iter().position(|candidate| {
            scratch.effort += PURSUIT_EFFORT;
            failures.shelved(&self.goals.goal_of(&goals, *candidate)).is_none_or(|shelved| shelved.is_due)
        })
    }

    /// Whether it has a plan for the goal that is still the best.
    fn keeps_course(&self, context: &mut Context<'_, D>) -> bool {
        let has_course =
            self.executor.has_plan() && (self.executor.ongoing().is_some() || self.executor.has_next());
        has_course
            && self.ticket.pending().is_none()
            && !self.has_job_bid()
            && self.goals.current().is_some_and(|goal| goal.declared().is_some())
            && context.planner.scratch.ranking.iter().any(|candidate| candidate.is_current)
            && self.favourite(context).is_some_and(|place| context.planner.scratch.ranking[place].is_current)
    }

    fn reconsider_all(&mut self, context: &mut Context<'_, D>) {
        let findings = &mut Findings::default();
        self.doubt_job_bid();
        // To check a plan, its own objects are enough.
        if context.may_ration() && self.executor.has_plan() {
            let rows = context.level.tables().operators().rows;
            let objects = &mut self.executor.operators().flat_map(|step| rows.get(step.0).1);
            context.ration(&self.owner, &self.extras.make().holdings, Some(objects));
        }
        let is_acting = match self.goals.current().filter(|_| self.is_commanded()).cloned() {
            Some(goal) => self.pursue(context, &goal, None, findings),
            None => self.pursue_best(context, findings),
        };
        self.conclude(is_acting, findings);
        if self.decision.plan != Standing::Settled || !is_acting {
            self.settle_plan(context, is_acting);
        }
    }

    fn pursue_best(&mut self, context: &mut Context<'_, D>, findings: &mut Findings) -> bool {
        let goals = context.level.tables().goals();
        let current = context.planner.scratch.ranking.iter().position(|candidate| candidate.is_current);
        for place in 0..context.planner.scratch.ranking.len() {
            // While one goal waits, all that matters is whether the current one can go on.
            if findings.is_waiting && Some(place) != current {
                continue;
            }
            let candidate = context.planner.scratch.ranking[place];
            context.urgency = candidate.utility;
            if self.pursue(context, &self.goals.goal_of(&goals, candidate), Some(place), findings) {
                self.goals.commit_to(candidate);
                return true;
            }
        }
        // The current goal may be one that is now ruled out.
        if current.is_none() {
            self.goals.drop_current();
            self.executor.drop_plan();
        }
        false
    }

    /// Says whether the agent has a valid plan for this goal, after a search if need be. `place` is that in the ranking.
    fn pursue(
        &mut self,
        context: &mut Context<'_, D>,
        goal: &Aim<D>,
        place: Option<usize>,
        findings: &mut Findings,
    ) -> bool {
        context.planner.scratch.effort += PURSUIT_EFFORT;
        let (is_current, is_resting) = (self.goals.is_current(goal), self.is_resting(context, goal));
        // The ranking holds no declared goal that is met, but for the current one.
        if is_resting && !is_current && goal.declared().is_some() {
            findings.has_setback |= !self.has_met_script(goal);
            return false;
        }
        if self.is_done(context, goal, is_current, findings) {
            self.give_up(goal, SwitchCause::Met);
            return false;
        }
        if is_current && self.executor.has_plan() && self.check_plan(context) {
            findings.is_reconsidering =
                self.is_review_due() && !findings.is_waiting && self.reconsider(context, goal);
            return true;
        }
        if findings.is_waiting || is_resting {
            findings.has_setback |= !findings.is_waiting;
            return false;
        }
        if place.is_some_and(|place| !is_current && self.must_bid(context, goal, place)) {
            findings.is_waiting = true;
            return false;
        }
        if context.may_ration() && self.has_turn(context) {
            self.ration_all(context);
            if self.is_done(context, goal, is_current, findings) {
                self.give_up(goal, SwitchCause::Met);
                return false;
            }
        }
        match self.seek(context, goal) {
            Sought::Found => return true,
            Sought::Pending => findings.is_waiting = true,
            Sought::Shelved => {
                self.note_failed_job(goal);
                findings.has_setback |= !self.has_met_script(goal);
                self.tell(Signal::Shelved(goal));
                self.give_up(goal, SwitchCause::NoPlan);
            }
        }
        false
    }

    /// Makes the goal the scratch memory's target, and says whether there is nothing left for this agent to do.
    fn is_done(
        &self,
        context: &mut Context<'_, D>,
        goal: &Aim<D>,
        is_current: bool,
        findings: &mut Findings,
    ) -> bool {
        let Context { state, whole_state, .. } = *context;
        let (is_met, is_left_to_others) = context.choosing(|context| {
            let (mut engine, scratch) = context.open();
            goal.wanted().aim(engine.tables, &mut scratch.target);
            Reads(&mut engine, &mut scratch.mask).target(&scratch.target);
            let is_met = engine.reached(&scratch.target, whole_state);
            (is_met, !is_met && !core::ptr::eq(state, whole_state) && engine.reached(&scratch.target, state))
        });
        if Self::is_scripted(&context.planner.scratch.target) {
            return self.has_met_script(goal);
        }
        findings.has_setback |= is_left_to_others;
        // An action that has brought the goal about may finish.
        let is_finishing =
            (is_met || is_left_to_others) && is_current && self.executor.ongoing().is_some() && {
                let (mut engine, scratch) = context.open();
                self.executor.feeds(&mut engine, &scratch.target, &[], state, &mut scratch.spare_mask)
            };
        // The watch shows neither what others have claimed nor the end of an action.
        context.is_volatile |= is_left_to_others || is_finishing;
        (is_met || is_left_to_others) && !is_finishing
    }

    /// Says whether the plan still reaches the target, once the steps that it can do without are dropped. If it does not, the
    /// steps before its first fault are kept, to go on with until there is another.
    fn check_plan(&mut self, context: &mut Context<'_, D>) -> bool {
        if self.decision.plan == Standing::Settled {
            return true;
        }
        if Self::is_scripted(&context.planner.scratch.target) {
            self.ration_all(context);
            return self.check_script(context, true);
        }
        let Context { state, whole_state, .. } = *context;
        let (tables, leisure) = (context.level.tables(), context.planner.scheduler.leisure());
        let (mut engine, scratch) = context.open();
        if let Err(fault) = self.executor.check(&mut engine, scratch, state) {
            self.tell(Signal::Broke(context, fault));
            return false;
        }
        // More or less of a supply makes no step needless, unless a goal reads it.
        let is_supply = |bit| {
            let field = (bit >= tables.facts().row_of_bit.len()).then(|| tables.expressions().field_at(bit));
            field.is_some_and(|field| tables.indexes().portions.get(field.0) > 0)
                && !covers(&scratch.mask, Literal::new(bit, true))
        };
        let mut changes = self.decision.watch.first_changes(whole_state).peekable();
        if self.decision.plan == Standing::Stale && !(changes.peek().is_some() && changes.all(is_supply)) {
            drop(changes);
            self.decision.starts_to_pruning =
                self.executor.skip_needless(&mut engine, scratch, state, leisure);
        }
        true
    }

    /// Whether the goal is shelved. One that is due still waits for a search that is under way, which it would
    /// otherwise cut off again and again.
    fn is_resting(&self, context: &mut Context<'_, D>, goal: &Aim<D>) -> bool {
        let Some(shelved) = self.failures().and_then(|failures| failures.shelved(goal)) else { return false };
        let must_wait = self
            .ticket
            .pending()
            .is_some_and(|request| request.goal != *goal && request.question != Question::Cheaper);
        context.is_volatile |= shelved.is_due && must_wait;
        !shelved.is_due || must_wait
    }

    fn give_up(&mut self, goal: &Aim<D>, cause: SwitchCause) {
        self.drop_job_bid(goal);
        if self.goals.is_current(goal) {
            self.tell(Signal::Leaves(cause));
            self.drop_own_goal();
            self.executor.drop_plan();
        }
    }

    fn conclude(&mut self, is_acting: bool, findings: &Findings) {
        self.decision.activity = match findings {
            _ if is_acting => Activity::Acting,
            Findings { is_waiting: true, .. } => Activity::Searching,
            Findings { has_setback: true, .. } => Activity::Stuck,
            _ => Activity::Idle,
        };
        // While a search is pending the running action goes on, since the new plan may begin with it.
        if !findings.is_waiting && !findings.is_reconsidering {
            self.abandon_search();
            if !is_acting {
                self.executor.drop_plan();
                self.executor.interrupt();
                self.drop_own_goal();
            }
        }
    }

    /// Notes which bits the plan rests on, and what amounts it needs.
    fn settle_plan(&mut self, context: &mut Context<'_, D>, is_acting: bool) {
        let Context { state, whole_state, .. } = *context;
        let (mut engine, scratch) = context.open();
        let asks_hooks = self.executor.mark_reads(&mut engine, scratch, is_acting, whole_state);
        let asks_hooks = asks_hooks | self.mark_script_reads(&mut engine, &mut scratch.spare_mask);
        self.decision.settle_plan(&scratch.spare_mask, whole_state, asks_hooks);
        scratch.effort += engine.effort + WORD_EFFORT * state.len() as u64;
        // If a step is about to start, they are measured then.
        if !self.executor.has_next() {
            self.measure_amounts(context);
        }
    }

    /// Works out how much its plan takes of each object whose amounts are claimed.
    pub(super) fn measure_amounts(&mut self, context: &mut Context<'_, D>) {
        if let Some(claims) = context.claims.filter(|claims| claims.has_amounts()) {
            self.extras.make().holdings.measure(claims, &self.executor, context);
        }
    }
}
