//! What a thought does for a goal with `do:`. Each entry point first asks the domain, so other games link none of this.

use super::{Methods, can_follow};
use crate::agent::context::Context;
use crate::agent::events::{Fault, Signal, SwitchCause};
use crate::agent::search::Sought;
use crate::agent::{Agent, Aim, Setback};
use crate::engine::{Engine, Target};
use crate::explain::{Decomposition, Explainer};
use crate::scheduler::{Lane, Scratch};
use crate::search::Searcher;
use crate::typed::hooks::TypedGame;
use crate::{AnsweredBy, Domain, Objective, Planner};
use alloc::borrow::ToOwned;
use bitplan_tables::Step;

impl<D: Domain> Agent<D> {
    /// The tasks and methods of its plan, with the running action marked, and why each earlier method was not taken.
    ///
    /// It is `None` unless the agent has a plan for a goal with `do:`. It allocates, so it suits logs and debug views.
    pub fn decomposition<H: ?Sized>(&self, hooks: &mut H) -> Option<Decomposition>
    where
        D: AnsweredBy<H>,
    {
        let methods = self.methods().filter(|_| self.executor.has_plan())?;
        let running = self.executor.ongoing().map(|_| methods.succeeded);
        let explainer = Explainer::new(self.level.as_ref()?.tables(), &methods.origin[..]);
        explainer.decomposition(&mut TypedGame::<D, H>::new(hooks), &methods.outline, running)
    }

    #[inline]
    pub(in crate::agent) fn is_scripted(target: &Target) -> bool {
        D::DECOMPOSER.is_some() && target.script.is_some()
    }

    /// Whether the current goal has a `do:`, and has had a plan since it was taken up.
    #[inline]
    pub(in crate::agent) fn is_in_script(&self) -> bool {
        D::DECOMPOSER.is_some() && self.goals.is_under_way
    }

    pub(super) fn methods(&self) -> Option<&Methods> {
        self.extras.get().filter(|_| self.is_in_script())?.methods.get()
    }

    /// Whether the goal's steps have ended, or its plan was found to be empty.
    pub(in crate::agent) fn has_met_script(&self, goal: &Aim<D>) -> bool {
        let shelved = || self.failures().and_then(|failures| failures.shelved(goal));
        D::DECOMPOSER.is_some()
            && (self.goals.is_current(goal) && self.methods().is_some_and(|methods| methods.is_finished)
                || shelved().is_some_and(|shelved| shelved.is_met && !shelved.is_due))
    }

    /// Before goals are weighed: lets go of one whose last step has ended, so that it competes afresh.
    #[inline]
    pub(in crate::agent) fn end_script(&mut self, context: &mut Context<'_, D>) {
        let executor = &self.executor;
        let has_run_out =
            || executor.has_plan() && executor.ongoing().is_none() && executor.steps().is_empty();
        if self.is_in_script() && has_run_out() && !self.is_behind(context.level) {
            let (tables, target) = (context.level.tables(), &mut context.planner.scratch.target);
            self.goals.current().into_iter().for_each(|goal| goal.wanted().aim(tables, target));
            if self.check_script(context, false) {
                self.extras.make().methods.make().is_finished = true;
                self.executor.drop_plan();
                self.tell(Signal::Leaves(SwitchCause::Met));
                self.drop_own_goal();
                self.tell(Signal::Settled);
            }
        }
    }

    /// Says whether the plan can go on as it is, and drops it if not. With `minds_news`, no earlier method may be in sight.
    pub(in crate::agent) fn check_script(&mut self, context: &mut Context<'_, D>, minds_news: bool) -> bool {
        let (state, is_running) = (context.state, self.executor.ongoing().is_some());
        let (mut engine, Scratch { projected, spare_mask, target, effort, .. }) = context.open();
        let goes_on = self.is_in_script() && {
            let methods = self.extras.make().methods.make();
            self.executor.project(&engine.operators, state, projected);
            methods.skip_running(&engine.tables.hierarchy(), is_running);
            methods.expect(self.executor.outcome(&engine.operators));
            !(minds_news && methods.has_news(&mut engine, projected))
                && can_follow(
                    &mut engine,
                    (&mut methods.ahead, &methods.outline),
                    [projected, spare_mask],
                    target,
                    true,
                )
        };
        *effort += engine.effort;
        if !goes_on {
            self.tell(Signal::Broke(context, Fault::Goal));
            self.executor.drop_plan();
        }
        goes_on
    }

    /// Adds what the methods that have not begun read, and what the rejected ones did. Says whether any asks a hook.
    #[inline]
    pub(in crate::agent) fn mark_script_reads(&mut self, engine: &mut Engine<'_>, mask: &mut [u64]) -> bool {
        self.is_in_script() && self.executor.has_plan() && {
            let (is_running, methods) =
                (self.executor.ongoing().is_some(), self.extras.make().methods.make());
            mask.iter_mut().zip(&methods.rejections).for_each(|(word, more)| *word |= more);
            methods.locate(&engine.tables.hierarchy(), is_running);
            methods.ahead.mark_reads(engine, &methods.outline, mask) || !methods.hooked.is_empty()
        }
    }

    /// The running action has succeeded.
    #[inline]
    pub(in crate::agent) fn pass_scripted_action(&mut self) {
        if let (true, Some(level)) = (self.is_in_script(), &self.level) {
            let (tables, methods) = (level.tables(), self.extras.make().methods.make());
            methods.pass_action(&tables.hierarchy(), self.executor.outcome(&tables.operators()));
        }
    }

