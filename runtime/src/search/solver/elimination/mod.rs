//! Action elimination: makes a plan cheaper without searching.
//!
//! Two sweeps take turns: `regress`, and one that leaves out each step in turn, along with those that then cannot run,
//! and sees whether the goal still holds.

mod regress;

use super::{Solver, Verdict};
use crate::effort;
use crate::engine::Replay;
use crate::engine::memory::{grown, weigh};
use crate::list::List;
use crate::search::path::Path;
use crate::search::task::Task;
use crate::search::workspace::Workspace;
use bitplan_tables::TRUE;

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    #[default]
    Replay,
    /// The steps from here on are in `shorter`, last first.
    Regress(usize),
    /// The step that is left out, and the next to be tried after it.
    LeaveOut(usize, usize),
}

#[derive(Debug, Default)]
pub(in crate::search) struct Elimination {
    stage: Stage,
    words: usize,
    /// The state before each step and after the last, and the cost up to each.
    states: List<u64>,
    costs: List<u64>,
    needed: List<u64>,
    next: List<u64>,
    trial: Replay,
    shorter: Path,
    sweeps: u32,
    /// How many steps have been tried for leaving out, and kept.
    kept: usize,
    /// How many equal steps are being left out together.
    omitted: usize,
    is_ranked: bool,
    /// All operators have one constant cost, so none is better than another.
    is_uniform: bool,
    /// A plan of at most this cost has little left to gain after one backward sweep.
    good_enough: u64,
}

weigh!(Elimination: states, costs, needed, next, trial, shorter);

impl Solver for Elimination {
    fn applies(_: &Task<'_>, workspace: &Workspace) -> bool {
        workspace.best.is_plan && workspace.best.is_rough && workspace.improves
    }

    fn begin(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) {
        // The backward sweep keeps whatever an expression reads, so there only the forward one can help.
        let is_plain = task.engine.operators.are_plain() && task.target.condition == TRUE;
        self.good_enough = if is_plain {
            workspace.best.first_estimate.saturating_mul(task.tuning.good_percent.into()) / 100
        } else {
            0
        };
        (self.words, self.sweeps, self.kept, self.is_ranked) = (task.start.len(), 0, 0, task.is_ranked());
        self.is_uniform = task.is_uniform() && !self.is_ranked;
        workspace.best.is_rough = false;
        self.next.assign(task.start);
        self.restart(task);
    }

    fn demand(&self, task: &Task<'_>, workspace: &Workspace) -> usize {
        grown::<u64>(workspace.best.path.operators.len() + 1).saturating_mul(task.start.len() + 2)
    }

    /// The plan is valid throughout.
    fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, _: bool) -> Option<Verdict> {
        let (plan, end) = (&mut workspace.best.path, task.slice_end());
        let is_done = match self.stage {
            Stage::Replay => {
                self.replay(task, plan, end);
                false
            }
            Stage::Regress(0) => {
                self.shorter.operators.reverse();
                if self.shorter.operators == plan.operators {
                    self.leave_out(task, plan, self.kept)
                } else {
                    self.adopt(task, plan)
                }
            }
            Stage::Regress(mut step) => {
                while step > 0 && task.engine.effort < end {
                    step = self.regress(task, plan, step);
                }
                self.stage = Stage::Regress(step);
                false
            }
            Stage::LeaveOut(step, next) => self.try_rest(task, plan, step, next, end),
        };
        is_done.then_some(Verdict::Done)
    }
}

impl Elimination {
    fn restart(&mut self, task: &mut Task<'_>) {
        self.stage = Stage::Replay;
        self.states.assign(task.start);
        self.trial.begin(task.start);
        self.costs.assign(&[0]);
        task.spend(effort::elimination::RESTART);
    }

    /// Takes the shorter plan, and says whether that is enough.
    fn adopt(&mut self, task: &mut Task<'_>, plan: &mut Path) -> bool {
        // Dropping several steps brings others together that no window has seen side by side.
        let is_slight = plan.operators.len() <= self.shorter.operators.len() + 1;
        plan.copy_from(&self.shorter);
        self.sweeps += 1;
        self.restart(task);
        self.sweeps >= task.tuning.sweeps || is_slight && plan.cost <= self.good_enough
    }

    fn replay(&mut self, task: &mut Task<'_>, plan: &mut Path, end: u64) {
        let (done, steps) = (self.costs.len() - 1, plan.operators.len());
        self.states.reserve_exact((steps + 1).next_power_of_two() * self.words - self.states.len());
        for step in done..steps {
            if task.engine.effort >= end {
                return;
            }
            let cost = self.trial.pay(&mut task.engine, plan.operators[step]);
            self.costs.push(self.costs[step] + u64::from(cost));
            self.states.extend_from_slice(&self.trial.state);
            task.spend(effort::elimination::REPLAY_STEP);
        }
        plan.cost = self.costs[steps];
        self.need_goal(task);
        self.shorter.clear();
        self.stage = Stage::Regress(steps);
    }

    /// Starts to try the plan without a step, and says whether there is none left to try.
    fn leave_out(&mut self, task: &mut Task<'_>, plan: &Path, step: usize) -> bool {
        let steps = plan.operators.len();
        if step >= steps || steps > task.tuning.longest_eliminated as usize || plan.cost <= self.good_enough {
            return true;
        }
        // Local search has no reason to shorten a run of free steps, so all of it is tried, then half, and so on.
        let is_free = self.costs[step + 1] == self.costs[step];
        self.omit(task, plan, step, if is_free { run_length(plan, step) } else { 1 });
        false
    }

    fn omit(&mut self, task: &mut Task<'_>, plan: &Path, step: usize, count: usize) {
        self.trial.begin(&self.states[step * self.words..][..self.words]);
        self.shorter.operators.assign(&plan.operators[..step]);
        (self.shorter.cost, self.kept, self.omitted) = (self.costs[step], step, count);
        self.stage = Stage::LeaveOut(step, step + count);
        task.spend(effort::elimination::OMIT);
    }

    /// Runs on what can run, and takes the result if it works and costs no more.
    fn try_rest(&mut self, task: &mut Task<'_>, plan: &mut Path, step: usize, next: usize, end: u64) -> bool {
        for (next, &operator) in plan.operators.iter().enumerate().skip(next) {
            if task.engine.effort >= end {
                self.stage = Stage::LeaveOut(step, next);
                return false;
            }
            task.spend(effort::elimination::TRY_STEP);
            if let Some(cost) = self.trial.attempt(&mut task.engine, operator) {
                self.shorter.push(operator, cost);
                task.spend(effort::elimination::TAKE_STEP);
            }
        }
        if self.shorter.cost <= plan.cost && task.reached(&self.trial.state) {
            return self.adopt(task, plan);
        }
        if self.omitted > 1 {
            self.omit(task, plan, step, self.omitted / 2);
            return false;
        }
        // Leaving out any one of a run of equal steps comes to the same.
        self.leave_out(task, plan, step + run_length(plan, step))
    }
}

fn run_length(plan: &Path, step: usize) -> usize {
    plan.operators[step..].iter().take_while(|next| **next == plan.operators[step]).count()
}
