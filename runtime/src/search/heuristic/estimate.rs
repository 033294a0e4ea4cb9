//! The weight of a relaxed plan (the FF heuristic), with a surcharge for steps that a number needs repeated.

use super::Additive;
use crate::search::scratch::{reset, weigh};
use crate::search::task::Task;
use alloc::vec::Vec;

/// A repeat usually means going round a loop of steps, so it counts as several. Otherwise each haul would
/// look like a step back.
const REPEAT_FACTOR: u64 = 4;

#[derive(Debug, Default)]
pub(in crate::search) struct Estimate {
    /// A bit for each rule of the relaxed plan.
    rules: Vec<u64>,
    open: Vec<u32>,
}

weigh!(Estimate: rules, open);

impl Estimate {
    /// Extracts the relaxed plan from a finished evaluation of `state`.
    pub fn extract(&mut self, task: &mut Task<'_>, additive: &Additive, state: &[u64]) -> u64 {
        reset(&mut self.rules, task.relaxed.bodies.len().div_ceil(64) as usize, 0);
        self.open.clear();
        let mut total = 0u64;
        for need in additive.needs.iter().filter(|need| additive.costs[need.fact as usize] > 0) {
            self.open.push(need.fact);
            if let Some(bound) = need.bound {
                total = total.saturating_add(repeats(
                    task,
                    additive,
                    need.fact,
                    task.bound_gap(bound as usize, state),
                ));
            }
        }
        while let Some(fact) = self.open.pop() {
            let rule = additive.supporters[fact as usize];
            if self.uses(rule) {
                continue;
            }
            self.rules[rule as usize / 64] |= 1 << (rule % 64);
            total = total.saturating_add(additive.weight_of(rule));
            self.open.extend(task.relaxed.bodies.get(rule).filter(|fact| additive.costs[*fact as usize] > 0));
            let test = fact.wrapping_sub(task.relaxed.literals.len());
            if test < task.relaxed.tests.len() {
                let gap = task.gap(task.relaxed.tests.get(test), state);
                total = total.saturating_add(repeats(task, additive, fact, gap));
            }
        }
        total
    }

    /// Whether the relaxed plan has this rule.
    #[inline]
    pub fn uses(&self, rule: u32) -> bool {
        self.rules[rule as usize / 64] >> (rule % 64) & 1 != 0
    }
}

/// The surcharge for closing a gap, beyond the one step that the relaxed plan has for it.
fn repeats(task: &Task<'_>, additive: &Additive, comparison: u32, gap: u64) -> u64 {
    // The supporters run: comparison, a field's movement, an update, and an action unless it is conditional.
    let behind = |rule| Some(additive.supporters[task.relaxed.bodies.get(rule).next()? as usize]);
    let Some(step) = behind(additive.supporters[comparison as usize]) else { return 0 };
    let stride = task.relaxed.stride.get(step);
    if stride == 0 {
        return 0;
    }
    let weight = behind(step).map_or(0, |action| additive.weight_of(action)).max(1);
    (gap.saturating_sub(1) / u64::from(stride)).saturating_mul(weight * REPEAT_FACTOR)
}
