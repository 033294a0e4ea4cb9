//! When actions can start, and how long they take.

use super::column::Column;
use super::expressions::{NodeId, ZERO};
use super::ids::{FieldId, OperatorId};
use super::layout::parts;
use super::lists::Lists;

parts! {
    /// All that reads the clock. It is empty in a domain without one.
    ///
    /// A *window* is the part of a precondition or a `want:` that reads the clock. Operators and goals have only the rest, and
    /// nothing else in them reads it. So a search that ignores this section solves a relaxation.
    Timing / OwnedTiming {
        /// One more than the clock's field, or zero.
        clock: u32,
        /// Whether some action may cost less than it takes, and so be a cheaper way to pass time than waiting.
        has_pastimes: u32,
        /// The condition of each window. The first always holds.
        windows: Column<'a>,
        /// For each window, its comparisons that read the clock.
        comparisons: Lists<'a>,
        /// For each operator, its window.
        window_of: Column<'a>,
        /// For each operator, how long it takes.
        takes: Column<'a>,
    }
}

impl Timing<'_> {
    /// The field that holds the time.
    #[inline]
    pub fn field(&self) -> Option<FieldId> {
        self.clock.checked_sub(1).map(FieldId)
    }

    /// An operator's window, and how long it takes.
    #[inline]
    pub fn of(&self, operator: OperatorId) -> (u32, NodeId) {
        if self.clock == 0 { (0, ZERO) } else { (self.window_of.get(operator.0), self.takes.get(operator.0)) }
    }
}
