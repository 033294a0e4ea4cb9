//! Meets the parts of a goal one by one: finds the cheapest way to any state that is nearer to it, and goes on from there.
//!
//! It needs no estimate, so it works where the relaxed task is blind, as when a place is a pair of coordinates. Each of its
//! searches is short, so the work follows the length of the plan. It never takes a part back, and proves nothing by failing.
//!
//! A step that changes what the goal reads and gains nothing is *idle*, such as laying a slab on the wrong square. There are
//! far more states after such steps than before, so the two kinds take turns.

use super::{Solver, Verdict};
use crate::effort;
use crate::engine::Reads;
use crate::engine::memory::{grown, stored, weigh};
use crate::list::List;
use crate::search::path::Path;
use crate::search::registry::{Arrival, Registry, StateId};
use crate::search::task::{Task, agree};
use crate::search::tuning::UNIT;
use crate::search::workspace::Workspace;
use alloc::collections::BinaryHeap;
use bitplan_tables::model::Comparison;
use bitplan_tables::{Field, Node, NodeId, OperatorId, Quantity};
use core::cmp::Reverse;

/// The most states that one step adds.
const MOST_SUCCESSORS: usize = 64;
/// A search may take the portfolio's patience once for each part that is unmet, up to so many times.
const MOST_PATIENCE: u64 = 16;
/// A number that must have this many different values is taken for a place.
const FEWEST_PLACES: usize = 3;

/// How far a state is from the goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    unmet: u64,
    /// By how much the comparisons among those miss.
    gap: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    cost: u64,
    /// Ties go to the operators after the one that the last way began with, since those before it have had their use.
    turn: u32,
    state: StateId,
}

stored!(Entry = 16);

#[derive(Debug, Default)]
pub(in crate::search) struct Serialization {
    /// Greedy search is resting, and keeps its states in the workspace.
    registry: Registry,
    /// The states that were reached without an idle step, and the others.
    open: [BinaryHeap<Reverse<Entry>>; 2],
    is_idle_turn: bool,
    /// The state being expanded, and its operators that are yet to be tried.
    parent: StateId,
    operators: List<OperatorId>,
    /// Parts such as `x == 0` are left for the end, since the way to any other may undo them.
    defers: bool,
    /// The bits that the parts which count read.
    watched: List<u64>,
    /// The plan so far, and how far that leaves to go. `None` until the first search has begun.
    plan: Path,
    distance: Option<Distance>,
    /// The effort that the present search has taken.
    effort: u64,
    has_rested: bool,
    way: Path,
    state: List<u64>,
    next: List<u64>,
}

weigh!(Serialization: registry, open, operators, watched, plan, way, state, next);

impl Solver for Serialization {
    /// Tours know nothing of a place that is a number, so there it also tries to beat a plan.
    fn applies(task: &Task<'_>, workspace: &Workspace) -> bool {
        workspace.has_numbers
            && workspace.takes_shortcuts
            && !workspace.has_serialized
            && (!workspace.best.is_plan || workspace.improves && has_number_for_place(task))
    }

    fn begin(&mut self, task: &mut Task<'_>, _: &mut Workspace) {
        self.registry.clear();
        self.open.iter_mut().for_each(BinaryHeap::clear);
        self.plan.clear();
        self.way.clear();
        self.distance = None;
        self.has_rested = false;
        self.effort = 0;
        self.next.assign(task.start);
    }

    fn demand(&self, task: &Task<'_>, _: &Workspace) -> usize {
        let open = self.open.iter().map(|open| grown::<Entry>(open.len() + MOST_SUCCESSORS));
        open.sum::<usize>()
            + self.registry.demand(task.start.len(), MOST_SUCCESSORS)
            + 3 * grown::<OperatorId>(self.plan.operators.len() + self.registry.len())
            + grown::<OperatorId>(task.engine.operators.count() as usize)
    }

    fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, _: bool) -> Option<Verdict> {
        let before = task.engine.effort;
        let verdict = self.advance(task, workspace);
        self.effort += task.engine.effort - before;
        workspace.has_serialized = verdict == Some(Verdict::Done);
        verdict
    }
}

