//! The additive heuristic, h_add: a fact costs its cheapest rule, and a rule its weight plus its body.
//!
//! A threshold costs its producer's body once, and its weight for each use that the gap takes (Scala's subgoaling).
//! So ten logs cost 100 by punching at 10 each, and 30 by chopping at 2 each with an axe that costs 10.

mod cone;
mod fire;
mod image;
mod pricing;

pub(in crate::search) use pricing::Pricer;

use super::queue::Queue;
use super::split::Splits;
use super::stocks::Stocks;
use super::{Heuristic, UNREACHED, goal_thresholds, list_needs};
use crate::effort;
use crate::engine::memory::weigh;
use crate::list::List;
use crate::search::task::Task;
use bitplan_tables::{Aligned, Counter, Lists, Literal, Meaning, Quantity, Relaxed, Rise, Threshold, ones};
use cone::Cone;
use pricing::{Pricing, Weight};

#[derive(Debug, Default)]
pub(in crate::search) struct Additive {
    /// The state evaluated last. The next evaluation applies only the difference.
    pub state: List<u64>,
    /// The counters and costs with that state's facts applied, and a bit for each rule that waits for nothing.
    image_counters: List<Counter>,
    image_costs: List<u32>,
    ready: List<u64>,
    counters: List<Counter>,
    /// For each fact, and then for each of `bounds`.
    pub costs: List<u32>,
    /// For each fact that was reached and is not in the state, the rule that gave it.
    pub supporters: List<u32>,
    /// For each such fact, the utility on the way to it. Empty if no verb has one.
    merits: List<f32>,
    /// The facts that the goal needs.
    pub needs: List<u32>,
    /// The thresholds of a goal built at run time, which are facts after the table's own.
    bounds: List<Threshold>,
    pub stocks: Stocks,
    pub(super) splits: Splits,
    /// How many of the needs are known to have their final cost.
    settled: usize,
    /// How many words of `ready` have had their rules fired, and how many hubs their hops.
    words_fired: usize,
    hubs_fired: u32,
    /// For each hub, whether its hops have fired.
    hopped: List<bool>,
    /// For each hop that the game has priced in this search its weight, or [`UNREACHED`] if it is closed. The others have zero.
    hop_weights: List<u32>,
    queue: Queue,
    /// Rules that are ready, but that the hot loop cannot fire.
    awkward: List<u32>,
    cone: Cone,
    /// Without one, each rule is priced as soon as its body is reached.
    pub pricer: Option<&'static Pricer>,
    pricing: Pricing,
}

weigh!(Additive: state, image_counters, image_costs, ready, counters, costs, supporters, merits, needs, bounds, stocks, splits, hopped, hop_weights, queue, awkward, cone);

impl Heuristic for Additive {
    const IS_ADMISSIBLE: bool = false;
}

fn table_counter(task: &Task<'_>, rule: u32) -> Counter {
    Counter(task.relaxed.counters.get(rule)[0].into())
}

/// Where the game closes some operators, every action has its price looked up.
#[inline]
fn first_counter(task: &Task<'_>, rule: u32, counter: Counter) -> Counter {
    if !task.engine.is_restricted() || rule >= task.relaxed.actions {
        return counter;
    }
    let has_yields = matches!(counter.head(), Counter::YIELDS | Counter::UNPRICED_YIELDS);
    Counter::new(counter.waiting(), if has_yields { Counter::UNPRICED_YIELDS } else { Counter::UNPRICED }, 0)
}

impl Additive {
    /// Sets up for a new search.
    pub fn prepare(&mut self, task: &mut Task<'_>) {
        self.bounds.clear();
        self.bounds.extend(goal_thresholds(task));
        let facts = task.relaxed.facts as usize + self.bounds.len();
        list_needs(task, &mut self.needs);
        self.needs.extend(task.relaxed.facts..facts as u32);
        if Cone::suits(task) {
            self.prepare_cone(task, facts)
        } else {
            self.prepare_image(task, facts)
        }
        self.supporters.ensure(facts);
        self.merits.reset(if task.is_ranked() { facts } else { 0 }, 0.0);
        self.pricing = Pricing::new(task);
        self.hop_weights.clear();
        self.splits.clear();
        self.stocks.prepare(task);
    }

