//! Runs [bitplan]'s planning agents and behavior trees in Bevy.
//!
//! Add an [`AgentPlugin`] for your domain, and give each character a [`Brain`] and [`Beliefs`]. Your own systems
//! write the beliefs and carry out the actions, in the sets of [`BitplanSystems`]. [`SharedCrowd`] holds what
//! the characters share, and a [`TreePlugin`] runs a behavior tree.
//!
//! ```
//! use bevy_app::prelude::*;
//! use bevy_ecs::prelude::*;
//! use bitplan::{Agent, Status};
//! use bitplan_bevy::{AgentPlugin, Beliefs, BitplanSystems, Brain};
//!
//! bitplan::domain! {
//!     mod cook;
//!     var has_food;
//!     var fed;
//!     verb forage { effect: has_food; }
//!     verb eat { pre: has_food; effect: fed, !has_food; }
//!     goal survive { want: fed; }
//! }
//!
//! fn act(mut cooks: Query<(&mut Brain<cook::Domain>, &mut Beliefs<cook::Domain>)>) -> Result {
//!     for (mut brain, mut beliefs) in &mut cooks {
//!         if let Some(action) = brain.action() {
//!             beliefs.apply(action, &mut ())?;
//!             brain.report(Status::Success);
//!         }
//!     }
//!     Ok(())
//! }
//!
//! let mut app = App::new();
//! app.add_plugins((bevy_time::TimePlugin, AgentPlugin::<cook::Domain>::new()));
//! app.add_systems(Update, act.in_set(BitplanSystems::Act));
//! let cook = app.world_mut().spawn((Brain::<cook::Domain>::new(Agent::new()), Beliefs(cook::DEFAULT.initial_state()))).id();
//!
//! app.update();
//! app.update();
//! assert!(app.world().get::<Beliefs<cook::Domain>>(cook).unwrap().get(cook::fed()));
//! ```

mod beliefs;
mod brain;
mod budget;
mod crowd;
mod events;
mod hooks;
mod plugin;
#[cfg(feature = "bevy_reflect")]
mod reflect;
#[cfg(feature = "bevy_reflect")]
mod scene;
mod schedule;
mod share;
mod think;
mod tree;
mod watch;

pub use beliefs::Beliefs;
pub use brain::Brain;
pub use budget::FrameBudget;
pub use crowd::SharedCrowd;
pub use events::{ActionHalted, ActionStarted, Decided};
pub use hooks::{HookSource, HooksOf};
pub use plugin::AgentPlugin;
pub use schedule::BitplanSystems;
pub use tree::TreePlugin;
pub use watch::{LogDecisions, Recording};

#[cfg(all(doctest, feature = "load", feature = "serde"))]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
