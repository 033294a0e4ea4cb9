//! Makes a plan that a search has found the agent's, if it still works and the agent can have what it needs.

use crate::agent::decision::Standing;
use crate::agent::executor::{Fate, is_supply, prune};
use crate::agent::review::is_clearly_cheaper;
use crate::agent::rules::Shuffler;
use crate::agent::teamwork::Admission;
use crate::agent::{Context, Course, RawAgent, RawAim, Scratch, Setback, Signal, Stance, clear_mask, refill};
use crate::effort;
use crate::engine::{Reads, applicable_row};
use crate::random::combine;
use crate::simulator::Span;
use bitplan_tables::{OperatorId, ones};

/// What has become of a plan that a search found.
pub(super) enum Verdict {
    Taken,
    /// The world has moved on meanwhile.
    Outdated,
    /// It cannot have what the plan needs. The attempt says how to search again.
    Refused,
    /// It is not to be followed for now.
    Deferred(Setback),
}

/// The bits of `mask` in which two states differ.
fn changed_bits(a: &[u64], b: &[u64], mask: &[u64]) -> impl Iterator<Item = u32> {
    let changes = a.iter().zip(b).zip(mask).map(|((a, b), mask)| (a ^ b) & mask).zip(0..);
    changes.filter(|(bits, _)| *bits != 0).flat_map(|(bits, word)| ones(bits).map(move |bit| 64 * word + bit))
}

impl RawAgent {
    /// Fits the plan that was found to the present state, claims what it needs, and makes it the agent's.
    pub(super) fn take_plan(&mut self, context: &mut Context<'_>, goal: &RawAim) -> Verdict {
        context.scratch.starts_to_pruning = 0;
        let fitted = match context.scripts() {
            Some(scripts) => (scripts.fit_script)(self, context, goal),
            None => self.fit(context),
        };
        if fitted == Some(false) && context.scratch.target.script.is_none() {
            self.favor_running_action(context);
        }
        let Context { engine, scratch, inquiry, state, .. } = context;
        let rows = engine.operators.rows;
        // An action may have failed while the search was paused.
        let Some(follows_action) =
            fitted.filter(|_| !scratch.found.iter().any(|step| self.is_banned(&rows, *step)))
        else {
            return Verdict::Outdated;
        };
        if !follows_action || !self.executor.project(engine, state, &mut scratch.projected) {
            refill(&mut scratch.projected, state);
        }
        let Scratch { kept, projected, found, simulator, .. } = &mut **scratch;
        if let Some(place) =
            context.schema.first_breach(engine, kept, projected, found, &mut simulator.replay)
        {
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

    /// Settles a tie for the running action. A diner who finds that he needs a second helping plans again, and the search may
    /// well name another seat. Where his own action leads to the same state for no more, it takes the place of the first steps.
    fn favor_running_action(&self, context: &mut Context<'_>) {
        let Context { engine, scratch, inquiry, state, .. } = context;
        let Scratch { found, simulator, projected: own_result, spare_mask: before, .. } = &mut **scratch;
        let is_free_to_go_on = self.executor.fate() == Some(Fate::GoesOn)
            && !self.is_committed()
            && self.call().is_none()
            && inquiry.attempt.refusals == 0;
        let Some(running) = self.executor.ongoing_operator().filter(|_| is_free_to_go_on) else { return };
        let Some(&first) = found.first().filter(|first| **first != running) else { return };
        let replay = &mut simulator.replay;
        replay.begin(state);
        for step in found.iter_mut().take_while(|step| **step == first) {
            refill(before, &replay.state);
            let Some(own) = applicable_row(engine, running, before) else { return };
            if !engine.applicable(first, before) {
                return;
            }
            replay.take(engine, first);
            engine.effort += effort::replay::STEP;
            refill(own_result, before);
            engine.apply(own, before, own_result);
            let is_as_good = **own_result == *replay.state
                && engine.cost(own, before) <= engine.cost(first, before)
                && engine.utility(own, before) >= engine.utility(first, before);
            if !is_as_good {
                return;
            }
            *step = own;
        }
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
        let Scratch { simulator, target, projected, found, spare_mask, starts_to_pruning, .. } =
            &mut **scratch;
        let follows_action = inquiry.follows_action;
        if inquiry.real == **state {
            return Some(follows_action);
        }
        clear_mask(spare_mask, state.len());
        Reads(engine, spare_mask).target(target);
        let has_goal_moved = changed_bits(state, &inquiry.real, spare_mask).next().is_some();
        found.iter().for_each(|step| Reads(engine, spare_mask).operator(*step));
        let is_unchanged = changed_bits(state, &inquiry.real, spare_mask).next().is_none();
        // More or less of a supply makes no step needless, unless the goal reads it.
        let may_have_needless_steps = has_goal_moved
            || follows_action
            || !changed_bits(state, &inquiry.real, spare_mask).all(|bit| is_supply(engine, bit));
        if is_unchanged && (!follows_action || self.executor.ongoing().is_some()) {
            return Some(follows_action);
        }
        if !follows_action || !self.executor.project(engine, state, projected) {
            refill(projected, state);
        }
        if let Some(society) = society {
            society.settle(engine, Stance { arrival: u64::MAX, ..inquiry.attempt.stance }, projected);
        }
        let span = Span { from: projected, target };
        simulator.reaches(engine, span, found).then(|| {
            refill(found, &simulator.taken);
            if may_have_needless_steps
                && !inquiry.target.is_guarded()
                && target.objective(engine.tables).is_none()
            {
                *starts_to_pruning = prune(simulator, engine, span, found);
            }
            follows_action
        })
    }

    /// Whether the plan that was found saves enough on the one in hand, with the waits of both.
    pub(super) fn is_cheaper(&mut self, context: &mut Context<'_>) -> bool {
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
        self.decision.starts_to_pruning = scratch.starts_to_pruning;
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

    pub(super) fn restart_review(&mut self, context: &mut Context<'_>) {
        let Some(period) = self.rules().reconsider_every else { return };
        let Context { engine, scratch, state, schema, goals, .. } = context;
        self.executor.project(engine, state, &mut scratch.projected);
        engine.effort += effort::thought::REVIEW_PER_WORD * state.len() as u64;
        let hash = scratch.relevant.hash(goals, self.goal_declaration(schema), &scratch.projected);
        self.review.restart(period, hash);
    }
}
