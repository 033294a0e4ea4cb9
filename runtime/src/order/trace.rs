//! Runs a plan once, and notes what each step relies on and what it changes.

use super::numbers::Spans;
use crate::engine::{Engine, Target};
use crate::sort::{sort, sort_by_key};
use alloc::vec::Vec;
use bitplan_tables::model::Comparison;
use bitplan_tables::{Effect, FieldId, Literal, Node, NodeId, OperatorId};
use core::ops::Range;

/// Something about numbers that was true before a step, and has to stay so.
#[derive(Clone, Copy)]
pub(super) enum Claim {
    /// Two numbers compare so.
    Compare(Comparison, NodeId, NodeId),
    /// The field compares so with a constant.
    Bound(Comparison, i64),
    /// A number keeps its value.
    Exact(NodeId),
    /// A number stays this far above this field.
    Shift(NodeId, FieldId, i64),
}

/// A claim, listed under one of the fields that it reads.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub step: usize,
    pub field: FieldId,
    pub claim: Claim,
}

/// A step changes a field.
#[derive(Clone, Copy)]
pub(super) struct Store {
    pub field: FieldId,
    pub step: usize,
    /// What it adds, or `None` if it sets the field regardless of the old value.
    pub shift: Option<i64>,
}

/// The goal counts as the step after the last.
#[derive(Clone, Default)]
pub(super) struct Trace {
    /// The state before each step.
    states: Vec<u64>,
    words: usize,
    /// Literals, each with a step that relies on it.
    pub needs: Vec<(Literal, usize)>,
    /// Bits, each with a step that writes it and the value written. Sorted.
    pub writes: Vec<(u32, usize, bool)>,
    /// Sorted by step and field.
    pub readings: Vec<Reading>,
    /// Sorted by field and step.
    pub stores: Vec<Store>,
}

impl Trace {
    pub fn state(&self, step: usize) -> &[u64] {
        &self.states[step * self.words..][..self.words]
    }

    /// Fails with the index of a step that is not applicable.
    pub fn record(
        &mut self,
        engine: &mut Engine<'_>,
        start: &[u64],
        operators: &[OperatorId],
        target: &Target,
    ) -> Result<(), usize> {
        self.run(engine, start, operators)?;
        self.needs.clear();
        self.writes.clear();
        self.readings.clear();
        self.stores.clear();
        let states = core::mem::take(&mut self.states);
        for (step, state) in states.chunks(start.len()).enumerate() {
            let mut notes = Notes { trace: self, engine, start, state, step };
            match operators.get(step) {
                Some(operator) => notes.operator(*operator, &states[(step + 1) * start.len()..]),
                None if notes.engine.reached(target, state) => notes.target(target),
                None => notes.whole_state(),
            }
        }
        self.states = states;
        sort(&mut self.needs);
        self.needs.dedup();
        sort(&mut self.writes);
        self.writes.dedup();
        sort_by_key(&mut self.readings, |reading| (reading.step, reading.field));
        sort_by_key(&mut self.stores, |store| (store.field, store.step));
        Ok(())
    }

    fn run(&mut self, engine: &mut Engine<'_>, start: &[u64], operators: &[OperatorId]) -> Result<(), usize> {
        self.words = start.len();
        self.states.clear();
        self.states.extend_from_slice(start);
        self.states.resize((operators.len() + 1) * self.words, 0);
        for (step, operator) in operators.iter().enumerate() {
            let (state, later) = self.states[step * self.words..].split_at_mut(self.words);
            if !engine.applicable(*operator, state) {
                return Err(step);
            }
            engine.apply(*operator, state, &mut later[..self.words]);
        }
        Ok(())
    }
}

/// Takes the notes on one step.
struct Notes<'a, 'e> {
    trace: &'a mut Trace,
    engine: &'a mut Engine<'e>,
    start: &'a [u64],
    state: &'a [u64],
    step: usize,
}

impl Notes<'_, '_> {
    fn operator(&mut self, operator: OperatorId, next: &[u64]) {
        // Any other step before it could make it wait, or make it late.
        if self.engine.timing_of(operator)[0] != bitplan_tables::TRUE {
            self.whole_state();
        }
        let operator = self.engine.operators.get(operator);
        let (pre, condition, cost) = (operator.pre(), operator.condition(), operator.price().cost());
        let effects = operator.effects();
        pre.for_each(|literal| self.keep_bit(literal.bit()));
        self.keep_condition(condition);
        self.claim(Claim::Exact(cost), cost);
        for effect in effects {
            match effect {
                Effect::Clear(condition, bits) => self.write_if(condition, bits.first..bits.end, next),
                Effect::Set(condition, literal) => {
                    self.write_if(condition, literal.bit()..literal.bit() + 1, next)
                }
                Effect::Store(field, value) => self.store(field, value),
            }
        }
    }

    fn write_if(&mut self, condition: NodeId, bits: Range<u32>, next: &[u64]) {
        self.keep_condition(condition);
        if self.engine.test(condition, self.state) {
            self.trace.writes.extend(bits.map(|bit| (bit, self.step, Literal::new(bit, true).holds(next))));
        }
    }

    fn store(&mut self, field: FieldId, value: NodeId) {
        let shift = Spans { engine: self.engine, state: self.state, fields: &[] }.shift(value, field);
        self.claim(shift.map_or(Claim::Exact(value), |shift| Claim::Shift(value, field, shift)), value);
        if shift != Some(0) {
            self.trace.stores.push(Store { field, step: self.step, shift });
        }
    }

