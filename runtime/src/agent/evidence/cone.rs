//! All that can decide whether a goal has a plan: what it reads, what the actions that write that read, and so on.
//!
//! Costs decide only which plan is best, so what they read is left out.

use super::Evidence;
use crate::agent::{Restrictions, clear_mask, refill};
use crate::effort;
use crate::engine::{Clock, Engine, Target, mark};
use alloc::vec::Vec;
use bitplan_tables::{Expressions, Indexes, Input, Literal, OperatorId};
use core::ops::Range;
use fixedbitset::FixedBitSet;

#[derive(Default)]
pub(crate) struct Cone {
    mask: Vec<u64>,
    operators: FixedBitSet,
    /// The lists of writers that have been asked for, and those of them that are yet to be read.
    lists: FixedBitSet,
    open: Vec<u32>,
    /// What is left of the list that is being read.
    rest: Range<u32>,
    closed: Vec<OperatorId>,
    pub reads_hook: bool,
}

impl Cone {
    pub fn begin(&mut self, engine: &mut Engine<'_>, target: &Target) {
        let (indexes, goals) = (engine.tables.indexes(), engine.tables.goals());
        clear_mask(&mut self.mask, engine.tables.facts().words as usize);
        self.operators.clear();
        self.operators.grow(engine.operators.count() as usize);
        self.lists.clear();
        self.lists.grow(indexes.writers.len() as usize);
        self.open.clear();
        self.rest = 0..0;
        self.closed.clear();
        self.reads_hook = false;
        target.literals.iter().for_each(|literal| self.want_literal(&indexes, *literal));
        for bound in &target.bounds {
            self.want(&indexes, &engine.expressions, Input::Field(bound.field));
        }
        for node in target.row.and_then(|row| goals.invariant(row)).into_iter().chain([target.condition]) {
            engine.reads(node, &mut |expressions, input| self.want(&indexes, expressions, input));
        }
        engine
            .goal_window_reads(target.row, &mut |expressions, input| self.want(&indexes, expressions, input));
        if let Some(deadline) = target.row.and_then(|row| goals.deadline(row)) {
            engine.reads(deadline, &mut |expressions, input| self.want(&indexes, expressions, input));
        }
        // Even a plan without windows may take too long.
        if let Some(Clock(field)) = engine.clock() {
            self.mask[field.word()] |= field.mask();
        }
        engine.goal_reads(&target.kept, &mut |expressions, input| self.want(&indexes, expressions, input));
    }

    /// Goes on until the engine's effort comes to `end`, and says whether it is done.
    pub fn advance(&mut self, engine: &mut Engine<'_>, restrictions: &Restrictions, end: u64) -> bool {
        let indexes = engine.tables.indexes();
        while engine.effort < end {
            engine.effort += effort::evidence::PASS_OPERATOR;
            let Some(entry) = self.rest.next() else {
                let Some(list) = self.open.pop() else { return true };
                self.rest = indexes.writers.range(list);
                continue;
            };
            let operator = OperatorId(indexes.writers.items.get(entry));
            if self.operators.put(operator.index()) || restrictions.forbids(operator) {
                continue;
            }
            if restrictions.closes(operator) {
                self.closed.push(operator);
                continue;
            }
            engine.effort += effort::evidence::TRACE_OPERATOR;
            engine.operators.get(operator).pre().for_each(|literal| self.want_literal(&indexes, literal));
            engine
                .behavior_reads(operator, &mut |expressions, input| self.want(&indexes, expressions, input));
        }
        false
    }

    pub fn conclude(&mut self, state: &[u64], ignored: Option<Clock>, evidence: &mut Evidence) {
        if let Some(Clock(field)) = ignored {
            self.mask[field.word()] &= !field.mask();
        }
        evidence.clear();
        evidence.watch.set(&self.mask, state);
        refill(&mut evidence.closed, &self.closed);
    }

    fn want_list(&mut self, list: u32) {
        if !self.lists.put(list as usize) {
            self.open.push(list);
        }
    }

    fn want_literal(&mut self, indexes: &Indexes<'_>, literal: Literal) {
        self.mask[literal.word()] |= literal.mask();
        self.want_list(indexes.list_of_literal(literal));
    }

    /// A literal within an expression may be wanted either way: to keep an effect from firing, say.
    fn want(&mut self, indexes: &Indexes<'_>, expressions: &Expressions<'_>, input: Input) {
        mark(expressions, input, &mut self.mask);
        match input {
            Input::Literal(literal) => {
                self.want_literal(indexes, literal);
                self.want_literal(indexes, literal.negated());
            }
            Input::Field(field) => self.want_list(indexes.list_of_field(field)),
            Input::Hook => self.reads_hook = true,
        }
    }
}
