//! Evaluates the nodes of ground expressions.

use super::Engine;
use super::memo::Kind;
use crate::effort;
use bitplan_tables::{Input, Interval, Node, NodeId, Operand};

impl Engine<'_> {
    /// Whether a condition holds in `state`.
    #[inline]
    pub fn test(&mut self, condition: NodeId, state: &[u64]) -> bool {
        self.integer(condition, state) != 0
    }

    /// A whole number's value in `state`.
    #[inline(never)]
    pub fn integer(&mut self, number: NodeId, state: &[u64]) -> i64 {
        self.may_have_moved = true;
        self.exact(number, state)
    }

    /// A utility's value in `state`.
    pub fn real(&mut self, number: NodeId, state: &[u64]) -> f32 {
        self.may_have_moved = true;
        self.inexact(number, state)
    }

    /// A whole number, or a condition as 0 or 1.
    #[inline(always)]
    pub(super) fn exact(&mut self, id: NodeId, state: &[u64]) -> i64 {
        match self.memo_slot(id) {
            None => self.compute(id, state),
            Some(slot) => {
                self.enter(state);
                self.kept(slot, Kind::Exact, &mut |this| Interval::exactly(this.compute(id, state))).low
            }
        }
    }

    /// A part of an `And` or an `Or`. Most are literals, which need no call and no memo.
    #[inline(always)]
    fn part(&mut self, id: NodeId, state: &[u64]) -> bool {
        match self.expressions.literal(id) {
            Some(literal) => {
                self.effort += effort::engine::NODE;
                literal.holds(state)
            }
            None => self.exact(id, state) != 0,
        }
    }

    /// A side of a comparison or a sum. Most are fields and constants, which need no call and no memo.
    #[inline(always)]
    fn operand(&mut self, id: NodeId, state: &[u64]) -> i64 {
        let value = match self.expressions.node(id) {
            Node::Field(field) => self.expressions.field(field).get(state),
            Node::Integer(value) => value,
            // Any node can be evaluated in full.
            _ => return self.exact(id, state),
        };
        self.effort += effort::engine::NODE;
        value
    }

    #[inline(never)]
    fn operands(&mut self, ids: [NodeId; 2], state: &[u64]) -> (i64, i64) {
        (self.operand(ids[0], state), self.operand(ids[1], state))
    }

    fn compute(&mut self, id: NodeId, state: &[u64]) -> i64 {
        self.effort += effort::engine::NODE;
        let children = self.expressions.children;
        match self.expressions.node(id) {
            Node::Literal(literal) => literal.holds(state).into(),
            Node::And(list) => children.get(list).all(|part| self.part(part, state)).into(),
            Node::Or(list) => children.get(list).any(|part| self.part(part, state)).into(),
            Node::Same(pairing, holds) => (pairing.holds(state) == holds).into(),
            Node::Compare(comparison, a, b) => {
                let (a, b) = self.operands([a, b], state);
                comparison.holds(a, b).into()
            }
            Node::Answer(call, wanted) => {
                let answer = self.ask(call, |game, hook, arguments| game.condition(hook, arguments).into());
                (answer == u32::from(wanted)).into()
            }
            Node::Allowed(utility) => (self.inexact(utility, state) > f32::NEG_INFINITY).into(),
            Node::Derived(member, holds, _) => (self.member(member, state) == holds).into(),
            Node::Integer(value) => value,
            Node::Field(field) => self.expressions.field(field).get(state),
            Node::Cost(call) => self.ask(call, |game, hook, arguments| game.cost(hook, arguments)).into(),
            Node::Binary(arithmetic, a, b) => {
                let (a, b) = self.operands([a, b], state);
                arithmetic.integer(a, b)
            }
            Node::Choose(condition, a, b) => {
                let chosen = if self.exact(condition, state) != 0 { a } else { b };
                self.exact(chosen, state)
            }
            Node::Real(_) | Node::Utility(_) => unreachable!("the compiler puts these only in utilities"),
        }
    }

    fn inexact(&mut self, id: NodeId, state: &[u64]) -> f32 {
        let Some(slot) = self.memo_slot(id) else { return self.compute_real(id, state) };
        self.enter(state);
        let compute = &mut |this: &mut Self| Interval::exactly(this.compute_real(id, state).to_bits().into());
        f32::from_bits(self.kept(slot, Kind::Real, compute).low as u32)
    }

    fn compute_real(&mut self, id: NodeId, state: &[u64]) -> f32 {
        self.effort += effort::engine::NODE;
        match self.expressions.node(id) {
            Node::Real(bits) => f32::from_bits(bits),
            Node::Utility(call) => f32::from_bits(
                self.ask(call, |game, hook, arguments| game.utility(hook, arguments).to_bits()),
            ),
            Node::Binary(arithmetic, a, b) => arithmetic.real(self.inexact(a, state), self.inexact(b, state)),
            Node::Choose(condition, a, b) => {
                let chosen = if self.exact(condition, state) != 0 { a } else { b };
                self.inexact(chosen, state)
            }
            Node::Integer(_) | Node::Field(_) | Node::Cost(_) => self.compute(id, state) as f32,
            Node::Literal(_)
            | Node::And(_)
            | Node::Or(_)
            | Node::Same(..)
            | Node::Compare(..)
            | Node::Answer(..)
            | Node::Derived(..)
            | Node::Allowed(_) => {
                unreachable!("the compiler puts no condition where a number belongs")
            }
        }
    }

    /// Bounds on a node, where a condition counts as 0 or 1. An input that `assume` leaves out is as in `state`.
    pub(crate) fn interval(
        &mut self,
        node: NodeId,
        state: &[u64],
        assume: &dyn Fn(Input) -> Option<Interval>,
    ) -> Interval {
        self.begin_walk();
        self.fold(node, state, assume)
    }

    fn fold(&mut self, id: NodeId, state: &[u64], assume: &dyn Fn(Input) -> Option<Interval>) -> Interval {
        self.effort += 2 * effort::engine::NODE;
        let (node, children) = (self.expressions.node(id), self.expressions.children);
        let mut compute = |this: &mut Self| {
            node.interval(
                |list| children.get(list),
                |operand| match operand {
                    Operand::Child(child) => this.fold(child, state, assume),
                    Operand::Input(input @ Input::Literal(literal)) => {
                        this.effort += effort::engine::NODE;
                        assume(input).unwrap_or_else(|| Interval::exactly(literal.holds(state).into()))
                    }
                    Operand::Input(input) => {
                        assume(input).unwrap_or_else(|| Interval::exactly(this.compute(id, state)))
                    }
                },
            )
        };
        match self.memo_slot(id) {
            None => compute(self),
            Some(slot) => self.kept(slot, Kind::Passing, &mut compute),
        }
    }
}
