//! What a thought does for a goal with `do:`.

use super::{Methods, Scripting, Scrutiny, Suspended, can_follow};
use crate::agent::{Context, Fault, RawAgent, RawAim, Scratch, Signal, Stance, SwitchCause};
use crate::engine::{Engine, mark};
use crate::search::{Entry, Searcher};
use alloc::borrow::ToOwned;
use bitplan_tables::{Input, NodeId, Step, TRUE};

impl RawAgent {
    /// Whether the current goal has a `do:`, and has had a plan since it was taken up.
    #[inline]
    pub(in crate::agent) fn is_in_script(&self) -> bool {
        self.goals.is_under_way
    }

    pub(super) fn scripting(&self) -> Option<&Scripting> {
        self.extras.get()?.scripting.get()
    }

    pub(super) fn methods(&self) -> Option<&Methods> {
        self.scripting().filter(|_| self.is_in_script()).map(|scripting| &scripting.methods)
    }

    /// The outline of its plan, the state that it was made for, and how many actions come before the running one.
    pub fn outline(&self) -> Option<(&[Entry], &[u64], Option<usize>)> {
        let methods = self.methods().filter(|_| self.executor.has_plan())?;
        Some((&methods.outline, &methods.origin, self.executor.ongoing().map(|_| methods.succeeded)))
    }

    pub(in crate::agent) fn has_finished_script(&self) -> bool {
        self.methods().is_some_and(|methods| methods.is_finished)
    }

    /// Whether a search for this goal goes on from open methods.
    fn resumes(&self, goal: &RawAim) -> bool {
        self.goals.is_current(goal) && self.is_in_script() || self.suspension(goal).is_some()
    }

    fn suspension(&self, goal: &RawAim) -> Option<usize> {
        self.scripting()?.suspended.iter().position(|suspended| suspended.goal == *goal)
    }

    /// Whether the search has found that a goal with `do:` needs no steps.
    pub(in crate::agent) fn is_empty_script(&self, context: &Context<'_>, goal: &RawAim) -> bool {
        context.scratch.target.script.is_some() && context.scratch.found.is_empty() && !self.resumes(goal)
    }

    /// Before goals are weighed: lets go of one whose last step has ended, so that it competes afresh.
    pub(in crate::agent) fn end_script(&mut self, context: &mut Context<'_>) {
        let has_run_out =
            self.executor.has_plan() && self.executor.ongoing().is_none() && self.executor.steps().is_empty();
        let Some(goal) = self.goal().filter(|_| self.is_in_script() && has_run_out) else { return };
        context.aim_at(goal, &self.generations);
        match self.check_script(context, false) {
            Err(fault) => self.tell(Signal::Broke(context, fault)),
            // Its `want:` waits for the clock.
            Ok(()) if context.engine.finish(&context.scratch.target, context.state) > Some(0) => {}
            Ok(()) => {
                self.extras.make().scripting.make().methods.is_finished = true;
                self.executor.drop_plan();
                self.drop_own_goal();
                self.tell_switch(SwitchCause::Met);
            }
        }
    }

    /// Drops the plan unless it can go on as it is. With `minds_news`, no better method may be in sight.
    pub(in crate::agent) fn check_script(
        &mut self,
        context: &mut Context<'_>,
        minds_news: bool,
    ) -> Result<(), Fault> {
        let verdict = self.validate_script(context, minds_news);
        if verdict.is_err() {
            self.executor.drop_plan();
        }
        verdict
    }

    fn validate_script(&mut self, context: &mut Context<'_>, minds_news: bool) -> Result<(), Fault> {
        self.executor.project_settled(context)?;
        self.executor.check_kept(context)?;
        let Context { engine, scratch, state, .. } = context;
        let Scratch { projected, settled, spare_mask, target, .. } = &mut **scratch;
        let (margin, methods) = (self.rules().margin, &mut self.extras.make().scripting.make().methods);
        methods.skip_running(&engine.tables.hierarchy(), self.executor.ongoing().is_some());
        methods.expect(self.executor.outcome_literals());
        self.executor.before_action(engine, state, settled);
        let chooses_again = minds_news && methods.choices.are_in_question(settled);
        if chooses_again {
            methods.choose_again(engine, settled, self.executor.outcome(), margin, spare_mask);
        }
        let scrutiny = Scrutiny { is_strict: true, margin: chooses_again.then_some(margin) };
        let goes_on = self.goals.is_under_way
            && !(minds_news && methods.has_news(engine, projected))
            && can_follow(
                engine,
                (&mut methods.ahead, &methods.outline),
                [projected, spare_mask],
                target,
                scrutiny,
            );
        if goes_on { Ok(()) } else { Err(Fault::Goal) }
    }

    /// Leaves the outermost open method whose `while:` is false, so that its task begins again. Gives that condition.
    pub(in crate::agent) fn leave_lapsed_method(
        &mut self,
        engine: &mut Engine<'_>,
        state: &[u64],
    ) -> Option<NodeId> {
        self.methods()?;
        let (hierarchy, methods) =
            (engine.tables.hierarchy(), &mut self.extras.make().scripting.make().methods);
        methods.locate(&hierarchy, self.executor.ongoing().is_some());
        let mut invariants =
            methods.ahead.path.iter().map(|place| hierarchy.method(place.method).invariant).enumerate();
        let (depth, invariant) =
            invariants.find(|(_, invariant)| *invariant != TRUE && !engine.test(*invariant, state))?;
        methods.keep_path(depth);
        Some(invariant)
    }

