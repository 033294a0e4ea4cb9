//! Looks whether one step is all it takes. In a table of many goals, that is far less work than one estimate.

use super::{Solver, Verdict};
use crate::effort;
use crate::engine::Replay;
use crate::engine::memory::weigh;
use crate::search::task::Task;
use crate::search::workspace::Workspace;
use bitplan_tables::{Literal, OperatorId};

#[derive(Debug, Default)]
pub(in crate::search) struct LastStep {
    replay: Replay,
}

weigh!(LastStep: replay);

impl Solver for LastStep {
    fn applies(task: &Task<'_>, workspace: &Workspace) -> bool {
        !workspace.best.is_plan
            && workspace.takes_shortcuts
            && task.is_one_of_many()
            && !task.is_ranked()
            && !task.engine.has_clock
    }

    fn begin(&mut self, _: &mut Task<'_>, _: &mut Workspace) {}

    fn demand(&self, _: &Task<'_>, _: &Workspace) -> usize {
        0
    }

    fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, _: bool) -> Option<Verdict> {
        let Some((operator, cost)) = self.find(task) else { return Some(Verdict::Done) };
        workspace.best.set_plan(false, |path| {
            path.clear();
            path.push(operator, cost);
        });
        Some(Verdict::Proof)
    }
}

impl LastStep {
    /// A step that reaches the goal, and costs no more than a step that every plan needs.
    fn find(&mut self, task: &mut Task<'_>) -> Option<(OperatorId, u32)> {
        let start = task.start;
        let missing = *task.target.literals.iter().find(|literal| !literal.holds(start))?;
        let best = task.cheapest_achiever(missing, start, &mut |_, _| true);
        let (operator, cost) = best.filter(|(_, cost)| is_least(task, missing, *cost))?;
        task.spend(effort::short_plans::TRY_STEP + start.len());
        self.replay.run(&mut task.engine, start, &[operator])?;
        task.reached(&self.replay.state).then_some((operator, cost))
    }
}

/// Whether no way to get a literal can cost less, in any state.
fn is_least(task: &mut Task<'_>, literal: Literal, cost: u32) -> bool {
    let mut achievers = task.achievers(literal);
    task.spend(effort::short_plans::COMPARE_COST * achievers.len());
    achievers.all(|operator| {
        task.engine.operators.get(operator).price().plain_cost().is_some_and(|other| other >= cost)
    })
}
