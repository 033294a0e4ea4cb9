//! The additive heuristic: a fact costs its cheapest rule, and a rule its weight plus its body.

use super::queue::Queue;
use super::{Need, UNREACHED, VISITS_PER_UNIT, list_needs};
use crate::search::scratch::{copy, reset, weigh};
use crate::search::task::{Task, ones};
use alloc::vec::Vec;
use bitplan_tables::Literal;

/// A rule's counter holds how many facts it waits for in its low byte, and its cost so far above that.
const COST_SHIFT: u32 = 8;
/// Set in the counter of a rule whose price the game has not been asked for yet.
const UNPRICED: u64 = 1 << 63;

#[derive(Debug, Default)]
pub(in crate::search) struct Additive {
    /// The state evaluated last. The next evaluation applies only the difference.
    image_state: Vec<u64>,
    /// The counters and costs with that state's facts applied, and a bit for each rule that waits for nothing.
    image_counters: Vec<u64>,
    image_costs: Vec<u32>,
    ready: Vec<u64>,
    counters: Vec<u64>,
    pub costs: Vec<u32>,
    /// For each fact that was reached and is not in the state, the rule that gave it.
    pub supporters: Vec<u32>,
    /// For each such fact, the utility on the way to it. Empty if no verb has one.
    merits: Vec<f32>,
    pub needs: Vec<Need>,
    /// How many of the needs are known to have their final cost.
    settled: usize,
    queue: Queue,
}

weigh!(Additive: image_state, image_counters, image_costs, ready, counters, costs, supporters, merits, needs, queue);

/// A free step still takes time, and a guide that counts it as nothing wanders.
fn weight(cost: u32) -> u64 {
    u64::from(cost.max(1)) << COST_SHIFT
}

impl Additive {
    /// Sets up for a new search.
    pub fn prepare(&mut self, task: &Task<'_>) {
        let relaxed = &task.relaxed;
        let rules = relaxed.bodies.len();
        self.image_counters.clear();
        self.image_counters.reserve_exact(rules as usize);
        self.image_counters.extend(relaxed.bodies.lengths().map(u64::from));
        for (counter, rule) in self.image_counters.iter_mut().zip(0..relaxed.price.len()) {
            *counter |= task.plain_cost(rule).map_or(UNPRICED, weight);
        }
        reset(&mut self.image_costs, relaxed.facts as usize, UNREACHED);
        self.supporters.resize(relaxed.facts as usize, 0);
        reset(&mut self.merits, if task.is_ranked() { relaxed.facts as usize } else { 0 }, 0.0);
        copy(&mut self.image_state, task.start);
        for (literal, fact) in relaxed.literals.iter().zip(0..) {
            if Literal(literal).holds(task.start) {
                self.image_costs[fact as usize] = 0;
                relaxed.triggers.get(fact).for_each(|rule| self.image_counters[rule as usize] -= 1);
            }
        }
        self.ready.clear();
        let is_ready = |ready, (bit, counter): (usize, &u64)| ready | u64::from(*counter as u8 == 0) << bit;
        self.ready
            .extend(self.image_counters.chunks(64).map(|chunk| chunk.iter().enumerate().fold(0, is_ready)));
    }

    /// The weight of a rule that has fired.
    pub fn weight_of(&self, rule: u32) -> u64 {
        self.image_counters[rule as usize] >> COST_SHIFT
    }

    /// Starts to evaluate `state`.
    pub fn begin(&mut self, task: &mut Task<'_>, state: &[u64]) {
        self.update_image(task, state);
        copy(&mut self.counters, &self.image_counters);
        copy(&mut self.costs, &self.image_costs);
        list_needs(task, state, &mut self.needs);
        self.settled = 0;
        self.queue.clear();
        for index in 0..self.ready.len() {
            for bit in ones(self.ready[index]) {
                let rule = 64 * index as u32 + bit;
                self.fire(task, rule, self.counters[rule as usize]);
            }
        }
    }

    fn update_image(&mut self, task: &mut Task<'_>, state: &[u64]) {
        let literals = task.relaxed.fact_of_literal;
        for (index, word) in state.iter().enumerate() {
            let changed = word ^ core::mem::replace(&mut self.image_state[index], *word);
            for bit in
                ones(changed).map(|bit| 64 * index as u32 + bit).take_while(|bit| 2 * bit < literals.len())
            {
                for literal in [Literal::new(bit, true), Literal::new(bit, false)] {
                    if let Some(fact) = literals.get(literal.0).checked_sub(1) {
                        self.set_in_image(task, fact, literal.holds(state));
                    }
                }
            }
        }
        for (test, fact) in task.relaxed.tests.iter().zip(task.relaxed.literals.len()..) {
            let holds = task.engine.test(test, state);
            if holds != (self.image_costs[fact as usize] == 0) {
                self.set_in_image(task, fact, holds);
            }
        }
    }

