//! What must hold for as long as an action runs.

use super::column::Column;
use super::expressions::NodeId;
use super::layout::parts;
use super::rows::Rows;
use crate::model::ObjectId;

parts! {
    /// The `while:` of each action that has one. Its operators need it too, so a search never reads this.
    ///
    /// It belongs to the action and not to one operator: an implicit parameter may change while the action runs.
    Invariants / OwnedInvariants {
        /// Verbs and their explicit arguments.
        rows: Rows<'a>,
        /// For each row, the condition.
        condition: Column<'a>,
    }
}

impl Invariants<'_> {
    /// The `while:` of an action, if it has one.
    #[inline]
    pub fn of(&self, verb: u32, arguments: &[ObjectId]) -> Option<NodeId> {
        if self.condition.is_empty() {
            return None;
        }
        self.rows.find(verb, arguments).next().map(|row| self.condition.get(row))
    }
}
