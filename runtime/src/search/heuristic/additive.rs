//! The additive heuristic: a fact costs its cheapest rule, and a rule its weight plus its body.

use super::queue::Queue;
use super::{Need, UNREACHED, VISITS_PER_UNIT, list_needs};
use crate::search::scratch::{copy, reset, weigh};
use crate::search::task::{Task, ones};
use alloc::vec::Vec;
use bitplan_tables::{Aligned, AlignedLists, Counter, Lists, Literal};

#[derive(Debug, Default)]
pub(in crate::search) struct Additive {
    /// The state evaluated last. The next evaluation applies only the difference.
    image_state: Vec<u64>,
    /// The counters and costs with that state's facts applied, and a bit for each rule that waits for nothing.
    image_counters: Vec<Counter>,
    image_costs: Vec<u32>,
    ready: Vec<u64>,
    counters: Vec<Counter>,
    pub costs: Vec<u32>,
    /// For each fact that was reached and is not in the state, the rule that gave it.
    pub supporters: Vec<u32>,
    /// For each such fact, the utility on the way to it. Empty if no verb has one.
    merits: Vec<f32>,
    pub needs: Vec<Need>,
    /// How many of the needs are known to have their final cost.
    settled: usize,
    queue: Queue,
    /// Rules that are ready, but that the hot loop cannot fire.
    awkward: Vec<u32>,
}

weigh!(Additive: image_state, image_counters, image_costs, ready, counters, costs, supporters, merits, needs, queue, awkward);

impl Additive {
    /// Sets up for a new search.
    pub fn prepare(&mut self, task: &Task<'_>) {
        let relaxed = &task.relaxed;
        let counters = relaxed.counters.as_chunks().0;
        self.image_counters.clear();
        self.image_counters.reserve_exact(counters.len());
        self.image_counters.extend(counters.iter().map(|bytes| Counter(u32::from_le_bytes(*bytes).into())));
        if task.engine.is_restricted() {
            for counter in &mut self.image_counters[..relaxed.price.len() as usize] {
                *counter = Counter::new(counter.waiting(), Counter::UNPRICED, 0);
            }
        }
        self.ready.clear();
        self.ready.extend((0..relaxed.ready.len() / 2).map(|index| relaxed.ready.word(index)));
        reset(&mut self.image_costs, relaxed.facts as usize, UNREACHED);
        relaxed.initial.iter().for_each(|fact| self.image_costs[fact as usize] = 0);
        self.image_state.clear();
        self.image_state.extend(task.engine.tables.facts().initial_state());
        self.supporters.resize(relaxed.facts as usize, 0);
        reset(&mut self.merits, if task.is_ranked() { relaxed.facts as usize } else { 0 }, 0.0);
    }

    /// The weight of a rule that has fired.
    pub fn weight_of(&self, rule: u32) -> u64 {
        self.image_counters[rule as usize].cost()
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
        task.relaxed.triggers.for_each(fact, |rule| {
            let counter = &mut self.image_counters[rule as usize];
            let before = core::mem::replace(counter, Counter(counter.0.wrapping_add_signed(change)));
            self.ready[rule as usize / 64] ^=
                u64::from(before.waiting() == 0 || counter.waiting() == 0) << (rule % 64);
        });
    }

    /// Does a unit of work. Once done, says whether the rules reach the goal.
    pub fn advance(&mut self, task: &mut Task<'_>) -> Option<bool> {
        let mut visits = 0;
        while visits < VISITS_PER_UNIT {
            let Some(cost) = self.queue.least() else { return Some(self.settle(UNREACHED - 1)) };
            // An action that is yet to fire costs at least one more.
            if self.settle(cost.saturating_add(1).min(UNREACHED - 1)) {
                return Some(true);
            }
            visits += match task.relaxed.triggers {
                Aligned::Narrow(triggers) => {
                    self.propagate(triggers, &task.relaxed.heads, cost, VISITS_PER_UNIT - visits)
                }
                Aligned::Wide(triggers) => {
                    self.propagate(triggers, &task.relaxed.heads, cost, VISITS_PER_UNIT - visits)
                }
            };
            for index in 0..self.awkward.len() {
                let rule = self.awkward[index];
                self.fire(task, rule, self.counters[rule as usize]);
            }
            self.awkward.clear();
        }
        None
    }

    /// The hot loop: passes the facts of one cost on to their rules. Returns how many it visited.
    #[inline(never)]
    fn propagate<const BYTES: usize>(
        &mut self,
        triggers: AlignedLists<'_, BYTES>,
        heads: &Lists<'_>,
        cost: u32,
        most_visits: usize,
    ) -> usize {
        let (counters, costs) = (&mut self.counters[..], &mut self.costs[..]);
        let supporters = &mut self.supporters[..costs.len()];
        let change = (u64::from(cost) << Counter::COST_SHIFT).wrapping_sub(1);
        let too_dear = if self.merits.is_empty() { UNREACHED.into() } else { 0 };
        let mut visits = 0;
        while let Some(fact) = self.queue.pop_at(cost) {
            visits += 1;
            if costs[fact as usize] != cost {
                continue;
            }
            let rules = triggers.get(fact);
            visits += rules.len();
            for rule in rules {
                let counter = &mut counters[rule as usize];
                counter.0 = counter.0.wrapping_add(change);
                if counter.waiting() != 0 {
                    continue;
                }
                let total = counter.cost();
                let mut offer = |fact: u32| {
                    if (total as u32) < costs[fact as usize] {
                        (costs[fact as usize], supporters[fact as usize]) = (total as u32, rule);
                        self.queue.push(total as u32, fact);
                    }
                };
                match counter.head() {
                    head @ ..Counter::MANY_HEADS if total < too_dear => offer(head),
                    Counter::MANY_HEADS if total < too_dear => heads.get(rule).for_each(offer),
                    // The game need not be asked for the price of a rule that loses at any price.
                    Counter::UNPRICED
                        if heads.get(rule).all(|fact| {
                            u64::from(costs[fact as usize]) <= total && costs[fact as usize] != UNREACHED
                        }) => {}
                    _ => self.awkward.push(rule),
                }
            }
            if visits >= most_visits {
                break;
            }
        }
        visits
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
    fn offer(&mut self, fact: u32, cost: u32, rule: u32) -> bool {
        let is_better = cost < self.costs[fact as usize];
        if is_better {
            self.costs[fact as usize] = cost;
            self.supporters[fact as usize] = rule;
            self.queue.push(cost, fact);
        }
        is_better
    }

    /// Fires any rule, also one that has no price yet, a cost that saturates, or a utility to break ties with.
    fn fire(&mut self, task: &mut Task<'_>, rule: u32, counter: Counter) {
        let mut cost = counter.cost();
        if counter.head() == Counter::UNPRICED {
            let image = &mut self.image_counters[rule as usize];
            let Some(weight) = task.likely_cost(rule).map(Counter::weight) else {
                // It waits for one more fact, which never comes.
                image.0 += 1;
                self.ready[rule as usize / 64] &= !(1 << (rule % 64));
                return;
            };
            *image = Counter::new(image.waiting(), Counter::MANY_HEADS, weight);
            cost += weight;
        }
        let cost = cost.min((UNREACHED - 1).into()) as u32;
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
