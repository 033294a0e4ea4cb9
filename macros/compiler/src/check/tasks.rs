//! Tasks that can never end or that nothing uses, and methods that can never be chosen.

use super::{lint, preconditions, walk};
use crate::model::{Condition, Domain, Method, Number, Subtask, encode};
use crate::report::{Diagnostic, Report};
use bitplan_tables::{MethodId, OwnedLists, Tables, TaskId};
use std::collections::BTreeSet;

/// How many earlier methods each method is compared with.
const MOST_COMPARED: usize = 64;

fn calls(method: &Method) -> impl Iterator<Item = usize> {
    method.steps.iter().filter_map(Subtask::task)
}

/// Reports each cycle of tasks that has no way out. Tasks that merely call into one go without an error.
pub(super) fn endless(domain: &Domain, report: &mut Report) {
    let mut graph = OwnedLists::default();
    for task in &domain.tasks {
        graph.push_all(task.methods.iter().flat_map(calls).map(|callee| callee as u32));
    }
    let mut ends = vec![false; domain.tasks.len()];
    for component in crate::graph::components(&graph).iter() {
        let mut open: Vec<usize> = component.iter().map(|task| *task as usize).collect();
        // A task with no method has its own error.
        let can_end = |task: usize, ends: &[bool]| {
            let methods = &domain.tasks[task].methods;
            methods.is_empty() || methods.iter().any(|method| calls(method).all(|callee| ends[callee]))
        };
        let mut count = usize::MAX;
        while open.len() < std::mem::replace(&mut count, open.len()) {
            open.retain(|task| {
                ends[*task] = can_end(*task, &ends);
                !ends[*task]
            });
        }
        if let Some(task) = open.first().map(|task| &domain.tasks[*task]) {
            let message =
                format!("the task `{}` can never end, since each of its methods recurses", task.name);
            let help = "add a method that stops, as in `method done { pre: ..; }`";
            let mut steps = task.methods.iter().flat_map(|method| &method.steps);
            let again = steps.find(|step| step.task().is_some_and(|callee| !ends[callee]));
            let error = Diagnostic::error(task.name.span, message, help);
            report.push(
                again.into_iter().fold(error, |error, step| error.also(step.span(), "this never returns")),
            );
        }
        open.into_iter().for_each(|task| ends[task] = true);
    }
}

