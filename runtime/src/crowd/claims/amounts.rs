//! Claimed changes to shared numbers.
//!
//! Nobody knows in which order they will happen. So with 8 crates on a shelf, and claims of +2 and −3, the number may be
//! anywhere from 5 to 10, and will settle at 7. Steps must work all through that range, and goals are judged where it settles.

use super::{Ledger, Right};
use crate::agent::Stance;
use bitplan_tables::{Field, FieldId, OperatorId};

/// What one step will do to one number.
#[derive(Clone, Copy)]
pub(super) struct Amount {
    pub holder: usize,
    pub change: i64,
    pub operator: OperatorId,
    pub is_running: bool,
    /// The place of the step among those that have not started, and what the plan costs up to there.
    pub step: usize,
    pub arrival: u64,
}

/// The sums of the decreases and of the increases.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Spread {
    pub down: i64,
    pub up: i64,
}

/// Which of the claimed changes are taken to have happened.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Decreases,
    Increases,
    All,
}

impl Spread {
    pub fn of<'a>(amounts: impl Iterator<Item = &'a Amount>) -> Self {
        amounts.fold(Self::default(), |Self { down, up }, amount| Self {
            down: down + amount.change.min(0),
            up: up + amount.change.max(0),
        })
    }

    pub fn apply(self, extent: Extent, field: Field, state: &mut [u64]) {
        let change = match extent {
            Extent::Decreases => self.down,
            Extent::Increases => self.up,
            Extent::All => self.down + self.up,
        };
        field.set(state, (field.get(state) + change).clamp(field.min.into(), field.max.into()));
    }
}

impl Ledger {
    pub(super) fn right_to_amount(&self, stance: Stance, amount: &Amount) -> Option<Right> {
        self.right(stance, amount.holder, amount.arrival).filter(|_| !amount.is_running)
    }

    pub(super) fn drop_amounts(&mut self, field: FieldId, slot: usize) {
        let Some(amounts) = self.amounts.get_mut(&field) else { return };
        amounts.retain(|amount| amount.holder != slot);
        if amounts.is_empty() {
            self.spare_amounts.extend(self.amounts.remove(&field));
        }
    }

    /// Drops the claims on numbers of a member's steps from this one on.
    pub(in crate::crowd) fn evict_amounts(&mut self, slot: usize, step: usize) {
        for field in &self.stakes[slot].fields {
            if let Some(amounts) = self.amounts.get_mut(field) {
                amounts.retain(|amount| amount.holder != slot || amount.is_running || amount.step < step);
            }
        }
    }
}

#[cfg(feature = "serde")]
crate::image::image!(Amount: holder, change, operator, is_running, step, arrival);
