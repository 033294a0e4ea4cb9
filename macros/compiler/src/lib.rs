//! bitplan's compiler: reads a domain, checks it, grounds it against a level and writes tables.
//!
//! This crate is internal to bitplan and changes with every release. Use the `bitplan` crate.

#![cfg_attr(not(feature = "text"), no_std)]

extern crate alloc;

#[cfg(feature = "syntax")]
pub mod behavior;
mod limits;
#[cfg(feature = "pddl")]
pub mod pddl;
pub mod report;

pub use bitplan_tables::model;
pub use limits::Limits;