    /// After the search in `lane` was started: has it note its reasons and, if it `resumes`, go on from the open methods.
    pub(in crate::agent) fn prime(&mut self, context: &mut Context<'_, D>, lane: Lane, resumes: bool) {
        let (state, tables) = (context.state, context.level.tables());
        let Planner { searcher, scheduler, scratch, .. } = &mut *context.planner;
        let Some(search) = scheduler.turn(lane, searcher).searcher.decomposition_mut() else { return };
        search.reasons.are_wanted = true;
        if !resumes || !self.is_in_script() {
            return;
        }
        let (engine, methods) =
            (&mut Engine::new(tables, context.game, None), self.extras.make().methods.make());
        let step = methods.locate(&tables.hierarchy(), self.executor.ongoing().is_some());
        let resumption = &mut search.resumption;
        resumption.path.clone_from(&methods.ahead.path);
        self.executor.project(&engine.operators, state, &mut resumption.projected);
        methods.expect(self.executor.outcome(&engine.operators));
        methods.has_moved = false;
        if methods.has_news(engine, &resumption.projected) {
            methods.list_rivals(engine, resumption, &mut scratch.spare_mask);
        }
        resumption.running =
            self.executor.assured_operator(engine, state, &mut scratch.spare_mask).filter(|operator| {
                match step {
                    Some(Step::Act(first, end)) => (first..end).contains(&operator.0),
                    _ => matches!(step, Some(Step::Achieve(_))),
                }
            });
    }

    /// Takes the plan that the search in `lane` has found, unless the world has moved on.
    pub(in crate::agent) fn take_script(
        &mut self,
        context: &mut Context<'_, D>,
        goal: &Aim<D>,
        lane: Lane,
    ) -> Option<Sought> {
        let is_resumed = self.goals.is_current(goal) && self.is_in_script();
        if !is_resumed && context.planner.scratch.found.is_empty() {
            // The goal is met for as long as that stays its plan, just as another is impossible while its proof stands.
            return Some(self.shelve(context, goal, lane, Setback::Impossible));
        }
        let (state, tables) = (context.state, context.level.tables());
        let Planner { searcher, scheduler, scratch, .. } = &mut *context.planner;
        let (searcher, engine) =
            (&*scheduler.turn(lane, searcher).searcher, &mut Engine::new(tables, context.game, None));
        let keeps_action = searcher.decomposition()?.keeps_action();
        let has_moved = is_resumed && self.extras.make().methods.make().has_moved;
        let is_timely =
            if keeps_action { has_moved || self.executor.ongoing().is_some() } else { !has_moved };
        scratch.found.drain(..usize::from(keeps_action));
        let is_banned = |step: &_| self.failures().is_some_and(|failures| failures.is_banned(*step));
        if !is_timely
            || scratch.found.iter().any(is_banned)
            || !self.fits_script(engine, scratch, searcher, state)
        {
            return None;
        }
        let methods = self.extras.make().methods.make();
        methods.take(engine, searcher, is_resumed)?;
        if keeps_action && has_moved {
            methods.pass_action(&tables.hierarchy(), core::iter::empty());
        }
        scratch.effort += engine.effort;
        // With no action left, the next thought finds it finished.
        context.is_volatile |= scratch.found.is_empty() && (!keeps_action || has_moved);
        self.adopt(context, goal, keeps_action);
        self.goals.is_under_way = true;
        if let Some(period) = self.rules().reconsider_every {
            self.extras.make().review.restart(period, &[], &[]);
        }
        Some(Sought::Found)
    }

    fn fits_script(
        &mut self,
        engine: &mut Engine<'_>,
        scratch: &mut Scratch,
        searcher: &Searcher,
        state: &[u64],
    ) -> bool {
        let (Scratch { projected, spare_mask, target, .. }, outline) = (scratch, searcher.outline());
        let (walk, hierarchy) = (&mut self.extras.make().methods.make().ahead, engine.tables.hierarchy());
        walk.rewind();
        state.clone_into(projected);
        if let Some(search) = searcher.decomposition().filter(|search| search.keeps_action()) {
            (0..=search.resumption.path.len()).for_each(|_| _ = walk.next(&hierarchy, outline));
            self.executor.project(&engine.operators, state, projected);
        }
        can_follow(engine, (walk, outline), [projected, spare_mask], target, false)
    }
}

impl Methods {
    /// A resumed search has not met the dead ends before its start, so their reasons stay.
    fn take(&mut self, engine: &mut Engine<'_>, searcher: &Searcher, is_resumed: bool) -> Option<()> {
        let (search, origin) = (searcher.decomposition()?, searcher.origin());
        if !is_resumed {
            self.rejections.clear();
            self.hooked.clear();
        }
        self.rejections.resize(origin.len(), 0);
        self.rejections.iter_mut().zip(&search.reasons.rejections).for_each(|(word, more)| *word |= more);
        self.hooked.extend(search.reasons.hooked.iter().map(|condition| (*condition, false)));
        self.hooked.sort_unstable();
        self.hooked.dedup_by_key(|(condition, _)| *condition);
        searcher.outline().clone_into(&mut self.outline);
        origin.clone_into(&mut self.origin);
        (if search.keeps_action() { &search.resumption.projected[..] } else { origin })
            .clone_into(&mut self.expected);
        self.walk.rewind();
        (self.succeeded, self.is_in_doubt, self.has_moved, self.is_finished) = (0, false, false, false);
        self.hooked.iter_mut().for_each(|(condition, held)| *held = engine.test(*condition, origin));
        Some(())
    }
}
