//! What the solvers of one search share.

use super::heuristic::{Guide, Potential};
use super::path::{Best, Path};
use super::registry::{Registry, StateId};
use super::relevance::Relevance;
use super::task::Task;
use super::tour::{Builder, Walker};
use super::{Search, Settings};
use crate::engine::memory::weigh;

/// Where a lookahead is to run from.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Origin {
    /// A state of the registry, or else the start.
    pub state: Option<StateId>,
    /// Its estimate, while the guide still holds its evaluation.
    pub estimate: Option<u64>,
}

#[derive(Debug, Default)]
pub(super) struct Workspace {
    pub best: Best,
    pub guide: Guide,
    pub potential: Potential,
    pub relevance: Relevance,
    pub registry: Registry,
    pub walker: Walker,
    pub builder: Builder,
    pub origin: Origin,
    /// A path that a solver is working on.
    pub draft: Path,
    /// The first relaxed plan reads a number.
    pub has_numbers: bool,
    /// The parts of the goal have been tried one by one, which another turn would only repeat.
    pub has_serialized: bool,
    /// Solvers that take short cuts may be used.
    pub takes_shortcuts: bool,
    /// A plan that has been found may be changed for a cheaper one with other steps.
    pub improves: bool,
    /// The search is for the cheapest plan alone, and has no use for those on the way.
    pub is_exact: bool,
    /// The search does not have its fast plan yet.
    pub is_hurried: bool,
    /// The search goes on after its fast plan.
    pub optimizes: bool,
    /// How many turns the timetable has had, and whether the plan that it is given is the cheapest without the clock.
    pub timetable_rounds: u32,
    pub is_proved: bool,
    pub memory_cap: usize,
}

weigh!(Workspace: best, guide, potential, relevance, registry, walker, builder, draft);

impl Workspace {
    /// Sets up for a search with these settings.
    pub fn configure(&mut self, settings: &Settings) {
        self.guide.extractor = settings.strategy.schedule.extractor;
        self.guide.additive.pricer = settings.strategy.schedule.pricer;
        self.has_numbers = false;
        self.has_serialized = false;
        self.takes_shortcuts = settings.probes;
        self.improves = settings.improves;
        self.is_exact = settings.search == Search::Cheapest;
        self.optimizes = settings.search != Search::Fast;
        self.is_hurried = true;
        self.memory_cap = settings.memory_cap;
    }

    /// Makes the draft the path to the origin.
    pub fn draft_origin(&mut self) {
        match self.origin.state {
            Some(id) => self.registry.trace(id, &mut self.draft),
            None => self.draft.clear(),
        }
    }

    /// How many moves the game may have been asked about once the plan has been improved: two rows for each move, and one more.
    ///
    /// An anytime search goes on for as long as it is given, so no path is too much for it to ask for.
    pub fn moves_worth_asking(&self, task: &Task<'_>) -> u32 {
        if !self.best.is_plan || self.optimizes && !self.is_exact {
            return u32::MAX;
        }
        let moves =
            self.best.path.operators.iter().filter(|operator| task.routes.is_edge(**operator)).count() as u32;
        if moves == 0 { 0 } else { task.routes.spots.len().saturating_mul(moves.saturating_mul(2) | 1) }
    }

    /// Whether a plan is worth thinking of as a tour: numbers matter, or ways differ in cost.
    pub fn suits_tours(&self, task: &Task<'_>) -> bool {
        self.has_numbers || !task.routes.spots.is_empty() && !task.is_uniform()
    }
}

impl Origin {
    pub fn state<'a, 't: 'a>(&self, task: &Task<'t>, registry: &'a Registry) -> &'a [u64] {
        self.state.map_or(task.start, |id| registry.state(id))
    }
}
