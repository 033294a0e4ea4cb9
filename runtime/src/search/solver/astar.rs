//! Weighted A* under a bound: finds a plan cheaper than the best known, or proves that there is none.
//!
//! Its estimate is the potential of a state plus landmark cuts on the costs that the potential leaves. A new state is
//! queued with what its parent's landmarks say of it, and evaluated only if it comes first. Where many of the states
//! that are met get expanded all the same, the cuts may cost more than they save. Nothing tells that for sure, so a second
//! search without them then gets turns, and whichever ends first has the answer.

use super::{Solver, Verdict};
use crate::effort;
use crate::engine::memory::{grown, stored, weigh};
use crate::list::List;
use crate::search::heuristic::{Heuristic, LandmarkCut, Landmarks, Potential, Purpose};
use crate::search::registry::{Arrival, Registry, StateId};
use crate::search::task::Task;
use crate::search::workspace::Workspace;
use alloc::collections::BinaryHeap;
use bitplan_tables::OperatorId;
use core::{cmp::Reverse, mem::swap};

const _: () = assert!(LandmarkCut::IS_ADMISSIBLE && Potential::IS_ADMISSIBLE);

/// The most states that one step adds.
const MOST_SUCCESSORS: usize = 64;
/// Weights count in quarters. This one finds the cheapest plan first.
const EXACT: u64 = 4;
/// The weights that an anytime search goes through, moving on at each cheaper plan.
const WEIGHTS: [u64; 3] = [2 * EXACT, EXACT + 1, EXACT];

#[derive(Clone, Copy, Debug, Default)]
struct Knowledge {
    /// No plan from the state costs less.
    estimate: u64,
    /// Set once the state has been evaluated.
    landmarks: Option<Landmarks>,
    /// It has been expanded at its present cost.
    closed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    priority: u64,
    /// Ties go to the state nearer the goal, and then to the newer.
    estimate: u32,
    state: Reverse<StateId>,
}

stored!(Knowledge = 24, Entry = 16);

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    #[default]
    FindRelevant,
    FindPotential,
    Price,
    Choose,
    /// With its potential.
    Evaluate(StateId, i64),
    /// With its landmarks and their sum.
    Expand(StateId, Landmarks, u64),
}

/// The lists of the search whose turn it is not.
#[derive(Debug, Default)]
struct Rival {
    registry: Registry,
    open: BinaryHeap<Reverse<Entry>>,
    known: List<Knowledge>,
}

weigh!(Rival: registry, open, known);

#[derive(Debug, Default)]
pub(in crate::search) struct AStar {
    cut: LandmarkCut,
    rival: Rival,
    /// While the search without cuts runs, the effort that is left of its turn.
    blind_turn: Option<u64>,
    /// The effort that the search with cuts has had since they were last judged, and how many evaluations bring on the next time.
    trial: (u64, u64),
    evaluations: u64,
    expansions: u64,
    stage: Stage,
    /// An index into [`WEIGHTS`].
    weight: usize,
    open: BinaryHeap<Reverse<Entry>>,
    known: List<Knowledge>,
    /// The operators yet to be tried in the state being expanded.
    operators: List<OperatorId>,
    /// For each rule, how much of its cost that state's landmarks have taken.
    shares: List<u32>,
    state: List<u64>,
    next: List<u64>,
}

weigh!(AStar: cut, rival, open, known, operators, shares, state, next);

impl Solver for AStar {
    fn is_complete(&self) -> bool {
        true
    }

    fn lower_bound(&self) -> Option<u64> {
        let known = if self.blind_turn.is_some() { &self.rival.known } else { &self.known };
        known.first().filter(|known| known.landmarks.is_some()).map(|known| known.estimate)
    }

