//! The task without deletes, which the heuristics solve.

use super::column::{Column, Lists};
use super::layout::parts;

parts! {
    /// Rules of the form "these facts give those".
    Relaxed / OwnedRelaxed {
        /// For each rule, the facts that it needs.
        bodies: Lists<'a>,
    }
}
