//! Goes straight to the nearest place where one step reaches the goal. In a table of many goals, that is far less work than
//! one estimate.
//!
//! Every plan has such a step and the way to it. So a plan that costs little more than the least of those is not improved on.

use super::{Solver, Verdict};
use crate::search::scratch::{grown, weigh};
use crate::search::task::Task;
use crate::search::tour::{Errand, FAR, Later, Walker};
use crate::search::workspace::Workspace;
use bitplan_tables::{Literal, OperatorId};

#[derive(Debug, Default)]
pub(in crate::search) struct Beeline;

weigh!(Beeline:);

impl Solver for Beeline {
    fn applies(task: &Task<'_>, workspace: &Workspace) -> bool {
        !workspace.best.is_plan
            && workspace.takes_shortcuts
            && !workspace.optimizes
            && task.is_one_of_many()
            && !task.is_ranked()
            && !task.engine.has_clock
    }

    fn begin(&mut self, _: &mut Task<'_>, _: &mut Workspace) {}

    fn demand(&self, task: &Task<'_>, _: &Workspace) -> usize {
        2 * grown::<OperatorId>(task.routes.spots.len() as usize + 2)
    }

    fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, _: bool) -> Option<Verdict> {
        if workspace.walker.is_prepared && workspace.walker.travel.is_busy() {
            workspace.walker.travel.advance(task);
            return None;
        }
        go_straight(task, workspace).ok().map(|()| Verdict::Done)
    }
}

fn go_straight(task: &mut Task<'_>, workspace: &mut Workspace) -> Result<(), Later> {
    let Workspace { walker, builder, best, draft, improves, .. } = workspace;
    let Some((least, errand)) = nearest_last_step(task, walker)? else { return Ok(()) };
    builder.errands.clear();
    builder.attempt(task, walker, errand)?;
    if !walker.reached(task) {
        return Ok(());
    }
    walker.begin(task, task.start);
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

/// Of the steps that give a missing literal of the goal, the one that costs least with the way there, and that cost.
///
/// It leaves the walker at the start. There is none if some such step has no place, since that may be the nearest.
fn nearest_last_step(task: &mut Task<'_>, walker: &mut Walker) -> Result<Option<(u64, Errand)>, Later> {
    let start = task.start;
    let Some(missing) = task.target.literals.iter().find(|literal| !literal.holds(start)) else {
        return Ok(None);
    };
    let mut best: Option<(u64, OperatorId, u32)> = None;
    for operator in task.achievers(*missing) {
        task.spend(60);
        let may_hold = |literal: Literal| literal.holds(start) || task.achievers(literal).len() > 0;
        if !task.engine.operators.get(operator).pre().all(may_hold) || !task.engine.is_open(operator, start) {
            continue;
        }
        let place = task.routes.place_of(operator);
        if place.len() == 0 {
            return Ok(None);
        }
        if best.is_none() {
            walker.prepare(task);
            if !walker.is_folded() || !walker.begin(task, start) {
                return Ok(None);
            }
        }
        task.spend(100 + 30 * place.len());
        let cost = u64::from(task.engine.cost(operator, start));
        for spot in place {
            let distance = walker.distance(task, spot)?;
            let total = if distance == FAR { u64::MAX } else { cost + u64::from(distance) };
            best = best.filter(|(least, ..)| *least <= total).or(Some((total, operator, spot)));
        }
    }
    let best = best.filter(|(least, ..)| *least < u64::MAX);
    Ok(best
        .map(|(least, operator, spot)| (least, Errand { slot: walker.slot(task, operator), spot, count: 1 })))
}
