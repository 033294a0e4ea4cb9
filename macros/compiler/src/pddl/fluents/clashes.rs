//! Effects of one action that may disagree about a fluent. Where they do, the action cannot run.

use super::walk::{self, Write};
use crate::model::{Condition, Domain, FactId, Number, Term, Update, Verb};
use crate::pddl::faults::Faults;
use crate::report::Diagnostic;
use std::collections::BTreeSet;

/// The functions of which a verb may both assign an instance and change it in some other way.
pub fn functions(verb: &Verb) -> BTreeSet<FactId> {
    let writes = walk::writes(&verb.effects);
    let mut found = BTreeSet::new();
    for (index, write) in writes.iter().enumerate().filter(|(_, write)| write.update == Update::Assign) {
        let mut others = writes[..index].iter().chain(&writes[index + 1..]);
        if repeats(write) || others.any(|other| may_meet(write, other, &verb.pre)) {
            found.insert(write.target.fact);
        }
    }
    found
}

/// Warns of the actions whose effects clash whatever their arguments.
pub fn warn(domain: &Domain, faults: &mut Faults) {
    for verb in &domain.verbs {
        let mut writes = walk::writes(&verb.effects);
        writes.retain(|write| write.conditions.is_empty() && write.variables.is_empty());
        let mut pairs = writes.iter().flat_map(|a| writes.iter().map(move |b| (a, b)));
        if let Some((assignment, other)) = pairs.find(|(a, b)| always_clash(a, b)) {
            let name = &domain.facts[assignment.target.fact.index()].name;
            let message = format!("`{}` can never run, since its effects disagree about `{name}`", verb.name);
            let warning = Diagnostic::warning(
                "clashing_effects",
                other.target.span,
                message,
                "join the two into one `assign`",
            );
            faults.warn(warning.also(assignment.target.span, "it is set here"));
        }
    }
}

fn always_clash(assignment: &Write, other: &Write) -> bool {
    let differ = match (other.update, assignment.value, other.value) {
        (Update::Assign, Number::Integer(a), Number::Integer(b)) => a != b,
        (update, ..) => update != Update::Assign,
    };
    assignment.update == Update::Assign
        && differ
        && assignment.target.fact == other.target.fact
        && assignment.target.arguments == other.target.arguments
}

/// Whether several rounds of a `forall` can land on one instance.
pub fn repeats(write: &Write) -> bool {
    write.variables.iter().any(|id| !write.target.arguments.contains(&Term::Variable(*id)))
}

/// Whether two writes can land on one instance.
pub fn may_meet(a: &Write, b: &Write, pre: &Condition) -> bool {
    let differ = |(a, b): (&Term, &Term)| match (a, b) {
        (Term::Object(a), Term::Object(b)) => a != b,
        _ => tells_apart(pre, a, b),
    };
    a.target.fact == b.target.fact && !a.target.arguments.iter().zip(&b.target.arguments).any(differ)
}

fn tells_apart(condition: &Condition, a: &Term, b: &Term) -> bool {
    match condition {
        Condition::And(parts) => parts.iter().any(|part| tells_apart(part, a, b)),
        Condition::Not(inner) => {
            matches!(&**inner, Condition::Same(x, y, _) if [(a, b), (b, a)].contains(&(x, y)))
        }
        _ => false,
    }
}
