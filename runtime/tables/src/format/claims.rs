//! What actions and facts claim in a crowd.

use super::column::Column;
use super::layout::parts;
use super::lists::Lists;

parts! {
    /// The claims that the domain declares. `places` and `numbers` hold no lists at all if no verb claims anything.
    Claims / OwnedClaims {
        /// For each operator, the objects at which it takes a place, in ascending order.
        places: Lists<'a>,
        /// For each operator, the fields whose change it claims, in ascending order.
        numbers: Lists<'a>,
        /// The fact declarations that are marked `#[claims]`.
        facts: Column<'a>,
        /// For each verb, the size of its crew, or zero. Empty if no verb has one.
        crews: Column<'a>,
    }
}
