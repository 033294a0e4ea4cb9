//! Goes straight to the nearest place where one step reaches the goal. In a table of many goals, that is far less work than
//! one estimate.
//!
//! Every plan has such a step and the way to it. So a plan that costs little more than those two is not improved on.

use super::{Solver, Verdict};
use crate::effort;
use crate::engine::memory::{grown, weigh};
use crate::list::List;
use crate::search::task::Task;
use crate::search::tour::{Errand, FAR, Later, Walker};
use crate::search::workspace::Workspace;
use bitplan_tables::OperatorId;

#[derive(Debug, Default)]
pub(in crate::search) struct Beeline {
    /// The steps that give a missing literal of the goal.
    last_steps: List<OperatorId>,
}

weigh!(Beeline: last_steps);

impl Solver for Beeline {
    fn applies(task: &Task<'_>, workspace: &Workspace) -> bool {
        !workspace.best.is_plan
            && workspace.takes_shortcuts
            && !workspace.optimizes
            && task.is_one_of_many()
            && !task.is_ranked()
            && !task.engine.has_clock
    }

    fn begin(&mut self, task: &mut Task<'_>, _: &mut Workspace) {
        let missing = task.target.literals.iter().find(|literal| !literal.holds(task.start));
        let achievers = missing.map(|literal| task.achievers(*literal));
        task.list_live(achievers.into_iter().flatten(), &mut self.last_steps);
    }

    fn demand(&self, task: &Task<'_>, _: &Workspace) -> usize {
        2 * grown::<OperatorId>(task.routes.spots.len() as usize + 2)
            + grown::<OperatorId>(self.last_steps.len())
    }

    fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, _: bool) -> Option<Verdict> {
        if workspace.walker.is_prepared && workspace.walker.travel.is_busy() {
            workspace.walker.travel.advance(task);
            return None;
        }
        go_straight(task, workspace, &self.last_steps).ok().map(|()| Verdict::Done)
    }
}

fn go_straight(
    task: &mut Task<'_>,
    workspace: &mut Workspace,
    last_steps: &[OperatorId],
) -> Result<(), Later> {
    let Workspace { walker, builder, best, draft, improves, .. } = workspace;
    let Some(errand) = nearest(task, walker, last_steps)? else { return Ok(()) };
    builder.errands.clear();
    if builder.attempt(task, walker, errand)? == 0 {
        builder.attempt_elsewhere(task, walker, errand)?;
    }
    if !walker.reached(task) {
        return Ok(());
    }
    walker.begin(task, task.start);
    let Some(&last) = builder.errands.last() else { return Ok(()) };
    let least = u64::from(walker.distance(task, last.spot)?)
        + u64::from(task.engine.cost(walker.operator(last.slot), task.start));
    draft.clear();
    for errand in &builder.errands {
        if !walker.unfold(task, *errand, draft)? {
            return Ok(());
        }
    }
    let is_good = draft.cost.saturating_mul(100) <= least.saturating_mul(task.tuning.good_percent.into());
    if is_good && task.reached(&walker.state) {
        best.set_plan(false, |path| path.copy_from(draft));
        best.first_estimate = least;
        *improves = false;
    }
    Ok(())
}

/// The step that costs least with the way there. The walker is left at the start.
///
/// There is none if some step has no place or lacks more than literals, since what that costs is not known.
fn nearest(task: &mut Task<'_>, walker: &mut Walker, steps: &[OperatorId]) -> Result<Option<Errand>, Later> {
    let start = task.start;
    let mut best: Option<(u64, OperatorId, u32)> = None;
    for (index, &operator) in steps.iter().enumerate() {
        let place = task.routes.place_of(operator);
        let condition = task.engine.operators.get(operator).condition();
        if place.len() == 0 || !task.engine.test(condition, start) {
            return Ok(None);
        }
        if index == 0 {
            walker.prepare(task);
            if !walker.is_folded() || !walker.begin(task, start) {
                return Ok(None);
            }
        }
        task.spend(effort::short_plans::PLACE + effort::short_plans::PLACE_PER_SPOT * place.len());
        let cost = u64::from(task.engine.cost(operator, start));
        if place.clone().any(|spot| spot == walker.mark.spot) {
            best = best.filter(|(least, ..)| *least <= cost).or(Some((cost, operator, walker.mark.spot)));
        }
    }
    // A way is asked for only if the step at its end is cheaper than what can be done here.
    for &operator in steps {
        let cost = u64::from(task.engine.cost(operator, start));
        for spot in task.routes.place_of(operator) {
            if best.is_some_and(|(least, ..)| least <= cost) {
                break;
            }
            let distance = walker.distance(task, spot)?;
            let total = cost + u64::from(distance);
            if distance != FAR && best.is_none_or(|(least, ..)| total < least) {
                best = Some((total, operator, spot));
            }
        }
    }
    Ok(best.map(|(_, operator, spot)| Errand { slot: walker.slot(task, operator), spot, count: 1 }))
}
