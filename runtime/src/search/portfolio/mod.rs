//! Runs the solvers in turn, as the schedule says, and counts their work.
//!
//! Solvers count the instructions that they spend, roughly, and hand back control every half unit or so. A search pauses
//! only between such steps, so a paused one comes to the same plan as an unbroken one. A step that overruns a budget is
//! paid for from the next.

pub(super) mod schedule;
mod slots;

use super::solver::Verdict;
use super::task::Task;
use super::tuning::UNIT;
use super::workspace::Workspace;
use super::{Progress, Quality, Settings, Steps, Strategy};
use crate::effort;
use crate::engine::memory::{Weigh, weigh};
use bitplan_tables::FALSE;
use core::panic::{RefUnwindSafe, UnwindSafe};
use schedule::{Allowance, Turns};
use slots::{Linked, SLOTS, Slot, Slots};

/// What one search has come to.
#[derive(Clone, Copy, Debug, Default)]
struct Record {
    outcome: Option<Progress>,
    is_proved: bool,
    /// The timetable has the turn, or has had it.
    is_timed: bool,
    /// How many parts of the schedule have been entered, and what is left of the last.
    parts: usize,
    turns: Turns,
    /// The solver whose turn it is, and the effort at which that is late.
    active: Option<(&'static Linked, u64)>,
    is_glance: bool,
    /// The turn that a detour has put off, with what came after it.
    suspended: Option<((&'static Linked, u64), Turns)>,
    /// For each solver, whether its next turn goes on from its last.
    is_resting: [bool; SLOTS],
    /// For each solver, the most memory that it has asked for, and their sum with what the level alone takes.
    demands: [usize; SLOTS],
    bytes: usize,
    effort: u64,
    work: u64,
    /// The effort and the cost when the last part was entered, and the effort of the fast plan.
    fast_effort: u64,
    cost: u64,
    /// How many parts in a row have not improved the plan.
    stale_parts: u32,
}

#[derive(Debug)]
pub(super) struct Portfolio {
    pub settings: Settings,
    record: Record,
    pub workspace: Workspace,
    solvers: Slots,
}

weigh!(Portfolio: workspace, solvers);

impl Default for Portfolio {
    fn default() -> Self {
        Self {
            settings: Settings::new(Strategy::NONE),
            record: Record::default(),
            workspace: Workspace::default(),
            solvers: Slots::default(),
        }
    }
}

/// A portfolio behind a table of functions, so that only a strategy which makes one links the code that weighs and drops it.
pub(super) trait Boxed: Weigh + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn get(&self) -> &Portfolio;
    fn get_mut(&mut self) -> &mut Portfolio;
}

impl Boxed for Portfolio {
    fn get(&self) -> &Portfolio {
        self
    }

    fn get_mut(&mut self) -> &mut Portfolio {
        self
    }
}

impl Portfolio {
    /// Drops the last search. The next reads `settings` when it first runs.
    pub fn reset(&mut self) {
        self.record = Record::default();
        self.workspace.timetable_rounds = 0;
        self.clear_workspace();
    }

    fn clear_workspace(&mut self) {
        let workspace = &mut self.workspace;
        workspace.best.clear();
        workspace.relevance.clear();
        workspace.walker.clear();
        workspace.builder.errands.clear();
        workspace.draft.clear();
    }

    /// Whether the outcome may be another at another time.
    pub fn has_read_clock(&self) -> bool {
        self.workspace.timetable_rounds > 0
    }

    pub fn work(&self) -> u64 {
        self.record.work
    }

    /// After a reset: counts memory that is held elsewhere toward the cap.
    pub fn reserve(&mut self, bytes: usize) {
        self.record.bytes = bytes;
    }

    /// The memory that the search has asked for, with what was reserved.
    pub fn demand(&self) -> usize {
        self.record.bytes + self.workspace.walker.demand()
    }

    /// The sum of the admissible heuristics at the start, if the search has worked it out.
    pub fn lower_bound(&self) -> Option<u64> {
        self.solvers.get(Slot::AStar)?.lower_bound().filter(|_| self.record.demands[Slot::AStar as usize] > 0)
    }

    pub fn best(&self) -> Steps<'_> {
        let Workspace { best, draft, .. } = &self.workspace;
        if !self.settings.strategy.timetable.is_empty() && !self.record.is_timed {
            return Steps::NONE;
        }
        let is_drafting = self
            .record
            .active
            .is_some_and(|(solver, _)| matches!(solver.slot, Slot::Lookahead | Slot::Construction));
        let (path, quality) = match best.is_plan {
            true => (&best.path, if self.record.is_proved { Quality::Cheapest } else { Quality::Complete }),
            false if is_drafting && best.path.operators.is_empty() => (draft, Quality::Partial),
            false => (&best.path, Quality::Partial),
        };
        Steps { operators: &path.operators, cost: path.cost, quality }
    }

    pub fn run(&mut self, task: &mut Task<'_>, budget: u64) -> Progress {
        let granted = self.record.work.saturating_add(budget);
        task.engine.effort = self.record.effort;
        while self.record.outcome.is_none() && task.engine.effort < granted.saturating_mul(UNIT) {
            self.record.work = task.engine.effort / UNIT + 1;
            task.spend(effort::portfolio::STEP);
            self.record.outcome = self.step(task);
            if self.record.outcome.is_some() && task.engine.has_clock {
                self.record.outcome = self.turn_to_timetable(task);
            }
        }
        self.record.effort = task.engine.effort;
        self.record.outcome.unwrap_or_else(|| {
            self.record.work = granted;
            Progress::Paused
        })
    }

    /// The other solvers are done. If they have a plan, it must now be fitted to the clock.
    #[inline(never)]
    fn turn_to_timetable(&mut self, task: &mut Task<'_>) -> Option<Progress> {
        if self.record.outcome != Some(Progress::Found) || self.record.is_timed {
            task.engine.lift_delays();
            return self.record.outcome;
        }
        let (timetable, _) =
            self.settings.strategy.timetable.first().expect("a domain with a clock names the timetable");
        self.workspace.is_proved = core::mem::take(&mut self.record.is_proved);
        self.record.is_timed = true;
        self.record.turns = &[];
        self.record.suspended = None;
        self.record.is_glance = false;
        self.record.active = Some((timetable, u64::MAX));
        self.solvers.get_or_make(timetable).begin(task, &mut self.workspace);
        // Its first step replaces the plan, which nobody may see until then.
        self.step(task).inspect(|_| task.engine.lift_delays())
    }

    /// Does a step of work, and returns the outcome if the search is over.
    fn step(&mut self, task: &mut Task<'_>) -> Option<Progress> {
        let Some((linked, deadline)) = self.record.active else { return self.next_turn(task) };
        let Self { settings, record, workspace, solvers } = self;
        let solver = solvers.get_or_make(linked);
        let slot = linked.slot as usize;
        // Memory is judged by what this search has put in its lists, not by what earlier ones left allocated.
        let more = solver.demand(task, workspace).saturating_sub(record.demands[slot]);
        let verdict =
            if (record.bytes + workspace.walker.demand()).saturating_add(more) <= settings.memory_cap {
                record.bytes += more;
                record.demands[slot] += more;
                solver.step(task, workspace, task.engine.effort >= deadline)?
            } else if solver.is_complete() && !record.is_glance {
                return Some(Progress::OutOfMemory);
            } else {
                Verdict::Done
            };
        record.active = None;
        record.is_resting[slot] = verdict == Verdict::Rest && !record.is_glance;
        match verdict {
            Verdict::Again => {
                let Record { demands, bytes, effort, work, .. } = *record;
                *record = Record { demands, bytes, effort, work, ..Record::default() };
                self.clear_workspace();
            }
            Verdict::Done | Verdict::Proof if record.is_timed && workspace.best.is_plan => {
                record.is_proved = verdict == Verdict::Proof;
                return Some(Progress::Found);
            }
            Verdict::Done | Verdict::Rest => {}
            Verdict::Proof if workspace.best.is_plan => {
                record.is_proved = true;
                record.turns = schedule::AFTER_PROOF;
            }
            Verdict::Proof => return Some(Progress::Impossible),
            Verdict::Detour => {
                record.suspended = Some(((linked, deadline), record.turns));
                record.turns = settings.strategy.schedule.shortcuts(task);
            }
        }
        None
    }

    /// Gives the turn to the next solver that applies.
    fn next_turn(&mut self, task: &mut Task<'_>) -> Option<Progress> {
        if self.record.parts == 0
            && let Some(outcome) = self.open(task)
        {
            return Some(outcome);
        }
        let (record, workspace) = (&mut self.record, &mut self.workspace);
        loop {
            if let Some((&(linked, allowance), rest)) = record.turns.split_first() {
                record.turns = rest;
                if (linked.applies)(task, workspace) {
                    record.active =
                        Some((linked, task.engine.effort.saturating_add(record.effort_for(allowance, task))));
                    record.is_glance = allowance == Allowance::Glance;
                    if !record.is_resting[linked.slot as usize] {
                        self.solvers.get_or_make(linked).begin(task, workspace);
                    }
                    return None;
                }
            } else if let Some((active, turns)) = record.suspended.take() {
                record.turns = turns;
                if (active.0.applies)(task, workspace) {
                    record.active = Some(active);
                    return None;
                }
            } else {
                record.is_proved |= workspace.best.bound() == 0 && record.parts >= schedule::FAST_PLAN;
                let Some(turns) = schedule::part(&self.settings, record.parts, task, workspace.best.is_plan)
                    .filter(|_| !record.is_proved)
                else {
                    return Some(Progress::Found);
                };
                record.enter(turns, task, workspace);
            }
        }
    }

    /// The outcome, if it takes no search.
    fn open(&mut self, task: &mut Task<'_>) -> Option<Progress> {
        self.workspace.configure(&self.settings);
        if task.reached(task.start) {
            self.workspace.best.set_plan(false, |_| {});
            self.record.is_proved = true;
            return Some(Progress::Found);
        }
        let mut missing = task.target.literals.iter().filter(|literal| !literal.holds(task.start));
        if task.target.condition == FALSE || missing.any(|literal| task.achievers(*literal).len() == 0) {
            return Some(Progress::Impossible);
        }
        if self.workspace.timetable_rounds == 0 {
            self.record.bytes += fixed_bytes(task);
        }
        (self.record.bytes > self.settings.memory_cap).then_some(Progress::OutOfMemory)
    }
}

impl Record {
    fn enter(&mut self, turns: Turns, task: &Task<'_>, workspace: &mut Workspace) {
        if self.parts == schedule::FAST_PLAN {
            (self.fast_effort, workspace.is_hurried) = (task.engine.effort, false);
        }
        self.stale_parts =
            if workspace.best.bound() < self.cost { 0 } else { self.stale_parts.saturating_add(1) };
        (self.turns, self.parts, self.cost) = (turns, self.parts + 1, workspace.best.bound());
    }

