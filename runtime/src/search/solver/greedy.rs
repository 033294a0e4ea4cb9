//! Lazy greedy best-first search with preferred operators and novelty: what makes the fast search complete.

use super::{Solver, Verdict};
use crate::effort;
use crate::engine::memory::{grown, stored, weigh};
use crate::list::List;
use crate::search::heuristic::Guide;
use crate::search::registry::{Arrival, StateId};
use crate::search::task::Task;
use crate::search::workspace::{Origin, Workspace};
use alloc::collections::BinaryHeap;
use bitplan_tables::OperatorId;
use core::cmp::Reverse;

/// How many estimates have their own record of the bits seen.
const NOVELTY_SLOTS: usize = 32;

/// Some of a state's operators, yet to be tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Branches {
    /// The state's estimate, behind all novel states if it is not one.
    rank: u64,
    state: StateId,
    /// A stretch of [`Greedy::operators`].
    next: u32,
    end: u32,
}

stored!(Branches = 24);

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    #[default]
    Prepare,
    Choose,
    Evaluate(StateId),
    /// With its estimate.
    Expand(StateId, u64),
}

/// With `DECODES` it steps through decoded operators, which is quicker where they have numbers, and takes more code.
#[derive(Debug, Default)]
pub(in crate::search) struct Greedy<const DECODES: bool> {
    /// The branches that the relaxed plan prefers.
    preferred: BinaryHeap<Reverse<Branches>>,
    /// All branches.
    open: BinaryHeap<Reverse<Branches>>,
    operators: List<OperatorId>,
    stage: Stage,
    next: List<u64>,
    least_estimate: u64,
    /// Turns owed to the preferred branches.
    boost: u32,
    /// For each slot: an estimate, and the bits that states with it have set.
    seen: List<u64>,
    /// The most branches that one state has had.
    widest: usize,
    /// The effort that its own steps have taken.
    own_effort: u64,
    /// The search's effort when it began.
    began_at: u64,
}

weigh!(Greedy<DECODES>: preferred, open, operators, next, seen);

impl<const DECODES: bool> Solver for Greedy<DECODES> {
    fn is_complete(&self) -> bool {
        true
    }

    fn applies(_: &Task<'_>, workspace: &Workspace) -> bool {
        !workspace.best.is_plan
    }

    fn begin(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) {
        self.preferred.clear();
        self.open.clear();
        self.operators.clear();
        workspace.registry.clear();
        (self.stage, self.least_estimate, self.boost, self.widest) = (Stage::Prepare, u64::MAX, 0, 0);
        (self.own_effort, self.began_at) = (0, task.engine.effort);
    }

    fn demand(&self, task: &Task<'_>, workspace: &Workspace) -> usize {
        let operators = self.operators.len() + 2 * self.widest;
        if operators >= u32::MAX as usize / 2 {
            return usize::MAX / 4;
        }
        2 * grown::<Branches>(self.open.len().max(self.preferred.len()) + 1)
            + grown::<u32>(operators)
            + workspace.registry.demand(task.start.len(), 1)
    }

    fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, is_late: bool) -> Option<Verdict> {
        let before = task.engine.effort;
        let verdict = match self.stage {
            Stage::Prepare => {
                if workspace.relevance.advance(task) {
                    if DECODES {
                        workspace.walker.prepare(task);
                        workspace.registry.begin_with_dominance(task, &workspace.relevance.mask);
                    } else {
                        workspace.registry.begin(task.start, &workspace.relevance.mask);
                    }
                    self.seen.reset(NOVELTY_SLOTS * (1 + task.start.len()), 0);
                    self.evaluate(task, &mut workspace.guide, 0, task.start);
                }
                None
            }
            Stage::Choose if is_late => Some(Verdict::Rest),
            Stage::Choose => self.open_next(task, workspace),
            Stage::Evaluate(id) => {
                let estimate = workspace.guide.advance(task);
                self.stage = estimate.map_or(self.stage, |estimate| {
                    estimate.map_or(Stage::Choose, |estimate| Stage::Expand(id, estimate))
                });
                None
            }
            Stage::Expand(id, estimate) => self.expand(task, workspace, id, estimate.min(u64::MAX / 2)),
        };
        self.own_effort += task.engine.effort - before;
        verdict
    }
}

impl<const DECODES: bool> Greedy<DECODES> {
    fn evaluate(&mut self, task: &mut Task<'_>, guide: &mut Guide, id: StateId, state: &[u64]) {
        guide.begin(task, state);
        self.stage = Stage::Evaluate(id);
    }

