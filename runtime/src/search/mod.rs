//! Search over states of plain words.
//!
//! A goal that the compiler has `solved` is looked up. Otherwise the domain's `strategy` picks the search on `flags`, or a portfolio
//! of solvers. Those first find a plan, and then improve it. For `Cheapest` and `Anytime`, that plan becomes the bound that A* has to beat.
//! A goal with `do:` goes to `decomposition`, which asks the portfolio for each `achieve`.

mod ascent;
mod decomposition;
mod flags;
mod folded;
mod heuristic;
mod masks;
mod path;
mod portfolio;
mod registry;
mod relevance;
mod solved;
mod solver;
mod strategy;
mod task;
mod tour;
mod tuning;
mod workspace;

pub use decomposition::{Decomposer, Entry, Place, Visit, Walk};
pub(crate) use decomposition::{Decomposition, Resumption, mark_method, mark_test};
pub use strategy::{Optimizer, Strategy};
pub use tuning::Tuning;
pub(crate) use tuning::UNIT;

use crate::engine::memory::Weigh;
use crate::engine::{Answers, Engine, Game, Reads, Target};
use crate::list::List;
use alloc::{boxed::Box, vec::Vec};
use ascent::Ascent;
use bitplan_tables::{OperatorId, Tables};
use core::fmt;
use decomposition::{Lent, Linked};
use flags::{FlagSearch, FlagTask};
use portfolio::{Boxed, Portfolio};
use solved::{Lookup, Question};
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
    /// Off, the searches take no short cuts: they are greedy search and A* alone, even for a solved goal.
    pub probes: bool,
    /// Off, a plan is left as it was found, unless A* finds a cheaper one.
    pub improves: bool,
    /// The thresholds.
    pub tuning: Tuning,
    /// The solvers for the domain.
    pub strategy: Strategy,
    /// Those for `search`, which [`set_search`](Self::set_search) keeps in step.
    pub optimizer: Optimizer,
}

impl Settings {
    /// For the fast search, and with no code but the strategy's.
    #[inline]
    pub fn new(strategy: Strategy) -> Self {
        Self {
            search: Search::Fast,
            memory_cap: 64 << 20,
            probes: true,
            improves: true,
            tuning: Tuning::default(),
            strategy,
            optimizer: Optimizer::of(Search::Fast),
        }
    }

    /// Chooses which plan to look for, and links the solvers for that.
    #[inline(always)]
    pub fn set_search(&mut self, search: Search) {
        self.search = search;
        self.optimizer = Optimizer::of(search);
    }
}

