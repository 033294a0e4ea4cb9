//! Warnings that need the tables. Grounding keeps all that might be reached, so what it drops is out of reach.

use super::lint;
use crate::report::Diagnostic;
use crate::syntax::Module;
use bitplan_tables::{FALSE, Tables};

pub(super) fn warnings(module: &Module, levels: &[Tables<'_>]) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let mut runs = vec![false; module.domain.verbs.len()];
    for (level, tables) in module.levels.iter().zip(levels) {
        for (runs, verb) in runs.iter_mut().zip(0..) {
            *runs |= !tables.operators().rows.of(verb).is_empty();
        }
        let goals = tables.goals();
        let has_no_way = |row| {
            goals.invariant(row) == Some(FALSE)
                || goals.script(row).is_some_and(|task| tables.hierarchy().methods_of(task).is_empty())
        };
        for (goal, _) in
            module.domain.goals.iter().zip(0..).filter(|(_, id)| goals.rows.of(*id).all(has_no_way))
        {
            let help = "look for what the `init:` lacks, or declare what the game sets as `sensed`";
            let (span, name) = (goal.name.span, &goal.name);
            warnings.push(if module.declares_levels {
                let message = format!("the goal `{name}` cannot be reached in the level `{}`", level.name);
                Diagnostic::warning(lint::UNREACHABLE_GOAL, span, message, help)
                    .also(level.name.span, "this level")
            } else {
                Diagnostic::warning(
                    lint::UNREACHABLE_GOAL,
                    span,
                    format!("the goal `{name}` cannot be reached"),
                    help,
                )
            });
        }
    }
    for (verb, _) in module.domain.verbs.iter().zip(runs).filter(|(_, runs)| !runs && !levels.is_empty()) {
        let message = format!("the verb `{}` can never run", verb.name);
        let help = "no level meets its `pre:`, or its effects clash or leave a range; declare what the game sets as `sensed`";
        warnings.push(Diagnostic::warning(lint::UNUSABLE_VERB, verb.name.span, message, help));
    }
    warnings
}
