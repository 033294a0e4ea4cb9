//! Makes fractions whole. Each function is multiplied by its factor, and each comparison is multiplied through:
//! with `(fuel)` in halves, `(>= (fuel) 0.1)` becomes `5 * fuel >= 1`.

use super::overflow::Excess;
use super::units::Units;
use super::walk::{self, Write};
use crate::model::{
    Arithmetic, Comparison, Condition, Domain, Effect, FactId, Mentions, Number, Scale, Span, Value, Verb,
};
use crate::pddl::Problem;
use crate::pddl::faults::Faults;
use crate::pddl::ratio::{Ratio, lcm};
use std::collections::BTreeSet;

/// With a larger factor, not even 2 fits an `i32`.
pub const LARGEST_SCALE: i64 = 1 << 30;
/// The most pairs of values that are tried to learn what a divisor can be.
const MOST_DIVISORS: usize = 100_000;

/// `whole` times `factor`, where `whole` reads scaled functions.
pub struct Scaled {
    pub whole: Number,
    pub factor: Ratio,
}

impl Scaled {
    /// The value times `scale`, which the factor's denominator divides.
    pub fn at(self, scale: i64) -> Option<Number> {
        let factor = self.factor.times(Ratio::whole(scale))?.numerator;
        Some(Number::binary(Arithmetic::Multiply, Number::Integer(factor), self.whole))
    }

    /// The value, where the factor's denominator divides `whole`.
    fn divided(self) -> Number {
        let share = Number::binary(Arithmetic::Divide, self.whole, Number::Integer(self.factor.denominator));
        Number::binary(Arithmetic::Multiply, Number::Integer(self.factor.numerator), share)
    }
}

pub enum Fault {
    Inexact,
    /// A function's factor would pass the largest.
    TooFine,
    ChangingDivisor,
}

