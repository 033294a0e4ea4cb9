//! The operators and bits that can matter to this goal. A search that opens every state skips the rest.

use super::scratch::{reset, weigh};
use super::task::Task;
use alloc::vec::Vec;
use bitplan_tables::{Literal, Node};
use core::ops::Range;

const OPERATORS_PER_UNIT: usize = 512;

#[derive(Debug, Default)]
pub(super) struct Relevance {
    /// As a state: the bits that relevant operators and the goal read.
    pub mask: Vec<u64>,
    operators: Vec<u64>,
    /// For each literal and then each field, whether it is wanted.
    wanted: Vec<bool>,
    /// Wanted literals and fields whose writers are yet to be looked at.
    open: Vec<u32>,
    /// What is left of the list being looked at, and whether it is of a field's writers.
    rest: (Range<u32>, bool),
}

weigh!(Relevance: mask, operators, wanted, open);

impl Relevance {
    pub fn begin(&mut self, task: &Task<'_>) {
        reset(&mut self.mask, task.start.len(), 0);
        reset(&mut self.operators, task.engine.operators.literals.len().div_ceil(64) as usize, 0);
        reset(&mut self.wanted, (task.indexes.achievers.len() + task.indexes.writers.len()) as usize, false);
        self.open.clear();
        self.rest = (0..0, false);
        task.target.literals.iter().for_each(|literal| self.want_literal(*literal));
        task.target.bounds.iter().for_each(|bound| self.want_read(task, Node::Field(bound.field)));
        task.engine.reads(task.target.condition, &mut |read| self.want_read(task, read));
    }

    #[inline]
    pub fn includes(&self, operator: u32) -> bool {
        self.operators[operator as usize / 64] >> (operator % 64) & 1 != 0
    }

    /// Does a unit of work, and says whether it is done.
    pub fn advance(&mut self, task: &Task<'_>) -> bool {
        let (achievers, writers) = (task.indexes.achievers, task.indexes.writers);
        for _ in 0..OPERATORS_PER_UNIT {
            if let Some(at) = self.rest.0.next() {
                self.include(task, if self.rest.1 { writers.items.get(at) } else { achievers.items.get(at) });
                continue;
            }
            let Some(index) = self.open.pop() else { return true };
            self.rest = match index.checked_sub(achievers.len()) {
                None => (achievers.range(index), false),
                Some(field) => (writers.range(field), true),
            };
        }
        false
    }

    #[inline]
    fn include(&mut self, task: &Task<'_>, operator: u32) {
        if self.includes(operator) {
            return;
        }
        self.operators[operator as usize / 64] |= 1 << (operator % 64);
        task.engine.operators.pre(operator).for_each(|literal| self.want_literal(literal));
        task.engine.operator_reads(operator, &mut |read| self.want_read(task, read));
    }

    #[inline]
    fn want_literal(&mut self, literal: Literal) {
        if !core::mem::replace(&mut self.wanted[literal.0 as usize], true) {
            self.mask[literal.word()] |= literal.mask();
            self.open.push(literal.0);
        }
    }

    /// A literal within an expression may be wanted either way: to keep an effect from firing, say.
    fn want_read(&mut self, task: &Task<'_>, read: Node) {
        match read {
            Node::Literal(literal) => {
                [literal, literal.negated()].into_iter().for_each(|literal| self.want_literal(literal))
            }
            Node::Field(index) => {
                let (field, index) =
                    (task.engine.expressions.field(index), task.indexes.achievers.len() + index);
                if !core::mem::replace(&mut self.wanted[index as usize], true) {
                    self.mask[field.word()] |= field.mask();
                    self.open.push(index);
                }
            }
            _ => {}
        }
    }
}
