//! The relaxed plan (the FF heuristic), with a count for each step.
//!
//! Facts are supported by h_add's best rules, back from the goal. Numbers are kept as accounts, like a bill of materials:
//! a step that is added spends from them, and an account that ends short is topped up by further steps. So a sword
//! of three ingots, at two ore each, comes to one forging, three smeltings and six diggings.

use super::supply::Account;
use super::{Additive, Heuristic};
use crate::effort;
use crate::engine::memory::weigh;
use crate::list::List;
use crate::search::task::Task;
use bitplan_tables::{Meaning, Quantity, Threshold};

/// In place of the index of a step: it is the goal that needs this.
const GOAL: u32 = u32::MAX;
/// In place of the index of a step: no step that is in the plan.
pub(super) const NOBODY: u32 = u32::MAX - 1;

/// A step of the relaxed plan.
#[derive(Clone, Copy, Debug)]
pub(in crate::search) struct Use {
    pub rule: u32,
    pub count: u32,
    /// The fact that it was first added for.
    pub fact: u32,
    /// Its count is a guess. It is to be taken when what it yields falls short, and not before.
    pub is_refill: bool,
    /// It makes other steps yield more, so the sooner it is taken the better.
    pub is_investment: bool,
}

#[derive(Debug, Default)]
pub(in crate::search) struct RelaxedPlan {
    /// A step comes after the first that needs it.
    pub steps: List<Use>,
    /// Each threshold that is needed, true or not, with the step that needs it.
    pub thresholds: List<(Threshold, u32)>,
    /// The rules that are refills, each with a quantity that it is in the plan for.
    pub refills: List<(u32, Quantity)>,
    /// For each rule, its step if `steps` agrees.
    step_of: List<u32>,
    /// A bit for each fact.
    supported: List<u64>,
    /// Facts that are yet to be supported, each with the step that needs it.
    open: List<(u32, u32)>,
    /// For each quantity, once a threshold has been met with.
    pub(super) accounts: List<Account>,
    /// The quantities that may be short.
    pub(super) debtors: List<Quantity>,
    pub(super) weight: u64,
}

weigh!(RelaxedPlan: steps, thresholds, refills, step_of, supported, open, accounts, debtors);

impl Heuristic for RelaxedPlan {
    const IS_ADMISSIBLE: bool = false;
}

impl RelaxedPlan {
    /// Starts on a finished evaluation.
    pub fn begin(&mut self, task: &mut Task<'_>, additive: &Additive) {
        self.step_of.ensure(task.relaxed.bodies.len() as usize);
        self.supported.reset(additive.costs.len().div_ceil(64), 0);
        self.steps.clear();
        self.thresholds.clear();
        self.refills.clear();
        self.accounts.clear();
        self.debtors.clear();
        self.open.clear();
        self.open.extend(additive.needs.iter().rev().map(|fact| (*fact, GOAL)));
        self.weight = 0;
        task.spend(effort::relaxed_plan::BEGIN + 4 * self.supported.len());
    }

    /// The step with this rule.
    #[inline]
    pub fn step_of(&self, rule: u32) -> Option<usize> {
        let index = self.step_of[rule as usize] as usize;
        (self.steps.get(index)?.rule == rule).then_some(index)
    }

    #[inline]
    pub(super) fn is_supported(&self, fact: u32) -> bool {
        self.supported[fact as usize / 64] >> (fact % 64) & 1 != 0
    }

    /// Marks a fact as supported, and says whether that is new.
    #[inline]
    pub(super) fn support(&mut self, fact: u32) -> bool {
        let is_new = !self.is_supported(fact);
        self.supported[fact as usize / 64] |= 1 << (fact % 64);
        is_new
    }

    /// Whether numbers bear on the way to the goal.
    pub fn has_numbers(&self) -> bool {
        !self.thresholds.is_empty()
    }

    /// Does a slice of work. Once done, gives the plan's weight. Without `COUNTS`, a threshold is a fact like any other.
    pub fn advance<const COUNTS: bool>(
        &mut self,
        task: &mut Task<'_>,
        additive: &mut Additive,
    ) -> Option<u64> {
        let end = task.slice_end();
        while task.engine.effort < end {
            let Some((fact, owner)) = self.open.pop() else {
                let Some(quantity) = self.debtors.pop().filter(|_| COUNTS) else { return Some(self.weight) };
                self.balance(task, additive, quantity);
                continue;
            };
            task.spend(effort::relaxed_plan::FACT);
            if COUNTS
                && fact >= task.relaxed.first_threshold()
                && let Meaning::Threshold(threshold) = additive.meaning(task, fact)
            {
                if self.accounts.is_empty() {
                    // Any producer may be wanted, also one that is dearer than the goal.
                    self.open.push((fact, owner));
                    if additive.exhaust(task) {
                        self.open_accounts(task, additive);
                    }
                    return None;
                }
                self.thresholds.push((threshold, owner));
                self.meet(task, additive, fact, threshold, owner == GOAL);
            } else if additive.costs[fact as usize] > 0 && self.support(fact) {
                let rule = additive.supporters[fact as usize];
                if !task.relaxed.is_action(rule) {
                    self.need_body(task, additive, rule, owner);
                } else if self.step_of(rule).is_none() {
                    self.add::<COUNTS>(task, additive, rule, 1, fact);
                }
            }
        }
        None
    }

    pub(super) fn need_body(&mut self, task: &mut Task<'_>, additive: &Additive, rule: u32, owner: u32) {
        task.spend(effort::relaxed_plan::BODY);
        additive.for_body(task, rule, |fact| {
            if additive.costs[fact as usize] > 0 || fact >= task.relaxed.first_threshold() {
                self.open.push((fact, owner));
            }
        });
    }

    /// Adds uses of an action, and returns its step.
    pub(super) fn add<const COUNTS: bool>(
        &mut self,
        task: &mut Task<'_>,
        additive: &mut Additive,
        rule: u32,
        count: u32,
        fact: u32,
    ) -> usize {
        let index = self.step_of(rule).unwrap_or_else(|| {
            self.step_of[rule as usize] = self.steps.len() as u32;
            self.need_body(task, additive, rule, self.steps.len() as u32);
            self.steps.push(Use { rule, count: 0, fact, is_refill: false, is_investment: false });
            self.steps.len() - 1
        });
        self.steps[index].count = self.steps[index].count.saturating_add(count);
        self.weight = self.weight.saturating_add(additive.weight_of(task, rule).saturating_mul(count.into()));
        task.spend(effort::relaxed_plan::STEP);
        if COUNTS && !self.accounts.is_empty() {
            self.book(task, additive, rule, count);
        }
        index
    }
}