/// `levels` are all that the domain has, or else empty.
pub(super) fn warnings(domain: &Domain, levels: &[Tables<'_>]) -> Vec<Diagnostic> {
    let (uses, ground) = (uses(domain), ground_methods(domain, levels));
    let mut warnings = Vec::new();
    for (index, task) in domain.tasks.iter().enumerate() {
        if uses[index] == Use::None {
            let message = format!("no goal uses the task `{}`", task.name);
            let help = "name it in a `do:`, or remove it";
            warnings.push(Diagnostic::warning(lint::UNUSED_TASK, task.name.span, message, help));
            continue;
        }
        for (place, method) in task.methods.iter().enumerate() {
            let message = format!("the method `{}` of `{}` can never be chosen", method.name, task.name);
            let warning =
                |help: &str| Diagnostic::warning(lint::UNUSABLE_METHOD, method.name.span, message, help);
            let run = Method::run(&task.methods, place);
            let earlier =
                (0..run.end).take(MOST_COMPARED).filter(|other| comes_first(&task.methods, *other, place));
            let mut earlier = earlier.map(|other| &task.methods[other]);
            warnings.extend((run.len() == 1).then(|| unused_utility(method)).flatten());
            if let Some(error) = contradiction(domain, method) {
                warnings.push(warning(&error.help).also(error.span, error.message));
            } else if let Some(first) = earlier.find(|first| hides(first, method, uses[index])) {
                let help = match (&first.utility, &method.utility) {
                    (Some(_), Some(_)) => "rank it higher, or give the other method a narrower `pre:`",
                    _ => "move it up, or give the earlier method a narrower `pre:`",
                };
                warnings.push(
                    warning(help)
                        .also(first.name.span, "this one comes first, and works whenever that would"),
                );
            } else if !levels.is_empty() && !ground.contains(&(index, place)) {
                let help = "in no level does it start and get through its steps; declare what the game sets as `sensed`";
                warnings.push(warning(help));
            }
        }
    }
    warnings
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Use {
    None,
    /// Nothing comes after it, so no way of doing it is ever taken back.
    Last,
    Followed,
}

fn uses(domain: &Domain) -> Vec<Use> {
    let mut uses = vec![Use::None; domain.tasks.len()];
    let scripts = domain.goals.iter().filter_map(|goal| {
        Some((goal.script.as_ref()?, if parts(&goal.want).is_empty() { Use::Last } else { Use::Followed }))
    });
    let mut open: Vec<_> = scripts.collect();
    while let Some((method, own)) = open.pop() {
        for (place, step) in method.steps.iter().enumerate() {
            let used = if place + 1 == method.steps.len() { own } else { Use::Followed };
            if let Some(task) = step.task().filter(|task| uses[*task] < used) {
                uses[task] = used;
                open.extend(domain.tasks[task].methods.iter().map(|method| (method, used)));
            }
        }
    }
    uses
}

/// The conjuncts of a condition, in a form that can be compared.
fn parts(condition: &Condition) -> BTreeSet<(Vec<u8>, bool)> {
    let mut parts = Vec::new();
    walk::conjuncts(condition, true, &mut parts);
    parts.into_iter().map(|(part, holds)| (encode(part), holds)).collect()
}

/// A method's utility, unless that can change or rules it out.
fn constant_utility(method: &Method) -> Option<f32> {
    match method.utility {
        None => Some(0.0),
        Some(Number::Integer(utility)) => Some(utility as f32),
        Some(Number::Real(utility)) => (utility > f32::NEG_INFINITY).then_some(utility),
        Some(_) => None,
    }
}

/// Whether one method is tried before another in every state.
fn comes_first(methods: &[Method], first: usize, later: usize) -> bool {
    let Some(own) = constant_utility(&methods[first]) else { return false };
    if !Method::run(methods, later).contains(&first) {
        return first < later;
    }
    constant_utility(&methods[later]).is_some_and(|other| own > other || own == other && first < later)
}

/// Whether a utility may be minus infinity or NaN, which is of use without any rival.
fn may_rule_out(utility: &Number) -> bool {
    match utility {
        Number::Hook(_) => true,
        Number::Real(value) => !value.is_finite(),
        Number::Integer(_) | Number::Fact(_) | Number::Of(_) => false,
        Number::Binary(_, a, b) | Number::If(_, a, b) => may_rule_out(a) || may_rule_out(b),
        Number::Sum(_, body) => may_rule_out(body),
    }
}

/// For a method that has no neighbour with a utility.
fn unused_utility(method: &Method) -> Option<Diagnostic> {
    let has_bindings = method.arity > method.head.len();
    method.utility.as_ref().filter(|utility| !has_bindings && !may_rule_out(utility))?;
    let message = format!("the `utility:` of `{}` has nothing to rank", method.name);
    let help = "give the methods next to it a `utility:` too, or remove this one";
    Some(Diagnostic::warning(lint::UNUSED_UTILITY, method.name.span, message, help))
}

/// Whether `first` needs no more than `later`, and either does the same or cannot fail.
fn hides(first: &Method, later: &Method, used: Use) -> bool {
    let types = |method: &Method| method.variables.iter().map(|variable| variable.ty).collect::<Vec<_>>();
    types(later).starts_with(&types(first))
        && first.parameters().all(|id| later.parameters().any(|other| other == id))
        && (first.steps.is_empty() && used == Use::Last || encode(&first.steps) == encode(&later.steps))
        && parts(&first.pre).is_subset(&parts(&later.pre))
}

fn contradiction(domain: &Domain, method: &Method) -> Option<Diagnostic> {
    let mut report = Report::default();
    preconditions::contradictions(domain, "its `pre:`", &method.pre, &mut report);
    for step in &method.steps {
        if let Subtask::Achieve(condition, _) = step {
            preconditions::contradictions(domain, "its `achieve`", condition, &mut report);
        }
    }
    report.diagnostics.into_iter().next()
}

/// The task and the place of each method that some level has.
fn ground_methods(domain: &Domain, levels: &[Tables<'_>]) -> BTreeSet<(usize, usize)> {
    let mut ground = BTreeSet::new();
    let has_scripts = domain.goals.iter().any(|goal| goal.script.is_some());
    for hierarchy in levels.iter().filter(|_| has_scripts).map(|tables| tables.hierarchy()) {
        for task in 0..domain.tasks.len() {
            let methods = hierarchy.rows.of(task as u32).flat_map(|row| hierarchy.methods_of(TaskId(row)));
            ground.extend(methods.map(|method| (task, hierarchy.binding(MethodId(method)).0 as usize)));
        }
    }
    ground
}
