//! Keeps an evaluation to the rules that can bear on one goal in one state.
//!
//! A level with a thousand jobs has rules for each, and a search wants one. A fact's cost depends only on its supporters, and
//! a fact that holds needs none. So going back from the goal through false facts gives a cone of rules in which h_add is
//! exact. To haul one stack that is a few dozen rules, however many stacks there are.
//!
//! Facts outside the cone cost zero, so that nothing is ever offered to them.

use super::*;
use crate::effort;

#[derive(Debug, Default)]
pub(super) struct Cone {
    /// This search uses it.
    pub is_used: bool,
    /// All costs are zero but those of `facts`.
    is_clean: bool,
    pub facts: List<u32>,
    pub rules: List<u32>,
    /// For each fact and each rule, the evaluation in which it was last in the cone.
    stamps: List<u32>,
    rule_stamps: List<u32>,
    stamp: u32,
    /// Facts whose supporters are yet to be added, and how many of the last one's have been.
    open: List<u32>,
    added: usize,
    pub triggers: Triggers,
    /// The true facts that have been opened all the same.
    reopened: List<u32>,
}

weigh!(Cone: facts, rules, stamps, rule_stamps, open, triggers, reopened);

/// The rules that wait for each false fact, as linked lists.
#[derive(Debug, Default)]
pub(super) struct Triggers {
    /// For each fact, its first link and how many it has.
    lists: List<(u32, u32)>,
    /// A rule, and the next link.
    links: List<(u32, u32)>,
}

weigh!(Triggers: lists, links);

impl Triggers {
    #[inline]
    pub fn of(&self, fact: u32) -> impl ExactSizeIterator<Item = u32> {
        let (mut link, count) = self.lists[fact as usize];
        (0..count).map(move |_| {
            let rule;
            (rule, link) = self.links[link as usize];
            rule
        })
    }

    fn add(&mut self, fact: u32, rule: u32) {
        let (first, count) = &mut self.lists[fact as usize];
        self.links.push((rule, *first));
        (*first, *count) = (self.links.len() as u32 - 1, *count + 1);
    }
}

impl Cone {
    /// It pays where one table serves many goals. Pointers need it, since the facts that they wait for are in no table.
    pub fn suits(task: &Task<'_>) -> bool {
        !task.relaxed.pointers().is_empty()
            || task.target.row.is_some()
                && task.relaxed.goals.len() >= task.tuning.cone_goals
                && task.relaxed.first_link >= task.tuning.cone_rules
    }

    /// Another search is about to fill the costs.
    pub fn leave(&mut self) {
        (self.is_used, self.is_clean) = (false, false);
    }

    pub fn is_growing(&self) -> bool {
        !self.open.is_empty()
    }

    /// Says whether a fact is new to it.
    #[inline]
    fn admit(&mut self, fact: u32) -> bool {
        core::mem::replace(&mut self.stamps[fact as usize], self.stamp) != self.stamp
    }

    pub fn has_rule(&self, rule: u32) -> bool {
        !self.is_used || self.rule_stamps[rule as usize] == self.stamp
    }
}

impl Task<'_> {
    /// Whether the goal is one of many in a large table, so that most rules are for the others.
    pub(in crate::search) fn is_one_of_many(&self) -> bool {
        self.target.row.is_some() && self.relaxed.goals.len() >= self.tuning.cone_goals && Cone::suits(self)
    }

    /// A literal that a rule needs, that is false in a state, and that nothing gives.
    #[inline]
    pub(in crate::search) fn bar_to(&mut self, rule: u32, state: &[u64]) -> Option<u32> {
        let relaxed = &self.relaxed;
        let mut body = relaxed.bodies.get(rule);
        self.engine.effort += (effort::cone::FIND_BAR + effort::cone::FIND_BAR_PER_NEED * body.len()) as u64;
        body.find(|&fact| {
            fact < relaxed.literals.len()
                && relaxed.supporters.range(fact).is_empty()
                && !Literal(relaxed.literals.get(fact)).holds(state)
        })
    }
}

