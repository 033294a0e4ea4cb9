//! The operators and bits that can matter to this goal. A search that opens every state skips the rest.

use super::task::Task;
use crate::effort;
use crate::engine::memory::weigh;
use crate::engine::{Engine, mark};
use crate::list::List;
use bitplan_tables::{Effect, Expressions, Indexes, Input, Literal, OperatorId, TRUE};
use core::ops::Range;

#[derive(Debug, Default)]
pub(crate) struct Relevance {
    /// As a state: the bits that relevant operators and the goal read.
    pub mask: List<u64>,
    operators: List<u64>,
    /// For each list of writers, whether it is wanted.
    wanted: List<bool>,
    /// Wanted lists that are yet to be looked at.
    open: List<u32>,
    /// What is left of the list being looked at.
    rest: Range<u32>,
    is_begun: bool,
    /// How many operators it has found.
    pub count: u32,
    /// A hook has a say in the goal, or in whether a relevant operator applies or what it does.
    pub reads_hook: bool,
}

weigh!(Relevance: mask, operators, wanted, open);

impl Relevance {
    /// Forgets the last search.
    pub fn clear(&mut self) {
        (self.is_begun, self.count) = (false, 0);
    }

    pub fn is_known(&self) -> bool {
        self.is_begun && self.open.is_empty() && self.rest.is_empty()
    }

    fn begin(&mut self, task: &mut Task<'_>) {
        self.mask.reset(task.start.len(), 0);
        self.operators.reset(task.engine.operators.count().div_ceil(64) as usize, 0);
        self.wanted.reset(task.indexes.writers.len() as usize, false);
        self.open.clear();
        (self.rest, self.reads_hook, self.count) = (0..0, false, 0);
        task.spend(effort::relevance::BEGIN + self.wanted.len() / 16);
        let Task { engine, indexes, target, .. } = task;
        target.literals.iter().for_each(|literal| self.want_literal(indexes, *literal));
        target
            .bounds
            .iter()
            .for_each(|bound| self.want(indexes, &engine.expressions, Input::Field(bound.field)));
        engine.reads(target.condition, &mut |expressions, input| self.want(indexes, expressions, input));
        engine
            .goal_window_reads(target.row, &mut |expressions, input| self.want(indexes, expressions, input));
        engine.goal_reads(&target.kept, &mut |expressions, input| self.want(indexes, expressions, input));
    }

    #[inline]
    pub fn includes(&self, operator: OperatorId) -> bool {
        self.operators[operator.index() / 64] >> (operator.0 % 64) & 1 != 0
    }

    /// Does a slice of work, and says whether it is done.
    pub(super) fn advance(&mut self, task: &mut Task<'_>) -> bool {
        if !core::mem::replace(&mut self.is_begun, true) {
            self.begin(task);
        }
        let writers = task.indexes.writers;
        let end = task.slice_end();
        while task.engine.effort < end {
            task.spend(effort::relevance::WRITER);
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
        self.count += 1;
        task.spend(effort::relevance::INCLUDE);
        let Task { engine, indexes, .. } = task;
        for literal in engine.operators.get(operator).pre() {
            engine.effort += if literal.value() { 0 } else { effort::relevance::NEGATIVE_NEED };
            if !literal.value() && only_sets(engine, operator, literal.negated()) {
                self.mask[literal.word()] |= literal.mask();
            } else {
                self.want_literal(indexes, literal);
            }
        }
        let (price, reads_hook) = (engine.operators.get(operator).price(), self.reads_hook);
        let is_plain =
            price.plain_cost().is_some() && engine.operators.get(operator).plain_effects().is_some();
        if price.plain_cost().is_none() {
            engine.reads(price.cost(), &mut |expressions, input| self.want(indexes, expressions, input));
            self.reads_hook = reads_hook;
        }
        if !is_plain || engine.has_clock {
            engine.behavior_reads(operator, &mut |expressions, input| self.want(indexes, expressions, input));
            engine.effort += effort::relevance::EXPRESSIONS;
        }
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
            Input::Hook => self.reads_hook = true,
        }
    }
}

/// Whether all that an operator does is to give one fact this value.
///
/// Then its need that the value be another, as in `at != to`, is not worth achieving: without it the step is needless.
fn only_sets(engine: &Engine<'_>, operator: OperatorId, literal: Literal) -> bool {
    let mut effects = engine.operators.get(operator).effects();
    effects.clone().any(|effect| effect == Effect::Set(TRUE, literal)) && {
        let rows = engine.tables.facts().row_of_bit;
        effects.all(|effect| match effect {
            Effect::Clear(_, bits) => bits.contains(literal.bit()),
            Effect::Set(_, set) => {
                set == literal || !set.value() && rows.get(set.bit()) == rows.get(literal.bit())
            }
            Effect::Store(..) => false,
        })
    }
}
