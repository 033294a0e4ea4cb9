//! Which solver gets which turn, for each kind of search. A solver that does not apply is passed over.

use super::Kind::{self, *};
use crate::search::Search;
use crate::search::task::Task;
use Allowance::*;

/// How much work a turn may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Allowance {
    /// Until the solver is done.
    Whole,
    /// Enough for a task of a few hundred states. The solver does not go on from there.
    Glance,
    /// A fixed amount, after which something else is worth a try.
    Patience,
    /// A little, and a multiple of what the first plan took. It is renewed while the plan gets cheaper.
    Improvement,
    /// What the fast plan took, times a share that shrinks while the plan gets no better.
    Exploring,
    /// The same, times a share that grows.
    Proving,
}

pub(super) type Turn = (Kind, Allowance);

/// The short cuts to a plan, from the start or from each state of greedy search that is nearer to the goal than any before.
pub(super) fn shortcuts(task: &Task<'_>) -> &'static [Turn] {
    // A tour knows the shortest ways of one character only.
    if task.routes.is_sole != 0 {
        &[(Construction, Whole), (Lookahead, Whole)]
    } else {
        &[(Lookahead, Whole), (Construction, Whole)]
    }
}

/// What follows a proof, so that the cheapest plan has no free steps that it can do without.
pub(super) const AFTER_PROOF: &[Turn] = &[(Elimination, Whole)];

/// How many parts it takes to have a plan, and to have the fast plan.
pub(super) const FIRST_PLAN: usize = 3;
pub(super) const FAST_PLAN: usize = 4;

/// The turns of a part of a search, or `None` once it is over.
pub(super) fn part(search: Search, index: usize, task: &Task<'_>) -> Option<&'static [Turn]> {
    Some(match (index, search) {
        (0, _) => &[(Small, Whole), (Relaxation, Whole)],
        (1, _) => shortcuts(task),
        // This ends with a plan, a proof that there is none, or no memory.
        (2, _) => &[(Shortage, Whole), (AStar, Glance), (Greedy, Patience), (Mutex, Whole), (Greedy, Whole)],
        (FIRST_PLAN, _) => &[(Elimination, Whole), (LocalSearch, Improvement), (Elimination, Whole)],
        (_, Search::Fast) => return None,
        (_, Search::Cheapest) => &[(AStar, Whole)],
        (_, Search::Anytime) => &[(AStar, Proving), (Elimination, Whole), (LocalSearch, Exploring)],
    })
}
