//! Carries out the steps of a relaxed plan in the real state, with whichever operator serves.

use super::steps::Step;
use crate::search::path::Path;
use crate::search::scratch::{copy, weigh};
use crate::search::task::Task;
use alloc::vec::Vec;
use bitplan_tables::{Effect, Literal, OperatorId, TRUE};

#[derive(Debug, Default)]
pub(super) struct Walk {
    pub state: Vec<u64>,
    next: Vec<u64>,
}

weigh!(Walk: state, next);

impl Walk {
    pub fn begin(&mut self, state: &[u64]) {
        copy(&mut self.state, state);
        copy(&mut self.next, state);
    }

    fn take(&mut self, task: &mut Task<'_>, operator: OperatorId, path: &mut Path) {
        path.push(operator, task.engine.cost(operator, &self.state));
        task.engine.apply(operator, &self.state, &mut self.next);
        core::mem::swap(&mut self.state, &mut self.next);
        task.spend(450);
    }

    /// Makes a step's literal true in at most two operators, and says whether it could.
    pub fn attempt(&mut self, task: &mut Task<'_>, step: &Step, leaves: &[u32], path: &mut Path) -> bool {
        task.spend(40);
        if step.literal.holds(&self.state) {
            return true;
        }
        let mut operator = self.operator_for(task, step);
        if operator.is_none()
            && let Some(repair) = self.repair(task, leaves)
        {
            self.take(task, repair, path);
            if step.literal.holds(&self.state) {
                return true;
            }
            operator = self.operator_for(task, step);
        }
        operator.map(|operator| self.take(task, operator, path)).is_some()
    }

    fn operator_for(&mut self, task: &mut Task<'_>, step: &Step) -> Option<OperatorId> {
        if task.engine.applicable(step.operator, &self.state)
            && gives(task, step.operator, step.literal, &self.state, &mut self.next)
        {
            return Some(step.operator);
        }
        self.cheapest_achiever(task, step.literal, |_, _| true)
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

    /// If just one literal is missing, an operator that restores it and destroys none of the others.
    fn repair(&mut self, task: &mut Task<'_>, leaves: &[u32]) -> Option<OperatorId> {
        let literals = task.relaxed.literals;
        let needed = || leaves.iter().map(|fact| Literal(literals.get(*fact)));
        let mut missing = needed().filter(|literal| !literal.holds(&self.state));
        let literal = missing.next().filter(|_| missing.next().is_none())?;
        let is_harmless = |task: &Task<'_>, operator| {
            !task.engine.operators.get(operator).effects().any(|effect| match effect {
                Effect::Set(when, set) => when == TRUE && needed().any(|other| other == set.negated()),
                Effect::Clear(when, bits) => {
                    when == TRUE
                        && needed()
                            .any(|other| other != literal && other.value() && bits.contains(other.bit()))
                }
                Effect::Store(..) => false,
            })
        };
        self.cheapest_achiever(task, literal, is_harmless)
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