    fn prepare_image(&mut self, task: &mut Task<'_>, facts: usize) {
        let (relaxed, rules) = (&task.relaxed, task.relaxed.first_link);
        self.cone.leave();
        self.image_counters.clear();
        self.image_counters.reserve_exact(rules as usize);
        self.image_counters
            .extend(relaxed.counters.iter().take(rules as usize).map(|[counter]| Counter(counter.into())));
        if task.engine.is_restricted() {
            for (counter, rule) in self.image_counters.iter_mut().zip(0..relaxed.actions) {
                *counter = first_counter(task, rule, *counter);
            }
        }
        self.ready.clear();
        self.ready.extend((0..relaxed.ready.len() / 2).map(|index| relaxed.ready.word(index)));
        self.image_costs.reset(facts, UNREACHED);
        relaxed.initial.iter().for_each(|fact| self.image_costs[fact as usize] = 0);
        self.state.clear();
        self.state.extend(task.engine.tables.facts().initial_state());
        task.spend(
            effort::additive::PREPARE
                + effort::additive::PREPARE_PER_RULE * rules as usize
                + effort::additive::PREPARE_PER_TRUE_FACT * task.relaxed.initial.len() as usize,
        );
    }

    /// A rule's counter, if the last evaluation has one for it.
    pub fn counter(&self, rule: u32) -> Option<Counter> {
        self.counters.get(rule as usize).copied().filter(|_| self.cone.has_rule(rule))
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
        match (self.image_counters.get(rule as usize), self.pricer(task)) {
            (Some(counter), pricer) if pricer.is_none() || counter.head() < Counter::UNPRICED => {
                counter.cost()
            }
            (_, Some(pricer)) => (pricer.weight_of)(self, task, rule),
            _ => task.likely_cost(rule).map_or(0, Counter::weight),
        }
    }

