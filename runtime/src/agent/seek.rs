//! How an agent comes to a plan for one goal: it sets a search up, runs it while it may, and deals with the result.

use super::decision::Standing;
use super::executor::{PRUNING_EFFORT, first_breach};
use super::inquiry::{Inquiry, Question};
use super::review::is_clearly_cheaper;
use super::rules::Shuffler;
use super::teamwork::Admission;
use super::{
    Context, Course, Hiring, RawAgent, RawAim, Scratch, Setback, Signal, Stance, clear_mask, crew_size,
};
use crate::effort;
use crate::engine::{Engine, Reads};
use crate::random::combine;
use crate::search::Search;
use crate::simulator::Span;
use alloc::{borrow::ToOwned, vec::Vec};
use bitplan_tables::{Effect, Literal, OperatorId, TRUE};

/// After so many plans that it could not have, it waits for the claims in its way to change.
const MOST_REFUSALS: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sought {
    Found,
    /// It needs more work than this thought may spend.
    Pending,
    PutAside,
}

/// What has become of a plan that a search found.
enum Verdict {
    Taken,
    /// The world has moved on meanwhile.
    Outdated,
    /// It cannot have what the plan needs. The attempt says how to search again.
    Refused,
    /// It is not to be followed for now.
    Deferred(Setback),
}

impl RawAgent {
    /// Searches for a goal, which is the scratch memory's target.
    pub(super) fn seek(&mut self, context: &mut Context<'_>, goal: &RawAim, utility: f32) -> Sought {
        if !self.take_up_search(context, goal, utility, Question::Plan) {
            return Sought::Pending;
        }
        while let Some(result) = self.run(context) {
            // Where there is nothing to gain, claims and bans may be to blame, as for a failure.
            let Context { inquiry, searcher, engine, .. } = context;
            let is_met = result.is_ok()
                && !inquiry.follows_action
                && inquiry.has_nothing_to_gain(searcher, engine.tables);
            let result = if is_met { Err(Setback::Impossible) } else { result };
            match result {
                _ if context.inquiry.problem.question == Question::Blocker => {
                    return match result {
                        Ok(()) => self.name_blocker(context, goal),
                        Err(setback) => self.put_aside(context, goal, setback, is_met),
                    };
                }
                Ok(()) if self.is_empty_script(context, goal) => {
                    return self.put_aside(context, goal, Setback::Impossible, true);
                }
                Ok(()) => match self.take_plan(context, goal) {
                    Verdict::Taken => return Sought::Found,
                    // Standing still gives the next search a state that lasts.
                    Verdict::Outdated => self.executor.drop_plan(),
                    Verdict::Refused if context.inquiry.attempt.refusals < MOST_REFUSALS => {}
                    Verdict::Refused => return self.give_way(context, goal),
                    Verdict::Deferred(Setback::NotYet) => {
                        return self.put_aside(context, goal, Setback::NotYet, false);
                    }
                    Verdict::Deferred(_) => return self.give_way(context, goal),
                },
                // The goal may still be in reach if the action is cut short.
                Err(_) if context.inquiry.follows_action => {
                    self.executor.drop_plan();
                    self.executor.interrupt();
                }
                Err(setback) if !setback.is_final() => return self.put_aside(context, goal, setback, false),
                Err(_) if context.inquiry.attempt.is_hopeful => {
                    context.inquiry.attempt.stance.arrival = u64::MAX
                }
                Err(_) if context.inquiry.attempt.hiring != Hiring::Any => {
                    return self.put_aside(context, goal, Setback::NoCrew, false);
                }
                Err(setback) => {
                    let Inquiry { problem, evidence, real, attempt, kept, blocked, reads_hook, .. } =
                        &mut *context.inquiry;
                    let is_blocked = !evidence.closed.is_empty()
                        || attempt.is_entangled()
                        || !kept.is_empty()
                        || evidence.tells_apart(&problem.start, real);
                    if !is_blocked {
                        return self.put_aside(context, goal, setback, is_met);
                    }
                    core::mem::swap(&mut blocked.0, evidence);
                    blocked.1 = *reads_hook;
                    self.begin(context, goal, Question::Blocker);
                    continue;
                }
            }
            self.begin(context, goal, Question::Plan);
        }
        Sought::Pending
    }

