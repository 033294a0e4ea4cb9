//! Lookahead: run the relaxed plan for real, and draw a new one where it gets stuck (after Vidal's YAHSP).
//!
//! Most game tasks without numbers end within a few rounds of this. It keeps no lists, so it proves nothing by failing.
//! It cannot go round in circles: a round tries each of its steps once, and a new round needs a lower estimate soon.

mod order;
mod steps;
mod walk;

use super::{Solver, Verdict};
use crate::engine::memory::{grown, weigh};
use crate::list::List;
use crate::search::path::Path;
use crate::search::task::Task;
use crate::search::workspace::Workspace;
use bitplan_tables::{OperatorId, TRUE};
use order::Order;
use steps::{MOST_STEPS, Steps};
use walk::Walk;

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    #[default]
    Evaluate,
    /// The state has this estimate.
    Draw(u64),
    Arrange,
    /// At this place in the order.
    Walk(usize),
}

#[derive(Debug, Default)]
pub(in crate::search) struct Lookahead {
    stage: Stage,
    steps: Steps,
    order: Order,
    walk: Walk,
    least_estimate: u64,
    is_first_round: bool,
    /// The states in which rounds have begun since the estimate last fell.
    stale: List<u64>,
}

weigh!(Lookahead: steps, order, walk, stale);

impl Solver for Lookahead {
    fn applies(_: &Task<'_>, workspace: &Workspace) -> bool {
        !workspace.best.is_plan && workspace.takes_shortcuts && !workspace.has_numbers
    }

    fn begin(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) {
        workspace.draft_origin();
        self.walk.begin(workspace.origin.state(task, &workspace.registry));
        self.stale.clear();
        self.is_first_round = workspace.draft.operators.is_empty();
        self.least_estimate = u64::MAX;
        self.stage = workspace.origin.estimate.take().map_or(Stage::Evaluate, Stage::Draw);
        if let Stage::Evaluate = self.stage {
            workspace.guide.begin(task, &self.walk.replay.state);
        }
    }

    fn demand(&self, _: &Task<'_>, workspace: &Workspace) -> usize {
        2 * grown::<OperatorId>(workspace.draft.operators.len() + 2 * MOST_STEPS)
    }

    fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, _: bool) -> Option<Verdict> {
        let Workspace { guide, draft, best, .. } = workspace;
        match self.stage {
            Stage::Evaluate => match guide.advance(task)? {
                Some(estimate) => self.stage = Stage::Draw(estimate),
                None => return Some(Verdict::Done),
            },
            Stage::Draw(estimate) => {
                best.offer_partial(estimate, |path| path.copy_from(draft));
                if !self.is_getting_on(task, estimate) {
                    return Some(Verdict::Done);
                }
                self.steps.draw(task, &guide.additive);
                self.stage = Stage::Arrange;
            }
            Stage::Arrange => {
                self.order.arrange(task, &self.steps);
                self.stage = Stage::Walk(0);
            }
            Stage::Walk(mut place) => {
                let end = task.slice_end();
                while let Some(step) =
                    self.order.sequence.get(place).map(|step| &self.steps.list[usize::from(*step)])
                {
                    place = if self.walk.attempt(task, step, self.steps.leaves(step), draft) {
                        place + 1
                    } else {
                        usize::MAX
                    };
                    if task.engine.effort >= end {
                        self.stage = Stage::Walk(place);
                        return None;
                    }
                }
                self.walk.finish(task, draft);
                if task.reached(&self.walk.replay.state) {
                    best.set_plan(!self.is_tight(task, draft), |path| path.copy_from(draft));
                    return Some(Verdict::Done);
                }
                if self
                    .stale
                    .chunks(self.walk.replay.state.len())
                    .any(|state| state == *self.walk.replay.state)
                {
                    return Some(Verdict::Done);
                }
                self.is_first_round = false;
                guide.begin(task, &self.walk.replay.state);
                self.stage = Stage::Evaluate;
            }
        }
        None
    }
}

impl Lookahead {
    /// Whether a plan is just the first relaxed plan, each of whose steps gives something that no other does. Then none is needless.
    ///
    /// One operator might still do the work of two. That is worth a look only in a short plan, where a step is a large share.
    fn is_tight(&self, task: &Task<'_>, plan: &Path) -> bool {
        self.is_first_round
            && plan.cost <= self.least_estimate
            && plan.operators.len() > 2 * task.tuning.replaced_steps as usize
            && task.is_uniform()
            && !task.is_ranked()
            && task.target.condition == TRUE
            && plan.operators.iter().all(|operator| self.steps.serves_one(task, *operator))
    }

    fn is_getting_on(&mut self, task: &Task<'_>, estimate: u64) -> bool {
        if estimate < self.least_estimate {
            self.least_estimate = estimate;
            self.stale.clear();
        }
        self.stale.extend_from_slice(&self.walk.replay.state);
        self.stale.len() <= task.tuning.lookahead_rounds as usize * self.walk.replay.state.len()
    }
}
