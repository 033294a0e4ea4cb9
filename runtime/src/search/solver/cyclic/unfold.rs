//! Turns the folded steps to a goal state into a plan. The engine checks each operator, so a wrong map costs only that plan.

use super::{Aim, Cyclic, Stage, Step, Verdict};
use crate::effort;
use crate::search::folded::Role;
use crate::search::task::Task;
use crate::search::workspace::Workspace;

impl Cyclic {
    pub(super) fn begin_unfolding(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) {
        while let Some(parent @ 1..) = self.chain.last().map(|id| self.registry.arrival(*id).parent) {
            self.chain.push(parent);
        }
        workspace.draft.clear();
        self.real.assign(task.start);
        self.stage = Stage::Unfold;
    }

    /// Adds the next folded step to the draft. After the last, that becomes the plan.
    pub(super) fn unfold(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) -> Option<Verdict> {
        if let Some(id) = self.chain.pop() {
            if self.unfold_step(task, workspace, self.nodes[id as usize].step).is_some() {
                return None;
            }
            self.chain.clear();
        } else if workspace.draft.cost < workspace.best.bound() && task.reached(&self.real) {
            workspace.best.set_plan(true, |path| path.copy_from(&workspace.draft));
            self.lucky_sweep = self.contours.sweeps + 1;
        }
        self.stage = Stage::Choose;
        (self.aim == Aim::First && workspace.best.is_plan).then_some(Verdict::Done)
    }

    fn unfold_step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, step: Step) -> Option<()> {
        if step.is_intent {
            return Some(());
        }
        self.reach.begin(&self.map, &self.real);
        self.state.assign(&self.real);
        self.arrive(task, &mut workspace.walker, step)?;
        let operators = &mut self.way.operators;
        match self.model.recipes.get(step.recipe as usize).map(|recipe| recipe.role) {
            Some(Role::Step(operator)) => operators.resize(operators.len() + step.count as usize, operator),
            Some(_) => {}
            None => operators.extend_from_slice(&self.seed[..step.count as usize]),
        }
        for &operator in &*operators {
            task.spend(effort::walker::UNFOLD_MOVE);
            task.engine.applicable(operator, &self.real).then_some(())?;
            workspace.draft.push(operator, task.engine.cost(operator, &self.real));
            task.engine.advance(operator, &mut self.real, &mut self.writes);
        }
        Some(())
    }
}
