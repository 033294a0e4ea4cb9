//! bitplan's compiler: reads a domain, checks it, grounds it against a level and writes tables.
//!
//! This crate is internal to bitplan and changes with every release. Use the `bitplan` crate.

#![cfg_attr(not(feature = "text"), no_std)]

extern crate alloc;

#[cfg(feature = "syntax")]
pub mod behavior;
pub mod check;
pub mod derivations;
#[cfg(feature = "syntax")]
pub mod driver;
#[cfg(feature = "syntax")]
pub mod emit;
#[cfg(feature = "pddl")]
pub mod export;
mod graph;
mod ground;
mod keys;
mod limits;
mod pace;
#[cfg(feature = "pddl")]
pub mod pddl;
pub mod pools;
mod prepare;
pub mod report;
#[cfg(feature = "syntax")]
pub mod solve;
#[cfg(feature = "syntax")]
pub mod syntax;

pub use bitplan_tables::model;
pub use limits::Limits;
pub use pace::Pace;

use alloc::boxed::Box;
use bitplan_tables::OwnedTables;
use core::{ops::ControlFlow, pin::Pin};

/// About how many instructions it takes to list a byte of the tables, and again to write it.
const BYTE_EFFORT: usize = 6;

/// Compiles a checked domain and level to the bytes of their tables, in which no goal is solved.
///
/// # Errors
/// The grounding goes past [`Limits::ground_size`].
pub fn compile(
    domain: &model::Domain,
    level: &model::Level,
    limits: &Limits,
) -> Result<alloc::vec::Vec<u8>, report::Diagnostic> {
    let pace = Pace::new();
    pace.finish(compile_at(&pace, domain, level, limits))
}

/// As [`compile`], stopping whenever `pace` is used up.
///
/// # Errors
/// Those of `compile`.
pub fn compile_at<'a>(
    pace: &'a Pace,
    domain: &'a model::Domain,
    level: &'a model::Level,
    limits: &'a Limits,
) -> Compilation<'a> {
    Box::pin(run_stages(pace, domain, level, limits))
}

/// It is boxed so that its code is made once, here, and not again in each game.
pub type Compilation<'a> =
    Pin<Box<dyn Future<Output = Result<alloc::vec::Vec<u8>, report::Diagnostic>> + Send + Sync + 'a>>;

async fn run_stages(
    pace: &Pace,
    domain: &model::Domain,
    level: &model::Level,
    limits: &Limits,
) -> Result<alloc::vec::Vec<u8>, report::Diagnostic> {
    let tables = tabulate(pace, domain, level, limits).await?;
    Ok(write(pace, &tables).await)
}

async fn tabulate(
    pace: &Pace,
    domain: &model::Domain,
    level: &model::Level,
    limits: &Limits,
) -> Result<OwnedTables<'static>, report::Diagnostic> {
    let split = ground::split_parameters(domain, level);
    let (split_domain, level) = split.as_ref().map_or((domain, level), |(domain, level)| (domain, level));
    let task = ground::ground(pace, split_domain, level, limits).await?;
    let keys = keys::tabulate(pace, domain, &task.facts).await;
    Ok(OwnedTables { keys, ..prepare::prepare(pace, split_domain, level, task).await })
}

async fn write(pace: &Pace, tables: &OwnedTables<'static>) -> alloc::vec::Vec<u8> {
    let mut writer = None;
    loop {
        match tables.write_next(&mut writer) {
            ControlFlow::Continue(bytes) => pace.spend(BYTE_EFFORT * bytes).await,
            ControlFlow::Break(bytes) => return bytes,
        }
    }
}
