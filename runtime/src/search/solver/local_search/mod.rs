//! Iterated local search on tours.
//!
//! The best plan is folded into a tour, and a descent mends its routes, order and places. Then, again and again, the best
//! tour is spoilt, built up to the goal anew and descended on. That is what finds other means, such as a tool. A tour that
//! costs less is unfolded with every condition checked, and only then becomes the plan.

mod descent;
mod perturb;
mod tour;

use super::{Solver, Verdict};
use crate::effort;
use crate::random::combine;
use crate::search::path::Best;
use crate::search::scratch::{grown, reset, weigh};
use crate::search::task::Task;
use crate::search::tour::{ANYWHERE, Errand, Later, VISIT, append};
use crate::search::workspace::Workspace;
use alloc::vec::Vec;
use bitplan_tables::{Literal, OperatorId};
use descent::Descent;
use perturb::Perturbation;
use tour::Tour;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Stage {
    /// At this step of the plan.
    Fold(usize),
    /// The folded plan is being run as a tour.
    Check,
    Descend,
    /// At this errand.
    Unfold(usize),
    /// The best tour is being run again.
    #[default]
    Restore,
    /// The spoilt tour is being run.
    Salvage,
    Build,
}

#[derive(Debug, Default)]
pub(in crate::search) struct LocalSearch {
    stage: Stage,
    tour: Tour,
    descent: Descent,
    /// The tour that the next perturbation starts from, and its cost.
    incumbent: Vec<Errand>,
    incumbent_cost: u64,
    /// The cost of the plan when it was last folded or written.
    known_cost: u64,
    /// The descent was broken off to show its gains, and is to go on.
    is_interrupted: bool,
    failures: u32,
    perturbation: Perturbation,
    /// A hash of each of the last tours that were built.
    built: [u64; 16],
    /// How many moves the search may have asked the game about.
    most_moves: u32,
}

weigh!(LocalSearch: tour, descent, incumbent, perturbation);

impl Solver for LocalSearch {
    fn applies(task: &Task<'_>, workspace: &Workspace) -> bool {
        let best = &workspace.best;
        let is_suspect = best.path.cost.saturating_mul(100)
            > best.first_estimate.saturating_mul(task.tuning.suspect_percent.into());
        let is_promising = workspace.has_numbers || !task.is_uniform() || is_suspect || !workspace.is_hurried;
        best.is_plan
            && workspace.improves
            && workspace.takes_shortcuts
            && is_promising
            && task.relaxed.actions > 0
    }

    fn begin(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) {
        workspace.walker.prepare(task);
        self.perturbation.begin();
        self.built = [0; _];
        self.most_moves = task.moves_worth_asking(&workspace.best.path.operators);
        self.fold(task, workspace);
    }

    fn demand(&self, task: &Task<'_>, workspace: &Workspace) -> usize {
        let errands = self.incumbent.len().max(workspace.builder.errands.len()) + 2;
        self.tour.demand(task.start.len())
            + 2 * grown::<Errand>(errands)
            + grown::<OperatorId>(workspace.draft.operators.len() + 512)
    }

    fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, is_late: bool) -> Option<Verdict> {
        // An anytime search goes on for as long as it is given, so no path is too much to ask for.
        if workspace.is_exact || !workspace.optimizes {
            task.engine.most_moves = self.most_moves;
        }
        let verdict = if workspace.walker.travel.is_busy() {
            workspace.walker.travel.advance(task);
            None
        } else {
            if workspace.best.bound() < self.known_cost {
                self.fold(task, workspace);
            }
            self.advance(task, workspace, is_late).unwrap_or(None)
        };
        task.engine.most_moves = u32::MAX;
        verdict
    }
}

/// A level with many goals is searched often, and each try of other means takes as much work as the first plan. So a plan
/// that is near its estimate goes without.
fn is_good_enough(task: &Task<'_>, best: &Best) -> bool {
    task.is_one_of_many()
        && best.path.cost.saturating_mul(100)
            <= best.first_estimate.saturating_mul(task.tuning.suspect_percent.into())
}

impl LocalSearch {
    fn fold(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) {
        workspace.guide.additive.lift_bans();
        workspace.walker.begin(task, task.start);
        self.tour.errands.clear();
        self.incumbent.clear();
        self.descent.unsettle();
        (self.known_cost, self.incumbent_cost) = (workspace.best.bound(), u64::MAX);
        (self.stage, self.failures, self.is_interrupted) = (Stage::Fold(0), 0, false);
    }

    /// Starts to run the tour's errands from the start.
    fn rerun(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, stage: Stage) {
        if workspace.walker.travel.is_crowded(task) {
            workspace.walker.travel.forget_rows();
        }
        workspace.walker.begin(task, task.start);
        self.tour.restart(&workspace.walker);
        self.stage = stage;
    }

    fn restore(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) {
        workspace.guide.additive.lift_bans();
        self.tour.errands.clone_from(&self.incumbent);
        self.failures += 1;
        if !workspace.is_hurried && self.failures.is_multiple_of(8) {
            self.descent.unsettle();
        }
        self.rerun(task, workspace, Stage::Restore);
    }

