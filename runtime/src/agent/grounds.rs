//! Narrows what a failed search has met to what can matter to its goal, so that the rest causes no retry.

use super::referee::Evidence;
use crate::engine::{Engine, Target};
use bitplan_tables::{Expressions, Node, NodeId};

impl Evidence {
    /// Keeps only the hooks and claims that bear on the target or on the `relevant` operators.
    pub fn narrow(
        &mut self,
        engine: &Engine<'_>,
        target: &Target,
        relevant: impl Iterator<Item = u32> + Clone,
    ) {
        self.asked_hooks = self.asked_hooks
            && (has_hook(&engine.expressions, target.condition)
                || relevant.clone().any(|operator| is_up_to_hooks(engine, operator)));
        if self.claimed.is_empty() {
            return;
        }
        // Objects that are found move to the front.
        let mut found = 0;
        for object in relevant.flat_map(|operator| engine.operators.rows.get(operator).1) {
            if let Some(place) = self.claimed[found..].iter().position(|claimed| *claimed == object) {
                self.claimed.swap(found, found + place);
                found += 1;
            }
        }
        self.claimed.truncate(found);
    }
}

/// Whether a hook has a say in when an operator applies or what it does. Its cost does not count.
fn is_up_to_hooks(engine: &Engine<'_>, operator: u32) -> bool {
    let (operators, extra) = (&engine.operators, engine.operators.extra.get(operator));
    [operators.guard.get(operators.price.get(operator)), operators.condition.get(extra)]
        .into_iter()
        .chain(operators.conditional_effects(extra).map(|(condition, _)| condition))
        .chain(operators.stored_fields(extra).map(|(_, value)| value))
        .any(|node| has_hook(&engine.expressions, node))
}

fn has_hook(expressions: &Expressions<'_>, node: NodeId) -> bool {
    let within = |part| has_hook(expressions, part);
    match expressions.node(node) {
        Node::Answer(..) | Node::Cost(_) | Node::Utility(_) => true,
        Node::Literal(_) | Node::Field(_) | Node::Integer(_) | Node::Real(_) => false,
        Node::And(list) | Node::Or(list) => expressions.children.get(list).any(within),
        Node::Allowed(part) => within(part),
        Node::Compare(_, a, b) | Node::Binary(_, a, b) => within(a) || within(b),
        Node::Choose(condition, a, b) => within(condition) || within(a) || within(b),
    }
}