    fn set_in_image(&mut self, task: &Task<'_>, fact: u32, holds: bool) {
        self.image_costs[fact as usize] = if holds { 0 } else { UNREACHED };
        let change = if holds { -1 } else { 1 };
        for rule in task.relaxed.triggers.get(fact) {
            let counter = &mut self.image_counters[rule as usize];
            let before = core::mem::replace(counter, counter.wrapping_add_signed(change));
            self.ready[rule as usize / 64] ^=
                u64::from(before as u8 == 0 || *counter as u8 == 0) << (rule % 64);
        }
    }

    /// Does a unit of work. Once done, says whether the rules reach the goal.
    pub fn advance(&mut self, task: &mut Task<'_>) -> Option<bool> {
        let triggers = task.relaxed.triggers;
        let (mut visits, mut level) = (0, UNREACHED);
        loop {
            let Some((cost, fact)) = self.queue.pop() else { return Some(self.settle(UNREACHED - 1)) };
            if cost != level {
                level = cost;
                if self.settle(cost) {
                    return Some(true);
                }
            }
            if self.costs[fact as usize] == cost {
                let rules = triggers.get(fact);
                visits += rules.len();
                let change = (u64::from(cost) << COST_SHIFT).wrapping_sub(1);
                for rule in rules {
                    let counter = self.counters[rule as usize].wrapping_add(change);
                    self.counters[rule as usize] = counter;
                    if counter as u8 == 0 {
                        self.fire(task, rule, counter);
                    }
                }
            }
            visits += 1;
            if visits >= VISITS_PER_UNIT {
                return None;
            }
        }
    }

    /// Whether every need costs at most `cost`.
    #[inline]
    fn settle(&mut self, cost: u32) -> bool {
        while let Some(need) = self.needs.get(self.settled) {
            if self.costs[need.fact as usize] > cost {
                return false;
            }
            self.settled += 1;
        }
        true
    }

    #[inline(always)]
    fn fire(&mut self, task: &mut Task<'_>, rule: u32, counter: u64) {
        let cost = counter >> COST_SHIFT;
        if cost >= UNREACHED.into() || !self.merits.is_empty() {
            return self.fire_slowly(task, rule, counter);
        }
        for fact in task.relaxed.heads.get(rule) {
            self.offer(fact, cost as u32, rule);
        }
    }

    #[inline(always)]
    fn offer(&mut self, fact: u32, cost: u32, rule: u32) -> bool {
        let is_better = cost < self.costs[fact as usize];
        if is_better {
            self.costs[fact as usize] = cost;
            self.supporters[fact as usize] = rule;
            self.queue.push(cost, fact);
        }
        is_better
    }

    /// The same for a rule that has no price yet, a cost that saturates, or a utility to break ties with.
    #[inline(never)]
    fn fire_slowly(&mut self, task: &mut Task<'_>, rule: u32, mut counter: u64) {
        if counter & UNPRICED != 0 {
            let image = &mut self.image_counters[rule as usize];
            let Some(weight) = task.likely_cost(rule).map(weight) else {
                // It waits for one more fact, which never comes.
                *image += 1;
                self.ready[rule as usize / 64] &= !(1 << (rule % 64));
                return;
            };
            *image += weight;
            *image -= UNPRICED;
            counter = counter - UNPRICED + weight;
        }
        let cost = (counter >> COST_SHIFT).min((UNREACHED - 1).into()) as u32;
        let is_action = rule < task.relaxed.price.len();
        let mut merit = 0.0;
        if !self.merits.is_empty() {
            let earned = task.relaxed.bodies.get(rule).filter(|fact| self.costs[*fact as usize] > 0);
            merit = earned.map(|fact| self.merits[fact as usize]).sum();
            merit += if is_action { task.likely_utility(rule) } else { 0.0 };
        }
        for fact in task.relaxed.heads.get(rule) {
            // An action costs more than its body, so a tie cannot make a fact support itself.
            let ties = is_action && cost == self.costs[fact as usize] && cost < UNREACHED - 1;
            let is_better = self.offer(fact, cost, rule);
            if let Some(best) =
                self.merits.get_mut(fact as usize).filter(|best| is_better || ties && merit > **best)
            {
                (*best, self.supporters[fact as usize]) = (merit, rule);
            }
        }
    }
}
