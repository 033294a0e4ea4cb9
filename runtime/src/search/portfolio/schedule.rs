//! Which solver gets which turn, for each class of domain and each kind of search. A solver that does not apply is passed over.

use super::slots::{Linked, Slot};
use crate::search::heuristic::{Extractor, Pricer, RelaxedPlan};
use crate::search::solver::*;
use crate::search::task::Task;
use crate::search::{Search, Settings};
use Allowance::*;

/// How much work a turn may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::search) enum Allowance {
    /// Until the solver is done.
    Whole,
    /// Enough for a task of a few hundred states. The solver does not go on from there.
    Glance,
    /// A fixed amount, after which something else is worth a try.
    Patience,
    /// Many times that.
    Endurance,
    /// A little, and twice what the search has taken so far.
    Doubling,
    /// What the fast plan took, times a share that shrinks while the plan gets no better.
    Exploring,
    /// The same, times a share that grows.
    Proving,
}

pub(in crate::search) type Turns = &'static [(&'static Linked, Allowance)];

/// The parts of a search, in order.
#[derive(Debug)]
pub(in crate::search) struct Schedule {
    /// Quick answers, and the estimate at the start.
    opening: Turns,
    /// The short cuts to a plan, from the start or from each state of greedy search that is nearer to the goal than any before.
    /// A tour knows the shortest ways of one character only, so the first is for several, and the second for one.
    shortcuts: [Turns; 2],
    /// This ends with a plan, a proof that there is none, or no memory.
    complete: Turns,
    /// After this the search has its fast plan.
    improvement: Turns,
    /// All of a search whose steps must keep some goals true, or pass a gate.
    guarded: Turns,
    /// Reads a relaxed plan off h_add, if that is to count numbers.
    pub extractor: Option<Extractor>,
    /// Puts off the questions of h_add to the game.
    pub pricer: Option<&'static Pricer>,
}

const SMALL: &Linked = &Linked::new::<Small>(Slot::Small);
const LAST_STEP: &Linked = &Linked::new::<LastStep>(Slot::LastStep);
const BEELINE: &Linked = &Linked::new::<Beeline>(Slot::Beeline);
const RELAXATION: &Linked = &Linked::new::<Relaxation>(Slot::Relaxation);
const CONSTRUCTION: &Linked = &Linked::new::<Construction>(Slot::Construction);
const LOOKAHEAD: &Linked = &Linked::new::<Lookahead>(Slot::Lookahead);
const CYCLIC: &Linked = &Linked::new::<Cyclic>(Slot::Cyclic);
const FIRST_CYCLIC: &Linked = &CYCLIC.only_if(Cyclic::seeks);
const SHORTAGE: &Linked = &Linked::new::<Shortage>(Slot::Shortage);
const PROJECTION: &Linked = &Linked::new::<Projection>(Slot::Projection);
const SERIALIZATION: &Linked = &Linked::new::<Serialization>(Slot::Serialization);
const GREEDY: &Linked = &Linked::new::<Greedy<false>>(Slot::Greedy);
const DECODING_GREEDY: &Linked = &Linked::new::<Greedy<true>>(Slot::DecodingGreedy);
const MUTEX: &Linked = &Linked::new::<Mutex>(Slot::Mutex);
const ELIMINATION: &Linked = &Linked::new::<Elimination>(Slot::Elimination);
const LOCAL_SEARCH: &Linked = &Linked::new::<LocalSearch>(Slot::LocalSearch);
const A_STAR: &Linked = &Linked::new::<AStar>(Slot::AStar);

/// For a strategy that runs no portfolio.
pub(in crate::search) const NONE: Schedule = Schedule {
    opening: &[],
    shortcuts: [&[]; 2],
    complete: &[],
    improvement: &[],
    guarded: &[],
    extractor: None,
    pricer: None,
};

pub(in crate::search) const UNIFORM: Schedule = Schedule {
    opening: &[(RELAXATION, Whole)],
    shortcuts: [&[(LOOKAHEAD, Whole)]; 2],
    complete: &[(GREEDY, Patience), (MUTEX, Whole), (GREEDY, Whole)],
    improvement: &[(ELIMINATION, Whole)],
    guarded: &[(RELAXATION, Whole), (GREEDY, Whole)],
    extractor: None,
    pricer: None,
};

