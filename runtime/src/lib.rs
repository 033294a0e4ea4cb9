//! Compile-time planning and behavior trees for game characters.

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod agent;
#[cfg(feature = "build")]
pub mod build;
mod engine;
pub mod explain;
mod order;
#[cfg(feature = "serde")]
pub mod save;
mod search;
mod status;
pub mod tree;
mod typed;

pub use agent::{Activity, Actor, Agent, Aim, Claims, Hindrance, Mind, Orders, Setback};
pub use order::PartialOrder;
pub use search::Search;
pub use status::Status;
#[cfg(feature = "load")]
pub use typed::LevelBuilder;
pub use typed::{
    Actions, AnsweredBy, Condition, Cost, Domain, Error, ErrorKind, FactValue, Id, Instance, Key, Level,
    LevelGoal, NoPlan, Object, Objective, OpenObject, Plan, Planner, State, Utility, Value,
};

/// For generated code and bitplan's own crates. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::engine::{Answers, DefaultHooks, Engine, Game, Target};
    pub use crate::explain::untyped::*;
    pub use crate::search::{Progress, Quality, Searcher, Settings, Steps};
    pub use crate::typed::support::*;
    pub use bitplan_macros::domain;
    pub use bitplan_tables as tables;
}
