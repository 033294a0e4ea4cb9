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
pub mod tuning;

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

#[cfg(doctest)]
#[doc = include_str!("../../docs/crowds.md")]
struct Crowds;

#[cfg(doctest)]
#[doc = include_str!("../../docs/time.md")]
struct Time;

#[cfg(doctest)]
#[doc = include_str!("../../docs/recipes.md")]
struct Recipes;

#[cfg(doctest)]
#[doc = include_str!("../../docs/tasks.md")]
struct Tasks;

#[cfg(doctest)]
#[doc = include_str!("../../docs/debugging.md")]
struct Debugging;

#[cfg(doctest)]
#[doc = include_str!("../../CHANGELOG.md")]
struct Changelog;

/// The seeds of a property test: the first `usual`, or the range in `BITPLAN_SEEDS`.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    let Ok(text) = std::env::var("BITPLAN_SEEDS") else { return 0..usual };
    let (first, end) = text.split_once("..").expect("BITPLAN_SEEDS is a range such as 0..1000");
    first.parse().unwrap()..end.parse().unwrap()
}