    fn applies(_: &Task<'_>, workspace: &Workspace) -> bool {
        // Where numbers have foiled the short cuts, its cheap steps beat the dear estimates of greedy search.
        if workspace.is_hurried {
            !workspace.best.is_plan && workspace.has_numbers && workspace.takes_shortcuts
        } else {
            workspace.best.is_plan
        }
    }

    fn begin(&mut self, _: &mut Task<'_>, workspace: &mut Workspace) {
        self.stage = Stage::FindRelevant;
        self.forget_rival(workspace);
        self.weight = if workspace.is_exact || !workspace.best.is_plan { WEIGHTS.len() - 1 } else { 0 };
        self.open.clear();
        self.known.clear();
        self.cut.clear();
        workspace.potential.forget();
        workspace.registry.clear();
    }

    fn demand(&self, task: &Task<'_>, workspace: &Workspace) -> usize {
        let (rules, facts) = (task.relaxed.bodies.len() as usize, task.relaxed.facts as usize);
        let potential =
            if task.relaxed.quantities.numbers.is_empty() { 0 } else { workspace.potential.demand() };
        grown::<Entry>(self.open.len() + MOST_SUCCESSORS)
            + grown::<Knowledge>(self.known.len() + MOST_SUCCESSORS)
            + workspace.registry.demand(task.start.len(), MOST_SUCCESSORS)
            + self.rival.demand(task.start.len())
            + self.cut.demand()
            + potential
            + 28 * rules
            + 24 * facts
    }

    fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, is_late: bool) -> Option<Verdict> {
        // Other solvers leave its lists alone, so it can rest anywhere.
        if is_late {
            return Some(Verdict::Rest);
        }
        let before = task.engine.effort;
        let verdict = self.advance(task, workspace);
        match &mut self.blind_turn {
            Some(left) => *left = left.saturating_sub(task.engine.effort - before),
            None => self.trial.0 += task.engine.effort - before,
        }
        verdict
    }
}

impl Rival {
    fn demand(&self, words: usize) -> usize {
        let lists = grown::<Entry>(self.open.len()) + grown::<Knowledge>(self.known.len());
        if self.known.is_empty() { 0 } else { lists + self.registry.demand(words, 0) }
    }
}

impl AStar {
    fn advance(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) -> Option<Verdict> {
        let bound = workspace.best.bound();
        match self.stage {
            Stage::FindRelevant => {
                workspace.relevance.advance(task).then_some(())?;
                workspace.walker.prepare(task);
                self.cut.forget_prices(task);
                self.stage = Stage::Price;
                if !task.relaxed.quantities.numbers.is_empty() {
                    workspace.potential.begin(task, Purpose::Bound);
                    self.stage = Stage::FindPotential;
                }
            }
            Stage::FindPotential => {
                workspace.potential.advance(task)?;
                self.stage = Stage::Price;
            }
            Stage::Price => {
                if self.cut.prepare(task, &workspace.potential) {
                    self.restart(task, workspace);
                }
            }
            Stage::Choose => {
                self.share_turns(task, workspace);
                return self.choose(task, workspace);
            }
            Stage::Evaluate(id, potential) => {
                let cost = workspace.registry.arrival(id).cost;
                let (sum, landmarks) =
                    self.cut.advance(task, bound.saturating_sub(cost).saturating_add_signed(-potential))?;
                let estimate = if sum == u64::MAX { sum } else { sum.saturating_add_signed(potential) };
                let known = &mut self.known[id as usize];
                (known.estimate, known.landmarks) = (known.estimate.max(estimate), Some(landmarks));
                if cost.saturating_add(estimate) < bound {
                    self.enqueue(id, cost);
                }
                self.stage = Stage::Choose;
            }
            Stage::Expand(id, landmarks, sum) => self.expand(task, workspace, id, landmarks, sum),
        }
        None
    }

