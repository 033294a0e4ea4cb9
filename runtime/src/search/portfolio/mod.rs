//! Runs the solvers in turn, as the schedule says, and counts their work.
//!
//! Solvers count the instructions that they spend, roughly, and hand back control every half unit or so. A search pauses
//! only between such steps, so a paused one comes to the same plan as an unbroken one. A step that overruns a budget is
//! paid for from the next.

mod schedule;

use super::scratch::{Weigh, weigh};
use super::solver::*;
use super::task::Task;
use super::tuning::UNIT;
use super::workspace::Workspace;
use super::{Progress, Quality, Search, Settings, Steps};
use bitplan_tables::FALSE;
use schedule::{Allowance, Turn};

/// Declares the solvers once, as an enum, as fields and as the dispatch between the two.
macro_rules! solvers {
    ($($field:ident: $name:ident),*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        enum Kind {
            $($name),*
        }

        const KINDS: usize = [$(Kind::$name),*].len();

        #[derive(Debug, Default)]
        struct Solvers {
            $($field: $name),*
        }

        weigh!(Solvers: $($field),*);

        impl Solvers {
            fn is_complete(kind: Kind) -> bool {
                match kind { $(Kind::$name => $name::IS_COMPLETE),* }
            }

            fn applies(kind: Kind, task: &Task<'_>, workspace: &Workspace) -> bool {
                match kind { $(Kind::$name => $name::applies(task, workspace)),* }
            }

            fn begin(&mut self, kind: Kind, task: &mut Task<'_>, workspace: &mut Workspace) {
                match kind { $(Kind::$name => self.$field.begin(task, workspace)),* }
            }

            fn demand(&self, kind: Kind, task: &Task<'_>, workspace: &Workspace) -> usize {
                match kind { $(Kind::$name => self.$field.demand(task, workspace)),* }
            }

            fn step(&mut self, kind: Kind, task: &mut Task<'_>, workspace: &mut Workspace, is_late: bool) -> Option<Verdict> {
                match kind { $(Kind::$name => self.$field.step(task, workspace, is_late)),* }
            }
        }
    };
}

solvers!(
    small: Small,
    relaxation: Relaxation,
    construction: Construction,
    lookahead: Lookahead,
    shortage: Shortage,
    greedy: Greedy,
    mutex: Mutex,
    elimination: Elimination,
    local_search: LocalSearch,
    astar: AStar
);

/// What one search has come to.
#[derive(Clone, Copy, Debug, Default)]
struct Record {
    outcome: Option<Progress>,
    is_proved: bool,
    /// How many parts of the schedule have been entered, and what is left of the last.
    parts: usize,
    turns: &'static [Turn],
    /// The solver whose turn it is, and the effort at which that is late.
    active: Option<(Kind, u64)>,
    is_glance: bool,
    /// How far each cheaper plan puts off that deadline, and the latest that it can be.
    extension: (u64, u64),
    /// The turn that a detour has put off, with what came after it.
    suspended: Option<((Kind, u64), &'static [Turn])>,
    /// For each solver, whether its next turn goes on from its last.
    is_resting: [bool; KINDS],
    /// For each solver, the most memory that it has asked for, and their sum with what the level alone takes.
    demands: [usize; KINDS],
    bytes: usize,
    effort: u64,
    work: u64,
    /// The effort and the cost when the last part was entered, and the effort of the fast plan.
    fast_effort: u64,
    cost: u64,
    /// How many parts in a row have not improved the plan.
    stale_parts: u32,
}

#[derive(Debug, Default)]
pub(super) struct Portfolio {
    pub settings: Settings,
    record: Record,
    pub workspace: Workspace,
    solvers: Solvers,
}

weigh!(Portfolio: workspace, solvers);

impl Weigh for Relaxation {
    fn bytes(&self) -> usize {
        0
    }
}

impl Weigh for Shortage {
    fn bytes(&self) -> usize {
        0
    }
}

impl Portfolio {
    pub fn reset(&mut self, settings: Settings) {
        (self.settings, self.record) = (settings, Record::default());
        let workspace = &mut self.workspace;
        workspace.best.clear();
        workspace.relevance.clear();
        workspace.walker.clear();
        workspace.builder.errands.clear();
        workspace.draft.clear();
        workspace.memory_cap = settings.memory_cap;
        (workspace.takes_shortcuts, workspace.improves) = (settings.probes, settings.improves);
        (workspace.is_exact, workspace.is_hurried, workspace.has_numbers) =
            (settings.search == Search::Cheapest, true, false);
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
        self.solvers.astar.first_estimate().filter(|_| self.record.demands[Kind::AStar as usize] > 0)
    }

