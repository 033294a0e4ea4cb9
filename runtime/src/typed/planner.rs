//! Searching from a typed state.

use super::hooks::TypedGame;
use super::storage::Storage;
use super::{AnsweredBy, Domain, Level, Objective, Plan, State};
use crate::engine::Game;
use crate::scheduler::{Lane, Mirror, Scheduler, Scratch};
use crate::search::{Progress, Search, Searcher, Settings, Steps, Strategy};
use core::fmt;

/// Finds plans, one search at a time, for any domain and level.
///
/// It owns all scratch memory and keeps it, so a search allocates nothing once the planner has done one as
/// large. Keep one for each thread. It remembers no answer from one search to the next.
///
/// ```
/// use bitplan::{Planner, Search};
///
/// bitplan::domain! {
///     mod cook;
///     var has_food;
///     var fed;
///     verb forage { effect: has_food; cost: 3; }
///     verb eat { pre: has_food; effect: fed, !has_food; }
///     goal survive { want: fed; }
/// }
/// use cook::{Action, Goal};
///
/// let mut planner = Planner::new().with_search(Search::Cheapest);
/// let plan = planner.plan(&cook::DEFAULT.initial_state(), Goal::Survive, &mut ())?;
/// assert!(plan.iter().eq([Action::Forage, Action::Eat]));
/// assert_eq!(plan.cost(), 4);
/// # Ok::<(), bitplan::NoPlan>(())
/// ```
pub struct Planner {
    pub(crate) searcher: Searcher,
    pub(crate) settings: Settings,
    /// The level of the search that was started last.
    pub(crate) level: Option<Storage>,
    pub(crate) scheduler: Scheduler,
    pub(crate) scratch: Scratch,
    mirror: Mirror,
}

/// Why a search gave no plan.
///
/// ```
/// # bitplan::domain! { mod stairs; var height: 0..=9; verb climb { effect: height += 1; } goal landing { want: height == 2; } }
/// let mut state = stairs::DEFAULT.initial_state();
/// state.set(stairs::height(), 5)?; // No verb leads down.
/// let mut planner = bitplan::Planner::new();
/// assert_eq!(planner.plan(&state, stairs::Goal::Landing, &mut ()), Err(bitplan::NoPlan::Impossible));
/// # Ok::<(), bitplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NoPlan {
    /// It is proved that no plan exists.
    Impossible,
    /// The budget is used up. [`Planner::resume`] goes on from here.
    Paused,
    /// The search reached the planner's memory cap. A plan may exist.
    OutOfMemory,
    /// The planner's last search was not in this level, or it has started none.
    NotStarted,
    /// No plan stays within `i32`, in a PDDL domain whose fluents have no bounds of their own.
    OutOfRange,
    /// No method works with the plans that were taken for `achieve`. Other plans for those might have served.
    Inconclusive,
}

impl Planner {
    /// A planner for the [fast](Search::Fast) search, with a memory cap of 64 MiB.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses which plan to look for.
    #[must_use]
    #[inline(always)] // See `set_search`.
    pub fn with_search(mut self, search: Search) -> Self {
        self.set_search(search);
        self
    }

    /// Chooses which plan to look for, from the next search on.
    #[inline(always)] // A game then links only the searches that it names.
    pub fn set_search(&mut self, search: Search) {
        self.settings.set_search(search);
    }

    /// Limits the scratch memory, in bytes.
    #[must_use]
    pub fn with_memory_cap(mut self, bytes: usize) -> Self {
        self.settings.memory_cap = bytes;
        self
    }

    /// Leaves the fast search with its fallback alone, so that tests and benchmarks can reach it.
    #[doc(hidden)]
    #[must_use]
    pub fn without_probes(mut self) -> Self {
        self.settings.probes = false;
        self
    }