impl Serialization {
    fn advance(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) -> Option<Verdict> {
        let patience = u64::from(task.tuning.patience) * UNIT;
        if workspace.best.is_plan && (self.effort >= patience || self.plan.cost >= workspace.best.bound()) {
            return Some(Verdict::Done);
        }
        let Some(distance) = self.distance else {
            // With one step to go, it would be a blind search for the whole goal.
            if self.effort == 0 && measure(task, task.start, false) <= (Distance { unmet: 1, gap: 1 }) {
                return Some(Verdict::Done);
            }
            workspace.relevance.advance(task).then_some(())?;
            workspace.walker.prepare(task);
            return self.begin_stage(task, workspace, true);
        };
        // Greedy search gets a turn as soon as one part proves hard.
        if !workspace.best.is_plan && !self.has_rested && self.effort >= u64::from(task.tuning.glance) * UNIT
        {
            self.has_rested = true;
            return Some(Verdict::Rest);
        }
        let is_spent = self.effort >= patience * distance.unmet.min(MOST_PATIENCE);
        if is_spent || self.operators.is_empty() && !self.choose(task, workspace) {
            return Some(Verdict::Done);
        }
        match self.expand(task, workspace, distance)? {
            Distance { unmet: 0, .. } => self.begin_stage(task, workspace, false),
            nearer => {
                self.restart(task, workspace, nearer);
                None
            }
        }
    }

    /// Turns to the parts that are left in `next`, or ends if there are none.
    fn begin_stage(
        &mut self,
        task: &mut Task<'_>,
        workspace: &mut Workspace,
        defers: bool,
    ) -> Option<Verdict> {
        let distance = measure(task, &self.next, defers);
        if distance.unmet == 0 && defers {
            return self.begin_stage(task, workspace, false);
        }
        if distance.unmet == 0 {
            if self.plan.cost < workspace.best.bound() && task.reached(&self.next) {
                workspace.best.set_plan(true, |path| path.copy_from(&self.plan));
            }
            return Some(Verdict::Done);
        }
        self.defers = defers;
        self.watched.reset(task.start.len(), 0);
        let target = task.target;
        Reads(&mut task.engine, &mut self.watched).target(target);
        if defers {
            for_parts(task, target.condition, &mut |task, part| {
                if let Some(field) = pinned_field(task, part) {
                    self.watched[field.word()] &= !field.mask();
                }
            });
        }
        self.restart(task, workspace, distance);
        None
    }

    /// Begins a search from `next`.
    fn restart(&mut self, task: &mut Task<'_>, workspace: &Workspace, distance: Distance) {
        self.registry.begin(&self.next, &workspace.relevance.mask);
        self.open.iter_mut().for_each(BinaryHeap::clear);
        self.open[0].push(Reverse(Entry { cost: 0, turn: 0, state: 0 }));
        self.operators.clear();
        self.is_idle_turn = true;
        self.distance = Some(distance);
        self.effort = 0;
        task.spend(effort::serialization::RESTART);
    }

    /// Takes up the next state, and says whether there is one.
    fn choose(&mut self, task: &mut Task<'_>, workspace: &Workspace) -> bool {
        task.spend(effort::serialization::POP);
        if !self.open[usize::from(!self.is_idle_turn)].is_empty() {
            self.is_idle_turn = !self.is_idle_turn;
        }
        let Some(Reverse(entry)) = self.open[usize::from(self.is_idle_turn)].pop() else { return false };
        if entry.cost == self.registry.arrival(entry.state).cost {
            self.parent = entry.state;
            self.state.assign(self.registry.state(entry.state));
            task.for_candidates(&self.state, |_, operator| {
                self.operators.extend(workspace.relevance.includes(operator).then_some(operator))
            });
        }
        true
    }

