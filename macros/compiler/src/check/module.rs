//! Runs the checks of a `domain!`.

use super::providers::Providers;
use super::walk;
use super::{clock, effects, grounded, lint, pools, preconditions, tasks};
use crate::model::{Domain, Mentions, Range, Span, TypeId};
use crate::report::{Diagnostic, Report, Severity};
use crate::syntax::Module;
use bitplan_tables::Tables;

/// The errors that show without grounding. The model may lack parts that had errors of their own.
pub fn module(module: &Module, report: &mut Report) {
    let domain = &module.domain;
    pools::errors(domain, report);
    clock::errors(domain, report);
    for verb in &domain.verbs {
        effects::on_fixed_facts(domain, verb, report);
        effects::assigned_twice(domain, verb, report);
        preconditions::contradictions(domain, &format!("`{}`", verb.name), &verb.pre, report);
    }
    tasks::endless(domain, report);
    for goal in &domain.goals {
        let errors = report.diagnostics.len();
        preconditions::contradictions(domain, &format!("`{}`", goal.name), &goal.want, report);
        for (clause, condition) in [("when", &goal.trigger), ("while", &goal.invariant)] {
            if let Some(condition) = condition {
                let owner = format!("the `{clause}:` of `{}`", goal.name);
                preconditions::contradictions(domain, &owner, condition, report);
            }
        }
        if errors != report.diagnostics.len() || !module.providers_are_known || !has_all_levels(module) {
            continue;
        }
        if let Some(need) = Providers::new(domain, &module.levels).missing(goal, &goal.want, true) {
            report.diagnostics.extend(impossible_goal(
                module,
                &goal.name.text,
                need.atom.fact.index(),
                need.span,
            ));
        }
    }
    if module.providers_are_known {
        report.diagnostics.extend(module.levels.iter().filter_map(|level| super::level(domain, level).err()));
    }
}

/// The warnings, for a domain without errors, given the tables of each of its levels.
pub fn compiled(module: &Module, levels: &[Tables<'_>], report: &mut Report) {
    let mut warnings = unread_facts(&module.domain);
    let levels = if has_all_levels(module) && !awaits_a_map(module) { levels } else { &[] };
    warnings.extend(grounded::warnings(module, levels));
    warnings.extend(tasks::warnings(&module.domain, levels));
    for mut warning in warnings {
        let Severity::Warning(lint) = warning.severity else { continue };
        let mut places = warning.related.iter().map(|(span, _)| *span).chain([warning.span]);
        if !places.any(|span| allows(module, lint, span)) {
            warning.help += &format!("; `#[allow({lint})]` silences this");
            report.push(warning);
        }
    }
}

/// A domain with open types and no level gets its levels from build.rs or in play.
fn has_all_levels(module: &Module) -> bool {
    let domain = &module.domain;
    let is_complete = |ty: usize| domain.types[ty].closed || domain.is_pool(TypeId::new(ty));
    !module.levels.is_empty() && (module.declares_levels || (0..domain.types.len()).all(is_complete))
}

/// Without a level, a `fixed` relation that nothing fills shows that the real levels come from elsewhere.
fn awaits_a_map(module: &Module) -> bool {
    let Domain { facts, init, .. } = &module.domain;
    let is_filled = |index| init.iter().any(|entry| entry.fact.index() == index);
    let mut relations = facts
        .iter()
        .enumerate()
        .filter(|(_, fact)| fact.fixed && fact.derived.is_none() && !fact.parameters.is_empty());
    !module.declares_levels && relations.any(|(index, fact)| fact.range == Range::Bool && !is_filled(index))
}

fn allows(module: &Module, lint: &str, span: Span) -> bool {
    module
        .allowed
        .iter()
        .any(|(allowed, item)| *allowed == lint && (item.start..item.end).contains(&span.start))
}

fn impossible_goal(module: &Module, goal: &str, fact: usize, span: Span) -> Option<Diagnostic> {
    let fact = &module.domain.facts[fact];
    let needed = match (fact.range, fact.parameters.is_empty()) {
        (Range::Bool, true) => "",
        (Range::Bool, false) => "this instance of ",
        _ => "this value of ",
    };
    let message =
        format!("the goal `{goal}` needs {needed}`{}`, which no verb, level or sensor provides", fact.name);
    let fixes = if fact.fixed { "set it in an `init:`" } else { "set it in an `effect:` or an `init:`" };
    let help = format!(
        "{fixes}, or declare it `sensed`; if a level from elsewhere sets it, write `#[allow({})]`",
        lint::IMPOSSIBLE_GOAL
    );
    (!allows(module, lint::IMPOSSIBLE_GOAL, span)).then(|| Diagnostic::error(span, message, help))
}

fn unread_facts(domain: &Domain) -> Vec<Diagnostic> {
    let mut reads = Mentions::default();
    for verb in &domain.verbs {
        reads.condition(&verb.pre);
        walk::reads(&verb.effects, &mut reads);
        verb.claims.iter().for_each(|claim| reads.terms(claim.terms()));
        verb.utility.iter().chain(&verb.takes).chain([&verb.cost]).for_each(|number| reads.number(number));
    }
    for goal in &domain.goals {
        goal.trigger
            .iter()
            .chain(&goal.invariant)
            .chain([&goal.want])
            .for_each(|condition| reads.condition(condition));
        goal.utility
            .iter()
            .chain(&goal.deadline)
            .chain(&goal.objective)
            .for_each(|number| reads.number(number));
    }
    domain.methods().for_each(|method| method.mention(&mut reads));
    domain.facts.iter().flat_map(|fact| &fact.derived).for_each(|derivation| reads.formula(&derivation.body));
    // Without a declared goal, goals are built elsewhere, and may want whatever a verb changes.
    for verb in domain.verbs.iter().filter(|_| domain.goals.is_empty()) {
        walk::changes(&verb.effects, &mut |atom, _| reads.atoms.push(atom));
    }
    let mut is_read = vec![false; domain.facts.len()];
    reads.atoms.iter().for_each(|atom| is_read[atom.fact.index()] = true);
    if let Some(clock) = domain.clock {
        is_read[clock.index()] |= domain.verbs.iter().any(|verb| verb.takes.is_some())
            || domain.goals.iter().any(|goal| goal.deadline.is_some());
    }
    let declared = domain.declared_facts().iter().zip(is_read);
    let unread = declared.filter(|(fact, is_read)| !is_read && !fact.claims && fact.derived.is_none());
    unread
        .map(|(fact, _)| {
            let message = format!("no verb or goal reads `{}`", fact.name);
            Diagnostic::warning(
                lint::UNREAD_FACT,
                fact.name.span,
                message,
                "use it in a condition, or remove it",
            )
        })
        .collect()
}
