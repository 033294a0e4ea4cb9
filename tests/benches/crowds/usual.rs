//! The crowds of 200.

#[path = "colony.rs"]
pub mod colony;
#[path = "fighters.rs"]
pub mod fighters;
#[path = "../../../examples/colony/game.rs"]
mod game;
#[path = "../../../examples/colony/land.rs"]
mod land;
#[path = "../../../examples/colony/rules.rs"]
mod rules;
#[path = "tactics.rs"]
mod tactics;
