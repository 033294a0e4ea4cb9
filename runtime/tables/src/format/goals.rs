//! Ground goals.

use super::column::Column;
use super::expressions::{NodeId, TRUE};
use super::ids::{FieldId, TaskId};
use super::layout::parts;
use super::lists::Lists;
use super::operators::tuples;
use super::rows::Rows;
use crate::model::{Condition, Goal};

parts! {
    /// Ground goals. One without a row can never hold.
    ///
    /// A level's own goal, if it has one, is the declaration after the domain's. The literals and the condition of each
    /// `achieve` follow those of the rows.
    Goals / OwnedGoals {
        /// Goals and their arguments.
        rows: Rows<'a>,
        /// For each row, the literals that it needs.
        literals: Lists<'a>,
        /// For each row, a further condition.
        condition: Column<'a>,
        /// For each row, its utility.
        utility: Column<'a>,
        /// For each row, whether it has a `when:`. Empty if no goal has one.
        has_trigger: Column<'a>,
        /// For each row, that condition. Empty likewise.
        triggers: Column<'a>,
        /// For each row: one more than the task that stands for its `do:`, or zero. Empty if no goal has one.
        scripts: Column<'a>,
    }
    private {
        /// For each row, its [`GoalKind`].
        kinds: Column<'a>,
        /// For each row, what must hold for as long as it is pursued.
        invariants: Column<'a>,
        /// For each row, its [window](super::Timing). Empty without a clock.
        windows: Column<'a>,
        /// For each row, its `by:`. Empty without a clock.
        deadlines: Column<'a>,
        /// For each row, the number to raise. Empty if no goal has one.
        objectives: Column<'a>,
        /// For each row, a bound on that number.
        ceilings: Column<'a>,
        /// The field that such a number must reach for the goal's condition to hold.
        bar: u32,
        /// For each declaration, and then for goals built at run time: one of the `masks`.
        mask_of: Column<'a>,
        /// Masks over a state, as halves of words.
        masks: Lists<'a>,
    }
}

/// What a goal asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GoalKind {
    /// It has a `want:`, with or without `do:`.
    Want,
    /// It has `keep:`.
    Keep,
    /// It has `do:` alone, so no state meets it.
    Steps,
    /// It has `most:` or `least:`, so only a search tells whether it is met.
    Most,
}

/// A number that a goal is to raise as far as it can.
///
/// The goal's condition says that the number is at least the `bar`, a hidden field. That is at its lowest in a real state, and a
/// search raises it.
#[derive(Clone, Copy, Debug)]
pub struct Objective {
    /// The number.
    pub value: NodeId,
    /// A constant that it is never above.
    pub ceiling: NodeId,
    /// The hidden field.
    pub bar: FieldId,
}

impl GoalKind {
    /// That of a declaration.
    pub fn of(goal: &Goal) -> Self {
        match &goal.want {
            _ if goal.is_kept => Self::Keep,
            _ if goal.objective.is_some() => Self::Most,
            Condition::And(parts) if parts.is_empty() && goal.script.is_some() => Self::Steps,
            _ => Self::Want,
        }
    }
}

impl<'a> Goals<'a> {
    /// What the goal in this row asks for.
    #[inline]
    pub fn kind(&self, row: u32) -> GoalKind {
        match if row < self.kinds.len() { self.kinds.get(row) } else { 0 } {
            0 => GoalKind::Want,
            1 => GoalKind::Keep,
            2 => GoalKind::Steps,
            _ => GoalKind::Most,
        }
    }

    /// The [window](super::Timing) of the goal in this row.
    #[inline]
    pub fn window(&self, row: u32) -> u32 {
        if row < self.windows.len() { self.windows.get(row) } else { 0 }
    }

    /// Its `by:`.
    #[inline]
    pub fn deadline(&self, row: u32) -> Option<NodeId> {
        (row < self.deadlines.len()).then(|| self.deadlines.get(row)).filter(|node| *node != TRUE)
    }

    /// Its `most:`, or the opposite of its `least:`.
    #[inline]
    pub fn objective(&self, row: u32) -> Option<Objective> {
        (self.kind(row) == GoalKind::Most).then(|| Objective {
            value: self.objectives.get(row),
            ceiling: self.ceilings.get(row),
            bar: FieldId(self.bar),
        })
    }

    /// The `while:` of the goal in this row, and that its arguments exist. `None` if that always holds.
    #[inline]
    pub fn invariant(&self, row: u32) -> Option<NodeId> {
        (row < self.invariants.len()).then(|| self.invariants.get(row)).filter(|node| *node != TRUE)
    }

    /// For each word of a state, the bits that can bear on the cost or existence of a plan for some row of a declaration.
    ///
    /// `None` stands for goals built at run time, and gives every bit that some operator reads.
    pub fn relevant(&self, declaration: Option<u32>) -> impl Iterator<Item = u64> + use<'a> {
        let mask = self.mask_of.get(declaration.unwrap_or(self.mask_of.len() - 1));
        tuples(self.masks.get(mask)).map(|[low, high]| u64::from(low) | u64::from(high) << 32)
    }

    /// The task that stands for the `do:` of the goal in this row, if it has one.
    #[inline]
    pub fn script(&self, row: u32) -> Option<TaskId> {
        (row < self.scripts.len()).then(|| self.scripts.get(row))?.checked_sub(1).map(TaskId)
    }

    /// The `when:` of the goal in this row, if it has one.
    #[inline]
    pub fn trigger(&self, row: u32) -> Option<NodeId> {
        (row < self.has_trigger.len() && self.has_trigger.get(row) != 0).then(|| self.triggers.get(row))
    }
}
