//! An action costs what it adds to the metric.

use super::linear::{Floor, interval};
use super::ranges::{self, Starts};
use super::refunds::Refunds;
use super::rounding::Rounder;
use super::scale::LARGEST_SCALE;
use super::units::Units;
use super::{Task, walk};
use crate::model::{
    Arithmetic, Atom, Condition, Domain, Level, Mentions, Number, Range, Scale, Span, Term, Update, Value,
    VariableId, Verb,
};
use crate::pddl::faults::Faults;
use crate::pddl::metric::Metric;
use crate::pddl::number::combine;
use crate::pddl::ratio::{Ratio, lcm};
use crate::report::Diagnostic;
use bitplan_tables::Interval;

/// One term of a verb's cost.
pub struct Charge {
    /// The effect that it comes from.
    span: Span,
    /// In the file's units, with its weight in the metric.
    pub amount: Number,
    /// The `when` and `forall` around the effect.
    conditions: Vec<Condition>,
    variables: Vec<VariableId>,
}

/// The terms of each verb's cost.
pub type Charges = Vec<Vec<Charge>>;
/// A whole number for each of those.
type Terms = Vec<Vec<Number>>;

pub fn charges(domain: &Domain, metric: &Metric) -> Charges {
    let of_verb = |verb: &Verb| {
        let time = Charge {
            span: verb.name.span,
            amount: metric.time.number(),
            conditions: Vec::new(),
            variables: Vec::new(),
        };
        let mut charges = vec![time];
        for write in walk::writes(&verb.effects) {
            charges.extend(
                metric.fluents.iter().filter_map(|(fluent, weight)| Charge::of(&write, fluent, *weight)),
            );
        }
        charges
    };
    domain.verbs.iter().map(of_verb).collect()
}

impl Charge {
    /// What a write adds to the metric through one of its fluents.
    fn of(write: &walk::Write, fluent: &Atom, weight: Ratio) -> Option<Self> {
        if write.target.fact != fluent.fact {
            return None;
        }
        let mut conditions: Vec<_> = write.conditions.iter().copied().cloned().collect();
        for (written, wanted) in write.target.arguments.iter().zip(&fluent.arguments).filter(|(a, b)| a != b)
        {
            if let Term::Object(_) = written {
                return None;
            }
            conditions.push(Condition::Same(written.clone(), wanted.clone(), fluent.span));
        }
        let amount = match (write.update, weight.numerator) {
            (Update::Decrease, ..0) => {
                Number::binary(Arithmetic::Multiply, weight.negated().number(), write.value.clone())
            }
            _ => Number::binary(Arithmetic::Multiply, weight.number(), write.change()),
        };
        Some(Self { span: write.target.span, amount, conditions, variables: write.variables.clone() })
    }

    /// The amount is scaled with those of the other verbs, by [`price`].
    pub fn scale_conditions(&mut self, units: &Units, faults: &mut Faults) {
        for condition in &mut self.conditions {
            walk::comparisons(condition, true, &mut |comparison, _| {
                units.scale_comparison(comparison, faults)
            });
        }
    }

    /// The term, given its amount as a whole number.
    fn term(&self, mut amount: Number) -> Number {
        if !self.conditions.is_empty() {
            amount = amount.only_if(Condition::And(self.conditions.clone()));
        }
        if self.variables.is_empty() { amount } else { Number::Sum(self.variables.clone(), Box::new(amount)) }
    }

    /// The least factor that makes the amount whole.
    fn exact_scale(&self, units: &Units) -> Option<i64> {
        let atoms = Mentions::of_number(&self.amount).atoms;
        let is_rounded = atoms.iter().any(|atom| units.is_rounded[atom.fact.index()]);
        units.scaled(&self.amount).ok().filter(|_| !is_rounded).map(|amount| amount.factor.denominator)
    }
}

