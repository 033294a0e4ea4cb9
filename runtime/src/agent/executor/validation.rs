//! Plan validation: keeps a plan in step with the world. The goal is the scratch memory's target.

use super::{Executor, Fate};
use crate::agent::watch::{clear_mask, covers};
use crate::agent::{Context, Scratch, Stance, refill};
use crate::effort;
use crate::engine::{Engine, Reads, Target, applicable_row, mark};
use crate::simulator::{Simulator, Span};
use crate::sort::sort;
use alloc::vec::Vec;
use bitplan_tables::{Input, NodeId, OperatorId, TRUE, Tables};

/// About how many instructions one look for needless steps may take. A long plan gets another look later.
const PRUNING_EFFORT: u64 = 150_000;
const MOST_PRUNINGS: usize = 64;
/// A partial order takes time and memory in the square of a plan's length. Longer plans are only stirred.
const MOST_ORDERED_STEPS: usize = 128;

/// Where a plan fails.
#[derive(Clone, Copy)]
pub(crate) enum Fault {
    Step(OperatorId),
    /// The effects of the running action.
    Action,
    /// The `while:` of the running action or of an open method.
    Invariant(NodeId),
    /// Its end, or for a goal with `do:` anywhere.
    Goal,
}

/// Whether a bit is of a number that actions only use up.
pub(in crate::agent) fn is_supply(engine: &Engine<'_>, bit: u32) -> bool {
    bit >= engine.tables.facts().row_of_bit.len()
        && engine.tables.indexes().portions.get(engine.expressions.field_at(bit).0) > 0
}

impl Executor {
    /// The `while:` of the ongoing action, if it has one.
    pub fn invariant(&self, tables: Tables<'_>) -> Option<NodeId> {
        let action = self.ongoing()?;
        tables.invariants().of(action.declaration, &action.objects())
    }

    /// Fills in the state that the steps start from, with the changes that others have claimed.
    ///
    /// An action whose effects no longer fit is put in doubt, and one that would undo a kept goal is halted.
    pub(in crate::agent) fn project_settled(&mut self, context: &mut Context<'_>) -> Result<(), Fault> {
        let Context { engine, scratch, state, society, schema, .. } = context;
        if !self.project(engine, state, &mut scratch.projected) {
            self.doubt_action();
            self.drop_plan();
            return Err(Fault::Action);
        }
        if schema.keeping.is_some_and(|rules| !(rules.keeps)(engine, &scratch.kept, &scratch.projected)) {
            self.interrupt();
            self.drop_plan();
            return Err(Fault::Action);
        }
        if let Some(society) = society {
            society.settle(engine, Stance::MEEK, &mut scratch.projected);
        }
        Ok(())
    }

    /// Drops the steps that cannot run. If the plan does not then reach the target, only those before its first fault are kept.
    pub(in crate::agent) fn validate(&mut self, context: &mut Context<'_>) -> Result<(), Fault> {
        self.project_settled(context)?;
        let (engine, Scratch { simulator, projected, target, .. }) =
            (&mut context.engine, &mut *context.scratch);
        // With `most:` or `least:`, a plan that has lost a step is no longer the best.
        let reaches = simulator.reaches(engine, Span { from: projected, target }, &self.steps);
        if !reaches || simulator.unbroken < self.steps.len() && target.objective(engine.tables).is_some() {
            let fault = self.steps.get(simulator.unbroken).map_or(Fault::Goal, |step| Fault::Step(*step));
            self.break_plan(simulator.unbroken);
            return Err(fault);
        }
        self.is_staked &= self.steps == simulator.taken;
        refill(&mut self.steps, &simulator.taken);
        self.check_kept(context)
    }

