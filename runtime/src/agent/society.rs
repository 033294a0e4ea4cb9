//! What a thought asks of the crowd around it. A lone agent has none, and links none of that code.

use super::{Hiring, Restrictions};
use crate::engine::{Engine, Target};
use alloc::vec::Vec;
use bitplan_tables::{FieldId, OperatorId};

/// The claims of the other agents, as one agent sees them.
pub(crate) trait Society {
    /// Whether no plan of this agent may use an operator, not even after a wait.
    fn closes(
        &mut self,
        engine: &mut Engine<'_>,
        state: &[u64],
        stance: Stance,
        operator: OperatorId,
    ) -> bool;

    /// What it costs to wait for an operator's objects.
    fn wait(&mut self, engine: &mut Engine<'_>, state: &[u64], stance: Stance, operator: OperatorId) -> u64;

    /// Adds to `state` the changes that others have claimed, except those that this agent could take over.
    fn settle(&self, engine: &mut Engine<'_>, stance: Stance, state: &mut [u64]);

    /// Whether anybody has claimed a change to this number.
    fn is_claimed(&self, field: FieldId) -> bool;

    /// A hash of the claimed changes to the numbers in `mask`, and of those numbers.
    fn fingerprint(&self, engine: &mut Engine<'_>, state: &[u64], mask: &[u64]) -> u64;

    /// Sets a search up: turns `start` into the state to plan from, and adds what is closed and what must be waited for.
    fn prepare(
        &mut self,
        engine: &mut Engine<'_>,
        state: &[u64],
        attempt: &mut Attempt,
        target: &Target,
        start: &mut [u64],
        restrictions: &mut Restrictions,
    );

    /// Takes over what a new plan needs, and says whether it can have all of that. If not, nothing is taken, and `attempt`
    /// is changed so that the next search avoids the obstacle.
    fn acquire(
        &mut self,
        engine: &mut Engine<'_>,
        course: Course<'_>,
        target: &Target,
        attempt: &mut Attempt,
    ) -> bool;

    /// Whether anything is claimed or closed.
    fn has_claims(&self) -> bool;

    /// Whether another agent has applied for a crew for this operator's action.
    fn wants_hands(&self, operator: OperatorId) -> bool;

    /// Whether another agent has the job in this row of the goals.
    fn is_taken(&self, job: u32) -> bool;

    /// The objects that have been removed from the level, and that its tables still have.
    fn removed(&self) -> &[u32];
}

/// Which claims an agent expects to take over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stance {
    /// That of its goal.
    pub utility: f32,
    pub margin: f32,
    /// What it costs at least to get to a claimed object. `u64::MAX` takes nothing over by being nearer.
    pub arrival: u64,
}

impl Stance {
    /// It takes nothing over.
    pub const MEEK: Self = Self::by_rank(f32::NEG_INFINITY, 0.0);

    /// It takes over only from goals that are far below its own.
    pub const fn by_rank(utility: f32, margin: f32) -> Self {
        Self { utility, margin, arrival: u64::MAX }
    }
}

/// What the searches for one plan have learnt about the claims in their way.
///
/// Whether an agent gets to an object first is known only once it has a plan. So the first search hopes that it does, and
/// a plan that proves too slow is sought again with less hope.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Attempt {
    pub stance: Stance,
    /// The search counts on taking something over by being nearer.
    pub is_hopeful: bool,
    /// Numbers to plan from as if only the claimed increases had happened (true), or only the decreases.
    pub extremes: Vec<(FieldId, bool)>,
    /// Steps of earlier plans that were of no use.
    pub closed: Vec<OperatorId>,
    /// A plan has undone a kept goal on its way, so the search is to look at each step.
    pub is_guarded: bool,
    pub hiring: Hiring,
    /// It has applied for a crew that it had not applied for before.
    pub has_just_applied: bool,
    /// How many plans have been turned down.
    pub refusals: u32,
}

impl Attempt {
    pub fn restart(&mut self, utility: f32, margin: f32) {
        self.stance = Stance { utility, margin, arrival: 0 };
        self.is_hopeful = false;
        self.extremes.clear();
        self.closed.clear();
        self.is_guarded = false;
        self.hiring = Hiring::Any;
        self.has_just_applied = false;
        self.refusals = 0;
    }

    /// Whether its search rests on more than the settled state and the closed operators.
    pub fn is_entangled(&self) -> bool {
        !self.extremes.is_empty() || !self.closed.is_empty()
    }
}

impl Default for Attempt {
    fn default() -> Self {
        Self {
            stance: Stance::MEEK,
            is_hopeful: false,
            extremes: Vec::new(),
            closed: Vec::new(),
            is_guarded: false,
            hiring: Hiring::Any,
            has_just_applied: false,
            refusals: 0,
        }
    }
}

/// What an agent is about to do.
#[derive(Clone, Copy)]
pub(crate) struct Course<'a> {
    pub state: &'a [u64],
    pub running: Option<OperatorId>,
    /// The state once the running action has had its effects.
    pub projected: &'a [u64],
    pub steps: &'a [OperatorId],
}
