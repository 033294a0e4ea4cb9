//! The landmark-cut heuristic (Helmert and Domshlak 2009), which never overestimates.
//!
//! A landmark is a set of rules of which every plan uses one. A state starts from its parent's landmarks,
//! less those that the step between them used, so it mostly takes one or two cuts instead of dozens.
//!
//! The published cut keeps only the rules that a forward pass reaches from the state. This one keeps every rule that
//! leads into the goal zone from outside. That is a superset, so it is still a landmark, and its cost is still above zero,
//! since a free rule would have its critical fact in the zone. It is at times weaker, but spares a pass over all facts.

use super::queue::Queue;
use super::stocks::Stocks;
use super::{Heuristic, Potential, UNREACHED, goal_thresholds, list_needs};
use crate::effort;
use crate::engine::memory::{grown, weigh};
use crate::list::List;
use crate::search::task::Task;
use crate::sort::sort;
use bitplan_tables::{Literal, Quantity};

/// The critical fact of a rule that has not fired, or whose body is empty.
const NO_FACT: u32 = u32::MAX;

/// One state's landmarks: a stretch of [`LandmarkCut::lists`].
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::search) struct Landmarks {
    start: u32,
    end: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Rule {
    /// How many facts it waits for.
    waiting: u32,
    /// Its cost that no landmark has taken.
    left: u32,
    /// The dearest fact of its body.
    critical: u32,
}

#[derive(Debug, Default)]
pub(in crate::search) struct LandmarkCut {
    fresh: List<Rule>,
    /// The rules with empty bodies.
    unconditional: List<u32>,
    /// The fact that each pointer needs in the state in hand, with that pointer. Sorted.
    pointees: List<(u32, u32)>,
    rules: List<Rule>,
    costs: List<u32>,
    needs: List<u32>,
    queue: Queue,
    stocks: Stocks,
    /// Costs are being found for the first time, rather than lowered after a cut.
    first_pass: bool,
    /// The facts from which the goal is free.
    zone: List<u32>,
    in_zone: List<bool>,
    /// Each landmark as its cost, its length and its rules, sorted.
    store: List<u32>,
    /// Each state's landmarks, as places in `store`.
    lists: List<u32>,
    current: Landmarks,
    sum: u64,
}

weigh!(LandmarkCut: fresh, unconditional, pointees, rules, costs, needs, queue, stocks, zone, in_zone, store, lists);

impl Heuristic for LandmarkCut {
    const IS_ADMISSIBLE: bool = true;
}

impl LandmarkCut {
    /// Forgets the prices of the last search.
    pub fn forget_prices(&mut self, task: &mut Task<'_>) {
        self.fresh.clear();
        self.unconditional.clear();
        self.in_zone.reset(task.relaxed.facts as usize, false);
        self.stocks.prepare(task);
    }

    /// Makes its demand that of a new search.
    pub fn clear(&mut self) {
        self.fresh.clear();
        self.current = Landmarks::default();
        self.forget_landmarks();
    }

    pub fn forget_landmarks(&mut self) {
        self.store.clear();
        self.lists.clear();
    }

    /// The memory that the landmarks may take after one more unit.
    pub fn demand(&self) -> usize {
        let room = self.fresh.len() + 2;
        grown::<u32>(self.store.len() + room)
            + grown::<u32>(self.lists.len() + (self.current.end - self.current.start) as usize + 1)
    }

    /// Prices some rules at what the potential leaves of their costs, and says whether all are.
    pub fn prepare(&mut self, task: &mut Task<'_>, potential: &Potential) -> bool {
        let (rules, end) = (task.relaxed.bodies.len(), task.slice_end());
        self.fresh.reserve_exact(rules as usize - self.fresh.len());
        for rule in self.fresh.len() as u32..rules {
            if task.engine.effort >= end {
                return false;
            }
            task.spend(effort::landmark_cut::PREPARE_RULE);
            let cost = if task.relaxed.is_action(rule) {
                task.least_cost(rule).map(|cost| potential.reduced(rule, cost))
            } else {
                Some(0)
            };
            let waits_for_more = cost.is_none() || task.relaxed.pointers().contains(&rule);
            let waiting = task.relaxed.bodies.get(rule).len() as u32 + u32::from(waits_for_more);
            let left = cost.unwrap_or(0);
            self.fresh.push(Rule { waiting, left, critical: NO_FACT });
            self.unconditional.extend((waiting == 0).then_some(rule));
        }
        true
    }

    /// A landmark's cost and rules.
    fn landmark(store: &[u32], place: u32) -> (u32, &[u32]) {
        let landmark = &store[place as usize..];
        (landmark[0], &landmark[2..2 + landmark[1] as usize])
    }

    /// Adds to `shares` how much of each rule's cost these landmarks took, or takes that off again. Returns their sum.
    pub fn share(&self, task: &mut Task<'_>, landmarks: Landmarks, shares: &mut [u32], adds: bool) -> u64 {
        let each = self.lists[landmarks.start as usize..landmarks.end as usize].iter().map(|place| {
            let (cost, rules) = Self::landmark(&self.store, *place);
            rules.iter().for_each(|rule| {
                shares[*rule as usize] = if adds { shares[*rule as usize] + cost } else { 0 }
            });
            task.spend(effort::landmark_cut::SHARE + effort::landmark_cut::SHARE_PER_RULE * rules.len());
            u64::from(cost)
        });
        each.sum()
    }

    /// Starts to evaluate `state`, which the action `used` led to from a state with the `inherited` landmarks.
    pub fn begin(&mut self, task: &mut Task<'_>, state: &[u64], inherited: Landmarks, used: Option<u32>) {
        self.rules.assign(&self.fresh);
        (self.current.start, self.sum, self.first_pass) = (self.lists.len() as u32, 0, true);
        for index in inherited.start..inherited.end {
            let place = self.lists[index as usize];
            let (cost, rules) = Self::landmark(&self.store, place);
            if used.is_none_or(|used| rules.binary_search(&used).is_err()) {
                rules.iter().for_each(|rule| self.rules[*rule as usize].left -= cost);
                self.lists.push(place);
                self.sum += u64::from(cost);
            }
            task.spend(effort::landmark_cut::INHERIT + effort::landmark_cut::INHERIT_PER_RULE * rules.len());
        }
        self.current.end = self.lists.len() as u32;
        self.costs.reset(task.relaxed.facts as usize, UNREACHED);
        list_needs(task, &mut self.needs);
        self.queue.clear();
        self.pointees.clear();
        self.pointees.extend(
            task.relaxed.pointers().filter_map(|rule| Some((task.relaxed.pointee(rule, state)?, rule))),
        );
        sort(&mut self.pointees);
        task.spend(
            effort::landmark_cut::BEGIN
                + self.rules.len()
                + effort::landmark_cut::BEGIN_PER_POINTER * task.relaxed.pointers().len()
                + effort::landmark_cut::BEGIN_PER_LITERAL * task.relaxed.literals.len() as usize
                + effort::landmark_cut::BEGIN_PER_FREE_RULE * self.unconditional.len(),
        );
        if !task.relaxed.quantities.numbers.is_empty() {
            self.offer_thresholds(task, state);
        }
        for (literal, fact) in task.relaxed.literals.iter().zip(0..) {
            if Literal(literal).holds(state) {
                self.offer(fact, 0);
            }
        }
        for (test, fact) in task.relaxed.tests.iter().zip(task.relaxed.literals.len()..) {
            if task.engine.test(test, state) {
                self.offer(fact, 0);
            }
        }
        for index in 0..self.unconditional.len() {
            self.fire(task, self.unconditional[index], 0);
        }
    }

    /// To this heuristic, one use of any producer meets any threshold.
    fn offer_thresholds(&mut self, task: &mut Task<'_>, state: &[u64]) {
        self.stocks.begin(task, state);
        let (quantities, first) = (&task.relaxed.quantities, task.relaxed.first_threshold());
        for quantity in (0..quantities.raised.len()).map(Quantity) {
            let value = self.stocks.value(quantity);
            let met = quantities
                .thresholds_of(quantity)
                .take_while(|index| quantities.threshold(*index).least <= value);
            met.for_each(|index| self.offer(first + index, 0));
        }
        let unmet = goal_thresholds(task).filter(|bound| self.stocks.value(bound.quantity) < bound.least);
        self.needs.extend(unmet.map(|bound| quantities.raised.get(bound.quantity.0)));
        task.spend(
            effort::landmark_cut::THRESHOLD
                * (quantities.raised.len() + quantities.threshold_count()) as usize,
        );
    }

    /// Does a slice of work. Once done, gives the estimate and the landmarks; `u64::MAX` means no plan.
    /// It stops early at `enough`.
    pub fn advance(&mut self, task: &mut Task<'_>, enough: u64) -> Option<(u64, Landmarks)> {
        if !(if self.first_pass { self.find_costs(task) } else { self.lower_costs(task) }) {
            return None;
        }
        self.first_pass = false;
        match self.needs.iter().map(|need| (self.costs[*need as usize], *need)).max() {
            Some((UNREACHED, _)) => Some((u64::MAX, self.current)),
            Some((1.., dearest)) => {
                self.cut(task, dearest);
                (self.sum >= enough).then_some((self.sum, self.current))
            }
            _ => Some((self.sum, self.current)),
        }
    }

    #[inline(always)]
    fn offer(&mut self, fact: u32, cost: u32) {
        if cost < self.costs[fact as usize] {
            self.costs[fact as usize] = cost;
            self.queue.push(cost, fact);
        }
    }

    #[inline(always)]
    fn fire(&mut self, task: &Task<'_>, rule: u32, body_cost: u32) {
        let cost = body_cost.saturating_add(self.rules[rule as usize].left).min(UNREACHED - 1);
        task.relaxed.heads.get(rule).for_each(|fact| self.offer(fact, cost));
    }

    /// Empties the queue for up to a slice of work, and says whether it is empty.
    #[inline(always)]
    fn drain(&mut self, task: &mut Task<'_>, visit: impl Fn(&mut Self, &Task<'_>, u32, u32, u32)) -> bool {
        let (mut visits, most) = (0, task.tuning.slice as usize / effort::landmark_cut::VISIT);
        let has_unary = !task.relaxed.unary.items.is_empty();
        while let Some(cost) = self.queue.least() {
            while let Some(fact) = self.queue.pop_at(cost) {
                visits += 1;
                if self.costs[fact as usize] == cost {
                    visits +=
                        task.relaxed.triggers.for_each(fact, |rule| visit(self, task, rule, fact, cost));
                    if has_unary {
                        visits += task
                            .relaxed
                            .unary
                            .get(fact)
                            .map(|rule| visit(self, task, rule, fact, cost))
                            .fold(0, |count, ()| count + 1);
                    }
                    let mut next = self.pointees.partition_point(|(pointee, _)| *pointee < fact);
                    while let Some(&(_, rule)) =
                        self.pointees.get(next).filter(|(pointee, _)| *pointee == fact)
                    {
                        visit(self, task, rule, fact, cost);
                        (next, visits) = (next + 1, visits + 1);
                    }
                }
                if visits >= most {
                    task.spend(effort::landmark_cut::VISIT * visits);
                    return false;
                }
            }
        }
        task.spend(effort::landmark_cut::DRAIN + effort::landmark_cut::VISIT * visits);
        true
    }

    fn find_costs(&mut self, task: &mut Task<'_>) -> bool {
        self.drain(task, |this, task, index, fact, cost| {
            let rule = &mut this.rules[index as usize];
            rule.waiting -= 1;
            if rule.waiting == 0 {
                rule.critical = fact;
                this.fire(task, index, cost);
            }
        })
    }

    fn lower_costs(&mut self, task: &mut Task<'_>) -> bool {
        self.drain(task, |this, task, rule, fact, _| {
            if this.rules[rule as usize].critical == fact {
                this.fire_again(task, rule);
            }
        })
    }

    #[inline(always)]
    fn fire_again(&mut self, task: &Task<'_>, rule: u32) {
        let mut critical = self.rules[rule as usize].critical;
        let mut dearest = self.costs.get(critical as usize).copied().unwrap_or(0);
        for fact in task.relaxed.bodies.get(rule) {
            if self.costs[fact as usize] > dearest {
                (critical, dearest) = (fact, self.costs[fact as usize]);
            }
        }
        self.rules[rule as usize].critical = critical;
        self.fire(task, rule, dearest);
    }

    /// Makes a landmark of the rules that lead into the zone from which `goal` is free.
    fn cut(&mut self, task: &mut Task<'_>, goal: u32) {
        let place = self.store.len();
        self.store.extend([0, 0]);
        self.zone.clear();
        self.zone.push(goal);
        self.in_zone[goal as usize] = true;
        let mut next = 0;
        while let Some(&fact) = self.zone.get(next) {
            next += 1;
            let supporters = task.relaxed.supporters.get(fact);
            task.spend(
                effort::landmark_cut::ZONE_FACT
                    + effort::landmark_cut::ZONE_FACT_PER_SUPPORTER * supporters.len(),
            );
            for index in supporters {
                match self.rules[index as usize] {
                    Rule { waiting: 1.., .. } => {}
                    Rule { left: 1.., .. } => self.store.push(index),
                    Rule { critical, .. } => {
                        if !core::mem::replace(&mut self.in_zone[critical as usize], true) {
                            self.zone.push(critical);
                        }
                    }
                }
            }
        }
        task.spend(
            effort::landmark_cut::CUT + effort::landmark_cut::CUT_PER_RULE * (self.store.len() - place),
        );
        let cost = self.keep_crossing_rules(place + 2);
        (self.store[place], self.store[place + 1]) = (cost, (self.store.len() - place - 2) as u32);
        self.lists.push(place as u32);
        self.current.end += 1;
        self.sum += u64::from(cost);
        self.zone.iter().for_each(|fact| self.in_zone[*fact as usize] = false);
        self.queue.clear();
        for at in place + 2..self.store.len() {
            let rule = self.store[at];
            self.rules[rule as usize].left -= cost;
            self.fire_again(task, rule);
        }
    }

    /// Keeps, once each, the stored rules from `start` on that come from outside the zone. Returns their least cost.
    fn keep_crossing_rules(&mut self, start: usize) -> u32 {
        sort(&mut self.store[start..]);
        let (mut end, mut least) = (start, u32::MAX);
        for at in start..self.store.len() {
            let index = self.store[at];
            let rule = self.rules[index as usize];
            if self.in_zone.get(rule.critical as usize) != Some(&true)
                && (end == start || self.store[end - 1] != index)
            {
                self.store[end] = index;
                end += 1;
                least = least.min(rule.left);
            }
        }
        self.store.truncate(end);
        least
    }
}
