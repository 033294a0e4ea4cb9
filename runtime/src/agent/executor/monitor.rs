//! Execution monitoring: keeps a plan in step with the world. The goal is the scratch memory's target.

use super::{Executor, Fate};
use crate::agent::watch::covers;
use crate::engine::{Engine, Reads, Target};
use crate::scheduler::Scratch;
use crate::simulator::{Span, applicable_row};
use crate::typed::domain::{instance_at, rows_of};
use crate::{Domain, Instance};
use alloc::vec::Vec;
use bitplan_tables::{NodeId, OperatorId, Tables};

impl<D: Domain> Executor<D> {
    /// The `while:` of the ongoing action, if it has one.
    pub fn invariant(&self, tables: Tables<'_>) -> Option<NodeId> {
        self.ongoing()?.with_parts(|verb, arguments| tables.invariants().of(verb, arguments))
    }

    /// Says whether the plan still reaches the target, once the steps that cannot run are dropped.
    pub fn check(&mut self, engine: &mut Engine<'_>, scratch: &mut Scratch, state: &[u64]) -> bool {
        self.project(&engine.operators, state, &mut scratch.projected);
        let span = Span { from: &scratch.projected, target: &scratch.target };
        let is_valid = scratch.simulator.reaches(engine, span, &self.steps);
        if is_valid {
            self.needs_claims |= scratch.simulator.taken.len() != self.steps.len();
            self.steps.clone_from(&scratch.simulator.taken);
        }
        is_valid
    }

    /// After [`check`](Self::check): drops the actions that the world has made needless. Says whether there were any.
    pub fn skip_needless(&mut self, engine: &mut Engine<'_>, scratch: &mut Scratch, state: &[u64]) -> bool {
        let (length, needed_claims) = (self.steps.len(), core::mem::replace(&mut self.needs_claims, true));
        let Scratch { simulator, target, projected, .. } = scratch;
        simulator.prune(engine, Span { from: projected, target }, &mut self.steps);
        if self.is_action_needless(engine, scratch, state) {
            let (simulator, span) = (&mut scratch.simulator, Span { from: state, target: &scratch.target });
            self.interrupt();
            simulator.reaches(engine, span, &self.steps);
            self.steps.clone_from(&simulator.taken);
            simulator.prune(engine, span, &mut self.steps);
        }
        let has_changed = self.steps.len() != length || self.fate == Fate::Halting;
        self.needs_claims = needed_claims || has_changed;
        has_changed
    }

    fn is_action_needless(&self, engine: &mut Engine<'_>, scratch: &mut Scratch, state: &[u64]) -> bool {
        let Scratch { simulator, target, spare_mask, .. } = scratch;
        let without = self
            .ongoing()
            .and_then(|_| simulator.price(engine, Span { from: state, target }, self.steps.iter()));
        let Some(without) = without else { return false };
        !self.feeds(engine, target, &simulator.taken, state, spare_mask)
            && self.cost(engine, scratch, state).is_some_and(|cost| without < cost)
    }

    /// What the ongoing action and the steps cost, if they reach the target.
    pub fn cost(&self, engine: &mut Engine<'_>, scratch: &mut Scratch, state: &[u64]) -> Option<u64> {
        self.project(&engine.operators, state, &mut scratch.projected);
        let span = Span { from: &scratch.projected, target: &scratch.target };
        Some(self.action_cost(engine, state) + scratch.simulator.price(engine, span, self.steps.iter())?)
    }

    pub fn action_cost(&self, engine: &mut Engine<'_>, state: &[u64]) -> u64 {
        let unknown = u32::from(self.ongoing().is_some());
        self.ongoing_operator().map_or(unknown, |operator| engine.cost(operator, state)).into()
    }

