//! What masks cannot say: disjunctions, numbers and hooks, as a graph of shared nodes.

use super::column::Column;
use super::ids::FieldId;
use super::layout::parts;
use super::lists::Lists;
use super::literal::{Field, Literal, Pairing};
use super::records::Records;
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
/// the kinds uses [`children`](Self::children), [`inputs`](Self::inputs) and [`interval`](Self::interval).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// A bit of the state.
    Literal(Literal),
    /// Every node in this list of [`Expressions::children`].
    And(u32),
    /// Some node in this list of [`Expressions::children`].
    Or(u32),
    /// Whether two object-valued facts have the same value, and what that must come to.
    Same(Pairing, bool),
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
            Self::Same(..) | Self::Answer(..) | Self::Cost(_) | Self::Utility(_) => (None, [0; 3], 0),
        };
        listed.into_iter().flatten().chain(parts.into_iter().take(count))
    }

    /// What it reads by itself, and not through its children.
    #[inline]
    pub fn inputs(self) -> impl Iterator<Item = Input> {
        let (only, pairing, holds) = match self {
            Self::Literal(literal) => (Some(Input::Literal(literal)), Pairing::NONE, true),
            Self::Field(field) => (Some(Input::Field(field)), Pairing::NONE, true),
            Self::Answer(..) | Self::Cost(_) | Self::Utility(_) => (Some(Input::Hook), Pairing::NONE, true),
            Self::Same(pairing, holds) => (None, pairing, holds),
            Self::Integer(_) | Self::Real(_) | Self::And(_) | Self::Or(_) | Self::Allowed(_) => {
                (None, Pairing::NONE, true)
            }
            Self::Compare(..) | Self::Binary(..) | Self::Choose(..) | Self::Derived(..) => {
                (None, Pairing::NONE, true)
            }
        };
        only.into_iter().chain(pairing.literals(holds).flatten().map(Input::Literal))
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
                let [low, middle, high] = [0, 24, 48].map(|shift| (size >> shift) as u32 & 0xff_ffff);
                [6, low, middle, high << 1 | u32::from(value < 0)]
            }
            Self::Derived(member, holds, inputs) => [13, member, inputs, u32::from(holds)],
            Self::Same(Pairing { a, b, count }, holds) => [14 + u32::from(holds), a, b, count],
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
        /// Four numbers for each node, of at most 28 bits.
        nodes: Column<'a>,
        /// The parts of conjunctions and disjunctions.
        children: Lists<'a>,
        /// For each ground call, the hook and then its arguments.
        calls: Lists<'a>,
        /// The hooks that are lower bounds on others.
        bounds: Column<'a>,
        /// For each field, its lowest bit, `min` and `max`.
        fields: Records<'a, 3>,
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
        let ((kind, a), (b, c)) = (self.nodes.pair(4 * id), self.nodes.pair(4 * id + 2));
        match kind {
            0 => Node::Literal(Literal(a)),
            1 => Node::And(a),
            2 => Node::Or(a),
            3 => Node::Compare(Comparison::ALL[c as usize], a, b),
            4 => Node::Answer(a, b != 0),
            5 => Node::Allowed(a),
            6 => {
                let size = (u64::from(a) | u64::from(b) << 24 | u64::from(c >> 1) << 48) as i64;
                Node::Integer(if c & 1 == 0 { size } else { size.wrapping_neg() })
            }
            7 => Node::Real(a | b << 16),
            8 => Node::Field(FieldId(a)),
            9 => Node::Cost(a),
            10 => Node::Utility(a),
            13 => Node::Derived(a, c != 0, b),
            14 | 15 => Node::Same(Pairing { a, b, count: c }, kind == 15),
            11 => Node::Binary(ARITHMETIC[c as usize], a, b),
            _ => Node::Choose(a, b, c),
        }
    }

    /// The literal that a node is, if it is one.
    #[inline(always)]
    pub fn literal(&self, id: NodeId) -> Option<Literal> {
        let (kind, literal) = self.nodes.pair(4 * id);
        (kind == 0).then_some(Literal(literal))
    }

    /// How many fields a state has.
    #[inline]
    pub fn field_count(&self) -> u32 {
        self.fields.count()
    }

    /// Their ids.
    #[inline]
    pub fn field_ids(&self) -> impl ExactSizeIterator<Item = FieldId> + Clone + use<> {
        (0..self.field_count()).map(FieldId)
    }

    /// The field that holds a bit.
    pub fn field_at(&self, bit: u32) -> FieldId {
        FieldId(
            super::column::partition_point(0..self.field_count(), |index| self.fields.get(index)[0] <= bit)
                - 1,
        )
    }

    /// The field with this id.
    #[inline]
    pub fn field(&self, id: FieldId) -> Field {
        let [bit, min, max] = self.fields.get(id.0);
        Field { bit, min: min as i32, max: max as i32 }
    }
}
