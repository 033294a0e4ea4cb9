//! One thought: picks the goal to pursue, and makes sure of a plan for it.

use super::claims::Availability;
use super::decision::Standing;
use super::filter::HookTracker;
use super::search::Sought;
use super::ticket::Question;
use super::{Activity, Agent, Aim, Claims};
use crate::engine::{Engine, Game, Reads};
use crate::scheduler::{Owner, Scratch};
use crate::typed::hooks::TypedGame;
use crate::{AnsweredBy, Domain, Level, Objective, Planner, State};
use core::{cell::Cell, time::Duration};

/// All that an agent is lent for one thought.
pub(super) struct Context<'a, D: Domain> {
    pub level: &'a Level<D>,
    /// What it plans from: the observed state, less the amounts that others have claimed.
    pub state: &'a [u64],
    pub whole_state: &'a [u64],
    pub game: &'a mut dyn Game,
    /// The decision rests on a hook, or is otherwise to be made again at the next tick.
    pub is_volatile: &'a Cell<bool>,
    pub planner: &'a mut Planner,
    pub claims: Option<&'a Claims<D>>,
}

impl<'a, D: Domain> Context<'a, D> {
    pub fn open(&mut self) -> (Engine<'_>, &mut Scratch) {
        (Engine::new(self.level.tables(), self.game, None), &mut self.planner.scratch)
    }

    pub fn availability<'o>(&self, owner: &'o Owner) -> Availability<'o, D>
    where
        'a: 'o,
    {
        Availability { claims: self.claims, level: self.level, owner }
    }
}

