//! Declarations that do not suit objects which come and go.

use crate::model::{Domain, Fact, Level, ObjectId, Pool, Range};
use crate::report::{Diagnostic, Report};

pub(super) fn errors(domain: &Domain, report: &mut Report) {
    if domain.pools.is_empty() {
        return;
    }
    for ty in &domain.types {
        if let Some(pool) = domain.pools.iter().find(|pool| ty.parents.contains(&pool.ty)) {
            let message = format!("`{}` cannot be a subtype of a pool", ty.name);
            let help = "give both types a common parent, or tell the kinds apart with a fact";
            report.push(with_pool(Diagnostic::error(ty.name.span, message, help), domain, pool));
        }
    }
    let members = Level::default().members(domain);
    let stored = domain.declared_facts().iter().filter(|fact| fact.derived.is_none());
    report
        .diagnostics
        .extend(stored.filter_map(|fact| about(domain, fact).or_else(|| holding(domain, fact, &members))));
}

fn about(domain: &Domain, fact: &Fact) -> Option<Diagnostic> {
    let pool =
        fact.parameters.iter().find_map(|ty| domain.pools_within(*ty).next()).filter(|_| fact.fixed)?;
    let message = format!("`{}` cannot be `fixed`, since it is about objects of a pool", fact.name);
    let help = "declare it `shared`, and set it after adding an object";
    Some(with_pool(Diagnostic::error(fact.name.span, message, help), domain, pool))
}

fn holding(domain: &Domain, fact: &Fact, members: &[Vec<ObjectId>]) -> Option<Diagnostic> {
    let Range::Object { ty, optional } = fact.range else { return None };
    let pool = domain.pools_within(ty).next()?;
    let name = &fact.name;
    let error = if fact.fixed {
        // Of a wider type it can hold the other objects, as long as it does not start at a slot when it is left out.
        let starts_at_slot = !optional && domain.pool_of(*members[ty.index()].first()?).is_some();
        (pool.ty == ty || starts_at_slot).then_some(())?;
        let message = format!("`{name}` cannot be `fixed`, since it holds an object of a pool");
        let help =
            format!("write `shared {name}: Option<{}>`, with its parameters", domain.types[ty.index()].name);
        Diagnostic::error(name.span, message, help)
    } else {
        (!optional).then_some(())?;
        let message =
            format!("`{name}` must be able to hold `None`, since an object of a pool can be removed");
        Diagnostic::error(
            name.span,
            message,
            format!("let it hold `Option<{}>`", domain.types[ty.index()].name),
        )
    };
    Some(with_pool(error, domain, pool))
}

fn with_pool(error: Diagnostic, domain: &Domain, pool: &Pool) -> Diagnostic {
    let name = &domain.types[pool.ty.index()].name;
    error.also(name.span, format!("`{name}` is a pool"))
}
