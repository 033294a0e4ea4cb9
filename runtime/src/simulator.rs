//! Runs steps in the imagination, to see whether they still reach the goal and which are needless.

use crate::engine::{Engine, Target, Write};
use crate::random::below;
use alloc::borrow::ToOwned;
use alloc::vec::Vec;
use bitplan_tables::{OperatorId, Rows};

/// The most steps that are tried for removal at a time.
const PRUNED_STEPS: usize = 64;
/// Each try replays the plan, so a long one gets only as many as make this many steps in all.
const REPLAYED_STEPS: usize = 8192;
/// How many of a long plan's first steps are stirred, and how often.
const STIRRED_STEPS: usize = 512;
const STIRRINGS: usize = 4;
/// About how many instructions a step takes, besides its expressions.
const STEP_EFFORT: u64 = 350;

#[derive(Debug, Default)]
pub(crate) struct Simulator {
    pub state: Vec<u64>,
    /// Where two orders start, and where the first ends.
    before: Vec<u64>,
    end: Vec<u64>,
    /// What a step writes. A state can be far larger.
    writes: Vec<Write>,
    /// The operators that the last run took.
    pub taken: Vec<OperatorId>,
    /// How many of those came before the first step that could not run.
    pub unbroken: usize,
    /// How long the last run has lasted by the clock, and how much of that it has waited.
    pub elapsed: i64,
    pub waited: i64,
    /// About how many instructions its runs have taken.
    pub effort: u64,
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
        self.run(engine, span, steps.iter(), |_, _, _| {}).is_some()
    }

    /// As [`reaches`](Self::reaches), and gives the cost. Only this asks cost hooks.
    pub fn price<'s>(
        &mut self,
        engine: &mut Engine<'_>,
        span: Span<'_>,
        steps: impl Iterator<Item = &'s OperatorId>,
    ) -> Option<u64> {
        let mut cost = 0;
        let add = |engine: &mut Engine<'_>, operator, state: &[u64]| {
            cost += u64::from(engine.cost(operator, state))
        };
        self.run(engine, span, steps, add).map(|last_wait| cost + last_wait)
    }

    /// Action elimination: drops each step that the goal can do without, with those that depend on it, unless that costs more.
    ///
    /// It stops after about `effort` instructions, and gives how many of the first steps it has found to be needed.
    pub fn prune(
        &mut self,
        engine: &mut Engine<'_>,
        span: Span<'_>,
        steps: &mut Vec<OperatorId>,
        effort: u64,
    ) -> usize {
        let end = self.effort.saturating_add(effort);
        let Some(mut cost) = self.price(engine, span, steps.iter()) else { return steps.len() };
        let (mut index, tries) = (0, (REPLAYED_STEPS / steps.len().max(1)).clamp(2, PRUNED_STEPS));
        while index < steps.len().min(tries) {
            match self.price(engine, span, steps[..index].iter().chain(&steps[index + 1..])) {
                Some(lower) if lower <= cost => {
                    steps.clone_from(&self.taken);
                    cost = lower;
                }
                _ => index += 1,
            }
            if self.effort >= end {
                break;
            }
        }
        index
    }

    /// Swaps neighbours at random wherever both orders cost the same and end in the same state. Unlike a partial order, it
    /// takes no memory, and no more time for a long plan than for one of a few thousand steps.
    pub fn stir(&mut self, engine: &mut Engine<'_>, from: &[u64], steps: &mut [OperatorId], mut seed: u64) {
        let (mut state, mut end) = (core::mem::take(&mut self.before), core::mem::take(&mut self.end));
        let (length, target) = (steps.len().min(STIRRED_STEPS), &Target::default());
        for _ in 0..STIRRINGS {
            from.clone_into(&mut state);
            for index in 1..length {
                let (span, pair) = (Span { from: &state, target }, &mut steps[index - 1..=index]);
                if below(&mut seed, 2) == 0 {
                    let cost = self.price(engine, span, pair.iter());
                    end.clone_from(&self.state);
                    if self.price(engine, span, pair.iter().rev()) == cost
                        && self.unbroken == 2
                        && self.state == end
                    {
                        pair.copy_from_slice(&self.taken);
                    }
                }
                self.reaches(engine, span, &pair[..1]);
                state.clone_from(&self.state);
            }
        }
        (self.before, self.end) = (state, end);
    }

    /// If it reaches the target, gives how long it must wait for that after the last step.
    fn run<'s>(
        &mut self,
        engine: &mut Engine<'_>,
        span: Span<'_>,
        steps: impl Iterator<Item = &'s OperatorId>,
        mut visit: impl FnMut(&mut Engine<'_>, OperatorId, &[u64]),
    ) -> Option<u64> {
        let before = engine.effort;
        span.from.clone_into(&mut self.state);
        self.taken.clear();
        self.unbroken = 0;
        self.elapsed = 0;
        self.waited = 0;
        for (index, step) in steps.enumerate() {
            engine.effort += STEP_EFFORT;
            let Some(operator) = applicable_row(engine, *step, &self.state) else { continue };
            visit(engine, operator, &self.state);
            if engine.has_clock {
                let wait = engine.wait(operator, &self.state).unwrap_or(0);
                self.waited += wait;
                self.elapsed += wait + engine.takes(operator, &self.state);
            }
            engine.advance(operator, &mut self.state, &mut self.writes, |_, _| {});
            self.unbroken += usize::from(self.unbroken == index);
            self.taken.push(operator);
        }
        self.effort += core::mem::replace(&mut engine.effort, before) - before + span.from.len() as u64 / 2;
        let wait = engine.finish(span.target, &self.state)?;
        self.waited += wait;
        self.elapsed += wait;
        let is_in_time = self.elapsed == 0 || self.elapsed <= engine.time_limits(span.target, span.from)[0];
        is_in_time.then_some(wait as u64)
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
        engine.effort += STEP_EFFORT / 2;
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
