//! The typed API: a thin layer that turns a domain's enums into the rows and words of the engine.

mod actions;
pub(crate) mod agent;
mod cell;
pub(crate) mod condition;
pub(crate) mod crowd;
mod derived;
pub(crate) mod domain;
mod error;
pub(crate) mod goal;
pub(crate) mod hooks;
mod inspect;
mod key;
mod level;
#[cfg(feature = "load")]
pub(crate) mod load;
mod macros;
mod object;
mod order;
mod plan;
mod planner;
pub(crate) mod raw;
pub(crate) mod show;
pub(crate) mod state;
mod write;

pub use agent::{Achieve, Actor, Agent, AgentEvent, Aim, Mind, Orders, Verdict, Weight};
pub use condition::Condition;
pub use crowd::{AgentMut, AgentRef, Crowd, Order, Run};
pub use domain::{Cost, Domain, Instance, Utility};
pub use error::{Error, ErrorKind};
pub use goal::{LevelGoal, Objective};
pub use hooks::AnsweredBy;
pub use inspect::FactRange;
pub use key::{FactValue, Hooked, Key, KeyValue, Value};
pub use level::Level;
#[cfg(feature = "load")]
pub use load::{Grounding, LevelBuilder};
pub use object::{Id, Object, OpenObject, PoolObject};
pub use plan::{Actions, Plan};
pub use planner::{NoPlan, Planner};
pub use state::State;

/// What the generated module calls.
pub mod support {
    pub use super::cell::Values;
    pub use super::goal::Wanted;
    pub use super::object::{narrow, next_number, next_object, next_pooled, number_id, object_id, position};
    pub use super::show::{write_instance, write_object};
    pub use bitplan_tables::{Items, model::ObjectId};
}
