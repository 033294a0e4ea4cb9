//! Agents: choosing goals, carrying out plans, crowds, and saves.

mod achieve;
mod crews;
mod crowd;
mod defaults;
mod events;
mod execution;
mod goals;
mod lone;
mod persistence;
mod random_domain;
mod recording;
mod regrounding;
mod rig;
mod saves;
mod soak;
mod squads;
mod supplies;
mod tasks;
mod worlds;
