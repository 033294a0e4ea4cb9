//! Bounds on whole numbers, and on what a node can come to.

use super::expressions::{Input, Node, NodeId};
use super::literal::Field;
use crate::model::{Arithmetic, Comparison};

/// Every whole number from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    /// The least.
    pub low: i64,
    /// The greatest.
    pub high: i64,
}

impl Interval {
    /// Any number.
    pub const ANY: Self = Self { low: i64::MIN, high: i64::MAX };
    /// A condition that may be false (0) or true (1).
    pub const MAYBE: Self = Self { low: 0, high: 1 };

    /// One number.
    pub fn exactly(value: i64) -> Self {
        Self { low: value, high: value }
    }

    /// The least interval that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Bounds on the result.
    pub fn combine(self, arithmetic: Arithmetic, other: Self) -> Self {
        match arithmetic {
            // Across zero a quotient is greatest at a divisor of 1 or -1.
            Arithmetic::Divide if other.low <= 0 && 0 <= other.high => {
                let sides =
                    [Self { high: other.low.max(-1), ..other }, Self { low: other.high.min(1), ..other }];
                sides.iter().fold(Self::exactly(0), |all, side| all.union(self.corners(arithmetic, *side)))
            }
            Arithmetic::Remainder if self.low != self.high || other.low != other.high => {
                let most =
                    other.high.max(other.low.saturating_neg()).max(1) - i64::from(other.low != i64::MIN);
                Self {
                    low: self.low.clamp(-most - i64::from(most == i64::MAX), 0),
                    high: self.high.clamp(0, most),
                }
            }
            _ => self.corners(arithmetic, other),
        }
    }

    /// Where an operation is monotone in each argument, the corners give its bounds.
    fn corners(self, arithmetic: Arithmetic, other: Self) -> Self {
        let corner = |a, b| Self::exactly(arithmetic.integer(a, b));
        let side = |a| corner(a, other.low).union(corner(a, other.high));
        side(self.low).union(side(self.high))
    }

    /// The comparison's result, if it is the same for all pairs of numbers.
    pub fn decides(self, comparison: Comparison, other: Self) -> Option<bool> {
        let can = |comparison| match comparison {
            Comparison::Less | Comparison::AtMost => comparison.holds(self.low, other.high),
            Comparison::Greater | Comparison::AtLeast => comparison.holds(self.high, other.low),
            Comparison::Equal => self.low <= other.high && other.low <= self.high,
            Comparison::Unequal => self.low != other.high || self.high != other.low,
        };
        (can(comparison) != can(comparison.negated())).then(|| can(comparison))
    }
}

impl From<Field> for Interval {
    fn from(field: Field) -> Self {
        Self { low: field.min.into(), high: field.max.into() }
    }
}

/// What [`Node::interval`] asks about.
#[derive(Clone, Copy, Debug)]
pub enum Operand {
    /// One of the node's children.
    Child(NodeId),
    /// What the node itself reads.
    Input(Input),
}

impl Node {
    /// Bounds on its value, given bounds on its operands. A condition counts as 0 or 1.
    ///
    /// `list` looks up a list of children. Operands that cannot matter are not asked about.
    #[inline]
    pub fn interval<I: Iterator<Item = NodeId>>(
        self,
        list: impl FnOnce(u32) -> I,
        mut bounds: impl FnMut(Operand) -> Interval,
    ) -> Interval {
        let mut of = |child| bounds(Operand::Child(child));
        match self {
            Self::Integer(value) => Interval::exactly(value),
            Self::Real(_) | Self::Utility(_) => Interval::ANY,
            Self::Allowed(_) | Self::Derived(..) => Interval::MAYBE,
            Self::Literal(literal) => bounds(Operand::Input(Input::Literal(literal))),
            Self::Field(field) => bounds(Operand::Input(Input::Field(field))),
            Self::Answer(..) | Self::Cost(_) => bounds(Operand::Input(Input::Hook)),
            Self::And(index) | Self::Or(index) => {
                let (arithmetic, decisive) =
                    if matches!(self, Self::And(_)) { (Arithmetic::Min, 0) } else { (Arithmetic::Max, 1) };
                let mut all = Interval::exactly(1 - decisive);
                let _ = list(index).any(|part| {
                    all = all.combine(arithmetic, of(part));
                    all == Interval::exactly(decisive)
                });
                all
            }
            Self::Same(pairing, holds) => {
                let mut any = Interval::exactly(0);
                for pair in pairing.literals(true) {
                    let [a, b] = pair.map(|literal| bounds(Operand::Input(Input::Literal(literal))));
                    any = Interval {
                        low: any.low.max(a.low.min(b.low)),
                        high: any.high.max(a.high.min(b.high)),
                    };
                }
                if holds { any } else { Interval { low: 1 - any.high, high: 1 - any.low } }
            }
            Self::Compare(comparison, a, b) => of(a)
                .decides(comparison, of(b))
                .map_or(Interval::MAYBE, |truth| Interval::exactly(truth.into())),
            Self::Binary(arithmetic, a, b) => of(a).combine(arithmetic, of(b)),
            Self::Choose(condition, a, b) => match of(condition) {
                Interval { low: 1.., .. } => of(a),
                Interval { high: ..=0, .. } => of(b),
                _ => of(a).union(of(b)),
            },
        }
    }
}
