//! A level without its types: who holds its tables, and what names its facts, actions and goals.

#[cfg(feature = "load")]
mod carry_over;
mod generations;
mod instance;
#[cfg(feature = "load")]
mod migration;
mod storage;

pub(crate) use generations::Generations;
pub(crate) use instance::{Argument, RawInstance};
#[cfg(feature = "load")]
pub(crate) use migration::Migration;
#[cfg(feature = "load")]
pub(crate) use storage::Made;
pub(crate) use storage::Storage;

#[cfg(not(target_has_atomic = "ptr"))]
pub(crate) use alloc::rc::Rc as Shared;
#[cfg(target_has_atomic = "ptr")]
pub(crate) use alloc::sync::Arc as Shared;

use bitplan_tables::model::FactId;
use bitplan_tables::{Facts, Goals, Names, Rows, Slot, Tables};

/// `Send` and `Sync` on a target that has threads.
#[cfg(target_has_atomic = "ptr")]
pub(crate) trait Threadsafe: Send + Sync {}
#[cfg(target_has_atomic = "ptr")]
impl<T: Send + Sync> Threadsafe for T {}
#[cfg(not(target_has_atomic = "ptr"))]
pub(crate) trait Threadsafe {}
#[cfg(not(target_has_atomic = "ptr"))]
impl<T> Threadsafe for T {}

// A section that is viewed whole takes a kilobyte or two of code. These keep that to one copy.
#[inline(never)]
pub(crate) fn facts_of(tables: Tables<'_>) -> Facts<'_> {
    tables.facts()
}

#[inline(never)]
pub(crate) fn goals_of(tables: Tables<'_>) -> Goals<'_> {
    tables.goals()
}

#[inline(never)]
pub(crate) fn names_of(tables: Tables<'_>) -> Names<'_> {
    tables.names()
}

/// The rows of the operators.
#[inline(never)]
pub(crate) fn actions_of(tables: Tables<'_>) -> Rows<'_> {
    tables.operators().rows
}

/// Where the fact in a row lives.
#[inline(never)]
pub(crate) fn slot_of(facts: &Facts<'_>, row: u32) -> Slot {
    facts.slot_of_row(FactId(facts.rows.get(row).0), row)
}
