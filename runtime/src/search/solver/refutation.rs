//! Two quick proofs that there is no plan.

use super::{Solver, Verdict};
use crate::engine::memory::weigh;
use crate::search::heuristic::Purpose;
use crate::search::task::Task;
use crate::search::workspace::{Origin, Workspace};

/// Evaluates the start, which refutes the goal if not even the task without deletes has a plan.
#[derive(Debug, Default)]
pub(in crate::search) struct Relaxation;

weigh!(Relaxation:);

impl Solver for Relaxation {
    fn applies(_: &Task<'_>, workspace: &Workspace) -> bool {
        !workspace.best.is_plan
    }

    fn begin(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) {
        workspace.guide.additive.prepare(task);
        workspace.guide.begin(task, task.start);
    }

    fn demand(&self, _: &Task<'_>, _: &Workspace) -> usize {
        0
    }

    fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, _: bool) -> Option<Verdict> {
        let Some(estimate) = workspace.guide.advance(task)? else { return Some(Verdict::Proof) };
        workspace.best.offer_partial(estimate, |_| {});
        workspace.best.first_estimate = estimate;
        workspace.has_numbers = workspace.guide.plan.has_numbers();
        workspace.origin = Origin { state: None, estimate: Some(estimate) };
        Some(Verdict::Done)
    }
}

/// Looks for a total that no action raises, and that the goal needs more of than there is.
#[derive(Debug, Default)]
pub(in crate::search) struct Shortage;

weigh!(Shortage:);

impl Solver for Shortage {
    fn applies(task: &Task<'_>, workspace: &Workspace) -> bool {
        !workspace.best.is_plan && !task.relaxed.quantities.numbers.is_empty()
    }

    fn begin(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) {
        workspace.potential.begin(task, Purpose::Refute);
    }

    fn demand(&self, _: &Task<'_>, workspace: &Workspace) -> usize {
        workspace.potential.demand()
    }

    fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, _: bool) -> Option<Verdict> {
        Some(if workspace.potential.advance(task)? { Verdict::Proof } else { Verdict::Done })
    }
}
