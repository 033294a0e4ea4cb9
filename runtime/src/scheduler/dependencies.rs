//! What the result of a search depends on, besides the state.

use alloc::vec::Vec;
use bitplan_tables::{OperatorId, Rows};

#[derive(Clone, Debug, Default)]
pub(crate) struct Dependencies {
    /// Some action may be closed. This is fixed when the search starts.
    pub restricts: bool,
    /// It starts from the state that the running action will leave.
    pub follows_action: bool,
    /// It starts from a state that lacks the amounts which others have claimed.
    pub lacks_amounts: bool,
    pub asked_hooks: bool,
    /// How many bans there were, if it met one.
    pub bans: usize,
    /// The objects that it could not use.
    pub claimed: Vec<u32>,
}

impl Dependencies {
    pub fn copy_from(&mut self, other: &Self) {
        let mut claimed = core::mem::take(&mut self.claimed);
        claimed.clone_from(&other.claimed);
        *self = Self { claimed, ..*other };
    }

    pub fn has_claims(&self) -> bool {
        self.lacks_amounts || !self.claimed.is_empty()
    }

    /// Keeps only the claims on the arguments of the `relevant` operators, so that the rest cause no retry.
    pub fn narrow(&mut self, rows: &Rows<'_>, relevant: impl Iterator<Item = OperatorId>) {
        if self.claimed.is_empty() {
            return;
        }
        // Objects that are found move to the front.
        let mut found = 0;
        for object in relevant.flat_map(|operator| rows.get(operator.0).1) {
            if let Some(place) = self.claimed[found..].iter().position(|claimed| *claimed == object) {
                self.claimed.swap(found, found + place);
                found += 1;
            }
        }
        self.claimed.truncate(found);
    }
}
