//! The order of a search's phases, one unit of work at a time.
//!
//! Nothing here depends on where a budget ends, so a paused search comes to the same plan as an unbroken one.

mod find;
mod improve;

use super::astar::AStar;
use super::greedy::Greedy;
use super::heuristic::{Additive, Estimate};
use super::pairs::Pairs;
use super::path::{Partial, Path};
use super::probe::Probe;
use super::registry::Registry;
use super::relevance::Relevance;
use super::scratch::weigh;
use super::shorten::Shortener;
use super::small::{self, Small, Verdict};
use super::task::Task;
use super::{Progress, Quality, Search, Settings, Steps};
use bitplan_tables::FALSE;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Phase {
    #[default]
    Start,
    Small,
    EvaluateStart,
    Probe,
    FindRelevant,
    Greedy,
    Refute,
    Shorten,
    /// The same for a second opinion, which is in `rival`.
    ShortenRival,
    Price,
    Improve,
    Over(Progress),
}

/// What one search has come to.
#[derive(Clone, Copy, Debug, Default)]
struct Record {
    phase: Phase,
    work: u64,
    /// The part of the work that probes launched by the fallback have had.
    probe_work: u64,
    has_fallen_back: bool,
    knows_relevance: bool,
    has_tried_pairs: bool,
    has_plan: bool,
    is_proved: bool,
    /// The plan has changed since it was last shortened.
    is_rough: bool,
    /// When the fallback, if it runs only for a second opinion, has to give up.
    deadline: u64,
    /// How many times A* has been started.
    restarts: usize,
    /// What the arrays sized by the level take.
    fixed_bytes: usize,
}

#[derive(Debug, Default)]
pub(super) struct Machine {
    pub settings: Settings,
    record: Record,
    additive: Additive,
    estimate: Estimate,
    probe: Probe,
    relevance: Relevance,
    registry: Registry,
    greedy: Greedy,
    pairs: Pairs,
    shortener: Shortener,
    astar: AStar,
    small: Small,
    partial: Partial,
    plan: Path,
    rival: Path,
}

weigh!(Machine: additive, estimate, probe, relevance, registry, greedy, pairs, shortener, astar, small, partial, plan, rival);

impl Machine {
    pub fn reset(&mut self, settings: Settings) {
        (self.settings, self.record) = (settings, Record::default());
        self.partial.clear();
        self.plan.clear();
        self.shortener.found_repeats = false;
    }

    pub fn work(&self) -> u64 {
        self.record.work
    }