    /// Looks for a cheaper plan than its valid one. Says whether it is done.
    pub(super) fn reconsider(&mut self, context: &mut Context<'_>, goal: &RawAim, utility: f32) -> bool {
        if !context.mandate.may_review || !self.take_up_search(context, goal, utility, Question::Cheaper) {
            return false;
        }
        let Some(result) = self.run(context) else { return false };
        if result.is_ok()
            && self.is_cheaper(context)
            && matches!(self.take_plan(context, goal), Verdict::Taken)
        {
            return true;
        }
        context.inquiry.abandon();
        self.restart_review(context);
        true
    }

    /// Goes on with its paused search for this goal, or begins one. Says whether there is one now.
    fn take_up_search(
        &mut self,
        context: &mut Context<'_>,
        goal: &RawAim,
        utility: f32,
        question: Question,
    ) -> bool {
        let inquiry = &mut *context.inquiry;
        let is_same = inquiry.goal.as_ref() == Some(goal)
            && !inquiry.is_rehearsed
            && inquiry.is_for_cheaper_plan() == (question == Question::Cheaper);
        if is_same && self.decision.has_search {
            return true;
        }
        // A search that was paused in a save starts again, and is not to count twice.
        let is_lost = self.decision.has_search && (!inquiry.is_in_use() || inquiry.is_rehearsed);
        if context.mandate.allowance == 0 {
            self.decision.has_search = is_lost;
            return false;
        }
        self.searches = self.searches.wrapping_add(u32::from(!is_lost));
        inquiry.attempt.restart(utility, self.rules().margin);
        if question == Question::Plan {
            self.doubt_applications(goal);
        }
        self.begin(context, goal, question);
        true
    }

    fn begin(&mut self, context: &mut Context<'_>, goal: &RawAim, question: Question) {
        let is_scripted = context.scratch.target.script.is_some();
        let is_current = self.goals.is_current(goal);
        self.pose_problem(context, question, is_current && !is_scripted);
        let Context { engine, scratch, inquiry, searcher, schema, mandate, state, .. } = context;
        engine.effort += effort::thought::SEARCH + effort::thought::SEARCH_PER_WORD * state.len() as u64;
        self.decision.has_search = true;
        self.decision.is_seeking |= question != Question::Cheaper;
        // Near the end of the allowance, a search that ran ahead of its turn might have paused in its turn.
        let is_known = inquiry.is_rehearsed
            && inquiry.goal.as_ref() == Some(goal)
            && inquiry.next == inquiry.problem
            && inquiry.result().is_some()
            && inquiry.work + 2 < mandate.allowance;
        if is_known {
            mandate.allowance -= inquiry.work;
            inquiry.is_rehearsed = false;
        } else {
            core::mem::swap(&mut inquiry.problem, &mut inquiry.next);
            inquiry.goal = Some(goal.clone());
            inquiry.limit = self.rules().search_limit;
            inquiry.target.clone_from(&scratch.target);
            inquiry.target.kept.clone_from(&inquiry.problem.kept);
            inquiry.target.gate.copy_from(&inquiry.problem.gate);
            inquiry.restart();
            let mut settings = (schema.link)(context.settings);
            if self.rules().search.is_some() {
                settings.optimizer = self.rules().optimizer;
            }
            settings.improves &= question != Question::Blocker;
            settings.search = match self.rules().search.unwrap_or(settings.search) {
                // Any plan shows that there is one.
                _ if question == Question::Blocker => Search::Fast,
                search if is_scripted && search == Search::Anytime => Search::Fast,
                search => search,
            };
            searcher.start(&inquiry.problem.start, settings).clone_from(&inquiry.target);
        }
        if let Some(scripts) = context.scripts() {
            (scripts.prime)(self, context, goal, question != Question::Blocker);
        }
    }

