//! The additive heuristic, h_add: a fact costs its cheapest rule, and a rule its weight plus its body.
//!
//! A threshold costs its producer's body once, and its weight for each use that the gap takes (Scala's subgoaling).
//! So ten logs cost 100 by punching at 10 each, and 30 by chopping at 2 each with an axe that costs 10.

use super::queue::Queue;
use super::split::Splits;
use super::stocks::Stocks;
use super::{Heuristic, UNREACHED, goal_thresholds, list_needs};
use crate::search::scratch::{copy, ensure, reset, weigh};
use crate::search::task::Task;
use alloc::vec::Vec;
use bitplan_tables::{
    Aligned, AlignedLists, Counter, Lists, Literal, Meaning, Quantity, Rise, Threshold, ones,
};

/// Instructions for each fact or rule that the hot loop visits.
const VISIT: usize = 22;

#[derive(Debug, Default)]
pub(in crate::search) struct Additive {
    /// The state evaluated last. The next evaluation applies only the difference.
    pub state: Vec<u64>,
    /// The counters and costs with that state's facts applied, and a bit for each rule that waits for nothing.
    image_counters: Vec<Counter>,
    image_costs: Vec<u32>,
    ready: Vec<u64>,
    pub(super) counters: Vec<Counter>,
    /// For each fact, and then for each of `bounds`.
    pub costs: Vec<u32>,
    /// For each fact that was reached and is not in the state, the rule that gave it.
    pub supporters: Vec<u32>,
    /// For each such fact, the utility on the way to it. Empty if no verb has one.
    merits: Vec<f32>,
    /// The facts that the goal needs.
    pub needs: Vec<u32>,
    /// The thresholds of a goal built at run time, which are facts after the table's own.
    bounds: Vec<Threshold>,
    pub stocks: Stocks,
    pub(super) splits: Splits,
    /// Operators' rules that are closed for a while, on top of those that the game closes.
    banned: Vec<u32>,
    /// How many of the needs are known to have their final cost.
    settled: usize,
    /// How many words of `ready` have had their rules fired, and how many hubs their hops.
    words_fired: usize,
    hubs_fired: u32,
    /// For each hub, whether its hops have fired.
    hopped: Vec<bool>,
    queue: Queue,
    /// Rules that are ready, but that the hot loop cannot fire.
    awkward: Vec<u32>,
}

weigh!(Additive: state, image_counters, image_costs, ready, counters, costs, supporters, merits, needs, bounds, stocks, splits, banned, hopped, queue, awkward);

impl Heuristic for Additive {
    const IS_ADMISSIBLE: bool = false;
}

fn table_counter(task: &Task<'_>, rule: u32) -> Counter {
    Counter(task.relaxed.counters.get(rule)[0].into())
}

impl Additive {
    /// Sets up for a new search.
    pub fn prepare(&mut self, task: &mut Task<'_>) {
        let (relaxed, rules) = (&task.relaxed, task.relaxed.first_link);
        self.image_counters.clear();
        self.image_counters.reserve_exact(rules as usize);
        self.image_counters
            .extend(relaxed.counters.iter().take(rules as usize).map(|[counter]| Counter(counter.into())));
        if task.engine.is_restricted() {
            for counter in &mut self.image_counters[..relaxed.actions as usize] {
                let has_yields = matches!(counter.head(), Counter::YIELDS | Counter::UNPRICED_YIELDS);
                *counter = Counter::new(
                    counter.waiting(),
                    if has_yields { Counter::UNPRICED_YIELDS } else { Counter::UNPRICED },
                    0,
                );
            }
        }
        self.ready.clear();
        self.ready.extend((0..relaxed.ready.len() / 2).map(|index| relaxed.ready.word(index)));
        self.bounds.clear();
        self.bounds.extend(goal_thresholds(task));
        let facts = relaxed.facts as usize + self.bounds.len();
        list_needs(task, &mut self.needs);
        self.needs.extend(relaxed.facts..facts as u32);
        reset(&mut self.image_costs, facts, UNREACHED);
        relaxed.initial.iter().for_each(|fact| self.image_costs[fact as usize] = 0);
        self.state.clear();
        self.state.extend(task.engine.tables.facts().initial_state());
        ensure(&mut self.supporters, facts);
        reset(&mut self.merits, if task.is_ranked() { facts } else { 0 }, 0.0);
        self.banned.clear();
        self.splits.clear();
        task.spend(1200 + 2 * rules as usize + 18 * task.relaxed.initial.len() as usize);
        self.stocks.prepare(task);
    }