    fn expand(
        &mut self,
        task: &mut Task<'_>,
        workspace: &mut Workspace,
        id: StateId,
        estimate: u64,
    ) -> Option<Verdict> {
        let Workspace { registry, relevance, guide, walker, best, .. } = workspace;
        let state = registry.state(id);
        let rank =
            if self.is_novel(estimate, state, &relevance.mask) { estimate } else { estimate | 1 << 63 };
        let (start, mut preferred_end) = (self.operators.len(), self.operators.len());
        task.for_candidates(state, |task, operator| {
            if relevance.includes(operator) && walker.passes::<DECODES>(task, operator, state) {
                self.operators.push(operator);
                if task.relaxed.rule_of(operator).is_some_and(|rule| guide.plan.step_of(rule).is_some()) {
                    let last = self.operators.len() - 1;
                    self.operators.swap(preferred_end, last);
                    preferred_end += 1;
                }
            }
        });
        task.spend(
            effort::greedy::EXPAND + effort::greedy::EXPAND_PER_BRANCH * (self.operators.len() - start),
        );
        (self.stage, self.widest) = (Stage::Choose, self.widest.max(self.operators.len() - start));
        for (heap, end) in [(&mut self.preferred, preferred_end), (&mut self.open, self.operators.len())] {
            if start < end {
                heap.push(Reverse(Branches { rank, state: id, next: start as u32, end: end as u32 }));
            }
        }
        if estimate >= self.least_estimate {
            return None;
        }
        (self.least_estimate, self.boost) = (estimate, task.tuning.boost);
        best.offer_partial(estimate, |path| registry.trace(id, path));
        workspace.origin = Origin { state: Some(id), estimate: Some(estimate) };
        // Lookaheads get no more than half of the work, whatever they do with it.
        (id != 0
            && !task.target.is_guarded()
            && task.engine.effort - self.began_at <= 2 * self.own_effort + 8 * u64::from(task.tuning.slice))
        .then_some(Verdict::Detour)
    }

    /// Takes branches until one leads to a new state, and starts to evaluate that.
    fn open_next(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) -> Option<Verdict> {
        let Workspace { registry, guide, walker, best, .. } = workspace;
        let end = task.slice_end();
        while task.engine.effort < end {
            let Some((parent, operator)) = self.take_branch() else { return Some(Verdict::Proof) };
            if !task.target.gate.admits(operator, registry.steps_back(parent)) {
                continue;
            }
            self.next.assign(registry.state(parent));
            let cost = registry.arrival(parent).cost
                + u64::from(walker.advance::<DECODES>(
                    task,
                    operator,
                    registry.state(parent),
                    &mut self.next,
                ));
            task.spend(effort::greedy::SUCCESSOR);
            if !task.engine.keeps(&task.target.kept, &self.next) {
                continue;
            }
            let arrival = Arrival { parent, operator, cost };
            let (id, is_new) = if DECODES {
                registry.insert_undominated(task, &self.next, arrival, false)
            } else {
                registry.insert(&self.next, arrival)
            };
            if is_new {
                let is_goal =
                    if DECODES { walker.is_goal(task, &self.next) } else { task.reached(&self.next) };
                if is_goal {
                    best.set_plan(true, |path| registry.trace(id, path));
                    return Some(Verdict::Done);
                }
                self.evaluate(task, guide, id, registry.state(id));
                break;
            }
        }
        None
    }

    /// The two lists take turns, once the boost is used up.
    fn take_branch(&mut self) -> Option<(StateId, OperatorId)> {
        let is_preferred = self.boost > 0 && !self.preferred.is_empty();
        self.boost = if is_preferred { self.boost - 1 } else { self.boost.max(1) };
        let mut top = if is_preferred { self.preferred.peek_mut()? } else { self.open.peek_mut()? };
        let Branches { state, next, end, .. } = top.0;
        if next + 1 == end {
            alloc::collections::binary_heap::PeekMut::pop(top);
        } else {
            top.0.next += 1;
        }
        Some((state, self.operators[next as usize]))
    }

    /// Whether a state sets a bit that none with its estimate has. On a plateau, those that do not can wait.
    fn is_novel(&mut self, estimate: u64, state: &[u64], mask: &[u64]) -> bool {
        let slot = &mut self.seen[(estimate % NOVELTY_SLOTS as u64) as usize * (1 + state.len())..]
            [..1 + state.len()];
        let mut is_novel = slot[0] != estimate;
        if is_novel {
            slot.fill(0);
            slot[0] = estimate;
        }
        for ((seen, word), mask) in slot[1..].iter_mut().zip(state).zip(mask) {
            is_novel |= word & mask & !*seen != 0;
            *seen |= word;
        }
        is_novel
    }
}
