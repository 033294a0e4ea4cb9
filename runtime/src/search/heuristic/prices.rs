//! What a rule costs in this search, once hooks and restrictions have had their say.

use crate::engine::clamp_cost;
use crate::search::task::Task;
use bitplan_tables::{Interval, Node, NodeId};

impl Task<'_> {
    /// The node of a rule's cost, unless none of its operators may run.
    fn cost_node(&mut self, rule: u32) -> Option<NodeId> {
        let (engine, price) = (&mut self.engine, self.relaxed.price.get(rule));
        let is_open = self.relaxed.members.get(rule).any(|operator| engine.allows(operator))
            && engine.test(engine.operators.guard.get(price), self.start);
        is_open.then(|| engine.operators.cost.get(price))
    }

    /// A rule's cost, if the tables alone know it.
    #[inline]
    pub(super) fn plain_cost(&self, rule: u32) -> Option<u32> {
        let cost = self.engine.operators.plain_cost.get(self.relaxed.price.get(rule));
        cost.checked_sub(1).filter(|_| !self.engine.is_restricted())
    }

    /// What a rule costs at the start.
    pub(super) fn likely_cost(&mut self, rule: u32) -> Option<u32> {
        let cost = self.cost_node(rule)?;
        Some(clamp_cost(self.engine.integer(cost, self.start)))
    }

    /// The least that a rule can cost in any state of this search.
    pub(super) fn least_cost(&mut self, rule: u32) -> Option<u32> {
        let cost = self.cost_node(rule)?;
        Some(clamp_cost(self.interval(cost).low))
    }

    /// A rule's utility at the start.
    pub(super) fn likely_utility(&mut self, rule: u32) -> f32 {
        let utility = self.engine.operators.utility.get(self.relaxed.price.get(rule));
        self.engine.real(utility, self.start)
    }

    fn interval(&mut self, number: NodeId) -> Interval {
        match self.engine.expressions.node(number) {
            Node::Field(field) if self.indexes.writers.get(field).len() > 0 => {
                self.engine.expressions.field(field).into()
            }
            Node::Binary(arithmetic, a, b) => self.interval(a).combine(arithmetic, self.interval(b)),
            Node::Choose(_, a, b) => self.interval(a).union(self.interval(b)),
            _ => Interval::exactly(self.engine.integer(number, self.start)),
        }
    }
}