    /// Tries some operators. If one leads nearer to the goal, the way joins the plan, and `next` is its end.
    fn expand(
        &mut self,
        task: &mut Task<'_>,
        workspace: &mut Workspace,
        distance: Distance,
    ) -> Option<Distance> {
        let (walker, parent, end) = (&mut workspace.walker, self.parent, task.slice_end());
        let so_far = self.registry.arrival(parent).cost;
        let last = self.way.operators.first().map_or(0, |operator| operator.0);
        for _ in 0..MOST_SUCCESSORS {
            let operator = self.operators.pop()?;
            if walker.passes::<true>(task, operator, &self.state) {
                let cost =
                    so_far + u64::from(walker.advance::<true>(task, operator, &self.state, &mut self.next));
                let arrival = Arrival { parent, operator, cost };
                let (state, is_new) = self.registry.insert(&self.next, arrival);
                let is_watched = !agree(&self.state, &self.next, &self.watched);
                task.spend(effort::serialization::SUCCESSOR);
                if is_new && is_watched {
                    let after = measure(task, &self.next, self.defers);
                    if after < distance {
                        self.registry.trace(state, &mut self.way);
                        self.extend_plan(task);
                        return Some(after);
                    }
                }
                if is_new || cost < self.registry.arrival(state).cost {
                    *self.registry.arrival(state) = arrival;
                    let entry = Entry { cost, turn: operator.0.wrapping_sub(last), state };
                    self.open[usize::from(self.is_idle_turn || is_watched)].push(Reverse(entry));
                }
            }
            if task.engine.effort >= end {
                break;
            }
        }
        None
    }

    /// Takes the way for real. States on it may have been reached anew since, so only that tells its cost and its end.
    fn extend_plan(&mut self, task: &mut Task<'_>) {
        self.next.assign(self.registry.state(0));
        for &operator in &self.way.operators {
            core::mem::swap(&mut self.state, &mut self.next);
            self.plan.push(operator, task.engine.cost(operator, &self.state));
            task.engine.apply(operator, &self.state, &mut self.next);
            task.spend(effort::serialization::SUCCESSOR);
        }
    }
}

/// With `defers`, parts such as `x == 0` do not count.
fn measure(task: &mut Task<'_>, state: &[u64], defers: bool) -> Distance {
    let target = task.target;
    let unmet = target.literals.iter().filter(|literal| !literal.holds(state)).count() as u64;
    let mut distance = Distance { unmet, gap: 0 };
    task.spend(effort::serialization::PART * (target.literals.len() + target.bounds.len()));
    for bound in &target.bounds {
        let value = task.engine.expressions.field(bound.field).get(state);
        if !bound.holds(value) {
            distance.add(value.abs_diff(bound.value));
        }
    }
    for test in &target.tests {
        let value = task.engine.integer(test.node, state);
        if !test.comparison.holds(value, test.value) {
            distance.add(value.abs_diff(test.value));
        }
    }
    for_parts(task, target.condition, &mut |task, part| match task.engine.expressions.node(part) {
        _ if defers && pinned_field(task, part).is_some() => {}
        Node::Compare(comparison, a, b) => {
            let (a, b) = (task.engine.integer(a, state), task.engine.integer(b, state));
            if !comparison.holds(a, b) {
                distance.add(a.abs_diff(b));
            }
        }
        // Any other condition holds or does not.
        _ => distance.unmet += u64::from(!task.engine.test(part, state)),
    });
    distance
}

impl Distance {
    fn add(&mut self, gap: u64) {
        self.unmet += 1;
        self.gap = self.gap.saturating_add(gap);
    }
}

fn for_parts(task: &mut Task<'_>, condition: NodeId, visit: &mut dyn FnMut(&mut Task<'_>, NodeId)) {
    match task.engine.expressions.node(condition) {
        Node::And(list) => {
            task.engine.expressions.children.get(list).for_each(|part| for_parts(task, part, visit))
        }
        _ => visit(task, condition),
    }
}

/// The field of a condition such as `x == 0`.
fn pinned_field(task: &Task<'_>, condition: NodeId) -> Option<Field> {
    let expressions = &task.engine.expressions;
    let Node::Compare(Comparison::Equal, a, b) = expressions.node(condition) else { return None };
    let (Node::Field(field), Node::Integer(_)) = (expressions.node(a), expressions.node(b)) else {
        return None;
    };
    Some(expressions.field(field))
}

/// Whether some number must have each of several values, for one thing or another.
fn has_number_for_place(task: &Task<'_>) -> bool {
    let quantities = &task.relaxed.quantities;
    (0..quantities.numbers.len()).any(|number| {
        let thresholds = quantities.thresholds_of(Quantity::new(number, false));
        thresholds.len() >= FEWEST_PLACES
            && thresholds.filter(|index| quantities.threshold(*index).is_exact).count() >= FEWEST_PLACES
    })
}