/// What a thought has come across.
#[derive(Default)]
struct Findings {
    /// A goal waits for a search, so no other may start one.
    is_waiting: bool,
    /// The search for a cheaper plan is pending.
    is_reconsidering: bool,
    has_setback: bool,
}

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
        if self.level.as_ref() != Some(&state.level) {
            self.relocate(&state.level);
        }
        let is_plain = self.extras.get().is_none() && claims.is_none_or(|claims| !claims.reads_state());
        if !is_plain || !self.decision.confirm(&state.words) {
            self.think_in_full(state, planner, game, claims, frame_time);
        }
    }

    fn think_in_full(
        &mut self,
        state: &State<D>,
        planner: &mut Planner,
        game: &mut dyn Game,
        claims: Option<&Claims<D>>,
        frame_time: Duration,
    ) {
        let (level, whole_state) = (&state.level, &*state.words);
        let mut available = core::mem::take(&mut planner.scratch.available);
        let mut state = whole_state;
        if let Some(claims) = claims.filter(|claims| claims.reads_state()) {
            let holdings = &mut self.extras.make().holdings;
            holdings.observe(claims, level, whole_state);
            state = Availability { claims: Some(claims), level, owner: &self.owner }.state(
                holdings,
                whole_state,
                &mut available,
            );
        }
        self.advance(frame_time, state, whole_state, claims, level);
        if !self.decision.confirm(state) {
            let is_volatile = &Cell::new(false);
            let game = &mut HookTracker { game, asked: is_volatile };
            self.deliberate(&mut Context { level, state, whole_state, game, is_volatile, planner, claims });
        }
        planner.scratch.available = available;
    }

    /// Lets time pass for bans, setbacks, commands and the review.
    fn advance(
        &mut self,
        time: Duration,
        state: &[u64],
        whole_state: &[u64],
        claims: Option<&Claims<D>>,
        level: &Level<D>,
    ) {
        let reconsiders = self.executor.has_plan() && self.rules().reconsider_every.is_some();
        let Some(extras) = self.extras.get_mut() else { return };
        let is_retry_due = extras.failures.advance(
            time,
            state,
            whole_state,
            Availability { claims, level, owner: &self.owner },
        );
        let has_lapsed = extras.commands.advance(time);
        if reconsiders {
            extras.review.advance(time, state, || self.executor.outcome(&level.tables().operators()));
        }
        if is_retry_due || has_lapsed || reconsiders && extras.review.is_due() {
            self.decision.invalidate();
        }
    }

    /// The decision is stale until this returns, so a hook that panics leaves it to be made again.
    fn deliberate(&mut self, context: &mut Context<'_, D>) {
        let (state, findings) = (context.state, &mut Findings::default());
        let invariant = self.executor.invariant(context.level.tables());
        if invariant.is_some_and(|invariant| !context.open().0.test(invariant, state)) {
            self.executor.interrupt();
            self.executor.drop_plan();
            self.abandon_search();
        }
        if self.is_committed() {
            self.abandon_search();
            self.decision.standing = Standing::Volatile;
            return;
        }
        let mask = &mut context.planner.scratch.mask;
        mask.clear();
        mask.resize(state.len(), 0);
        let is_acting = match self.goals.current().filter(|_| self.is_commanded()).cloned() {
            Some(goal) => self.pursue(context, &goal, findings),
            None => self.pursue_best(context, findings),
        };
        self.conclude(is_acting, findings);
        self.settle(context);
        let is_volatile = context.is_volatile.get() || findings.is_waiting || findings.is_reconsidering;
        self.decision.standing = if is_volatile { Standing::Volatile } else { Standing::Settled };
    }

    fn pursue_best(&mut self, context: &mut Context<'_, D>, findings: &mut Findings) -> bool {
        let (goals, state) = (context.level.tables().goals(), context.state);
        let (mut engine, scratch) = context.open();
        self.goals.rank(&mut engine, state, self.rules().margin, &mut scratch.ranking, &mut scratch.mask);
        for place in 0..scratch.ranking.len() {
            let candidate = context.planner.scratch.ranking[place];
            if self.pursue(context, &self.goals.goal_of(&goals, candidate), findings) {
                self.goals.commit_to(candidate);
                return true;
            }
        }
        // The current goal may be one that is now ruled out.
        if !context.planner.scratch.ranking.iter().any(|candidate| candidate.is_current) {
            self.goals.drop_current();
        }
        false
    }

    /// Says whether the agent has a valid plan for this goal, after a search if need be.
    fn pursue(&mut self, context: &mut Context<'_, D>, goal: &Aim<D>, findings: &mut Findings) -> bool {
        let is_current = self.goals.is_current(goal);
        if self.is_done(context, goal, is_current, findings) {
            self.give_up(goal);
            return false;
        }
        if is_current && self.executor.has_plan() {
            if self.check_plan(context) {
                let is_due = self
                    .rules()
                    .reconsider_every
                    .and(self.extras.get())
                    .is_some_and(|extras| extras.review.is_due());
                findings.is_reconsidering = is_due && !findings.is_waiting && self.reconsider(context, goal);
                return true;
            }
            self.executor.drop_plan();
        }
        if findings.is_waiting || self.is_resting(context, goal) {
            findings.has_setback |= !findings.is_waiting;
            return false;
        }
        match self.seek(context, goal) {
            Sought::Found => return true,
            Sought::Pending => findings.is_waiting = true,
            Sought::Shelved => {
                findings.has_setback = true;
                self.give_up(goal);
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
        let Context { state, whole_state, is_volatile, .. } = *context;
        let (mut engine, scratch) = context.open();
        goal.wanted().aim(engine.tables, &mut scratch.target);
        Reads(&mut engine, &mut scratch.mask).target(&scratch.target);
        let is_met = engine.reached(&scratch.target, whole_state);
        let is_left_to_others = state != whole_state && engine.reached(&scratch.target, state) && !is_met;
        // The watch sees only what is available, and would miss what others do with their amounts.
        if is_left_to_others || is_met && state != whole_state {
            is_volatile.set(true);
        }
        findings.has_setback |= is_left_to_others;
        // An action that has brought the goal about may finish.
        (is_met || is_left_to_others)
            && !(is_current
                && self.executor.feeds(&mut engine, &scratch.target, &[], state, &mut scratch.spare_mask))
    }

    /// Says whether the plan still reaches the target, once the steps that it can do without are dropped.
    fn check_plan(&mut self, context: &mut Context<'_, D>) -> bool {
        let (state, is_volatile, length) = (context.state, context.is_volatile, self.executor.steps().len());
        let (mut engine, scratch) = context.open();
        if !self.executor.check(&mut engine, scratch, state) {
            return false;
        }
        if self.decision.watch.has_changed(state) {
            // What cost hooks say here does not bear on whether the plan is valid.
            let was_volatile = is_volatile.get() || self.executor.steps().len() != length;
            let has_skipped = self.executor.skip_needless(&mut engine, scratch, state);
            is_volatile.set(was_volatile || has_skipped);
        }
        true
    }

    /// Whether the goal is shelved. One that is due still waits for a search that is under way, which it would
    /// otherwise cut off again and again.
    fn is_resting(&self, context: &Context<'_, D>, goal: &Aim<D>) -> bool {
        let Some(shelved) = self.failures().and_then(|failures| failures.shelved(goal)) else { return false };
        let must_wait = self
            .ticket
            .pending()
            .is_some_and(|request| request.goal != *goal && request.question != Question::Cheaper);
        if shelved.is_due && must_wait {
            context.is_volatile.set(true);
        }
        !shelved.is_due || must_wait
    }

    fn give_up(&mut self, goal: &Aim<D>) {
        if self.goals.is_current(goal) {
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
        if !is_acting {
            self.executor.drop_plan();
        }
        // While a search is pending the running action goes on, since the new plan may begin with it.
        if !findings.is_waiting && !findings.is_reconsidering {
            self.abandon_search();
            if !is_acting {
                self.executor.interrupt();
                self.drop_own_goal();
            }
        }
    }

    /// Prepares the next step and its claims, and notes which bits the decision rests on.
    fn settle(&mut self, context: &mut Context<'_, D>) {
        let Context { state, whole_state, claims, .. } = *context;
        let (mut engine, scratch) = context.open();
        self.decision.routine = self.executor.prepare(&mut engine, scratch, state);
        if let Some(claims) = claims.filter(|claims| claims.has_amounts()) {
            self.extras.make().holdings.measure(
                claims,
                &self.executor,
                &mut engine,
                scratch,
                state,
                whole_state,
            );
            // An amount may come into view with any step.
            self.decision.routine = 0;
        }
        self.decision.watch.set(&scratch.mask, state);
    }
}