    fn restart(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) {
        self.forget_rival(workspace);
        self.cut.forget_landmarks();
        (self.stage, self.evaluations, self.expansions) = (Stage::Choose, 0, 0);
        self.trial = (0, task.tuning.trial_evaluations.max(1).into());
        self.shares.reset(task.relaxed.bodies.len() as usize, 0);
        self.next.assign(task.start);
        self.open_start(task, workspace);
    }

    fn open_start(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) {
        workspace.registry.begin_with_dominance(task, &workspace.relevance.mask);
        self.open.clear();
        self.known.clear();
        self.known.push(Knowledge::default());
        self.enqueue(0, 0);
        task.spend(effort::a_star::START);
    }

    fn swap_lists(&mut self, workspace: &mut Workspace) {
        swap(&mut self.rival.registry, &mut workspace.registry);
        swap(&mut self.rival.open, &mut self.open);
        swap(&mut self.rival.known, &mut self.known);
    }

    fn forget_rival(&mut self, workspace: &mut Workspace) {
        if self.blind_turn.take().is_some() {
            self.swap_lists(workspace);
        }
        self.rival.known.clear();
    }

    /// Each time the evaluations have doubled, it looks at how many states they have kept out, and may give the search
    /// without cuts a turn. That one stops for good at a quarter of the memory cap.
    fn share_turns(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) {
        let (effort, due) = self.trial;
        if self.blind_turn.is_none() && self.evaluations >= due {
            self.trial = (0, 2 * due);
            if 100 * self.expansions
                > u64::from(task.tuning.unpruned_percent) * workspace.registry.len() as u64
            {
                self.blind_turn = Some(effort.saturating_mul(task.tuning.blind_share.into()));
                self.swap_lists(workspace);
                if self.known.is_empty() {
                    self.open_start(task, workspace);
                }
            }
        }
        let is_full = || {
            let lists = grown::<Entry>(self.open.len()) + grown::<Knowledge>(self.known.len());
            lists + workspace.registry.demand(task.start.len(), 0) > workspace.memory_cap / 4
        };
        if self.blind_turn.is_some_and(|left| left == 0 || is_full()) {
            self.blind_turn = None;
            self.swap_lists(workspace);
        }
    }

    fn entry(&self, id: StateId, cost: u64) -> Entry {
        let estimate = self.known[id as usize].estimate;
        let priority =
            cost.saturating_mul(EXACT).saturating_add(estimate.saturating_mul(WEIGHTS[self.weight]));
        Entry { priority, estimate: estimate.min(u32::MAX.into()) as u32, state: Reverse(id) }
    }

    fn enqueue(&mut self, id: StateId, cost: u64) {
        self.open.push(Reverse(self.entry(id, cost)));
    }

    fn choose(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) -> Option<Verdict> {
        let Workspace { registry, relevance, potential, best, .. } = workspace;
        let end = task.slice_end();
        while task.engine.effort < end {
            task.spend(
                effort::a_star::POP + effort::a_star::POP_PER_LEVEL * (self.open.len() + 1).ilog2() as usize,
            );
            let Some(Reverse(entry)) = self.open.pop() else { return Some(Verdict::Proof) };
            let id = entry.state.0;
            let (known, arrival) = (self.known[id as usize], *registry.arrival(id));
            if known.closed || entry != self.entry(id, arrival.cost) {
                continue;
            }
            if arrival.cost.saturating_add(known.estimate) >= best.bound() {
                if WEIGHTS[self.weight] == EXACT && entry.priority < u64::MAX {
                    return Some(Verdict::Proof);
                }
                continue;
            }
            self.state.assign(registry.state(id));
            if known.landmarks.is_none() && self.blind_turn.is_none() {
                self.evaluations += 1;
                let inherited = self.known[arrival.parent as usize].landmarks.unwrap_or_default();
                let used = if id == 0 { None } else { task.relaxed.rule_of(arrival.operator) };
                self.cut.begin(task, &self.state, inherited, used);
                self.stage = Stage::Evaluate(id, potential.estimate(task, &self.state));
                return None;
            }
            self.known[id as usize].closed = true;
            self.expansions += u64::from(self.blind_turn.is_none());
            self.operators.clear();
            task.for_candidates(&self.state, |_, operator| {
                self.operators.extend(relevance.includes(operator).then_some(operator))
            });
            let landmarks = known.landmarks.unwrap_or_default();
            self.stage =
                Stage::Expand(id, landmarks, self.cut.share(task, landmarks, &mut self.shares, true));
            return None;
        }
        None
    }