/// These serve any domain and any `search`, and so link every solver.
impl Default for Settings {
    fn default() -> Self {
        Self { optimizer: Optimizer::ALL, ..Self::new(Strategy::NUMBERS.with_tasks(Decomposer::LINKED)) }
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
pub struct Searcher {
    start: List<u64>,
    target: Target,
    settings: Settings,
    answers: Answers,
    lookup: Lookup,
    flags: FlagSearch,
    /// Each of these two is made by the first search that needs it.
    portfolio: Option<Box<dyn Boxed>>,
    decomposition: Option<Box<dyn Linked>>,
    /// The same for a goal with `most:` or `least:`.
    ascent: Option<Box<Ascent>>,
    /// With a clock: when each step of the best plan begins, and room to work that out.
    starts: List<i32>,
    course: [List<u64>; 2],
    /// More than the lookup has been used since the last start.
    has_searched: bool,
    /// A hook is being asked. If this is found set, one has panicked, and the scratch memory is in no known state.
    is_running: bool,
}

impl Default for Searcher {
    #[inline(never)]
    fn default() -> Self {
        Self {
            start: List::new(),
            target: Target::default(),
            answers: Answers::default(),
            lookup: Lookup::default(),
            settings: Settings::new(Strategy::NONE),
            flags: FlagSearch::default(),
            portfolio: None,
            decomposition: None,
            ascent: None,
            starts: List::new(),
            course: Default::default(),
            has_searched: false,
            is_running: false,
        }
    }
}

impl Searcher {
    /// Drops the last search and sets up one from `state`. Fill in the goal through the result.
    #[inline]
    pub fn start(&mut self, state: &[u64], settings: Settings) -> &mut Target {
        if self.has_searched || self.is_running || settings.memory_cap < self.settings.memory_cap {
            self.drop_search(settings.memory_cap);
        }
        self.start.assign(state);
        self.settings = settings;
        self.answers.forget();
        self.lookup.clear();
        self.target.clear();
        &mut self.target
    }

    fn drop_search(&mut self, memory_cap: usize) {
        if self.is_running || self.scratch_bytes() > memory_cap {
            *self = Self::default();
        }
        self.has_searched = false;
        self.flags.reset();
        self.starts.clear();
        if let Some(ascent) = &mut self.ascent {
            ascent.reset();
        }
        if let Some(boxed) = &mut self.portfolio {
            boxed.get_mut().reset();
        }
        if let Some(linked) = &mut self.decomposition {
            linked.get_mut().reset();
        }
    }

    /// Searches for at most `budget` units of work. Every call of one search takes the same tables.
    ///
    /// After a hook has panicked, the search starts again.
    pub fn run(&mut self, tables: Tables<'_>, game: &mut dyn Game, budget: u64) -> Progress {
        if core::mem::replace(&mut self.is_running, true) {
            self.recover();
        }
        if let Some(invariant) = self.target.row.and_then(|row| tables.goals().invariant(row))
            && (self.settings.strategy.evaluate)(tables, game, &mut self.answers, invariant, &self.start) == 0
        {
            self.is_running = false;
            return Progress::Impossible;
        }
        let Settings { probes, memory_cap, .. } = self.settings;
        let question = Question { tables, target: &self.target, start: &self.start, memory_cap };
        let before = self.lookup.work;
        let listed = if probes && !self.target.is_guarded() {
            self.lookup.run(question, game, &mut self.answers, budget)
        } else {
            None
        };
        let progress = listed.unwrap_or_else(|| {
            self.has_searched = true;
            (self.settings.strategy.search)(self, tables, game, budget - (self.lookup.work - before))
        });
        self.is_running = false;
        progress
    }

    /// Keeps what was asked, and drops all scratch memory.
    #[cold]
    fn recover(&mut self) {
        let mut old = core::mem::take(self);
        core::mem::swap(&mut self.start, &mut old.start);
        core::mem::swap(&mut self.target, &mut old.target);
        core::mem::swap(&mut self.decomposition, &mut old.decomposition);
        self.settings = old.settings;
        if let Some(ascent) = &old.ascent {
            ascent.undo(&mut self.settings, &mut self.start);
        }
        self.has_searched = true;
        self.is_running = true;
        if let Some(linked) = &mut self.decomposition {
            linked.get_mut().restart();
        }
    }

    fn search_flags<const EVALUATES: bool>(
        &mut self,
        tables: Tables<'_>,
        game: &mut dyn Game,
        budget: u64,
    ) -> Progress {
        let Self { start, target, answers, settings, flags, .. } = self;
        flags.run(
            &mut FlagTask::<EVALUATES> { tables, game, answers, target, start: start[0], settings },
            budget,
        )
    }

    fn search_portfolio(&mut self, tables: Tables<'_>, game: &mut dyn Game, budget: u64) -> Progress {
        let Self { start, target, answers, settings, portfolio, decomposition, .. } = self;
        let portfolio = get_or_make(portfolio);
        portfolio.settings = *settings;
        if let Some(script) = target.script {
            let linked = link(decomposition, settings);
            let progress =
                linked.run(Lent { tables, game, answers, portfolio, target, start }, script, budget);
            let is_exhaustive = settings.strategy.decomposer.is_some_and(|own| own.is_exhaustive);
            return if progress == Progress::Impossible && !is_exhaustive {
                Progress::Inconclusive
            } else {
                progress
            };
        }
        let engine = Engine::new(tables, game, Some(answers));
        portfolio.run(&mut Task::new(engine, target, start, &settings.tuning), budget)
    }

    /// Has the portfolio and the decomposition begin again.
    fn restart_solvers(&mut self) {
        if let Some(boxed) = &mut self.portfolio {
            boxed.get_mut().reset();
        }
        if let Some(linked) = &mut self.decomposition {
            linked.get_mut().restart();
        }
    }

    fn search_timed<const HAS_OBJECTIVES: bool>(
        &mut self,
        tables: Tables<'_>,
        game: &mut dyn Game,
        budget: u64,
    ) -> Progress {
        let search = if HAS_OBJECTIVES { Self::search_best } else { Self::search_portfolio };
        let progress = search(self, tables, game, budget);
        let (mut starts, [mut state, mut next]) =
            (core::mem::take(&mut self.starts), core::mem::take(&mut self.course));
        let mut answers = core::mem::take(&mut self.answers);
        let engine = &mut Engine::new(tables, game, Some(&mut answers));
        starts.clear();
        state.assign(&self.start);
        next.assign(&self.start);
        for (&operator, clock) in self.best().operators.iter().zip(engine.clock().iter().cycle()) {
            starts.push(clock.after(&state, engine.wait(operator, &state).unwrap_or(0)) as i32);
            engine.apply(operator, &state, &mut next);
            core::mem::swap(&mut state, &mut next);
        }
        self.answers = answers;
        self.starts = starts;
        self.course = [state, next];
        progress
    }

    /// What the clock shows when each step of the best plan begins. It is empty without a clock.
    pub fn starts(&self) -> &[i32] {
        &self.starts
    }

    /// Whether the outcome may be another at another time.
    pub(crate) fn has_read_clock(&self) -> bool {
        self.portfolio().is_some_and(Portfolio::has_read_clock)
            || self.ascent.as_ref().is_some_and(|own| own.has_read_clock)
    }

    fn portfolio(&self) -> Option<&Portfolio> {
        self.portfolio.as_deref().map(Boxed::get)
    }

    /// The best plan so far.
    #[inline]
    pub fn best(&self) -> Steps<'_> {
        match self.target.script {
            None if let Some(best) = self.ascent.as_ref().and_then(|ascent| ascent.best()) => best,
            None => {
                let portfolio = || self.portfolio().map_or(Steps::NONE, Portfolio::best);
                self.lookup.best().or_else(|| self.flags.best()).unwrap_or_else(portfolio)
            }
            Some(_) if self.ascent.as_ref().is_some_and(|ascent| ascent.is_climbing()) => Steps::NONE,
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
        self.has_searched = true;
        self.target.script.map(|_| link(&mut self.decomposition, &self.settings).get_mut())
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
        mask.clear();
        mask.resize(self.start.len(), 0);
        Reads(engine, mask).target(&self.target);
        let mut asks = false;
        if let Some(invariant) = self.target.row.and_then(|row| engine.tables.goals().invariant(row)) {
            asks = mark_test(engine, core::iter::empty(), invariant, mask);
        }
        asks | self.decomposition().is_some_and(|search| search.mark_reasons(engine, mask))
    }

    /// What the admissible heuristics say of the start, if the search has asked them.
    pub fn lower_bound(&self) -> Option<u64> {
        self.portfolio()?.lower_bound()
    }

    /// The units of work that this search has used.
    pub fn work(&self) -> u64 {
        let portfolio = self.portfolio().map_or(0, Portfolio::work);
        self.decomposition().map_or(self.lookup.work + self.flags.work + portfolio, Decomposition::work)
            + self.ascent.as_ref().map_or(0, |ascent| ascent.work)
    }

    /// The bytes of scratch memory held.
    pub fn scratch_bytes(&self) -> usize {
        self.start.bytes()
            + self.target.literals.bytes()
            + self.target.bounds.bytes()
            + self.target.tests.bytes()
            + self.target.kept.bytes()
            + self.answers.bytes()
            + self.lookup.bytes()
            + self.flags.bytes()
            + self.ascent.as_ref().map_or(0, |ascent| ascent.bytes())
            + self.portfolio.as_ref().map_or(0, |boxed| boxed.bytes())
            + self.decomposition.as_ref().map_or(0, |linked| linked.bytes())
    }
}

impl fmt::Debug for Searcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Searcher")
            .field("target", &self.target)
            .field("work", &self.work())
            .finish_non_exhaustive()
    }
}

fn get_or_make(portfolio: &mut Option<Box<dyn Boxed>>) -> &mut Portfolio {
    portfolio.get_or_insert_with(|| Box::new(Portfolio::default())).get_mut()
}

fn link<'d>(decomposition: &'d mut Option<Box<dyn Linked>>, settings: &Settings) -> &'d mut dyn Linked {
    let make = || settings.strategy.decomposer.expect("a domain with `do:` names the decomposer").make();
    &mut **decomposition.get_or_insert_with(make)
}
