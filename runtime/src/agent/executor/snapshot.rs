//! A plan in terms that mean the same when operators and bits are numbered anew.

use super::{Executor, Fate, NO_OPERATOR, Running};
use crate::sort::sort;
use crate::typed::domain::{instance_at, rows_of};
use crate::typed::state::slot;
use crate::{Domain, Value};
use alloc::{vec, vec::Vec};
use bitplan_tables::model::FactId;
use bitplan_tables::{Bits, Literal, OperatorId, Tables};

pub(crate) struct ExecutorSnapshot<D: Domain> {
    pub running: Option<RunningSnapshot<D>>,
    pub plan: Option<Vec<D::Action>>,
}

pub(crate) struct RunningSnapshot<D: Domain> {
    pub action: D::Action,
    pub outcome: Vec<(D::Fact, Value)>,
    pub fate: Fate,
}

/// What a snapshot leaves open, by the numbers of one level's tables.
#[cfg(feature = "serde")]
pub(crate) struct ExecutorNumbers {
    pub running: Option<OperatorId>,
    pub steps: Vec<OperatorId>,
    pub writes: Vec<Literal>,
}

impl<D: Domain> Executor<D> {
    pub fn snapshot(&self, tables: Tables<'_>) -> ExecutorSnapshot<D> {
        let running =
            |action| RunningSnapshot { action, outcome: self.outcome_facts(tables), fate: self.fate };
        let plan = (self.has_plan || !self.steps.is_empty())
            .then(|| self.upcoming(tables.operators().rows).collect());
        ExecutorSnapshot { running: self.action().map(running), plan }
    }

    /// What the tables lack is left out. Any operator of an action will do, since the next check picks the right one.
    pub fn restore(snapshot: ExecutorSnapshot<D>, tables: Tables<'_>) -> Self {
        let rows = tables.operators().rows;
        let operator = |action: &D::Action| rows_of(&rows, *action).next().map(OperatorId);
        let steps = snapshot.plan.iter().flatten().filter_map(operator).collect();
        let mut executor = Self { steps, has_plan: snapshot.plan.is_some(), ..Self::new() };
        if let Some(RunningSnapshot { action, outcome, fate }) = snapshot.running {
            (executor.running, executor.fate) = (Some(Running { action, operator: NO_OPERATOR }), fate);
            *executor.writes.make() = literals::<D>(tables, &outcome);
        }
        executor
    }

    #[cfg(feature = "serde")]
    pub fn numbers(&self) -> ExecutorNumbers {
        let writes = self.writes.get().cloned().unwrap_or_default();
        ExecutorNumbers { running: self.ongoing_operator(), steps: self.steps.clone(), writes }
    }

    /// Takes the numbers if they describe its own actions, and says whether they do.
    #[cfg(feature = "serde")]
    pub fn restore_numbers(&mut self, numbers: ExecutorNumbers, tables: Tables<'_>) -> bool {
        let rows = tables.operators().rows;
        let action = |operator: &OperatorId| {
            (operator.0 < rows.count()).then(|| instance_at::<D::Action>(&rows, operator.0))
        };
        let fits = numbers.steps.iter().map(action).eq(self.steps.iter().map(action))
            && numbers.running.is_none_or(|operator| action(&operator) == self.action())
            && numbers.writes.iter().all(|literal| literal.word() < tables.facts().words as usize);
        if fits {
            self.running
                .iter_mut()
                .for_each(|running| running.operator = numbers.running.unwrap_or(NO_OPERATOR));
            (self.steps, *self.writes.make()) = (numbers.steps, numbers.writes);
        }
        fits
    }

    fn outcome_facts(&self, tables: Tables<'_>) -> Vec<(D::Fact, Value)> {
        let facts = tables.facts();
        let mut state = vec![0; facts.words as usize];
        let (mut rows, mut known) = (Vec::new(), Bits { first: 0, end: 0 });
        for literal in self.outcome(&tables.operators()) {
            literal.set(&mut state);
            if !known.contains(literal.bit()) {
                let row = if literal.bit() < facts.row_of_bit.len() {
                    facts.row_of_bit.get(literal.bit())
                } else {
                    facts.row_of_field.get(tables.expressions().field_at(literal.bit()).0)
                };
                known = facts.bits(facts.slot_of_row(FactId(facts.rows.get(row).0), row));
                rows.push(row);
            }
        }
        sort(&mut rows);
        rows.dedup();
        let value = |row| facts.get(facts.slot_of_row(FactId(facts.rows.get(row).0), row), &state);
        rows.into_iter().map(|row| (instance_at(&facts.rows, row), Value::from_model(value(row)))).collect()
    }
}

/// The literals that give facts these values.
pub(in crate::agent) fn literals<D: Domain>(
    tables: Tables<'_>,
    settings: &[(D::Fact, Value)],
) -> Vec<Literal> {
    let facts = tables.facts();
    let (mut state, mut literals) = (vec![0; facts.words as usize], Vec::new());
    for (fact, value) in settings {
        let slot = slot(&facts, *fact);
        if facts.set(slot, value.to_model(), &mut state).is_ok() {
            let Bits { first, end } = facts.bits(slot);
            literals.extend((first..end).map(|bit| Literal::new(bit, Literal::new(bit, true).holds(&state))));
        }
    }
    literals
}