    pub fn best(&self) -> Steps<'_> {
        let Workspace { best, draft, .. } = &self.workspace;
        let is_drafting = matches!(self.record.active, Some((Kind::Lookahead | Kind::Construction, _)));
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
            task.spend(260);
            self.record.outcome = self.step(task);
        }
        self.record.effort = task.engine.effort;
        self.record.outcome.unwrap_or_else(|| {
            self.record.work = granted;
            Progress::Paused
        })
    }

    /// Does a step of work, and returns the outcome if the search is over.
    fn step(&mut self, task: &mut Task<'_>) -> Option<Progress> {
        let Some((kind, deadline)) = self.record.active else { return self.next_turn(task) };
        let (record, workspace) = (&mut self.record, &mut self.workspace);
        // Memory is judged by what this search has put in its lists, not by what earlier ones left allocated.
        let more = self.solvers.demand(kind, task, workspace).saturating_sub(record.demands[kind as usize]);
        let verdict =
            if (record.bytes + workspace.walker.demand()).saturating_add(more) <= self.settings.memory_cap {
                (record.bytes, record.demands[kind as usize]) =
                    (record.bytes + more, record.demands[kind as usize] + more);
                let bound = workspace.best.bound();
                let verdict = self.solvers.step(kind, task, workspace, task.engine.effort >= deadline);
                if workspace.best.bound() < bound {
                    let (extension, latest) = record.extension;
                    record.active = Some((kind, deadline.max((task.engine.effort + extension).min(latest))));
                }
                verdict?
            } else if Solvers::is_complete(kind) && !record.is_glance {
                return Some(Progress::OutOfMemory);
            } else {
                workspace.guide.additive.lift_bans();
                Verdict::Done
            };
        (record.active, record.is_resting[kind as usize]) =
            (None, verdict == Verdict::Rest && !record.is_glance);
        match verdict {
            Verdict::Done | Verdict::Rest => {}
            Verdict::Proof if workspace.best.is_plan => {
                (record.is_proved, record.turns) = (true, schedule::AFTER_PROOF)
            }
            Verdict::Proof => return Some(Progress::Impossible),
            Verdict::Detour => {
                record.suspended =
                    Some(((kind, deadline), core::mem::replace(&mut record.turns, schedule::shortcuts(task))))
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
            if let Some((&(kind, allowance), rest)) = record.turns.split_first() {
                record.turns = rest;
                if Solvers::applies(kind, task, workspace) {
                    record.active =
                        Some((kind, task.engine.effort.saturating_add(record.effort_for(allowance, task))));
                    let extension = if allowance == Allowance::Improvement {
                        record.effort_for(allowance, task)
                    } else {
                        0
                    };
                    record.extension =
                        (extension, task.engine.effort + extension * u64::from(task.tuning.extensions));
                    record.is_glance = allowance == Allowance::Glance;
                    if !record.is_resting[kind as usize] {
                        self.solvers.begin(kind, task, workspace);
                    }
                    return None;
                }
            } else if let Some((active, turns)) = record.suspended.take() {
                record.turns = turns;
                if Solvers::applies(active.0, task, workspace) {
                    record.active = Some(active);
                    return None;
                }
            } else {
                record.is_proved |= workspace.best.bound() == 0 && record.parts >= schedule::FAST_PLAN;
                let Some(turns) =
                    schedule::part(self.settings.search, record.parts, task).filter(|_| !record.is_proved)
                else {
                    return Some(Progress::Found);
                };
                record.enter(turns, task, workspace);
            }
        }
    }

    /// The outcome, if it takes no search.
    fn open(&mut self, task: &mut Task<'_>) -> Option<Progress> {
        if task.reached(task.start) {
            self.workspace.best.set_plan(false, |_| {});
            self.record.is_proved = true;
            return Some(Progress::Found);
        }
        let mut missing = task.target.literals.iter().filter(|literal| !literal.holds(task.start));
        if task.target.condition == FALSE || missing.any(|literal| task.achievers(*literal).len() == 0) {
            return Some(Progress::Impossible);
        }
        self.record.bytes += fixed_bytes(task);
        (self.record.bytes > self.settings.memory_cap).then_some(Progress::OutOfMemory)
    }
}

impl Record {
    fn enter(&mut self, turns: &'static [Turn], task: &Task<'_>, workspace: &mut Workspace) {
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
            Allowance::Improvement => {
                let cheap_part = task.engine.effort.min(u64::from(tuning.cheap_units) * UNIT);
                u64::from(tuning.improvement_units) * UNIT
                    + task.engine.effort
                    + cheap_part / 100 * u64::from(tuning.improvement_percent)
            }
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
        + if task.engine.has_surcharges() { 14 } else { 6 } * operators
        + 128 * quantities
        + 48 * yields
        + 8 * expressions.calls.len() as usize
        + 32 * expressions.memos as usize
        + 1024 * task.start.len()
        + 2048
}