    /// Works out where the next search starts, and what it may not use.
    pub(super) fn pose_problem(
        &mut self,
        context: &mut Context<'_>,
        question: Question,
        may_follow_action: bool,
    ) {
        let Context { engine, scratch, inquiry, society, state, .. } = context;
        let Inquiry { next, attempt, real, follows_action, kept, set_aside, .. } = &mut **inquiry;
        let rows = engine.operators.rows;
        next.question = question;
        next.is_doubted = false;
        next.restrictions.clear();
        next.kept.clear();
        next.gate.clear();
        next.restrictions.forbidden.extend(self.rules().forbidden.ones().map(|verb| rows.of(verb as u32)));
        (**state).clone_into(real);
        (**state).clone_into(&mut next.start);
        if question == Question::Blocker {
            *follows_action = false;
            next.wants_evidence = true;
            return;
        }
        *follows_action = may_follow_action
            && self.executor.is_past_its_start(engine, state, &mut scratch.spare_mask)
            && self.executor.project(engine, state, &mut next.start);
        kept.clone_from(&scratch.kept);
        if attempt.is_guarded {
            next.kept.clone_from(kept);
        }
        set_aside.clone_from(&attempt.closed);
        kept.iter().for_each(|row| list_undoers(engine, *row, set_aside));
        next.restrictions.closed.extend(&*set_aside);
        next.restrictions.closed.extend(self.banned_operators(&rows).flatten().map(OperatorId));
        if let Some(society) = society {
            society.prepare(engine, state, attempt, &scratch.target, &mut next.start, &mut next.restrictions);
        }
        next.wants_evidence = question == Question::Plan && !attempt.is_hopeful && !*follows_action;
        next.is_doubted = next.wants_evidence && attempt.stance.arrival == u64::MAX;
        if let Some(rules) = context.schema.teamwork {
            (rules.restrict)(self, context);
        }
        context.inquiry.next.restrictions.sort();
    }

    /// Searches for as long as it may, and gives the result if there is one.
    fn run(&mut self, context: &mut Context<'_>) -> Option<Result<(), Setback>> {
        let Context { engine, inquiry, searcher, mandate, scratch, .. } = context;
        if mandate.is_rehearsal {
            return None;
        }
        if inquiry.result().is_none() && mandate.allowance > 0 {
            let tables = engine.tables;
            let work = inquiry.advance(searcher, tables, engine.game(), mandate.allowance);
            mandate.overrun += work.saturating_sub(mandate.allowance);
            mandate.allowance = mandate.allowance.saturating_sub(work);
        }
        searcher.best().operators.clone_into(&mut scratch.found);
        inquiry.result()
    }

    /// Fits the plan that was found to the present state, claims what it needs, and makes it the agent's.
    fn take_plan(&mut self, context: &mut Context<'_>, goal: &RawAim) -> Verdict {
        let fitted = match context.scripts() {
            Some(scripts) => (scripts.fit_script)(self, context, goal),
            None => self.fit(context),
        };
        let Context { engine, scratch, inquiry, state, .. } = context;
        let rows = engine.operators.rows;
        // An action may have failed while the search was paused.
        let Some(follows_action) =
            fitted.filter(|_| !scratch.found.iter().any(|step| self.is_banned(&rows, *step)))
        else {
            return Verdict::Outdated;
        };
        if !follows_action || !self.executor.project(engine, state, &mut scratch.projected) {
            (**state).clone_into(&mut scratch.projected);
        }
        let Scratch { kept, projected, found, simulator, .. } = &mut **scratch;
        if let Some(place) = first_breach(engine, kept, projected, found, &mut simulator.replay) {
            // A guarded search has started from a state with claimed changes, which have yet to happen.
            if core::mem::replace(&mut inquiry.attempt.is_guarded, true) {
                inquiry.attempt.closed.push(found[place]);
            }
            inquiry.attempt.refusals += 1;
            return Verdict::Refused;
        }
        let running = self.executor.ongoing_operator().filter(|_| follows_action);
        if let Some(verdict) = self.screen(context, goal, running) {
            return verdict;
        }
        let Context { engine, scratch, inquiry, society, state, .. } = context;
        let Scratch { projected, found, target, .. } = &**scratch;
        let course = Course { state, running, projected, steps: found };
        if society
            .as_mut()
            .is_some_and(|society| !society.acquire(engine, course, target, &mut inquiry.attempt))
        {
            inquiry.attempt.refusals += 1;
            return Verdict::Refused;
        }
        self.adopt(context, goal, follows_action);
        Verdict::Taken
    }

