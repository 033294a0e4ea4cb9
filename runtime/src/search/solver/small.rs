//! A short try of the search on masks, where the bits fit a word. There, the relaxed task costs more than it saves.
//!
//! Numbers and further conditions are left out, which only makes the task easier. So if its cheapest plan works in the engine at
//! that cost, it is the cheapest of the real task too.
//!
//! The same goes for hooks, which are at first taken to answer with their lower bounds. Only if the plan then costs more are they
//! asked, and only if that is a few questions for each place.

use super::{Solver, Verdict};
use crate::engine::memory::weigh;
use crate::engine::{Replay, clamp_cost};
use crate::search::masks::{MaskSearch, Oracle, Problem};
use crate::search::task::Task;
use crate::search::tuning::UNIT;
use crate::search::workspace::Workspace;
use bitplan_tables::TRUE;

const MOST_PATHS_PER_SPOT: u32 = 4;

#[derive(Debug, Default)]
pub(in crate::search) struct Small {
    search: MaskSearch,
    /// The effort at which it gives up, once the search is set up.
    deadline: Option<u64>,
    /// Every hook is asked, or else some price is only a lower bound.
    asks: bool,
    has_guessed: bool,
    replay: Replay,
}

weigh!(Small: search, replay);

impl Solver for Small {
    fn applies(task: &Task<'_>, workspace: &Workspace) -> bool {
        workspace.takes_shortcuts
            && task.target.condition == TRUE
            && task.target.bounds.is_empty()
            && task.engine.operators.masks().is_some()
            && (workspace.is_exact || !task.is_uniform())
            && !task.is_ranked()
    }

    fn begin(&mut self, _: &mut Task<'_>, _: &mut Workspace) {
        self.search.clear();
        self.deadline = None;
        self.asks = false;
    }

    fn demand(&self, task: &Task<'_>, _: &Workspace) -> usize {
        self.search.demand(task.engine.operators.count() as usize)
    }

    fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, _: bool) -> Option<Verdict> {
        let Some(deadline) = self.deadline else {
            return self.set_up(task).is_none().then_some(Verdict::Done);
        };
        if task.engine.effort >= deadline {
            return Some(Verdict::Done);
        }
        let oracle = &mut Oracle { list: None, is_goal: &mut |_| true };
        self.search.step(oracle, &mut task.engine.effort).then_some(())?;
        let best = &self.search.best;
        if best.is_plan {
            if self.replay.run(&mut task.engine, task.start, &best.path.operators) != Some(best.path.cost) {
                if !self.has_guessed || !has_few_paths(task) {
                    return Some(Verdict::Done);
                }
                self.begin(task, workspace);
                self.asks = true;
                return None;
            }
            workspace.best.set_plan(false, |path| path.copy_from(&best.path));
        }
        Some(Verdict::Proof)
    }
}

impl Small {
    fn set_up(&mut self, task: &mut Task<'_>) -> Option<()> {
        self.has_guessed = false;
        let operators = &{ task.engine.operators };
        let start = task.start[0];
        let goal = &task.target.literals;
        let price = &mut |operator| {
            let price = operators.get(operator).price();
            if !self.asks
                && price.plain_cost().is_none()
                && task.engine.quote(operator, task.start).is_pending
            {
                task.engine.allows(operator).then_some(())?;
                self.has_guessed = true;
                return Some(
                    task.quote_anywhere(price.cost()).least.saturating_add(task.engine.surcharge(operator)),
                );
            }
            task.engine.is_open(operator, task.start).then_some(())?;
            let least = price.plain_cost().unwrap_or_else(|| clamp_cost(task.interval(price.cost()).low));
            Some(least.saturating_add(task.engine.surcharge(operator)))
        };
        let mut effort = 0;
        let fits =
            self.search.begin(Problem { operators, start, goal, has_condition: false, price }, &mut effort);
        task.engine.effort += effort;
        self.deadline = Some(task.engine.effort + u64::from(task.tuning.small_units) * UNIT);
        fits
    }
}

fn has_few_paths(task: &Task<'_>) -> bool {
    let paths = task.routes.edges.items.len().min(task.engine.expressions.calls.len());
    paths <= MOST_PATHS_PER_SPOT * task.routes.spots.len()
}