    fn effort_for(&self, allowance: Allowance, task: &Task<'_>) -> u64 {
        let tuning = task.tuning;
        let share = self.fast_effort.saturating_mul(tuning.anytime_share.into());
        match allowance {
            Allowance::Whole => u64::MAX,
            Allowance::Glance => u64::from(tuning.glance) * UNIT,
            Allowance::Patience => u64::from(tuning.patience) * UNIT,
            Allowance::Endurance => u64::from(tuning.most_choice_units) * UNIT * 2,
            Allowance::Doubling => u64::from(tuning.improvement_units) * UNIT + 2 * task.engine.effort,
            Allowance::Exploring => share,
            Allowance::Proving => (self.fast_effort + UNIT).saturating_mul(1 << self.stale_parts.min(8)),
        }
    }
}

/// A generous bound on the arrays whose size follows from the level alone.
fn fixed_bytes(task: &Task<'_>) -> usize {
    let (rules, facts) = (task.relaxed.bodies.len() as usize, task.relaxed.facts as usize);
    let (operators, expressions) = (task.engine.operators.count() as usize, &task.engine.expressions);
    let (quantities, yields) = (
        task.relaxed.quantities.raised.len() as usize,
        task.relaxed.quantities.producers.items.len() as usize,
    );
    25 * rules
        + 56 * facts
        + if task.engine.has_surcharges() { 23 } else { 6 } * operators
        + 128 * quantities
        + 48 * yields
        + 8 * expressions.calls.len() as usize
        + 32 * expressions.memos as usize
        + 1024 * task.start.len()
        + 2048
}