    /// Turns down a plan that is early, or for which it has no crew. `running` is the action that it follows.
    fn screen(
        &mut self,
        context: &mut Context<'_>,
        goal: &RawAim,
        running: Option<OperatorId>,
    ) -> Option<Verdict> {
        let punctuality = context.schema.punctuality.filter(|_| running.is_none());
        if punctuality.is_some_and(|rules| (rules.is_early)(self, context, goal)) {
            return Some(Verdict::Deferred(Setback::NotYet));
        }
        match (context.schema.teamwork?.admit)(self, context, goal, running) {
            Admission::Granted => None,
            Admission::Premature => Some(Verdict::Deferred(Setback::NoCrew)),
            Admission::Refused => {
                context.inquiry.attempt.refusals += 1;
                Some(Verdict::Refused)
            }
        }
    }

    /// If the plan that was found works in the present state, says whether it follows the running action.
    fn fit(&mut self, context: &mut Context<'_>) -> Option<bool> {
        let Context { engine, scratch, inquiry, society, state, .. } = context;
        let Scratch { simulator, target, projected, found, spare_mask, .. } = &mut **scratch;
        let follows_action = inquiry.follows_action;
        if inquiry.real == **state {
            return Some(follows_action);
        }
        clear_mask(spare_mask, state.len());
        let mut reads = Reads(engine, spare_mask);
        reads.target(target);
        found.iter().for_each(|step| reads.operator(*step));
        let is_unchanged =
            state.iter().zip(&inquiry.real).zip(&*spare_mask).all(|((a, b), mask)| (a ^ b) & mask == 0);
        if is_unchanged && (!follows_action || self.executor.ongoing().is_some()) {
            return Some(follows_action);
        }
        if !follows_action || !self.executor.project(engine, state, projected) {
            (**state).clone_into(projected);
        }
        if let Some(society) = society {
            society.settle(engine, Stance { arrival: u64::MAX, ..inquiry.attempt.stance }, projected);
        }
        let span = Span { from: projected, target };
        simulator.reaches(engine, span, found).then(|| {
            found.clone_from(&simulator.taken);
            if !inquiry.target.is_guarded() && target.objective(engine.tables).is_none() {
                simulator.prune(engine, span, found, PRUNING_EFFORT);
            }
            follows_action
        })
    }

    /// Whether the plan that was found saves enough on the one in hand, with the waits of both.
    fn is_cheaper(&mut self, context: &mut Context<'_>) -> bool {
        if self.executor.project_settled(context).is_err() {
            return false;
        }
        let Context { engine, scratch, inquiry, society, state, searcher, .. } = context;
        let stance = Stance { arrival: u64::MAX, ..inquiry.attempt.stance };
        let mut wait = |step| society.as_mut().map_or(0, |society| society.wait(engine, state, stance, step));
        let waits: u64 = self.executor.steps().iter().map(|step| wait(*step)).sum();
        let shared = if inquiry.follows_action { self.executor.action_cost(engine, state) } else { 0 };
        let old = self.executor.cost(engine, scratch, state);
        let mut gain = 0;
        if let Some(objective) = scratch.target.objective(engine.tables) {
            gain -= engine.integer(objective.value, &scratch.simulator.replay.state);
            let span = Span { from: &inquiry.problem.start, target: &scratch.target };
            scratch.simulator.reaches(engine, span, &scratch.found);
            gain += engine.integer(objective.value, &scratch.simulator.replay.state);
        }
        old.is_some_and(|old| {
            gain > 0 || gain == 0 && is_clearly_cheaper(shared + searcher.best().cost, old + waits)
        })
    }

