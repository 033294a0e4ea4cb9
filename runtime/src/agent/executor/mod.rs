//! Plan execution: the running action and the steps after it.
//!
//! The game may carry out an action bit by bit. So its outcome is worked out once, from the state in which it
//! starts, and then laid over whatever the state has become.

mod monitor;
mod snapshot;

pub(super) use snapshot::literals;

#[cfg(feature = "serde")]
pub(crate) use snapshot::{ExecutorNumbers, ExecutorSnapshot, RunningSnapshot};

use super::lazy::Lazy;
use crate::Domain;
use crate::engine::Engine;
use crate::scheduler::Scratch;
use crate::simulator::applicable_row;
use crate::typed::domain::instance_at;
use alloc::borrow::ToOwned;
use alloc::vec::Vec;
use bitplan_tables::{Literal, OperatorId, Operators, Rows, Tables, ones};

#[derive(Clone)]
pub(super) struct Executor<D: Domain> {
    running: Option<Running<D>>,
    /// What is to become of the running action.
    fate: Fate,
    /// The operators that have not started.
    steps: Vec<OperatorId>,
    /// The running action and the steps are meant to reach the goal. If not, any steps are what is left of a broken plan.
    has_plan: bool,
    /// The actions have changed since claims were taken for them.
    needs_claims: bool,
    /// What the running or next action writes, unless its operator is plain.
    writes: Lazy<Vec<Literal>>,
}

/// An action that the game has been told to start.
#[derive(Clone, Copy)]
struct Running<D: Domain> {
    action: D::Action,
    /// [`NO_OPERATOR`] if it began in other tables. Then `writes` says all that it does.
    operator: OperatorId,
}

const NO_OPERATOR: OperatorId = OperatorId(u32::MAX);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    GoesOn,
    /// It goes on only if a plan from the present state begins with it.
    InDoubt,
    /// It is to be halted at the next commit.
    Halting,
}

impl<D: Domain> Executor<D> {
    pub fn new() -> Self {
        Self {
            running: None,
            fate: Fate::GoesOn,
            steps: Vec::new(),
            has_plan: false,
            needs_claims: true,
            writes: Lazy::new(),
        }
    }

    #[inline]
    pub fn action(&self) -> Option<D::Action> {
        self.running.map(|running| running.action)
    }

    /// The running action, unless it is about to be halted.
    pub fn ongoing(&self) -> Option<D::Action> {
        self.action().filter(|_| self.fate != Fate::Halting)
    }

    fn ongoing_operator(&self) -> Option<OperatorId> {
        self.ongoing()
            .and(self.running)
            .map(|running| running.operator)
            .filter(|operator| *operator != NO_OPERATOR)
    }

    pub fn steps(&self) -> &[OperatorId] {
        &self.steps
    }

    /// The running action, and then the steps.
    pub fn operators(&self) -> impl Iterator<Item = OperatorId> {
        self.ongoing_operator().into_iter().chain(self.steps.iter().copied())
    }

    pub fn upcoming<'a>(&'a self, rows: Rows<'a>) -> impl Iterator<Item = D::Action> + use<'a, D> {
        self.steps.iter().map(move |operator| instance_at(&rows, operator.0))
    }

    pub fn has_plan(&self) -> bool {
        self.has_plan
    }

    pub fn drop_plan(&mut self) {
        self.steps.clear();
        (self.has_plan, self.needs_claims) = (false, true);
    }

    /// Has the next commit halt the running action.
    pub fn interrupt(&mut self) {
        if self.running.is_some() {
            (self.fate, self.needs_claims) = (Fate::Halting, true);
        }
    }

    pub fn doubt_action(&mut self) {
        if self.ongoing().is_some() {
            self.fate = Fate::InDoubt;
        }
    }

    /// Says whether the actions have changed since the last call.
    #[inline]
    pub fn take_need_for_claims(&mut self) -> bool {
        core::mem::take(&mut self.needs_claims)
    }

    /// Ends the running action, and gives it.
    pub fn end_action(&mut self) -> Option<D::Action> {
        (self.fate, self.needs_claims) = (Fate::GoesOn, true);
        self.running.take().map(|running| running.action)
    }

    /// Ends the running action if it was interrupted, and gives it.
    #[inline]
    pub fn take_halt(&mut self) -> Option<D::Action> {
        if self.fate == Fate::Halting { self.end_action() } else { None }
    }

    /// Whether a step is to start at the next commit.
    #[inline]
    pub fn has_next(&self) -> bool {
        !self.steps.is_empty() && self.ongoing().is_none()
    }

    /// Readies the next step, which is known to be applicable, if masks say all about it.
    #[inline]
    pub fn ready_plain(&mut self, tables: Tables<'_>) -> bool {
        self.writes.get_mut().into_iter().for_each(Vec::clear);
        tables.operators().get(self.steps[0]).plain_effects().is_some()
    }

    /// Readies the next step, if it is applicable.
    pub fn ready(&mut self, engine: &mut Engine<'_>, scratch: &mut Scratch, state: &[u64]) -> bool {
        let Some(operator) = applicable_row(engine, self.steps[0], state) else { return false };
        self.steps[0] = operator;
        self.predict(engine, operator, state, &mut scratch.writes);
        true
    }

    pub fn start_next(&mut self, rows: &Rows<'_>) -> D::Action {
        let operator = self.steps.remove(0);
        self.running.insert(Running { action: instance_at(rows, operator.0), operator }).action
    }

    /// Works out what an operator writes if it runs in `state`. `buffer` keeps the old writes whole if a hook panics.
    fn predict(
        &mut self,
        engine: &mut Engine<'_>,
        operator: OperatorId,
        state: &[u64],
        buffer: &mut Vec<Literal>,
    ) {
        buffer.clear();
        if engine.operators.get(operator).plain_effects().is_none() {
            engine.writes(operator, state, &mut |word, mask, bits| {
                buffer
                    .extend(ones(mask).map(|bit| Literal::new(64 * word as u32 + bit, bits >> bit & 1 != 0)));
            });
        }
        if !buffer.is_empty() || self.writes.get().is_some() {
            self.writes.make().clone_from(buffer);
        }
    }

    /// What the ongoing action will make true. Later literals override earlier ones.
    pub fn outcome<'a>(&'a self, operators: &Operators<'a>) -> impl Iterator<Item = Literal> + use<'a, D> {
        let plain = self.ongoing_operator().and_then(|operator| operators.get(operator).plain_effects());
        let writes = self.ongoing().and(self.writes.get()).map_or(&[][..], Vec::as_slice);
        plain.into_iter().flatten().chain(writes.iter().copied())
    }

    /// The state that the rest of the plan starts from.
    pub fn project(&self, operators: &Operators<'_>, state: &[u64], projected: &mut Vec<u64>) {
        state.clone_into(projected);
        self.outcome(operators).for_each(|literal| literal.set(projected));
    }
}
