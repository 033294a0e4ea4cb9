//! Best-first search with the time in each node. It finds a plan that fits the clock and beats the best known, or proves that
//! there is none.
//!
//! One state can be reached at many times, so each has a list of *labels*. A label is dropped if another could get to its time
//! by waiting, and be no worse off for that. Estimates ignore the clock, so each state is evaluated once.

use crate::effort;
use crate::engine::Clock;
use crate::engine::memory::{grown, stored, weigh};
use crate::list::List;
use crate::search::heuristic::{LandmarkCut, Landmarks};
use crate::search::registry::{Arrival, StateId};
use crate::search::solver::Verdict;
use crate::search::task::Task;
use crate::search::workspace::Workspace;
use alloc::collections::BinaryHeap;
use bitplan_tables::OperatorId;
use core::cmp::Reverse;

/// The most labels that one step adds.
const MOST_SUCCESSORS: usize = 64;
/// Ends a list of labels.
const END: u32 = u32::MAX;

/// One way into a state.
#[derive(Clone, Copy, Debug, Default)]
struct Label {
    cost: u64,
    elapsed: i64,
    waited: i64,
    state: StateId,
    parent: u32,
    operator: OperatorId,
    /// The next label of its state.
    next: u32,
    is_dropped: bool,
}

#[derive(Clone, Copy, Debug)]
struct Knowledge {
    estimate: Option<u64>,
    first_label: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    priority: u64,
    /// Ties go to the newer.
    label: Reverse<u32>,
}

stored!(Label = 48, Knowledge = 24, Entry = 16);

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    #[default]
    FindRelevant,
    Price,
    Choose,
    Evaluate(u32),
    Expand(u32),
}

#[derive(Debug, Default)]
pub(super) struct Exact {
    stage: Stage,
    /// It ends with the first plan.
    is_hasty: bool,
    /// Its estimates are admissible.
    is_optimal: bool,
    /// An action that does nothing for the goal may be of use, to pass the time.
    needs_pastimes: bool,
    /// How long a plan may last, and how much of that it may wait.
    longest: i64,
    patience: i64,
    labels: List<Label>,
    known: List<Knowledge>,
    open: BinaryHeap<Reverse<Entry>>,
    cut: LandmarkCut,
    /// The operators yet to be tried in the state being expanded.
    operators: List<OperatorId>,
    state: List<u64>,
    next: List<u64>,
}

weigh!(Exact: labels, known, open, cut, operators, state, next);

impl Exact {
    pub fn begin(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, is_hasty: bool) {
        [self.longest, self.patience] = task.engine.time_limits(task.target, task.start);
        self.is_hasty = is_hasty;
        self.is_optimal = workspace.optimizes;
        self.needs_pastimes = self.is_optimal && task.engine.tables.timing().has_pastimes != 0
            || self.patience < self.longest && !task.target.is_optional;
        self.stage = Stage::FindRelevant;
        self.labels.clear();
        self.known.clear();
        self.open.clear();
        self.cut.clear();
        workspace.registry.clear();
    }

    pub fn demand(&self, task: &Task<'_>, workspace: &Workspace) -> usize {
        grown::<Label>(self.labels.len() + MOST_SUCCESSORS)
            + grown::<Knowledge>(self.known.len() + MOST_SUCCESSORS)
            + grown::<Entry>(self.open.len() + MOST_SUCCESSORS)
            + workspace.registry.demand(task.start.len(), MOST_SUCCESSORS)
            + self.cut.demand()
            + 28 * task.relaxed.bodies.len() as usize
            + 24 * task.relaxed.facts as usize
    }

