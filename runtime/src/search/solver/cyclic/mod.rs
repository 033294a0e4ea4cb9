//! Cyclic best-first search (Kao, Sewell and Jacobson, 2009) over folded steps: what weighs one way to do things against another.
//!
//! States are sorted into contours by how far they have come. A *sweep* goes from the first contour to the last, and expands the
//! best state of each. So a state that has built the drill competes only with others that are about as far on, and k sweeps are
//! much like a beam of width k. The plan in hand gives each contour its first state.
//!
//! An upgrade may be many steps away, none of which gains anything: to buy a sword, first hunt and skin two wolves. So it is also a
//! step to *intend* one. The states that follow have the upgrade in a last word, and are estimated as plans that make it first.
//!
//! A state is evaluated only when its turn comes. Until then it is ranked by what its step has gained elsewhere in this search.

mod branch;
mod contours;
mod unfold;

use super::{Solver, Verdict};
use crate::effort;
use crate::engine::Write;
use crate::engine::memory::{grown, stored, weigh};
use crate::list::List;
use crate::search::folded::{Estimator, Map, Model, NONE, Reach};
use crate::search::path::Path;
use crate::search::registry::{Registry, StateId};
use crate::search::task::Task;
use crate::search::tour::MOST_USES;
use crate::search::tuning::UNIT;
use crate::search::workspace::Workspace;
use bitplan_tables::OperatorId;
use branch::Candidate;
use contours::Contours;

/// A folded step. Without a recipe, it is the first `count` operators of the plan that the search began with.
#[derive(Clone, Copy, Debug, Default)]
struct Step {
    recipe: u32,
    count: u32,
    /// The recipe is an upgrade that is to be made next.
    is_intent: bool,
}

impl Step {
    /// Its place among the gains.
    fn kind(self, model: &Model) -> usize {
        2 * model.recipes[self.recipe as usize].family as usize + usize::from(self.is_intent)
    }
}

#[derive(Clone, Copy, Debug)]
struct Node {
    step: Step,
    status: Status,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Status {
    /// With what its estimate would be if its step had gained nothing.
    Guessed(f32),
    Evaluated,
    Expanded,
}

stored!(Node = 20);

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    #[default]
    Read,
    /// After so many operators of the plan in hand, which cost so much.
    Seed(usize, u64),
    Choose,
    /// With its estimate.
    Expand(StateId, f32),
    Unfold,
}

/// Which plan it is after.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Aim {
    /// It ends with its first plan, which gets its descent and then seeds a new search.
    #[default]
    First,
    /// A cheaper plan, until this effort at the latest.
    Fast(u64),
    Best,
}

#[derive(Debug, Default)]
pub(in crate::search) struct Cyclic {
    aim: Aim,
    /// How many moves the search may have asked the game about.
    most_moves: u32,
    stage: Stage,
    model: Model,
    map: Map,
    estimator: Estimator,
    reach: Reach,
    registry: Registry,
    nodes: List<Node>,
    contours: Contours,
    /// For each family of recipes, how much one use or the intent has lately taken off the estimate. NaN until it has been tried.
    gains: List<f32>,
    /// How many states in a row have been evaluated and put back.
    deferrals: u32,
    /// How many sweeps it took to find the last plan, or the last state that looked clearly better than any in its contour.
    lucky_sweep: u32,
    /// The plan that it began with.
    seed: List<OperatorId>,
    candidates: List<Candidate>,
    /// A goal state that is yet to be unfolded, and then the states on the way to it, last first.
    chain: List<StateId>,
    /// The state after a step, the way that it takes, and while unfolding the state as the engine has it.
    state: List<u64>,
    way: Path,
    real: List<u64>,
    writes: List<Write>,
}

weigh!(Cyclic: model, map, estimator, reach, registry, nodes, contours, gains, seed, candidates, chain, state, way, real, writes);

impl Solver for Cyclic {
    fn applies(task: &Task<'_>, workspace: &Workspace) -> bool {
        let is_promising = workspace.suits_tours(task) && allowance(task, workspace) > 0;
        workspace.takes_shortcuts && workspace.improves && (is_promising || !workspace.is_hurried)
    }

