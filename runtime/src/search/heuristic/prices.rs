//! What a rule costs in this search, once hooks and restrictions have had their say.

use crate::effort;
use crate::engine::clamp_cost;
use crate::search::task::Task;
use bitplan_tables::{Input, Interval, NodeId, TRUE};

impl Task<'_> {
    /// The node of a rule's cost and the least surcharge on its operators, unless none of them may run.
    fn cost_node(&mut self, rule: u32) -> Option<(NodeId, u32)> {
        self.spend(effort::additive::PRICE);
        let (engine, price) = (&mut self.engine, self.relaxed.price(rule));
        let guard = engine.operators.price(price).guard();
        let (_, surcharge) = engine.least_surcharged(self.relaxed.members(rule), |_, _| true)?;
        let is_open = guard == TRUE || engine.test(guard, self.start);
        is_open.then(|| (engine.operators.price(price).cost(), surcharge))
    }

    /// A rule's cost, if the tables alone know it.
    #[inline]
    fn plain_cost(&self, rule: u32) -> Option<u32> {
        let cost = self.engine.operators.price(self.relaxed.price(rule)).plain_cost();
        cost.filter(|_| !self.engine.is_restricted())
    }

    /// What a rule costs at the start.
    pub(super) fn likely_cost(&mut self, rule: u32) -> Option<u32> {
        self.plain_cost(rule).or_else(|| {
            let (cost, surcharge) = self.cost_node(rule)?;
            Some(clamp_cost(self.engine.integer(cost, self.start)).saturating_add(surcharge))
        })
    }

    /// The least that a rule can cost in any state of this search.
    pub(super) fn least_cost(&mut self, rule: u32) -> Option<u32> {
        self.plain_cost(rule).or_else(|| {
            let (cost, surcharge) = self.cost_node(rule)?;
            Some(clamp_cost(self.interval(cost).low).saturating_add(surcharge))
        })
    }

    /// A rule's utility at the start.
    pub(super) fn likely_utility(&mut self, rule: u32) -> f32 {
        let utility = self.engine.operators.price(self.relaxed.price(rule)).utility();
        self.engine.real(utility, self.start)
    }

    /// Bounds on a number in any state of this search.
    pub fn interval(&mut self, number: NodeId) -> Interval {
        let (indexes, expressions) = (self.indexes, self.engine.expressions);
        self.engine.interval(number, self.start, &|input| match input {
            Input::Field(field) => (indexes.writers.get(indexes.list_of_field(field)).len() > 0)
                .then(|| expressions.field(field).into()),
            Input::Literal(_) => Some(Interval::MAYBE),
            Input::Hook => None,
        })
    }
}