/// Sets the verbs' costs: exact ones if they fit, and otherwise rounded ones.
pub fn price(task: &mut Task, charges: &Charges, units: &Units, starts: &Starts, faults: &mut Faults) {
    let Task { domain, level, refunds, .. } = task;
    let bounds = ranges::bounds(domain, &starts.exact);
    let priced =
        exact(charges, units, &bounds).or_else(|| rounded(charges, units, &bounds, level.unit_costs, faults));
    let Some((scale, terms)) = priced else { return };
    domain.cost_scale = if level.unit_costs { Scale::ONE } else { Scale(scale as u32) };
    for (verb, terms) in domain.verbs.iter_mut().zip(&terms) {
        verb.cost = combine(Arithmetic::Add, terms.clone());
    }
    // Bounds say nothing of a function that has no values yet.
    let is_known = |atom: &Atom| {
        let fact = &domain.facts[atom.fact.index()];
        fact.range == Range::Bool || starts.is_stated(atom.fact) || !fact.fixed && level.goal.is_some()
    };
    let mut doubtful = Vec::new();
    for (index, (verb, (charges, terms))) in domain.verbs.iter().zip(charges.iter().zip(&terms)).enumerate() {
        if interval(&verb.cost, &bounds).low > u32::MAX.into() {
            let most = Scale(scale as u32).undo(u32::MAX.into());
            let message = format!("the cost of `{}` is too large: a step costs at most {most}", verb.name);
            faults.error(charges[charges.len() - 1].span, message, "scale the costs down");
        }
        let may_be_negative = |number: &Number| {
            Mentions::of_number(number).atoms.into_iter().all(is_known)
                && Floor::new(number, &[&verb.pre]).value(&bounds) < 0
        };
        if !may_be_negative(&verb.cost) {
            continue;
        }
        let charge = &charges[terms.iter().position(may_be_negative).unwrap_or(0)];
        if has_tight_bounds(domain, charges) || interval(&verb.cost, &bounds).high < 0 {
            faults.push(negative_cost(verb, charge, level));
        } else if !level.unit_costs {
            let message = format!("nothing shows that the cost of `{}` is never negative", verb.name);
            let help = "require that in its precondition; the command refuses a step that lowers the metric, \
                        and a game counts it as free";
            faults.warn(Diagnostic::warning("cost_may_be_negative", charge.span, message, help));
            doubtful.push(index);
        }
    }
    *refunds = (!doubtful.is_empty()).then_some(Refunds { verbs: doubtful });
}

/// The least factor that makes all costs whole, unless it makes one too large.
fn exact(charges: &Charges, units: &Units, bounds: &[Interval]) -> Option<(i64, Terms)> {
    let scale = charges.iter().flatten().try_fold(1, |scale, charge| lcm(scale, charge.exact_scale(units)?));
    let scale = scale.filter(|scale| *scale <= LARGEST_SCALE)?;
    let term = |charge: &Charge| Some(charge.term(units.scaled(&charge.amount).ok()?.at(scale)?));
    let terms: Terms =
        charges.iter().map(|charges| charges.iter().map(term).collect()).collect::<Option<_>>()?;
    let fits = |terms: &Vec<Number>| {
        let Interval { low, high } = interval(&combine(Arithmetic::Add, terms.clone()), bounds);
        (if ranges::is_infinite(high) { low } else { high }) <= u32::MAX.into()
    };
    (scale == 1 || terms.iter().all(fits)).then_some((scale, terms))
}

/// Warns of the rounding, unless steps are only counted.
fn rounded(
    charges: &Charges,
    units: &Units,
    bounds: &[Interval],
    counts_steps: bool,
    faults: &mut Faults,
) -> Option<(i64, Terms)> {
    let rounder = Rounder::new(units, bounds);
    let mut amount = |charge: &Charge| {
        rounder.fixed_point(&charge.amount).or_else(|| {
            let message = "this cost has no exact unit, and its parts vary too widely to round it finely";
            faults.fail(charge.span, message, "bound its fluents with preconditions, or write fewer digits")
        })
    };
    let amounts: Vec<Vec<_>> =
        charges.iter().map(|charges| charges.iter().map(&mut amount).collect()).collect::<Option<_>>()?;
    let scale = rounder.scale(&amounts);
    let unit = 1.0 / scale as f64;
    let finest =
        charges.iter().flatten().max_by_key(|charge| charge.exact_scale(units).unwrap_or(i64::MAX))?;
    if !counts_steps {
        let message = format!("costs have no exact unit that fits, so they are rounded to {unit}");
        faults.warn(Diagnostic::warning(
            "rounded_costs",
            finest.span,
            message,
            "for exact costs, write fewer digits",
        ));
    }
    let term = |(charge, amount): (&Charge, _)| charge.term(rounder.count(amount, unit));
    let terms =
        charges.iter().zip(amounts).map(|(charges, amounts)| charges.iter().zip(amounts).map(term).collect());
    Some((scale, terms.collect()))
}

/// The bounds of a cost are values that it has, if it has at most one `when` and reads at most one entry of a table.
fn has_tight_bounds(domain: &Domain, charges: &[Charge]) -> bool {
    let atoms: Vec<_> = charges.iter().flat_map(|charge| Mentions::of_number(&charge.amount).atoms).collect();
    let conditional = charges.iter().filter(|charge| !charge.conditions.is_empty()).count();
    conditional <= 1 && atoms.len() <= 1 && atoms.iter().all(|atom| domain.facts[atom.fact.index()].fixed)
}

fn negative_cost(verb: &Verb, charge: &Charge, level: &Level) -> Diagnostic {
    let message = format!("negative costs are not supported, and `{}` may lower the metric", verb.name);
    let error = Diagnostic::error(charge.span, message, "let every action add zero or more to the metric");
    let reads = Mentions::of_number(&charge.amount).atoms;
    let cause = level.init.iter().find(|entry| {
        matches!(entry.value, Value::Integer(..0)) && reads.iter().any(|atom| atom.fact == entry.fact)
    });
    match cause {
        Some(entry) => error.also(entry.span, "this value is negative"),
        None => error,
    }
}
