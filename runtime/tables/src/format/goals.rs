//! Ground goals.

use super::column::Column;
use super::expressions::NodeId;
use super::ids::TaskId;
use super::layout::parts;
use super::lists::Lists;
use super::rows::Rows;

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
}

impl Goals<'_> {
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
