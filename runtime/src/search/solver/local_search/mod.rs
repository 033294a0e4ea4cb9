//! Local search on a tour.
//!
//! The best plan is folded into a tour, and a descent mends its routes, order and places. A tour that costs less is unfolded
//! with every condition checked, and only then becomes the plan.

mod descent;
mod tour;

use super::{Solver, Verdict};
use crate::engine::memory::{grown, weigh};
use crate::search::task::Task;
use crate::search::tour::{ANYWHERE, Errand, Later, VISIT, append};
use crate::search::workspace::Workspace;
use bitplan_tables::OperatorId;
use descent::Descent;
use tour::Tour;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Stage {
    /// At this step of the plan.
    Fold(usize),
    /// The folded plan is being run as a tour.
    #[default]
    Check,
    Descend,
    /// At this errand.
    Unfold(usize),
}

#[derive(Debug, Default)]
pub(in crate::search) struct LocalSearch {
    stage: Stage,
    tour: Tour,
    descent: Descent,
    /// How many moves the search may have asked the game about.
    most_moves: u32,
}

weigh!(LocalSearch: tour, descent);

impl Solver for LocalSearch {
    fn applies(task: &Task<'_>, workspace: &Workspace) -> bool {
        let best = &workspace.best;
        let is_promising = workspace.has_numbers
            || !task.is_uniform()
            || best.is_suspect(task.tuning)
            || !workspace.is_hurried;
        best.is_plan
            && !best.is_descended
            && workspace.improves
            && workspace.takes_shortcuts
            && is_promising
            && task.relaxed.actions > 0
    }

    fn begin(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) {
        workspace.walker.prepare(task);
        workspace.walker.begin(task, task.start);
        workspace.best.is_descended = true;
        self.tour.errands.clear();
        self.descent.begin();
        self.most_moves = workspace.moves_worth_asking(task);
        self.stage = Stage::Fold(0);
    }

    fn demand(&self, task: &Task<'_>, workspace: &Workspace) -> usize {
        self.tour.demand(task.start.len()) + grown::<OperatorId>(workspace.draft.operators.len() + 512)
    }

    fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, is_late: bool) -> Option<Verdict> {
        task.engine.most_moves = self.most_moves;
        let is_done = if workspace.walker.travel.is_busy() {
            workspace.walker.travel.advance(task);
            false
        } else {
            self.advance(task, workspace, is_late).unwrap_or(false)
        };
        task.engine.most_moves = u32::MAX;
        is_done.then_some(Verdict::Done)
    }
}

impl LocalSearch {
    /// Does a slice of work, and says whether that was the last.
    fn advance(
        &mut self,
        task: &mut Task<'_>,
        workspace: &mut Workspace,
        is_late: bool,
    ) -> Result<bool, Later> {
        let Workspace { walker, best, draft, .. } = workspace;
        match self.stage {
            Stage::Fold(step) => return Ok(self.fold_steps(task, workspace, step).is_none()),
            Stage::Check if !self.tour.is_replayed() => self.tour.replay(task, walker)?,
            Stage::Check => {
                self.tour.rewind(walker, self.tour.errands.len());
                self.stage = Stage::Descend;
                return Ok(!walker.reached(task));
            }
            Stage::Descend => {
                if is_late && self.tour.is_replayed() || self.descent.advance(task, walker, &mut self.tour)? {
                    walker.begin(task, task.start);
                    draft.clear();
                    self.stage = Stage::Unfold(0);
                    return Ok(self.tour.cost() >= best.bound());
                }
            }
            Stage::Unfold(index) => match self.tour.errands.get(index) {
                Some(errand) if walker.unfold(task, *errand, draft)? => self.stage = Stage::Unfold(index + 1),
                None if draft.cost < best.bound() && task.reached(&walker.state) => {
                    best.set_plan(task.is_ranked(), |path| path.copy_from(draft));
                    best.is_descended = true;
                    return Ok(true);
                }
                _ => return Ok(true),
            },
        }
        Ok(false)
    }

    /// `None` if the plan cannot be folded.
    fn fold_steps(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, first: usize) -> Option<()> {
        let Workspace { walker, best, .. } = workspace;
        let end = task.slice_end();
        for (step, operator) in best.path.operators.iter().enumerate().skip(first) {
            if task.engine.effort >= end {
                self.stage = Stage::Fold(step);
                return Some(());
            }
            append(&mut self.tour.errands, walker.fold(task, *operator)?);
        }
        if walker.goal_reads_position {
            let spot = task.routes.spot_of(&walker.state).unwrap_or(ANYWHERE);
            self.tour.errands.push(Errand { slot: VISIT, spot, count: 1 });
        }
        if walker.travel.is_crowded(task) {
            walker.travel.forget_rows();
        }
        walker.begin(task, task.start);
        self.tour.restart(walker);
        self.stage = Stage::Check;
        Some(())
    }
}
