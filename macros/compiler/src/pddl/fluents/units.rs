//! Chooses the factor by which each function is multiplied to make its values whole.
//!
//! | Function | Factor |
//! |---|---|
//! | As a rule | The least that suits its starting values and all that effects give it |
//! | A table that only costs read, and that no factor suits | A power of ten, and its values are rounded |
//! | One that is divided again and again | As many divisions as leave room for its values |

use super::scale::{Fault, LARGEST_SCALE};
use super::walk::{self, Write};
use crate::model::{Arithmetic, Condition, Domain, Number, Span, Update, Value};
use crate::pddl::Problem;
use crate::pddl::faults::Faults;
use crate::pddl::ratio::{Ratio, lcm};

const ROOM: f64 = i32::MAX as f64;
/// A divided fluent that can also rise keeps room for this many times the largest number that it meets.
const HEADROOM: f64 = 64.0;

/// Each list has an entry for each fact.
#[derive(Clone)]
pub struct Units {
    pub scales: Vec<i64>,
    pub is_rounded: Vec<bool>,
    pub is_fixed: Vec<bool>,
    /// The values that the problems give it.
    pub starts: Vec<Vec<Ratio>>,
}

/// The powers of ten that can be a factor, the finest first.
pub fn decimal_scales() -> impl Iterator<Item = i64> {
    (0..=9).rev().map(|exponent| 10i64.pow(exponent))
}

impl Units {
    /// `comparisons` are all those of the domain and the problems. `is_exact` marks what must not be rounded.
    pub fn choose(
        domain: &Domain,
        problems: &[Problem],
        comparisons: &[Condition],
        is_exact: &[bool],
        faults: &mut Faults,
    ) -> Option<Self> {
        let writes = walk::all_writes(domain);
        let mut units = Self::of_starts(domain, problems, is_exact, faults)?;
        match units.after_one_step(&writes) {
            Ok(scales) => units.scales = scales,
            Err((fault, write)) => {
                match fault {
                    Fault::TooFine => refuse(domain, write.target.fact.index(), write.target.span, faults),
                    _ => fault.report(write.target.span, faults),
                }
                return None;
            }
        }
        let mut settled = units.clone();
        while let Ok(scales) = settled.after_one_step(&writes) {
            if scales == settled.scales {
                return Some(settled);
            }
            settled.scales = scales;
        }
        units.refine(&writes, comparisons);
        Some(units)
    }

    fn of_starts(
        domain: &Domain,
        problems: &[Problem],
        is_exact: &[bool],
        faults: &mut Faults,
    ) -> Option<Self> {
        let count = domain.facts.len();
        let mut units = Self {
            scales: vec![1; count],
            is_rounded: vec![false; count],
            is_fixed: domain.facts.iter().map(|fact| fact.fixed).collect(),
            starts: vec![Vec::new(); count],
        };
        let entries = problems.iter().flat_map(|problem| problem.level.init.iter().zip(&problem.numbers));
        for (entry, number) in entries.filter(|(entry, _)| matches!(entry.value, Value::Integer(_))) {
            let fact = entry.fact.index();
            units.starts[fact].push(*number);
            match widened(units.scales[fact], number.denominator) {
                Some(scale) => units.scales[fact] = scale,
                None if !is_exact[fact] => units.is_rounded[fact] = true,
                None => {
                    refuse(domain, fact, entry.span, faults);
                    return None;
                }
            }
        }
        for fact in (0..count).filter(|fact| !is_exact[*fact]) {
            let largest = units.largest_start(fact);
            let fits = |scale: &i64| *scale == 1 || largest * *scale as f64 <= ROOM;
            if units.is_rounded[fact] || !fits(&units.scales[fact]) {
                units.is_rounded[fact] = true;
                units.scales[fact] = decimal_scales().find(fits)?;
            }
        }
        Some(units)
    }

    /// A starting value in the function's unit. One that is not zero stays so, since it may be a divisor.
    pub fn whole(&self, fact: usize, number: Ratio) -> i64 {
        if !self.is_rounded[fact] {
            return (self.scales[fact] / number.denominator).saturating_mul(number.numerator);
        }
        let size = (number.to_f64().abs() * self.scales[fact] as f64).round().clamp(1.0, ROOM);
        number.numerator.signum() * size as i64
    }

