//! Bounds on what can ever be true, found by running the operators as if nothing were ever undone.

use crate::engine::Engine;
use alloc::{vec, vec::Vec};
use bitplan_tables::{Effect, FieldId, Input, Interval, Literal, NodeId, OperatorId, TRUE};

/// A field that has grown this often is taken to go all the way.
const MOST_GROWTHS: u32 = 16;
/// After this many looks at an operator, everything counts as possible.
const MOST_LOOKS: usize = 20_000_000;

/// Every state that a plan can reach lies within these bounds.
pub(super) struct Reach {
    literals: Vec<bool>,
    fields: Vec<Interval>,
    growths: Vec<u32>,
    grew: bool,
}

impl Reach {
    pub fn from(engine: &mut Engine<'_>, state: &[u64]) -> Self {
        let expressions = engine.expressions;
        let fields = expressions.field_ids().map(|field| expressions.field(field));
        let mut reach = Self {
            literals: (0..128 * state.len() as u32).map(|literal| Literal(literal).holds(state)).collect(),
            fields: fields.clone().map(|field| Interval::exactly(field.get(state))).collect(),
            growths: vec![0; fields.len()],
            grew: true,
        };
        let (mut pending, mut looks) = (Vec::from_iter(engine.operators.ids()), 0);
        while core::mem::take(&mut reach.grew) {
            looks += pending.len();
            if looks > MOST_LOOKS {
                reach.literals.fill(true);
                reach.fields = fields.map(Interval::from).collect();
                break;
            }
            pending.retain(|operator| !reach.run(engine, *operator, state));
            // A chain of operators is then followed in few passes, whichever way it is numbered.
            pending.reverse();
        }
        reach
    }

    pub fn allows(&self, literal: Literal) -> bool {
        self.literals[literal.0 as usize]
    }

    pub fn field(&self, field: FieldId) -> Interval {
        self.fields[field.index()]
    }

    /// Returns whether the operator has nothing more to give.
    fn run(&mut self, engine: &mut Engine<'_>, operator: OperatorId, state: &[u64]) -> bool {
        let view = engine.operators.get(operator);
        if !view.pre().all(|literal| self.allows(literal)) {
            return false;
        }
        let (condition, effects, is_plain) =
            (view.condition(), view.effects(), view.plain_effects().is_some());
        if !self.can(engine, condition, state) {
            return false;
        }
        if !engine.is_open(operator, state) {
            return true;
        }
        for effect in effects {
            match effect {
                Effect::Clear(when, _) | Effect::Set(when, _) if !self.can(engine, when, state) => {}
                Effect::Clear(_, bits) => {
                    (bits.first..bits.end).for_each(|bit| self.add(Literal::new(bit, false)))
                }
                Effect::Set(_, literal) => self.add(literal),
                Effect::Store(field, value) => {
                    let values = self.span(engine, value, state);
                    self.grow(field.index(), values, engine.expressions.field(field).into());
                }
            }
        }
        is_plain
    }

    fn add(&mut self, literal: Literal) {
        self.grew |= !core::mem::replace(&mut self.literals[literal.0 as usize], true);
    }

    fn grow(&mut self, field: usize, values: Interval, range: Interval) {
        let old = self.fields[field];
        let wide = self.growths[field] >= MOST_GROWTHS;
        let end = |value: i64, passed: bool, limit: i64| if passed && wide { limit } else { value };
        let new = Interval {
            low: end(values.low, values.low < old.low, range.low).clamp(range.low, old.low),
            high: end(values.high, values.high > old.high, range.high).clamp(old.high, range.high),
        };
        if new != old {
            (self.fields[field], self.grew) = (new, true);
            self.growths[field] += 1;
        }
    }

    fn can(&self, engine: &mut Engine<'_>, condition: NodeId, state: &[u64]) -> bool {
        condition == TRUE || self.span(engine, condition, state).high > 0
    }

    fn span(&self, engine: &mut Engine<'_>, node: NodeId, state: &[u64]) -> Interval {
        engine.interval(node, state, &|input| match input {
            Input::Literal(literal) => Some(Interval {
                low: (!self.allows(literal.negated())).into(),
                high: self.allows(literal).into(),
            }),
            Input::Field(field) => Some(self.field(field)),
            Input::Hook => None,
        })
    }
}
