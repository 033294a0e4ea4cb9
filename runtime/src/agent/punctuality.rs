//! When to set out, in a domain with a clock.
//!
//! A plan is *early* if leaving a little later would make no difference: it would still end by the goal's `by:`, or as soon as
//! it would now. Such a goal is put aside with its plan, which is timed again whenever the clock moves. Lesser goals run
//! meanwhile. Once an agent is on its way, it turns aside only for a long wait.

use super::{Activity, Context, RawAgent, RawAim, Record, Scratch, Signal};
use crate::engine::{Clock, Engine, Reads, Target};
use crate::simulator::{Simulator, Span};
use alloc::{borrow::ToOwned, vec::Vec};
use bitplan_tables::OperatorId;

/// A wait is long if it is this part of a turn, which is half an hour in a day.
const LONG_WAIT: i64 = 48;
/// An agent sets out with this part of the plan's time in hand.
const SLACK: i64 = 10;

/// Links this module. Only a domain with a clock names it.
pub(crate) struct Punctuality {
    /// Whether the plan that was just found is early. It starts from the scratch memory's projected state.
    pub(super) is_early: fn(&mut RawAgent, &mut Context<'_>, &RawAim) -> bool,
    /// Whether its own plan, which is valid, may go on.
    pub(super) is_on_schedule: fn(&mut RawAgent, &mut Context<'_>) -> bool,
    /// Fills in the record of a goal whose plan is early.
    pub(super) postpone: fn(&mut Context<'_>, &mut Record),
    pub(super) is_still_early: fn(&RawAgent, &mut Context<'_>, &Record) -> bool,
    /// Whether its next step may start by the clock. If not, it waits.
    pub(super) is_time_for: fn(&mut RawAgent, &mut Context<'_>, OperatorId) -> bool,
}

impl Punctuality {
    pub const LINKED: Self = Self { is_early, is_on_schedule, postpone, is_still_early, is_time_for };
}

fn is_time_for(agent: &mut RawAgent, context: &mut Context<'_>, operator: OperatorId) -> bool {
    let wait = context.engine.wait(operator, context.state).filter(|wait| *wait > 0);
    let Some((wait, clock)) = wait.zip(context.engine.clock()) else { return true };
    if core::mem::replace(&mut agent.decision.activity, Activity::Waiting) != Activity::Waiting {
        agent.tell(Signal::WaitsUntil(clock.after(context.state, wait) as i32));
    }
    false
}

/// A plan to be timed.
struct Trip<'a> {
    simulator: &'a mut Simulator,
    target: &'a Target,
    from: &'a [u64],
    steps: &'a [OperatorId],
    /// Room for a state.
    later: &'a mut Vec<u64>,
}

impl Trip<'_> {
    /// Whether it is early, or `None` if it does not reach its goal. With `is_patient`, only a long wait makes it so.
    fn is_early(&mut self, engine: &mut Engine<'_>, is_patient: bool) -> Option<bool> {
        let (clock, target) = (engine.clock()?, self.target);
        self.simulator.reaches(engine, Span { from: self.from, target }, self.steps).then_some(())?;
        let (elapsed, waited) = (self.simulator.elapsed, self.simulator.waited);
        let allowed = engine.time_to_deadline(target, self.from).map_or(elapsed, |left| left.max(elapsed));
        let slack = (elapsed - waited) / SLACK + 1;
        let delay = if is_patient { slack.max(long_wait(clock)) } else { slack };
        if elapsed - waited + delay > allowed {
            return Some(false);
        }
        self.from.clone_into(self.later);
        clock.advance(self.later, delay);
        let works = self.simulator.reaches(engine, Span { from: self.later, target }, self.steps);
        Some(works && delay + self.simulator.elapsed <= allowed)
    }
}

fn long_wait(clock: Clock) -> i64 {
    (clock.turn() / LONG_WAIT).max(1)
}

fn is_early(agent: &mut RawAgent, context: &mut Context<'_>, goal: &RawAim) -> bool {
    let Context { engine, scratch, .. } = context;
    let Scratch { simulator, target, projected, found, spare_mask, .. } = &mut **scratch;
    let has_deadline = engine.time_to_deadline(target, projected).is_some();
    let is_under_way = agent.goals.is_current(goal) && !agent.is_commanded();
    let mut trip = Trip { simulator, target, from: projected, steps: found, later: spare_mask };
    trip.is_early(engine, is_under_way || !has_deadline) == Some(true)
}

fn is_on_schedule(agent: &mut RawAgent, context: &mut Context<'_>) -> bool {
    let Context { engine, scratch, state, .. } = context;
    let Scratch { simulator, target, projected, spare_mask, .. } = &mut **scratch;
    agent.executor.project(engine, state, projected);
    let steps = agent.executor.steps();
    if !simulator.reaches(engine, Span { from: projected, target }, steps) {
        // It counts on a change that another has claimed.
        return true;
    }
    // A window that it will now just miss opens again only much later. Another way may be quicker.
    let (waited, long) = (simulator.waited, engine.clock().map_or(0, long_wait));
    let expected = agent.extras.make().expected_wait.replace(waited);
    let has_slipped = expected.is_some_and(|expected| waited > expected + long);
    let is_between_steps = agent.executor.ongoing().is_none() && waited > 0;
    let mut trip =
        Trip { simulator, target, from: projected, steps: agent.executor.steps(), later: spare_mask };
    !has_slipped && (!is_between_steps || trip.is_early(engine, true) != Some(true))
}

fn postpone(context: &mut Context<'_>, record: &mut Record) {
    let Context { engine, scratch, state, .. } = context;
    record.steps.clone_from(&scratch.found);
    record.left = None;
    super::clear_mask(&mut scratch.spare_mask, state.len());
    scratch.found.iter().for_each(|step| Reads(engine, &mut scratch.spare_mask).operator(*step));
    if let Some(Clock(field)) = engine.clock() {
        scratch.spare_mask[field.word()] |= field.mask();
    }
    record.evidence.clear();
    record.evidence.inputs.set(&scratch.spare_mask, state);
}

fn is_still_early(agent: &RawAgent, context: &mut Context<'_>, record: &Record) -> bool {
    let Context { engine, scratch, state, schema, .. } = context;
    let Scratch { simulator, target, spare_mask, ranking, .. } = &mut **scratch;
    if ranking
        .iter()
        .any(|candidate| candidate.row.is_some() && candidate.row == record.row && !candidate.counts())
    {
        return false;
    }
    record.goal.aim(engine.tables, &context.goals, schema, &agent.generations, target);
    let mut trip = Trip { simulator, target, from: state, steps: &record.steps, later: spare_mask };
    trip.is_early(engine, false) == Some(true)
}