    /// The factors that suit whatever one action makes of values at the present ones.
    fn after_one_step<'w>(&self, writes: &'w [Write]) -> Result<Vec<i64>, (Fault, &'w Write<'w>)> {
        let mut scales = self.scales.clone();
        for write in writes {
            let scale = &mut scales[write.target.fact.index()];
            let amount = self.scaled(write.value).map_err(|fault| (fault, write))?;
            *scale = widened(*scale, amount.factor.denominator).ok_or((Fault::TooFine, write))?;
        }
        Ok(scales)
    }

    /// Goes on, step by step, as long as values have room and all formulas can still be scaled.
    fn refine(&mut self, writes: &[Write], comparisons: &[Condition]) {
        let needs = self.needed_room(writes, comparisons);
        loop {
            let mut finer = self.scales.clone();
            for write in writes {
                let fact = write.target.fact.index();
                let amount = self.scaled(write.value).ok();
                let scale = amount.and_then(|amount| widened(finer[fact], amount.factor.denominator));
                finer[fact] =
                    scale.filter(|scale| needs[fact] * *scale as f64 <= ROOM).unwrap_or(finer[fact]);
            }
            let coarser = std::mem::replace(&mut self.scales, finer);
            let scales_all = writes.iter().all(|write| self.in_unit_of(write).is_ok())
                && sides(comparisons).all(|[a, b]| self.alike(a, b).is_ok());
            if !scales_all || self.scales == coarser {
                self.scales = coarser;
                return;
            }
        }
    }

    /// For each function, the largest value that it should be able to hold.
    fn needed_room(&self, writes: &[Write], comparisons: &[Condition]) -> Vec<f64> {
        let starts: Vec<f64> = (0..self.scales.len()).map(|fact| self.largest_start(fact).max(1.0)).collect();
        let mut met = starts.clone();
        for [a, b] in sides(comparisons) {
            let largest = largest_term(a, &starts).max(largest_term(b, &starts));
            for atom in [a, b].into_iter().flat_map(|side| crate::model::Mentions::of_number(side).atoms) {
                met[atom.fact.index()] = met[atom.fact.index()].max(largest);
            }
        }
        let mut needs = starts.clone();
        for write in writes.iter().filter(|write| !self.only_shrinks(write)) {
            let fact = write.target.fact.index();
            needs[fact] = needs[fact].max(HEADROOM * met[fact].max(largest_term(write.value, &starts)));
        }
        needs
    }

    /// Whether it multiplies its fluent by a number from 0 to 1.
    fn only_shrinks(&self, write: &Write) -> bool {
        let is_target =
            |number: &Number| matches!(number, Number::Fact(atom) if atom.fact == write.target.fact);
        write.update == Update::Assign
            && self
                .in_unit_of(write)
                .is_ok_and(|amount| is_target(&amount.whole) && (0.0..=1.0).contains(&amount.factor.to_f64()))
    }

    fn largest_start(&self, fact: usize) -> f64 {
        self.starts[fact].iter().map(|number| number.to_f64().abs()).fold(0.0, f64::max)
    }
}

fn widened(scale: i64, denominator: i64) -> Option<i64> {
    lcm(scale, denominator).filter(|scale| *scale <= LARGEST_SCALE)
}

fn sides(comparisons: &[Condition]) -> impl Iterator<Item = [&Number; 2]> {
    comparisons.iter().filter_map(|comparison| match comparison {
        Condition::Compare(_, a, b, _) => Some([a, b]),
        _ => None,
    })
}

/// The largest literal or starting value in a number.
fn largest_term(number: &Number, starts: &[f64]) -> f64 {
    match number {
        Number::Integer(value) => (*value as f64).abs(),
        Number::Fact(atom) => starts[atom.fact.index()],
        Number::Binary(Arithmetic::Divide, a, b) => {
            largest_term(a, starts) / largest_term(b, starts).max(1.0)
        }
        Number::Binary(_, a, b) => largest_term(a, starts).max(largest_term(b, starts)),
        _ => 0.0,
    }
}

fn refuse(domain: &Domain, fact: usize, span: Span, faults: &mut Faults) {
    let name = &domain.facts[fact].name;
    let message = format!("the fractional values of `{name}` cannot be scaled to whole numbers exactly");
    faults.error(
        span,
        message,
        "round them to at most nine digits; only what costs alone read is rounded for you",
    );
}
