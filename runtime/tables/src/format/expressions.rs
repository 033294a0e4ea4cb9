//! What masks cannot say: disjunctions, numbers and hooks, as a graph of shared nodes.

use super::column::Column;
use super::ids::FieldId;
use super::layout::parts;
use super::lists::Lists;
use super::literal::{Field, Literal};
use crate::model::{Arithmetic, Comparison};

/// Indexes the nodes. A node's children have smaller ids.
pub type NodeId = u32;

/// The condition that always holds.
pub const TRUE: NodeId = 0;
/// The condition that never holds.
pub const FALSE: NodeId = 1;
/// The number zero.
pub const ZERO: NodeId = 2;

/// A ground condition, with negations pushed to the leaves, or a ground number.
///
/// Match it without a wildcard, so that a new kind fails to compile wherever it matters. What has no need to know
/// the kinds uses [`children`](Self::children), [`input`](Self::input) and [`interval`](Self::interval).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// A bit of the state.
    Literal(Literal),
    /// Every node in this list of [`Expressions::children`].
    And(u32),
    /// Some node in this list of [`Expressions::children`].
    Or(u32),
    /// A comparison of two numbers.
    Compare(Comparison, NodeId, NodeId),
    /// This call to a `bool` hook gives this answer.
    Answer(u32, bool),
    /// This utility is neither minus infinity nor NaN.
    Allowed(NodeId),
    /// This [member](super::Derived) of a recursion has this truth. It can turn true only if a leaf of the child does.
    Derived(u32, bool, NodeId),
    /// A whole number.
    Integer(i64),
    /// The bits of an `f32`.
    Real(u32),
    /// The value of this field.
    Field(FieldId),
    /// The result of this call to a `Cost` hook.
    Cost(u32),
    /// The result of this call to a `Utility` hook.
    Utility(u32),
    /// Two numbers combined.
    Binary(Arithmetic, NodeId, NodeId),
    /// The second node if the first holds, or else the third.
    Choose(NodeId, NodeId, NodeId),
}

const ARITHMETIC: [Arithmetic; 7] = {
    use Arithmetic::*;
    [Add, Subtract, Multiply, Min, Max, Divide, Remainder]
};

/// What a leaf reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// A bit of the state.
    Literal(Literal),
    /// A number of the state.
    Field(FieldId),
    /// The result of a call to a hook.
    Hook,
}

impl Node {
    /// The nodes directly below it. `list` looks up a list of [`Expressions::children`].
    #[inline]
    pub fn children<I: Iterator<Item = NodeId>>(
        self,
        list: impl FnOnce(u32) -> I,
    ) -> impl Iterator<Item = NodeId> {
        let (listed, parts, count) = match self {
            Self::And(index) | Self::Or(index) => (Some(list(index)), [0; 3], 0),
            Self::Allowed(part) | Self::Derived(_, _, part) => (None, [part, 0, 0], 1),
            Self::Compare(_, a, b) | Self::Binary(_, a, b) => (None, [a, b, 0], 2),
            Self::Choose(condition, a, b) => (None, [condition, a, b], 3),
            Self::Literal(_) | Self::Field(_) | Self::Integer(_) | Self::Real(_) => (None, [0; 3], 0),
            Self::Answer(..) | Self::Cost(_) | Self::Utility(_) => (None, [0; 3], 0),
        };
        listed.into_iter().flatten().chain(parts.into_iter().take(count))
    }

    /// What it reads by itself, and not through its children.
    #[inline]
    pub fn input(self) -> Option<Input> {
        match self {
            Self::Literal(literal) => Some(Input::Literal(literal)),
            Self::Field(field) => Some(Input::Field(field)),
            Self::Answer(..) | Self::Cost(_) | Self::Utility(_) => Some(Input::Hook),
            Self::Integer(_) | Self::Real(_) | Self::And(_) | Self::Or(_) | Self::Allowed(_) => None,
            Self::Compare(..) | Self::Binary(..) | Self::Choose(..) | Self::Derived(..) => None,
        }
    }

