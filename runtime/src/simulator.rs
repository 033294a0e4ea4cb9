//! Runs steps in the imagination, to see whether they still reach the goal and which are needless.

use crate::effort;
use crate::engine::{Engine, Replay, Target, applicable_row};
use crate::random::below;
use alloc::borrow::ToOwned;
use alloc::vec::Vec;
use bitplan_tables::OperatorId;

/// The most steps that are tried for removal at a time.
const PRUNED_STEPS: usize = 64;
/// Each try replays the plan, so a long one gets only as many as make this many steps in all.
const REPLAYED_STEPS: usize = 8192;
/// How many of a long plan's first steps are stirred, and how often.
const STIRRED_STEPS: usize = 512;
const STIRRINGS: usize = 4;

#[derive(Debug, Default)]
pub(crate) struct Simulator {
    pub replay: Replay,
    /// Where two orders start, and where the first ends.
    before: Vec<u64>,
    end: Vec<u64>,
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
                    end.clone_from(&self.replay.state);
                    if self.price(engine, span, pair.iter().rev()) == cost
                        && self.unbroken == 2
                        && *self.replay.state == end
                    {
                        pair.copy_from_slice(&self.taken);
                    }
                }
                self.reaches(engine, span, &pair[..1]);
                state.clone_from(&self.replay.state);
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
        self.replay.begin(span.from);
        self.taken.clear();
        self.unbroken = 0;
        self.elapsed = 0;
        self.waited = 0;
        for (index, step) in steps.enumerate() {
            engine.effort += effort::replay::SIMULATED_STEP;
            let Some(operator) = applicable_row(engine, *step, &self.replay.state) else { continue };
            visit(engine, operator, &self.replay.state);
            if engine.has_clock {
                let wait = engine.wait(operator, &self.replay.state).unwrap_or(0);
                self.waited += wait;
                self.elapsed += wait + engine.takes(operator, &self.replay.state);
            }
            self.replay.take(engine, operator);
            self.unbroken += usize::from(self.unbroken == index);
            self.taken.push(operator);
        }
        self.effort += core::mem::replace(&mut engine.effort, before) - before + span.from.len() as u64 / 2;
        let wait = engine.finish(span.target, &self.replay.state)?;
        self.waited += wait;
        self.elapsed += wait;
        let is_in_time = self.elapsed == 0 || self.elapsed <= engine.time_limits(span.target, span.from)[0];
        is_in_time.then_some(wait as u64)
    }
}
