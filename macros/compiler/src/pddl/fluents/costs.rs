//! An action costs what it adds to the metric.

use super::linear::{Floor, interval};
use super::ranges::{self, Starts};
use super::scale::LARGEST_SCALE;
use super::{Ranges, Task, walk};
use crate::model::{
    Arithmetic, Atom, Condition, Effect, FactId, Mentions, Number, Scale, Span, Term, Update, Value,
};
use crate::pddl::faults::Faults;
use crate::pddl::metric::Metric;
use crate::pddl::number::combine;
use crate::pddl::ratio::{Ratio, lcm};
use crate::report::Diagnostic;

/// For each verb, the terms of its cost with the effects that they come from.
pub type Charges = Vec<Vec<(Span, Number)>>;

/// Sets the verbs' costs.
pub fn charge(
    Task { domain, level, .. }: &mut Task,
    metric: &Metric,
    faults: &mut Faults,
) -> Option<Charges> {
    let unit = |atom: &Atom| Ratio::whole(domain.facts[atom.fact.index()].scale.0.into());
    let weights =
        metric.fluents.iter().map(|(atom, weight)| weight.over(unit(atom))).chain([Some(metric.time)]);
    let Some((scale, weights)) = weights.collect::<Option<Vec<_>>>().and_then(|weights| whole(&weights))
    else {
        let message = "the fractional weights of the metric cannot be scaled to whole numbers exactly";
        return faults.fail(level.name.span, message, "round them to fewer digits");
    };
    domain.cost_scale = if level.unit_costs { Scale::ONE } else { Scale(scale as u32) };
    let mut charges = Charges::new();
    for verb in &mut domain.verbs {
        let mut terms = vec![(verb.name.span, Number::Integer(weights[metric.fluents.len()]))];
        for write in walk::writes(&verb.effects) {
            for ((fluent, _), weight) in metric.fluents.iter().zip(&weights) {
                terms.extend(term(&write, fluent, *weight).map(|term| (write.target.span, term)));
            }
        }
        verb.cost = combine(Arithmetic::Add, terms.iter().map(|(_, term)| term.clone()).collect());
        charges.push(terms);
    }
    Some(charges)
}

/// The least factor that makes all the weights whole, and the results.
fn whole(weights: &[Ratio]) -> Option<(i64, Vec<i64>)> {
    let scale = weights
        .iter()
        .map(|weight| weight.denominator)
        .try_fold(1, lcm)
        .filter(|scale| *scale <= LARGEST_SCALE)?;
    let weights = weights.iter().map(|weight| Some(weight.times(Ratio::whole(scale))?.numerator));
    Some((scale, weights.collect::<Option<_>>()?))
}

/// What a write adds to the metric through one of its fluents.
fn term(write: &walk::Write, fluent: &Atom, weight: i64) -> Option<Number> {
    if write.target.fact != fluent.fact {
        return None;
    }
    let mut conditions: Vec<_> = write.conditions.iter().copied().cloned().collect();
    for (written, wanted) in write.target.arguments.iter().zip(&fluent.arguments).filter(|(a, b)| a != b) {
        if let Term::Object(_) = written {
            return None;
        }
        conditions.push(Condition::Same(written.clone(), wanted.clone(), fluent.span));
    }
    let mut term = match (write.update, weight) {
        (Update::Decrease, ..0) => {
            Number::binary(Arithmetic::Multiply, Number::Integer(-weight), write.value.clone())
        }
        _ => Number::binary(Arithmetic::Multiply, Number::Integer(weight), write.change()),
    };
    if !conditions.is_empty() {
        term = term.only_if(Condition::And(conditions));
    }
    Some(if write.variables.is_empty() { term } else { Number::Sum(write.variables.clone(), Box::new(term)) })
}

/// Takes out of the state the fluents on which no condition or cost depends.
pub fn drop_unread(
    Task { domain, level, .. }: &mut Task,
    metric: &Metric,
    total_cost: FactId,
    ranges: Ranges,
) {
    // A game may read any fluent but a tally of costs.
    let mut needed = vec![ranges == Ranges::Roomy; domain.facts.len()];
    metric
        .fluents
        .iter()
        .map(|(atom, _)| atom.fact)
        .chain([total_cost])
        .for_each(|fact| needed[fact.index()] = false);
    let mut reads = walk::tests(domain, level.goal.iter());
    domain.verbs.iter().for_each(|verb| reads.number(&verb.cost));
    let mut writes: Vec<_> = domain.verbs.iter().flat_map(|verb| walk::writes(&verb.effects)).collect();
    loop {
        reads.atoms.drain(..).for_each(|atom| needed[atom.fact.index()] = true);
        writes
            .extract_if(.., |write| needed[write.target.fact.index()])
            .for_each(|write| reads.number(write.value));
        if reads.atoms.is_empty() {
            break;
        }
    }
    for verb in &mut domain.verbs {
        walk::retain_effects(&mut verb.effects, &mut |effect| match effect {
            Effect::Update(target, ..) if !needed[target.fact.index()] => {
                domain.facts[target.fact.index()].fixed = true;
                false
            }
            _ => true,
        });
    }
}

/// Refuses a cost that may be negative, or that is too large.
pub fn check(Task { domain, level, .. }: &Task, charges: &Charges, starts: &Starts, faults: &mut Faults) {
    let bounds = ranges::bounds(domain, &starts.exact);
    for (verb, terms) in domain.verbs.iter().zip(charges) {
        let is_known = |number: &Number| {
            Mentions::of_number(number).atoms.iter().all(|atom| starts.is_stated(atom.fact))
        };
        let is_negative =
            |number: &Number| is_known(number) && Floor::new(number, &[&verb.pre]).value(&bounds) < 0;
        if is_negative(&verb.cost) {
            let (span, term) = terms.iter().find(|(_, term)| is_negative(term)).unwrap_or(&terms[0]);
            let message =
                format!("negative costs are not supported, and `{}` may lower the metric", verb.name);
            let error = Diagnostic::error(*span, message, "let every action add zero or more to the metric");
            let reads = Mentions::of_number(term).atoms;
            let cause = level.init.iter().find(|entry| {
                matches!(entry.value, Value::Integer(..0)) && reads.iter().any(|atom| atom.fact == entry.fact)
            });
            faults.push(
                cause
                    .into_iter()
                    .fold(error, |error, entry| error.also(entry.span, "this value is negative")),
            );
        }
        let cost = interval(&verb.cost, &bounds);
        // Scaling must not bring about a clamp that the file's own numbers would escape.
        let tested = if domain.cost_scale == Scale::ONE || ranges::is_infinite(cost.high) {
            cost.low
        } else {
            cost.high
        };
        if tested > u32::MAX.into() {
            let most = domain.cost_scale.undo(u32::MAX.into());
            let message = format!("the cost of `{}` is too large: a step costs at most {most}", verb.name);
            faults.error(terms[terms.len() - 1].0, message, "scale the costs down, or round their fractions");
        }
    }
}
