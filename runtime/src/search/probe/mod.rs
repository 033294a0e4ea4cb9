//! Probes: run the relaxed plan for real, and draw a new one where it gets stuck (after Vidal's YAHSP).
//!
//! Most game tasks end within a few rounds of this. A probe keeps no lists, so it proves nothing by failing.

mod order;
mod sketch;
mod walk;

use super::heuristic::{Additive, Estimate};
use super::path::{Partial, Path};
use super::scratch::weigh;
use super::task::Task;
use alloc::vec::Vec;
use order::Order;
use sketch::Sketch;
use walk::{Attempt, Walk};

/// How many rounds may pass without a better estimate.
const PATIENCE: usize = 4;
/// The estimate does not see a store fill up, until there is enough in it for the next step.
const PATIENCE_WITH_NUMBERS: usize = 32;
const STEPS_PER_UNIT: usize = 16;

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    /// The state has been evaluated.
    #[default]
    Draw,
    /// At this place in the order.
    Walk(usize),
    Evaluate,
}

#[derive(Debug, Default)]
pub(super) struct Probe {
    stage: Stage,
    sketch: Sketch,
    order: Order,
    walk: Walk,
    least_estimate: u64,
    /// The states in which rounds have begun since the estimate last fell.
    stale: Vec<u64>,
}

weigh!(Probe: sketch, order, walk, stale);

impl Probe {
    /// Starts in the state that `additive` has just evaluated. The path there goes in the result.
    pub fn begin(&mut self, state: &[u64]) -> &mut Path {
        (self.stage, self.least_estimate) = (Stage::Draw, u64::MAX);
        self.walk.begin(state);
        self.walk.path.clear();
        &mut self.walk.path
    }

    pub fn path(&self) -> &Path {
        &self.walk.path
    }

    /// Does a unit of work. Once done, says whether the path reaches the goal.
    pub fn advance(
        &mut self,
        task: &mut Task<'_>,
        additive: &mut Additive,
        estimate: &mut Estimate,
        partial: &mut Partial,
    ) -> Option<bool> {
        match self.stage {
            Stage::Draw => {
                let value = estimate.extract(task, additive, &self.walk.state);
                partial.offer(value, |path| path.copy_from(&self.walk.path));
                if !self.is_getting_on(task, value) {
                    return Some(false);
                }
                self.sketch.draw(task, additive);
                self.order.arrange(task, &self.sketch);
                self.stage = Stage::Walk(0);
            }
            Stage::Walk(place) => match self.walk(task, place) {
                Some(place) => self.stage = Stage::Walk(place),
                None if task.reached(&self.walk.state) => return Some(true),
                None if self.is_repeating() => return Some(false),
                None => {
                    additive.begin(task, &self.walk.state);
                    self.stage = Stage::Evaluate;
                }
            },
            Stage::Evaluate => match additive.advance(task)? {
                true => self.stage = Stage::Draw,
                false => return Some(false),
            },
        }
        None
    }

    fn is_getting_on(&mut self, task: &Task<'_>, estimate: u64) -> bool {
        if estimate < self.least_estimate || self.least_estimate == u64::MAX {
            self.least_estimate = estimate.min(u64::MAX - 1);
            self.stale.clear();
        }
        self.stale.extend_from_slice(&self.walk.state);
        let patience =
            if task.engine.expressions.field_count() > 0 { PATIENCE_WITH_NUMBERS } else { PATIENCE };
        self.stale.len() <= patience * self.walk.state.len()
    }

    fn is_repeating(&self) -> bool {
        self.stale.chunks(self.walk.state.len()).any(|state| state == self.walk.state)
    }

    /// Takes some steps, and returns the place to go on from unless the round is over.
    fn walk(&mut self, task: &mut Task<'_>, mut place: usize) -> Option<usize> {
        for _ in 0..STEPS_PER_UNIT {
            let step = &self.sketch.steps[usize::from(*self.order.sequence.get(place)?)];
            match self.walk.attempt(task, step, self.sketch.leaves(step)) {
                Attempt::Done => place += 1,
                Attempt::Closer => {}
                Attempt::Stuck => return None,
            }
        }
        Some(place)
    }
}
