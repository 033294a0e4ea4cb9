//! Runs steps in the imagination, to see whether they still reach the goal and which are needless.

use crate::engine::{Engine, Target};
use alloc::borrow::ToOwned;
use alloc::vec::Vec;
use bitplan_tables::{OperatorId, Rows};

/// Only this many steps ahead are tried for removal, which keeps the work linear in a long plan.
pub(crate) const PRUNED_STEPS: usize = 64;

#[derive(Debug, Default)]
pub(crate) struct Simulator {
    state: Vec<u64>,
    next: Vec<u64>,
    /// The operators that the last run took.
    pub taken: Vec<OperatorId>,
}

/// Where a run starts, and what it must reach.
#[derive(Clone, Copy)]
pub(crate) struct Span<'a> {
    pub from: &'a [u64],
    pub target: &'a Target,
}

impl Simulator {
    /// Takes each step that can run and skips the others. Says whether that reaches the target.
    pub fn reaches(&mut self, engine: &mut Engine<'_>, span: Span<'_>, steps: &[OperatorId]) -> bool {
        self.run(engine, span, steps.iter(), |_, _, _, _| {})
    }

    /// As [`reaches`](Self::reaches), and gives the cost. Only this asks cost hooks.
    pub fn price<'s>(
        &mut self,
        engine: &mut Engine<'_>,
        span: Span<'_>,
        steps: impl Iterator<Item = &'s OperatorId>,
    ) -> Option<u64> {
        let mut cost = 0;
        let add = |engine: &mut Engine<'_>, operator, state: &[u64], _: &[u64]| {
            cost += u64::from(engine.cost(operator, state))
        };
        self.run(engine, span, steps, add).then_some(cost)
    }

    /// Visits each step of a valid plan, with the states before and after it.
    pub fn trace(
        &mut self,
        engine: &mut Engine<'_>,
        from: &[u64],
        steps: &[OperatorId],
        mut visit: impl FnMut(OperatorId, &[u64], &[u64]),
    ) {
        let span = Span { from, target: &Target::default() };
        self.run(engine, span, steps.iter(), |_, operator, before, after| visit(operator, before, after));
    }

    /// Action elimination: drops each step that the goal can do without, with those that depend on it, unless that costs more.
    pub fn prune(&mut self, engine: &mut Engine<'_>, span: Span<'_>, steps: &mut Vec<OperatorId>) {
        let Some(mut cost) = self.price(engine, span, steps.iter()) else { return };
        let mut index = 0;
        while index < steps.len().min(PRUNED_STEPS) {
            match self.price(engine, span, steps[..index].iter().chain(&steps[index + 1..])) {
                Some(lower) if lower <= cost => {
                    steps.clone_from(&self.taken);
                    cost = lower;
                }
                _ => index += 1,
            }
        }
    }

    fn run<'s>(
        &mut self,
        engine: &mut Engine<'_>,
        span: Span<'_>,
        steps: impl Iterator<Item = &'s OperatorId>,
        mut visit: impl FnMut(&mut Engine<'_>, OperatorId, &[u64], &[u64]),
    ) -> bool {
        span.from.clone_into(&mut self.state);
        self.next.resize(span.from.len(), 0);
        self.taken.clear();
        for step in steps {
            let Some(operator) = applicable_row(engine, *step, &self.state) else { continue };
            engine.apply(operator, &self.state, &mut self.next);
            visit(engine, operator, &self.state, &self.next);
            core::mem::swap(&mut self.state, &mut self.next);
            self.taken.push(operator);
        }
        engine.reached(span.target, &self.state)
    }
}

/// The operator that carries out the same action as `operator` in `state`, if one can.
#[inline]
pub(crate) fn applicable_row(
    engine: &mut Engine<'_>,
    operator: OperatorId,
    state: &[u64],
) -> Option<OperatorId> {
    if engine.applicable(operator, state) {
        return Some(operator);
    }
    siblings(engine.operators.rows, operator.0)
        .map(OperatorId)
        .find(|sibling| engine.applicable(*sibling, state))
}

/// The action's operators for the other values of its implicit parameters.
fn siblings(rows: Rows<'_>, operator: u32) -> impl Iterator<Item = u32> {
    let (verb, _) = rows.get(operator);
    let (all, arity, first) = (rows.of(verb), rows.arity.get(verb), rows.first_argument.get(verb));
    let arguments = move |row: u32| {
        let start = first + (row - all.start) * arity;
        rows.objects.slice(start..start + arity)
    };
    let is_same = move |row: &u32| arguments(*row).eq(arguments(operator));
    (all.start..operator).rev().take_while(is_same).chain((operator + 1..all.end).take_while(is_same))
}