    /// Whether `steps` or the target may rely on something that the ongoing action has already done.
    pub fn feeds(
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

    /// Whether the ongoing action could not start now, as when it has used up its own target. No new plan could
    /// begin with it, so a search starts where it will end.
    ///
    /// An action in doubt gets that benefit only where its own effects are to blame.
    pub fn is_past_its_start(&self, engine: &mut Engine<'_>, state: &[u64], written: &mut Vec<u64>) -> bool {
        let Some(action) = self.ongoing() else { return false };
        let operator = self
            .ongoing_operator()
            .or_else(|| rows_of(&engine.operators.rows, action).next().map(OperatorId));
        let Some(operator) = operator else { return self.fate == Fate::GoesOn };
        written.clear();
        written.resize(state.len(), 0);
        self.outcome(&engine.operators).for_each(|literal| written[literal.word()] |= literal.mask());
        applicable_row(engine, operator, state).is_none()
            && (self.fate == Fate::GoesOn || engine.fails_only_on(operator, state, written))
    }

    /// Says whether the plan that a search has found is valid in the present state, and fits it to that state.
    pub fn fit(
        &self,
        engine: &mut Engine<'_>,
        scratch: &mut Scratch,
        state: &[u64],
        follows_action: bool,
        is_stale: bool,
    ) -> bool {
        let Scratch { simulator, target, projected, found, .. } = scratch;
        self.project(&engine.operators, state, projected);
        let span = Span { from: if follows_action { projected } else { state }, target };
        if !simulator.reaches(engine, span, found) {
            return false;
        }
        found.clone_from(&simulator.taken);
        if is_stale {
            simulator.prune(engine, span, found);
        }
        true
    }

    /// Takes the plan that was [fitted](Self::fit). The ongoing action survives one that follows it or begins with it.
    pub fn adopt(
        &mut self,
        engine: &mut Engine<'_>,
        scratch: &mut Scratch,
        state: &[u64],
        follows_action: bool,
    ) {
        self.drop_plan();
        let mut steps = scratch.found.as_slice();
        match steps.split_first() {
            _ if follows_action => {}
            Some((first, rest)) if self.ongoing() == Some(instance_at(&engine.operators.rows, first.0)) => {
                self.predict(engine, *first, state, &mut scratch.writes);
                self.running.iter_mut().for_each(|running| running.operator = *first);
                (steps, self.fate) = (rest, Fate::GoesOn);
            }
            _ => self.interrupt(),
        }
        self.steps.reserve_exact(steps.len());
        self.steps.extend(steps);
        self.has_plan = true;
    }

    /// Puts the steps in a random valid order.
    pub fn shuffle(&mut self, engine: &mut Engine<'_>, scratch: &mut Scratch, state: &[u64], seed: u64) {
        self.project(&engine.operators, state, &mut scratch.projected);
        if scratch.order.analyze(engine, &scratch.projected, &self.steps, &scratch.target).is_ok() {
            scratch.order.shuffle(&mut self.steps, seed);
        }
    }

    /// Prepares the next step, and adds what the plan reads to the mask of what the choice of its goal has read.
    /// Gives a bit for each action that is routine.
    pub fn prepare(&mut self, engine: &mut Engine<'_>, scratch: &mut Scratch, state: &[u64]) -> u32 {
        if let Some(&next) = self.steps.first().filter(|_| self.ongoing().is_none()) {
            self.predict(engine, next, state, &mut scratch.writes);
        }
        let (routine, invariant) = (self.routine_steps(engine, &scratch.mask), self.invariant(engine.tables));
        let mut reads = Reads(engine, &mut scratch.mask);
        invariant.into_iter().for_each(|invariant| reads.node(invariant));
        self.ongoing_operator().iter().chain(&self.steps).for_each(|operator| reads.operator(*operator));
        routine
    }

    /// A step is routine if masks say all about it and the next, and it writes no bit that the choice has read.
    fn routine_steps(&self, engine: &Engine<'_>, choice: &[u64]) -> u32 {
        let plain = |operator: Option<OperatorId>| engine.operators.get(operator?).plain_effects();
        let all = || {
            self.ongoing()
                .map(|_| self.ongoing_operator())
                .into_iter()
                .chain(self.steps.iter().copied().map(Some))
        };
        let is_routine = |(step, next)| {
            plain(next).is_some()
                && plain(step).is_some_and(|mut effects| !effects.any(|literal| covers(choice, literal)))
        };
        let marks = all().zip(all().skip(1)).map(is_routine).zip(0..u32::BITS);
        marks.fold(0, |routine, (is_routine, place)| routine | u32::from(is_routine) << place)
    }
}
