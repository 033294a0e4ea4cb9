//! Bounds on numbers from the declarations alone, which give derived numbers their ranges and keep zero from
//! every divisor.

use super::Resolver;
use crate::model::{Arithmetic, Derivation, FactId, Formula, Number, Range, Returns, Span, Term, Variable};
use crate::report::Diagnostic;
use bitplan_tables::Interval;

pub(super) struct Divisor {
    pub number: Number,
    pub variables: Vec<Variable>,
    pub in_utility: bool,
    pub span: Span,
}

impl Resolver<'_> {
    pub(super) fn bound_derived_number(&mut self, id: FactId) {
        let Some(Derivation { variables, body: Formula::Number(body), .. }) = self.domain.derivation(id)
        else {
            return;
        };
        let Interval { low, high } = self.interval(body, variables);
        let [min, max] = [low, high].map(|bound| bound.clamp(i32::MIN.into(), i32::MAX.into()) as i32);
        self.domain.facts[id.index()].range = Range::Integer { min, max };
    }

    pub(super) fn check_divisors(&mut self) {
        for Divisor { number, variables, in_utility, span } in std::mem::take(&mut self.divisors) {
            let [low, high] = match in_utility {
                true => self.real_interval(&number, &variables),
                false => ends(self.interval(&number, &variables)),
            };
            if !(low > 0.0 || high < 0.0) {
                let help = "keep it from zero, as in `a / max(b, 1)`, or narrow its range";
                self.report.push(Diagnostic::error(span, "this divisor can be zero", help));
            }
        }
    }

    pub(super) fn interval(&self, number: &Number, variables: &[Variable]) -> Interval {
        let of = |number| self.interval(number, variables);
        match number {
            Number::Integer(value) => Interval::exactly(*value),
            Number::Fact(atom) => match &self.domain.facts[atom.fact.index()] {
                fact if let Range::Integer { min, max } = fact.range => {
                    // A derived number is not held to `i32`.
                    let open = |bound: i32, end| fact.derived.is_some() && bound == end;
                    Interval {
                        low: if open(min, i32::MIN) { i64::MIN } else { min.into() },
                        high: if open(max, i32::MAX) { i64::MAX } else { max.into() },
                    }
                }
                _ => Interval::ANY,
            },
            Number::Hook(_) => Interval { low: 0, high: u32::MAX.into() },
            Number::Of(Term::Variable(id)) => {
                self.numbers.range(variables[id.index()].ty).unwrap_or(Interval::ANY)
            }
            Number::Binary(arithmetic, a, b) => of(a).combine(*arithmetic, of(b)),
            Number::If(_, a, b) => of(a).union(of(b)),
            Number::Sum(ids, body) => ids.iter().fold(of(body), |total, id| {
                total.combine(Arithmetic::Multiply, self.population(variables[id.index()].ty))
            }),
            Number::Real(_) | Number::Of(_) => Interval::ANY,
        }
    }

    /// How many objects a type has in any level and state.
    fn population(&self, ty: crate::model::TypeId) -> Interval {
        if let Some(range) = self.numbers.range(ty) {
            return Interval::exactly(range.high - range.low + 1);
        }
        let objects = self.domain.objects.iter().filter_map(|object| object.ty);
        let listed = objects.filter(|own| self.domain.is_subtype(*own, ty)).count() as i64;
        let pools = self.pools.iter().filter(|pool| self.domain.is_subtype(pool.ty, ty));
        let slots: i64 = pools.map(|pool| i64::from(pool.size)).sum();
        let is_pool = self.pools.iter().any(|pool| pool.ty == ty);
        Interval {
            low: listed - slots,
            high: if is_pool || self.domain.types[ty.index()].closed { listed } else { i32::MAX.into() },
        }
    }

    /// The same within a utility.
    fn real_interval(&self, number: &Number, variables: &[Variable]) -> [f32; 2] {
        const ANY: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];
        let of = |number| self.real_interval(number, variables);
        let hull = |values: &[f32]| match values.iter().any(|value| value.is_nan()) {
            true => ANY,
            false => {
                [values.iter().copied().fold(ANY[1], f32::min), values.iter().copied().fold(ANY[0], f32::max)]
            }
        };
        match number {
            Number::Real(value) => [*value; 2],
            Number::Hook(call)
                if matches!(self.domain.hooks[call.hook.index()].returns, Returns::Utility(_)) =>
            {
                ANY
            }
            Number::Binary(Arithmetic::Remainder, a, _) => hull(&[&of(a)[..], &[0.0]].concat()),
            Number::Binary(arithmetic, a, b) => {
                let (a, b) = (of(a), of(b));
                hull(a.map(|a| b.map(|b| arithmetic.real(a, b))).as_flattened())
            }
            Number::If(_, a, b) => hull([of(a), of(b)].as_flattened()),
            Number::Sum(ids, body) => ids.iter().fold(of(body), |total, id| {
                let count = ends(self.population(variables[id.index()].ty));
                hull(total.map(|total| count.map(|count| total * count)).as_flattened())
            }),
            whole => ends(self.interval(whole, variables)),
        }
    }
}

fn ends(Interval { low, high }: Interval) -> [f32; 2] {
    [low as f32, high as f32]
}
