//! Proves a goal impossible by showing that two of its literals never hold together (an h² mutex, after Haslum and Geffner).
//!
//! The relaxed task cannot see that two goals use up one key, and opening every state to find out can take
//! for ever. This takes a few passes over the operators, so it is tried once greedy search has struggled.

use super::{Solver, Verdict};
use crate::effort;
use crate::engine::memory::{Stored, weigh};
use crate::list::List;
use crate::search::task::Task;
use crate::search::workspace::Workspace;
use bitplan_tables::{Effect, Literal, OperatorId, TRUE, ones};

#[derive(Debug, Default)]
pub(in crate::search) struct Mutex {
    /// For each literal of the relaxed task, a row of those that may hold beside it.
    rows: List<u64>,
    /// Those that may hold at all.
    reached: List<u64>,
    /// Those that may hold after the operator being looked at.
    after: List<u64>,
    next_operator: u32,
    has_grown: bool,
    is_filled: bool,
}

weigh!(Mutex: rows, reached, after);

fn fact_of(task: &Task<'_>, literal: Literal) -> Option<usize> {
    task.relaxed.fact_of(literal).map(|fact| fact as usize)
}

fn has(set: &[u64], fact: usize) -> bool {
    set[fact / 64] >> (fact % 64) & 1 != 0
}

fn insert(set: &mut [u64], fact: usize) {
    set[fact / 64] |= 1 << (fact % 64);
}

impl Solver for Mutex {
    fn applies(task: &Task<'_>, workspace: &Workspace) -> bool {
        !workspace.best.is_plan
            && workspace.relevance.is_known()
            && task.relaxed.literals.len() <= task.tuning.mutex_literals
    }

    fn demand(&self, task: &Task<'_>, _: &Workspace) -> usize {
        let literals = task.relaxed.literals.len() as usize;
        (literals + 2) * literals.div_ceil(64) * u64::BYTES
    }

    fn begin(&mut self, _: &mut Task<'_>, _: &mut Workspace) {
        self.is_filled = false;
    }

    fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, _: bool) -> Option<Verdict> {
        let end = task.slice_end();
        if !core::mem::replace(&mut self.is_filled, true) {
            self.fill(task);
        }
        while self.next_operator < task.engine.operators.count() {
            let operator = OperatorId(self.next_operator);
            self.next_operator += 1;
            task.spend(effort::mutex::PASS_OPERATOR);
            if workspace.relevance.includes(operator) {
                task.spend(effort::mutex::TEST + effort::mutex::TEST_PER_WORD * self.reached.len());
                if self.may_hold(task, task.engine.operators.get(operator).pre())
                    && task.engine.allows(operator)
                {
                    let effort = self.apply(task, operator);
                    task.spend(effort);
                }
            }
            (task.engine.effort < end).then_some(())?;
        }
        self.next_operator = 0;
        task.spend(effort::mutex::END_OF_PASS);
        match self.may_hold(task, task.target.literals.iter().copied()) {
            true => Some(Verdict::Done),
            false => (!core::mem::take(&mut self.has_grown)).then_some(Verdict::Proof),
        }
    }
}

impl Mutex {
    /// Enters the pairs of the start.
    fn fill(&mut self, task: &mut Task<'_>) {
        let literals = task.relaxed.literals.len() as usize;
        let words = literals.div_ceil(64);
        self.reached.reset(words, 0);
        self.rows.reset(literals * words, 0);
        let holding = task
            .relaxed
            .literals
            .iter()
            .enumerate()
            .filter(|(_, literal)| Literal(*literal).holds(task.start));
        holding.clone().for_each(|(fact, _)| insert(&mut self.reached, fact));
        holding.for_each(|(fact, _)| self.rows[fact * words..][..words].copy_from_slice(&self.reached));
        (self.next_operator, self.has_grown) = (0, false);
        task.spend(effort::mutex::FILL_PER_LITERAL * literals + self.rows.len() / 2);
    }

    /// Whether the literals may hold together. If so, `after` is what may hold beside them.
    fn may_hold(&mut self, task: &Task<'_>, literals: impl Iterator<Item = Literal>) -> bool {
        let words = self.reached.len();
        self.after.assign(&self.reached);
        literals.filter_map(|literal| fact_of(task, literal)).all(|fact| {
            let fits = has(&self.after, fact);
            if fits {
                self.after.iter_mut().zip(&self.rows[fact * words..]).for_each(|(after, row)| *after &= row);
            }
            fits
        })
    }

    /// A conditional effect is taken to give its literal and to destroy nothing. Returns the effort that it took.
    fn apply(&mut self, task: &Task<'_>, operator: OperatorId) -> usize {
        let mut effort = effort::mutex::APPLY;
        let (effects, words) = (task.engine.operators.get(operator).effects(), self.reached.len());
        let mut destroy = |literal: Literal| {
            // Each bit that it clears is looked up here, and twice more below.
            effort += effort::mutex::CLEARED_BIT;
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
            effort += effort::mutex::ROW + effort::mutex::ROW_PER_WORD * words;
            for index in 0..words {
                let new = self.after[index] & !self.rows[fact * words + index];
                self.rows[fact * words + index] |= new;
                self.has_grown |= new != 0;
                effort += effort::mutex::NEW_PAIR * new.count_ones() as usize;
                ones(new).for_each(|bit| insert(&mut self.rows[(64 * index + bit as usize) * words..], fact));
            }
        }
        effort
    }
}
