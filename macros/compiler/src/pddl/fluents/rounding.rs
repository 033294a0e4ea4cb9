//! Works out costs that have no exact unit in fixed point, so that they are the same on every platform.
//!
//! `(/ (distance ?a ?b) (speed ?v))` becomes `distance * 10^n / speed`, and that is rounded once, to the unit of costs.

use super::linear::interval;
use super::ranges::is_infinite;
use super::units::{Units, decimal_scales};
use crate::model::{Arithmetic, Mentions, Number};
use crate::pddl::ratio::Ratio;
use bitplan_tables::Interval;

/// No product gets larger than this, so none saturates.
const ROOM: f64 = (1u64 << 61) as f64;
/// No result gets larger than this, so that it can still be multiplied into another unit.
const WIDEST: f64 = (1u64 << 47) as f64;
/// A change of unit is as precise as a whole number of this size.
const PRECISION: f64 = 1e9;
/// A factor or a divisor keeps this much of its precision where room is short.
const LEAST_PRECISION: f64 = 1e6;
/// Long division writes its operands several times, so it is kept to short ones.
const MOST_REPEATED_TERMS: usize = 8;
/// What a fluent without bounds is expected to stay under, in the file's units.
const EXPECTED_VALUE: i64 = 1 << 20;
/// Heuristics add costs up in 32 bits, so a step should cost no more units than this.
const COMFORTABLE_COST: f64 = (1 << 25) as f64;
/// Costs keep this factor while they fit at all. It is also that of a cost without bounds.
const USUAL_SCALE: i64 = 10_000;

/// About `whole` times `unit`, which is positive.
pub struct FixedPoint {
    whole: Number,
    unit: f64,
}

impl FixedPoint {
    /// A constant goes into the unit, where it loses no digits.
    fn new(whole: Number, unit: f64) -> Self {
        match whole {
            Number::Integer(0) => Self { whole, unit: 1.0 },
            Number::Integer(value) => {
                Self { whole: Number::Integer(value.signum()), unit: unit * (value as f64).abs() }
            }
            _ => Self { whole, unit },
        }
    }
}

pub struct Rounder<'a> {
    units: &'a Units,
    /// For each fact, bounds that are all finite.
    bounds: Vec<Interval>,
    is_unbounded: Vec<bool>,
}

impl<'a> Rounder<'a> {
    pub fn new(units: &'a Units, bounds: &[Interval]) -> Self {
        let finite = |(bound, scale): (&Interval, &i64)| {
            let expected = (EXPECTED_VALUE * scale).min(i32::MAX.into());
            Interval {
                low: if is_infinite(bound.low) { bound.high.min(0) - expected } else { bound.low },
                high: if is_infinite(bound.high) { bound.low.max(0) + expected } else { bound.high },
            }
        };
        Self {
            units,
            bounds: bounds.iter().zip(&units.scales).map(finite).collect(),
            is_unbounded: bounds
                .iter()
                .map(|bound| is_infinite(bound.low) || is_infinite(bound.high))
                .collect(),
        }
    }

    /// The factor for costs, given the terms of each verb's.
    pub fn scale(&self, costs: &[Vec<FixedPoint>]) -> i64 {
        let size = |term: &FixedPoint| match self.has_bounds(&term.whole) {
            true => self.largest(term) * term.unit,
            false => (self.least(term) * term.unit).max(COMFORTABLE_COST / USUAL_SCALE as f64),
        };
        let largest = costs.iter().map(|terms| terms.iter().map(size).sum()).fold(0.0, f64::max);
        let most = |scale: i64| if scale > USUAL_SCALE { COMFORTABLE_COST } else { f64::from(u32::MAX - 1) };
        decimal_scales().find(|scale| largest * *scale as f64 <= most(*scale)).unwrap_or(1)
    }

    /// Bounds say little of a number that reads a fluent without any, or whose divisor can come near zero.
    fn has_bounds(&self, whole: &Number) -> bool {
        match whole {
            Number::Fact(atom) => !self.is_unbounded[atom.fact.index()],
            Number::Binary(arithmetic, a, b) => {
                let spans_zero = |Interval { low, high }| low <= 0 && 0 <= high;
                self.has_bounds(a)
                    && self.has_bounds(b)
                    && !(*arithmetic == Arithmetic::Divide && spans_zero(interval(b, &self.bounds)))
            }
            _ => true,
        }
    }

    /// A number as the file has it. `None` if 64 bits cannot hold enough of its digits.
    pub fn fixed_point(&self, number: &Number) -> Option<FixedPoint> {
        match number {
            Number::Fact(atom) => {
                Some(FixedPoint::new(number.clone(), 1.0 / self.units.scales[atom.fact.index()] as f64))
            }
            Number::Binary(arithmetic, a, b) => {
                let (a, b) = (self.fixed_point(a)?, self.fixed_point(b)?);
                match arithmetic {
                    Arithmetic::Multiply => self.product(a, b),
                    Arithmetic::Divide => self.quotient(a, b),
                    _ => self.sum(*arithmetic, a, b),
                }
            }
            _ => Some(FixedPoint::new(number.clone(), 1.0)),
        }
    }

    /// The nearest whole number of `unit`s.
    pub fn count(&self, value: FixedPoint, unit: f64) -> Number {
        let ratio = value.unit / unit;
        let room = ROOM / self.largest(&value);
        // The larger part of the fraction takes the rounding.
        let (times, over) = if ratio >= 1.0 {
            let over = (PRECISION.min(room) / ratio).floor().max(1.0);
            ((over * ratio).round(), over)
        } else {
            let times = (PRECISION * ratio).round().min(room.floor()).max(1.0);
            (times, (times / ratio).round())
        };
        let fraction = Ratio::new((times as i64).into(), (over as i64).into()).unwrap_or(Ratio::ZERO);
        let product = Number::binary(Arithmetic::Multiply, Number::Integer(fraction.numerator), value.whole);
        let raised = Number::binary(Arithmetic::Add, product, Number::Integer(fraction.denominator / 2));
        Number::binary(Arithmetic::Divide, raised, Number::Integer(fraction.denominator))
    }

