//! Makes a plan cheaper without searching.
//!
//! Three sweeps take turns: `regress`, `batch`, and one that leaves out each step in turn, along with those
//! that then cannot run, and sees whether the goal still holds.

mod batch;
mod regress;
mod run;

use super::path::Path;
use super::scratch::{copy, grown, weigh};
use super::task::Task;
use alloc::vec::Vec;
use batch::{Batcher, changes_a_number};
use bitplan_tables::TRUE;
use run::Run;

/// Leaving out each step is quadratic, so longer plans go without.
const LONGEST_TRIED: usize = 256;
const MOST_SWEEPS: u32 = 16;
const STEPS_PER_UNIT: usize = 64;
const WINDOWS_PER_UNIT: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    #[default]
    Replay,
    /// The steps from here on are in `shorter`, last first.
    Regress(usize),
    Batch,
    LeaveOut(usize),
}

#[derive(Debug, Default)]
pub(super) struct Shortener {
    stage: Stage,
    words: usize,
    /// The state before each step and after the last, and the cost up to each.
    states: Vec<u64>,
    costs: Vec<u64>,
    needed: Vec<u64>,
    next: Vec<u64>,
    trial: Run,
    shorter: Path,
    sweeps: u32,
    batcher: Batcher,
    /// The plan's cost when it was last batched, or zero once that has changed nothing.
    batched_at: u64,
    /// Whether batching has changed the plan.
    pub found_repeats: bool,
    /// How many steps have been tried for leaving out, and kept.
    kept: usize,
    is_ranked: bool,
    /// All operators have one constant cost, so none is better than another.
    is_uniform: bool,
    /// A plan of at most this cost has little left to gain after one backward sweep.
    good_enough: u64,
}

weigh!(Shortener: states, costs, needed, next, trial, shorter, batcher);

impl Shortener {
    /// The memory that it takes for a plan.
    pub fn demand(task: &Task<'_>, plan: &Path) -> usize {
        grown::<u64>(plan.operators.len() + 1).saturating_mul(task.start.len() + 2)
    }

    /// `estimate` is what the heuristic expected a plan to cost.
    pub fn begin(&mut self, task: &Task<'_>, estimate: u64) {
        // The backward sweep keeps whatever an expression reads, so there only the forward one can help.
        let is_plain = task.engine.operators.are_plain() && task.target.condition == TRUE;
        self.good_enough = if is_plain { estimate.saturating_add(estimate / 2) } else { 0 };
        (self.words, self.sweeps, self.is_ranked) = (task.start.len(), 0, task.is_ranked());
        (self.batched_at, self.found_repeats, self.kept) = (u64::MAX, false, 0);
        let mut prices = task.engine.operators.prices();
        self.is_uniform =
            prices.len() == 1 && prices.all(|price| price.plain_cost().is_some()) && !self.is_ranked;
        copy(&mut self.next, task.start);
        self.restart(task);
    }

    fn begin_batching(&mut self, task: &Task<'_>, plan: &Path) -> bool {
        let is_promising = plan.cost > self.good_enough
            && plan.cost < self.batched_at
            && plan.operators.iter().any(|operator| changes_a_number(task, *operator));
        if is_promising {
            self.batched_at = plan.cost;
            self.batcher.begin(task, plan);
            self.shorter.clear();
        }
        is_promising
    }

    fn restart(&mut self, task: &Task<'_>) {
        self.stage = Stage::Replay;
        copy(&mut self.states, task.start);
        copy(&mut self.costs, &[0]);
    }

    /// Does a unit of work, and says whether it is done. The plan is valid throughout.
    pub fn advance(&mut self, task: &mut Task<'_>, plan: &mut Path) -> bool {
        match self.stage {
            Stage::Replay => self.replay(task, plan),
            Stage::Regress(0) => {
                self.shorter.operators.reverse();
                if self.shorter.operators != plan.operators {
                    return self.adopt(task, plan);
                }
                self.stage =
                    if self.begin_batching(task, plan) { Stage::Batch } else { Stage::LeaveOut(self.kept) };
            }
            Stage::Batch => {
                if self.batcher.advance(task, &mut self.shorter) {
                    if self.shorter.operators != plan.operators {
                        (self.found_repeats, self.kept) = (true, 0);
                        return self.adopt(task, plan);
                    }
                    (self.stage, self.batched_at) = (Stage::LeaveOut(self.kept), 0);
                }
            }
            Stage::Regress(mut end) => {
                for _ in 0..WINDOWS_PER_UNIT {
                    end = if end > 0 { self.regress(task, plan, end) } else { break };
                }
                self.stage = Stage::Regress(end);
            }
            Stage::LeaveOut(step)
                if step >= plan.operators.len()
                    || plan.operators.len() > LONGEST_TRIED
                    || plan.cost <= self.good_enough =>
            {
                return true;
            }
            Stage::LeaveOut(step) => {
                // Leaving out any one of a run of equal steps comes to the same.
                let run = plan.operators[step..].iter().take_while(|next| **next == plan.operators[step]);
                (self.stage, self.kept) = (Stage::LeaveOut(step + run.count()), step);
                return self.leave_out(task, plan, step) && self.adopt(task, plan);
            }
        }
        false
    }

    fn adopt(&mut self, task: &Task<'_>, plan: &mut Path) -> bool {
        // Dropping several steps brings others together that no window has seen side by side.
        let is_slight = plan.operators.len() <= self.shorter.operators.len() + 1;
        plan.copy_from(&self.shorter);
        self.sweeps += 1;
        self.restart(task);
        self.sweeps >= MOST_SWEEPS || is_slight && plan.cost <= self.good_enough
    }

    fn replay(&mut self, task: &mut Task<'_>, plan: &mut Path) {
        let (done, steps) = (self.costs.len() - 1, plan.operators.len());
        self.states.reserve_exact((steps + 1).next_power_of_two() * self.words - self.states.len());
        for step in (done..steps).take(STEPS_PER_UNIT) {
            let (operator, state) = (plan.operators[step], &self.states[step * self.words..]);
            self.costs.push(self.costs[step] + u64::from(task.engine.cost(operator, state)));
            task.engine.apply(operator, state, &mut self.next);
            self.states.extend_from_slice(&self.next);
        }
        if self.costs.len() > steps {
            plan.cost = self.costs[steps];
            self.need_goal(task);
            self.shorter.clear();
            self.stage = Stage::Regress(steps);
        }
    }

    /// Whether the plan works without `step`, and costs no more. If so, what is left is in `shorter`.
    fn leave_out(&mut self, task: &mut Task<'_>, plan: &Path, step: usize) -> bool {
        self.trial.begin(&self.states[step * self.words..][..self.words]);
        copy(&mut self.shorter.operators, &plan.operators[..step]);
        self.shorter.cost = self.costs[step];
        for &operator in &plan.operators[step + 1..] {
            if let Some(cost) = self.trial.take(task, operator) {
                self.shorter.push(operator, cost);
            }
        }
        self.shorter.cost <= plan.cost && task.reached(&self.trial.state)
    }
}
