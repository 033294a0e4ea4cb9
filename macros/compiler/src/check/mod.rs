//! Checks on a model whose names and types agree.
//!
//! [`level`] applies to every level. The rest is for a `domain!` alone, since PDDL allows what it refuses.

#[cfg(feature = "syntax")]
mod effects;
#[cfg(feature = "syntax")]
mod grounded;
#[cfg(feature = "syntax")]
mod module;
#[cfg(feature = "syntax")]
mod preconditions;
#[cfg(feature = "syntax")]
mod providers;
#[cfg(feature = "syntax")]
mod tasks;
#[cfg(feature = "syntax")]
mod walk;

#[cfg(feature = "syntax")]
pub use module::{compiled, module};

use crate::model::{Domain, Level, Range};
use crate::report::Diagnostic;
#[cfg(feature = "syntax")]
use crate::report::lint;
use alloc::format;

/// Checks that every fact that must hold an object has one to hold.
///
/// # Errors
/// The level has no object of such a fact's type.
pub fn level(domain: &Domain, level: &Level) -> Result<(), Diagnostic> {
    let members = level.members(domain);
    for fact in &domain.facts {
        let Range::Object { ty, optional: false } = fact.range else { continue };
        if members[ty.index()].is_empty() && fact.parameters.iter().all(|ty| !members[ty.index()].is_empty())
        {
            let (name, ty) = (&fact.name, &domain.types[ty.index()].name);
            let message = format!("the level `{}` has no `{ty}` for `{name}` to hold", level.name);
            let help =
                format!("give the level an object of that type, or declare `{name}` as `Option<{ty}>`");
            return Err(Diagnostic::error(level.name.span, message, help).also(name.span, "declared here"));
        }
    }
    Ok(())
}
