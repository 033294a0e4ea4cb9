//! Exact fractions. An operation gives `None` where its result does not fit.

use crate::model::{Arithmetic, Number};

/// So many digits fit an `i64`.
const MOST_DIGITS: i64 = 18;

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
    ///
    /// A fraction is cut after 18 digits, and then ends in a 1. So it can be rounded, and never passes for a short one.
    pub fn from_decimal(text: &str) -> Option<Self> {
        if let Ok(whole) = text.parse::<i32>() {
            return Some(Self::whole(whole.into()));
        }
        let sign = if text.starts_with('-') { -1 } else { 1 };
        let text = text.trim_start_matches(['-', '+']);
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = format!("{whole}{fraction}");
        let digits = all.trim_matches('0');
        if digits.is_empty() {
            return Some(Self::ZERO);
        }
        let trailing_zeros = all.len() - all.trim_end_matches('0').len();
        let decimals =
            fraction.len() as i64 - trailing_zeros as i64 - i64::from(exponent.parse::<i32>().ok()?);
        if decimals <= 0 {
            let power = 10i128.checked_pow(decimals.unsigned_abs().try_into().ok()?)?;
            return Self::new(digits.parse::<i128>().ok()?.checked_mul(sign * power)?, 1);
        }
        let excess = (decimals.max(digits.len() as i64) - MOST_DIGITS).max(0);
        let kept = match excess {
            0 => digits.into(),
            _ => format!("{}1", &digits[..digits.len().saturating_sub(excess as usize + 1)]),
        };
        let decimals = u32::try_from(decimals - excess).ok().filter(|decimals| *decimals > 0)?;
        Self::new(sign * kept.parse::<i128>().ok()?, 10i128.pow(decimals))
    }

    pub fn to_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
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
