//! What the running action will leave behind.
//!
//! The game may carry an action out bit by bit, and others may change the same facts meanwhile. Say that `take` began with
//! 5 stones, and so is to leave 4. If the pile now has 4, the change has begun and is not counted again. If it has 2,
//! somebody else has been at it, and the action will leave 1. If it has none, the action's effect no longer fits.

use super::{Executor, Fate, Running};
use crate::agent::refill;
use crate::effort;
use crate::engine::{Clock, Engine, applicable_row};
use crate::level::{Generations, RawInstance, actions_of, facts_of, slot_of};
use alloc::{vec, vec::Vec};
use bitplan_tables::model::{FactId, Value};
use bitplan_tables::{Effect, Field, Literal, OperatorId, Slot, Tables, ones};
use smallvec::SmallVec;

/// What an action does to one word of a state. It covers each fact whole.
#[derive(Clone, Copy)]
pub(crate) struct Change {
    pub word: usize,
    pub mask: u64,
    pub before: u64,
    pub after: u64,
}

#[inline(never)]
fn note(changes: &mut SmallVec<[Change; 16]>, state: &[u64], word: usize, mask: u64, bits: u64) {
    let place = changes.iter().position(|change| change.word == word).unwrap_or_else(|| {
        changes.push(Change { word, mask: 0, before: 0, after: 0 });
        changes.len() - 1
    });
    let change = &mut changes[place];
    change.mask |= mask;
    change.before = state[word] & change.mask;
    change.after = change.after & !mask | bits;
}

impl Executor {
    /// What the ongoing action will write.
    pub fn outcome(&self) -> &[Change] {
        &self.outcome
    }

    /// The same, bit by bit.
    pub fn outcome_literals(&self) -> impl Iterator<Item = Literal> {
        self.outcome.iter().flat_map(|change| {
            ones(change.mask)
                .map(|bit| Literal::new(64 * change.word as u32 + bit, change.after >> bit & 1 != 0))
        })
    }

    /// Works out what an operator writes if it runs in `state`.
    pub(super) fn predict(&mut self, engine: &mut Engine<'_>, operator: OperatorId, state: &[u64]) {
        let (facts, mut changes) = (facts_of(engine.tables), SmallVec::new());
        let mut write = |word: usize, mask: u64, bits: u64| {
            // A move clears only the place that it starts from, and the game may have moved the character since.
            let bit = 64 * word as u32 + bits.trailing_zeros();
            if bits != 0 && bit < facts.row_of_bit.len() {
                let whole = facts.bits(slot_of(&facts, facts.row_of_bit.get(bit)));
                whole.masks().for_each(|(word, mask)| note(&mut changes, state, word, mask, 0));
            }
            note(&mut changes, state, word, mask, bits);
        };
        match engine.operators.get(operator).plain_effects() {
            Some(literals) => literals.for_each(|literal| {
                write(literal.word(), literal.mask(), literal.mask() * u64::from(literal.value()))
            }),
            None => engine.writes(operator, state, &mut write),
        }
        engine.effort += effort::thought::PREDICT_WRITE * (2 + changes.len() as u64);
        self.set_outcome(&changes);
    }

    /// Works out the state that the rest of the plan starts from. Says whether the ongoing action's effects still fit.
    pub fn project(&mut self, engine: &mut Engine<'_>, state: &[u64], projected: &mut Vec<u64>) -> bool {
        refill(projected, state);
        engine.effort += state.len() as u64 / 2;
        let Some(operator) = self.ongoing_operator() else {
            self.write_outcome(projected);
            return true;
        };
        if self.running.as_ref().is_some_and(|running| running.is_inherited) {
            self.recognize(engine, operator, state);
        } else if engine.operators.get(operator).plain_effects().is_none() {
            self.rewind(engine, operator, state, projected);
            if !stays_in_range(engine, operator, projected) {
                projected.copy_from_slice(state);
                return false;
            }
            self.predict(engine, operator, projected);
        }
        self.write_outcome(projected);
        if let Some(clock) = engine.clock() {
            // One that has run over its time may end at any moment.
            clock.advance(projected, self.time_left(clock, state).unwrap_or(0));
        }
        true
    }

    /// How long it is until the ongoing action is to end, unless that has passed.
    #[inline(never)]
    pub fn time_left(&self, clock: Clock, state: &[u64]) -> Option<i64> {
        let (end, takes) = self.ongoing().and(self.running.as_ref())?.span;
        Some(clock.until(state, (end as i32).into())).filter(|left| *left <= takes.into())
    }

    /// An inherited action that would have its outcome if it began now has changed nothing yet, and is then like any other.
    #[cold]
    fn recognize(&mut self, engine: &mut Engine<'_>, operator: OperatorId, state: &[u64]) {
        let Some(operator) = applicable_row(engine, operator, state) else { return };
        let end = self.after(state);
        let inherited = core::mem::take(&mut self.outcome);
        self.predict(engine, operator, state);
        let is_inherited = self.after(state) != end;
        if is_inherited {
            self.outcome = inherited;
        }
        if let Some(running) = &mut self.running {
            running.operator = Some(operator);
            running.is_inherited = is_inherited;
        }
    }

