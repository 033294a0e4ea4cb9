//! Bounds on a number, given bounds on each function and conditions that are known to hold.

use crate::model::{Arithmetic, Comparison, Condition, Number, encode};
use bitplan_tables::Interval;
use std::collections::BTreeMap;

/// Bounds on a number, from `bounds` on each fact. The ends of `i64` stand for infinity.
pub fn interval(number: &Number, bounds: &[Interval]) -> Interval {
    match number {
        Number::Integer(value) => Interval::exactly(*value),
        Number::Fact(atom) => bounds[atom.fact.index()],
        Number::Binary(arithmetic, a, b) => interval(a, bounds).combine(*arithmetic, interval(b, bounds)),
        Number::If(condition, a, b) => {
            let then = interval(a, bounds);
            let low =
                if then.low < 0 { Floor::new(a, &[condition]).value(bounds).max(then.low) } else { then.low };
            Interval { low, high: then.high.max(low) }.union(interval(b, bounds))
        }
        Number::Sum(_, body) => {
            interval(body, bounds).combine(Arithmetic::Multiply, Interval { low: 0, high: i64::MAX })
        }
        Number::Real(_) | Number::Hook(_) | Number::Of(_) => Interval::ANY,
    }
}

/// A constant plus multiples of terms. A term is whatever cannot be taken apart, found by its encoding.
#[derive(Clone, Default)]
struct Linear {
    constant: i64,
    terms: BTreeMap<Vec<u8>, (i64, Number)>,
}

impl Linear {
    /// Adds `factor * number`, unless a coefficient overflows.
    fn add(&mut self, factor: i64, number: &Number) -> Option<()> {
        match number {
            Number::Integer(value) => {
                self.constant = self.constant.checked_add(factor.checked_mul(*value)?)?
            }
            Number::Binary(Arithmetic::Add, a, b) => self.add(factor, a).and(self.add(factor, b))?,
            Number::Binary(Arithmetic::Subtract, a, b) => {
                self.add(factor, a).and(self.add(factor.checked_neg()?, b))?
            }
            Number::Binary(Arithmetic::Multiply, a, b) if let Number::Integer(by) = **a => {
                self.add(factor.checked_mul(by)?, b)?
            }
            _ => {
                let (known, _) = self.terms.entry(encode(number)).or_insert_with(|| (0, number.clone()));
                *known = known.checked_add(factor)?;
            }
        }
        Some(())
    }

    fn of(parts: &[(i64, &Number)]) -> Option<Self> {
        let mut sum = Self::default();
        parts.iter().try_for_each(|(factor, number)| sum.add(*factor, number)).map(|()| sum)
    }

    fn least(&self, bounds: &[Interval]) -> i64 {
        let least = |(factor, term): &(i64, Number)| {
            interval(term, bounds).combine(Arithmetic::Multiply, Interval::exactly(*factor)).low
        };
        let add =
            |sum: i64, term: i64| if sum.min(term) < -INFINITE { i64::MIN } else { sum.saturating_add(term) };
        self.terms.values().map(least).fold(self.constant, add)
    }
}

/// Beyond this a bound may have saturated, and says nothing.
pub const INFINITE: i64 = 1 << 60;

/// A lower bound on a number.
///
/// A guard `g >= 0` gives `n >= n - g`, which is tighter where a term cancels: under `(>= (fuel) (burn ?a))`,
/// `fuel - burn` is at least `(fuel - burn) - (fuel - burn)`, or zero.
pub struct Floor {
    /// Each is at most the number times the divisor beside it.
    candidates: Vec<(Linear, i64)>,
}

impl Floor {
    pub fn new(number: &Number, guards: &[&Condition]) -> Self {
        let Some(plain) = Linear::of(&[(1, number)]) else { return Self { candidates: Vec::new() } };
        let (mut candidates, mut known) = (Vec::new(), Vec::new());
        guards
            .iter()
            .filter(|_| !plain.terms.is_empty())
            .for_each(|guard| inequalities(guard, true, &mut known));
        for (large, small, gap) in known {
            let gap = &Number::Integer(gap);
            let guard = Linear::of(&[(1, large), (-1, small), (-1, gap)]).unwrap_or_default();
            for (key, (theirs, _)) in &guard.terms {
                let Some((ours, _)) =
                    plain.terms.get(key).filter(|(ours, _)| ours.signum() * theirs.signum() > 0)
                else {
                    continue;
                };
                let (ours, theirs) = (ours.saturating_abs(), theirs.saturating_abs());
                let rest = Linear::of(&[(theirs, number), (-ours, large), (ours, small), (ours, gap)]);
                candidates.extend(rest.map(|rest| (rest, theirs)));
            }
        }
        candidates.push((plain, 1));
        Self { candidates }
    }

    pub fn value(&self, bounds: &[Interval]) -> i64 {
        let bound = |(rest, divisor): &(Linear, i64)| match rest.least(bounds) {
            least if least < -INFINITE => i64::MIN,
            least => -(-least).div_euclid(*divisor),
        };
        self.candidates.iter().map(bound).max().unwrap_or(i64::MIN)
    }
}

/// Lists `(a, b, gap)` for each `a - b >= gap` that follows when the condition is `holds`.
fn inequalities<'c>(condition: &'c Condition, holds: bool, found: &mut Vec<(&'c Number, &'c Number, i64)>) {
    match (condition, holds) {
        (Condition::Not(inner), _) => inequalities(inner, !holds, found),
        (Condition::And(parts), true) | (Condition::Or(parts), false) => {
            parts.iter().for_each(|part| inequalities(part, holds, found));
        }
        (Condition::Compare(comparison, a, b, _), _) => {
            match if holds { *comparison } else { comparison.negated() } {
                Comparison::Less => found.push((b, a, 1)),
                Comparison::AtMost => found.push((b, a, 0)),
                Comparison::Equal => found.extend([(a, b, 0), (b, a, 0)]),
                Comparison::AtLeast => found.push((a, b, 0)),
                Comparison::Greater => found.push((a, b, 1)),
                Comparison::Unequal => {}
            }
        }
        _ => {}
    }
}
