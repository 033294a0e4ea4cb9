//! The relaxed plan as steps with real operators.

use crate::search::heuristic::Additive;
use crate::search::scratch::{copy, reset, weigh};
use crate::search::task::Task;
use alloc::vec::Vec;
use bitplan_tables::{Literal, NodeId, OperatorId};

/// A word has a bit for each step.
pub(super) const MOST_STEPS: usize = 64;
/// With this many steps, further goals wait for the next round.
const ENOUGH_STEPS: usize = 48;

/// What a step is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Aim {
    Literal(Literal),
    Test(NodeId),
    /// One of the target's bounds.
    Bound(u32),
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub aim: Aim,
    /// The relaxed fact that it gives.
    pub fact: u32,
    pub cost: u32,
    pub operator: OperatorId,
    /// Its stretch of [`Sketch::leaves`].
    pub leaves: core::ops::Range<u32>,
    pub is_goal: bool,
}

#[derive(Debug, Default)]
pub(super) struct Sketch {
    /// Dearest first, so that a step's prerequisites come after it.
    pub steps: Vec<Step>,
    /// For each step, the literals and tests that it needs, as relaxed facts.
    pub leaves: Vec<u32>,
    /// For each fact, the last step that listed it, counted over the whole search.
    listed_by: Vec<u32>,
    listings: u32,
    /// For each fact, whether it has a step.
    planned: Vec<bool>,
    open: Vec<u32>,
    goals: Vec<u32>,
}

weigh!(Sketch: steps, leaves, listed_by, planned, open, goals);

impl Sketch {
    /// Reads the steps off a finished evaluation.
    pub fn draw(&mut self, task: &mut Task<'_>, additive: &Additive) {
        let facts = task.relaxed.facts as usize;
        reset(&mut self.planned, facts, false);
        reset(&mut self.listed_by, facts, 0);
        self.listings = 0;
        self.steps.clear();
        self.leaves.clear();
        self.open.clear();
        self.open.extend(additive.needs.iter().filter(|need| need.bound.is_none()).map(|need| need.fact));
        self.list_leaves(task, additive);
        // Swapped, the two would each have to grow to the larger size, over several searches.
        copy(&mut self.goals, &self.leaves);
        self.leaves.clear();
        for need in &additive.needs {
            if let Some(bound) = need.bound {
                self.add_step(task, additive, need.fact, Aim::Bound(bound));
            }
        }
        let (mut next_leaf, mut next_goal) = (0, 0);
        loop {
            while let Some(&fact) = self.leaves.get(next_leaf) {
                self.plan(task, additive, fact);
                next_leaf += 1;
            }
            let Some(&goal) = self.goals.get(next_goal).filter(|_| self.steps.len() < ENOUGH_STEPS) else {
                break;
            };
            self.plan(task, additive, goal);
            next_goal += 1;
        }
        self.goals.iter().for_each(|goal| self.planned[*goal as usize] = false);
        self.steps.iter_mut().for_each(|step| step.is_goal = !self.planned[step.fact as usize]);
        self.steps.sort_unstable_by_key(|step| core::cmp::Reverse((step.cost, step.leaves.start, step.fact)));
        self.steps.drain(..self.steps.len().saturating_sub(MOST_STEPS));
    }

    /// The facts that a step needs.
    pub fn leaves(&self, step: &Step) -> &[u32] {
        &self.leaves[step.leaves.start as usize..step.leaves.end as usize]
    }

    #[inline]
    fn plan(&mut self, task: &mut Task<'_>, additive: &Additive, fact: u32) {
        if additive.costs[fact as usize] > 0 && !core::mem::replace(&mut self.planned[fact as usize], true) {
            self.add_step(task, additive, fact, aim_of(task, fact));
        }
    }

    fn add_step(&mut self, task: &mut Task<'_>, additive: &Additive, fact: u32, aim: Aim) {
        let start = self.leaves.len() as u32;
        let rule = additive.supporters[fact as usize];
        self.open.extend(task.relaxed.bodies.get(rule));
        let action = self.list_leaves(task, additive).unwrap_or(rule);
        let operator = self.choose_operator(task, action);
        let leaves = start..self.leaves.len() as u32;
        self.steps.push(Step {
            aim,
            fact,
            cost: additive.costs[fact as usize],
            operator,
            leaves,
            is_goal: false,
        });
    }

    /// Follows the open helpers' supporters down to literals and tests. Returns an action met on the way.
    fn list_leaves(&mut self, task: &Task<'_>, additive: &Additive) -> Option<u32> {
        let relaxed = &task.relaxed;
        let (first_helper, mut action) = (relaxed.literals.len() + relaxed.tests.len(), None);
        self.listings += 1;
        while let Some(fact) = self.open.pop() {
            if core::mem::replace(&mut self.listed_by[fact as usize], self.listings) == self.listings {
                continue;
            }
            if fact < first_helper {
                self.leaves.push(fact);
                continue;
            }
            let rule = additive.supporters[fact as usize];
            action = action.or((rule < relaxed.price.len()).then_some(rule));
            self.open.extend(relaxed.bodies.get(rule));
        }
        action
    }

    /// The rule's operator whose literals were just listed, or failing that its first.
    fn choose_operator(&self, task: &mut Task<'_>, rule: u32) -> OperatorId {
        let (relaxed, engine) = (&task.relaxed, &mut task.engine);
        let mut members = relaxed.members.get(rule).map(OperatorId);
        let first = members.clone().next().unwrap_or_default();
        if members.len() == 1 {
            return first;
        }
        let is_listed = |literal: Literal| {
            let fact = relaxed.fact_of_literal.get(literal.0).wrapping_sub(1);
            self.listed_by.get(fact as usize) == Some(&self.listings)
        };
        members
            .find(|operator| engine.operators.get(*operator).pre().all(is_listed) && engine.allows(*operator))
            .unwrap_or(first)
    }
}

/// What a literal's or a test's fact says.
#[inline]
pub(super) fn aim_of(task: &Task<'_>, fact: u32) -> Aim {
    match fact.checked_sub(task.relaxed.literals.len()) {
        None => Aim::Literal(Literal(task.relaxed.literals.get(fact))),
        Some(test) => Aim::Test(task.relaxed.tests.get(test)),
    }
}
