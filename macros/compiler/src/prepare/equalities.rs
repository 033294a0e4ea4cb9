//! Relaxes `a == b` for two object-valued facts.
//!
//! That takes a rule for each value, which is 12,000 for 300 things that may lie in 40 places. But where no action gives `a`
//! a value, `a` can only have it from the start, so one pointer rule serves for all such values.

use super::relaxed::Builder;
use crate::ground::Nodes;
use alloc::vec::Vec;
use bitplan_tables::{Literal, Node, NodeId, Pairing};

/// With fewer values than this in all of a level's equalities, plain rules are the faster.
const MANY_VALUES: u32 = 512;

/// Whether the level's inequalities, and its equalities, are too many for a rule for each value.
pub(super) fn are_many(nodes: &Nodes) -> [bool; 2] {
    let mut values = [0u32; 2];
    for id in 0..nodes.len() as NodeId {
        if let Node::Same(pairing, holds) = nodes.get(id) {
            values[usize::from(holds)] = values[usize::from(holds)].saturating_add(pairing.count);
        }
    }
    values.map(|values| values >= MANY_VALUES)
}

impl Builder<'_> {
    /// Adds the rules for a fact that says that both have the same value.
    pub(super) fn define_equality(&mut self, fact: u32, mut pairing: Pairing) {
        let indexes = self.indexes;
        let is_written = |literal: Literal| !indexes.writers.get(literal.0).is_empty();
        let [of_a, of_b] =
            [0, 1].map(|side| pairing.literals(true).filter(|pair| is_written(pair[side])).count());
        let points = self.are_many[1] && 2 * of_a.min(of_b) < pairing.count as usize;
        if points {
            pairing = if of_a <= of_b { pairing } else { pairing.swapped() };
            self.pointers.push((pairing, fact));
        }
        for pair in pairing.literals(true) {
            let is_pointed_to = points && !is_written(pair[0]);
            let literals = pair[usize::from(is_pointed_to)..].iter();
            let body = literals.map(|literal| self.literal(*literal));
            if is_pointed_to {
                body.for_each(drop);
            } else {
                let body = body.collect();
                self.rule(body, fact);
            }
        }
    }

    /// Conditions that together say that the two differ. Where there would be too many, they are taken to.
    pub(super) fn inequality(&mut self, pairing: Pairing) -> Vec<NodeId> {
        let pairs = pairing.literals(false).filter(|_| !self.are_many[0]);
        let either = |pair: [Literal; 2]| {
            let parts = pair.map(|literal| self.nodes.literal(literal));
            self.nodes.or(&parts)
        };
        pairs.map(either).collect()
    }
}