    /// The node as the four numbers in [`Expressions::nodes`].
    pub fn encode(self) -> [u32; 4] {
        match self {
            Self::Literal(literal) => [0, literal.0, 0, 0],
            Self::And(list) => [1, list, 0, 0],
            Self::Or(list) => [2, list, 0, 0],
            Self::Compare(comparison, a, b) => [3, a, b, comparison as u32],
            Self::Answer(call, answer) => [4, call, u32::from(answer), 0],
            Self::Allowed(utility) => [5, utility, 0, 0],
            Self::Integer(value) => {
                // Sign and size apart, so that one small negative number does not widen the column.
                let size = value.unsigned_abs();
                [6, size as u32, (size >> 32) as u32, u32::from(value < 0)]
            }
            Self::Derived(member, holds, inputs) => [13, member, inputs, u32::from(holds)],
            Self::Real(bits) => [7, bits & 0xffff, bits >> 16, 0],
            Self::Field(field) => [8, field.0, 0, 0],
            Self::Cost(call) => [9, call, 0, 0],
            Self::Utility(call) => [10, call, 0, 0],
            Self::Binary(arithmetic, a, b) => [11, a, b, arithmetic as u32],
            Self::Choose(condition, a, b) => [12, condition, a, b],
        }
    }
}

parts! {
    /// The nodes that operators and goals refer to.
    Expressions / OwnedExpressions {
        /// Four numbers for each node.
        nodes: Column<'a>,
        /// The parts of conjunctions and disjunctions.
        children: Lists<'a>,
        /// For each ground call, the hook and then its arguments.
        calls: Lists<'a>,
        /// For each field, its lowest bit, `min` and `max`.
        fields: Column<'a>,
        /// How many nodes are large and used more than once, so that their values are worth keeping.
        memos: u32,
        /// For each node: one more than its place among those, or zero.
        memo: Column<'a>,
    }
}

impl Expressions<'_> {
    /// The node with this id.
    #[inline(always)]
    pub fn node(&self, id: NodeId) -> Node {
        let part = |offset| self.nodes.get(4 * id + offset);
        let a = part(1);
        match part(0) {
            0 => Node::Literal(Literal(a)),
            1 => Node::And(a),
            2 => Node::Or(a),
            3 => Node::Compare(Comparison::ALL[part(3) as usize], a, part(2)),
            4 => Node::Answer(a, part(2) != 0),
            5 => Node::Allowed(a),
            6 => {
                let size = (u64::from(a) | u64::from(part(2)) << 32) as i64;
                Node::Integer(if part(3) == 0 { size } else { size.wrapping_neg() })
            }
            7 => Node::Real(a | part(2) << 16),
            8 => Node::Field(FieldId(a)),
            9 => Node::Cost(a),
            10 => Node::Utility(a),
            13 => Node::Derived(a, part(3) != 0, part(2)),
            11 => Node::Binary(ARITHMETIC[part(3) as usize], a, part(2)),
            _ => Node::Choose(a, part(2), part(3)),
        }
    }

    /// The literal that a node is, if it is one.
    #[inline(always)]
    pub fn literal(&self, id: NodeId) -> Option<Literal> {
        (self.nodes.get(4 * id) == 0).then(|| Literal(self.nodes.get(4 * id + 1)))
    }

    /// How many fields a state has.
    #[inline]
    pub fn field_count(&self) -> u32 {
        self.fields.len() / 3
    }

    /// Their ids.
    #[inline]
    pub fn field_ids(&self) -> impl ExactSizeIterator<Item = FieldId> + Clone + use<> {
        (0..self.field_count()).map(FieldId)
    }

    /// The field that holds a bit.
    pub fn field_at(&self, bit: u32) -> FieldId {
        FieldId(
            super::column::partition_point(0..self.field_count(), |index| self.fields.get(3 * index) <= bit)
                - 1,
        )
    }

    /// The field with this id.
    #[inline]
    pub fn field(&self, id: FieldId) -> Field {
        let part = |offset| self.fields.get(3 * id.0 + offset);
        Field { bit: part(0), min: part(1) as i32, max: part(2) as i32 }
    }
}
