//! Carries out a sketch's steps in the real state, with whichever operator serves.

use super::sketch::{Aim, Step, aim_of};
use crate::search::path::Path;
use crate::search::scratch::{copy, weigh};
use crate::search::task::Task;
use alloc::vec::Vec;
use bitplan_tables::{Effect, FieldId, Input, Literal, OperatorId, TRUE};

#[derive(Debug, Default)]
pub(super) struct Walk {
    pub path: Path,
    pub state: Vec<u64>,
    next: Vec<u64>,
}

weigh!(Walk: path, state, next);

/// What became of a step.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Attempt {
    Done,
    /// A number moved the right way, but not far enough.
    Closer,
    Stuck,
}

impl Walk {
    pub fn begin(&mut self, state: &[u64]) {
        copy(&mut self.state, state);
        copy(&mut self.next, state);
    }

    fn take(&mut self, task: &mut Task<'_>, operator: OperatorId) {
        self.path.push(operator, task.engine.cost(operator, &self.state));
        task.engine.apply(operator, &self.state, &mut self.next);
        core::mem::swap(&mut self.state, &mut self.next);
    }

    pub fn attempt(&mut self, task: &mut Task<'_>, step: &Step, leaves: &[u32]) -> Attempt {
        if gap(task, step.aim, &self.state) == 0 {
            return Attempt::Done;
        }
        let mut operator = self.operator_for(task, step);
        if operator.is_none() && self.repair(task, leaves) {
            operator = self.operator_for(task, step);
        }
        let Some(operator) = operator else { return Attempt::Stuck };
        self.take(task, operator);
        if gap(task, step.aim, &self.state) == 0 { Attempt::Done } else { Attempt::Closer }
    }

    fn operator_for(&mut self, task: &mut Task<'_>, step: &Step) -> Option<OperatorId> {
        let Aim::Literal(literal) = step.aim else { return self.best_writer(task, step.aim) };
        if task.engine.applicable(step.operator, &self.state)
            && gives(task, step.operator, literal, &self.state, &mut self.next)
        {
            return Some(step.operator);
        }
        self.cheapest_achiever(task, literal, |_, _| true)
    }

    fn cheapest_achiever(
        &mut self,
        task: &mut Task<'_>,
        literal: Literal,
        suits: impl Fn(&Task<'_>, OperatorId) -> bool,
    ) -> Option<OperatorId> {
        let mut best: Option<(u32, OperatorId)> = None;
        task.for_achievers(literal, &self.state, |task, operator| {
            let cost = task.engine.cost(operator, &self.state);
            if best.is_none_or(|(least, _)| cost < least)
                && suits(task, operator)
                && gives(task, operator, literal, &self.state, &mut self.next)
            {
                best = Some((cost, operator));
            }
        });
        best.map(|(_, operator)| operator)
    }

    /// The operator that narrows a gap most for its cost.
    fn best_writer(&mut self, task: &mut Task<'_>, aim: Aim) -> Option<OperatorId> {
        let (mut fields, mut count) = ([FieldId(0); 4], 0);
        let mut note = |read| {
            if let (Input::Field(field), Some(slot)) = (read, fields.get_mut(count)) {
                (*slot, count) = (field, count + 1);
            }
        };
        match aim {
            Aim::Test(test) => task.engine.reads(test, &mut |_, input| note(input)),
            Aim::Bound(bound) => note(Input::Field(task.target.bounds[bound as usize].field)),
            Aim::Literal(_) => {}
        }
        let indexes = task.indexes;
        let (before, writers) = (gap(task, aim, &self.state), task.indexes.writers);
        let (mut best, mut best_gain, mut best_cost) = (None, 0, 1);
        for operator in fields[..count]
            .iter()
            .flat_map(|field| writers.get(indexes.list_of_field(*field)))
            .map(OperatorId)
        {
            if task.engine.applicable(operator, &self.state) {
                task.engine.apply(operator, &self.state, &mut self.next);
                let gain = u128::from(before.saturating_sub(gap(task, aim, &self.next)));
                let cost = u128::from(task.engine.cost(operator, &self.state).max(1));
                if gain * best_cost > best_gain * cost {
                    (best, best_gain, best_cost) = (Some(operator), gain, cost);
                }
            }
        }
        best
    }

    /// If just one literal is missing, restores it with an operator that destroys none of the others.
    fn repair(&mut self, task: &mut Task<'_>, leaves: &[u32]) -> bool {
        let mut missing = None;
        for aim in leaves.iter().map(|fact| aim_of(task, *fact)) {
            if matches!(aim, Aim::Literal(literal) if !literal.holds(&self.state))
                && missing.replace(aim).is_some()
            {
                return false;
            }
        }
        let Some(Aim::Literal(literal)) = missing else { return false };
        let is_harmless = |task: &Task<'_>, operator| {
            let is_needed = |literal: Literal| {
                leaves.contains(&task.relaxed.fact_of_literal.get(literal.0).wrapping_sub(1))
            };
            !task.engine.operators.get(operator).effects().any(|effect| match effect {
                Effect::Set(when, literal) => when == TRUE && is_needed(literal.negated()),
                Effect::Clear(..) | Effect::Store(..) => false,
            })
        };
        self.cheapest_achiever(task, literal, is_harmless).map(|operator| self.take(task, operator)).is_some()
    }
}

/// Whether an operator that may set a literal does so in `state`.
fn gives(
    task: &mut Task<'_>,
    operator: OperatorId,
    literal: Literal,
    state: &[u64],
    next: &mut [u64],
) -> bool {
    if let Some(mut effects) = task.engine.operators.get(operator).plain_effects() {
        return effects.any(|effect| effect == literal);
    }
    task.engine.apply(operator, state, next);
    literal.holds(next)
}

#[inline]
fn gap(task: &mut Task<'_>, aim: Aim, state: &[u64]) -> u64 {
    match aim {
        Aim::Literal(literal) => u64::from(!literal.holds(state)),
        Aim::Test(test) => task.gap(test, state),
        Aim::Bound(bound) => task.bound_gap(bound as usize, state),
    }
}