    pub fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) -> Option<Verdict> {
        let clock = task.engine.clock()?;
        match self.stage {
            Stage::FindRelevant => {
                workspace.relevance.advance(task).then_some(())?;
                workspace.potential.forget();
                workspace.guide.additive.prepare(task);
                self.cut.forget_prices(task);
                self.stage = Stage::Price;
            }
            Stage::Price => {
                if !self.is_optimal || self.cut.prepare(task, &workspace.potential) {
                    self.open_start(task, workspace, clock);
                }
            }
            Stage::Choose => return self.choose(task, workspace, clock),
            Stage::Evaluate(id) => {
                let estimate = match self.is_optimal {
                    true => self.cut.advance(task, u64::MAX)?.0,
                    false => {
                        workspace.guide.advance(task)?.map_or(u64::MAX, |estimate| estimate.min(u64::MAX / 4))
                    }
                };
                self.known[self.labels[id as usize].state as usize].estimate = Some(estimate);
                self.enqueue(id, estimate);
                self.stage = Stage::Choose;
            }
            Stage::Expand(id) => self.expand(task, workspace, clock, id),
        }
        None
    }

    fn open_start(&mut self, task: &Task<'_>, workspace: &mut Workspace, clock: Clock) {
        match self.needs_pastimes {
            true => self.next.reset(task.start.len(), u64::MAX),
            false => self.next.assign(&workspace.relevance.mask),
        }
        self.next[clock.0.word()] &= !clock.0.mask();
        workspace.registry.begin(task.start, &self.next);
        self.known.push(Knowledge { estimate: None, first_label: 0 });
        self.labels.push(Label { next: END, ..Label::default() });
        self.enqueue(0, 0);
        self.stage = Stage::Choose;
    }

    /// `u64::MAX` stands for a dead end.
    fn enqueue(&mut self, id: u32, estimate: u64) {
        if estimate < u64::MAX {
            let weighted = if self.is_hasty { estimate.saturating_mul(3) } else { estimate };
            let priority = self.labels[id as usize].cost.saturating_add(weighted);
            self.open.push(Reverse(Entry { priority, label: Reverse(id) }));
        }
    }

    fn choose(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, clock: Clock) -> Option<Verdict> {
        task.spend(
            effort::timetable::POP
                + effort::timetable::POP_PER_LEVEL * (self.open.len() + 1).ilog2() as usize,
        );
        let best = &mut workspace.best;
        let Some(Reverse(Entry { label: Reverse(id), .. })) =
            self.open.pop().filter(|Reverse(entry)| entry.priority < best.bound())
        else {
            return Some(if self.is_optimal || !best.is_plan { Verdict::Proof } else { Verdict::Done });
        };
        let label = self.labels[id as usize];
        if label.is_dropped {
            return None;
        }
        self.state.assign(workspace.registry.state(label.state));
        clock.0.set(&mut self.state, clock.after(task.start, label.elapsed));
        if self.known[label.state as usize].estimate.is_none() {
            if self.is_optimal {
                self.cut.forget_landmarks();
                self.cut.begin(task, &self.state, Landmarks::default(), None);
            } else {
                workspace.guide.begin(task, &self.state);
            }
            self.stage = Stage::Evaluate(id);
            return None;
        }
        let end = task.engine.finish(task.target, &self.state).and_then(|wait| self.after(label, wait, 0, 0));
        if let Some(end) = end.filter(|end| end.cost < best.bound()) {
            best.set_plan(false, |path| {
                path.clear();
                path.operators.extend(self.steps_back(id));
                path.operators.reverse();
                path.cost = end.cost;
            });
            if self.is_hasty {
                return Some(Verdict::Done);
            }
        }
        self.operators.clear();
        task.for_candidates(&self.state, |_, operator| {
            self.operators
                .extend((self.needs_pastimes || workspace.relevance.includes(operator)).then_some(operator))
        });
        self.stage = Stage::Expand(id);
        None
    }

    /// The operators on the way to a label, the last first.
    fn steps_back(&self, id: u32) -> impl Iterator<Item = OperatorId> {
        let way = core::iter::successors(Some(id), |id| Some(self.labels[*id as usize].parent));
        way.take_while(|id| *id != 0).map(|id| self.labels[id as usize].operator)
    }

    /// A label once it has waited and then acted, unless that is past a limit.
    fn after(&self, label: Label, wait: i64, takes: i64, cost: u32) -> Option<Label> {
        let (elapsed, waited) = (label.elapsed + wait + takes, label.waited + wait);
        let cost = label.cost + wait as u64 + u64::from(cost);
        (elapsed <= self.longest.max(0) && waited <= self.patience.max(0)).then_some(Label {
            cost,
            elapsed,
            waited,
            ..label
        })
    }

    fn expand(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, clock: Clock, parent: u32) {
        let (from, end) = (self.labels[parent as usize], task.slice_end());
        let inherited = self.known[from.state as usize].estimate.unwrap_or(0);
        for _ in 0..MOST_SUCCESSORS {
            let Some(operator) = self.operators.pop().filter(|_| self.longest >= 0) else {
                self.stage = Stage::Choose;
                return;
            };
            let engine = &mut task.engine;
            let is_open = task.target.gate.admits(operator, self.steps_back(parent))
                && engine.passes(operator, &self.state);
            let wait = is_open.then(|| engine.wait(operator, &self.state)).flatten();
            let Some(wait) = wait else { continue };
            let (takes, cost) = (engine.takes(operator, &self.state), engine.cost(operator, &self.state));
            let label =
                self.after(from, wait, takes, cost).filter(|label| label.cost < workspace.best.bound());
            let Some(label) = label else { continue };
            engine.apply(operator, &self.state, &mut self.next);
            clock.advance(&mut self.next, wait + takes);
            if engine.keeps(&task.target.kept, &self.next) {
                let (state, is_new) = workspace.registry.insert(&self.next, Arrival::default());
                self.known.extend(is_new.then_some(Knowledge { estimate: None, first_label: END }));
                self.add(
                    task,
                    Label { state, parent, operator, ..label },
                    inherited.saturating_sub(cost.into()),
                );
            }
            task.spend(effort::timetable::SUCCESSOR);
            if task.engine.effort >= end {
                return;
            }
        }
    }

    fn add(&mut self, task: &mut Task<'_>, label: Label, guess: u64) {
        let counts_waits = self.needs_pastimes && self.patience < self.longest;
        let dominates = |a: &Label, b: &Label| {
            let wait = b.elapsed - a.elapsed;
            // Where any plan will do, all that counts is to be early.
            let is_no_dearer = self.is_hasty || a.cost.saturating_add_signed(wait) <= b.cost;
            wait >= 0 && is_no_dearer && (!counts_waits || a.waited + wait <= b.waited)
        };
        let Knowledge { estimate, first_label } = self.known[label.state as usize];
        let mut id = first_label;
        while let Some(other) = self.labels.get_mut(id as usize) {
            task.spend(effort::timetable::LABEL);
            if !other.is_dropped && dominates(other, &label) {
                return;
            }
            other.is_dropped |= dominates(&label, other);
            id = other.next;
        }
        let id = self.labels.len() as u32;
        self.labels.push(Label { next: first_label, is_dropped: false, ..label });
        self.known[label.state as usize].first_label = id;
        self.enqueue(id, estimate.unwrap_or(guess));
    }
}
