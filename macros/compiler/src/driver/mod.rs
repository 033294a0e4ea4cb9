//! The one way from tokens or files to checked models and compiled tables.

mod expansion;
#[cfg(feature = "pddl")]
mod files;

#[cfg(feature = "pddl")]
pub use files::{Driver, Input};

pub use expansion::{Expansion, expand};

use crate::model::{Domain, Level};
use crate::report::Report;
use crate::solve::{self, Request};
use crate::syntax::Module;
use crate::{Limits, check, emit};
use bitplan_tables::Tables;

/// A level with its tables.
#[derive(Clone, Debug)]
pub struct CompiledLevel {
    /// The ungrounded level.
    pub level: Level,
    /// What [`compile`](solve::compile) made of it.
    pub tables: Vec<u8>,
}

/// Checks a `domain!` that has been read into `report`, and compiles its levels. `None` after errors.
pub fn compile_module(module: &Module, report: &mut Report) -> Option<Vec<CompiledLevel>> {
    report.diagnostics.append(
        &mut emit::names(&module.domain, &module.extras, &module.levels, emit::Places::default()).collisions,
    );
    check::module(module, report);
    let levels = compile_levels(module, report);
    if let Some(levels) = &levels {
        let tables: Vec<_> = levels.iter().map(|compiled| Tables::new(&compiled.tables)).collect();
        check::compiled(module, &tables, report);
    }
    report.diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    report.diagnostics.dedup();
    levels
}

fn compile_levels(module: &Module, report: &mut Report) -> Option<Vec<CompiledLevel>> {
    if report.has_errors() {
        return None;
    }
    let request = Request { demanded: &module.solved, levels: module.levels.len() };
    let compile =
        |level: &Level| compile_level(&module.domain, level.clone(), &module.limits, request, report);
    let levels: Vec<_> = module.levels.iter().map(compile).collect();
    levels.into_iter().collect()
}

fn compile_level(
    domain: &Domain,
    level: Level,
    limits: &Limits,
    request: Request<'_>,
    report: &mut Report,
) -> Option<CompiledLevel> {
    let tables = solve::compile(domain, &level, limits, request).map_err(|error| report.push(error)).ok()?;
    Some(CompiledLevel { level, tables })
}