impl Fault {
    pub fn report(self, span: Span, faults: &mut Faults) {
        let (message, help) = match self {
            Self::Inexact | Self::TooFine => (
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

/// Scales all but the costs. `is_tested` marks the facts that the files' own conditions read.
pub fn make_whole(
    domain: &mut Domain,
    problems: &mut [Problem],
    is_tested: &[bool],
    faults: &mut Faults,
) -> Option<(Units, Vec<Excess>)> {
    let mut is_exact: Vec<bool> = domain.facts.iter().map(|fact| !fact.fixed).collect();
    is_exact.iter_mut().zip(is_tested).for_each(|(is_exact, is_tested)| *is_exact |= is_tested);
    for atom in walk::all_writes(domain).iter().flat_map(|write| Mentions::of_number(write.value).atoms) {
        is_exact[atom.fact.index()] = true;
    }
    let mut comparisons = Vec::new();
    let goals = problems.iter_mut().filter_map(|problem| problem.level.goal.as_mut());
    walk::all_comparisons(domain, goals, &mut |comparison, _| comparisons.push(comparison.clone()));
    let units = Units::choose(domain, problems, &comparisons, &is_exact, faults)?;

    let goals = problems.iter_mut().filter_map(|problem| problem.level.goal.as_mut());
    walk::all_comparisons(domain, goals, &mut |comparison, _| units.scale_comparison(comparison, faults));
    let mut excesses = Vec::new();
    for verb in &mut domain.verbs {
        excesses.extend(units.require_whole_amounts(verb));
        units.scale_effects(verb, faults);
    }
    excesses.iter().for_each(|excess| domain.facts[excess.fact.index()].unbounded = true);
    domain.facts.iter_mut().zip(&units.scales).for_each(|(fact, scale)| fact.scale = Scale(*scale as u32));
    problems.iter_mut().for_each(|problem| units.scale_starts(domain, problem, faults));
    faults.unless_any((units, excesses))
}

impl Units {
    pub fn scale_comparison(&self, comparison: &mut Condition, faults: &mut Faults) {
        let Condition::Compare(_, a, b, span) = comparison else { return };
        match self.alike(a, b) {
            Ok((left, right, _)) => {
                *a = left;
                *b = right;
            }
            Err(fault) => fault.report(*span, faults),
        }
    }

    /// Keeps a verb from running where an effect's result is finer than its function's unit.
    fn require_whole_amounts(&self, verb: &mut Verb) -> Vec<Excess> {
        let mut excesses = Vec::new();
        let mut needs = vec![verb.pre.clone()];
        for write in walk::writes(&verb.effects) {
            let Some(Scaled { whole, factor }) =
                self.in_unit_of(&write).ok().filter(|amount| amount.factor.denominator != 1)
            else {
                continue;
            };
            let rest = Number::binary(Arithmetic::Remainder, whole, Number::Integer(factor.denominator));
            let need = write.whenever(Condition::Compare(
                Comparison::Equal,
                rest,
                Number::Integer(0),
                write.target.span,
            ));
            let step = Excess::step(verb, need.clone());
            excesses.push(Excess { fact: write.target.fact, is_too_fine: true, step, least_cost: 0 });
            needs.push(need);
        }
        if !excesses.is_empty() {
            verb.pre = Condition::And(needs);
        }
        excesses
    }

    fn scale_effects(&self, verb: &mut Verb, faults: &mut Faults) {
        walk::retain_effects(&mut verb.effects, &mut |effect| {
            if let Effect::Update(target, _, value) = effect {
                match self.in_unit(value, target.fact) {
                    Ok(amount) => *value = amount.divided(),
                    Err(fault) => fault.report(target.span, faults),
                }
            }
            true
        });
    }

    fn scale_starts(
        &self,
        domain: &Domain,
        Problem { level, numbers, .. }: &mut Problem,
        faults: &mut Faults,
    ) {
        for (entry, number) in level.init.iter_mut().zip(&*numbers) {
            let Value::Integer(value) = &mut entry.value else { continue };
            let fact = entry.fact.index();
            match i32::try_from(self.whole(fact, *number)) {
                Ok(whole) => *value = whole,
                Err(_) => {
                    let (name, scale) = (&domain.facts[fact].name, self.scales[fact]);
                    let message = format!(
                        "this value is too large, since `{name}` has fractional values and counts in 1/{scale}"
                    );
                    faults.error(entry.span, message, "round its fractions to fewer digits");
                }
            }
        }
    }

    /// A write's amount, counted in the unit of its function.
    pub fn in_unit_of(&self, write: &Write) -> Result<Scaled, Fault> {
        self.in_unit(write.value, write.target.fact)
    }

    fn in_unit(&self, number: &Number, fact: FactId) -> Result<Scaled, Fault> {
        let Scaled { whole, factor } = self.scaled(number)?;
        let factor = factor.times(Ratio::whole(self.scales[fact.index()])).ok_or(Fault::Inexact)?;
        Ok(Scaled { whole, factor })
    }

    pub fn scaled(&self, number: &Number) -> Result<Scaled, Fault> {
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
    pub fn alike(&self, a: &Number, b: &Number) -> Result<(Number, Number, i64), Fault> {
        let (a, b) = (self.scaled(a)?, self.scaled(b)?);
        let scale = lcm(a.factor.denominator, b.factor.denominator).filter(|scale| *scale <= LARGEST_SCALE);
        scale.and_then(|scale| Some((a.at(scale)?, b.at(scale)?, scale))).ok_or(Fault::Inexact)
    }

    /// `a / b` is `a * (m / b) / m`, and `m / b` is whole if every value of `b` divides `m`.
    fn quotient(&self, a: Scaled, b: Scaled) -> Result<Scaled, Fault> {
        if !self.is_constant(&b.whole) {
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

    /// Whether a number reads only fixed functions.
    pub fn is_constant(&self, number: &Number) -> bool {
        Mentions::of_number(number).atoms.iter().all(|atom| self.is_fixed[atom.fact.index()])
    }

    /// Every value that a number over fixed functions has in some problem, and perhaps more.
    pub fn values(&self, whole: &Number) -> Option<BTreeSet<i64>> {
        match whole {
            Number::Integer(value) => Some([*value].into()),
            Number::Fact(atom) => {
                let fact = atom.fact.index();
                Some(self.starts[fact].iter().map(|number| self.whole(fact, *number)).collect())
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
