//! A problem's `:metric`, as a weighted sum.

use super::forms::Form;
use super::number::TOTAL_COST;
use super::ratio::Ratio;
use super::reader::Reader;
use crate::model::{Assignment, Atom, Origin, Term};

const HELP: &str =
    "minimize a sum such as `(+ (total-cost) (* 2 (fuel-used)))`, or remove the metric to count steps";

/// What a plan is to keep small.
#[derive(Clone, Debug)]
pub struct Metric {
    /// Fluents, whose arguments are objects, each with its weight.
    pub fluents: Vec<(Atom, Ratio)>,
    /// The weight of `(total-time)`, which counts steps.
    pub time: Ratio,
    /// It is the same for every plan, and no part of a plan's cost.
    constant: Ratio,
}

impl Metric {
    fn constant(constant: Ratio) -> Self {
        Self { fluents: Vec::new(), time: Ratio::ZERO, constant }
    }

    pub fn of(fluent: Atom) -> Self {
        Self { fluents: vec![(fluent, Ratio::ONE)], ..Self::constant(Ratio::ZERO) }
    }

    pub fn steps() -> Self {
        Self { time: Ratio::ONE, ..Self::constant(Ratio::ZERO) }
    }

    pub fn counts_steps(&self) -> bool {
        self.fluents.is_empty() && self.time == Ratio::ONE
    }

    fn as_constant(&self) -> Option<Ratio> {
        (self.fluents.is_empty() && self.time == Ratio::ZERO).then_some(self.constant)
    }

    fn times(mut self, factor: Ratio) -> Option<Self> {
        let weights = self.fluents.iter_mut().map(|(_, weight)| weight);
        for weight in weights.chain([&mut self.time, &mut self.constant]) {
            *weight = weight.times(factor)?;
        }
        Some(self)
    }

    /// `None` unless the result is a weighted sum again.
    fn combine(mut self, operation: &str, other: Self) -> Option<Self> {
        match operation {
            "+" => {
                self.fluents.extend(other.fluents);
                Some(Self {
                    time: self.time.plus(other.time)?,
                    constant: self.constant.plus(other.constant)?,
                    ..self
                })
            }
            "-" => self.combine("+", other.times(Ratio::ONE.negated())?),
            "/" => self.times(Ratio::ONE.over(other.as_constant()?)?),
            _ => match self.as_constant() {
                Some(factor) => other.times(factor),
                None => self.times(other.as_constant()?),
            },
        }
    }
}

impl<'a> Reader<'a> {
    /// The verbs of a `domain!` keep their costs, so there the result is `None`.
    pub fn metric(&mut self, section: Form<'a>, init: &[Assignment]) -> Option<Metric> {
        let [direction, measure] = self.operands(section, "(:metric minimize (total-cost))")?;
        if direction.text() != "minimize" {
            let message = format!("the metric {} is not supported", direction.quoted());
            return self.faults.fail(direction.span(), message, HELP);
        }
        if !self.is_rust() {
            return self.weighted_sum(measure, init);
        }
        match bare(measure) {
            TOTAL_COST => None,
            "total-time" => Some(Metric::steps()),
            _ => {
                let message = format!("a metric of {} is not supported for a `domain!`", measure.quoted());
                self.faults.fail(measure.span(), message, "minimize `(total-cost)` or `(total-time)`")
            }
        }
    }

    fn weighted_sum(&mut self, form: Form<'a>, init: &[Assignment]) -> Option<Metric> {
        if let Some(operation @ ("+" | "-" | "*" | "/")) = form.head() {
            let parts: Vec<_> = form.items().skip(1).map(|part| self.weighted_sum(part, init)).collect();
            let mut parts = parts.into_iter().collect::<Option<Vec<_>>>()?;
            if operation == "-" && parts.len() == 1 {
                parts.insert(0, Metric::constant(Ratio::ZERO));
            }
            let mut parts = parts.into_iter();
            let sum = parts
                .next()
                .and_then(|first| parts.try_fold(first, |sum, part| sum.combine(operation, part)));
            let message = "this part of the metric is not a sum of fluents with fixed weights";
            return sum.or_else(|| self.faults.fail(form.span(), message, HELP));
        }
        match (bare(form), self.as_function(form.text())) {
            ("total-time", _)
                if self.functions.get("total-time").is_none_or(|id| self.domain.facts[id].fixed) =>
            {
                return Some(Metric::steps());
            }
            (TOTAL_COST, _) if self.domain.origin == Origin::Pddl => {
                let help = "declare it under `:functions` and increase it in actions, or remove the metric to count steps";
                return self.faults.fail(form.span(), "the domain has no function `total-cost`", help);
            }
            (_, None) if !form.is_list() => return self.literal(form).map(Metric::constant),
            _ if form.head() == Some("is-violated") => {
                return self.faults.fail(form.span(), "preferences (`is-violated`) are not supported", HELP);
            }
            _ => {}
        }
        let atom = self.fluent(form)?;
        let names = |entry: &Assignment| {
            entry.fact == atom.fact
                && entry.arguments.iter().map(|id| Term::Object(*id)).eq(atom.arguments.clone())
        };
        let start = self.domain.facts[atom.fact.index()].fixed.then(|| init.iter().position(names)).flatten();
        Some(start.map_or_else(|| Metric::of(atom), |entry| Metric::constant(self.numbers[entry])))
    }
}

/// The name in `(name)` or `name`.
fn bare<'a>(form: Form<'a>) -> &'a str {
    form.items().exactly().map_or(form, |[name]| name).text()
}