    /// Adds what the methods read that are open, rejected or yet to begin. Says whether any asks a hook.
    pub(in crate::agent) fn mark_script_reads(&mut self, engine: &mut Engine<'_>, mask: &mut [u64]) -> bool {
        if !self.is_in_script() || !self.executor.has_plan() {
            return false;
        }
        let (hierarchy, methods) =
            (engine.tables.hierarchy(), &mut self.extras.make().scripting.make().methods);
        mask.iter_mut().zip(&methods.rejections).for_each(|(word, more)| *word |= more);
        mask.iter_mut().zip(&methods.choices.reads).for_each(|(word, more)| *word |= more);
        methods.locate(&hierarchy, self.executor.ongoing().is_some());
        let mut asks = !methods.hooked.is_empty();
        let upcoming = methods
            .outline
            .iter()
            .filter_map(|entry| if let Entry::Method(id) = entry { Some(*id) } else { None });
        for method in methods.ahead.path.iter().map(|place| place.method).chain(upcoming) {
            engine.reads(hierarchy.method(method).invariant, &mut |expressions, input| {
                asks |= input == Input::Hook;
                mark(expressions, input, mask);
            });
        }
        asks | methods.ahead.mark_reads(engine, &methods.outline, mask)
    }

    /// The running action has succeeded.
    pub(in crate::agent) fn pass_scripted_action(&mut self) {
        if let (true, Some(level)) = (self.is_in_script(), &self.level) {
            self.extras
                .make()
                .scripting
                .make()
                .methods
                .pass_action(&level.tables().hierarchy(), self.executor.outcome_literals());
        }
    }

    /// It is about to take up `next`. If that interrupts a goal with `do:`, it remembers where that stood.
    pub(in crate::agent) fn suspend_script(&mut self, next: &RawAim) {
        let is_interrupted =
            self.is_in_script() && !self.has_finished_script() && !self.goals.is_current(next);
        let (Some(goal), Some(level), true) = (self.goal().cloned(), &self.level, is_interrupted) else {
            return;
        };
        let (utility, scripting) = (self.goals.utility.unwrap_or(0.0), self.extras.make().scripting.make());
        let mut methods = core::mem::take(&mut scripting.methods);
        methods.locate(&level.tables().hierarchy(), self.executor.ongoing().is_some());
        methods.keep_path(methods.ahead.path.len());
        scripting.suspended.push(Suspended { goal, utility, methods });
        self.goals.is_under_way = false;
    }

    /// Has these interrupted goals begin afresh the next time.
    pub(super) fn forget_suspended(&mut self, is_forgotten: &dyn Fn(&RawAim) -> bool) {
        if let Some(scripting) = self.extras.get_mut().and_then(|extras| extras.scripting.get_mut()) {
            scripting.suspended.retain(|suspended| !is_forgotten(&suspended.goal));
        }
    }

    /// Ends a thought. An interrupted goal that it could have gone back to, and has not, begins afresh the next time.
    pub(in crate::agent) fn forget_passed_scripts(&mut self, context: &mut Context<'_>) {
        if self.scripting().is_none_or(|scripting| scripting.suspended.is_empty()) || self.is_commanded() {
            return;
        }
        let (goals, now) = (&context.goals, self.goal().and(self.goals.utility));
        self.extras.make().scripting.make().suspended.retain(|suspended| {
            let row = suspended.goal.row(goals, context.schema);
            let counts =
                context.scratch.ranking.iter().any(|candidate| candidate.row == row && candidate.counts());
            counts || now.is_some_and(|now| now > suspended.utility)
        });
    }

    /// After a search was started: has it note its reasons and, if it `may_resume`, go on from the open methods.
    pub(in crate::agent) fn prime(&mut self, context: &mut Context<'_>, goal: &RawAim, may_resume: bool) {
        let Context { engine, scratch, searcher, state, society, inquiry, .. } = context;
        let Some(search) = searcher.decomposition_mut() else { return };
        search.reasons.are_wanted = true;
        if !may_resume || !self.resumes(goal) {
            return;
        }
        let (hierarchy, resumption, suspension) =
            (engine.tables.hierarchy(), &mut search.resumption, self.suspension(goal));
        let (margin, scripting) = (self.rules().margin, self.extras.make().scripting.make());
        let methods =
            suspension.map_or(&mut scripting.methods, |place| &mut scripting.suspended[place].methods);
        let is_running = suspension.is_none() && self.executor.ongoing().is_some();
        let step = methods.locate(&hierarchy, is_running);
        resumption.path.clone_from(&methods.ahead.path);
        (**state).clone_into(&mut resumption.projected);
        let fits = is_running && self.executor.project(engine, state, &mut resumption.projected);
        if fits {
            methods.expect(self.executor.outcome_literals());
        }
        if let Some(society) = society {
            society.settle(
                engine,
                Stance { arrival: u64::MAX, ..inquiry.attempt.stance },
                &mut resumption.projected,
            );
        }
        methods.has_moved = false;
        let running = if is_running { self.executor.outcome() } else { &[] };
        match is_running {
            true => self.executor.before_action(engine, state, &mut scratch.settled),
            false => (**state).clone_into(&mut scratch.settled),
        }
        if methods.choices.are_in_question(&scratch.settled) {
            methods.choose_again(engine, &scratch.settled, running, margin, &mut scratch.spare_mask);
        }
        if methods.has_news(engine, &resumption.projected) {
            methods.list_rivals(engine, resumption, &mut scratch.spare_mask);
        }
        let running =
            fits.then(|| self.executor.assured_operator(engine, state, &mut scratch.spare_mask)).flatten();
        resumption.running = running.filter(|operator| match step {
            Some(Step::Act(first, end)) => (first..end).contains(&operator.0),
            _ => matches!(step, Some(Step::Achieve(_))),
        });
    }