    /// What makes a fact true in a state.
    #[inline]
    pub fn meaning(&self, task: &Task<'_>, fact: u32) -> Meaning {
        match fact.checked_sub(task.relaxed.facts) {
            None => task.relaxed.meaning(fact),
            Some(bound) => Meaning::Threshold(self.bounds[bound as usize]),
        }
    }

    /// Whether a yield's rule has fired.
    pub fn has_fired(&self, index: u32) -> bool {
        self.stocks.entries[index as usize] != UNREACHED
    }

    /// The weight of a rule that has fired.
    #[inline]
    pub fn weight_of(&self, task: &mut Task<'_>, rule: u32) -> u64 {
        match self.image_counters.get(rule as usize) {
            Some(counter) => counter.cost(),
            None => task.likely_cost(rule).map_or(0, Counter::weight),
        }
    }

    /// Makes an action wait for one more fact, which never comes, until the bans are lifted.
    pub fn ban(&mut self, rule: u32) {
        if (rule as usize) < self.image_counters.len() && !self.banned.contains(&rule) {
            self.banned.push(rule);
            self.change_waiting(rule, 1);
        }
    }

    pub fn lift_bans(&mut self) {
        while let Some(rule) = self.banned.pop() {
            self.change_waiting(rule, -1);
        }
    }

    #[inline(always)]
    fn change_waiting(&mut self, rule: u32, change: i64) {
        let counter = &mut self.image_counters[rule as usize];
        let before = core::mem::replace(counter, Counter(counter.0.wrapping_add_signed(change)));
        self.ready[rule as usize / 64] ^=
            u64::from(before.waiting() == 0 || counter.waiting() == 0) << (rule % 64);
    }

    /// Starts to evaluate `state`.
    pub fn begin(&mut self, task: &mut Task<'_>, state: &[u64]) {
        self.update_literals(task, state);
        self.restart(task);
    }

    /// Starts to evaluate the last state again.
    fn restart(&mut self, task: &mut Task<'_>) {
        if !task.relaxed.quantities.numbers.is_empty() {
            self.update_thresholds(task);
        }
        copy(&mut self.counters, &self.image_counters);
        copy(&mut self.costs, &self.image_costs);
        reset(&mut self.hopped, task.relaxed.hubs.len() as usize, false);
        (self.settled, self.words_fired, self.hubs_fired) = (0, 0, 0);
        self.queue.clear();
        self.awkward.clear();
        self.splits.waiting.clear();
        task.spend(300 + self.counters.len() / 2 + self.costs.len() / 4);
    }

