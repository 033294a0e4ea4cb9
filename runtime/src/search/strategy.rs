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
        Self { search: Searcher::search_portfolio, schedule, evaluate: evaluate::<true>, decomposer: None }
    }

    /// The same with the search for goals with `do:`.
    #[must_use]
    pub const fn with_tasks(self, decomposer: Decomposer) -> Self {
        Self { decomposer: Some(decomposer), ..self }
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
