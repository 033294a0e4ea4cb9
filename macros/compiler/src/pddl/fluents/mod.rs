//! Fits a PDDL domain to its problems: exact, unbounded and partial fluents become the model's integers.
//!
//! | Pass | Does |
//! |---|---|
//! | `undefined` | Makes "this function has a value" a condition, where `:init` leaves gaps |
//! | `unread` | Drops what nothing reads, but for effects that `clashes` finds may disagree |
//! | `units`, `scale` | Multiply fractions until they are whole |
//! | `costs` | Turns what an action adds to the metric into its cost, by `rounding` if need be |
//! | `ranges` | Finds bounds that no action can cross |
//! | `overflow`, `refunds` | Say what may happen beyond a made-up bound, and where a cost may be negative |

mod clashes;
mod costs;
mod linear;
mod overflow;
mod ranges;
mod refunds;
mod rounding;
mod scale;
mod undefined;
mod units;
mod unread;
mod walk;

pub use overflow::Overflow;
pub use refunds::Refunds;
pub(super) use walk::atoms;

use super::Problem;
use super::faults::Faults;
use super::metric::Metric;
use crate::model::{Atom, Domain, FactId, Level, Origin, Range, Span};
use crate::report::Report;
use std::collections::BTreeSet;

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
    /// Absent if no cost can be negative.
    pub refunds: Option<Refunds>,
}

impl Task {
    fn new(domain: &Domain, problem: Problem) -> Self {
        let mut domain = domain.clone();
        domain.unordered = domain.unordered.max(problem.unordered);
        Self { domain, level: problem.level, overflow: None, refunds: None }
    }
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
    let faults = &mut Faults::new(report);
    if domain.origin == Origin::Rust {
        return fit_to_rust(domain, problems, ranges, faults);
    }
    let mut domain = domain.clone();
    super::lent::adopt(&mut domain, &problems, faults)?;
    for derivation in domain.facts.iter_mut().flat_map(|fact| &mut fact.derived) {
        derivation.readable = ranges == Ranges::Roomy;
    }
    if ranges == Ranges::Roomy {
        rename_namesakes(&mut domain);
    }
    for problem in &mut problems {
        problem.level.unit_costs = problem.metric.as_ref().is_none_or(Metric::counts_steps);
    }
    let total_cost = FactId::new(domain.facts.len() - 1);
    let metrics = metrics(&domain, &problems, ranges, total_cost);
    let goals = problems.iter().filter_map(|problem| problem.level.goal.as_ref());
    let is_tested = walk::marks(&domain, &walk::tests(&domain, goals));

    clashes::warn(&domain, faults);
    undefined::guard(&mut domain, &mut problems, &metrics, total_cost, faults);
    let mut charges: Vec<_> = metrics.iter().map(|metric| costs::charges(&domain, metric)).collect();
    // A game may read any fluent but a tally of costs.
    let mut needed = vec![ranges == Ranges::Roomy; domain.facts.len()];
    let tallies = metrics.iter().flat_map(|metric| &metric.fluents).map(|(atom, _)| atom.fact);
    tallies.chain([total_cost]).for_each(|fact| needed[fact.index()] = false);
    let amounts = charges.iter().flatten().flatten().map(|charge| &charge.amount);
    let stays = unread::drop(&mut domain, &problems, amounts, needed);
    let hides_total_cost = !stays[total_cost.index()] && domain.facts.len() - 1 == total_cost.index();
    let (units, too_fine) = scale::make_whole(&mut domain, &mut problems, &is_tested, faults)?;
    charges.iter_mut().flatten().flatten().for_each(|charge| charge.scale_conditions(&units, faults));

    let starts = ranges::Starts::of(&domain, &problems);
    let mut task = |problem: Problem, charges: &costs::Charges| {
        let mut task = Task::new(&domain, problem);
        costs::price(&mut task, charges, &units, &starts, faults);
        let mut excesses = ranges::infer(&mut task, &starts, ranges);
        excesses.extend_from_slice(&too_fine);
        task.overflow = (!excesses.is_empty()).then_some(Overflow { excesses });
        if hides_total_cost {
            task.domain.facts.pop();
            task.level.init.retain(|entry| entry.fact != total_cost);
        }
        faults.unless_any(task)
    };
    let mut tasks = Vec::new();
    for (problem, charges) in problems.into_iter().zip(&charges) {
        tasks.push(task(problem, charges)?);
    }
    let mut domain = match (ranges, tasks.first()) {
        (Ranges::Tight, Some(first)) => first.domain.clone(),
        _ => task(Problem::default(), charges.last()?)?.domain,
    };
    for own in tasks.iter().map(|task| &task.domain) {
        domain.unordered = domain.unordered.max(own.unordered);
        domain.facts.iter_mut().zip(&own.facts).for_each(|(shared, own)| shared.unbounded |= own.unbounded);
    }
    Some(Fitted { domain, tasks })
}

fn fit_to_rust(
    domain: &Domain,
    problems: Vec<Problem>,
    ranges: Ranges,
    faults: &mut Faults,
) -> Option<Fitted> {
    let mut tasks = Vec::new();
    for mut problem in problems {
        // The macro has written the domain's code, in which a search that fails is a proof.
        if ranges == Ranges::Roomy && problem.unordered != Span::default() {
            let message = "a level of a `domain!` must order its tasks";
            faults.error(problem.unordered, message, "write `:ordered-subtasks`");
        }
        problem.level.unit_costs = problem.metric.is_some();
        tasks.push(Task::new(domain, problem));
    }
    faults.unless_any(Fitted { domain: domain.clone(), tasks })
}

/// What gives the costs in each problem, and last in levels that are made in play, if there can be any.
fn metrics(domain: &Domain, problems: &[Problem], ranges: Ranges, total_cost: FactId) -> Vec<Metric> {
    // Where steps are counted, a price must still have a value.
    let usual = match domain.origin {
        Origin::PddlWithCosts => {
            Metric::of(Atom { fact: total_cost, arguments: Vec::new(), span: Span::default() })
        }
        _ => Metric::steps(),
    };
    let own = |problem: &Problem| problem.metric.clone().filter(|metric| !metric.counts_steps());
    let mut metrics: Vec<_> = problems.iter().map(|problem| own(problem).unwrap_or(usual.clone())).collect();
    let names_no_object = |metric: &&Metric| metric.fluents.iter().all(|(atom, _)| atom.arguments.is_empty());
    if ranges == Ranges::Roomy || problems.is_empty() {
        metrics.push(metrics.first().filter(names_no_object).unwrap_or(&usual).clone());
    }
    metrics
}

/// A game and its saves know a fact by its name alone, so a function gives way to a predicate.
fn rename_namesakes(domain: &mut Domain) {
    let mut taken: BTreeSet<String> = domain
        .facts
        .iter()
        .filter(|fact| fact.range == Range::Bool)
        .map(|fact| fact.name.text.clone())
        .collect();
    for function in domain.facts.iter_mut().filter(|fact| fact.range != Range::Bool) {
        while !taken.insert(function.name.text.clone()) {
            function.name.text += "-value";
        }
    }
}
