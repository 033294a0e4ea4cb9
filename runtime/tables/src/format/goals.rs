//! Ground goals.

use super::column::Column;
use super::expressions::NodeId;
use super::layout::parts;
use super::lists::Lists;
use super::rows::Rows;

parts! {
    /// Ground goals. One without a row can never hold.
    ///
    /// A level's own goal, if it has one, is the declaration after the domain's.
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
    }
}

impl Goals<'_> {
    /// The `when:` of the goal in this row, if it has one.
    #[inline]
    pub fn trigger(&self, row: u32) -> Option<NodeId> {
        (row < self.has_trigger.len() && self.has_trigger.get(row) != 0).then(|| self.triggers.get(row))
    }
}
