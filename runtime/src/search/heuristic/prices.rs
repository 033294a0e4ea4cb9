//! What a rule costs in this search, once hooks and restrictions have had their say.

use crate::effort;
use crate::engine::{Engine, Quote, clamp_cost};
use crate::search::task::Task;
use bitplan_tables::{Indexes, Input, Interval, NodeId, TRUE};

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

    /// The least that a rule can cost in any state of this search, if it can run.
    ///
    /// A hook with a lower bound is not asked. One without is taken to answer zero until the search has asked about some move:
    /// a plan that goes nowhere is mostly proved cheapest even so, and any other would take far longer.
    pub(super) fn least_cost(&mut self, rule: u32) -> Option<u32> {
        self.plain_cost(rule).or_else(|| {
            let price = self.engine.operators.price(self.relaxed.price(rule));
            let cost = price.cost();
            let quote = self.quote_anywhere(cost);
            let is_move = self.relaxed.members(rule).any(|operator| self.routes.is_edge(operator));
            if quote.is_pending && (quote.is_bounded || is_move && !self.engine.has_asked_about_moves()) {
                let (_, surcharge) = self.engine.least_surcharged(self.relaxed.members(rule), |_, _| true)?;
                return Some(quote.least.saturating_add(surcharge));
            }
            let (cost, surcharge) = self.cost_node(rule)?;
            let least = if quote.is_pending { clamp_cost(self.interval(cost).low) } else { quote.least };
            Some(least.saturating_add(surcharge))
        })
    }

    /// The same, with only the answers that the search has.
    pub(super) fn known_cost(&mut self, rule: u32) -> Option<u32> {
        self.plain_cost(rule).or_else(|| {
            let (cost, surcharge) = self.cost_node(rule)?;
            Some(self.quote_anywhere(cost).least.saturating_add(surcharge))
        })
    }

    /// What is known of a cost in any state of this search, without a question to the game.
    pub fn quote_anywhere(&mut self, cost: NodeId) -> Quote {
        let (indexes, start) = (self.indexes, self.start);
        self.engine.quote_cost(cost, &mut |engine, node| interval(engine, &indexes, node, start))
    }

    /// A rule's utility at the start.
    pub(super) fn likely_utility(&mut self, rule: u32) -> f32 {
        let utility = self.engine.operators.price(self.relaxed.price(rule)).utility();
        self.engine.real(utility, self.start)
    }

    /// Bounds on a number in any state of this search.
    pub fn interval(&mut self, number: NodeId) -> Interval {
        interval(&mut self.engine, &self.indexes, number, self.start)
    }
}

fn interval(engine: &mut Engine<'_>, indexes: &Indexes<'_>, number: NodeId, start: &[u64]) -> Interval {
    let expressions = engine.expressions;
    engine.interval(number, start, &|input| match input {
        Input::Field(field) => (indexes.writers.get(indexes.list_of_field(field)).len() > 0)
            .then(|| expressions.field(field).into()),
        Input::Literal(_) => Some(Interval::MAYBE),
        Input::Hook => None,
    })
}
