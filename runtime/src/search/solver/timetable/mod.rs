//! Fits a plan to the clock. It has the last turn of every search in a domain that has one.
//!
//! The other solvers ignore the clock, so their proofs hold, and their plan usually needs no wait. If it does, the operators
//! that would wait are surcharged by that, and the search begins again. So the shop that will be shut gives way to one that
//! is open. Only where that is not enough does `exact` search with the time in each state.

mod exact;

use super::{Solver, Verdict};
use crate::effort;
use crate::engine::memory::weigh;
use crate::engine::{Clock, Replay};
use crate::list::List;
use crate::search::path::Path;
use crate::search::task::Task;
use crate::search::tuning::UNIT;
use crate::search::workspace::Workspace;
use bitplan_tables::{Input, OperatorId};
use exact::Exact;

/// The delay of a window that cannot be used at all.
const SHUT: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(in crate::search) struct Timetable {
    /// The cheapest plan so far, with its waits.
    best: Path,
    has_plan: bool,
    /// That plan comes to a window which was open at the start, and has shut by then.
    is_too_late: bool,
    /// For each window, the wait that the other solvers are to expect.
    delays: List<u32>,
    /// The effort at which the exact search gives up. `None` until that has begun.
    deadline: Option<u64>,
    exact: Exact,
    replay: Replay,
    /// The state before the step that has waited longest, or could not start.
    hitch: List<u64>,
}

weigh!(Timetable: best, delays, exact, replay, hitch);

/// What a plan comes to when each step starts as soon as it can.
#[derive(Default)]
struct Schedule {
    /// `None` if it does not keep to the limits.
    cost: Option<u64>,
    waits: i64,
    /// How much of those the other solvers have expected.
    expected: i64,
    is_too_late: bool,
}

impl Solver for Timetable {
    fn is_complete(&self) -> bool {
        self.deadline == Some(u64::MAX)
    }

    fn applies(_: &Task<'_>, _: &Workspace) -> bool {
        true
    }

    fn begin(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) {
        if workspace.timetable_rounds == 0 {
            self.has_plan = false;
            self.delays.reset(task.engine.tables.timing().windows.len() as usize, 0);
        }
        workspace.timetable_rounds += 1;
        self.deadline = None;
    }

    fn demand(&self, task: &Task<'_>, workspace: &Workspace) -> usize {
        self.deadline.map_or(0, |_| self.exact.demand(task, workspace))
    }

    fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, _: bool) -> Option<Verdict> {
        match self.deadline {
            None => self.review(task, workspace),
            Some(deadline) if task.engine.effort >= deadline => Some(Verdict::Done),
            Some(_) => self.exact.step(task, workspace),
        }
    }
}

impl Timetable {
    /// Looks at the plan of the other solvers, and decides what is left to do.
    fn review(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) -> Option<Verdict> {
        let clock = task.engine.clock()?;
        task.engine.lift_delays();
        let schedule = self.schedule(task, clock, &workspace.best.path.operators);
        if let Some(cost) = schedule.cost.filter(|cost| !self.has_plan || *cost < self.best.cost) {
            self.best.copy_from(&workspace.best.path);
            self.best.cost = cost;
            self.has_plan = true;
            self.is_too_late = schedule.is_too_late;
        }
        let is_first = workspace.timetable_rounds == 1;
        let is_cheapest = is_first && workspace.is_proved && schedule.cost == Some(workspace.best.path.cost);
        let is_as_expected =
            schedule.cost.is_some_and(|cost| 10 * (schedule.waits - schedule.expected) <= cost as i64);
        // To be early costs a wait, and to be late most of a turn, so only that is worth more than one retry.
        let rounds = if self.has_plan && !self.is_too_late { 2 } else { task.tuning.timetable_rounds };
        if !is_cheapest && !is_as_expected && workspace.timetable_rounds < rounds {
            let (has_shut, has_delayed) = self.learn(task, clock);
            if has_shut || has_delayed && !workspace.is_exact {
                task.engine.impose_delays(&self.delays, SHUT);
                return Some(Verdict::Again);
            }
        }
        workspace.best.clear();
        if self.has_plan {
            workspace.best.set_plan(false, |path| path.copy_from(&self.best));
        }
        let allowance = match self.has_plan {
            _ if is_cheapest => return Some(Verdict::Proof),
            true if !workspace.optimizes && !self.is_too_late => return Some(Verdict::Done),
            true if !workspace.optimizes => u64::from(task.tuning.glance) * UNIT,
            _ => u64::MAX,
        };
        self.delays.iter_mut().filter(|delay| **delay != SHUT).for_each(|delay| *delay = 0);
        task.engine.impose_delays(&self.delays, SHUT);
        self.deadline = Some(task.engine.effort.saturating_add(allowance));
        self.exact.begin(task, workspace, allowance == u64::MAX && !workspace.optimizes);
        None
    }

