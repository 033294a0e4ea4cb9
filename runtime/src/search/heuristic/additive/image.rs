//! Brings the counters up to date with a new state, by its difference from the last.

use super::*;
use crate::effort;

impl Additive {
    pub(super) fn update_literals(&mut self, task: &mut Task<'_>, state: &[u64]) {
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
    pub(super) fn update_thresholds(&mut self, task: &mut Task<'_>) {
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
        task.spend(effort::additive::QUANTITY * self.stocks.unmet.len());
    }

    fn set_in_image(&mut self, task: &mut Task<'_>, fact: u32, holds: bool) {
        self.image_costs[fact as usize] = if holds { 0 } else { UNREACHED };
        let rules = task
            .relaxed
            .triggers
            .for_each(fact, |rule| self.change_waiting(rule, if holds { -1 } else { 1 }));
        task.spend(effort::additive::CHANGED_FACT + effort::additive::CHANGED_FACT_PER_RULE * rules);
    }
}
