//! What expressions, goals and operators read.

use super::memo::Kind;
use super::{Engine, Target};
use crate::effort;
use bitplan_tables::{Expressions, Input, Interval, Literal, Node, NodeId, OperatorId, TRUE};

/// Is told of each input, perhaps more than once.
pub(crate) type Visit<'v> = &'v mut dyn FnMut(&Expressions<'_>, Input);

impl Engine<'_> {
    /// Visits what a node reads.
    #[inline]
    pub(crate) fn reads(&mut self, node: NodeId, visit: Visit<'_>) {
        self.begin_walk();
        self.walk(node, visit);
    }

    /// Visits what the goals in these rows read.
    pub(crate) fn goal_reads(&mut self, rows: &[u32], visit: Visit<'_>) {
        for &row in rows {
            let goals = self.tables.goals();
            for literal in goals.literals.get(row) {
                visit(&self.expressions, Input::Literal(Literal(literal)));
            }
            self.reads(goals.condition.get(row), visit);
            self.goal_window_reads(Some(row), visit);
        }
    }

    /// Visits what the window of a goal reads.
    #[inline]
    pub(crate) fn goal_window_reads(&mut self, row: Option<u32>, visit: Visit<'_>) {
        if let Some(row) = row.filter(|_| self.has_clock) {
            self.reads(self.goal_window(row), visit);
        }
    }

    /// Visits what an operator reads to decide whether it applies and what it does, beyond the literals that it needs.
    pub(crate) fn behavior_reads(&mut self, id: OperatorId, visit: Visit<'_>) {
        let operator = self.operators.get(id);
        let (guard, condition, effects) =
            (operator.price().guard(), operator.condition(), operator.effects());
        self.begin_walk();
        [guard, condition].into_iter().for_each(|node| self.walk(node, visit));
        effects.for_each(|effect| self.walk(effect.node(), visit));
        if self.has_clock {
            self.timing_of(id).into_iter().for_each(|node| self.walk(node, visit));
        }
    }

    /// The same, with what its cost reads.
    #[inline]
    pub(crate) fn operator_reads(&mut self, id: OperatorId, visit: Visit<'_>) {
        let operator = self.operators.get(id);
        let (price, is_plain) = (operator.price(), operator.plain_effects().is_some() && !self.has_clock);
        if price.plain_cost().is_none() {
            self.reads(price.cost(), visit);
        } else if is_plain {
            return;
        }
        self.behavior_reads(id, visit);
    }

    /// Whether each part of an operator's precondition that is false in `state` reads a bit of `mask`.
    pub(crate) fn fails_only_on(&mut self, id: OperatorId, state: &[u64], mask: &[u64]) -> bool {
        let (operator, children) = (self.operators.get(id), self.expressions.children);
        let (mut literals, condition) = (operator.pre(), operator.condition());
        let is_excused = |this: &mut Self, part: NodeId| {
            let mut is_excused = this.test(part, state);
            this.reads(part, &mut |expressions, input| {
                is_excused |= bits(expressions, input).is_some_and(|(word, bits)| mask[word] & bits != 0);
            });
            is_excused
        };
        literals.all(|literal| literal.holds(state) || mask[literal.word()] & literal.mask() != 0)
            && self.is_open(id, state)
            && if let Node::And(list) = self.expressions.node(condition) {
                children.get(list).all(|part| is_excused(self, part))
            } else {
                is_excused(self, condition)
            }
    }

    fn walk(&mut self, id: NodeId, visit: Visit<'_>) {
        if id == TRUE {
            return;
        }
        self.effort += 2 * effort::engine::NODE;
        let (node, children) = (self.expressions.node(id), self.expressions.children);
        if let Node::Same(pairing, holds) = node {
            self.effort += effort::engine::NODE * u64::from(pairing.count);
            return pairing
                .literals(holds)
                .flatten()
                .for_each(|literal| visit(&self.expressions, Input::Literal(literal)));
        }
        if let Some(input) = node.inputs().next() {
            return visit(&self.expressions, input);
        }
        let mut descend = |this: &mut Self| {
            for child in node.children(|list| children.get(list)) {
                // Most are leaves, which need no call.
                let input = match this.expressions.node(child) {
                    Node::Literal(literal) => Some(Input::Literal(literal)),
                    Node::Field(field) => Some(Input::Field(field)),
                    Node::Integer(_) => None,
                    _ => {
                        this.walk(child, visit);
                        continue;
                    }
                };
                this.effort += effort::engine::NODE;
                input.into_iter().for_each(|input| visit(&this.expressions, input));
            }
            Interval::ANY
        };
        match self.memo_slot(id) {
            None => descend(self),
            Some(slot) => self.kept(slot, Kind::Passing, &mut descend),
        };
    }
}

/// Adds to a mask the bits that expressions, goals and operators read.
pub(crate) struct Reads<'a, 'e>(pub &'a mut Engine<'e>, pub &'a mut [u64]);

impl Reads<'_, '_> {
    pub fn node(&mut self, node: NodeId) {
        self.0.reads(node, &mut |expressions, input| mark(expressions, input, self.1));
    }

    pub fn target(&mut self, target: &Target) {
        target.literals.iter().for_each(|literal| self.1[literal.word()] |= literal.mask());
        target.bounds.iter().for_each(|bound| mark(&self.0.expressions, Input::Field(bound.field), self.1));
        self.node(target.condition);
        self.0.goal_window_reads(target.row, &mut |expressions, input| mark(expressions, input, self.1));
    }

    #[inline]
    pub fn operator(&mut self, operator: OperatorId) {
        self.0.operators.get(operator).pre().for_each(|literal| self.1[literal.word()] |= literal.mask());
        self.0.operator_reads(operator, &mut |expressions, input| mark(expressions, input, self.1));
    }
}

/// Adds an input's bits to a mask.
#[inline]
pub(crate) fn mark(expressions: &Expressions<'_>, input: Input, mask: &mut [u64]) {
    if let Some((word, bits)) = bits(expressions, input) {
        mask[word] |= bits;
    }
}

/// The word of a state that holds an input, and its bits there.
#[inline]
fn bits(expressions: &Expressions<'_>, input: Input) -> Option<(usize, u64)> {
    match input {
        Input::Literal(literal) => Some((literal.word(), literal.mask())),
        Input::Field(field) => {
            let field = expressions.field(field);
            Some((field.word(), field.mask()))
        }
        Input::Hook => None,
    }
}