    /// Works out the present state without what the game has begun to apply of the ongoing action.
    pub(in crate::agent) fn before_action(&self, engine: &Engine<'_>, state: &[u64], rewound: &mut Vec<u64>) {
        refill(rewound, state);
        if let Some(operator) = self.ongoing_operator() {
            self.rewind(engine, operator, state, rewound);
        }
    }

    /// Another action has ended that was to change a number by so much. What it explains of the number's change is none of this one's.
    pub fn discount(&mut self, field: Field, other: i64, state: &[u64]) {
        let is_written =
            |change: &&mut Change| change.word == field.word() && change.mask & field.mask() != 0;
        let Some(change) = self.outcome.iter_mut().find(is_written) else { return };
        let value = |word: u64| i64::from(field.min) + ((word & field.mask()) >> (field.bit % 64)) as i64;
        let explained = (field.get(state) - value(change.before)).clamp(other.min(0), other.max(0));
        for word in [&mut change.before, &mut change.after] {
            let shifted = (value(*word) + explained).clamp(field.min.into(), field.max.into());
            *word = *word & !field.mask() | field.bits(shifted);
        }
    }

    #[inline(never)]
    fn write_outcome(&self, state: &mut [u64]) {
        for change in &self.outcome {
            state[change.word] = state[change.word] & !change.mask | change.after;
        }
    }

    #[cold]
    fn after(&self, state: &[u64]) -> Vec<u64> {
        let mut end = Vec::new();
        refill(&mut end, state);
        self.write_outcome(&mut end);
        end
    }

    /// Takes back in `rewound` what the game has begun to apply.
    fn rewind(&self, engine: &Engine<'_>, operator: OperatorId, state: &[u64], rewound: &mut [u64]) {
        for change in &self.outcome {
            rewound[change.word] = rewound[change.word] & !change.mask | change.before;
        }
        for effect in engine.operators.get(operator).effects() {
            let Effect::Store(field, _) = effect else { continue };
            let field = engine.expressions.field(field);
            let Some(change) = self.outcome.iter().find(|change| change.word == field.word()) else {
                continue;
            };
            let [before, after, now] =
                [change.before, change.after, state[field.word()]].map(|word| word & field.mask());
            if !(before.min(after)..=before.max(after)).contains(&now) {
                field.set(rewound, field.get(state));
            }
        }
    }

    /// The facts that the ongoing action writes, with their values.
    pub(in crate::agent) fn outcome_facts(
        &self,
        tables: Tables<'_>,
        generations: &Generations,
    ) -> Vec<(RawInstance, Value)> {
        let facts = facts_of(tables);
        let mut state = vec![0; facts.words as usize];
        self.write_outcome(&mut state);
        let mut rows = Vec::new();
        for literal in self.outcome_literals() {
            if let Some(row) = facts.row_at(literal.bit()) {
                rows.push(row);
            }
        }
        crate::sort::sort_and_dedup(&mut rows);
        let mut outcome = Vec::new();
        for row in rows {
            let value = facts.get(slot_of(&facts, row), &state);
            outcome.push((RawInstance::at(&facts.rows, row, generations), value));
        }
        outcome
    }

    /// Takes over an action that began in other tables.
    pub(in crate::agent) fn inherit_action(
        &mut self,
        tables: Tables<'_>,
        action: RawInstance,
        outcome: &[(RawInstance, Value)],
        fate: Fate,
    ) {
        let operator = action.rows(&actions_of(tables)).next().map(OperatorId);
        self.running = Some(Running { action, operator, is_inherited: true, fate, span: (0, 0) });
        let (facts, mut changes) = (facts_of(tables), SmallVec::new());
        let mut state = vec![0; facts.words as usize];
        for (fact, value) in outcome.iter().filter(|_| fate != Fate::Halting) {
            let slot = facts.slot(FactId(fact.declaration), &fact.objects());
            if !matches!(slot, Slot::Constant(_)) && facts.set(slot, *value, &mut state).is_ok() {
                for (word, mask) in facts.bits(slot).masks() {
                    note(&mut changes, &state, word, mask, state[word] & mask);
                }
            }
        }
        self.set_outcome(&changes);
    }

    #[inline(never)]
    fn set_outcome(&mut self, changes: &[Change]) {
        self.outcome.clear();
        self.outcome.reserve_exact(changes.len());
        self.outcome.extend_from_slice(changes);
    }
}

fn stays_in_range(engine: &mut Engine<'_>, operator: OperatorId, state: &[u64]) -> bool {
    engine.operators.get(operator).effects().all(|effect| {
        let Effect::Store(field, value) = effect else { return true };
        let field = engine.expressions.field(field);
        (field.min.into()..=field.max.into()).contains(&engine.integer(value, state))
    })
}
