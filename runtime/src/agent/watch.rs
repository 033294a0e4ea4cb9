//! The mask test that tells an agent that nothing relevant has changed.

use crate::engine::{Engine, Target};
use alloc::{boxed::Box, vec};
use bitplan_tables::{Literal, Node, NodeId};

/// A mask over a state, and then the state as it was seen.
#[derive(Clone, Debug, Default)]
pub(super) struct Watch(Box<[u64]>);

impl Watch {
    pub fn set(&mut self, mask: &[u64], seen: &[u64]) {
        if self.0.len() != 2 * seen.len() {
            self.0 = vec![0; 2 * seen.len()].into();
        }
        let (own_mask, own_seen) = self.0.split_at_mut(seen.len());
        own_mask.copy_from_slice(mask);
        own_seen.copy_from_slice(seen);
    }

    /// Makes every state count as changed, if any bit is watched.
    pub fn blur(&mut self) {
        let words = self.0.len() / 2;
        self.0[words..].iter_mut().for_each(|word| *word = !*word);
    }

    /// Expects a literal to hold from now on.
    pub fn expect(&mut self, literal: Literal) {
        let words = self.0.len() / 2;
        if literal.word() < words {
            literal.set(&mut self.0[words..]);
        }
    }

    #[inline]
    pub fn has_changed(&self, state: &[u64]) -> bool {
        let (mask, seen) = self.0.split_at(self.0.len() / 2);
        let changes = mask.iter().zip(seen).zip(state).map(|((mask, seen), now)| mask & (seen ^ now));
        seen.len() != state.len() || changes.fold(0, |all, changed| all | changed) != 0
    }
}

/// Adds to a mask the bits that expressions, goals and operators read.
pub(super) struct Reads<'a, 'e>(pub &'a Engine<'e>, pub &'a mut [u64]);

impl Reads<'_, '_> {
    pub fn node(&mut self, node: NodeId) {
        self.0.reads(node, &mut |leaf| self.leaf(leaf));
    }

    pub fn target(&mut self, target: &Target) {
        target.literals.iter().for_each(|literal| self.leaf(Node::Literal(*literal)));
        target.bounds.iter().for_each(|bound| self.leaf(Node::Field(bound.field)));
        self.node(target.condition);
    }

    pub fn operator(&mut self, operator: u32) {
        self.0.operators.pre(operator).for_each(|literal| self.leaf(Node::Literal(literal)));
        self.0.operator_reads(operator, &mut |leaf| self.leaf(leaf));
    }

    #[inline]
    pub fn leaf(&mut self, leaf: Node) {
        match leaf {
            Node::Literal(literal) => self.1[literal.word()] |= literal.mask(),
            Node::Field(index) => {
                let field = self.0.expressions.field(index);
                self.1[field.word()] |= field.mask();
            }
            _ => {}
        }
    }
}

/// Whether a mask has the literal's bit.
pub(super) fn covers(mask: &[u64], literal: Literal) -> bool {
    mask[literal.word()] & literal.mask() != 0
}
