//! The classic GOAP search as one would write it on masks: Dijkstra's, backward from the goal until the start meets what is needed.

use super::masks::{Action, Masks, Pattern};
use crate::case::Case;
use crate::measure::{Run, microseconds};
use bitplan_tests::statistics::median;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};

/// It gives up after so many sets of conditions, which take it some tens of milliseconds.
const MOST_CLOSED: usize = 100_000;

/// One multiplication, since the standard hasher would flatter us.
#[derive(Default)]
struct Multiplier(u64);

impl Hasher for Multiplier {
    fn finish(&self) -> u64 {
        self.0.rotate_left(26)
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|byte| self.write_u32((*byte).into()));
    }

    fn write_u32(&mut self, number: u32) {
        self.0 = self.0.wrapping_add(number.into()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
}

#[derive(Default)]
struct Backward {
    open: BinaryHeap<Reverse<(u32, Pattern)>>,
    closed: HashSet<Pattern, BuildHasherDefault<Multiplier>>,
}

/// What must hold before an action, if it gives some of `needed` and spoils none.
fn regress(needed: Pattern, Action { pre, effect, .. }: &Action) -> Option<Pattern> {
    let clash = |a: Pattern, b: Pattern| a.mask & b.mask & (a.bits ^ b.bits) != 0;
    let rest = Pattern { mask: needed.mask & !effect.mask, bits: needed.bits & !effect.mask };
    let helps = rest.mask != needed.mask && !clash(needed, *effect) && !clash(rest, *pre);
    helps.then_some(Pattern { mask: rest.mask | pre.mask, bits: rest.bits | pre.bits })
}

impl Backward {
    fn least_cost(&mut self, task: &Masks) -> Option<u64> {
        self.open.clear();
        self.closed.clear();
        self.open.push(Reverse((0, task.goal)));
        while let Some(Reverse((cost, needed))) = self.open.pop() {
            if task.start & needed.mask == needed.bits {
                return Some(cost.into());
            }
            if self.closed.len() == MOST_CLOSED {
                break;
            }
            if self.closed.insert(needed) {
                let earlier = task
                    .actions
                    .iter()
                    .filter_map(|action| Some((cost + action.cost, regress(needed, action)?)));
                self.open.extend(earlier.filter(|(_, needed)| !self.closed.contains(needed)).map(Reverse));
            }
        }
        None
    }
}

/// It gives the cost alone, and is timed warm. `None` if it gives up.
pub fn backward(case: &Case) -> Option<Run> {
    let task = Masks::of(case);
    let mut search = Backward::default();
    let cost = search.least_cost(&task);
    if search.closed.len() == MOST_CLOSED {
        return None;
    }
    let time = median((0..3).map(|_| microseconds(|| search.least_cost(std::hint::black_box(&task)))));
    Some(Run { cost, warm: vec![time], ..Run::default() })
}
