//! Landmark cuts where a set of literals and a set of operators each fit two words.
//!
//! Operators that cost nothing more are applied without deletes. Then a *zone* grows back from a goal that is still missing:
//! for each free operator that gives a literal of the zone, one of its missing needs joins it. The other operators that lead into
//! the zone from outside are a landmark, since some step of every plan is the first to do that. Its least cost goes to the
//! estimate, and comes off each of its operators.
//!
//! Say `fire` comes of `light` (1), which needs `wood`, and that of `chop` (4) or `buy` (6). The zone {`fire`} gives the landmark
//! {`light`} and 1. Then `light` is free, so the zone is {`fire`, `wood`}, which gives {`chop`, `buy`} and 4. Then `chop` is free, and
//! the goal is reached at 5.
//!
//! LM-cut picks the need that is dearest by h_max in the state in hand. This picks the one that is farthest from the start
//! of the search, so that a cut takes no pass over all operators.

use super::operator::{Operator, Set, holding, members};
use crate::effort;
use crate::engine::memory::weigh;
use crate::list::List;

#[derive(Debug, Default)]
pub(super) struct Cuts {
    /// For each operator, the weight that no landmark of the last evaluation has taken.
    pub left: List<u64>,
    /// For each literal, the operators that give it.
    achievers: List<Set>,
    /// For each literal, how many layers of operators it takes from the start.
    depths: List<u8>,
}

weigh!(Cuts: left, achievers, depths);

impl Cuts {
    /// Sets up for a search from `start`, and gives the literals that may hold in it.
    pub fn explore(&mut self, operators: &[Operator], start: u64, effort: &mut u64) -> Set {
        self.depths.reset(Set::BITS as usize, 0);
        let mut reached = holding(start);
        let mut depth = 0;
        loop {
            let ready = operators.iter().filter(|operator| operator.needs & !reached == 0);
            let new = ready.fold(0, |all, operator| all | operator.gives) & !reached;
            *effort += effort::masks::EXPLORE_PER_OPERATOR * operators.len() as u64;
            if new == 0 {
                return reached;
            }
            depth += 1;
            members(new).for_each(|literal| self.depths[literal] = depth);
            reached |= new;
        }
    }

    /// Takes note of the operators that the search is to use.
    pub fn index(&mut self, operators: &[Operator], effort: &mut u64) {
        self.achievers.reset(Set::BITS as usize, 0);
        for (index, operator) in operators.iter().enumerate() {
            members(operator.gives).for_each(|literal| self.achievers[literal] |= 1 << index);
        }
        *effort += effort::masks::INDEX + effort::masks::INDEX_PER_OPERATOR * operators.len() as u64;
    }

    /// No plan from `state` weighs less. `None` is a proof that there is no plan.
    pub fn estimate(
        &mut self,
        effort: &mut u64,
        operators: &[Operator],
        goal: Set,
        state: u64,
    ) -> Option<u128> {
        self.left.clear();
        self.left.extend(operators.iter().map(|operator| operator.weight));
        *effort += effort::masks::ESTIMATE + effort::masks::ESTIMATE_PER_OPERATOR * operators.len() as u64;
        let mut reached = holding(state);
        // The free operators that have yet to apply.
        let mut waiting: Set = 0;
        let mut sum = 0;
        while goal & !reached != 0 {
            let landmark = self.landmark(effort, operators, self.farthest(goal & !reached), reached, waiting);
            let least = members(landmark).map(|operator| self.left[operator]).min()?;
            sum += u128::from(least);
            let mut may_apply = false;
            for operator in members(landmark) {
                self.left[operator] -= least;
                if self.left[operator] == 0 {
                    waiting |= 1 << operator;
                    may_apply |= operators[operator].needs & !reached == 0;
                }
            }
            while core::mem::take(&mut may_apply) {
                for operator in members(waiting) {
                    *effort += effort::masks::CUT_VISIT;
                    if operators[operator].needs & !reached == 0 {
                        reached |= operators[operator].gives;
                        waiting &= !(1 << operator);
                        may_apply = true;
                    }
                }
            }
        }
        Some(sum)
    }

    #[inline(always)]
    fn landmark(
        &self,
        effort: &mut u64,
        operators: &[Operator],
        goal: usize,
        reached: Set,
        free: Set,
    ) -> Set {
        let mut zone: Set = 1 << goal;
        let mut achievers = self.achievers[goal];
        let mut open = free;
        *effort += effort::masks::CUT;
        while let Some(operator) = members(achievers & open).next() {
            open &= !(1 << operator);
            let needs = operators[operator].needs;
            if needs & zone == 0 {
                let need = self.farthest(needs & !reached);
                zone |= 1 << need;
                achievers |= self.achievers[need];
            }
            *effort += 2 * effort::masks::CUT_VISIT;
        }
        let mut landmark = 0;
        for operator in members(achievers & !free) {
            landmark |= Set::from(operators[operator].needs & zone == 0) << operator;
            *effort += 2 * effort::masks::CUT_VISIT;
        }
        landmark
    }

    /// The set is not empty.
    #[inline(always)]
    fn farthest(&self, literals: Set) -> usize {
        members(literals).max_by_key(|literal| self.depths[*literal]).unwrap_or(0)
    }
}
