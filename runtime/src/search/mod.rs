//! Search over states of plain words.
//!
//! A search is a portfolio of solvers, and `portfolio::schedule` says in which order they run. Each first finds a plan,
//! and then improves it. For `Cheapest` and `Anytime`, that plan becomes the bound that A* has to beat.
//! A goal with `do:` goes to `decomposition`, which asks the portfolio for each `achieve`.

mod decomposition;
mod heuristic;
mod path;
mod portfolio;
mod registry;
mod relevance;
mod scratch;
mod solver;
mod task;
mod tour;
mod tuning;
mod workspace;

pub use decomposition::{Decomposer, Entry, Place, Visit, Walk};
pub(crate) use decomposition::{Decomposition, Resumption, mark_method};
pub use tuning::Tuning;
pub(crate) use tuning::UNIT;

use crate::engine::{Answers, Engine, Game, Reads, Target};
use alloc::{boxed::Box, vec::Vec};
use bitplan_tables::{OperatorId, Tables};
use decomposition::{Lent, Linked};
use portfolio::Portfolio;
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
    /// Off, the searches take no short cuts: they are greedy search and A* alone.
    pub probes: bool,
    /// Off, a plan is left as it was found, unless A* finds a cheaper one.
    pub improves: bool,
    /// The thresholds.
    pub tuning: Tuning,
    /// A goal with `do:` needs it.
    pub decomposer: Option<Decomposer>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            search: Search::Fast,
            memory_cap: 64 << 20,
            probes: true,
            improves: true,
            tuning: Tuning::default(),
            decomposer: None,
        }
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
    /// No decomposition works with the plans that were taken for `achieve`. Other plans might have served.
    Inconclusive,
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

impl Steps<'_> {
    const NONE: Self = Self { operators: &[], cost: 0, quality: Quality::Partial };
}

/// One search at a time, and all its scratch memory.
#[derive(Debug, Default)]
pub struct Searcher {
    start: Vec<u64>,
    target: Target,
    answers: Answers,
    portfolio: Portfolio,
    /// It is made by the first search that needs it.
    decomposition: Option<Box<dyn Linked>>,
    /// A hook is being asked. If this is found set, one has panicked, and the scratch memory is in no known state.
    is_running: bool,
}

impl Searcher {
    /// Drops the last search and sets up one from `state`. Fill in the goal through the result.
    pub fn start(&mut self, state: &[u64], settings: Settings) -> &mut Target {
        if self.is_running || self.scratch_bytes() > settings.memory_cap {
            *self = Self::default();
        }
        scratch::copy(&mut self.start, state);
        self.answers.forget();
        self.portfolio.reset(settings);
        self.decomposition.iter_mut().for_each(|linked| linked.get_mut().reset());
        self.target.clear();
        &mut self.target
    }

    /// Searches for at most `budget` units of work. Every call of one search takes the same tables.
    ///
    /// After a hook has panicked, the search starts again.
    pub fn run(&mut self, tables: Tables<'_>, game: &mut dyn Game, budget: u64) -> Progress {
        if core::mem::replace(&mut self.is_running, true) {
            let settings = core::mem::take(&mut self.portfolio).settings;
            self.answers = Answers::default();
            self.portfolio.reset(settings);
            self.decomposition.iter_mut().for_each(|linked| linked.get_mut().restart());
        }
        if let Some(invariant) = self.target.row.and_then(|row| tables.goals().invariant(row))
            && !Engine::new(tables, game, Some(&mut self.answers)).test(invariant, &self.start)
        {
            self.is_running = false;
            return Progress::Impossible;
        }
        if let Some(script) = self.target.script {
            let Self { start, target, answers, portfolio, decomposition, .. } = self;
            let linked = link(decomposition, portfolio);
            let progress =
                linked.run(Lent { tables, game, answers, portfolio, target, start }, script, budget);
            self.is_running = false;
            let is_exhaustive = self.portfolio.settings.decomposer.is_some_and(|own| own.is_exhaustive);
            return if progress == Progress::Impossible && !is_exhaustive {
                Progress::Inconclusive
            } else {
                progress
            };
        }
        let (engine, tuning) =
            (Engine::new(tables, game, Some(&mut self.answers)), self.portfolio.settings.tuning);
        let progress = self.portfolio.run(&mut Task::new(engine, &self.target, &self.start, &tuning), budget);
        self.is_running = false;
        progress
    }

    /// The best plan so far.
    pub fn best(&self) -> Steps<'_> {
        match self.target.script {
            None => self.portfolio.best(),
            Some(_) => self.decomposition().map_or(Steps::NONE, Decomposition::best),
        }
    }

    /// The methods behind the plan for a goal with `do:`. It is empty for other goals, and until there is a plan.
    pub fn outline(&self) -> &[Entry] {
        self.decomposition().map_or(&[], Decomposition::outline)
    }

    /// The search for a goal with `do:`, if that is what this is and it has been set up.
    pub(crate) fn decomposition(&self) -> Option<&Decomposition> {
        self.target.script.and(self.decomposition.as_deref()).map(Linked::get)
    }

    /// The same, to be told more between [`start`](Self::start) and [`run`](Self::run).
    pub(crate) fn decomposition_mut(&mut self) -> Option<&mut Decomposition> {
        self.target.script.map(|_| link(&mut self.decomposition, &self.portfolio).get_mut())
    }

    /// The state that the search started from.
    pub(crate) fn origin(&self) -> &[u64] {
        &self.start
    }

    /// Whether its goal has a `do:`.
    pub(crate) fn is_scripted(&self) -> bool {
        self.target.script.is_some()
    }

    /// After a search for a goal with `do:` that noted its reasons: the bits of a state that decide its outcome. Says whether
    /// a hook has a say too, other than in a cost.
    pub(crate) fn reasons(&self, engine: &mut Engine<'_>, mask: &mut Vec<u64>) -> bool {
        scratch::reset(mask, self.start.len(), 0);
        Reads(engine, mask).target(&self.target);
        let mut asks = false;
        if let Some(invariant) = self.target.row.and_then(|row| engine.tables.goals().invariant(row)) {
            asks = decomposition::mark_test(engine, core::iter::empty(), invariant, mask);
        }
        asks | self.decomposition().is_some_and(|search| search.mark_reasons(engine, mask))
    }

    /// What the admissible heuristics say of the start, if the search has asked them.
    pub fn lower_bound(&self) -> Option<u64> {
        self.portfolio.lower_bound()
    }

    /// The units of work that this search has used.
    pub fn work(&self) -> u64 {
        self.decomposition().map_or(self.portfolio.work(), Decomposition::work)
    }

    /// The bytes of scratch memory held.
    pub fn scratch_bytes(&self) -> usize {
        self.start.bytes()
            + self.target.literals.bytes()
            + self.target.bounds.bytes()
            + self.target.tests.bytes()
            + self.answers.bytes()
            + self.portfolio.bytes()
            + self.decomposition.as_ref().map_or(0, |linked| linked.bytes())
    }
}

fn link<'d>(decomposition: &'d mut Option<Box<dyn Linked>>, portfolio: &Portfolio) -> &'d mut dyn Linked {
    let make = || portfolio.settings.decomposer.expect("a domain with `do:` names the decomposer").make();
    &mut **decomposition.get_or_insert_with(make)
}
