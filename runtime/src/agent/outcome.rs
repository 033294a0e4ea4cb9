//! What the running action is expected to leave behind.
//!
//! The game may carry out an action bit by bit. So its effects are worked out once, from the state in which it
//! starts, and then laid over whatever the state has become.

use super::{Agent, NO_OPERATOR};
use crate::engine::Engine;
use crate::typed::domain::instance_at;
use crate::typed::state::slot;
use crate::{Domain, Level, Value};
use alloc::borrow::ToOwned;
use alloc::{vec, vec::Vec};
use bitplan_tables::model::FactId;
use bitplan_tables::{Literal, OperatorId, Operators, ones};

impl<D: Domain> Agent<D> {
    /// Works out what an operator that is not plain writes, if it runs in `state`.
    pub(super) fn predict(&mut self, engine: &mut Engine<'_>, operator: OperatorId, state: &[u64]) {
        let is_plain = engine.operators.get(operator).plain_effects().is_some();
        if is_plain && self.memory.is_none() {
            return;
        }
        let outcome = &mut self.memory().outcome;
        outcome.clear();
        if !is_plain {
            engine.writes(operator, state, &mut |word, mask, bits| {
                outcome
                    .extend(ones(mask).map(|bit| Literal::new(64 * word as u32 + bit, bits >> bit & 1 != 0)));
            });
        }
    }

    /// What the ongoing action will make true. Later literals override earlier ones.
    pub(super) fn outcome<'a>(
        &'a self,
        operators: &Operators<'a>,
    ) -> impl Iterator<Item = Literal> + use<'a, D> {
        let running = self.ongoing();
        let plain = running.filter(|running| running.operator != NO_OPERATOR);
        let computed = running.and(self.memory.as_ref()).map_or(&[][..], |memory| &memory.outcome);
        plain
            .and_then(|running| operators.get(running.operator).plain_effects())
            .into_iter()
            .flatten()
            .chain(computed.iter().copied())
    }

    /// The state that the rest of the plan starts from.
    pub(super) fn project(&self, operators: &Operators<'_>, state: &[u64], projected: &mut Vec<u64>) {
        state.clone_into(projected);
        self.outcome(operators).for_each(|literal| literal.set(projected));
    }

    /// The outcome as facts, which mean the same when bits are numbered anew.
    pub(crate) fn outcome_facts(&self, level: &Level<D>) -> Vec<(D::Fact, Value)> {
        let (tables, facts) = (level.tables(), level.tables().facts());
        let mut state = vec![0; facts.words as usize];
        let mut rows = Vec::new();
        for literal in self.outcome(&tables.operators()) {
            literal.set(&mut state);
            rows.push(if literal.bit() < facts.row_of_bit.len() {
                facts.row_of_bit.get(literal.bit())
            } else {
                facts.row_of_field.get(tables.expressions().field_at(literal.bit()).0)
            });
        }
        rows.sort_unstable();
        rows.dedup();
        let value = |row| facts.get(facts.slot_of_row(FactId(facts.rows.get(row).0), row), &state);
        rows.into_iter().map(|row| (instance_at(&facts.rows, row), Value::from_model(value(row)))).collect()
    }

    /// Undoes [`outcome_facts`](Self::outcome_facts). What the level cannot store is left out.
    pub(crate) fn set_outcome_facts(&mut self, level: &Level<D>, outcome: &[(D::Fact, Value)]) {
        let facts = level.tables().facts();
        let mut states = [0, u64::MAX].map(|word| vec![word; facts.words as usize]);
        for (fact, value) in outcome {
            states.iter_mut().for_each(|state| _ = facts.set(slot(&facts, *fact), value.to_model(), state));
        }
        // A bit was written if it has come to agree in both.
        let literals = (0..128 * facts.words).map(Literal);
        self.memory().outcome =
            literals.filter(|literal| states.iter().all(|state| literal.holds(state))).collect();
        self.running.iter_mut().for_each(|running| running.operator = NO_OPERATOR);
    }
}
