//! Proves a goal impossible by showing that two of its literals never hold together (Haslum and Geffner's h²).
//!
//! The relaxed task cannot see that two goals use up one key, and opening every state to find out can take
//! for ever. This takes a few passes over the operators, so it is tried once the fallback has struggled.

use super::relevance::Relevance;
use super::scratch::{copy, reset, weigh};
use super::task::{Task, ones};
use alloc::vec::Vec;
use bitplan_tables::{Effect, Literal, OperatorId, TRUE};

/// How many words of rows a unit of work goes through.
const WORDS_PER_UNIT: usize = 1024;
/// With more literals than this, the table would outweigh the search that it is to spare.
const MOST_LITERALS: u32 = 8192;

#[derive(Debug, Default)]
pub(super) struct Pairs {
    /// For each literal of the relaxed task, a row of those that may hold beside it.
    rows: Vec<u64>,
    /// Those that may hold at all.
    reached: Vec<u64>,
    /// Those that may hold after the operator being looked at.
    after: Vec<u64>,
    next_operator: u32,
    has_grown: bool,
}

weigh!(Pairs: rows, reached, after);

fn fact_of(task: &Task<'_>, literal: Literal) -> Option<usize> {
    task.relaxed.fact_of_literal.get(literal.0).checked_sub(1).map(|fact| fact as usize)
}

fn has(set: &[u64], fact: usize) -> bool {
    set[fact / 64] >> (fact % 64) & 1 != 0
}

fn insert(set: &mut [u64], fact: usize) {
    set[fact / 64] |= 1 << (fact % 64);
}

impl Pairs {
    /// The memory that it takes, unless the task is too large for it.
    pub fn demand(task: &Task<'_>) -> Option<usize> {
        let literals = task.relaxed.literals.len();
        (literals <= MOST_LITERALS)
            .then(|| (literals as usize + 2) * literals.div_ceil(64) as usize * size_of::<u64>())
    }

    pub fn begin(&mut self, task: &Task<'_>) {
        let literals = task.relaxed.literals.len() as usize;
        let words = literals.div_ceil(64);
        reset(&mut self.reached, words, 0);
        reset(&mut self.rows, literals * words, 0);
        let holding = task
            .relaxed
            .literals
            .iter()
            .enumerate()
            .filter(|(_, literal)| Literal(*literal).holds(task.start));
        holding.clone().for_each(|(fact, _)| insert(&mut self.reached, fact));
        holding.for_each(|(fact, _)| self.rows[fact * words..][..words].copy_from_slice(&self.reached));
        (self.next_operator, self.has_grown) = (0, false);
    }

    /// Does a unit of work. Once done, says whether the goal may still be possible.
    pub fn advance(&mut self, task: &mut Task<'_>, relevance: &Relevance) -> Option<bool> {
        let operators = self.next_operator..task.engine.operators.count();
        if operators.is_empty() {
            let may_hold = self.may_hold(task, task.target.literals.iter().copied());
            self.next_operator = 0;
            return (may_hold || !core::mem::take(&mut self.has_grown)).then_some(may_hold);
        }
        for operator in operators.take(1 + WORDS_PER_UNIT / (4 + self.reached.len())).map(OperatorId) {
            self.next_operator += 1;
            if relevance.includes(operator)
                && self.may_hold(task, task.engine.operators.get(operator).pre())
                && task.engine.allows(operator)
            {
                self.apply(task, operator);
            }
        }
        None
    }

    /// Whether the literals may hold together. If so, `after` is what may hold beside them.
    fn may_hold(&mut self, task: &Task<'_>, literals: impl Iterator<Item = Literal>) -> bool {
        let words = self.reached.len();
        copy(&mut self.after, &self.reached);
        literals.filter_map(|literal| fact_of(task, literal)).all(|fact| {
            let fits = has(&self.after, fact);
            if fits {
                self.after.iter_mut().zip(&self.rows[fact * words..]).for_each(|(after, row)| *after &= row);
            }
            fits
        })
    }

    /// A conditional effect is taken to give its literal and to destroy nothing.
    fn apply(&mut self, task: &Task<'_>, operator: OperatorId) {
        let (effects, words) = (task.engine.operators.get(operator).effects(), self.reached.len());
        let mut destroy = |literal: Literal| {
            fact_of(task, literal).into_iter().for_each(|fact| self.after[fact / 64] &= !(1 << (fact % 64)));
        };
        effects.clone().for_each(|effect| match effect {
            Effect::Clear(TRUE, bits) => {
                (bits.first..bits.end).for_each(|bit| destroy(Literal::new(bit, true)))
            }
            Effect::Set(TRUE, literal) => destroy(literal.negated()),
            Effect::Clear(..) | Effect::Set(..) | Effect::Store(..) => {}
        });
        let given = || {
            let literals = effects.clone().flat_map(|effect| {
                let (bits, value) = match effect {
                    Effect::Clear(_, bits) => (bits.first..bits.end, false),
                    Effect::Set(_, literal) => (literal.bit()..literal.bit() + 1, literal.value()),
                    Effect::Store(..) => (0..0, false),
                };
                bits.map(move |bit| Literal::new(bit, value))
            });
            literals.filter_map(|literal| fact_of(task, literal))
        };
        given().for_each(|fact| insert(&mut self.after, fact));
        for fact in given() {
            insert(&mut self.reached, fact);
            for index in 0..words {
                let new = self.after[index] & !self.rows[fact * words + index];
                self.rows[fact * words + index] |= new;
                self.has_grown |= new != 0;
                ones(new).for_each(|bit| insert(&mut self.rows[(64 * index + bit as usize) * words..], fact));
            }
        }
    }
}