impl Additive {
    pub(super) fn prepare_cone(&mut self, task: &mut Task<'_>, facts: usize) {
        let (rules, cone) = (task.relaxed.first_link as usize, &mut self.cone);
        if !core::mem::replace(&mut cone.is_clean, true) || self.costs.len() != facts {
            self.costs.reset(facts, 0);
            self.image_costs.reset(facts, 0);
            cone.facts.clear();
        }
        // What the last search has left is not counted, so that a search takes the same work on any searcher.
        for fact in cone.facts.drain(..) {
            self.costs[fact as usize] = 0;
            self.image_costs[fact as usize] = 0;
        }
        for counters in [&mut self.counters, &mut self.image_counters] {
            counters.resize(rules, Counter(0));
        }
        cone.stamps.ensure(facts);
        cone.rule_stamps.ensure(rules);
        cone.triggers.lists.ensure(facts);
        cone.is_used = true;
        task.spend(effort::cone::PREPARE);
    }

    /// Starts on the cone of the state in hand.
    pub(super) fn begin_cone(&mut self, task: &mut Task<'_>) {
        self.stocks.begin(task, &self.state);
        let cone = &mut self.cone;
        task.spend(effort::cone::BEGIN + effort::cone::BEGIN_PER_FACT * cone.facts.len());
        cone.facts
            .drain(..)
            .for_each(|fact| (self.costs[fact as usize], self.image_costs[fact as usize]) = (0, 0));
        // No threshold counts as unmet until it joins the cone.
        self.stocks.unmet.fill(u32::MAX);
        cone.stamp = cone.stamp.checked_add(1).unwrap_or_else(|| {
            cone.stamps.fill(0);
            cone.rule_stamps.fill(0);
            1
        });
        [&mut cone.rules, &mut cone.open, &mut cone.reopened].into_iter().for_each(List::clear);
        cone.triggers.links.clear();
        cone.added = 0;
        self.ready.reset(task.relaxed.first_link.div_ceil(64) as usize, 0);
        // Hops keep to their own lists, so every place must have its cost.
        for index in 0..self.needs.len() + task.relaxed.hubs.len() as usize {
            let hub = || task.relaxed.hubs.get((index - self.needs.len()) as u32);
            self.add_fact(task, self.needs.get(index).copied().unwrap_or_else(hub));
        }
    }

    /// Takes an evaluation back to its start. The state is the same, so its cone is too.
    pub(super) fn rewind_cone(&mut self, task: &mut Task<'_>) {
        self.stocks.rewind(task);
        task.spend(effort::cone::REWIND * (self.cone.facts.len() + self.cone.rules.len()));
        for fact in &self.cone.facts {
            self.costs[*fact as usize] = self.image_costs[*fact as usize];
        }
        for rule in &self.cone.rules {
            self.counters[*rule as usize] = self.image_counters[*rule as usize];
        }
    }

    /// Adds rules for a slice of work, and says whether the cone is whole.
    pub(super) fn grow_cone(&mut self, task: &mut Task<'_>, end: u64) -> bool {
        while let Some(&fact) = self.cone.open.first() {
            task.spend(effort::cone::OPEN_FACT);
            for rule in task.relaxed.supporters.get(fact).skip(self.cone.added) {
                if rule >= task.relaxed.first_hop {
                    break;
                }
                self.cone.added += 1;
                self.add_rule(task, rule);
                // Only after a rule, so that the smallest slice makes progress.
                if task.engine.effort >= end {
                    return false;
                }
            }
            self.cone.open.swap_remove(0);
            self.cone.added = 0;
        }
        true
    }

