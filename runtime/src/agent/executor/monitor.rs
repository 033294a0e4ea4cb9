//! Execution monitoring: keeps a plan in step with the world. The goal is the scratch memory's target.

use super::{Executor, Fate};
use crate::agent::events::Fault;
use crate::agent::watch::{clear_mask, covers};
use crate::engine::{Engine, Reads, Target, mark};
use crate::scheduler::Scratch;
use crate::simulator::{Simulator, Span, applicable_row};
use crate::sort::sort;
use crate::typed::domain::{instance_at, rows_of};
use crate::{Domain, Instance};
use alloc::{borrow::ToOwned, vec::Vec};
use bitplan_tables::{Input, NodeId, OperatorId, TRUE, Tables};

const MOST_PRUNINGS: usize = 64;
/// A partial order takes time and memory in the square of a plan's length. Longer plans are only stirred.
const MOST_ORDERED_STEPS: usize = 128;

impl<D: Domain> Executor<D> {
    /// The `while:` of the ongoing action, if it has one.
    pub fn invariant(&self, tables: Tables<'_>) -> Option<NodeId> {
        self.ongoing()?.with_parts(|verb, arguments| tables.invariants().of(verb, arguments))
    }

    /// Drops the steps that cannot run. If the plan does not then reach the target, only those before its first fault are kept.
    pub fn check(
        &mut self,
        engine: &mut Engine<'_>,
        scratch: &mut Scratch,
        state: &[u64],
    ) -> Result<(), Fault> {
        self.project(&engine.operators, state, &mut scratch.projected);
        let span = Span { from: &scratch.projected, target: &scratch.target };
        let is_valid = scratch.simulator.reaches(engine, span, &self.steps);
        let Simulator { taken, unbroken, .. } = &scratch.simulator;
        let kept = &taken[..if is_valid { taken.len() } else { *unbroken }];
        (self.has_plan, self.needs_claims) = (is_valid, self.needs_claims || kept.len() != self.steps.len());
        let fault = self.steps.get(*unbroken).map_or(Fault::Goal, |step| Fault::Step(*step));
        kept.clone_into(&mut self.steps);
        if is_valid { Ok(()) } else { Err(fault) }
    }

    /// After [`check`](Self::check): drops the actions that the world has made needless. It stops after about `effort`
    /// instructions, and gives how many steps may start before it is to go on, or zero if it is done.
    pub fn skip_needless(
        &mut self,
        engine: &mut Engine<'_>,
        scratch: &mut Scratch,
        state: &[u64],
        effort: u64,
    ) -> u16 {
        let (length, needed_claims) = (self.steps.len(), core::mem::replace(&mut self.needs_claims, true));
        let Scratch { simulator, target, projected, .. } = scratch;
        let mut needed = simulator.prune(engine, Span { from: projected, target }, &mut self.steps, effort);
        if self.is_action_needless(engine, scratch, state) {
            let (simulator, span) = (&mut scratch.simulator, Span { from: state, target: &scratch.target });
            self.interrupt();
            simulator.reaches(engine, span, &self.steps);
            self.steps.clone_from(&simulator.taken);
            needed = simulator.prune(engine, span, &mut self.steps, effort);
        }
        self.needs_claims = needed_claims || self.steps.len() != length || self.fate == Fate::Halting;
        // Each look replays the whole plan, so a very long one is looked at only so often.
        let starts = needed.max(self.steps.len().div_ceil(MOST_PRUNINGS));
        if needed < self.steps.len() { starts.try_into().unwrap_or(u16::MAX) } else { 0 }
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
        clear_mask(mask, state.len());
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
        clear_mask(written, state.len());
        self.outcome(&engine.operators).for_each(|literal| written[literal.word()] |= literal.mask());
        applicable_row(engine, operator, state).is_none()
            && (self.fate == Fate::GoesOn || engine.fails_only_on(operator, state, written))
    }

