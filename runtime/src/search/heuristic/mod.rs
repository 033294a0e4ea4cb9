//! Estimates of the cost that is left.
//!
//! | Heuristic | Admissible | Knows |
//! |---|---|---|
//! | [`Additive`], h_add | No, but a dead end is a proof | Order, places and tools |
//! | [`RelaxedPlan`], h_FF with counts | No | The same, and how often each step is repeated |
//! | [`LandmarkCut`], LM-cut | Yes | Order, places and tools |
//! | [`Potential`], from the state equation | Yes | Counts |

mod additive;
mod landmark_cut;
mod potential;
mod prices;
mod queue;
mod relaxed_plan;
mod split;
mod stocks;
mod supply;

pub(super) use additive::{Additive, Pricer};
pub(super) use landmark_cut::{LandmarkCut, Landmarks};
pub(super) use potential::{Potential, Purpose};
pub(super) use queue::Queue;
pub(super) use relaxed_plan::{RelaxedPlan, Use};

use super::task::Task;
use crate::engine::memory::weigh;
use crate::list::List;
use bitplan_tables::model::Comparison;
use bitplan_tables::{Quantity, Threshold};

/// The cost of a fact that nothing has reached.
pub(super) const UNREACHED: u32 = u32::MAX;

/// What a heuristic guarantees. A solver that proves costs asserts it of those that it uses.
pub(super) trait Heuristic {
    /// It never overestimates.
    const IS_ADMISSIBLE: bool;
}

/// Lists the facts that the goal needs, apart from [its bounds](goal_thresholds).
fn list_needs(task: &Task<'_>, needs: &mut List<u32>) {
    needs.clear();
    match task.target.row {
        Some(row) => needs.extend(task.relaxed.goals.get(row)),
        None => {
            needs.extend(task.target.literals.iter().filter_map(|literal| task.relaxed.fact_of(*literal)))
        }
    }
}

/// What the bounds of a goal built at run time ask for. Its relaxed task has each field as a number.
fn goal_thresholds<'a>(task: &Task<'a>) -> impl Iterator<Item = Threshold> + use<'a> {
    task.target.bounds.iter().flat_map(|bound| {
        let (least, most) = match bound.comparison {
            Comparison::AtLeast => (Some(bound.value), None),
            Comparison::Greater => (Some(bound.value + 1), None),
            Comparison::AtMost => (None, Some(bound.value)),
            Comparison::Less => (None, Some(bound.value - 1)),
            Comparison::Equal => (Some(bound.value), Some(bound.value)),
            Comparison::Unequal => (None, None),
        };
        let threshold = move |(negated, limit): (bool, Option<i64>)| {
            let quantity = Quantity::new(bound.field.0, negated);
            Some(Threshold {
                quantity,
                least: quantity.of(limit?),
                is_exact: bound.comparison == Comparison::Equal,
            })
        };
        [(false, least), (true, most)].into_iter().filter_map(threshold)
    })
}

/// [`RelaxedPlan::advance`], with counts.
pub(super) type Extractor = fn(&mut RelaxedPlan, &mut Task<'_>, &mut Additive) -> Option<u64>;

/// h_add and the relaxed plan that is read off it: what guides every search for a first plan.
#[derive(Debug, Default)]
pub(super) struct Guide {
    pub additive: Additive,
    pub plan: RelaxedPlan,
    /// Without one, the plan takes each step once. That leaves the code for counts out of a game without numbers.
    pub extractor: Option<Extractor>,
    is_extracting: bool,
}

weigh!(Guide: additive, plan);

impl Guide {
    /// Starts to evaluate `state`.
    pub fn begin(&mut self, task: &mut Task<'_>, state: &[u64]) {
        self.additive.begin(task, state);
        self.is_extracting = false;
    }

    /// Does a slice of work. Once done, gives the estimate, or `None` for a proof that the state is a dead end.
    pub fn advance(&mut self, task: &mut Task<'_>) -> Option<Option<u64>> {
        let estimate = if self.is_extracting {
            let extract = self.extractor.unwrap_or(RelaxedPlan::advance::<false>);
            Some(extract(&mut self.plan, task, &mut self.additive)?)
        } else if self.additive.advance(task)? {
            self.plan.begin(task, &self.additive);
            self.is_extracting = true;
            return None;
        } else {
            None
        };
        if let Some(pricer) = self.additive.pricer(task)
            && !(pricer.accepts)(&mut self.additive, task, estimate.map(|_| &self.plan))
        {
            self.is_extracting = false;
            return None;
        }
        Some(estimate)
    }
}