    fn sum(&self, arithmetic: Arithmetic, a: FixedPoint, b: FixedPoint) -> Option<FixedPoint> {
        let largest = self.largest(&a) * a.unit + self.largest(&b) * b.unit;
        let unit = power_of_ten_within(10.0 * PRECISION * largest / WIDEST) / PRECISION;
        let whole = Number::binary(arithmetic, self.count(a, unit), self.count(b, unit));
        self.if_precise(whole, unit, largest / unit)
    }

    /// Where the product would be too wide, the side with the finer unit gives up digits first.
    fn product(&self, a: FixedPoint, b: FixedPoint) -> Option<FixedPoint> {
        let (mut largest, mut cuts) = ([self.largest(&a), self.largest(&b)], [1.0, 1.0]);
        while largest[0] * largest[1] > ROOM {
            let b_is_finer = b.unit * cuts[1] < a.unit * cuts[0];
            let can_spare = |side: usize| largest[side] > LEAST_PRECISION;
            let side = usize::from(can_spare(1) && (b_is_finer || !can_spare(0)));
            largest[side] /= 10.0;
            cuts[side] *= 10.0;
        }
        let (a, b) = (self.coarser(a, cuts[0]), self.coarser(b, cuts[1]));
        let product =
            FixedPoint::new(Number::binary(Arithmetic::Multiply, a.whole, b.whole), a.unit * b.unit);
        let cut = power_of_ten_within(10.0 * self.largest(&product) / WIDEST);
        if cut == 1.0 {
            return Some(product);
        }
        let product = self.coarser(product, cut);
        let size = self.largest(&product);
        self.if_precise(product.whole, product.unit, size)
    }

    fn quotient(&self, a: FixedPoint, mut b: FixedPoint) -> Option<FixedPoint> {
        if let Number::Integer(_) = b.whole {
            return Some(FixedPoint::new(
                Number::binary(Arithmetic::Multiply, b.whole, a.whole),
                a.unit / b.unit,
            ));
        }
        // No action that divides by zero can run, so a zero in a table must not widen the bounds.
        let values = self.units.values(&b.whole).filter(|_| self.units.is_constant(&b.whole));
        if let Some(least @ 1..) = values.and_then(|values| values.into_iter().find(|value| *value != 0)) {
            b.whole = Number::binary(Arithmetic::Max, b.whole, Number::Integer(least));
        }
        let cut = power_of_ten_within(self.least(&b) / LEAST_PRECISION);
        let b = self.coarser(b, cut);
        let widest_gain = WIDEST * self.least(&b) / self.largest(&a);
        let plain_gain = power_of_ten_within(widest_gain.min(ROOM / self.largest(&a)));
        let long_gain = power_of_ten_within(widest_gain.min(ROOM / self.largest(&b)));
        let terms = [&a, &b].map(|side| Mentions::of_number(&side.whole).atoms.len());
        let is_long = long_gain > plain_gain && terms[0] + terms[1] <= MOST_REPEATED_TERMS;
        let gain = if is_long { long_gain } else { plain_gain };
        let size = self.largest(&a) * gain / self.largest(&b);
        let raised = |number| Number::binary(Arithmetic::Multiply, Number::Integer(gain as i64), number);
        let by_divisor = |arithmetic, number| Number::binary(arithmetic, number, b.whole.clone());
        // Long division raises the remainder, where there is no room to raise the dividend.
        let whole = if is_long {
            let fraction =
                by_divisor(Arithmetic::Divide, raised(by_divisor(Arithmetic::Remainder, a.whole.clone())));
            Number::binary(Arithmetic::Add, raised(by_divisor(Arithmetic::Divide, a.whole)), fraction)
        } else {
            by_divisor(Arithmetic::Divide, raised(a.whole))
        };
        self.if_precise(whole, a.unit / b.unit / gain, size)
    }

    /// A result that has lost digits must have a fine unit, or else be known to count many: about `size`.
    fn if_precise(&self, whole: Number, unit: f64, size: f64) -> Option<FixedPoint> {
        let is_precise =
            unit <= 1.0 / USUAL_SCALE as f64 || size >= LEAST_PRECISION && self.has_bounds(&whole);
        is_precise.then(|| FixedPoint::new(whole, unit))
    }

    fn coarser(&self, value: FixedPoint, factor: f64) -> FixedPoint {
        let unit = value.unit * factor;
        FixedPoint::new(self.count(value, unit), unit)
    }

    /// How far from zero its whole number can be, and at least 1.
    fn largest(&self, value: &FixedPoint) -> f64 {
        let Interval { low, high } = interval(&value.whole, &self.bounds);
        (high as f64).max(-(low as f64)).max(1.0)
    }

    /// How near to zero its whole number can be, and at least 1.
    fn least(&self, value: &FixedPoint) -> f64 {
        let Interval { low, high } = interval(&value.whole, &self.bounds);
        (low as f64).max(-(high as f64)).max(1.0)
    }
}

/// The greatest that is at most `limit`, from 1 to 10^18.
fn power_of_ten_within(limit: f64) -> f64 {
    10u64.pow((limit as u64).clamp(1, 10u64.pow(18)).ilog10()) as f64
}
