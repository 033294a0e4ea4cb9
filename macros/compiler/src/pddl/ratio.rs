//! Exact fractions. An operation gives `None` where its result does not fit.

use crate::model::{Arithmetic, Number};

/// In lowest terms, with a positive denominator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ratio {
    pub numerator: i64,
    pub denominator: i64,
}

impl Ratio {
    pub const ZERO: Self = Self::whole(0);
    pub const ONE: Self = Self::whole(1);

    pub const fn whole(numerator: i64) -> Self {
        Self { numerator, denominator: 1 }
    }

    pub fn new(numerator: i128, denominator: i128) -> Option<Self> {
        let common = gcd(numerator, denominator) * denominator.signum();
        let part =
            |value: i128| i64::try_from(value.checked_div(common)?).ok().filter(|part| *part != i64::MIN);
        Some(Self { numerator: part(numerator)?, denominator: part(denominator)? })
    }

    /// Reads `12`, `-0.25` or `1.5e3`.
    pub fn from_decimal(text: &str) -> Option<Self> {
        if let Ok(whole) = text.parse::<i32>() {
            return Some(Self::whole(whole.into()));
        }
        let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let fraction = fraction.trim_end_matches('0');
        // The last zero gives `.0` a digit.
        let digits: i128 = format!("{whole}{fraction}0").parse().ok()?;
        let exponent = exponent.parse::<i32>().ok()?.checked_sub(fraction.len() as i32 + 1)?;
        let power = 10i128.checked_pow(exponent.unsigned_abs())?;
        if exponent < 0 { Self::new(digits, power) } else { Self::new(digits.checked_mul(power)?, 1) }
    }

    pub fn times(self, other: Self) -> Option<Self> {
        let ([a, b], [c, d]) = (self.wide(), other.wide());
        Self::new(a * c, b * d)
    }

    pub fn over(self, other: Self) -> Option<Self> {
        let ([a, b], [c, d]) = (self.wide(), other.wide());
        Self::new(a * d, b * c)
    }

    pub fn plus(self, other: Self) -> Option<Self> {
        let ([a, b], [c, d]) = (self.wide(), other.wide());
        Self::new(a * d + c * b, b * d)
    }

    pub fn negated(self) -> Self {
        Self { numerator: self.numerator.saturating_neg(), ..self }
    }

    /// As a formula in which `/` is exact.
    pub fn number(self) -> Number {
        let numerator = Number::Integer(self.numerator);
        match self.denominator {
            1 => numerator,
            other => {
                Number::Binary(Arithmetic::Divide, Box::new(numerator), Box::new(Number::Integer(other)))
            }
        }
    }

    fn wide(self) -> [i128; 2] {
        [self.numerator.into(), self.denominator.into()]
    }
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

/// The least common multiple of two numbers, neither of them zero.
pub fn lcm(a: i64, b: i64) -> Option<i64> {
    if b == 1 {
        return a.checked_abs();
    }
    let (a, b) = (i128::from(a), i128::from(b));
    (a / gcd(a, b) * b).abs().try_into().ok()
}
