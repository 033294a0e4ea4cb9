//! Plan execution: the running action and the steps after it.

mod outcome;
mod validation;

pub(super) use outcome::Change;
pub(crate) use validation::Fault;
pub(super) use validation::{is_supply, prune};

use crate::engine::Engine;
use crate::engine::applicable_row;
use crate::level::{Generations, RawInstance, actions_of};
use alloc::vec::Vec;
use bitplan_tables::{OperatorId, Tables};

#[derive(Clone, Default)]
pub(crate) struct Executor {
    running: Option<Running>,
    /// What the running action writes.
    outcome: Vec<Change>,
    /// The operators that have not started.
    steps: Vec<OperatorId>,
    /// The running action and the steps are meant to reach the goal. If not, any steps are what is left of a broken plan.
    has_plan: bool,
    /// The actions are as they were when claims were made for them.
    is_staked: bool,
    /// How many actions have started. It tells one run of an action from the next.
    starts: u32,
}

/// An action that the game has been told to start.
#[derive(Clone)]
struct Running {
    action: RawInstance,
    /// `None` if the level has been ground again without it.
    operator: Option<OperatorId>,
    /// It began in other tables, so its outcome is known but cannot be worked out again.
    is_inherited: bool,
    fate: Fate,
    /// With a clock: what that is to show at its end, and how long it takes.
    span: (u32, u32),
}

/// What is to become of the running action.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    GoesOn,
    /// It goes on only if a plan from the present state begins with it.
    InDoubt,
    /// It is to be halted at the end of the tick.
    Halting,
}

impl Executor {
    #[inline]
    pub fn action(&self) -> Option<&RawInstance> {
        self.running.as_ref().map(|running| &running.action)
    }

    #[inline]
    pub fn fate(&self) -> Option<Fate> {
        self.running.as_ref().map(|running| running.fate)
    }

    /// The running action, unless it is about to be halted.
    #[inline]
    pub fn ongoing(&self) -> Option<&RawInstance> {
        self.action().filter(|_| self.fate() != Some(Fate::Halting))
    }

    pub fn ongoing_operator(&self) -> Option<OperatorId> {
        self.ongoing().and(self.running.as_ref())?.operator
    }

    pub fn steps(&self) -> &[OperatorId] {
        &self.steps
    }

    /// The ongoing action, and then the steps.
    pub fn operators(&self) -> impl Iterator<Item = OperatorId> {
        self.ongoing_operator().into_iter().chain(self.steps.iter().copied())
    }

    pub fn starts(&self) -> u32 {
        self.starts
    }

    #[inline]
    pub fn has_plan(&self) -> bool {
        self.has_plan
    }

    /// Whether a step is waiting to start.
    #[inline]
    pub fn has_next(&self) -> bool {
        !self.steps.is_empty() && self.ongoing().is_none()
    }

    pub fn is_staked(&self) -> bool {
        self.is_staked
    }

    pub(super) fn set_staked(&mut self, is_staked: bool) {
        self.is_staked = is_staked;
    }

    pub(super) fn drop_plan(&mut self) {
        self.break_plan(0);
    }

    /// Keeps so many steps to go on with, until there is another plan.
    pub(super) fn break_plan(&mut self, kept: usize) {
        self.is_staked &= kept >= self.steps.len();
        self.steps.truncate(kept);
        self.has_plan = false;
    }

    /// Has the running action halted at the end of the tick.
    #[inline(never)]
    pub(super) fn interrupt(&mut self) {
        if let Some(running) = &mut self.running {
            running.fate = Fate::Halting;
            self.outcome.clear();
            self.is_staked = false;
        }
    }

    pub(super) fn doubt_action(&mut self) {
        if let Some(running) = self.running.as_mut().filter(|running| running.fate == Fate::GoesOn) {
            running.fate = Fate::InDoubt;
        }
    }

    /// Ends the running action, and gives it.
    pub(super) fn end_action(&mut self) -> Option<RawInstance> {
        self.outcome.clear();
        self.is_staked = false;
        self.running.take().map(|running| running.action)
    }

    /// The operator that can carry the next step out in `state`.
    pub(super) fn ready(&mut self, engine: &mut Engine<'_>, state: &[u64]) -> Option<OperatorId> {
        let operator = applicable_row(engine, self.steps[0], state)?;
        self.is_staked &= core::mem::replace(&mut self.steps[0], operator) == operator;
        Some(operator)
    }

    /// Starts the next step, which is [ready](Self::ready).
    pub(super) fn start_next(&mut self, engine: &mut Engine<'_>, state: &[u64], generations: &Generations) {
        let operator = self.steps[0];
        self.predict(engine, operator, state);
        self.steps.remove(0);
        let action = RawInstance::at(&engine.operators.rows, operator.0, generations);
        let span = engine.clock().map_or((0, 0), |clock| {
            let takes = engine.takes(operator, state);
            (clock.after(state, takes) as u32, takes as u32)
        });
        self.running =
            Some(Running { action, operator: Some(operator), is_inherited: false, fate: Fate::GoesOn, span });
        self.starts = self.starts.wrapping_add(1);
        self.is_staked = false;
    }

    /// Takes a new plan. The ongoing action survives one that follows it or begins with it.
    pub(super) fn adopt(
        &mut self,
        engine: &mut Engine<'_>,
        state: &[u64],
        plan: &[OperatorId],
        follows_action: bool,
    ) {
        self.drop_plan();
        let rows = engine.operators.rows;
        let is_ongoing =
            |first: &OperatorId| self.ongoing().is_some_and(|action| action.rows(&rows).contains(&first.0));
        let mut steps = plan;
        match plan.split_first() {
            _ if follows_action => {}
            Some((first, rest)) if is_ongoing(first) => {
                self.predict(engine, *first, state);
                if let Some(running) = &mut self.running {
                    running.operator = Some(*first);
                    running.is_inherited = false;
                    running.fate = Fate::GoesOn;
                }
                steps = rest;
            }
            _ => self.interrupt(),
        }
        self.steps.reserve_exact(steps.len());
        self.steps.extend(steps);
        self.has_plan = true;
        self.is_staked = false;
    }

    /// Moves its actions to other tables, and leaves out the steps that those lack. Any operator of an action will do, since the
    /// next check picks the right one.
    pub(super) fn relocate(&mut self, old: Tables<'_>, new: Tables<'_>, generations: &Generations) {
        self.has_plan |= !self.steps.is_empty();
        self.is_staked = false;
        let (old_rows, new_rows) = (actions_of(old), actions_of(new));
        for step in core::mem::take(&mut self.steps) {
            if let Some(row) = RawInstance::at(&old_rows, step.0, generations).rows(&new_rows).next() {
                self.steps.push(OperatorId(row));
            }
        }
        if let Some(Running { action, fate, .. }) = self.running.take() {
            self.inherit_action(new, action, &self.outcome_facts(old, generations), fate);
        }
    }

    /// An executor for a plan from a save.
    #[cfg(feature = "serde")]
    pub(super) fn inherit(
        rows: &bitplan_tables::Rows<'_>,
        plan: Option<&[RawInstance]>,
        starts: u32,
    ) -> Self {
        let operator = |action: &RawInstance| action.rows(rows).next().map(OperatorId);
        let steps = plan.into_iter().flatten().filter_map(operator).collect();
        Self { steps, has_plan: plan.is_some(), starts, ..Self::default() }
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::image;

    image!(enum Fate: GoesOn, InDoubt, Halting);
    image!(Running: action, operator, is_inherited, fate, span);
    image!(Change: word, mask, before, after);
    image!(Executor: running, outcome, steps, has_plan, is_staked, starts);
}
