//! Fires the rules that the hot loop leaves: those with prices, yields or utilities, and hops.

use super::*;
use crate::effort;

const MOST_KEPT_HOPS: usize = 4096;

impl Additive {
    /// Fires the rules that the state itself makes ready, and gives `None` if the slice ends first.
    pub(super) fn fire_ready(&mut self, task: &mut Task<'_>, end: u64) -> Option<()> {
        while self.words_fired < self.ready.len() {
            for bit in ones(self.ready[self.words_fired]) {
                let rule = 64 * self.words_fired as u32 + bit;
                let counter = self.counters[rule as usize];
                if counter.head() < Counter::MANY_HEADS && self.merits.is_empty() && self.splits.is_empty() {
                    // Its body holds, so it costs only its weight.
                    self.offer(counter.head(), counter.cost() as u32, rule);
                    task.spend(effort::additive::READY_RULE);
                } else {
                    self.fire(task, rule, counter);
                }
            }
            self.words_fired += 1;
            (task.engine.effort < end).then_some(())?;
        }
        while self.hubs_fired < task.relaxed.hubs.len() {
            self.hubs_fired += 1;
            task.spend(effort::additive::HUB);
            if self.image_costs[task.relaxed.hubs.get(self.hubs_fired - 1) as usize] == 0 {
                self.fire_hops(task, self.hubs_fired - 1);
                (task.engine.effort < end).then_some(())?;
            }
        }
        Some(())
    }

    /// Every place is one hop away, so the n² hops from the others are needed only if the game has closed some.
    pub(super) fn fire_late_hops(&mut self, task: &mut Task<'_>) -> bool {
        let hubs = task.relaxed.hubs;
        task.spend(effort::additive::LATE_HUB * hubs.len() as usize);
        let hub = (0..hubs.len())
            .find(|hub| !self.hopped[*hub as usize] && self.costs[hubs.get(*hub) as usize] != UNREACHED);
        hub.map(|hub| self.fire_hops(task, hub)).is_some()
    }

    fn fire_hops(&mut self, task: &mut Task<'_>, hub: u32) {
        let fact = task.relaxed.hubs.get(hub);
        let (cost, is_late) = (self.costs[fact as usize], self.image_costs[fact as usize] != 0);
        self.hopped[hub as usize] = true;
        let is_quick = self.merits.is_empty() && !task.engine.is_restricted() && !is_late;
        let (hops, mut floor) = (task.relaxed.unary.get(fact), (!is_late).then_some(0));
        task.spend(effort::additive::HOP * hops.len());
        for rule in hops {
            let counter = table_counter(task, rule);
            let is_known = |fact: u32| self.costs[fact as usize] != UNREACHED;
            if is_late
                && task.relaxed.heads.get(rule).all(is_known)
                && task.relaxed.quantities.yields_of(rule).is_empty()
            {
                continue;
            }
            if is_quick && counter.head() < Counter::MANY_HEADS {
                self.offer(counter.head(), counter.cost() as u32, rule);
            } else if is_quick && counter.head() == Counter::MANY_HEADS {
                task.relaxed
                    .heads
                    .get(rule)
                    .for_each(|head| _ = self.offer(head, counter.cost() as u32, rule));
                task.spend(effort::additive::HOP_WITH_HEADS);
            } else if let Some(weight) = self.hop_weight(task, rule, cost.into()) {
                let floor = *floor.get_or_insert_with(|| self.dearest_cost(task));
                let total = (u64::from(cost) + weight).max(floor.into());
                if self.merits.is_empty() && counter.head() == Counter::UNPRICED && total < UNREACHED.into() {
                    task.relaxed.heads.get(rule).for_each(|head| _ = self.offer(head, total as u32, rule));
                    task.spend(effort::additive::PRICED_HOP);
                } else {
                    self.give(task, rule, total, weight);
                }
            }
        }
    }

    /// The weight of a rule without a price, whose body costs `cost`.
    fn weigh(&mut self, task: &mut Task<'_>, rule: u32, cost: u64) -> Weight {
        match self.pricer(task) {
            Some(pricer) => (pricer.weigh)(self, task, rule, cost),
            None => {
                task.likely_cost(rule).map_or(Weight::Closed, |cost| Weight::Exact(Counter::weight(cost)))
            }
        }
    }

    #[inline]
    fn hop_weight(&mut self, task: &mut Task<'_>, rule: u32, cost: u64) -> Option<u64> {
        let hop = (rule - task.relaxed.first_hop) as usize;
        let weight = match self.hop_weights.get(hop) {
            Some(&kept @ 1..) => kept,
            _ => match self.weigh(task, rule, cost) {
                Weight::Exact(weight) => weight.min((UNREACHED - 1).into()) as u32,
                Weight::Closed => UNREACHED,
                Weight::Guess(weight) => return Some(weight),
                Weight::Skipped => return None,
            },
        };
        // The hops of a level can be far more than a search ever prices.
        if hop < MOST_KEPT_HOPS {
            if self.hop_weights.len() <= hop {
                task.spend((hop - self.hop_weights.len()) / 4);
                self.hop_weights.resize((hop + 1).next_multiple_of(32), 0);
            }
            self.hop_weights[hop] = weight;
        }
        (weight != UNREACHED).then_some(weight.into())
    }

