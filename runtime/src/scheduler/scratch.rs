//! The memory that an agent needs only while it thinks. The planner holds it, so that agents stay small.

use super::world::Mirror;
use crate::engine::Target;
use crate::order::PartialOrder;
use crate::simulator::Simulator;
use alloc::{boxed::Box, vec::Vec};
use bitplan_tables::{FieldId, Literal, OperatorId};

#[derive(Default)]
pub(crate) struct Scratch {
    pub ranking: Vec<Candidate>,
    /// The goal in hand.
    pub target: Target,
    /// The bits that the choice of a goal has read.
    pub mask: Vec<u64>,
    pub spare_mask: Vec<u64>,
    /// The state that the running action will leave.
    pub projected: Vec<u64>,
    /// What an action writes, while that is being worked out.
    pub writes: Vec<Literal>,
    /// The supplies that a plan uses, once for each step.
    pub supplies: Vec<FieldId>,
    /// The plan that a search has just found.
    pub found: Vec<OperatorId>,
    /// The work and the cost of that search.
    pub last_search: (u64, u64),
    pub simulator: Simulator,
    pub order: PartialOrder,
    /// About how many instructions the thought in hand has taken, outside searches and the simulator.
    pub effort: u64,
    /// `None` while it is lent.
    pub loan: Option<Box<Loan>>,
}

/// The part that is read while the rest is written, and so is taken out for a tick.
#[derive(Default)]
pub(crate) struct Loan {
    pub mirror: Mirror,
    /// The state without the amounts that others have claimed, of some objects and of all.
    pub available: [Vec<u64>; 2],
    pub answers: HookAnswers,
}

/// What hooks have said in one tick.
#[derive(Default)]
pub(crate) struct HookAnswers {
    /// For each call, the tick in which it was last asked, and its answer.
    calls: Vec<(u32, u32)>,
    tick: u32,
}

impl HookAnswers {
    pub fn forget(&mut self) {
        self.tick = self.tick.checked_add(1).unwrap_or_else(|| {
            self.calls.clear();
            1
        });
    }

    #[inline]
    pub fn get(&self, call: u32) -> Option<u32> {
        self.calls.get(call as usize).filter(|(tick, _)| *tick == self.tick).map(|(_, answer)| *answer)
    }

    #[inline]
    pub fn insert(&mut self, call: u32, answer: u32) {
        if self.calls.len() <= call as usize {
            self.calls.resize(call as usize + 1, (0, 0));
        }
        self.calls[call as usize] = (self.tick, answer);
    }
}

/// A goal that has been weighed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub utility: f32,
    pub is_current: bool,
    /// It has a `when:`, so an agent that takes it up is committed to it.
    pub has_trigger: bool,
    /// It is a job that the agent does not have.
    pub is_free_job: bool,
    pub remark: Remark,
    /// The level's goal rows, then the listed goals.
    pub index: u32,
}

/// Why a goal may not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Remark {
    None,
    Met,
    NotTriggered,
    /// It is a job that another agent has.
    Taken,
    /// The game has listed it too, and that entry counts instead.
    Replaced,
}

impl Candidate {
    #[inline]
    pub fn counts(&self) -> bool {
        self.utility > f32::NEG_INFINITY
    }

    #[inline]
    pub fn rule_out(&mut self, remark: Remark) {
        (self.utility, self.remark) = (f32::NEG_INFINITY, remark);
    }
}
