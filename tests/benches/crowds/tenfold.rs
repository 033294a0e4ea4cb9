//! The crowds of 2,000. A pool's size is part of its domain, so the build script copies each domain with a `SCALE` of 10.

#![allow(clippy::duplicate_mod, reason = "the same games are compiled for other domains")]

#[path = "colony.rs"]
pub mod colony;
#[path = "fighters.rs"]
pub mod fighters;
#[path = "../../../examples/colony/game.rs"]
mod game;
#[path = "../../../examples/colony/land.rs"]
mod land;

mod rules {
    include!(concat!(env!("OUT_DIR"), "/tenfold_rules.rs"));
}

mod tactics {
    include!(concat!(env!("OUT_DIR"), "/tenfold_tactics.rs"));
}
