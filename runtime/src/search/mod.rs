//! Search over states of plain words.

use crate::engine::{Game, Target};
use bitplan_tables::Tables;

/// Which plan to look for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Search {
    /// A good plan, minding costs, in the least time.
    #[default]
    Fast,
    /// A plan of least cost.
    Cheapest,
    /// The fast plan first, then cheaper ones until one is proved cheapest.
    Anytime,
}

/// How to search.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// Which plan to look for.
    pub search: Search,
    /// The most bytes of scratch memory to hold.
    pub memory_cap: usize,
    /// Off, the fast search is its fallback alone.
    pub probes: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { search: Search::Fast, memory_cap: 64 << 20, probes: true }
    }
}

/// Where a search stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It has the plan that was asked for.
    Found,
    /// It proved that there is no plan.
    Impossible,
    /// It used its budget, and can go on.
    Paused,
    /// It reached the memory cap, and cannot go on.
    OutOfMemory,
}

/// How far a plan goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quality {
    /// Its steps can be carried out, but do not reach the goal.
    Partial,
    /// It reaches the goal.
    Complete,
    /// It reaches the goal, and no plan costs less.
    Cheapest,
}

/// The best plan of a search so far.
#[derive(Clone, Copy, Debug)]
pub struct Steps<'a> {
    /// Operators, in order.
    pub operators: &'a [u32],
    /// The sum of their costs.
    pub cost: u64,
    /// How far they go.
    pub quality: Quality,
}

/// One search at a time, and all its scratch memory.
#[derive(Debug, Default)]
pub struct Searcher {
    target: Target,
}

impl Searcher {
    /// Drops the last search and sets up one from `state`. Fill in the goal through the result.
    pub fn start(&mut self, _state: &[u64], _settings: Settings) -> &mut Target {
        self.target.clear();
        &mut self.target
    }

    /// Searches for at most `budget` units of work. Every call of one search takes the same tables.
    pub fn run(&mut self, _tables: Tables<'_>, _game: &mut dyn Game, _budget: u64) -> Progress {
        unimplemented!()
    }

    /// The best plan so far.
    pub fn best(&mut self) -> Steps<'_> {
        unimplemented!()
    }

    /// The units of work that this search has used.
    pub fn work(&self) -> u64 {
        unimplemented!()
    }

    /// The bytes of scratch memory held.
    pub fn scratch_bytes(&self) -> usize {
        unimplemented!()
    }
}