    /// Searches to the end. Pass `&mut ()` as `hooks` to use the declared defaults.
    ///
    /// # Errors
    ///
    /// [`NoPlan::Impossible`] or [`NoPlan::OutOfMemory`], and for a goal with `do:` also [`NoPlan::Inconclusive`].
    pub fn plan<D: AnsweredBy<H>, H: ?Sized>(
        &mut self,
        state: &State<D>,
        goal: impl Objective<D>,
        hooks: &mut H,
    ) -> Result<Plan<'_, D>, NoPlan> {
        self.start(state, goal);
        self.resume(state.level(), hooks, u64::MAX)
    }

    /// Drops the last search and sets up one from a copy of `state`. [`resume`](Self::resume) does the work.
    pub fn start<D: Domain>(&mut self, state: &State<D>, goal: impl Objective<D>) {
        self.scheduler.vacate(Lane::FIRST);
        let storage = &state.level.storage;
        if self.level.as_ref() != Some(storage) {
            self.level = Some(storage.clone());
        }
        let settings = Settings { strategy: D::STRATEGY, ..self.settings };
        let words = state.view().whole(&mut self.mirror);
        goal.wanted().aim(storage.tables(), self.searcher.start(words, settings));
    }

    /// Goes on with the search for at most `budget` units of work.
    ///
    /// How the work is sliced does not change the plan, as long as the hooks give the same answers.
    ///
    /// # Errors
    ///
    /// [`NoPlan::Paused`] if there is more to do, [`NoPlan::NotStarted`] if `level` is not the level of the
    /// search, and those of [`plan`](Self::plan).
    pub fn resume<D: AnsweredBy<H>, H: ?Sized>(
        &mut self,
        level: &Level<D>,
        hooks: &mut H,
        budget: u64,
    ) -> Result<Plan<'_, D>, NoPlan> {
        let steps = self.run(&level.storage, &mut TypedGame::<D, H>::new(hooks), budget);
        match steps {
            Err(NoPlan::Impossible) if D::UNBOUNDED => Err(NoPlan::OutOfRange),
            _ => Ok(Plan::new(level, steps?)),
        }
    }

    pub(crate) fn run(
        &mut self,
        level: &Storage,
        game: &mut dyn Game,
        budget: u64,
    ) -> Result<Steps<'_>, NoPlan> {
        if self.level.as_ref() != Some(level) {
            return Err(NoPlan::NotStarted);
        }
        match self.searcher.run(level.tables(), game, budget) {
            Progress::Found => Ok(self.searcher.best()),
            Progress::Impossible => Err(NoPlan::Impossible),
            Progress::Inconclusive => Err(NoPlan::Inconclusive),
            Progress::Paused => Err(NoPlan::Paused),
            Progress::OutOfMemory => Err(NoPlan::OutOfMemory),
        }
    }

    /// The best plan of a search that is paused or out of memory. It may be [partial](Plan::is_partial).
    ///
    /// It is `None` if `level` is not the level of the search.
    pub fn best_so_far<D: Domain>(&self, level: &Level<D>) -> Option<Plan<'_, D>> {
        (self.level.as_ref() == Some(&level.storage)).then(|| Plan::new(level, self.searcher.best()))
    }

    /// Starts a frame in which all [`Agent`](crate::Agent)s that use this planner share `budget` units of work.
    ///
    /// The budget covers all their thinking. Once this has been called, call it before every frame. Until then every thought
    /// runs to its end at once.
    pub fn begin_frame(&mut self, budget: u64) {
        self.scheduler.begin_frame(budget, &mut self.searcher);
    }

    /// Sets what is left of the budget of the frame that is under way, for a second tick of the agents that wait.
    #[doc(hidden)]
    pub fn __renew_frame(&mut self, budget: u64) {
        self.scheduler.renew_frame(budget);
    }

    /// What is left of the budget of [`begin_frame`](Self::begin_frame), if that was called.
    pub fn frame_budget_left(&self) -> Option<u64> {
        self.scheduler.budget_left()
    }

    /// The units of work that the last search has used.
    pub fn work(&self) -> u64 {
        self.searcher.work()
    }

    /// The bytes of scratch memory that it holds.
    pub fn scratch_bytes(&self) -> usize {
        self.searcher.scratch_bytes() + self.scheduler.scratch_bytes()
    }
}

impl Default for Planner {
    fn default() -> Self {
        Self {
            searcher: Searcher::default(),
            settings: Settings::new(Strategy::NONE),
            level: None,
            scheduler: Scheduler::default(),
            scratch: Scratch::default(),
            mirror: Mirror::default(),
        }
    }
}

impl fmt::Debug for Planner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Planner")
            .field("search", &self.settings.search)
            .field("memory_cap", &self.settings.memory_cap)
            .finish_non_exhaustive()
    }
}

impl fmt::Display for NoPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Impossible => "no plan exists",
            Self::Paused => "the search used its budget; resume it, or take the best plan so far",
            Self::OutOfMemory => {
                "the search reached its memory cap; raise the cap, or take the best plan so far"
            }
            Self::OutOfRange => "no plan keeps every fluent within `i32`; bound them with preconditions",
            Self::Inconclusive => {
                "no method works with the plans that `achieve` took; have it want what later steps need"
            }
            Self::NotStarted => "the planner has no search in this level; start one first",
        })
    }
}

impl core::error::Error for NoPlan {}