    fn update_literals(&mut self, task: &mut Task<'_>, state: &[u64]) {
        let bits = task.indexes.keyed.len();
        for (index, word) in state.iter().enumerate() {
            let changed = word ^ core::mem::replace(&mut self.state[index], *word);
            for bit in ones(changed).map(|bit| 64 * index as u32 + bit).take_while(|bit| *bit < bits) {
                for literal in [Literal::new(bit, true), Literal::new(bit, false)] {
                    if let Some(fact) = task.relaxed.fact_of(literal) {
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

    /// A quantity's thresholds are sorted, so only the border between the true and the false moves.
    fn update_thresholds(&mut self, task: &mut Task<'_>) {
        self.stocks.begin(task, &self.state);
        let first = task.relaxed.first_threshold();
        for quantity in (0..self.stocks.unmet.len() as u32).map(Quantity) {
            let (all, value) = (task.relaxed.quantities.thresholds_of(quantity), self.stocks.value(quantity));
            let mut unmet = self.stocks.unmet[quantity.index()];
            while unmet < all.end && task.relaxed.quantities.threshold(unmet).least <= value {
                self.set_in_image(task, first + unmet, true);
                unmet += 1;
            }
            while unmet > all.start && task.relaxed.quantities.threshold(unmet - 1).least > value {
                unmet -= 1;
                self.set_in_image(task, first + unmet, false);
            }
            self.stocks.unmet[quantity.index()] = unmet;
        }
        for (bound, cost) in self.bounds.iter().zip(&mut self.image_costs[task.relaxed.facts as usize..]) {
            *cost = if self.stocks.value(bound.quantity) >= bound.least { 0 } else { UNREACHED };
        }
        task.spend(55 * self.stocks.unmet.len());
    }

    fn set_in_image(&mut self, task: &mut Task<'_>, fact: u32, holds: bool) {
        self.image_costs[fact as usize] = if holds { 0 } else { UNREACHED };
        let rules = task
            .relaxed
            .triggers
            .for_each(fact, |rule| self.change_waiting(rule, if holds { -1 } else { 1 }));
        task.spend(80 + 25 * rules);
    }

    /// Does a slice of work. Once done, says whether the rules reach the goal.
    pub fn advance(&mut self, task: &mut Task<'_>) -> Option<bool> {
        let is_reached = self.run(task, false)?;
        if is_reached && task.engine.is_restricted() && self.split_closed_supporters(task) {
            self.restart(task);
            return None;
        }
        Some(is_reached)
    }

    /// Goes on past the goal for a slice of work, and says whether every fact has its cost.
    pub fn exhaust(&mut self, task: &mut Task<'_>) -> bool {
        self.run(task, true).is_some()
    }

    fn run(&mut self, task: &mut Task<'_>, exhausts: bool) -> Option<bool> {
        let end = task.slice_end();
        self.fire_ready(task, end)?;
        while task.engine.effort < end {
            let least = self.queue.least();
            if !self.splits.waiting.is_empty() && self.fire_splits(task, least) {
                continue;
            }
            let Some(cost) = least else {
                let is_reached = self.settle(UNREACHED - 1);
                if is_reached || !self.fire_late_hops(task) {
                    return Some(is_reached);
                }
                continue;
            };
            // An action that is yet to fire costs at least one more.
            if !exhausts && self.settle(cost.saturating_add(1).min(UNREACHED - 1)) {
                return Some(true);
            }
            let most = (end.saturating_sub(task.engine.effort)) as usize / VISIT;
            let visits = match task.relaxed.triggers {
                Aligned::Narrow(triggers) => self.propagate(triggers, &task.relaxed.heads, cost, most),
                Aligned::Wide(triggers) => self.propagate(triggers, &task.relaxed.heads, cost, most),
            };
            task.spend(110 + VISIT * visits);
            for index in 0..self.awkward.len() {
                let rule = self.awkward[index];
                self.fire(task, rule, self.counters[rule as usize]);
            }
            self.awkward.clear();
        }
        None
    }

    /// Fires the rules that the state itself makes ready, and gives `None` if the slice ends first.
    fn fire_ready(&mut self, task: &mut Task<'_>, end: u64) -> Option<()> {
        while self.words_fired < self.ready.len() {
            for bit in ones(self.ready[self.words_fired]) {
                let rule = 64 * self.words_fired as u32 + bit;
                self.fire(task, rule, self.counters[rule as usize]);
            }
            self.words_fired += 1;
            (task.engine.effort < end).then_some(())?;
        }
        while self.hubs_fired < task.relaxed.hubs.len() {
            self.hubs_fired += 1;
            task.spend(20);
            if self.image_costs[task.relaxed.hubs.get(self.hubs_fired - 1) as usize] == 0 {
                self.fire_hops(task, self.hubs_fired - 1);
                (task.engine.effort < end).then_some(())?;
            }
        }
        Some(())
    }

    /// Every place is one hop away, so the n² hops from the others are needed only if the game has closed some.
    fn fire_late_hops(&mut self, task: &mut Task<'_>) -> bool {
        let hubs = task.relaxed.hubs;
        task.spend(15 * hubs.len() as usize);
        let hub = (0..hubs.len())
            .find(|hub| !self.hopped[*hub as usize] && self.costs[hubs.get(*hub) as usize] != UNREACHED);
        hub.map(|hub| self.fire_hops(task, hub)).is_some()
    }

    fn fire_hops(&mut self, task: &mut Task<'_>, hub: u32) {
        let fact = task.relaxed.hubs.get(hub);
        let (cost, is_late) = (self.costs[fact as usize], self.image_costs[fact as usize] != 0);
        self.hopped[hub as usize] = true;
        let is_quick = self.merits.is_empty() && !task.engine.is_restricted() && !is_late;
        let floor = if is_late { self.dearest_cost(task) } else { 0 };
        let hops = task.relaxed.unary.get(fact);
        task.spend(60 * hops.len());
        for rule in hops {
            let counter = table_counter(task, rule);
            if is_quick && counter.head() < Counter::MANY_HEADS {
                self.offer(counter.head(), counter.cost() as u32, rule);
            } else if is_quick && counter.head() == Counter::MANY_HEADS {
                task.relaxed
                    .heads
                    .get(rule)
                    .for_each(|head| _ = self.offer(head, counter.cost() as u32, rule));
                task.spend(50);
            } else if let Some(weight) = task.likely_cost(rule).map(Counter::weight) {
                self.give(task, rule, (u64::from(cost) + weight).max(floor.into()), weight);
            }
        }
    }

    /// What comes late is offered at no less than this, since a fact that has been passed on must not come again.
    pub(super) fn dearest_cost(&self, task: &mut Task<'_>) -> u32 {
        task.spend(2 * self.costs.len());
        self.costs.iter().copied().filter(|cost| *cost != UNREACHED).max().unwrap_or(0)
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
        let too_dear = if self.merits.is_empty() && self.splits.is_empty() { UNREACHED.into() } else { 0 };
        let mut visits = 0;
        while let Some(fact) = self.queue.pop_at(cost) {
            visits += 2;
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
            if self.costs[*need as usize] > cost {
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

    /// Fires any rule, also one that has no price yet, or closed members.
    fn fire(&mut self, task: &mut Task<'_>, rule: u32, counter: Counter) {
        let mut cost = counter.cost();
        if counter.head() >= Counter::UNPRICED {
            let Some(weight) = task.likely_cost(rule).map(Counter::weight) else {
                // It waits for one more fact, which never comes.
                return self.change_waiting(rule, 1);
            };
            let image = &mut self.image_counters[rule as usize];
            let head =
                if counter.head() == Counter::UNPRICED { Counter::MANY_HEADS } else { Counter::YIELDS };
            *image = Counter::new(image.waiting(), head, weight);
            cost += weight;
        }
        if !self.splits.defers(rule, cost) {
            self.give(task, rule, cost, self.image_counters[rule as usize].cost());
        }
    }

    /// Offers what a rule gives, also at a cost that saturates or with a utility to break ties.
    pub(super) fn give(&mut self, task: &mut Task<'_>, rule: u32, cost: u64, weight: u64) {
        let cost = cost.min((UNREACHED - 1).into()) as u32;
        let is_action = task.relaxed.is_action(rule);
        let mut merit = 0.0;
        if !self.merits.is_empty() {
            let earned = task.relaxed.bodies.get(rule).filter(|fact| self.costs[*fact as usize] > 0);
            merit = earned.map(|fact| self.merits[fact as usize]).sum();
            merit += if is_action { task.likely_utility(rule) } else { 0.0 };
            task.spend(120);
        }
        let heads = task.relaxed.heads.get(rule);
        task.spend(130 + 30 * heads.len());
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
        task.spend(90 + 70 * unmet.len());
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
