//! Carries out steps in a copy of a state.

use super::memory::weigh;
use super::{Engine, Write};
use crate::effort;
use crate::list::List;
use bitplan_tables::{OperatorId, Rows};

#[derive(Debug, Default)]
pub(crate) struct Replay {
    /// The state after the steps so far.
    pub state: List<u64>,
    /// What a step writes. A state can be far larger, so it is changed in place.
    writes: List<Write>,
}

weigh!(Replay: state, writes);

impl Replay {
    /// Starts from a copy of `state`.
    #[inline]
    pub fn begin(&mut self, state: &[u64]) {
        self.state.assign(state);
    }

    /// Takes a step that can run.
    #[inline]
    pub fn take(&mut self, engine: &mut Engine<'_>, operator: OperatorId) {
        engine.advance(operator, &mut self.state, &mut self.writes);
    }

    /// The same, and gives its cost. Only this asks cost hooks.
    #[inline]
    pub fn pay(&mut self, engine: &mut Engine<'_>, operator: OperatorId) -> u32 {
        let cost = engine.cost(operator, &self.state);
        self.take(engine, operator);
        cost
    }

    /// Takes a step if it can run, and then gives its cost.
    #[inline]
    pub fn attempt(&mut self, engine: &mut Engine<'_>, operator: OperatorId) -> Option<u32> {
        engine.applicable(operator, &self.state).then(|| self.pay(engine, operator))
    }

    /// Takes any operator of a step's action that can run, and says whether one could.
    pub fn attempt_action(&mut self, engine: &mut Engine<'_>, step: OperatorId) -> bool {
        let Some(operator) = applicable_row(engine, step, &self.state) else { return false };
        self.take(engine, operator);
        true
    }

    /// Carries out a whole plan from `state`, and gives its cost unless a step cannot run.
    pub fn run(&mut self, engine: &mut Engine<'_>, state: &[u64], plan: &[OperatorId]) -> Option<u64> {
        self.begin(state);
        let mut cost = 0;
        for &operator in plan {
            engine.effort += effort::replay::STEP;
            cost += u64::from(self.attempt(engine, operator)?);
        }
        Some(cost)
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
    siblings(engine.operators.rows, operator.0).map(OperatorId).find(|sibling| {
        engine.effort += effort::replay::SIBLING;
        engine.applicable(*sibling, state)
    })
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
