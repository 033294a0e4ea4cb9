//! Goal-oriented action planning (GOAP), task networks and behavior trees for game characters, checked at compile time.
//!
//! Declare what a character can do in a [`domain!`]. The compiler checks it and turns each level into static
//! tables, which a [`Planner`] searches with nothing to parse and, once warm, nothing to allocate.
//!
//! ```
//! bitplan::domain! {
//!     mod thief;
//!
//!     type Room = [Street, Vault];
//!     var location: Room;
//!     var has_key;
//!     sensed locked(Room);
//!
//!     verb steal_key { pre: location == Street; effect: has_key; cost: 5; }
//!     verb enter(room: Room) { pre: !locked(room) || has_key; effect: location = room; }
//!     goal break_in { want: location == Vault; }
//! }
//! use thief::{Action, Goal, Room};
//!
//! let mut planner = bitplan::Planner::new();
//! let mut state = thief::DEFAULT.initial_state();
//! assert_eq!(planner.plan(&state, Goal::BreakIn, &mut ())?.len(), 1);
//!
//! state.set(thief::locked(Room::Vault), true)?;
//! let plan = planner.plan(&state, Goal::BreakIn, &mut ())?;
//! assert!(plan.iter().eq([Action::StealKey, Action::Enter { room: Room::Vault }]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Where to look
//!
//! | To | Use |
//! |---|---|
//! | Declare facts, verbs, goals and small levels | [`domain!`] |
//! | Compile levels in build.rs | The module `build`, and [`include_levels!`] or [`include_domain!`] |
//! | Make a level in the running game | `LevelBuilder` |
//! | Say what a character believes | [`Level`], [`State`], [`Key`] |
//! | Find a plan | [`Planner`], [`Search`], [`Condition`], [`Plan`] |
//! | Choose goals, carry out plans and replan | [`Agent`], [`Actor`] |
//! | Run many characters in one world, with claims, jobs and a budget | [`Crowd`] |
//! | Script a character, with plans as leaves | [`behavior!`], [`Status`], [`tree`] |
//! | See which steps may swap | [`PartialOrder`] |
//! | Learn why there is no plan | [`explain`] |
//! | See what a character thinks | [`AgentEvent`], [`Recorder`] |
//!
//! The repository's `docs` folder holds a tutorial and the manual. `bitplan-bevy` is the plugin for Bevy.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | Links the standard library. Without it the crate needs only `alloc`. |
//! | `serde` | Saves of trees, and the module `save` for states, agents and crowds. |
//! | `load` | `LevelBuilder`, which puts the grounder in the game. |
//! | `build` | The module `build`, for build.rs. It needs `std`. |

#![no_std]

extern crate alloc;
// Generated code names the crate, also in unit tests.
#[cfg(test)]
extern crate self as bitplan;
#[cfg(feature = "std")]
extern crate std;

mod agent;
#[cfg(feature = "build")]
pub mod build;
mod crowd;
mod effort;
mod engine;
pub mod explain;
#[cfg(feature = "serde")]
mod image;
mod lazy;
mod level;
mod list;
mod order;
mod random;
#[cfg(feature = "serde")]
pub mod save;
mod search;
mod simulator;
mod sort;
mod sorted_map;
mod status;
mod trace;
pub mod tree;
mod typed;

pub use agent::{Activity, Setback, SwitchCause};
pub use crowd::AgentId;
pub use explain::hindrance::Hindrance;
pub use order::PartialOrder;
pub use search::Search;
pub use status::Status;
pub use trace::Recorder;
pub use typed::{
    Achieve, Actions, Actor, Agent, AgentEvent, AgentMut, AgentRef, Aim, AnsweredBy, Condition, Cost, Crowd,
    Domain, Error, ErrorKind, FactRange, FactValue, Hooked, Id, Instance, Key, KeyValue, Level, LevelGoal,
    Mind, NoPlan, Object, Objective, OpenObject, Order, Orders, Plan, Planner, PoolObject, Run, State,
    Utility, Value, Verdict, Weight,
};
#[cfg(feature = "load")]
pub use typed::{Grounding, LevelBuilder};

/// For generated code and bitplan's own crates. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::engine::{Answers, DefaultHooks, Engine, Game, Target};
    pub use crate::explain::untyped::*;
    pub use crate::search::{
        Decomposer, Entry, Optimizer, Progress, Quality, Searcher, Settings, Steps, Strategy, Tuning, Visit,
        Walk,
    };
    pub use crate::typed::support::*;
    pub use bitplan_macros::domain;
    pub use bitplan_tables as tables;

    pub mod trace {
        pub use crate::trace::format::{CHANNELS, HEADING, VERSION, checksum};
    }
}