    /// What puts off the questions to the game, if there are any.
    #[inline]
    pub(super) fn pricer(&self, task: &Task<'_>) -> Option<&'static Pricer> {
        self.pricer.filter(|_| !task.engine.expressions.calls.is_empty())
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
        if self.cone.is_used {
            self.state.assign(state);
            self.begin_cone(task);
            self.clear_progress(task);
        } else {
            self.update_literals(task, state);
            self.restart(task);
        }
    }

    /// Starts to evaluate the last state again.
    fn restart(&mut self, task: &mut Task<'_>) {
        if self.cone.is_used {
            self.rewind_cone(task);
        } else {
            if !task.relaxed.quantities.numbers.is_empty() {
                self.update_thresholds(task);
            }
            self.counters.assign(&self.image_counters);
            self.costs.assign(&self.image_costs);
            task.spend(self.counters.len() / 2 + self.costs.len() / 4);
        }
        self.clear_progress(task);
    }

    fn clear_progress(&mut self, task: &mut Task<'_>) {
        self.hopped.reset(task.relaxed.hubs.len() as usize, false);
        (self.settled, self.words_fired, self.hubs_fired) = (0, 0, 0);
        self.queue.clear();
        self.awkward.clear();
        self.splits.waiting.clear();
        task.spend(effort::additive::RESTART);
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
        (!self.cone.is_growing() || self.grow_cone(task, end)).then_some(())?;
        self.fire_ready(task, end)?;
        while task.engine.effort < end {
            let least = self.queue.least();
            if !self.splits.waiting.is_empty() && self.fire_splits(task, least) {
                continue;
            }
            let Some(cost) = least else {
                let is_reached = are_settled(&self.needs, &mut self.settled, &self.costs, UNREACHED);
                if is_reached || !self.fire_late_hops(task) {
                    return Some(is_reached);
                }
                continue;
            };
            if !exhausts && are_settled(&self.needs, &mut self.settled, &self.costs, cost) {
                return Some(true);
            }
            let most = (end.saturating_sub(task.engine.effort)) as usize / effort::additive::VISIT;
            let Relaxed { heads, triggers, .. } = &task.relaxed;
            let visits = match triggers.narrow {
                _ if self.cone.is_used => {
                    let cone = core::mem::take(&mut self.cone.triggers);
                    let visits = self.propagate(heads, cost, most, exhausts, |fact| cone.of(fact));
                    self.cone.triggers = cone;
                    visits
                }
                Some(narrow) => self.propagate(heads, cost, most, exhausts, move |fact| narrow.get(fact)),
                None => self.propagate(heads, cost, most, exhausts, |fact| triggers.get(fact)),
            };
            task.spend(effort::additive::VISIT * (effort::additive::VISITS_PER_COST + visits));
            if self.awkward.len() > 1
                && let Some(pricer) = self.pricer(task)
            {
                (pricer.sort)(self);
            }
            for index in 0..self.awkward.len() {
                let rule = self.awkward[index];
                self.fire(task, rule, self.counters[rule as usize]);
            }
            self.awkward.clear();
        }
        None
    }

    /// The hot loop: passes facts on to their rules, from `cost` upward, until a rule is awkward. Returns how many it visited.
    #[inline(never)]
    fn propagate<I: ExactSizeIterator<Item = u32>>(
        &mut self,
        heads: &Aligned<'_>,
        mut cost: u32,
        most_visits: usize,
        exhausts: bool,
        triggers: impl Fn(u32) -> I,
    ) -> usize {
        let (counters, costs) = (&mut self.counters[..], &mut self.costs[..]);
        let supporters = &mut self.supporters[..costs.len()];
        let too_dear = if self.merits.is_empty() && self.splits.is_empty() { UNREACHED.into() } else { 0 };
        let mut visits = 0;
        loop {
            let change = (u64::from(cost) << Counter::COST_SHIFT).wrapping_sub(1);
            while let Some(fact) = self.queue.pop_at(cost) {
                visits += 2;
                if costs[fact as usize] != cost {
                    continue;
                }
                let rules = triggers(fact);
                visits += rules.len();
                for rule in rules {
                    let counter = &mut counters[rule as usize];
                    counter.0 = counter.0.wrapping_add(change);
                    if counter.waiting() != 0 {
                        continue;
                    }
                    let total = counter.cost();
                    let mut offer =
                        |fact| _ = improve(costs, supporters, &mut self.queue, fact, total as u32, rule);
                    match counter.head() {
                        head @ ..Counter::MANY_HEADS if total < too_dear => offer(head),
                        Counter::MANY_HEADS
                            if total < too_dear
                                && let Some(heads) = heads.narrow =>
                        {
                            heads.get(rule).for_each(offer)
                        }
                        Counter::UNPRICED if !may_improve(costs, heads, total, rule) => {}
                        _ => self.awkward.push(rule),
                    }
                }
                if visits >= most_visits {
                    return visits;
                }
            }
            let is_simple = self.awkward.is_empty() && self.splits.waiting.is_empty();
            match self
                .queue
                .least()
                .filter(|_| is_simple && visits + effort::additive::VISITS_PER_COST < most_visits)
            {
                Some(next) if exhausts || !are_settled(&self.needs, &mut self.settled, costs, next) => {
                    cost = next
                }
                _ => return visits,
            }
            visits += effort::additive::VISITS_PER_COST;
        }
    }

    #[inline(always)]
    fn offer(&mut self, fact: u32, cost: u32, rule: u32) -> bool {
        improve(&mut self.costs, &mut self.supporters, &mut self.queue, fact, cost, rule)
    }
}

/// Gives a fact this cost and supporter, if that is cheaper.
#[inline(always)]
fn improve(
    costs: &mut [u32],
    supporters: &mut [u32],
    queue: &mut Queue,
    fact: u32,
    cost: u32,
    rule: u32,
) -> bool {
    let is_better = cost < costs[fact as usize];
    if is_better {
        costs[fact as usize] = cost;
        supporters[fact as usize] = rule;
        queue.push(cost, fact);
    }
    is_better
}

/// The game need not be asked for the price of a rule that loses at any price.
#[inline(never)]
fn may_improve(costs: &[u32], heads: &Lists<'_>, body_cost: u64, rule: u32) -> bool {
    heads
        .get(rule)
        .any(|fact| u64::from(costs[fact as usize]) > body_cost || costs[fact as usize] == UNREACHED)
}

/// Whether every need has its final cost once the queue has come to `next`. `settled` counts those that are known to.
#[inline]
fn are_settled(needs: &[u32], settled: &mut usize, costs: &[u32], next: u32) -> bool {
    // An action that is yet to fire costs at least one more.
    let most = next.saturating_add(1).min(UNREACHED - 1);
    while let Some(need) = needs.get(*settled) {
        if costs[*need as usize] > most {
            return false;
        }
        *settled += 1;
    }
    true
}