    fn schedule(&mut self, task: &mut Task<'_>, clock: Clock, plan: &[OperatorId]) -> Schedule {
        let Task { engine, target, start, .. } = task;
        let [longest, patience] = engine.time_limits(target, start);
        let (mut schedule, timing) = (Schedule::default(), engine.tables.timing());
        let (mut cost, mut elapsed, mut longest_wait) = (0, 0, -1);
        self.replay.begin(start);
        self.hitch.assign(start);
        for &operator in plan {
            let (window, wait) =
                (timing.of(operator).0, engine.wait(operator, &self.replay.state).unwrap_or(clock.turn()));
            if wait > longest_wait {
                longest_wait = wait;
                self.hitch.copy_from_slice(&self.replay.state);
            }
            schedule.waits += wait;
            schedule.expected += wait.min(self.delays[window as usize].into());
            schedule.is_too_late |=
                wait > 0 && engine.wait(operator, start).is_some_and(|first| first < elapsed);
            let duration = wait + engine.takes(operator, &self.replay.state);
            elapsed += duration;
            cost += u64::from(self.replay.pay(engine, operator)) + wait as u64;
            clock.advance(&mut self.replay.state, duration);
            engine.effort += effort::timetable::STEP + effort::timetable::STEP_PER_WORD * start.len() as u64;
            if elapsed > longest || !engine.keeps(&target.kept, &self.replay.state) {
                return schedule;
            }
        }
        if let Some(wait) = engine.finish(target, &self.replay.state) {
            let fits = elapsed + wait <= longest.max(0) && schedule.waits + wait <= patience.max(0);
            schedule.cost = fits.then_some(cost + wait as u64);
        }
        schedule
    }

    /// Expects at each window the wait that it would have meant at the hitch. Says whether it has found one to be shut for
    /// good, and whether any other wait has grown.
    fn learn(&mut self, task: &mut Task<'_>, clock: Clock) -> (bool, bool) {
        let [longest, patience] = task.engine.time_limits(task.target, task.start);
        // Walking up and down can stand in for a wait, which no good plan does.
        let latest = if task.target.is_optional { patience } else { longest };
        let (mut has_shut, mut has_delayed) = (false, false);
        for (delay, window) in self.delays.iter_mut().zip(0..).skip(1).filter(|(delay, _)| **delay != SHUT) {
            let wait = task.engine.wait_for(window, &self.hitch).unwrap_or(clock.turn());
            if wait > i64::from(*delay) {
                let opens = task.engine.wait_for(window, task.start).is_some_and(|first| first <= latest);
                let is_shut = !opens && is_beyond_plans(task, window);
                *delay = if is_shut { SHUT } else { wait.min((SHUT - 1).into()) as u32 };
                has_shut |= is_shut;
                has_delayed |= !is_shut;
            }
        }
        (has_shut, has_delayed)
    }
}

/// Whether no operator changes anything that a window reads.
fn is_beyond_plans(task: &mut Task<'_>, window: u32) -> bool {
    let (indexes, mut is_written) = (task.indexes, false);
    task.engine.reads(task.engine.window(window), &mut |_, input| {
        let lists = match input {
            Input::Literal(literal) => {
                [literal, literal.negated()].map(|literal| indexes.list_of_literal(literal))
            }
            Input::Field(field) => [indexes.list_of_field(field); 2],
            Input::Hook => return,
        };
        is_written |= lists.iter().any(|list| indexes.writers.get(*list).len() > 0);
    });
    !is_written
}
