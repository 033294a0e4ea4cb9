//! Ways to see a tree that [`behavior!`](crate::behavior) declared.
//!
//! A tree's state is an array of bytes. Ticking and halting are straight code over that array. Everything
//! else (showing, saving, checking a save) reads the array through a static description, the tree's shape.

mod abandon;
mod context;
mod graphviz;
mod leaf;
mod macros;
mod memory;
mod observer;
mod order;
mod outline;
mod path;
#[cfg(feature = "serde")]
pub(crate) mod save;
mod shape;
#[cfg(feature = "serde")]
mod validate;
mod view;

pub use graphviz::Graphviz;
pub use observer::{Event, EventKind};
pub use outline::OutlineNode;
pub use path::RunningPath;

/// What generated code needs. It changes with every release.
#[doc(hidden)]
pub mod __private {
    pub mod context {
        pub use crate::tree::context::*;
    }
    pub use super::abandon::{abandon, forget};
    pub use super::graphviz::graphviz;
    pub use super::leaf::{Count, Outcome, Weight, condition, duration, effect, nanoseconds, score, value};
    pub use super::memory::{Cell, Memory, part};
    pub use super::observer::{Observed, Observer, Unobserved};
    pub use super::order::Order;
    pub use super::outline::outline;
    pub use super::path::running_path;
    #[cfg(feature = "serde")]
    pub use super::save::{restore, save};
    pub use super::shape::{Node, Shape, Tree};
    pub use crate::typed::agent::{Achieve, Character, Command, MaybeCharacter, owned_goal};
    pub use bitplan_macros::behavior;
    #[cfg(feature = "serde")]
    pub use serde;
}
