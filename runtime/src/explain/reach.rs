//! Bounds on what can ever be true, found by running the operators as if nothing were ever undone.

use crate::engine::Engine;
use alloc::{vec, vec::Vec};
use bitplan_tables::{Interval, Literal, Node, NodeId, TRUE};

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
        let fields = (0..expressions.field_count()).map(|field| expressions.field(field));
        let mut reach = Self {
            literals: (0..128 * state.len() as u32).map(|literal| Literal(literal).holds(state)).collect(),
            fields: fields.clone().map(|field| Interval::exactly(field.get(state))).collect(),
            growths: vec![0; fields.len()],
            grew: true,
        };
        let (mut pending, mut looks) = (Vec::from_iter(0..engine.operators.rows.count()), 0);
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

    pub fn field(&self, field: u32) -> Interval {
        self.fields[field as usize]
    }

    /// Returns whether the operator has nothing more to give.
    fn run(&mut self, engine: &mut Engine<'_>, operator: u32, state: &[u64]) -> bool {
        let operators = engine.operators;
        let extra = operators.extra.get(operator);
        if !operators.pre(operator).all(|literal| self.allows(literal))
            || !self.can(engine, operators.condition.get(extra), state)
        {
            return false;
        }
        let guard = operators.guard.get(operators.price.get(operator));
        if !engine.allows(operator) || guard != TRUE && !engine.test(guard, state) {
            return true;
        }
        operators.effects(operator).for_each(|literal| self.add(literal));
        for (condition, literal) in operators.conditional_effects(extra) {
            if self.can(engine, condition, state) {
                self.add(literal);
            }
        }
        for (field, value) in operators.stored_fields(extra) {
            let values = self.span(engine, value, state);
            self.grow(field as usize, values, engine.expressions.field(field).into());
        }
        extra == 0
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
        let children = engine.expressions.children;
        match engine.expressions.node(condition) {
            Node::Literal(literal) => self.allows(literal),
            Node::And(list) => children.get(list).all(|part| self.can(engine, part, state)),
            Node::Or(list) => children.get(list).any(|part| self.can(engine, part, state)),
            Node::Compare(comparison, a, b) => {
                self.span(engine, a, state).decides(comparison, self.span(engine, b, state)) != Some(false)
            }
            Node::Answer(..) => engine.test(condition, state),
            _ => true,
        }
    }

    fn span(&self, engine: &mut Engine<'_>, number: NodeId, state: &[u64]) -> Interval {
        match engine.expressions.node(number) {
            Node::Field(field) => self.field(field),
            Node::Binary(arithmetic, a, b) => {
                self.span(engine, a, state).combine(arithmetic, self.span(engine, b, state))
            }
            Node::Choose(condition, a, b) if self.can(engine, condition, state) => {
                self.span(engine, a, state).union(self.span(engine, b, state))
            }
            Node::Choose(_, _, b) => self.span(engine, b, state),
            _ => Interval::exactly(engine.integer(number, state)),
        }
    }
}
