//! Compile-time planning and behavior trees for game characters.

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod engine;
mod search;
mod status;
pub mod tree;

pub use search::Search;
pub use status::Status;

/// For generated code and bitplan's own crates. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::engine::{Answers, DefaultHooks, Engine, Game, Target};
    pub use crate::search::{Progress, Quality, Searcher, Settings, Steps};
    pub use bitplan_tables as tables;
}