    /// If the plan that was found can still be followed, says whether it begins with the running action, and leaves that out.
    pub(in crate::agent) fn fit_script(&mut self, context: &mut Context<'_>, goal: &RawAim) -> Option<bool> {
        let Context { engine, scratch, searcher, state, society, inquiry, .. } = context;
        let (search, outline) = (searcher.decomposition()?, searcher.outline());
        let keeps_action = search.keeps_action();
        let has_moved =
            self.goals.is_current(goal) && self.methods().is_some_and(|methods| methods.has_moved);
        let is_timely =
            if keeps_action { has_moved || self.executor.ongoing().is_some() } else { !has_moved };
        scratch.found.drain(..usize::from(keeps_action));
        if inquiry.real == **state {
            return is_timely.then_some(keeps_action);
        }
        let Scratch { projected, spare_mask, target, .. } = &mut **scratch;
        let (walk, hierarchy) =
            (&mut self.extras.make().scripting.make().methods.ahead, engine.tables.hierarchy());
        walk.rewind();
        (**state).clone_into(projected);
        if keeps_action {
            (0..=search.resumption.path.len()).for_each(|_| _ = walk.next(&hierarchy, outline));
            self.executor.project(engine, state, projected);
        }
        if let Some(society) = society {
            society.settle(engine, Stance { arrival: u64::MAX, ..inquiry.attempt.stance }, projected);
        }
        (is_timely
            && can_follow(engine, (walk, outline), [projected, spare_mask], target, Scrutiny::default()))
        .then_some(keeps_action)
    }

    /// Takes the methods of the plan that is being adopted.
    pub(in crate::agent) fn take_script(
        &mut self,
        context: &mut Context<'_>,
        goal: &RawAim,
        keeps_action: bool,
    ) {
        let (is_resumed, suspension, scripting) =
            (self.resumes(goal), self.suspension(goal), self.extras.make().scripting.make());
        if let Some(place) = suspension {
            scripting.methods = scripting.suspended.remove(place).methods;
        }
        let has_moved = is_resumed && scripting.methods.has_moved;
        let Context { engine, scratch, searcher, inquiry, .. } = context;
        scripting.methods.take(engine, searcher, is_resumed);
        match keeps_action {
            true => self.executor.before_action(engine, &inquiry.real, &mut scratch.settled),
            false => inquiry.real.clone_into(&mut scratch.settled),
        }
        scripting.methods.choices.watch(engine, &scripting.methods.outline, &scratch.settled);
        if keeps_action && has_moved {
            scripting.methods.pass_action(&context.engine.tables.hierarchy(), core::iter::empty());
        }
        // With no action left, the next thought finds it finished.
        context.scratch.is_volatile |= context.scratch.found.is_empty() && (!keeps_action || has_moved);
    }
}

impl Methods {
    /// A resumed search has not met the dead ends before its start, so their reasons stay.
    fn take(&mut self, engine: &mut Engine<'_>, searcher: &Searcher, is_resumed: bool) {
        let (Some(search), origin) = (searcher.decomposition(), searcher.origin()) else { return };
        if !is_resumed {
            self.rejections.clear();
            self.hooked.clear();
        }
        self.rejections.resize(origin.len(), 0);
        self.rejections.iter_mut().zip(&search.reasons.rejections).for_each(|(word, more)| *word |= more);
        self.hooked.extend(search.reasons.hooked.iter().map(|condition| (*condition, false)));
        crate::sort::sort(&mut self.hooked);
        self.hooked.dedup_by_key(|(condition, _)| *condition);
        searcher.outline().clone_into(&mut self.outline);
        origin.clone_into(&mut self.origin);
        let expected = if search.keeps_action() { &search.resumption.projected[..] } else { origin };
        expected.clone_into(&mut self.expected);
        self.walk.rewind();
        self.succeeded = 0;
        self.is_in_doubt = false;
        self.has_moved = false;
        self.is_finished = false;
        self.hooked.iter_mut().for_each(|(condition, held)| *held = engine.test(*condition, origin));
    }
}
