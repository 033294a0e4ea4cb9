//! The solvers of the portfolio, behind one interface.
//!
//! | Solver | Finds | Proves |
//! |---|---|---|
//! | [`Small`] | The cheapest plan of a task that fits a word | That, or that there is none |
//! | [`LastStep`] | A plan of one step | That none is cheaper |
//! | [`Beeline`] | A plan that is one walk and its last step | Nothing |
//! | [`Relaxation`] | Nothing | That not even the task without deletes has a plan |
//! | [`Lookahead`] | A plan, where no number matters | Nothing |
//! | [`Construction`] | A plan, with counts and shortest ways | Nothing |
//! | [`Shortage`] | Nothing | That some stock must run short |
//! | [`Projection`] | Nothing | That there is no plan even if all places are one |
//! | [`Greedy`] | A plan, if there is one | That there is none |
//! | [`Mutex`] | Nothing | That two goals never hold together |
//! | [`Serialization`] | A plan that meets the parts of the goal one by one | Nothing |
//! | [`Elimination`] | The plan without its needless steps | Nothing |
//! | [`LocalSearch`] | A cheaper plan: other routes, orders and places | Nothing |
//! | [`Cyclic`] | A plan, or a cheaper one by other means: a tool, a vehicle, another hero | Nothing |
//! | [`AStar`] | A cheaper plan, if there is one | That there is none |
//! | [`Timetable`] | A plan that fits the clock | That there is none, or none cheaper |

mod astar;
mod beeline;
mod construction;
mod cyclic;
mod elimination;
mod greedy;
mod last_step;
mod local_search;
mod lookahead;
mod mutex;
mod projection;
mod refutation;
mod serialization;
mod small;
mod timetable;

pub(super) use astar::AStar;
pub(super) use beeline::Beeline;
pub(super) use construction::Construction;
pub(super) use cyclic::Cyclic;
pub(super) use elimination::Elimination;
pub(super) use greedy::Greedy;
pub(super) use last_step::LastStep;
pub(super) use local_search::LocalSearch;
pub(super) use lookahead::Lookahead;
pub(super) use mutex::Mutex;
pub(super) use projection::Projection;
pub(super) use refutation::{Relaxation, Shortage};
pub(super) use serialization::Serialization;
pub(super) use small::Small;
pub(super) use timetable::Timetable;

use super::task::Task;
use super::workspace::Workspace;
use crate::engine::memory::Weigh;
use core::panic::{RefUnwindSafe, UnwindSafe};

/// Why a solver's turn is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// It has nothing more to give. Its next turn begins afresh.
    Done,
    /// It has used its allowance. Its next turn goes on from here.
    Rest,
    /// No plan is cheaper than the workspace's. If that has none, there is no plan.
    Proof,
    /// It has left a promising state in the workspace, for a lookahead to run from before it goes on.
    Detour,
    /// It has changed what operators cost, and the search is to begin again.
    Again,
}

/// One way to find, improve or rule out a plan. What it finds goes to the workspace.
pub(super) trait Solver: Weigh + Send + Sync + UnwindSafe + RefUnwindSafe {
    /// Given the memory, it ends only with a plan or a proof. So lack of memory ends the search, and not just its turn.
    fn is_complete(&self) -> bool {
        false
    }

    /// What its admissible heuristics say of the start, once it has evaluated that.
    fn lower_bound(&self) -> Option<u64> {
        None
    }

    /// Whether it can do anything for this task, as things stand.
    fn applies(task: &Task<'_>, workspace: &Workspace) -> bool
    where
        Self: Sized;

    /// Sets up, and drops whatever an earlier turn or search has left.
    fn begin(&mut self, task: &mut Task<'_>, workspace: &mut Workspace);

    /// The memory that it may hold after one more step, beyond arrays that the level alone sizes.
    fn demand(&self, task: &Task<'_>, workspace: &Workspace) -> usize;

    /// Does about a slice of work. `is_late` says that its allowance is used up.
    ///
    /// The steps of one turn must come to an end, and what they do must not depend on where a budget ends.
    fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, is_late: bool) -> Option<Verdict>;
}
