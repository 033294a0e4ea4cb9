//! Estimates from the relaxed task: a quick one that guides, and a careful one that never overestimates.

mod additive;
mod estimate;
mod landmark_cut;
mod prices;
mod queue;

pub(super) use additive::Additive;
pub(super) use estimate::Estimate;
pub(super) use landmark_cut::{LandmarkCut, Landmarks};
pub(super) use queue::Queue;

use super::task::Task;
use alloc::vec::Vec;
use bitplan_tables::model::Comparison;

/// The cost of a fact that nothing has reached.
pub(super) const UNREACHED: u32 = u32::MAX;

/// How many facts and rules one unit of work visits, give or take one fact's list.
const VISITS_PER_UNIT: usize = 2048;

/// A fact that the goal needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Need {
    pub fact: u32,
    /// The target's bound that it stands for.
    pub bound: Option<u32>,
}

/// Lists the facts that the goal needs in `state`.
fn list_needs(task: &Task<'_>, state: &[u64], needs: &mut Vec<Need>) {
    let (relaxed, target) = (&task.relaxed, task.target);
    let plain = |fact| Need { fact, bound: None };
    needs.clear();
    if let Some(row) = target.row {
        return needs.extend(relaxed.goals.get(row).map(plain));
    }
    needs.extend(
        target
            .literals
            .iter()
            .filter_map(|literal| relaxed.fact_of_literal.get(literal.0).checked_sub(1))
            .map(plain),
    );
    for (bound, index) in target.bounds.iter().zip(0..) {
        let value = task.engine.expressions.field(bound.field).get(state);
        let rising = match bound.comparison {
            Comparison::Unequal => continue,
            _ if bound.holds(value) => continue,
            Comparison::Equal => value < bound.value,
            comparison => comparison.holds(1, 0),
        };
        needs.push(Need {
            fact: relaxed.moved.get(2 * bound.field.0 + u32::from(rising)),
            bound: Some(index),
        });
    }
}