    fn adopt(&mut self, context: &mut Context<'_>, goal: &RawAim, follows_action: bool) {
        let is_scripted = context.scratch.target.script.is_some();
        if let Some(scripts) = self.scripts() {
            (scripts.suspend_script)(self, goal);
        }
        if let Some(scripts) = context.scripts() {
            self.extras.make().scripts = Some(scripts);
            (scripts.take_script)(self, context, goal, follows_action);
        }
        let Context { engine, scratch, inquiry, state, .. } = context;
        self.executor.adopt(engine, state, &scratch.found, follows_action);
        self.goals.take_up(goal);
        self.goals.is_under_way = is_scripted;
        self.decision.plan = Standing::Stale;
        self.decision.starts_to_pruning = 0;
        if let Some(extras) = self.extras.get_mut() {
            extras.expected_wait = None;
        }
        inquiry.abandon();
        // Another order might undo a kept goal on the way, gain less, or have a crew wait for each other in vain.
        let is_bound = !scratch.kept.is_empty()
            || scratch.target.objective(engine.tables).is_some()
            || self.call().is_some();
        if let Some(seed) = self.rules().order_seed.filter(|_| !is_scripted && !is_bound)
            && let Shuffler(Some(shuffle)) = self.rules().shuffler
        {
            self.executor.project(engine, state, &mut scratch.projected);
            shuffle(&mut self.executor, engine, scratch, combine(seed, self.searches.into()));
        }
        self.restart_review(context);
        if let Some(rules) = context.schema.punctuality {
            // It notes the waits to expect.
            (rules.is_on_schedule)(self, context);
        }
        self.tell(Signal::Adopted(context));
    }

    fn restart_review(&mut self, context: &mut Context<'_>) {
        let Some(period) = self.rules().reconsider_every else { return };
        let Context { engine, scratch, state, schema, .. } = context;
        self.executor.project(engine, state, &mut scratch.projected);
        engine.effort += effort::thought::SEARCH_PER_WORD * state.len() as u64;
        let hash =
            scratch.relevant.hash(&engine.tables.goals(), self.goal_declaration(schema), &scratch.projected);
        self.review.restart(period, hash);
    }

    /// A plan that exists without bans, claims and kept goals shows that they alone block the goal.
    fn name_blocker(&mut self, context: &mut Context<'_>, goal: &RawAim) -> Sought {
        let Context { engine, scratch, inquiry, state, society, .. } = context;
        core::mem::swap(&mut inquiry.evidence, &mut inquiry.blocked.0);
        inquiry.reads_hook = inquiry.blocked.1;
        let Scratch { found, spare_mask, simulator, .. } = &mut **scratch;
        let rows = engine.operators.rows;
        let setback = if found.iter().any(|step| self.is_banned(&rows, *step)) {
            // That the ban alone is to blame rests on this plan too.
            clear_mask(spare_mask, state.len());
            inquiry.evidence.watch.mark(spare_mask);
            found.iter().for_each(|step| Reads(engine, spare_mask).operator(*step));
            simulator.replay.state.clone_from(&inquiry.real);
            if let Some(society) = society {
                society.settle(
                    engine,
                    Stance { arrival: u64::MAX, ..inquiry.attempt.stance },
                    &mut simulator.replay.state,
                );
            }
            inquiry.evidence.watch.set(spare_mask, &simulator.replay.state);
            Setback::Banned
        } else if first_breach(engine, &inquiry.kept, state, found, &mut simulator.replay).is_some() {
            Setback::Kept
        } else if society.is_some() {
            Setback::Claimed
        } else if found.iter().any(|step| crew_size(engine.tables, *step) > 0) {
            Setback::NoCrew
        } else if inquiry.kept.is_empty() {
            Setback::Banned
        } else {
            Setback::Kept
        };
        self.put_aside(context, goal, setback, false)
    }