    /// The operator of the ongoing action, unless that goes on only if it could start now.
    pub fn assured_operator(
        &self,
        engine: &mut Engine<'_>,
        state: &[u64],
        spare: &mut Vec<u64>,
    ) -> Option<OperatorId> {
        let action = self
            .ongoing()
            .filter(|_| self.fate == Fate::GoesOn || self.is_past_its_start(engine, state, spare))?;
        self.ongoing_operator().or_else(|| rows_of(&engine.operators.rows, action).next().map(OperatorId))
    }

    /// Says whether the plan that a search has found is valid in the present state, and fits it to that state.
    /// One that was made for another state gets `pruning` instructions to lose its needless steps.
    pub fn fit(
        &self,
        engine: &mut Engine<'_>,
        scratch: &mut Scratch,
        state: &[u64],
        follows_action: bool,
        pruning: Option<u64>,
    ) -> bool {
        let Scratch { simulator, target, projected, found, .. } = scratch;
        self.project(&engine.operators, state, projected);
        let span = Span { from: if follows_action { projected } else { state }, target };
        if !simulator.reaches(engine, span, found) {
            return false;
        }
        found.clone_from(&simulator.taken);
        if let Some(effort) = pruning {
            simulator.prune(engine, span, found, effort);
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
        let length = self.steps.len() as u64;
        if self.steps.len() > MOST_ORDERED_STEPS {
            return scratch.simulator.stir(engine, &scratch.projected, &mut self.steps, seed);
        }
        scratch.effort += length * (3000 + 60 * length);
        if scratch.order.analyze(engine, &scratch.projected, &self.steps, &scratch.target).is_ok() {
            scratch.order.shuffle(&mut self.steps, seed);
        }
    }

    /// Makes the spare mask that of the bits on which the actions rest, and with `has_target` the target. Says whether they
    /// also read a hook, other than for a cost.
    pub fn mark_reads(
        &self,
        engine: &mut Engine<'_>,
        scratch: &mut Scratch,
        has_target: bool,
        state: &[u64],
    ) -> bool {
        let Scratch { target, spare_mask: mask, supplies, .. } = scratch;
        let (target, portions) = (has_target.then_some(&*target), engine.tables.indexes().portions);
        clear_mask(mask, state.len());
        supplies.clear();
        target.into_iter().for_each(|target| Reads(engine, mask).target(target));
        let mut reads_hook = false;
        for id in self.ongoing_operator().iter().chain(&self.steps) {
            let operator = engine.operators.get(*id);
            operator.pre().for_each(|literal| mask[literal.word()] |= literal.mask());
            let cost =
                Some(operator.price()).filter(|price| price.plain_cost().is_none()).map(|price| price.cost());
            let is_plain = operator.plain_effects().is_some()
                && operator.price().guard() == TRUE
                && operator.condition() == TRUE;
            cost.into_iter().for_each(|cost| Reads(engine, mask).node(cost));
            if !is_plain {
                let before = supplies.len();
                engine.behavior_reads(*id, &mut |expressions, input| match input {
                    Input::Field(field) if portions.get(field.0) > 0 => {
                        supplies.extend((!supplies[before..].contains(&field)).then_some(field))
                    }
                    Input::Field(_) | Input::Literal(_) => mark(expressions, input, mask),
                    Input::Hook => reads_hook = true,
                });
            }
            engine.effort += 400;
        }
        for node in target.map(|target| target.condition).into_iter().chain(self.invariant(engine.tables)) {
            engine.reads(node, &mut |expressions, input| {
                reads_hook |= input == Input::Hook;
                mark(expressions, input, mask);
            });
        }
        sort(supplies);
        // A supply is ample for as long as its top bit stays set, if that bit alone is worth what the plan takes.
        for uses in supplies.chunk_by(|a, b| a == b) {
            let (field, need) =
                (engine.expressions.field(uses[0]), u64::from(portions.get(uses[0].0)) * uses.len() as u64);
            let top = (state[field.word()] & field.mask()).checked_ilog2().map_or(0, |bit| 1 << bit);
            mask[field.word()] |= if top >> (field.bit % 64) >= need.max(2) { top } else { field.mask() };
        }
        reads_hook
    }
}
