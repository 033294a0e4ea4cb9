//! Which bits of a state matter.

use super::{Engine, Target};
use bitplan_tables::{Node, NodeId};

/// Adds to a mask the bits that expressions, goals and operators read.
pub(crate) struct Reads<'a, 'e>(pub &'a Engine<'e>, pub &'a mut [u64]);

impl Reads<'_, '_> {
    pub fn node(&mut self, node: NodeId) {
        self.0.reads(node, &mut |leaf| self.leaf(leaf));
    }

    pub fn target(&mut self, target: &Target) {
        target.literals.iter().for_each(|literal| self.leaf(Node::Literal(*literal)));
        target.bounds.iter().for_each(|bound| self.leaf(Node::Field(bound.field)));
        self.node(target.condition);
    }

    #[inline]
    pub fn operator(&mut self, operator: u32) {
        self.0.operators.pre(operator).for_each(|literal| self.leaf(Node::Literal(literal)));
        self.0.operator_reads(operator, &mut |leaf| self.leaf(leaf));
    }

    #[inline]
    fn leaf(&mut self, leaf: Node) {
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
