//! Searching from a typed state.

use super::hooks::TypedGame;
use super::raw::schema;
use super::{AnsweredBy, Domain, Level, Objective, Plan, State};
use crate::agent::{Context, HookAnswers, Inquiry, Mandate, Schema, Scratch, TrackedGame};
use crate::engine::{Engine, Game};
use crate::lazy::Lazy;
use crate::level::{Generations, Storage, goals_of};
use crate::search::{Progress, Search, Searcher, Settings, Steps, Strategy, UNIT};
use core::cell::Cell;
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
    generations: Generations,
    /// It is made by the first agent that thinks.
    workspace: Lazy<Workspace>,
    /// About how many instructions agents have ever spent on it, for a recorder.
    pub(crate) effort: u64,
}

/// What an agent needs for a thought, besides the searcher.
#[derive(Default)]
struct Workspace {
    scratch: Scratch,
    answers: HookAnswers,
    inquiry: Inquiry,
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
    /// No method works with the plans that were taken for `achieve`, or with HDDL's unordered subtasks as they are written.
    /// Other plans or orders might have served.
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
        let storage = &state.level.storage;
        if self.level.as_ref() != Some(storage) {
            self.level = Some(storage.clone());
        }
        self.generations.clone_from(&state.generations);
        let target = self.searcher.start(&state.words, (schema::<D>().link)(self.settings));
        goal.wanted().aim(storage.tables(), &state.generations, target);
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
        let generations = self.generations.clone();
        let game = &mut TypedGame::<D, H>::new(hooks).with_generations(generations.as_slice());
        match self.run(&level.storage, game, budget).map(drop) {
            Err(NoPlan::Impossible) if D::UNBOUNDED => Err(NoPlan::OutOfRange),
            Err(no_plan) => Err(no_plan),
            Ok(()) => Ok(Plan::new(level, &generations, &self.searcher)),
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
        (self.level.as_ref() == Some(&level.storage))
            .then(|| Plan::new(level, &self.generations, &self.searcher))
    }

    /// Lends itself to an agent that is in no crowd.
    #[inline(never)]
    pub(crate) fn lend(
        &mut self,
        level: &Storage,
        schema: &Schema,
        state: &[u64],
        game: &mut dyn Game,
        work: &mut dyn FnMut(&mut Context<'_>),
    ) {
        let Workspace { scratch, answers, inquiry } = self.workspace.make();
        // A hook may have panicked in another agent's search.
        inquiry.abandon();
        let (hook_reads, searches) = (&Cell::new(0), inquiry.searches);
        let game = &mut TrackedGame::new(game, answers, hook_reads);
        let (engine, searcher, settings) =
            (Engine::new(level.tables(), game, None), &mut self.searcher, self.settings);
        let (society, mandate) = (None, Mandate::UNLIMITED);
        // The agent's search takes the place of the game's own.
        let own_level = self.level.take();
        let mut context = Context {
            engine,
            goals: goals_of(level.tables()),
            schema,
            state,
            hook_reads,
            scratch,
            searcher,
            inquiry,
            settings,
            society,
            mandate,
        };
        work(&mut context);
        self.effort =
            self.effort.wrapping_add(context.take_effort() + (u64::MAX - context.mandate.allowance) * UNIT);
        self.level = own_level.filter(|_| inquiry.searches == searches);
    }

    /// The units of work that the last search has used.
    pub fn work(&self) -> u64 {
        self.searcher.work()
    }

    /// The bytes of scratch memory that it holds.
    pub fn scratch_bytes(&self) -> usize {
        self.searcher.scratch_bytes()
    }
}

impl Default for Planner {
    fn default() -> Self {
        Self {
            searcher: Searcher::default(),
            settings: Settings::new(Strategy::NONE),
            level: None,
            generations: Generations::default(),
            workspace: Lazy::NONE,
            effort: 0,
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
                "no method works with the plans that `achieve` took, or with unordered subtasks as written; \
                 have `achieve` want what later steps need, or write another order"
            }
            Self::NotStarted => "the planner has no search in this level; start one first",
        })
    }
}

impl core::error::Error for NoPlan {}
