//! Agents: choosing goals, carrying out plans, sharing a planner, and saves.

mod achieve;
mod budget;
mod claims;
mod crowds;
mod events;
mod execution;
mod goals;
mod jobs;
mod objects;
mod persistence;
mod regrounding;
mod rig;
mod saves;
mod sharing;
mod soak;
mod squads;
mod supplies;
mod tasks;
mod worlds;
