//! Fits a PDDL domain to its problems: exact, unbounded and partial fluents become the model's integers.
//!
//! | Pass | Does |
//! |---|---|
//! | `undefined` | Makes "this function has a value" a condition, where `:init` leaves gaps |
//! | `scale` | Multiplies fractions until they are whole |
//! | `costs` | Turns what an action adds to the metric into its cost, and drops what nothing reads |
//! | `ranges` | Finds bounds that no action can cross |
//! | `overflow` | Says what may happen beyond a bound that had to be made up |

mod costs;
mod linear;
mod overflow;
mod ranges;
mod scale;
mod undefined;
mod walk;

pub use overflow::Overflow;
pub(super) use walk::atoms;

use super::Problem;
use super::faults::Faults;
use super::metric::Metric;
use crate::model::{Atom, Domain, FactId, Level, Origin, Span};
use crate::report::Report;

/// Which states the ranges of fluents must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranges {
    /// Those that plans reach from the problem's start. Fluents that nothing reads keep their values.
    Tight,
    /// Also those that a game sets: any `i32`, and a negative one only where the files give one.
    Roomy,
}

/// A level, with the domain as that level needs it.
#[derive(Clone, Debug)]
pub struct Task {
    /// Its declarations are the same for all levels that were fitted together. Costs and ranges may differ.
    pub domain: Domain,
    /// The level.
    pub level: Level,
    /// Absent if no action can take a fluent out of its range.
    pub overflow: Option<Overflow>,
}

/// What [`fit`] makes.
#[derive(Clone, Debug)]
pub struct Fitted {
    /// The domain for levels that are made in play.
    pub domain: Domain,
    /// One for each problem.
    pub tasks: Vec<Task>,
}

/// Fits a domain to problems that were read against it. Returns `None` after adding errors to `report`.
pub fn fit(
    domain: &Domain,
    mut problems: Vec<Problem>,
    ranges: Ranges,
    report: &mut Report,
) -> Option<Fitted> {
    let mut domain = domain.clone();
    if domain.origin == Origin::Rust {
        let task = |Problem { level, metric, .. }| {
            let level = Level { unit_costs: Option::is_some(&metric), ..level };
            Task { domain: domain.clone(), level, overflow: None }
        };
        return Some(Fitted { tasks: problems.into_iter().map(task).collect(), domain });
    }
    let faults = &mut Faults::new(report);
    super::lent::adopt(&mut domain, &problems, faults)?;
    domain
        .facts
        .iter_mut()
        .flat_map(|fact| &mut fact.derived)
        .for_each(|derivation| derivation.readable = ranges == Ranges::Roomy);
    let total_cost = FactId::new(domain.facts.len() - 1);
    let prices = Metric::of(Atom { fact: total_cost, arguments: Vec::new(), span: Span::default() });
    for problem in &mut problems {
        problem.level.unit_costs = problem.metric.as_ref().is_none_or(Metric::counts_steps);
    }
    // Where steps are counted, a price must still have a value.
    let usual = if domain.origin == Origin::PddlWithCosts { prices } else { Metric::steps() };
    let metric_of = |problem: &Problem| problem.metric.clone().filter(|metric| !metric.counts_steps());
    let metrics: Vec<_> =
        problems.iter().map(|problem| metric_of(problem).unwrap_or(usual.clone())).collect();

    undefined::guard(&mut domain, &mut problems, &metrics, total_cost, faults);
    scale::make_whole(&mut domain, &mut problems, faults)?;
    let goals = problems.iter().filter_map(|problem| problem.level.goal.as_ref());
    let is_read = walk::reads(&domain, goals).atoms.iter().any(|atom| atom.fact == total_cost);
    let hides_total_cost = !is_read && domain.facts.len() - 1 == total_cost.index();
    let starts = ranges::Starts::of(&domain, &problems);
    let mut task = |level: Level, metric: &Metric| {
        let mut task = Task { domain: domain.clone(), level, overflow: None };
        let charges = costs::charge(&mut task, metric, faults)?;
        costs::drop_unread(&mut task, metric, total_cost, ranges);
        costs::check(&task, &charges, &starts, faults);
        ranges::infer(&mut task, &starts, ranges);
        if hides_total_cost {
            task.domain.facts.pop();
            task.level.init.retain(|entry| entry.fact != total_cost);
        }
        faults.unless_any(task)
    };
    let mut tasks = Vec::new();
    for (problem, metric) in problems.into_iter().zip(&metrics) {
        tasks.push(task(problem.level, metric)?);
    }
    let mut domain = match (ranges, tasks.first()) {
        (Ranges::Tight, Some(first)) => first.domain.clone(),
        _ => {
            let names_no_object =
                |metric: &&Metric| metric.fluents.iter().all(|(atom, _)| atom.arguments.is_empty());
            task(Level::default(), metrics.first().filter(names_no_object).unwrap_or(&usual))?.domain
        }
    };
    for (shared, own) in tasks.iter().flat_map(|task| task.domain.facts.iter().enumerate()) {
        domain.facts[shared].unbounded |= own.unbounded;
    }
    Some(Fitted { domain, tasks })
}
