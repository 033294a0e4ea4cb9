//! Bounds on whole numbers.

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
    /// One number.
    pub fn exactly(value: i64) -> Self {
        Self { low: value, high: value }
    }

    /// The least interval that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Bounds on the result. Each operation is monotone in each argument, so the corners give them.
    pub fn combine(self, arithmetic: Arithmetic, other: Self) -> Self {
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
