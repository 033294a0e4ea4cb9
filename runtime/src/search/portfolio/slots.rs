//! The solvers that a searcher has used so far. Each is made when it first gets a turn, and then keeps its memory.

use crate::engine::memory::Weigh;
use crate::search::solver::Solver;
use crate::search::task::Task;
use crate::search::workspace::Workspace;
use alloc::boxed::Box;
use core::fmt;

/// Where a solver is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    Small,
    LastStep,
    Beeline,
    Relaxation,
    Construction,
    Lookahead,
    Cyclic,
    Shortage,
    Projection,
    Serialization,
    Greedy,
    DecodingGreedy,
    Mutex,
    Elimination,
    LocalSearch,
    AStar,
    Timetable,
}

pub(super) const SLOTS: usize = Slot::Timetable as usize + 1;

/// A solver as a schedule names it.
#[derive(Debug)]
pub(in crate::search) struct Linked {
    pub(super) slot: Slot,
    pub(super) applies: fn(&Task<'_>, &Workspace) -> bool,
    make: fn() -> Box<dyn Solver>,
}

impl Linked {
    pub(super) const fn new<S: Solver + Default + 'static>(slot: Slot) -> Self {
        Self { slot, applies: S::applies, make: || Box::new(S::default()) }
    }

    /// The same solver, for a turn that it takes in other cases.
    pub(super) const fn only_if(&self, applies: fn(&Task<'_>, &Workspace) -> bool) -> Self {
        Self { applies, ..*self }
    }
}

#[derive(Default)]
pub(super) struct Slots([Option<Box<dyn Solver>>; SLOTS]);

impl Slots {
    #[inline]
    pub fn get_or_make(&mut self, linked: &Linked) -> &mut dyn Solver {
        &mut **self.0[linked.slot as usize].get_or_insert_with(linked.make)
    }

    pub fn get(&self, slot: Slot) -> Option<&dyn Solver> {
        self.0[slot as usize].as_deref()
    }
}

impl Weigh for Slots {
    fn bytes(&self) -> usize {
        self.0.iter().flatten().map(|solver| solver.bytes()).sum()
    }
}

impl fmt::Debug for Slots {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Slots").finish_non_exhaustive()
    }
}