    fn advance(
        &mut self,
        task: &mut Task<'_>,
        workspace: &mut Workspace,
        is_late: bool,
    ) -> Result<Option<Verdict>, Later> {
        let Workspace { walker, builder, guide, best, draft, .. } = workspace;
        match self.stage {
            Stage::Fold(step) => return Ok(self.fold_steps(task, workspace, step)),
            Stage::Restore | Stage::Salvage | Stage::Build if is_late => {
                // Other solvers use the guide and the walker in between.
                self.restore(task, workspace);
                return Ok(Some(Verdict::Rest));
            }
            Stage::Check | Stage::Restore | Stage::Salvage if !self.tour.is_replayed() => {
                self.tour.replay(task, walker)?
            }
            Stage::Check => {
                self.tour.rewind(walker, self.tour.errands.len());
                self.descent.begin();
                self.stage = if walker.reached(task) { Stage::Descend } else { Stage::Salvage };
                self.was_built(workspace.is_hurried);
            }
            Stage::Descend if is_late && self.tour.is_replayed() && self.tour.cost() >= best.bound() => {
                return Ok(Some(Verdict::Rest));
            }
            Stage::Descend => {
                self.is_interrupted = is_late && self.tour.is_replayed();
                if self.is_interrupted || self.descent.advance(task, walker, &mut self.tour)? {
                    self.conclude(task, workspace);
                }
            }
            Stage::Unfold(index) => match self.tour.errands.get(index) {
                Some(errand) if walker.unfold(task, *errand, draft)? => self.stage = Stage::Unfold(index + 1),
                None if draft.cost < best.bound() && task.reached(&walker.state) => {
                    best.set_plan(task.is_ranked(), |path| path.copy_from(draft));
                    self.known_cost = draft.cost;
                    self.keep();
                    if self.is_interrupted {
                        self.stage = Stage::Descend
                    } else {
                        self.stage = Stage::Restore
                    }
                }
                _ => self.restore(task, workspace),
            },
            Stage::Restore => {
                let patience = task.tuning.failures as usize * (self.tour.errands.len() + 2);
                let is_content = self.failures as usize > patience || is_good_enough(task, best);
                if self.tour.errands.is_empty() || workspace.is_hurried && is_content {
                    return Ok(Some(if self.tour.errands.is_empty() {
                        Verdict::Done
                    } else {
                        Verdict::Rest
                    }));
                }
                self.perturbation.apply(task, workspace, &mut self.tour);
                self.stage = Stage::Salvage;
            }
            Stage::Salvage => {
                self.tour.rewind(walker, self.tour.errands.len());
                builder.errands.clear();
                reset(
                    &mut builder.passed,
                    if walker.is_folded() && self.perturbation.keeps_route() { task.start.len() } else { 0 },
                    0,
                );
                for mark in
                    &self.tour.marks[..if builder.passed.is_empty() { 0 } else { self.tour.marks.len() }]
                {
                    task.routes
                        .spots
                        .get(mark.spot)
                        .for_each(|bit| Literal::new(bit, true).set(&mut builder.passed));
                }
                task.spend(effort::local_search::MARK * self.tour.marks.len());
                builder.begin(task, walker, guide, None);
                self.stage = Stage::Build;
            }
            Stage::Build => match if builder.errands.is_empty() && walker.reached(task) {
                Some(true)
            } else {
                builder.advance(task, walker, guide)
            } {
                Some(true) => {
                    guide.additive.lift_bans();
                    let from = self.tour.errands.len().saturating_sub(1);
                    builder.errands.iter().for_each(|errand| append(&mut self.tour.errands, *errand));
                    self.tour.invalidate(from, task.start.len());
                    if self.tour.errands == self.incumbent || self.was_built(workspace.is_hurried) {
                        self.restore(task, workspace)
                    } else {
                        self.stage = Stage::Check
                    }
                }
                None if walker.mark.cost / 3 <= best.bound()
                    && builder.errands.len() <= 4 * best.path.operators.len() + 8 => {}
                _ => self.restore(task, workspace),
            },
        }
        Ok(None)
    }

    fn fold_steps(
        &mut self,
        task: &mut Task<'_>,
        workspace: &mut Workspace,
        first: usize,
    ) -> Option<Verdict> {
        let Workspace { walker, best, .. } = workspace;
        let end = task.slice_end();
        for (step, operator) in best.path.operators.iter().enumerate().skip(first) {
            if task.engine.effort >= end {
                self.stage = Stage::Fold(step);
                return None;
            }
            let Some(errand) = walker.fold(task, *operator) else { return Some(Verdict::Done) };
            append(&mut self.tour.errands, errand);
        }
        if walker.goal_reads_position {
            let spot = task.routes.spot_of(&walker.state).unwrap_or(ANYWHERE);
            self.tour.errands.push(Errand { slot: VISIT, spot, count: 1 });
        }
        workspace.builder.seed = None;
        self.rerun(task, workspace, Stage::Check);
        None
    }

    /// After a descent: unfolds a tour that beats the plan, and otherwise goes on from the better of it and the last.
    fn conclude(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) {
        if self.tour.cost() < workspace.best.bound() {
            workspace.walker.begin(task, task.start);
            workspace.draft.clear();
            self.stage = Stage::Unfold(0);
        } else if self.tour.cost() <= self.incumbent_cost {
            let failures = self.failures + 1;
            self.keep();
            (self.stage, self.failures) = (Stage::Restore, failures);
        } else {
            self.restore(task, workspace);
        }
    }

    /// Whether the tour has been descended on lately. In a hurry, any order of the same errands counts.
    fn was_built(&mut self, is_hurried: bool) -> bool {
        let each = self.tour.errands.iter().zip(1..).map(|(errand, place)| {
            combine(errand.slot.into(), if is_hurried { 0 } else { place }).wrapping_mul(errand.count.into())
        });
        let hash = each.fold(0, u64::wrapping_add);
        core::mem::replace(&mut self.built[(hash >> 60) as usize], hash) == hash
    }

    fn keep(&mut self) {
        self.incumbent.clone_from(&self.tour.errands);
        (self.incumbent_cost, self.failures) = (self.tour.cost(), 0);
    }
}
