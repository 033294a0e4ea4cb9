//! The game behind the playground. Start reading at `rules`, then `behavior` and `npc`.
//!
//! `level` makes a level from a seed, and `floor` gives it a floor plan. The NPCs share a `world`
//! and one `Crowd`. `view` describes all that to the page, which calls `exports`.

mod actions;
mod behavior;
#[cfg(target_arch = "wasm32")]
mod exports;
mod floor;
mod game;
mod geometry;
mod level;
mod npc;
mod rules;
mod transcript;
mod view;
mod world;

pub use game::Game;
pub use transcript::transcript;
