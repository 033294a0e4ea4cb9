//! Checks on a model whose names and types agree.
//!
//! [`level`] applies to every level. The rest is for a `domain!` alone, since PDDL allows what it refuses.

#[cfg(feature = "syntax")]
mod clock;
#[cfg(feature = "syntax")]
mod effects;
#[cfg(feature = "syntax")]
mod grounded;
#[cfg(feature = "syntax")]
mod module;
#[cfg(feature = "syntax")]
mod pools;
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

/// Checks that a level leaves the pools alone, and that every fact that must hold an object has one to hold.
///
/// # Errors
/// The level adds to a pool or names one of its slots, or has no object of such a fact's type.
pub fn level(domain: &Domain, level: &Level) -> Result<(), Diagnostic> {
    if !domain.pools.is_empty() {
        pools_are_empty(domain, level)?;
    }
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

fn pools_are_empty(domain: &Domain, level: &Level) -> Result<(), Diagnostic> {
    let mut added = level.objects.iter().filter_map(|object| Some((object.name.span, object.ty?)));
    let mut named = level.init.iter().filter_map(|entry| Some((entry.span, domain.pool_in(entry)?.ty)));
    let Some((span, ty)) = added.find(|(_, ty)| domain.is_pool(*ty)).or_else(|| named.next()) else {
        return Ok(());
    };
    let name = &domain.types[ty.index()].name;
    let message = format!("a level cannot have objects of `{name}`, since a pool starts empty");
    let help =
        format!("add them in play with `Crowd::add`, or write `type {name};` so that levels supply them");
    Err(Diagnostic::error(span, message, help))
}