    pub fn best(&self) -> Steps<'_> {
        let Record { has_plan, is_proved, phase, .. } = self.record;
        let (path, quality) = match phase {
            _ if has_plan => (&self.plan, if is_proved { Quality::Cheapest } else { Quality::Complete }),
            Phase::Probe if self.partial.path.operators.is_empty() => (self.probe.path(), Quality::Partial),
            _ => (&self.partial.path, Quality::Partial),
        };
        Steps { operators: &path.operators, cost: path.cost, quality }
    }

    pub fn relevance(&mut self, task: &mut Task<'_>) -> &Relevance {
        if !core::mem::replace(&mut self.record.knows_relevance, true) {
            self.relevance.begin(task);
        }
        while !self.relevance.advance(task) {}
        &self.relevance
    }

    pub fn run(&mut self, task: &mut Task<'_>, mut budget: u64) -> Progress {
        loop {
            match self.record.phase {
                Phase::Over(progress) => return progress,
                _ if budget == 0 => return Progress::Paused,
                _ => {}
            }
            budget -= 1;
            self.record.work += 1;
            if let Some(phase) = self.step(task) {
                self.record.phase = phase;
            }
        }
    }

    /// Does a unit of work, and returns the next phase if this one is over.
    fn step(&mut self, task: &mut Task<'_>) -> Option<Phase> {
        match self.record.phase {
            Phase::Start => Some(self.start(task)),
            Phase::Small => Some(match self.small.advance(&mut self.plan)? {
                Verdict::Found => self.found_cheapest(),
                Verdict::Impossible => Phase::Over(Progress::Impossible),
                Verdict::TooLarge => self.evaluate_start(task),
            }),
            Phase::EvaluateStart => Some(match self.additive.advance(task)? {
                false => Phase::Over(Progress::Impossible),
                true if self.settings.probes => {
                    self.probe.begin(task.start);
                    Phase::Probe
                }
                true => self.find_relevant(task),
            }),
            Phase::Probe => self.step_probe(task),
            Phase::FindRelevant => self.relevance.advance(task).then(|| self.search_states(task)),
            Phase::Greedy if self.record.has_plan => self.step_second_opinion(task),
            Phase::Greedy => self.step_greedy(task),
            Phase::Refute => Some(match self.pairs.advance(task, &self.relevance)? {
                true => Phase::Greedy,
                false => Phase::Over(Progress::Impossible),
            }),
            Phase::Shorten => {
                self.shortener.advance(task, &mut self.plan).then(|| self.after_shortening(task))
            }
            Phase::ShortenRival => self.shortener.advance(task, &mut self.rival).then(|| {
                if self.rival.cost < self.plan.cost {
                    self.plan.copy_from(&self.rival);
                }
                Phase::Over(Progress::Found)
            }),
            Phase::Price => self.astar.cut.prepare(task).then(|| self.restart_astar(task)),
            Phase::Improve => self.step_astar(task),
            Phase::Over(_) => None,
        }
    }

    fn start(&mut self, task: &mut Task<'_>) -> Phase {
        if task.reached(task.start) {
            return self.found_cheapest();
        }
        let mut missing = task.target.literals.iter().filter(|literal| !literal.holds(task.start));
        if task.target.condition == FALSE || missing.any(|literal| task.achievers(*literal).len() == 0) {
            return Phase::Over(Progress::Impossible);
        }
        self.record.fixed_bytes = fixed_bytes(task, self.settings.search);
        if !self.has_room(0) {
            return Phase::Over(Progress::OutOfMemory);
        }
        if self.settings.search == Search::Cheapest && self.settings.probes && self.has_room(small::DEMAND) {
            self.record.fixed_bytes += small::DEMAND;
            if self.small.begin(task) {
                return Phase::Small;
            }
        }
        self.evaluate_start(task)
    }

    fn found_cheapest(&mut self) -> Phase {
        (self.record.has_plan, self.record.is_proved) = (true, true);
        Phase::Over(Progress::Found)
    }

    fn evaluate_start(&mut self, task: &mut Task<'_>) -> Phase {
        self.additive.prepare(task);
        self.additive.begin(task, task.start);
        Phase::EvaluateStart
    }

    /// Judged by what the search has put in its lists, not by what earlier ones left allocated.
    fn has_room(&self, bytes: usize) -> bool {
        bytes.saturating_add(self.record.fixed_bytes) <= self.settings.memory_cap
    }

    fn fallback_demand(&self) -> usize {
        if self.record.has_fallen_back { self.registry.demand(1) + self.greedy.demand() } else { 0 }
    }

    fn find_relevant(&mut self, task: &mut Task<'_>) -> Phase {
        if core::mem::replace(&mut self.record.knows_relevance, true) {
            return self.search_states(task);
        }
        self.relevance.begin(task);
        Phase::FindRelevant
    }

    fn search_states(&mut self, task: &mut Task<'_>) -> Phase {
        if self.record.has_plan && self.settings.search != Search::Fast {
            self.astar.cut.forget_prices();
            return Phase::Price;
        }
        self.record.has_fallen_back = true;
        self.registry.begin(task.start, &self.relevance.mask);
        self.greedy.begin(task, &mut self.additive);
        Phase::Greedy
    }

    fn shorten(&mut self, task: &mut Task<'_>) -> Phase {
        (self.record.has_plan, self.record.is_rough) = (true, false);
        if !self.has_room(self.fallback_demand() + Shortener::demand(task, &self.plan)) {
            return self.after_shortening(task);
        }
        self.shortener.begin(task, self.partial.first_estimate);
        Phase::Shorten
    }

    fn after_shortening(&mut self, task: &mut Task<'_>) -> Phase {
        self.record.is_proved |= self.plan.cost == 0;
        match self.settings.search {
            _ if self.record.is_proved => Phase::Over(Progress::Found),
            Search::Fast if self.is_suspect() => self.ask_second_opinion(task),
            Search::Fast => Phase::Over(Progress::Found),
            _ if self.record.restarts == 0 => self.find_relevant(task),
            _ => self.restart_astar(task),
        }
    }
}

/// A generous bound on the arrays whose size follows from the level alone.
fn fixed_bytes(task: &Task<'_>, search: Search) -> usize {
    let (rules, facts) = (task.relaxed.bodies.len() as usize, task.relaxed.facts as usize);
    let (operators, calls) =
        (task.engine.operators.count() as usize, task.engine.expressions.calls.len() as usize);
    let fast = 17 * rules + 48 * facts + 2 * operators + 8 * calls + 1024 * task.start.len() + 2048;
    if search == Search::Fast { fast } else { fast + 28 * rules + 24 * facts }
}
