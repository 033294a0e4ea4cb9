//! Ground goals.

use super::column::Column;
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
    }
}