    fn add_rule(&mut self, task: &mut Task<'_>, rule: u32) {
        task.spend(effort::cone::PASS_RULE);
        let body = task.relaxed.bodies.get(rule);
        // A link only says which quantity a threshold is of.
        if rule >= task.relaxed.first_link {
            return body.for_each(|fact| _ = self.add_fact(task, fact));
        }
        if self.cone.has_rule(rule) {
            return;
        }
        // What else a barred rule needs stays out, such as the making of a part that this site does not call for. The bar
        // itself joins, since outside the cone it would pass for true.
        if let Some(bar) = task.bar_to(rule, &self.state) {
            if self.cone.admit(bar) {
                task.spend(effort::cone::ADD_BAR);
                self.enter_fact(bar, UNREACHED);
            }
            return;
        }
        self.cone.rule_stamps[rule as usize] = self.cone.stamp;
        task.spend(effort::cone::ADD_RULE + effort::cone::ADD_RULE_PER_NEED * body.len());
        let pointee =
            task.relaxed.pointers().contains(&rule).then(|| task.relaxed.pointee(rule, &self.state));
        let mut waiting = u8::from(pointee == Some(None));
        for fact in body.chain(pointee.flatten()) {
            if !self.add_fact(task, fact) {
                self.cone.triggers.add(fact, rule);
                waiting += 1;
            }
        }
        let counter = first_counter(task, rule, table_counter(task, rule));
        let counter = Counter::new(waiting, counter.head(), counter.cost());
        (self.counters[rule as usize], self.image_counters[rule as usize]) = (counter, counter);
        self.ready[rule as usize / 64] |= u64::from(waiting == 0) << (rule % 64);
        self.cone.rules.push(rule);
        // An action that is taken again needs again what it has spent.
        if rule < task.relaxed.actions && matches!(counter.head(), Counter::YIELDS | Counter::UNPRICED_YIELDS)
        {
            for fact in task.relaxed.quantities.spends.get(rule) {
                if self.costs[fact as usize] == 0 && !self.cone.reopened.contains(&fact) {
                    self.cone.reopened.push(fact);
                    self.cone.open.push(fact);
                }
            }
        }
    }

    /// Says whether the fact holds.
    #[inline]
    fn add_fact(&mut self, task: &mut Task<'_>, fact: u32) -> bool {
        if self.cone.admit(fact) {
            self.add_new_fact(task, fact);
        }
        self.costs[fact as usize] == 0
    }

    #[inline(always)]
    fn enter_fact(&mut self, fact: u32, cost: u32) {
        self.costs[fact as usize] = cost;
        self.image_costs[fact as usize] = cost;
        self.cone.triggers.lists[fact as usize] = (0, 0);
        self.cone.facts.push(fact);
    }

    fn add_new_fact(&mut self, task: &mut Task<'_>, fact: u32) {
        task.spend(effort::cone::ADD_FACT);
        let (holds, may_fail) = match self.meaning(task, fact) {
            Meaning::Literal(literal) => (literal.holds(&self.state), false),
            Meaning::Test(test) => (task.engine.test(test, &self.state), false),
            Meaning::Threshold(Threshold { quantity, least, .. }) => {
                let slack = self.stocks.value(quantity).saturating_sub(least);
                let unmet = &mut self.stocks.unmet[quantity.index()];
                if slack < 0 && fact < task.relaxed.facts {
                    *unmet = (fact - task.relaxed.first_threshold()).min(*unmet);
                }
                (slack >= 0, slack < task.tuning.cone_slack.into())
            }
            Meaning::Helper => (false, false),
        };
        self.enter_fact(fact, if holds { 0 } else { UNREACHED });
        // The relaxed plan counts what steps spend, so a stock that is nearly used up needs its producers too.
        if holds && !may_fail {
            return;
        }
        match fact.checked_sub(task.relaxed.facts) {
            None => self.cone.open.push(fact),
            Some(bound) => {
                self.add_fact(
                    task,
                    task.relaxed.quantities.raised.get(self.bounds[bound as usize].quantity.0),
                );
            }
        }
    }
}