    fn target(&mut self, target: &Target) {
        target.literals.iter().for_each(|literal| self.keep_bit(literal.bit()));
        for bound in &target.bounds {
            self.read(bound.field, Claim::Bound(bound.comparison, bound.value));
        }
        if target.tests.is_empty() {
            self.keep_condition(target.condition);
        }
        for test in &target.tests {
            match self.engine.expressions.node(test.node) {
                Node::Integer(_) | Node::Field(_) | Node::Cost(_) | Node::Binary(..) | Node::Choose(..) => {
                    self.claim(Claim::Exact(test.node), test.node)
                }
                _ => self.keep_condition(test.node),
            }
        }
    }

    fn whole_state(&mut self) {
        for index in 0..self.trace.writes.len() {
            self.keep_bit(self.trace.writes[index].0);
        }
        self.engine.expressions.field_ids().for_each(|field| self.keep_field(field));
    }

    fn keep_bit(&mut self, bit: u32) {
        self.trace.needs.push((Literal::new(bit, Literal::new(bit, true).holds(self.state)), self.step));
    }

    fn keep_field(&mut self, field: FieldId) {
        let value = self.engine.expressions.field(field).get(self.state);
        self.read(field, Claim::Bound(Comparison::Equal, value));
    }

    fn read(&mut self, field: FieldId, claim: Claim) {
        self.trace.readings.push(Reading { step: self.step, field, claim });
    }

    /// Notes enough to keep the condition as true or as false as it is.
    fn keep_condition(&mut self, condition: NodeId) {
        match self.engine.expressions.node(condition) {
            Node::Literal(literal) => self.keep_bit(literal.bit()),
            Node::And(list) => self.keep_parts(list, false),
            Node::Or(list) => self.keep_parts(list, true),
            // A fact keeps its value as long as that bit is set.
            Node::Same(pairing, _) => match pairing.counterpart(self.state) {
                Some(literal) => [literal.bit(), literal.bit() - pairing.b + pairing.a]
                    .into_iter()
                    .for_each(|bit| self.keep_bit(bit)),
                None => pairing.literals(true).for_each(|[literal, _]| self.keep_bit(literal.bit())),
            },
            Node::Compare(comparison, a, b) => {
                let holds = self.engine.test(condition, self.state);
                let claim = Claim::Compare(if holds { comparison } else { comparison.negated() }, a, b);
                self.claim(claim, a);
                self.claim(claim, b);
            }
            Node::Allowed(utility) => self.for_each_field(utility, &mut Self::keep_field),
            Node::Derived(_, _, inputs) => {
                let holds = self.engine.test(condition, self.state);
                self.keep_inputs(inputs, holds);
            }
            Node::Answer(..) => {}
            Node::Integer(_)
            | Node::Real(_)
            | Node::Field(_)
            | Node::Cost(_)
            | Node::Utility(_)
            | Node::Binary(..)
            | Node::Choose(..) => unreachable!("the compiler puts no number where a condition belongs"),
        }
    }

    /// A recursion is monotone, so it keeps its value while the inputs that have that value do.
    fn keep_inputs(&mut self, inputs: NodeId, holds: bool) {
        match self.engine.expressions.node(inputs) {
            Node::And(list) | Node::Or(list) => {
                self.engine.expressions.children.get(list).for_each(|part| self.keep_inputs(part, holds));
            }
            _ if self.engine.test(inputs, self.state) == holds => self.keep_condition(inputs),
            _ => {}
        }
    }

    /// One part with the `deciding` value is enough. One that had it from the start may need no step.
    fn keep_parts(&mut self, list: u32, deciding: bool) {
        let parts = self.engine.expressions.children.get(list);
        let mut first_in = |states: &[&[u64]]| {
            parts.clone().find(|part| states.iter().all(|state| self.engine.test(*part, state) == deciding))
        };
        match first_in(&[self.state, self.start]).or_else(|| first_in(&[self.state])) {
            Some(part) => self.keep_condition(part),
            None => parts.for_each(|part| self.keep_condition(part)),
        }
    }

    fn claim(&mut self, claim: Claim, number: NodeId) {
        self.for_each_field(number, &mut |notes, field| notes.read(field, claim));
    }

    /// Visits the fields that a number reads in this state, and keeps the choices that it makes.
    fn for_each_field(&mut self, number: NodeId, visit: &mut dyn FnMut(&mut Self, FieldId)) {
        match self.engine.expressions.node(number) {
            Node::Field(field) => visit(self, field),
            Node::Binary(_, a, b) => [a, b].into_iter().for_each(|part| self.for_each_field(part, visit)),
            Node::Choose(condition, a, b) => {
                self.keep_condition(condition);
                let chosen = if self.engine.test(condition, self.state) { a } else { b };
                self.for_each_field(chosen, visit);
            }
            Node::Integer(_) | Node::Real(_) | Node::Cost(_) | Node::Utility(_) => {}
            Node::Literal(_)
            | Node::And(_)
            | Node::Or(_)
            | Node::Same(..)
            | Node::Compare(..)
            | Node::Answer(..)
            | Node::Derived(..)
            | Node::Allowed(_) => unreachable!("the compiler puts no condition where a number belongs"),
        }
    }
}
