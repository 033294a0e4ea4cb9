//! Evaluates the nodes of ground expressions.

use super::Engine;
use bitplan_tables::{Node, NodeId};

impl Engine<'_> {
    /// Whether a condition holds in `state`.
    pub fn test(&mut self, condition: NodeId, state: &[u64]) -> bool {
        match self.expressions.node(condition) {
            Node::Literal(literal) => literal.holds(state),
            Node::And(list) => self.expressions.children.get(list).all(|part| self.test(part, state)),
            Node::Or(list) => self.expressions.children.get(list).any(|part| self.test(part, state)),
            Node::Compare(comparison, a, b) => {
                comparison.holds(self.integer(a, state), self.integer(b, state))
            }
            Node::Answer(call, wanted) => {
                self.ask(call, |game, hook, arguments| game.condition(hook, arguments).into())
                    == u32::from(wanted)
            }
            Node::Allowed(utility) => self.real(utility, state) > f32::NEG_INFINITY,
            _ => unreachable!("the compiler puts no number where a condition belongs"),
        }
    }

    /// A whole number's value in `state`.
    pub fn integer(&mut self, number: NodeId, state: &[u64]) -> i64 {
        match self.expressions.node(number) {
            Node::Integer(value) => value,
            Node::Field(field) => self.expressions.field(field).get(state),
            Node::Cost(call) => self.ask(call, |game, hook, arguments| game.cost(hook, arguments)).into(),
            Node::Binary(arithmetic, a, b) => {
                arithmetic.integer(self.integer(a, state), self.integer(b, state))
            }
            Node::Choose(condition, a, b) => {
                let chosen = if self.test(condition, state) { a } else { b };
                self.integer(chosen, state)
            }
            _ => unreachable!("the compiler puts only whole numbers here"),
        }
    }

    /// A utility's value in `state`.
    pub fn real(&mut self, number: NodeId, state: &[u64]) -> f32 {
        match self.expressions.node(number) {
            Node::Real(bits) => f32::from_bits(bits),
            Node::Utility(call) => f32::from_bits(
                self.ask(call, |game, hook, arguments| game.utility(hook, arguments).to_bits()),
            ),
            Node::Binary(arithmetic, a, b) => arithmetic.real(self.real(a, state), self.real(b, state)),
            Node::Choose(condition, a, b) => {
                let chosen = if self.test(condition, state) { a } else { b };
                self.real(chosen, state)
            }
            _ => self.integer(number, state) as f32,
        }
    }

    /// Calls `visit` with each literal and field that an operator reads, beyond the literals that it needs.
    #[inline]
    pub fn operator_reads(&self, operator: u32, visit: &mut impl FnMut(Node)) {
        let (price, extra) = (self.operators.price.get(operator), self.operators.extra.get(operator));
        if self.operators.plain_cost.get(price) == 0 {
            self.reads(self.operators.cost.get(price), visit);
        }
        if extra != 0 {
            self.reads(self.operators.condition.get(extra), visit);
            self.operators.conditional_effects(extra).for_each(|(condition, _)| self.reads(condition, visit));
            self.operators.stored_fields(extra).for_each(|(_, value)| self.reads(value, visit));
        }
    }

    /// Calls `visit` with each literal and field that a node reads.
    pub fn reads(&self, node: NodeId, visit: &mut impl FnMut(Node)) {
        match self.expressions.node(node) {
            leaf @ (Node::Literal(_) | Node::Field(_)) => visit(leaf),
            Node::And(list) | Node::Or(list) => {
                self.expressions.children.get(list).for_each(|part| self.reads(part, visit));
            }
            Node::Allowed(part) => self.reads(part, visit),
            Node::Compare(_, a, b) | Node::Binary(_, a, b) => {
                [a, b].into_iter().for_each(|part| self.reads(part, visit))
            }
            Node::Choose(condition, a, b) => {
                [condition, a, b].into_iter().for_each(|part| self.reads(part, visit))
            }
            Node::Answer(..) | Node::Integer(_) | Node::Real(_) | Node::Cost(_) | Node::Utility(_) => {}
        }
    }
}
