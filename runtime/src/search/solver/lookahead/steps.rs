//! The relaxed plan as steps with real operators.

use crate::effort;
use crate::engine::memory::weigh;
use crate::list::List;
use crate::search::heuristic::Additive;
use crate::search::task::Task;
use crate::sort::sort_by_key;
use bitplan_tables::{Effect, Literal, OperatorId};

/// A word has a bit for each step.
pub(super) const MOST_STEPS: usize = 64;
/// With this many steps, further goals wait for the next round.
const ENOUGH_STEPS: usize = 48;

#[derive(Clone, Debug)]
pub(super) struct Step {
    /// What it is for, and that as a fact.
    pub literal: Literal,
    pub fact: u32,
    pub cost: u32,
    pub operator: OperatorId,
    /// Its stretch of [`Steps::leaves`].
    pub leaves: core::ops::Range<u32>,
    pub is_goal: bool,
}

#[derive(Debug, Default)]
pub(super) struct Steps {
    /// Dearest first, so that a step's prerequisites come after it.
    pub list: List<Step>,
    /// For each step, the literals that it needs, as relaxed facts.
    pub leaves: List<u32>,
    /// For each fact, the last step that listed it, counted over the whole search.
    listed_by: List<u32>,
    listings: u32,
    /// For each fact, whether it has a step.
    planned: List<bool>,
    open: List<u32>,
    goals: List<u32>,
}

weigh!(Steps: list, leaves, listed_by, planned, open, goals);

impl Steps {
    /// Reads the steps off a finished evaluation.
    pub fn draw(&mut self, task: &mut Task<'_>, additive: &Additive) {
        let facts = additive.costs.len();
        self.planned.reset(facts, false);
        self.listed_by.reset(facts, 0);
        self.listings = 0;
        self.list.clear();
        self.leaves.clear();
        self.open.clear();
        self.open.extend(&additive.needs);
        self.list_leaves(task, additive);
        // Swapped, the two would each have to grow to the larger size, over several searches.
        self.goals.assign(&self.leaves);
        self.leaves.clear();
        let (mut next_leaf, mut next_goal) = (0, 0);
        loop {
            while let Some(&fact) = self.leaves.get(next_leaf) {
                self.plan(task, additive, fact);
                next_leaf += 1;
            }
            let Some(&goal) = self.goals.get(next_goal).filter(|_| self.list.len() < ENOUGH_STEPS) else {
                break;
            };
            self.plan(task, additive, goal);
            next_goal += 1;
        }
        self.goals.iter().for_each(|goal| self.planned[*goal as usize] = false);
        for step in &mut self.list {
            step.is_goal = !core::mem::replace(&mut self.planned[step.fact as usize], true);
        }
        sort_by_key(&mut self.list, |step| core::cmp::Reverse((step.cost, step.leaves.start, step.fact)));
        task.spend(effort::lookahead::DRAW + facts / 4 + effort::lookahead::DRAW_PER_STEP * self.list.len());
        let excess = self.list.len().saturating_sub(MOST_STEPS);
        self.list.drain(..excess);
    }

    /// The facts that a step needs.
    pub fn leaves(&self, step: &Step) -> &[u32] {
        &self.leaves[step.leaves.start as usize..step.leaves.end as usize]
    }

    /// Whether an operator gives at most one of the literals that have steps.
    pub fn serves_one(&self, task: &Task<'_>, operator: OperatorId) -> bool {
        let has_step =
            |literal| task.relaxed.fact_of(literal).is_some_and(|fact| self.planned[fact as usize]);
        let served = |effect| match effect {
            Effect::Set(_, literal) => usize::from(has_step(literal)),
            Effect::Clear(_, bits) => self
                .list
                .iter()
                .filter(|step| !step.literal.value() && bits.contains(step.literal.bit()))
                .count(),
            Effect::Store(..) => 0,
        };
        let operator = task.engine.operators.get(operator);
        match operator.plain_effects() {
            Some(literals) => literals.filter(|literal| has_step(*literal)).count() <= 1,
            None => operator.effects().map(served).sum::<usize>() <= 1,
        }
    }

    #[inline]
    fn plan(&mut self, task: &mut Task<'_>, additive: &Additive, fact: u32) {
        if fact < task.relaxed.literals.len()
            && additive.costs[fact as usize] > 0
            && !core::mem::replace(&mut self.planned[fact as usize], true)
        {
            self.add_step(task, additive, fact);
        }
    }

    fn add_step(&mut self, task: &mut Task<'_>, additive: &Additive, fact: u32) {
        let start = self.leaves.len() as u32;
        let rule = additive.supporters[fact as usize];
        additive.for_body(task, rule, |fact| self.open.push(fact));
        let action = self.list_leaves(task, additive).unwrap_or(rule);
        let operator = self.choose_operator(task, action);
        task.spend(effort::lookahead::ADD_STEP);
        let leaves = start..self.leaves.len() as u32;
        self.list.push(Step {
            literal: Literal(task.relaxed.literals.get(fact)),
            fact,
            cost: additive.costs[fact as usize],
            operator,
            leaves,
            is_goal: false,
        });
    }

    /// Follows the open helpers' supporters down to literals. Returns an action met on the way.
    fn list_leaves(&mut self, task: &Task<'_>, additive: &Additive) -> Option<u32> {
        let relaxed = &task.relaxed;
        let (first_helper, mut action) = (relaxed.first_helper(), None);
        self.listings += 1;
        while let Some(fact) = self.open.pop() {
            if core::mem::replace(&mut self.listed_by[fact as usize], self.listings) == self.listings {
                continue;
            }
            if fact < first_helper || fact >= relaxed.facts {
                if fact < relaxed.literals.len() {
                    self.leaves.push(fact);
                }
                continue;
            }
            let rule = additive.supporters[fact as usize];
            action = action.or(relaxed.is_action(rule).then_some(rule));
            additive.for_body(task, rule, |fact| self.open.push(fact));
        }
        action
    }

    /// The rule's operator whose literals were just listed, or failing that its first.
    fn choose_operator(&self, task: &mut Task<'_>, rule: u32) -> OperatorId {
        let (relaxed, engine) = (&task.relaxed, &mut task.engine);
        let members = relaxed.members(rule);
        let first = members.clone().next().unwrap_or_default();
        if members.len() == 1 {
            return first;
        }
        let is_listed = |literal: Literal| {
            relaxed.fact_of(literal).is_none_or(|fact| self.listed_by[fact as usize] == self.listings)
        };
        let mut tried = 0;
        let chosen = engine.least_surcharged(members.inspect(|_| tried += 1), |engine, operator| {
            engine.operators.get(operator).pre().all(is_listed)
        });
        task.spend(effort::lookahead::MEMBER * tried);
        chosen.map_or(first, |(operator, _)| operator)
    }
}
