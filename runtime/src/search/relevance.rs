//! The operators and bits that can matter to this goal. A search that opens every state skips the rest.

use super::scratch::{reset, weigh};
use super::task::Task;
use crate::engine::mark;
use alloc::vec::Vec;
use bitplan_tables::{Expressions, Indexes, Input, Literal, OperatorId};
use core::ops::Range;

const OPERATORS_PER_UNIT: usize = 512;

#[derive(Debug, Default)]
pub(super) struct Relevance {
    /// As a state: the bits that relevant operators and the goal read.
    pub mask: Vec<u64>,
    operators: Vec<u64>,
    /// For each list of writers, whether it is wanted.
    wanted: Vec<bool>,
    /// Wanted lists that are yet to be looked at.
    open: Vec<u32>,
    /// What is left of the list being looked at.
    rest: Range<u32>,
}

weigh!(Relevance: mask, operators, wanted, open);

impl Relevance {
    pub fn begin(&mut self, task: &mut Task<'_>) {
        reset(&mut self.mask, task.start.len(), 0);
        reset(&mut self.operators, task.engine.operators.count().div_ceil(64) as usize, 0);
        reset(&mut self.wanted, task.indexes.writers.len() as usize, false);
        self.open.clear();
        self.rest = 0..0;
        let Task { engine, indexes, target, .. } = task;
        target.literals.iter().for_each(|literal| self.want_literal(indexes, *literal));
        target
            .bounds
            .iter()
            .for_each(|bound| self.want(indexes, &engine.expressions, Input::Field(bound.field)));
        engine.reads(target.condition, &mut |expressions, input| self.want(indexes, expressions, input));
    }

    #[inline]
    pub fn includes(&self, operator: OperatorId) -> bool {
        self.operators[operator.index() / 64] >> (operator.0 % 64) & 1 != 0
    }

    /// Does a unit of work, and says whether it is done.
    pub fn advance(&mut self, task: &mut Task<'_>) -> bool {
        let writers = task.indexes.writers;
        for _ in 0..OPERATORS_PER_UNIT {
            match self.rest.next() {
                Some(at) => self.include(task, OperatorId(writers.items.get(at))),
                None => {
                    let Some(list) = self.open.pop() else { return true };
                    self.rest = writers.range(list);
                }
            }
        }
        false
    }

    #[inline]
    fn include(&mut self, task: &mut Task<'_>, operator: OperatorId) {
        if self.includes(operator) {
            return;
        }
        self.operators[operator.index() / 64] |= 1 << (operator.0 % 64);
        let Task { engine, indexes, .. } = task;
        engine.operators.get(operator).pre().for_each(|literal| self.want_literal(indexes, literal));
        engine.operator_reads(operator, &mut |expressions, input| self.want(indexes, expressions, input));
    }

    #[inline]
    fn want_literal(&mut self, indexes: &Indexes<'_>, literal: Literal) {
        self.mask[literal.word()] |= literal.mask();
        self.want_list(indexes.list_of_literal(literal));
    }

    #[inline]
    fn want_list(&mut self, list: u32) {
        if !core::mem::replace(&mut self.wanted[list as usize], true) {
            self.open.push(list);
        }
    }

    /// A literal within an expression may be wanted either way: to keep an effect from firing, say.
    fn want(&mut self, indexes: &Indexes<'_>, expressions: &Expressions<'_>, input: Input) {
        mark(expressions, input, &mut self.mask);
        match input {
            Input::Literal(literal) => [literal, literal.negated()]
                .into_iter()
                .for_each(|literal| self.want_literal(indexes, literal)),
            Input::Field(field) => self.want_list(indexes.list_of_field(field)),
            Input::Hook => {}
        }
    }
}