    fn begin(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) {
        self.stage = Stage::Read;
        self.model.clear();
        self.map.clear();
        self.registry.clear();
        self.contours.clear();
        self.nodes.clear();
        self.chain.clear();
        self.deferrals = 0;
        self.lucky_sweep = 0;
        self.most_moves = workspace.moves_worth_asking(task);
        self.aim = match (workspace.best.is_plan, workspace.is_hurried) {
            (false, _) => Aim::First,
            (true, true) => Aim::Fast(task.engine.effort + allowance(task, workspace)),
            (true, false) => Aim::Best,
        };
    }

    fn demand(&self, task: &Task<'_>, workspace: &Workspace) -> usize {
        let children = 2 * task.tuning.branches as usize + 2;
        let steps = workspace.best.path.operators.len().max(workspace.draft.operators.len());
        self.model.demand(task)
            + self.map.demand(task)
            + self.registry.demand(task.start.len() + 1, children)
            + self.contours.demand(children)
            + grown::<Node>(self.nodes.len() + children)
            + grown::<StateId>(self.nodes.len())
            + grown::<Candidate>(2 * self.model.recipes.len())
            + 4 * grown::<OperatorId>(steps + MOST_USES as usize + self.map.places.len())
    }

    fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, is_late: bool) -> Option<Verdict> {
        if matches!(self.stage, Stage::Read | Stage::Choose) && self.chain.is_empty() {
            match self.aim {
                // Another solver has found one while this has rested.
                Aim::First if workspace.best.is_plan => self.begin(task, workspace),
                Aim::Fast(deadline) if task.engine.effort >= deadline || self.has_swept_enough(task) => {
                    return Some(Verdict::Done);
                }
                _ if self.map.is_cut_short => return Some(Verdict::Done),
                _ if is_late => return Some(Verdict::Rest),
                _ => {}
            }
        }
        task.engine.most_moves = self.most_moves;
        let verdict = self.advance(task, workspace);
        task.engine.most_moves = u32::MAX;
        verdict
    }
}

/// The effort that a fast plan may be improved for. The longer it is, the more there is to choose.
fn allowance(task: &Task<'_>, workspace: &Workspace) -> u64 {
    let (best, tuning) = (&workspace.best, task.tuning);
    let operators = &best.path.operators;
    let errands = operators.iter().filter(|operator| !task.routes.is_edge(**operator)).count();
    let asks_for_paths = task.routes.is_priced != 0 && !task.engine.expressions.calls.is_empty();
    // One character who only walks, with no number to mind, has few choices that the local search does not make.
    let is_plain = !workspace.has_numbers && task.routes.is_sole != 0 && task.routes.has_effects == 0;
    // There, and in a level with many goals, which is searched often, a plan that is near its estimate is left as it is.
    let is_frugal = is_plain || task.is_one_of_many();
    if errands < 2 || asks_for_paths && errands == operators.len() || is_frugal && !best.is_suspect(tuning) {
        return 0;
    }
    let units = (operators.len() as u64).saturating_pow(2).saturating_mul(tuning.choice_units.into());
    let left = (u64::from(tuning.most_choice_units) * UNIT).saturating_sub(task.engine.effort);
    let allowance = units.saturating_mul(UNIT).min(left);
    // In a large level, a short plan does not pay for reading the operators.
    let reading = u64::from(task.engine.operators.count()) * effort::folded::MOVE as u64;
    if allowance >= 2 * reading { allowance } else { 0 }
}

impl Cyclic {
    /// Each sign of a cheaper plan earns a fast search more sweeps.
    fn has_swept_enough(&self, task: &Task<'_>) -> bool {
        self.contours.sweeps >= task.tuning.cyclic_sweeps + self.lucky_sweep
    }

    /// Whether it can look for a first plan.
    pub(in crate::search) fn seeks(task: &Task<'_>, workspace: &Workspace) -> bool {
        !workspace.best.is_plan && workspace.takes_shortcuts && workspace.suits_tours(task)
    }