    fn expand(
        &mut self,
        task: &mut Task<'_>,
        workspace: &mut Workspace,
        parent: StateId,
        landmarks: Landmarks,
        sum: u64,
    ) {
        let Workspace { registry, potential, walker, best, .. } = workspace;
        let (so_far, parent_estimate) = (registry.arrival(parent).cost, self.known[parent as usize].estimate);
        let has_hooks = !task.engine.expressions.calls.is_empty();
        let end = task.slice_end();
        for _ in 0..MOST_SUCCESSORS {
            let Some(operator) = self.operators.pop() else {
                self.cut.share(task, landmarks, &mut self.shares, false);
                self.stage = Stage::Choose;
                return;
            };
            let share = if sum == 0 {
                0
            } else {
                task.relaxed.rule_of(operator).map_or(0, |rule| self.shares[rule as usize])
            };
            let left = sum - u64::from(share);
            let room = best.bound().saturating_sub(so_far);
            let is_too_dear = has_hooks && self.is_too_dear(task, potential, operator, left, room);
            if !is_too_dear && walker.passes::<true>(task, operator, &self.state) {
                let step = walker.advance::<true>(task, operator, &self.state, &mut self.next);
                let estimate = left.saturating_add_signed(potential.estimate(task, &self.next));
                let (cost, estimate) =
                    (so_far + u64::from(step), estimate.max(parent_estimate.saturating_sub(step.into())));
                if cost.saturating_add(estimate) >= best.bound() {
                } else if estimate == 0 && walker.is_goal(task, &self.next) {
                    best.set_plan(true, |path| {
                        registry.trace(parent, path);
                        path.push(operator, step);
                    });
                    if WEIGHTS[self.weight] != EXACT {
                        self.weight += 1;
                        return self.restart(task, workspace);
                    }
                } else {
                    task.spend(effort::a_star::SUCCESSOR);
                    self.arrive(task, registry, Arrival { parent, operator, cost }, estimate);
                }
            }
            if task.engine.effort >= end {
                return;
            }
        }
    }

    /// Whether a step and the rest of a plan cost at least `room`, whatever the game would say of the step. `left` is the
    /// sum of the landmarks that the step leaves.
    fn is_too_dear(
        &mut self,
        task: &mut Task<'_>,
        potential: &Potential,
        operator: OperatorId,
        left: u64,
        room: u64,
    ) -> bool {
        let quote = task.engine.quote(operator, &self.state);
        if !quote.is_pending {
            return false;
        }
        let mut estimate = left;
        if !potential.is_zero() {
            if !task.engine.passes(operator, &self.state) {
                return true;
            }
            task.engine.apply(operator, &self.state, &mut self.next);
            estimate = left.saturating_add_signed(potential.estimate(task, &self.next));
        }
        estimate.saturating_add(quote.least.into()) >= room
    }

    fn arrive(&mut self, task: &mut Task<'_>, registry: &mut Registry, arrival: Arrival, estimate: u64) {
        let (id, is_new) = registry.insert_undominated(task, &self.next, arrival, true);
        if is_new {
            self.known.push(Knowledge::default());
        } else if arrival.cost >= registry.arrival(id).cost {
            return;
        }
        *registry.arrival(id) = arrival;
        let known = &mut self.known[id as usize];
        (known.estimate, known.closed) = (known.estimate.max(estimate), false);
        self.enqueue(id, arrival.cost);
    }
}
