//! Derived facts, which have no bits.

use super::column::Column;
use super::expressions::NodeId;
use super::layout::parts;
use super::lists::Lists;
use super::rows::Rows;
use crate::model::{FactId, ObjectId};

parts! {
    /// What the game reads of derived facts, and the rules of the recursive ones.
    ///
    /// A member is a recursive condition, and a group a run of members that are found together. A rule makes
    /// its head true once its input holds and the members that it waits for are true.
    Derived / OwnedDerived {
        /// The instances that can differ from their unset value. Empty in a domain without derived facts.
        rows: Rows<'a>,
        /// For each row, its condition or number.
        value: Column<'a>,
        /// One condition, which always holds and reads all that the rows read.
        inputs: Column<'a>,
        /// For each member, its group.
        group: Column<'a>,
        /// For each group its first member and its first rule, and then the same for the end.
        starts: Column<'a>,
        /// For each rule, the member that it makes true.
        head: Column<'a>,
        /// For each rule, a condition that reads no member of the group.
        input: Column<'a>,
        /// For each rule, how many members it waits for.
        waits: Column<'a>,
        /// For each member, the rules that wait for it.
        waiting: Lists<'a>,
    }
}

impl Derived<'_> {
    /// The condition or number of an instance, unless it is not derived or always unset.
    pub fn node(&self, fact: FactId, arguments: &[ObjectId]) -> Option<NodeId> {
        if self.value.is_empty() {
            return None;
        }
        self.rows.find(fact.0, arguments).next().map(|row| self.value.get(row))
    }
}