    /// It has found plans and could have none of them. No evidence says for how long, so it tries again after its delay.
    fn give_way(&mut self, context: &mut Context<'_>, goal: &RawAim) -> Sought {
        context.inquiry.evidence.clear();
        context.inquiry.reads_hook = true;
        let setback = match context.inquiry.attempt.hiring {
            Hiring::Manned | Hiring::FirstManned => Setback::NoCrew,
            Hiring::Any if context.inquiry.kept.is_empty() => Setback::Claimed,
            Hiring::Any => Setback::Kept,
        };
        self.put_aside(context, goal, setback, false)
    }

    fn put_aside(
        &mut self,
        context: &mut Context<'_>,
        goal: &RawAim,
        setback: Setback,
        is_met: bool,
    ) -> Sought {
        let Context { engine, scratch, inquiry, society, state, .. } = context;
        let (delay, listed) = (self.rules().retry_delay, self.goals.listed.len());
        let record = self.extras.make().setbacks.insert(goal, scratch.target.row, setback, listed);
        core::mem::swap(&mut record.evidence, &mut inquiry.evidence);
        if !setback.is_final() {
            record.evidence.clear();
        }
        record.evidence.closed.retain(|operator| !inquiry.set_aside.contains(operator));
        record.is_met = is_met;
        record.left = (!setback.is_final() || inquiry.reads_hook).then_some(delay);
        record.utility = inquiry.attempt.stance.utility;
        record.survives_action = false;
        record.kept.clone_from(&inquiry.kept);
        record.fingerprint = None;
        if let Some(society) =
            society.as_ref().filter(|_| setback.is_blocked() && inquiry.attempt.is_entangled())
        {
            // The search may have started from an extreme, so its evidence says only which bits matter.
            clear_mask(&mut scratch.spare_mask, state.len());
            record.evidence.mark(&mut scratch.spare_mask);
            (**state).clone_into(&mut scratch.settled);
            society.settle(
                engine,
                Stance { arrival: u64::MAX, ..inquiry.attempt.stance },
                &mut scratch.settled,
            );
            record.evidence.watch.set(&scratch.spare_mask, &scratch.settled);
            record.evidence.conditions.clear();
            record.fingerprint = Some(society.fingerprint(engine, state, &scratch.spare_mask));
        }
        if let Some(rules) = context.schema.punctuality.filter(|_| setback == Setback::NotYet) {
            (rules.postpone)(context, record);
        }
        let Context { scratch, inquiry, state, .. } = context;
        // The search may have been paused, and be about a state that has passed.
        scratch.is_volatile |= inquiry.real != **state;
        inquiry.abandon();
        self.decision.has_search = false;
        if !is_met && self.observer().is_some() {
            let closed = self.record(goal, scratch.target.row).map(|record| record.evidence.closed.clone());
            self.tell(Signal::PutAside(goal, setback, &closed.unwrap_or_default()));
        }
        Sought::PutAside
    }
}

/// Adds the operators that are sure to make a literal of a goal false.
fn list_undoers(engine: &mut Engine<'_>, goal: u32, undoers: &mut Vec<OperatorId>) {
    let indexes = engine.tables.indexes();
    for literal in engine.tables.goals().literals.get(goal).map(Literal) {
        for operator in indexes.writers.get(indexes.list_of_literal(literal.negated())).map(OperatorId) {
            engine.effort += effort::thought::UNDOER;
            let effects = engine.operators.get(operator).effects();
            let undoes = |effect| match effect {
                Effect::Set(TRUE, set) => set == literal.negated(),
                Effect::Clear(TRUE, bits) => literal.value() && bits.contains(literal.bit()),
                Effect::Set(..) | Effect::Clear(..) | Effect::Store(..) => false,
            };
            let restores = |effect| matches!(effect, Effect::Set(_, set) if set == literal);
            if effects.clone().any(undoes) && !effects.clone().any(restores) {
                undoers.push(operator);
            }
        }
    }
}
