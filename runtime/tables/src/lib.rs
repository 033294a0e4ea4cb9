//! All that bitplan's compiler and runtime share: the ungrounded [`model`] and the table format.
//!
//! This crate is internal to bitplan and changes with every release. Use the `bitplan` crate.

#![no_std]

extern crate alloc;

mod format;
pub mod model;
pub mod replay;

pub use format::*;
