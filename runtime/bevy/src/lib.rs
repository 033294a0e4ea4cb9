//! Runs [bitplan]'s planning agents and behavior trees in Bevy.
//!
//! Add an [`AgentPlugin`] for your domain, and give each character a [`Brain`] and [`Beliefs`]. Your own systems
//! write the beliefs and carry out the actions, in the sets of [`BitplanSystems`]. A [`TreePlugin`] runs a
//! behavior tree.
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
mod events;
mod hooks;
mod plugin;
#[cfg(feature = "bevy_reflect")]
mod reflect;
mod schedule;
mod think;
mod tree;
mod watch;

pub use beliefs::Beliefs;
pub use brain::Brain;
pub use budget::FrameBudget;
pub use events::{ActionHalted, ActionStarted, Decided};
pub use hooks::{HookSource, HooksOf};
pub use plugin::{AgentPlugin, SharedClaims};
pub use schedule::BitplanSystems;
pub use tree::TreePlugin;
pub use watch::{LogDecisions, Recording};

/// Makes a component or resource dereference to the bitplan type in one of its fields.
macro_rules! wraps {
    ($wrapper:ident . $field:tt : $inner:ident) => {
        impl<D: Domain> std::ops::Deref for $wrapper<D> {
            type Target = $inner<D>;

            fn deref(&self) -> &$inner<D> {
                &self.$field
            }
        }

        impl<D: Domain> std::ops::DerefMut for $wrapper<D> {
            fn deref_mut(&mut self) -> &mut $inner<D> {
                &mut self.$field
            }
        }
    };
}
use wraps;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
