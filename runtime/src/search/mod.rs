//! Search over states of plain words.
//!
//! Every search first finds a fast plan: by a probe, or failing that by greedy search. It is then shortened,
//! and for `Cheapest` and `Anytime` it becomes the bound that A* has to beat. Only a very small task goes
//! straight to a search on masks.

mod astar;
mod greedy;
mod heuristic;
mod machine;
mod pairs;
mod path;
mod probe;
mod registry;
mod relevance;
mod scratch;
mod shorten;
mod small;
mod task;

use crate::engine::{Answers, Engine, Game, Target};
use alloc::vec::Vec;
use bitplan_tables::{OperatorId, Tables};
use machine::Machine;
use scratch::Weigh;
use task::Task;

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
    /// Off, the searches take no short cuts: the fast one is its fallback alone.
    pub probes: bool,
    /// After this much work without a plan, the fallback tries once to prove that there is none.
    pub patience: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { search: Search::Fast, memory_cap: 64 << 20, probes: true, patience: 512 }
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
    pub operators: &'a [OperatorId],
    /// The sum of their costs.
    pub cost: u64,
    /// How far they go.
    pub quality: Quality,
}

/// One search at a time, and all its scratch memory.
#[derive(Debug, Default)]
pub struct Searcher {
    start: Vec<u64>,
    target: Target,
    answers: Answers,
    machine: Machine,
}

impl Searcher {
    /// Drops the last search and sets up one from `state`. Fill in the goal through the result.
    pub fn start(&mut self, state: &[u64], settings: Settings) -> &mut Target {
        if self.scratch_bytes() > settings.memory_cap {
            *self = Self::default();
        }
        scratch::copy(&mut self.start, state);
        self.answers.forget();
        self.machine.reset(settings);
        self.target.clear();
        &mut self.target
    }

    /// Searches for at most `budget` units of work. Every call of one search takes the same tables.
    pub fn run(&mut self, tables: Tables<'_>, game: &mut dyn Game, budget: u64) -> Progress {
        let engine = Engine::new(tables, game, Some(&mut self.answers));
        self.machine.run(&mut Task::new(engine, &self.target, &self.start), budget)
    }

    /// The best plan so far.
    pub fn best(&self) -> Steps<'_> {
        self.machine.best()
    }

    /// The state that the search started from.
    pub(crate) fn origin(&self) -> &[u64] {
        &self.start
    }

    /// After the search is over: the bits of a state, and the operators, that decide whether its goal has a plan.
    pub(crate) fn relevant(
        &mut self,
        tables: Tables<'_>,
        game: &mut dyn Game,
        mask: &mut Vec<u64>,
    ) -> impl Iterator<Item = OperatorId> + Clone + use<'_> {
        let mut task = Task::new(Engine::new(tables, game, None), &self.target, &self.start);
        let relevance = self.machine.relevance(&mut task);
        scratch::copy(mask, &relevance.mask);
        task.engine.operators.ids().filter(|operator| relevance.includes(*operator))
    }

    /// The units of work that this search has used.
    pub fn work(&self) -> u64 {
        self.machine.work()
    }

    /// The bytes of scratch memory held.
    pub fn scratch_bytes(&self) -> usize {
        self.start.bytes()
            + self.target.literals.bytes()
            + self.target.bounds.bytes()
            + self.answers.bytes()
            + self.machine.bytes()
    }
}
