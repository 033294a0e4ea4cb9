//! Weighted sums of fields, decoded from their nodes.

use crate::list::List;
use bitplan_tables::model::Arithmetic;
use bitplan_tables::{Expressions, Field, Interval, Node, NodeId};

/// With at most this many terms, and constants and weights within 32 and 20 bits, no sum can overflow.
const MOST_TERMS: usize = 16;
const MOST_WEIGHT: u64 = 1 << 20;
const DEEPEST: u32 = 8;

/// A field's stored bits, times a weight.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    word: usize,
    mask: u64,
    shift: u32,
    weight: i64,
}

/// A constant plus a stretch of a list of terms.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sum {
    constant: i64,
    start: u32,
    end: u32,
}

impl Sum {
    /// The weighted sum of these numbers, if it is linear. Its terms are added to `terms`.
    pub fn decode(
        expressions: &Expressions<'_>,
        parts: &[(NodeId, i64)],
        terms: &mut List<Term>,
    ) -> Option<Self> {
        let mut sum = Self { constant: 0, start: terms.len() as u32, end: terms.len() as u32 };
        let is_linear =
            parts.iter().all(|(node, weight)| sum.add(expressions, *node, *weight, terms, DEEPEST).is_some());
        terms.truncate(if is_linear { sum.end } else { sum.start } as usize);
        is_linear.then_some(sum)
    }

    /// The same for a number within `min` and `max` with constants, with the bounds that those set.
    pub fn decode_clamped(
        expressions: &Expressions<'_>,
        node: NodeId,
        terms: &mut List<Term>,
    ) -> Option<(Self, Interval)> {
        let Node::Binary(arithmetic @ (Arithmetic::Min | Arithmetic::Max), a, b) = expressions.node(node)
        else {
            return Some((Self::decode(expressions, &[(node, 1)], terms)?, Interval::ANY));
        };
        let (inner, limit) = with_constant(expressions, a, b)?;
        let (sum, within) = Self::decode_clamped(expressions, inner, terms)?;
        Some((sum, within.combine(arithmetic, Interval::exactly(limit))))
    }

    fn add(
        &mut self,
        expressions: &Expressions<'_>,
        node: NodeId,
        weight: i64,
        terms: &mut List<Term>,
        depth: u32,
    ) -> Option<()> {
        (weight.unsigned_abs() <= MOST_WEIGHT && depth > 0).then_some(())?;
        match expressions.node(node) {
            Node::Integer(value) if value.unsigned_abs() <= u32::MAX.into() => {
                self.constant += weight * value
            }
            Node::Field(field) if ((self.end - self.start) as usize) < MOST_TERMS => {
                let field = expressions.field(field);
                terms.push(Term { word: field.word(), mask: field.mask(), shift: field.bit % 64, weight });
                (self.constant, self.end) = (self.constant + weight * i64::from(field.min), self.end + 1);
            }
            Node::Binary(arithmetic @ (Arithmetic::Add | Arithmetic::Subtract), a, b) => {
                self.add(expressions, a, weight, terms, depth - 1)?;
                self.add(
                    expressions,
                    b,
                    if arithmetic == Arithmetic::Add { weight } else { -weight },
                    terms,
                    depth - 1,
                )?;
            }
            Node::Binary(Arithmetic::Multiply, a, b) => {
                let (inner, factor) = with_constant(expressions, a, b)?;
                self.add(expressions, inner, weight.checked_mul(factor)?, terms, depth - 1)?;
            }
            // The engine can work out any node.
            _ => return None,
        }
        Some(())
    }

    #[inline(always)]
    pub fn value(self, terms: &[Term], state: &[u64]) -> i64 {
        let terms = terms[self.start as usize..self.end as usize].iter();
        terms.fold(self.constant, |sum, term| {
            sum + ((state[term.word] & term.mask) >> term.shift) as i64 * term.weight
        })
    }

    /// What it adds to a field, if it is that field plus a constant.
    pub fn shift_of(self, terms: &[Term], field: Field) -> Option<i64> {
        let [term] = terms[self.start as usize..self.end as usize] else { return None };
        ((term.word, term.mask, term.weight) == (field.word(), field.mask(), 1))
            .then(|| self.constant - i64::from(field.min))
    }

    pub fn as_constant(self) -> Option<i64> {
        (self.start == self.end).then_some(self.constant)
    }
}

/// The one of two nodes that is no constant, and the other's value.
fn with_constant(expressions: &Expressions<'_>, a: NodeId, b: NodeId) -> Option<(NodeId, i64)> {
    match (expressions.node(a), expressions.node(b)) {
        (_, Node::Integer(constant)) => Some((a, constant)),
        (Node::Integer(constant), _) => Some((b, constant)),
        _ => None,
    }
}
