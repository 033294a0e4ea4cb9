//! Which solvers a program links.
//!
//! A linker keeps the code that something names. Solvers are named only by schedules, and a schedule only by a constant here.
//! The macro picks a [`Strategy`] for each domain, and a call that asks for a better plan than the fast one picks an [`Optimizer`].

use super::flags::evaluate;
use super::portfolio::schedule::{self, Schedule, Turns};
use super::{Decomposer, Progress, Search, Searcher};
use crate::engine::{Answers, Game};
use bitplan_tables::model::{Class, Domain, Level};
use bitplan_tables::{NodeId, Tables};

/// The solvers for one [`Class`] of domain. All but those for flags are right for any domain, if slower or dearer.
#[derive(Clone, Copy, Debug)]
pub struct Strategy {
    /// The search on flags, or the portfolio.
    pub(super) search: fn(&mut Searcher, Tables<'_>, &mut dyn Game, u64) -> Progress,
    pub(super) schedule: &'static Schedule,
    /// What follows that in a domain with a clock.
    pub(super) timetable: Turns,
    has_objectives: bool,
    /// Reads a goal's `while:`.
    pub(super) evaluate: fn(Tables<'_>, &mut dyn Game, &mut Answers, NodeId, &[u64]) -> i64,
    /// A goal with `do:` needs it.
    pub decomposer: Option<Decomposer>,
}

impl Strategy {
    /// No solver: what a planner has until it is given a domain.
    pub const NONE: Self = Self {
        search: |_, _, _, _| unreachable!("a search is started with its domain's strategy"),
        schedule: &schedule::NONE,
        timetable: &[],
        has_objectives: false,
        evaluate: evaluate::<false>,
        decomposer: None,
    };
    /// For [`Class::Flags`].
    pub const FLAGS: Self = Self { search: Searcher::search_flags::<false>, ..Self::NONE };
    /// For [`Class::HookedFlags`].
    pub const HOOKED_FLAGS: Self =
        Self { search: Searcher::search_flags::<true>, evaluate: evaluate::<true>, ..Self::NONE };
    /// For [`Class::Uniform`].
    pub const UNIFORM: Self = Self::new(&schedule::UNIFORM);
    /// For [`Class::Costs`].
    pub const COSTS: Self = Self::new(&schedule::COSTS);
    /// For [`Class::Numbers`].
    pub const NUMBERS: Self = Self::new(&schedule::NUMBERS);

    const fn new(schedule: &'static Schedule) -> Self {
        Self { search: Searcher::search_portfolio, schedule, evaluate: evaluate::<true>, ..Self::NONE }
    }

    /// The same with the search for goals with `do:`.
    #[must_use]
    pub const fn with_tasks(self, decomposer: Decomposer) -> Self {
        Self { decomposer: Some(decomposer), ..self }
    }

    /// The same for a domain with a clock.
    #[must_use]
    pub const fn with_clock(self) -> Self {
        Self { search: Searcher::search_timed::<false>, timetable: schedule::TIMETABLE, ..self }
    }

    /// The same with the search for goals with `most:` or `least:`. It comes after [`with_clock`](Self::with_clock).
    #[must_use]
    pub const fn with_objectives(self) -> Self {
        let search = if self.has_clock() { Searcher::search_timed::<true> } else { Searcher::search_best };
        Self { search, has_objectives: true, ..self }
    }

    /// Whether it is for a domain in which a goal has `most:` or `least:`.
    pub const fn has_objectives(&self) -> bool {
        self.has_objectives
    }

    /// Whether it is for a domain with a clock.
    pub const fn has_clock(&self) -> bool {
        !self.timetable.is_empty()
    }

    /// One that is right for any domain in these tables, if slower or dearer than the macro's.
    pub(crate) fn for_any(tables: Tables<'_>) -> Self {
        let strategy =
            if tables.timing().field().is_some() { Self::NUMBERS.with_clock() } else { Self::NUMBERS };
        strategy.with_objectives()
    }

    /// What the macro would pick, for a domain that is read at run time. It links every solver.
    pub fn of(domain: &Domain, level: &Level) -> Self {
        let strategy = match domain.class([level].into_iter()) {
            Class::Flags => Self::FLAGS,
            Class::HookedFlags => Self::HOOKED_FLAGS,
            Class::Uniform => Self::UNIFORM,
            Class::Costs => Self::COSTS,
            Class::Numbers => Self::NUMBERS,
        };
        let strategy = if domain.clock.is_some() { strategy.with_clock() } else { strategy };
        let strategy = if domain.bar.is_some() { strategy.with_objectives() } else { strategy };
        strategy.with_tasks(if domain.has_unordered_subtasks() {
            Decomposer::WRITTEN_ORDER
        } else {
            Decomposer::LINKED
        })
    }
}

/// The solvers that go on after the fast plan.
#[derive(Clone, Copy, Debug)]
pub struct Optimizer {
    pub(super) cheapest: Option<Turns>,
    pub(super) anytime: Option<Turns>,
}

/// Two are equal if they serve the same searches.
impl PartialEq for Optimizer {
    fn eq(&self, other: &Self) -> bool {
        self.cheapest.is_some() == other.cheapest.is_some()
            && self.anytime.is_some() == other.anytime.is_some()
    }
}

impl Optimizer {
    /// For any search.
    pub const ALL: Self = Self { cheapest: Some(schedule::CHEAPEST), anytime: Some(schedule::ANYTIME) };

    /// For one search. Where that is a constant, an optimized build links no other.
    #[inline(always)]
    pub const fn of(search: Search) -> Self {
        match search {
            Search::Fast => Self { cheapest: None, anytime: None },
            Search::Cheapest => Self { cheapest: Some(schedule::CHEAPEST), anytime: None },
            Search::Anytime => Self { cheapest: None, anytime: Some(schedule::ANYTIME) },
        }
    }
}
