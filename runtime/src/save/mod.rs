//! Saves of states, agents, crowds, trees and levels that outlive a patch. It needs the feature `serde`.
//!
//! A save holds facts, actions and objects by name, and suits any serde format. Deserializing checks its version
//! and checksum. Restoring fits it to a level, and lists what that level no longer has.
//!
//! ```
//! use bitplan::{State, save::SavedState};
//!
//! bitplan::domain! { #[allow(unread_fact)] mod before; sensed coins: 0..=50; sensed cursed; }
//! bitplan::domain! { #[allow(unread_fact)] mod after; sensed armed; sensed coins: 0..=99; }
//!
//! let mut state = before::DEFAULT.initial_state();
//! state.set(before::coins(), 12)?;
//! let saved: SavedState = state.save();
//!
//! let restored = State::restore(&saved, &after::DEFAULT);
//! assert_eq!(restored.value.get(after::coins()), 12);
//! assert_eq!(restored.lost[0].to_string(), "the fact `cursed` no longer exists");
//! # Ok::<(), bitplan::Error>(())
//! ```

mod agent;
mod crowd;
mod digest;
mod envelope;
mod exact;
mod goal;
#[cfg(feature = "load")]
mod level;
mod lost;
mod methods;
mod names;
mod pools;
mod rules;
mod state;
mod tree;
mod version_2;
mod wide;

pub use agent::SavedAgent;
pub use crowd::SavedCrowd;
#[cfg(feature = "load")]
pub use level::SavedLevel;
pub use lost::{Lost, LostKind, Restored};
pub use state::SavedState;
pub use tree::SavedTree;