    /// What comes late is offered at no less than this, since a fact that has been passed on must not come again.
    pub(in super::super) fn dearest_cost(&self, task: &mut Task<'_>) -> u32 {
        if self.cone.is_used {
            task.spend(effort::additive::DEAREST_PER_CONE_FACT * self.cone.facts.len());
            let costs = self.cone.facts.iter().map(|fact| self.costs[*fact as usize]);
            return costs.filter(|cost| *cost != UNREACHED).max().unwrap_or(0);
        }
        task.spend(effort::additive::DEAREST_PER_FACT * self.costs.len());
        self.costs.iter().copied().filter(|cost| *cost != UNREACHED).max().unwrap_or(0)
    }

    /// Fires any rule, also one that has no price yet, or closed members.
    pub(super) fn fire(&mut self, task: &mut Task<'_>, rule: u32, counter: Counter) {
        let mut cost = counter.cost();
        let mut weight = self.image_counters[rule as usize].cost();
        if counter.head() >= Counter::UNPRICED {
            weight = match self.weigh(task, rule, cost) {
                Weight::Exact(weight) => {
                    let image = &mut self.image_counters[rule as usize];
                    let head = if counter.head() == Counter::UNPRICED {
                        Counter::MANY_HEADS
                    } else {
                        Counter::YIELDS
                    };
                    *image = Counter::new(image.waiting(), head, weight);
                    weight
                }
                Weight::Guess(weight) => weight,
                Weight::Skipped => return,
                // It waits for one more fact, which never comes.
                Weight::Closed => return self.change_waiting(rule, 1),
            };
            cost += weight;
        }
        if !self.splits.defers(rule, cost) {
            self.give(task, rule, cost, weight);
        }
    }

    /// Offers what a rule gives, also at a cost that saturates or with a utility to break ties.
    pub(in super::super) fn give(&mut self, task: &mut Task<'_>, rule: u32, cost: u64, weight: u64) {
        let cost = cost.min((UNREACHED - 1).into()) as u32;
        let is_action = task.relaxed.is_action(rule);
        let mut merit = 0.0;
        if !self.merits.is_empty() {
            let pointer =
                task.relaxed.pointers().contains(&rule).then(|| task.relaxed.pointee(rule, &self.state));
            let body = task.relaxed.bodies.get(rule).chain(pointer.flatten());
            let earned = body.filter(|fact| self.costs[*fact as usize] > 0);
            merit = earned.map(|fact| self.merits[fact as usize]).sum();
            merit += if is_action { task.likely_utility(rule) } else { 0.0 };
            task.spend(effort::additive::MERIT);
        }
        let heads = task.relaxed.heads.get(rule);
        task.spend(effort::additive::GIVE + effort::additive::GIVE_PER_HEAD * heads.len());
        for fact in heads {
            // An action costs more than its body, so a tie cannot make a fact support itself.
            let ties = is_action && cost == self.costs[fact as usize] && cost < UNREACHED - 1;
            let is_better = self.offer(fact, cost, rule);
            if let Some(best) =
                self.merits.get_mut(fact as usize).filter(|best| is_better || ties && merit > **best)
            {
                (*best, self.supporters[fact as usize]) = (merit, rule);
            }
        }
        for index in task.relaxed.quantities.yields_of(rule) {
            self.give_thresholds(task, index, cost, weight);
        }
    }

    /// Offers each false threshold that a yield can meet, at the cost of as many uses as that takes.
    #[inline]
    fn give_thresholds(&mut self, task: &mut Task<'_>, index: u32, cost: u32, weight: u64) {
        let gained = task.relaxed.quantities.yield_at(index);
        let unmet = self.stocks.unmet[gained.quantity.index()]
            ..task.relaxed.quantities.thresholds_of(gained.quantity).end;
        self.stocks.entries[index as usize] = cost;
        task.spend(effort::additive::YIELD + effort::additive::YIELD_PER_THRESHOLD * unmet.len());
        if unmet.is_empty() && self.bounds.is_empty() {
            return;
        }
        let weight = if gained.action == gained.rule { weight } else { self.weight_of(task, gained.action) };
        let (value, amount) =
            (self.stocks.value(gained.quantity), self.stocks.amount(task, index, &gained, &self.state));
        let price = |threshold: Threshold| {
            let repeats = (threshold.least.saturating_sub(value) - 1) as u64 / amount as u64;
            // Setting a number to the wrong value leaves more to do.
            let misses =
                threshold.is_exact && gained.rise == Rise::Reset && gained.ceiling != threshold.least;
            let extra = weight.saturating_mul(if misses { 8 } else { repeats });
            extra.saturating_add(cost.into()).min((UNREACHED - 1).into()) as u32
        };
        let (first, quantities) = (task.relaxed.first_threshold(), &task.relaxed.quantities);
        let thresholds = unmet.map(|at| (first + at, quantities.threshold(at)));
        for (fact, threshold) in thresholds.take_while(|(_, threshold)| threshold.least <= gained.ceiling) {
            self.offer(fact, price(threshold), gained.rule);
        }
        for (bound, fact) in self.bounds.iter().zip(task.relaxed.facts as usize..) {
            let can_meet =
                bound.quantity == gained.quantity && value < bound.least && bound.least <= gained.ceiling;
            if can_meet && price(*bound) < self.costs[fact] {
                (self.costs[fact], self.supporters[fact]) = (price(*bound), gained.rule);
            }
        }
    }
}
