//! Keeps a plan in step with the world.

use super::replay::Span;
use super::think::{Desk, Scene};
use super::watch::covers;
use super::{Agent, Aim, NO_OPERATOR};
use crate::Domain;
use crate::engine::{Engine, Reads, Target};
use crate::random::combine;
use crate::typed::domain::instance_at;
use alloc::vec::Vec;
use bitplan_tables::OperatorId;

impl<D: Domain> Agent<D> {
    /// Says whether the plan still reaches the desk's target, once the steps that it can do without are dropped.
    pub(super) fn check_plan(&mut self, scene: &mut Scene<'_>) -> bool {
        let (state, is_volatile, length) = (scene.state, scene.is_volatile, self.steps.len());
        let (mut engine, desk) = scene.open();
        self.project(&engine.operators, state, &mut desk.projected);
        if !desk.replay.reaches(
            &mut engine,
            Span { from: &desk.projected, target: &desk.target },
            &self.steps,
        ) {
            return false;
        }
        self.steps.clone_from(&desk.replay.taken);
        if self.watch.has_changed(state) {
            // What cost hooks say here does not bear on whether the plan is valid.
            let was_volatile = is_volatile.get();
            self.skip_needless(&mut engine, desk, state);
            is_volatile.set(was_volatile || self.steps.len() != length || self.flags.is_halting);
        }
        self.flags.has_claimed &= self.steps.len() == length;
        true
    }

    fn skip_needless(&mut self, engine: &mut Engine<'_>, desk: &mut Desk, state: &[u64]) {
        let Desk { replay, target, projected, spare_mask, .. } = desk;
        let (after, without) = (Span { from: projected, target }, Span { from: state, target });
        replay.prune(engine, after, &mut self.steps);
        let Some(running) = self.ongoing() else { return };
        let Some(cost_without) = replay.price(engine, without, self.steps.iter()) else { return };
        if self.feeds(engine, target, &replay.taken, state, spare_mask) {
            return;
        }
        let own_cost = if running.operator == NO_OPERATOR { 1 } else { engine.cost(running.operator, state) };
        if replay
            .price(engine, after, self.steps.iter())
            .is_some_and(|cost| cost_without < cost + u64::from(own_cost))
        {
            self.interrupt();
            replay.reaches(engine, without, &self.steps);
            self.steps.clone_from(&replay.taken);
            replay.prune(engine, without, &mut self.steps);
        }
    }

    /// Whether `steps` or the target may rely on something that the ongoing action has already done.
    pub(super) fn feeds(
        &self,
        engine: &mut Engine<'_>,
        target: &Target,
        steps: &[OperatorId],
        state: &[u64],
        mask: &mut Vec<u64>,
    ) -> bool {
        mask.clear();
        mask.resize(state.len(), 0);
        let mut reads = Reads(engine, mask);
        reads.target(target);
        steps.iter().for_each(|step| reads.operator(*step));
        // A number may be on its way to the predicted value.
        let first_field = engine.tables.facts().row_of_bit.len();
        self.outcome(&engine.operators)
            .any(|literal| covers(mask, literal) && (literal.holds(state) || literal.bit() >= first_field))
    }

    /// Takes the plan that a search has left on the desk, if it is valid in the present state.
    pub(super) fn adopt(
        &mut self,
        scene: &mut Scene<'_>,
        goal: &Aim<D>,
        follows_action: bool,
        is_stale: bool,
    ) -> bool {
        let state = scene.state;
        let (mut engine, desk) = scene.open();
        self.project(&engine.operators, state, &mut desk.projected);
        let span = Span { from: if follows_action { &desk.projected } else { state }, target: &desk.target };
        if !desk.replay.reaches(&mut engine, span, &desk.found) {
            return false;
        }
        desk.found.clone_from(&desk.replay.taken);
        if is_stale {
            desk.replay.prune(&mut engine, span, &mut desk.found);
        }
        self.drop_plan();
        self.steps.reserve_exact(desk.found.len());
        self.steps.extend(&desk.found);
        (self.goal, self.flags.has_plan) = (Some(goal.clone()), true);
        if !follows_action {
            self.keep_or_interrupt(&mut engine, state);
        }
        self.shuffle(&mut engine, desk, state);
        true
    }

    /// The running action survives a plan that begins with it.
    fn keep_or_interrupt(&mut self, engine: &mut Engine<'_>, state: &[u64]) {
        let first = self.steps.first().map(|operator| instance_at(&engine.operators.rows, operator.0));
        if self.ongoing().is_none_or(|running| Some(running.action) != first) {
            return self.interrupt();
        }
        let operator = self.steps.remove(0);
        self.running.iter_mut().for_each(|running| running.operator = operator);
        self.predict(engine, operator, state);
    }

    fn shuffle(&mut self, engine: &mut Engine<'_>, desk: &mut Desk, state: &[u64]) {
        let Some(seed) = self.rules().order_seed else { return };
        self.project(&engine.operators, state, &mut desk.projected);
        if desk.order.analyze(engine, &desk.projected, &self.steps, &desk.target).is_ok() {
            desk.order.shuffle(&mut self.steps, combine(seed, self.searches.into()));
        }
    }

    /// Prepares the next step, and notes which bits the decision rests on.
    pub(super) fn settle(&mut self, scene: &mut Scene<'_>) {
        let state = scene.state;
        let (mut engine, desk) = scene.open();
        if let Some(&next) = self.steps.first().filter(|_| self.ongoing().is_none()) {
            self.predict(&mut engine, next, state);
        }
        self.routine = self.routine_steps(&engine, &desk.mask);
        let mut reads = Reads(&mut engine, &mut desk.mask);
        let running =
            self.ongoing().map(|running| running.operator).filter(|operator| *operator != NO_OPERATOR);
        running.iter().chain(&self.steps).for_each(|operator| reads.operator(*operator));
        self.watch.set(&desk.mask, state);
    }

    /// A step is routine if masks say all about it and the next, and it writes no bit that the choice has read.
    fn routine_steps(&self, engine: &Engine<'_>, choice: &[u64]) -> u32 {
        let operators = &engine.operators;
        let plain = |operator: OperatorId| {
            (operator != NO_OPERATOR).then(|| operators.get(operator).plain_effects())?
        };
        let all =
            || self.ongoing().map(|running| running.operator).into_iter().chain(self.steps.iter().copied());
        let is_routine = |(step, next)| {
            plain(next).is_some()
                && plain(step).is_some_and(|mut effects| !effects.any(|literal| covers(choice, literal)))
        };
        let marks = all().zip(all().skip(1)).map(is_routine).zip(0..u32::BITS);
        marks.fold(0, |routine, (is_routine, place)| routine | u32::from(is_routine) << place)
    }
}