pub(in crate::search) const COSTS: Schedule = Schedule {
    opening: &[(SMALL, Whole), (LAST_STEP, Whole), (BEELINE, Whole), (RELAXATION, Whole)],
    shortcuts: [&[(LOOKAHEAD, Whole), (CONSTRUCTION, Whole)], &[(CONSTRUCTION, Whole), (LOOKAHEAD, Whole)]],
    complete: &[
        (FIRST_CYCLIC, Patience),
        (DECODING_GREEDY, Patience),
        (MUTEX, Whole),
        (FIRST_CYCLIC, Endurance),
        (DECODING_GREEDY, Whole),
    ],
    improvement: &[
        (ELIMINATION, Whole),
        (LOCAL_SEARCH, Doubling),
        (CYCLIC, Whole),
        (LOCAL_SEARCH, Doubling),
        (ELIMINATION, Whole),
    ],
    guarded: &[(RELAXATION, Whole), (DECODING_GREEDY, Whole)],
    pricer: Some(Pricer::LINKED),
    ..UNIFORM
};

pub(in crate::search) const NUMBERS: Schedule = Schedule {
    complete: &[
        (SHORTAGE, Whole),
        (PROJECTION, Patience),
        (A_STAR, Glance),
        (SERIALIZATION, Whole),
        (FIRST_CYCLIC, Patience),
        (DECODING_GREEDY, Patience),
        (MUTEX, Whole),
        (FIRST_CYCLIC, Doubling),
        (SERIALIZATION, Whole),
        (FIRST_CYCLIC, Endurance),
        (DECODING_GREEDY, Whole),
    ],
    improvement: &[
        (SERIALIZATION, Whole),
        (ELIMINATION, Whole),
        (LOCAL_SEARCH, Doubling),
        (CYCLIC, Whole),
        (LOCAL_SEARCH, Doubling),
        (ELIMINATION, Whole),
    ],
    extractor: Some(RelaxedPlan::advance::<true>),
    ..COSTS
};

/// What follows the fast plan, again and again until that is proved cheapest.
pub(in crate::search) const CHEAPEST: Turns = &[(A_STAR, Whole)];
pub(in crate::search) const ANYTIME: Turns =
    &[(A_STAR, Proving), (ELIMINATION, Whole), (CYCLIC, Exploring), (LOCAL_SEARCH, Doubling)];

/// The last turn of every search in a domain with a clock.
pub(in crate::search) const TIMETABLE: Turns = &[(&Linked::new::<Timetable>(Slot::Timetable), Whole)];

/// What follows a proof, so that the cheapest plan has no free steps that it can do without.
pub(super) const AFTER_PROOF: Turns = &[(ELIMINATION, Whole)];

/// How many parts it takes to have the fast plan.
pub(super) const FAST_PLAN: usize = 4;

impl Schedule {
    pub(super) fn shortcuts(&self, task: &Task<'_>) -> Turns {
        self.shortcuts[usize::from(task.routes.is_sole != 0)]
    }
}

/// The turns of a part of a search, or `None` once it is over.
pub(super) fn part(settings: &Settings, index: usize, task: &Task<'_>, has_plan: bool) -> Option<Turns> {
    let schedule = settings.strategy.schedule;
    let optimizing = match (index, settings.search) {
        // Only greedy search looks at each state on the way.
        (0, _) if task.target.is_guarded() => return Some(schedule.guarded),
        _ if task.target.is_guarded() => return None,
        (0, _) => return Some(schedule.opening),
        // Not even to ask their solvers spares a first search the paging in of their code.
        (1 | 2, _) if has_plan => return Some(&[]),
        (1, _) => return Some(schedule.shortcuts(task)),
        (2, _) => return Some(schedule.complete),
        (3, _) => return Some(schedule.improvement),
        (_, Search::Fast) => return None,
        // No plan counts until it fits the clock, so the timetable does the improving.
        (_, Search::Anytime) if task.engine.has_clock => return None,
        (_, Search::Cheapest) => settings.optimizer.cheapest,
        (_, Search::Anytime) => settings.optimizer.anytime,
    };
    Some(optimizing.expect("a search is chosen together with its optimizer"))
}
