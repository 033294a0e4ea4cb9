//! Makes fractions whole. Each function gets the least factor that makes all its values whole, and each
//! comparison is multiplied through: with `(fuel)` in halves, `(>= (fuel) 0.1)` becomes `5 * fuel >= 1`.

use super::walk;
use crate::model::{Arithmetic, Condition, Domain, Effect, Mentions, Number, Scale, Span, Value};
use crate::pddl::Problem;
use crate::pddl::faults::Faults;
use crate::pddl::ratio::{Ratio, lcm};
use std::collections::BTreeSet;

/// With a larger factor, not even 2 fits an `i32`.
pub const LARGEST_SCALE: i64 = 1 << 30;
/// The most pairs of values that are tried to learn what a divisor can be.
const MOST_DIVISORS: usize = 100_000;

/// `whole` times `factor`, where `whole` reads scaled functions.
struct Scaled {
    whole: Number,
    factor: Ratio,
}

impl Scaled {
    /// The value times `scale`, which the factor's denominator divides.
    fn at(self, scale: i64) -> Option<Number> {
        let factor = self.factor.times(Ratio::whole(scale))?.numerator;
        Some(Number::binary(Arithmetic::Multiply, Number::Integer(factor), self.whole))
    }
}

enum Fault {
    Inexact,
    ChangingDivisor,
}

struct Scaler<'a> {
    /// For each fact.
    scales: Vec<i64>,
    fixed: Vec<bool>,
    problems: &'a [Problem],
}

pub fn make_whole(domain: &mut Domain, problems: &mut [Problem], faults: &mut Faults) -> Option<()> {
    let mut goals: Vec<_> = problems.iter_mut().map(|problem| problem.level.goal.take()).collect();
    let fixed = domain.facts.iter().map(|fact| fact.fixed).collect();
    let mut scaler = Scaler { scales: vec![1; domain.facts.len()], fixed, problems };
    scaler.choose_scales(domain, faults)?;
    walk::all_comparisons(domain, goals.iter_mut().flatten(), &mut |comparison| {
        let Condition::Compare(_, a, b, span) = comparison else { return };
        match scaler.alike(a, b) {
            Ok((left, right, _)) => (*a, *b) = (left, right),
            Err(fault) => fault.report(*span, faults),
        }
    });
    for verb in &mut domain.verbs {
        walk::retain_effects(&mut verb.effects, &mut |effect| {
            if let Effect::Update(target, _, value) = effect {
                match scaler.scaled(value).ok().and_then(|value| value.at(scaler.scales[target.fact.index()]))
                {
                    Some(whole) => *value = whole,
                    None => Fault::Inexact.report(target.span, faults),
                }
            }
            true
        });
    }
    let scales = scaler.scales;
    domain.facts.iter_mut().zip(&scales).for_each(|(fact, scale)| fact.scale = Scale(*scale as u32));
    for (Problem { level, denominators, .. }, goal) in problems.iter_mut().zip(goals) {
        level.goal = goal;
        for (entry, denominator) in level.init.iter_mut().zip(&*denominators) {
            let (Value::Integer(value), scale @ 2..) = (&mut entry.value, scales[entry.fact.index()]) else {
                continue;
            };
            *value = i32::try_from(scale / denominator * i64::from(*value)).unwrap_or_else(|_| {
                let name = &domain.facts[entry.fact.index()].name;
                let message = format!(
                    "this value is too large, since `{name}` has fractional values and counts in 1/{scale}"
                );
                faults.error(entry.span, message, "round its fractions to fewer digits");
                0
            });
        }
    }
    faults.unless_any(())
}

impl Fault {
    fn report(self, span: Span, faults: &mut Faults) {
        let (message, help) = match self {
            Self::Inexact => (
                "the fractional numbers here cannot be scaled to whole ones exactly",
                "round them to fewer digits, or put the results of a division in a function's table",
            ),
            Self::ChangingDivisor => (
                "division (`/`) by a fluent that actions change is not supported, since it cannot be made exact",
                "multiply the other side by it instead",
            ),
        };
        faults.error(span, message, help);
    }
}

