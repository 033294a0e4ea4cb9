//! The memory that an agent needs only while it thinks. The planner holds it, so that agents stay small.

use crate::engine::Target;
use crate::order::PartialOrder;
use crate::simulator::Simulator;
use alloc::vec::Vec;
use bitplan_tables::{Literal, OperatorId};

#[derive(Default)]
pub(crate) struct Scratch {
    pub ranking: Vec<Candidate>,
    /// The goal in hand.
    pub target: Target,
    /// The bits that the choice of a goal has read.
    pub mask: Vec<u64>,
    pub spare_mask: Vec<u64>,
    /// The state without the amounts that others have claimed.
    pub available: Vec<u64>,
    /// The state that the running action will leave.
    pub projected: Vec<u64>,
    /// What an action writes, while that is being worked out.
    pub writes: Vec<Literal>,
    /// The plan that a search has just found.
    pub found: Vec<OperatorId>,
    pub simulator: Simulator,
    pub order: PartialOrder,
}

/// A goal that is not ruled out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub utility: f32,
    pub is_current: bool,
    /// It has a `when:`, so an agent that takes it up is committed to it.
    pub has_trigger: bool,
    /// The level's goal rows, then the listed goals.
    pub index: u32,
}
