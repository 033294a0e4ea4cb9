//! Effects that cannot be carried out.

use super::walk;
use crate::model::{Atom, Domain, Effect, Span, Update, Verb};
use crate::report::{Diagnostic, Report};
use std::collections::BTreeMap;

pub(super) fn on_fixed_facts(domain: &Domain, verb: &Verb, report: &mut Report) {
    walk::changes(&verb.effects, &mut |atom, _| {
        let fact = &domain.facts[atom.fact.index()];
        if fact.fixed && fact.derived.is_none() {
            let message = format!("`{}` is `fixed`, so no verb can change it", fact.name);
            report.push(Diagnostic::error(atom.span, message, "declare it with `var` instead"));
        }
    });
}

/// For each instance, where it is first written and whether that is with `=`.
type Writes = BTreeMap<Vec<u8>, (Span, bool)>;

pub(super) fn assigned_twice(domain: &Domain, verb: &Verb, report: &mut Report) {
    block(domain, &verb.effects, &mut Writes::new(), report);
}

/// `certain` holds the writes that fire whenever `effects` do.
fn block(domain: &Domain, effects: &[Effect], certain: &mut Writes, report: &mut Report) {
    let mut added = Vec::new();
    for (atom, assigns) in effects.iter().filter_map(write) {
        let key = walk::key(atom);
        match certain.get(&key) {
            Some(&(other, other_assigns)) if assigns || other_assigns => {
                let message =
                    format!("this verb gives `{}` two values", domain.facts[atom.fact.index()].name);
                let help =
                    "effects happen at once, not in order: merge them, or separate them with `if` and `else`";
                let error = Diagnostic::error(atom.span.max(other), message, help);
                report.push(error.also(atom.span.min(other), "it is also changed here"));
            }
            Some(_) => {}
            None => {
                certain.insert(key.clone(), (atom.span, assigns));
                added.push(key);
            }
        }
    }
    for effect in effects {
        if let Effect::If(_, body) | Effect::For(_, body) = effect {
            block(domain, body, certain, report);
        }
    }
    added.iter().for_each(|key| _ = certain.remove(key));
}

fn write(effect: &Effect) -> Option<(&Atom, bool)> {
    match effect {
        Effect::Assign(atom, _) => Some((atom, true)),
        Effect::Update(atom, update, _) => Some((atom, *update == Update::Assign)),
        _ => None,
    }
}