impl Scaler<'_> {
    /// A function's scale must suit its starting values, and whatever an effect gives it.
    fn choose_scales(&mut self, domain: &Domain, faults: &mut Faults) -> Option<()> {
        let mut widen = |scales: &mut [i64], fact: usize, denominator: i64, span: Span| {
            let wider = lcm(scales[fact], denominator).filter(|scale| *scale <= LARGEST_SCALE).or_else(|| {
                let message = format!("the fractional values of `{}` cannot be scaled to whole numbers exactly", domain.facts[fact].name);
                faults.fail(span, message, "round them to fewer digits; a fluent that is divided again and again has no smallest unit")
            })?;
            Some(std::mem::replace(&mut scales[fact], wider) != wider)
        };
        for Problem { level, denominators, .. } in self.problems {
            for (entry, denominator) in
                level.init.iter().zip(denominators).filter(|(_, denominator)| **denominator != 1)
            {
                widen(&mut self.scales, entry.fact.index(), *denominator, entry.span)?;
            }
        }
        let writes: Vec<_> = domain.verbs.iter().flat_map(|verb| walk::writes(&verb.effects)).collect();
        let mut grew = true;
        while std::mem::take(&mut grew) {
            for walk::Write { target, value, .. } in &writes {
                match self.scaled(value) {
                    Ok(value) => {
                        grew |= widen(
                            &mut self.scales,
                            target.fact.index(),
                            value.factor.denominator,
                            target.span,
                        )?
                    }
                    Err(fault) => {
                        fault.report(target.span, faults);
                        return None;
                    }
                }
            }
        }
        Some(())
    }

    fn scaled(&self, number: &Number) -> Result<Scaled, Fault> {
        match number {
            Number::Integer(value) => Ok(Scaled { whole: Number::Integer(1), factor: Ratio::whole(*value) }),
            Number::Fact(atom) => {
                let factor = Ratio { numerator: 1, denominator: self.scales[atom.fact.index()] };
                Ok(Scaled { whole: number.clone(), factor })
            }
            Number::Binary(Arithmetic::Multiply, a, b) => {
                let (a, b) = (self.scaled(a)?, self.scaled(b)?);
                let factor = a.factor.times(b.factor).ok_or(Fault::Inexact)?;
                Ok(Scaled { whole: Number::binary(Arithmetic::Multiply, a.whole, b.whole), factor })
            }
            Number::Binary(Arithmetic::Divide, a, b) => self.quotient(self.scaled(a)?, self.scaled(b)?),
            Number::Binary(arithmetic, a, b) => {
                let (a, b, denominator) = self.alike(a, b)?;
                Ok(Scaled {
                    whole: Number::binary(*arithmetic, a, b),
                    factor: Ratio { numerator: 1, denominator },
                })
            }
            _ => Ok(Scaled { whole: number.clone(), factor: Ratio::ONE }),
        }
    }

    /// Two numbers at their common scale, and that scale.
    fn alike(&self, a: &Number, b: &Number) -> Result<(Number, Number, i64), Fault> {
        let (a, b) = (self.scaled(a)?, self.scaled(b)?);
        let scale = lcm(a.factor.denominator, b.factor.denominator).filter(|scale| *scale <= LARGEST_SCALE);
        scale.and_then(|scale| Some((a.at(scale)?, b.at(scale)?, scale))).ok_or(Fault::Inexact)
    }

    /// `a / b` is `a * (m / b) / m`, and `m / b` is whole if every value of `b` divides `m`.
    fn quotient(&self, a: Scaled, b: Scaled) -> Result<Scaled, Fault> {
        if Mentions::of_number(&b.whole).atoms.iter().any(|atom| !self.fixed[atom.fact.index()]) {
            return Err(Fault::ChangingDivisor);
        }
        let exact = || {
            let multiple = self.values(&b.whole)?.into_iter().filter(|value| *value != 0).try_fold(1, lcm)?;
            let share = Number::binary(Arithmetic::Divide, Number::Integer(multiple), b.whole);
            let factor = a.factor.over(b.factor)?.over(Ratio::whole(multiple))?;
            Some(Scaled { whole: Number::binary(Arithmetic::Multiply, a.whole, share), factor })
        };
        exact().ok_or(Fault::Inexact)
    }

    /// Every value that a number over fixed functions has in some problem, and perhaps more.
    fn values(&self, whole: &Number) -> Option<BTreeSet<i64>> {
        match whole {
            Number::Integer(value) => Some([*value].into()),
            Number::Fact(atom) => {
                let entries = self
                    .problems
                    .iter()
                    .flat_map(|problem| problem.level.init.iter().zip(&problem.denominators));
                let values = entries.filter_map(|(entry, denominator)| match entry.value {
                    Value::Integer(value) if entry.fact == atom.fact => {
                        Some(self.scales[atom.fact.index()] / denominator * i64::from(value))
                    }
                    _ => None,
                });
                Some(values.collect())
            }
            Number::Binary(arithmetic, a, b) => {
                let (a, b) = (self.values(a)?, self.values(b)?);
                let results = a.iter().flat_map(|a| b.iter().map(|b| arithmetic.integer(*a, *b)));
                (a.len().saturating_mul(b.len()) <= MOST_DIVISORS).then(|| results.collect())
            }
            _ => None,
        }
    }
}
