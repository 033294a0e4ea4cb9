//! What the tests and benchmarks share.

pub mod brute_force;
pub mod fast_downward;
pub mod games;
pub mod problem;
pub mod process;
pub mod random_model;
pub mod report;
pub mod resource_domain;
pub mod statistics;

#[cfg(doctest)]
#[doc = include_str!("../../docs/trees.md")]
struct Trees;

#[cfg(doctest)]
#[doc = include_str!("../../docs/language.md")]
struct Language;

#[cfg(doctest)]
#[doc = include_str!("../../docs/planning.md")]
struct Planning;

#[cfg(doctest)]
#[doc = include_str!("../../docs/levels.md")]
struct Levels;

#[cfg(doctest)]
#[doc = include_str!("../../docs/explaining.md")]
struct Explaining;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/modelling.md")]
struct Modelling;

#[cfg(doctest)]
#[doc = include_str!("../../docs/agents.md")]
struct Agents;
