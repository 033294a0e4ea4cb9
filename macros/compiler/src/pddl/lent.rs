//! Objects that a domain names and only its problems declare.

use super::Problem;
use super::faults::Faults;
use super::fluents::atoms;
use crate::model::{Domain, Term};
use crate::report::Diagnostic;

/// Gives each its declaration, and checks the domain's uses of it.
pub fn adopt(domain: &mut Domain, problems: &[Problem], faults: &mut Faults) -> Option<()> {
    let Some(first) = problems.first().filter(|problem| !problem.lent.is_empty()) else { return Some(()) };
    first.lent.iter().for_each(|(id, object)| domain.objects[id.index()] = object.clone());
    for Problem { lent, level, .. } in problems {
        if let Some((_, object)) = lent.iter().find(|(id, object)| domain.objects[id.index()].ty != object.ty)
        {
            let message =
                format!("two problems give `{}`, which the domain names, different types", object.name);
            let error = Diagnostic::error(level.name.span, message, "declare it under `:constants`");
            faults.push(error.also(first.level.name.span, "the other is here"));
        }
    }
    for atom in atoms(domain) {
        for (argument, wanted) in atom.arguments.iter().zip(&domain.facts[atom.fact.index()].parameters) {
            if let Term::Object(id) = argument
                && let Some(object) = first.lent.get(id)
                && let Some(ty) = object.ty.filter(|ty| !domain.is_subtype(*ty, *wanted))
            {
                let [ty, wanted] = [ty, *wanted].map(|ty| &domain.types[ty.index()].name);
                let message = format!(
                    "the problem gives `{}` the type `{ty}`, but this place takes the type `{wanted}`",
                    object.name
                );
                faults.error(atom.span, message, "check the order of the arguments, or change its type");
            }
        }
    }
    faults.unless_any(())
}
