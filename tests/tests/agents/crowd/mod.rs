//! Many agents in one world.

mod budget;
pub mod claims;
mod facts;
mod jobs;
mod objects;
mod random;