    fn advance(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) -> Option<Verdict> {
        match self.stage {
            Stage::Read => {
                workspace.walker.prepare(task);
                if self.model.advance(task, &mut self.map) && self.start(task, workspace).is_none() {
                    return Some(Verdict::Done);
                }
            }
            Stage::Seed(done, cost) => self.sow(task, workspace, done, cost),
            Stage::Choose if !self.chain.is_empty() => self.begin_unfolding(task, workspace),
            Stage::Choose => return self.choose(task, workspace),
            Stage::Expand(id, estimate) => self.expand(task, workspace, id, estimate),
            Stage::Unfold => return self.unfold(task, workspace),
        }
        None
    }

    fn start(&mut self, task: &mut Task<'_>, workspace: &Workspace) -> Option<()> {
        let best = &workspace.best;
        let estimate = self.estimator.begin(
            task,
            &mut self.model,
            &mut self.map,
            best.is_plan.then_some(best.path.cost),
        )?;
        self.contours.begin(self.estimator.folded_steps(), !best.is_plan);
        self.state.assign(task.start);
        self.state.push(NONE.into());
        self.real.reset(self.state.len(), u64::MAX);
        self.registry.begin(&self.state, &self.real);
        self.gains.reset(2 * self.model.recipes.len(), f32::NAN);
        self.nodes.push(Node { step: Step::default(), status: Status::Evaluated });
        self.contours.push(task, 0, 0, estimate);
        self.seed.assign(if best.is_plan { &best.path.operators } else { &[] });
        self.stage = Stage::Seed(0, 0);
        Some(())
    }

    /// Adds the state after the next errand of the plan in hand.
    fn sow(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, done: usize, cost: u64) {
        let [operator, next, ..] = self.seed[done..] else {
            self.stage = Stage::Choose;
            return;
        };
        let walker = &mut workspace.walker;
        let slot = walker.slot(task, operator);
        let cost = cost + u64::from(walker.decoder.cost(&mut task.engine, slot, &self.state));
        walker.decoder.apply(&mut task.engine, slot, &mut self.state, 1);
        self.stage = Stage::Seed(done + 1, cost);
        if self.map.is_move(operator) || operator == next {
            return;
        }
        let step = Step { recipe: NONE, count: done as u32 + 1, is_intent: false };
        if let Some(id) = self.register(task, 0, cost, Node { step, status: Status::Evaluated })
            && let Some(estimate) =
                self.estimator.evaluate(task, &mut self.model, &mut self.map, &self.state, NONE)
        {
            self.contours.push(task, id, cost, estimate);
            self.contours.note_total(cost, estimate);
        }
    }

    /// Evaluates the next state. It is expanded, unless it proves worse than its rank has promised.
    fn choose(&mut self, task: &mut Task<'_>, workspace: &Workspace) -> Option<Verdict> {
        task.spend(effort::folded::CHOOSE);
        let Some((id, contour)) = self.contours.pop(task) else {
            return self.contours.is_empty().then_some(Verdict::Done);
        };
        let (node, cost, bound) =
            (self.nodes[id as usize], self.registry.arrival(id).cost, workspace.best.bound());
        if node.status == Status::Expanded || cost >= bound {
            return None;
        }
        self.nodes[id as usize].status = Status::Evaluated;
        let state = self.registry.state(id);
        let estimate = self.estimator.evaluate(
            task,
            &mut self.model,
            &mut self.map,
            state,
            state[task.start.len()] as u32,
        )?;
        if let Status::Guessed(base) = node.status {
            let gain = &mut self.gains[node.step.kind(&self.model)];
            let seen = (base - estimate) / node.step.count.max(1) as f32;
            *gain = if gain.is_nan() { seen } else { (*gain + seen) / 2.0 };
        }
        if cost as f32 + self.estimator.least_likely(estimate, bound) >= bound as f32 {
            return None;
        }
        let is_guess = node.status != Status::Evaluated;
        if is_guess
            && self.deferrals < task.tuning.deferrals
            && self.contours.is_outranked(task, contour, cost, estimate)
        {
            self.deferrals += 1;
            self.contours.push(task, id, cost, estimate);
            return None;
        }
        self.deferrals = 0;
        self.contours.note_expansion(contour, self.nodes.len() as StateId);
        if self.contours.note_total(cost, estimate) {
            self.lucky_sweep = self.contours.sweeps + 1;
        }
        self.stage = Stage::Expand(id, estimate);
        None
    }
}