    /// After [`project_settled`](Self::project_settled): breaks the plan before a step that would undo a kept goal.
    pub(in crate::agent) fn check_kept(&mut self, context: &mut Context<'_>) -> Result<(), Fault> {
        let Scratch { kept, projected, simulator, .. } = &mut *context.scratch;
        let Some(place) = context.schema.first_breach(
            &mut context.engine,
            kept,
            projected,
            &self.steps,
            &mut simulator.replay,
        ) else {
            return Ok(());
        };
        let fault = Fault::Step(self.steps[place]);
        self.break_plan(place);
        Err(fault)
    }

    /// After [`validate`](Self::validate): drops the actions that the world has made needless. Gives how many steps may
    /// start before it is to go on, or zero if it is done.
    pub(in crate::agent) fn skip_needless(
        &mut self,
        engine: &mut Engine<'_>,
        scratch: &mut Scratch,
        state: &[u64],
    ) -> u16 {
        let length = self.steps.len();
        let Scratch { simulator, target, projected, .. } = scratch;
        let objective = target.objective(engine.tables);
        if let Some(objective) = objective {
            simulator.reaches(engine, Span { from: projected, target }, &self.steps);
            let value = engine
                .integer(objective.value, &simulator.replay.state)
                .clamp(i32::MIN.into(), i32::MAX.into());
            engine.expressions.field(objective.bar).set(projected, value);
        }
        let mut starts = prune(simulator, engine, Span { from: projected, target }, &mut self.steps);
        if objective.is_none() && self.is_action_needless(engine, scratch, state) {
            let (simulator, span) = (&mut scratch.simulator, Span { from: state, target: &scratch.target });
            self.interrupt();
            simulator.reaches(engine, span, &self.steps);
            refill(&mut self.steps, &simulator.taken);
            starts = prune(simulator, engine, span, &mut self.steps);
        }
        self.is_staked &= self.steps.len() == length;
        starts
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

    /// What the ongoing action and the steps cost, if they reach the target from the scratch memory's projected state.
    pub fn cost(&self, engine: &mut Engine<'_>, scratch: &mut Scratch, state: &[u64]) -> Option<u64> {
        let span = Span { from: &scratch.projected, target: &scratch.target };
        Some(self.action_cost(engine, state) + scratch.simulator.price(engine, span, self.steps.iter())?)
    }

    pub fn action_cost(&self, engine: &mut Engine<'_>, state: &[u64]) -> u64 {
        let unknown = u32::from(self.ongoing().is_some());
        self.ongoing_operator().map_or(unknown, |operator| engine.cost_once_begun(operator, state)).into()
    }

    /// Whether `steps` or the target may rely on something that the ongoing action has already done.
    pub(in crate::agent) fn feeds(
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
        let facts = crate::level::facts_of(engine.tables);
        let first_field = facts.row_of_bit.len();
        self.outcome_literals().filter(|literal| covers(mask, *literal)).any(|literal| {
            // A number may be on its way to the predicted value. The other places of a move say nothing.
            let is_lone_bit = || {
                facts.row_at(literal.bit()).is_some_and(|row| {
                    matches!(crate::level::slot_of(&facts, row), bitplan_tables::Slot::Bit(_))
                })
            };
            let has_changed = self.outcome.iter().any(|change| {
                change.word == literal.word() && (change.before ^ change.after) & literal.mask() != 0
            });
            literal.bit() >= first_field
                || literal.holds(state) && (literal.value() || has_changed || is_lone_bit())
        })
    }

    /// Whether the ongoing action could not start now, as when it has used up its own target. No new plan could
    /// begin with it, so a search starts where it will end.
    ///
    /// An action in doubt gets that benefit only where its own effects are to blame.
    pub(in crate::agent) fn is_past_its_start(
        &self,
        engine: &mut Engine<'_>,
        state: &[u64],
        written: &mut Vec<u64>,
    ) -> bool {
        let goes_on = self.fate() == Some(Fate::GoesOn);
        let Some(operator) = self.ongoing_operator() else { return goes_on };
        clear_mask(written, state.len());
        self.outcome.iter().for_each(|change| written[change.word] |= change.mask);
        applicable_row(engine, operator, state)
            .is_none_or(|operator| engine.has_clock && engine.wait(operator, state) != Some(0))
            && (goes_on || engine.fails_only_on(operator, state, written))
    }

    /// The operator of the ongoing action, unless that goes on only if it could start now.
    pub(in crate::agent) fn assured_operator(
        &self,
        engine: &mut Engine<'_>,
        state: &[u64],
        spare: &mut Vec<u64>,
    ) -> Option<OperatorId> {
        let is_assured = self.fate() == Some(Fate::GoesOn) || self.is_past_its_start(engine, state, spare);
        self.ongoing_operator().filter(|_| is_assured)
    }

    /// Puts the steps in a random valid order. They start from the scratch memory's projected state.
    pub(in crate::agent) fn shuffle(&mut self, engine: &mut Engine<'_>, scratch: &mut Scratch, seed: u64) {
        let length = self.steps.len() as u64;
        if self.steps.len() > MOST_ORDERED_STEPS {
            return scratch.simulator.stir(engine, &scratch.projected, &mut self.steps, seed);
        }
        engine.effort +=
            length * (effort::thought::SHUFFLE_PER_STEP + effort::thought::SHUFFLE_PER_PAIR * length);
        let order = scratch.order.make();
        if order.analyze(engine, &scratch.projected, &self.steps, &scratch.target).is_ok() {
            order.shuffle(&mut self.steps, seed);
        }
    }

    /// Adds to the spare mask the bits on which the actions rest. Says whether they also read a hook, other than for a cost.
    pub(in crate::agent) fn mark_reads(
        &self,
        engine: &mut Engine<'_>,
        scratch: &mut Scratch,
        state: &[u64],
    ) -> bool {
        let Scratch { spare_mask: mask, supplies, .. } = scratch;
        let portions = engine.tables.indexes().portions;
        supplies.clear();
        let mut reads_hook = false;
        for id in self.operators() {
            let operator = engine.operators.get(id);
            operator.pre().for_each(|literal| mask[literal.word()] |= literal.mask());
            let price = operator.price();
            let is_plain =
                operator.plain_effects().is_some() && price.guard() == TRUE && operator.condition() == TRUE;
            if let (None, cost) = (price.plain_cost(), price.cost()) {
                Reads(engine, mask).node(cost);
            }
            if !is_plain || engine.has_clock {
                let before = supplies.len();
                engine.behavior_reads(id, &mut |expressions, input| match input {
                    Input::Field(field) if portions.get(field.0) > 0 => {
                        supplies.extend((!supplies[before..].contains(&field)).then_some(field))
                    }
                    Input::Field(_) | Input::Literal(_) => mark(expressions, input, mask),
                    Input::Hook => reads_hook = true,
                });
            }
            engine.effort += effort::thought::READ_STEP;
        }
        sort(supplies);
        // A supply is ample for as long as its top bit stays set, if that bit alone is worth what the plan takes.
        for uses in supplies.chunk_by(|a, b| a == b) {
            let field = engine.expressions.field(uses[0]);
            let need = u64::from(portions.get(uses[0].0)) * uses.len() as u64;
            let top = (state[field.word()] & field.mask()).checked_ilog2().map_or(0, |bit| 1 << bit);
            mask[field.word()] |= if top >> (field.bit % 64) >= need.max(2) { top } else { field.mask() };
        }
        reads_hook
    }
}

/// Takes one look for needless steps. Gives how many steps may start before the next look, or zero if none is needed.
pub(in crate::agent) fn prune(
    simulator: &mut Simulator,
    engine: &mut Engine<'_>,
    span: Span<'_>,
    steps: &mut Vec<OperatorId>,
) -> u16 {
    let needed = simulator.prune(engine, span, steps, PRUNING_EFFORT);
    // Each look replays the whole plan, so a very long one is looked at only so often.
    let starts = needed.max(steps.len().div_ceil(MOST_PRUNINGS));
    if needed < steps.len() { starts.try_into().unwrap_or(u16::MAX) } else { 0 }
}
