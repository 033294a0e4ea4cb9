//! Finds a first plan as a tour, and unfolds it as it grows.

use super::{Solver, Verdict};
use crate::engine::memory::{grown, weigh};
use crate::list::List;
use crate::search::task::Task;
use crate::search::tour::{Errand, MOST_USES, Mark, Walker};
use crate::search::workspace::Workspace;
use bitplan_tables::OperatorId;

#[derive(Debug, Default)]
pub(in crate::search) struct Construction {
    /// How many errands are in the draft, and the real state after them.
    unfolded: usize,
    state: List<u64>,
    mark: Mark,
    /// What the builder has come to, once it has.
    outcome: Option<bool>,
}

weigh!(Construction: state);

impl Solver for Construction {
    fn applies(task: &Task<'_>, workspace: &Workspace) -> bool {
        !workspace.best.is_plan && workspace.takes_shortcuts && workspace.suits_tours(task)
    }

    fn begin(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) {
        workspace.draft_origin();
        let Workspace { walker, builder, guide, origin, registry, .. } = workspace;
        walker.prepare(task);
        if walker.travel.is_crowded(task) {
            walker.travel.forget_rows();
        }
        self.state.assign(origin.state(task, registry));
        self.outcome = (!walker.begin(task, &self.state)).then_some(false);
        self.unfolded = 0;
        self.mark = walker.mark;
        builder.errands.clear();
        builder.begin(task, walker, guide, origin.estimate.take());
    }

    fn demand(&self, task: &Task<'_>, workspace: &Workspace) -> usize {
        let steps = workspace.draft.operators.len() + MOST_USES as usize + task.routes.spots.len() as usize;
        2 * grown::<OperatorId>(steps) + grown::<Errand>(workspace.builder.errands.len() + 2)
    }

    fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, _: bool) -> Option<Verdict> {
        let Workspace { walker, builder, guide, draft, best, .. } = workspace;
        if walker.travel.is_busy() {
            walker.travel.advance(task);
        } else if let Some(&errand) = builder.errands.get(self.unfolded) {
            // The walker leaves its imagined state for the real one, and comes back.
            let mut swap = |walker: &mut Walker| {
                core::mem::swap(&mut walker.state, &mut self.state);
                core::mem::swap(&mut walker.mark, &mut self.mark);
            };
            swap(walker);
            let is_valid = walker.unfold(task, errand, draft);
            swap(walker);
            if !is_valid.ok()? {
                return Some(Verdict::Done);
            }
            self.unfolded += 1;
        } else if let Some(is_found) = self.outcome {
            if is_found && task.reached(&self.state) {
                best.set_plan(task.is_ranked(), |path| path.copy_from(draft));
            }
            return Some(Verdict::Done);
        } else {
            if let Some(estimate) = builder.estimate.take() {
                best.offer_partial(estimate, |path| path.copy_from(draft));
            }
            self.outcome = builder.advance(task, walker, guide);
        }
        None
    }
}
