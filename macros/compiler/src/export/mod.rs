//! Writes a `domain!`, one level and one goal as PDDL for other planners.
//!
//! A fact that holds a value becomes a predicate with that value as its last argument. Numbers become
//! fluents, or else objects with a table for each sum or comparison. Hooks take their defaults.

mod fluents;
mod formulas;
mod lower;
mod names;
mod numbers;
mod text;
mod verbs;
mod writes;

use crate::model::{Domain, Goal, Level, ObjectId, Origin, Span};
use crate::report::Diagnostic;
use bitplan_tables::replay::{Defaults, Replay};
use names::Names;
use std::cell::Cell;
use std::collections::BTreeSet;

/// The texts of `domain.pddl` and `problem.pddl`.
#[derive(Clone, Debug)]
pub struct Files {
    /// The domain, which may hold tables that suit only this problem.
    pub domain: String,
    /// The problem.
    pub problem: String,
}

/// How whole numbers are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbers {
    /// As objects and tables, for classical planners.
    Tables,
    /// As numeric fluents.
    Fluents,
}

/// Exports `goal`, with one of `arguments` for each of its parameters.
///
/// # Errors
/// One for each thing that PDDL cannot express.
pub fn pddl(
    domain: &Domain,
    level: &Level,
    goal: &Goal,
    arguments: &[ObjectId],
    style: Numbers,
) -> Result<Files, Vec<Diagnostic>> {
    let whole = |what: &str, help: &str| {
        vec![Diagnostic::error(domain.name.span, format!("the export cannot express {what}"), help)]
    };
    if domain.origin != Origin::Rust {
        return Err(whole("a domain that is PDDL already", "give other planners the files as they are"));
    }
    if goal.script.is_some() {
        return Err(whole("a goal with `do:`", "export a goal that has `want:` alone"));
    }
    if goal.objective.is_some() {
        let message = format!("the export cannot express the `most:` or `least:` of `{}`", goal.name);
        return Err(vec![Diagnostic::error(goal.name.span, message, "export a goal that has `want:` alone")]);
    }
    if let Some(clock) = domain.clock {
        let name = &domain.facts[clock.index()].name;
        let help = "make it a `var` that verbs add to, and remove `takes:` and `by:`";
        return Err(vec![Diagnostic::error(
            name.span,
            format!("the export cannot express the clock `{name}`"),
            help,
        )]);
    }
    if let Some(verb) = domain.verbs.iter().find(|verb| verb.crew > 0) {
        let message = format!("the export cannot express the `crew:` of `{}`", verb.name);
        return Err(vec![Diagnostic::error(
            verb.name.span,
            message,
            "remove that clause, to plan for one who works alone",
        )]);
    }
    if let Some(pool) = domain.pools.first() {
        let name = &domain.types[pool.ty.index()].name;
        let help = format!("write `type {name};`, and list the objects in a level");
        return Err(vec![Diagnostic::error(
            name.span,
            format!("the export cannot express the pool `{name}`"),
            help,
        )]);
    }
    // A search reads `while:` in its start state alone, so one that holds there asks nothing of a plan.
    let replay = Replay::new(domain, level);
    if let Some(fault) = replay.false_invariant(&replay.start(), goal, arguments, &mut Defaults(domain)) {
        let message =
            format!("the export cannot express a goal whose `while:` does not hold at the start: {fault}");
        return Err(vec![Diagnostic::error(fault.span, message, "make it true in the level's `init:`")]);
    }
    let too_long =
        || whole(&format!("sums and derived numbers of over {MOST_ROWS} terms"), "export a smaller level");
    let (domain, goal) = &lower::lower(&without_objectives(domain), level, goal).ok_or_else(too_long)?;
    let mut exporter = Exporter {
        domain,
        level,
        style,
        names_level_objects: false.into(),
        names: Names::new(domain, level),
        members: level.members(domain),
        numbers: BTreeSet::new(),
        case_conditions: 0,
        predicates: Vec::new(),
        functions: Vec::new(),
        init: Vec::new(),
        errors: Vec::new(),
    };
    exporter.facts();
    let mut actions: Vec<String> =
        (0..domain.facts.len()).filter_map(|fact| exporter.derived(fact)).collect();
    actions.extend((0..domain.verbs.len()).map(|verb| exporter.action(verb)));
    let goal = exporter.goal(goal, arguments);
    let files = Files { domain: exporter.domain_text(&actions), problem: exporter.problem_text(&goal) };
    if exporter.errors.is_empty() { Ok(files) } else { Err(exporter.errors) }
}

/// Only one goal is exported, and that has no use for the hidden bar of the others.
fn without_objectives(domain: &Domain) -> Domain {
    let mut domain = domain.clone();
    if let Some(bar) = domain.bar.take() {
        domain.facts.truncate(bar.index());
        domain.init.retain(|entry| entry.fact != bar);
    }
    domain
}

/// After an error, what the methods return is not used.
struct Exporter<'a> {
    domain: &'a Domain,
    level: &'a Level,
    style: Numbers,
    /// A sum that was written out names objects of the level, which the domain must then declare.
    names_level_objects: Cell<bool>,
    names: Names,
    members: Vec<Vec<ObjectId>>,
    /// The numbers that need an object.
    numbers: BTreeSet<i64>,
    /// How many conditions the cases of numbers have taken.
    case_conditions: usize,
    predicates: Vec<String>,
    functions: Vec<String>,
    init: Vec<String>,
    errors: Vec<Diagnostic>,
}

impl Exporter<'_> {
    fn refuse(&mut self, span: Span, what: &str, help: &str) {
        let error = Diagnostic::error(span, format!("the export cannot express {what}"), help);
        if !self.errors.contains(&error) {
            self.errors.push(error);
        }
    }
}

/// `(head part ..)`
fn form<'a>(head: &str, parts: impl IntoIterator<Item = &'a String>) -> String {
    parts.into_iter().fold(format!("({head}"), |text, part| text + " " + part) + ")"
}

fn and(parts: &[String]) -> String {
    match parts.iter().filter(|part| *part != "(and)").collect::<Vec<_>>().as_slice() {
        [only] => (*only).clone(),
        parts => form("and", parts.iter().copied()),
    }
}

/// Every way to pick one from each list, unless there are too many to write.
fn product<T: Clone>(choices: &[Vec<T>]) -> Option<Vec<Vec<T>>> {
    let count = choices.iter().fold(1usize, |count, choice| count.saturating_mul(choice.len()));
    let extend = |rows: Vec<Vec<T>>, choice: &Vec<T>| {
        rows.iter()
            .flat_map(|row| choice.iter().map(|item| [row.as_slice(), std::slice::from_ref(item)].concat()))
            .collect()
    };
    match count {
        0 => Some(Vec::new()),
        1..=MOST_ROWS => Some(choices.iter().fold(vec![Vec::new()], extend)),
        _ => None,
    }
}

const MOST_ROWS: usize = 250_000;
