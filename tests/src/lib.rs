//! What the tests and benchmarks share.

pub mod brute_force;
pub mod random_model;
