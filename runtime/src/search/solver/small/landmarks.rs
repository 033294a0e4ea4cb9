//! An admissible landmark count in a few instructions: the shares of the literals that are still to be made true.

use super::{HIGHEST_COST, Operator};
use crate::engine::Masked;
use crate::search::scratch::weigh;
use alloc::vec::Vec;
use bitplan_tables::ones;

const MOST_LANDMARKS: usize = 16;

/// A literal that has to be made true: a goal, or what all achievers of such a literal need.
#[derive(Clone, Copy, Debug)]
struct Landmark {
    literal: Masked,
    /// A bit for each later landmark that all its achievers need.
    needs: u32,
    /// The least that an achiever costs, once that is split among the landmarks which it sets.
    share: u32,
}

#[derive(Debug, Default)]
pub(super) struct FactLandmarks {
    list: Vec<Landmark>,
    /// A bit for each that is a goal.
    goals: u32,
}

weigh!(FactLandmarks: list);

impl FactLandmarks {
    pub fn find(&mut self, operators: &[Operator], goal: Masked) {
        self.list.clear();
        self.goals = self.add(goal);
        let mut index = 0;
        while let Some(&Landmark { literal, .. }) = self.list.get(index) {
            let needs = operators
                .iter()
                .filter(|operator| operator.effect.includes(literal))
                .map(|operator| operator.pre);
            self.list[index].needs = needs.reduce(Masked::common).map_or(0, |needs| self.add(needs));
            index += 1;
        }
        for Operator { effect, cost, .. } in operators {
            let is_set = |landmark: &Landmark| effect.includes(landmark.literal);
            let count = self.list.iter().filter(|landmark| is_set(landmark)).count() as u32;
            for landmark in self.list.iter_mut().filter(|landmark| is_set(landmark)) {
                landmark.share = landmark.share.min(cost / count);
            }
        }
    }

    /// Makes each literal a landmark while there is room, and returns a bit for each.
    fn add(&mut self, literals: Masked) -> u32 {
        let mut added = 0;
        for literal in
            ones(literals.mask).map(|bit| Masked { mask: 1 << bit, bits: literals.bits & 1 << bit })
        {
            let known = self.list.iter().position(|landmark| landmark.literal.includes(literal));
            let index = known.unwrap_or(self.list.len());
            if index < MOST_LANDMARKS {
                self.list.extend(known.is_none().then_some(Landmark {
                    literal,
                    needs: 0,
                    share: HIGHEST_COST,
                }));
                added |= 1 << index;
            }
        }
        added
    }

    /// No plan from `state` costs less.
    #[inline(always)]
    pub fn estimate(&self, state: u64) -> u32 {
        let (mut due, mut sum) = (self.goals, 0);
        for (index, landmark) in self.list.iter().enumerate() {
            let is_open = (due >> index & u32::from(landmark.literal.differences(state) != 0)).wrapping_neg();
            due |= landmark.needs & is_open;
            sum += landmark.share & is_open;
        }
        sum
    }
}
