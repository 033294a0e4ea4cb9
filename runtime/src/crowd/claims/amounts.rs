//! Claimed changes to shared numbers.
//!
//! Nobody knows in which order they will happen. So with 8 crates on a shelf, and claims of +2 and −3, the number may be
//! anywhere from 5 to 10, and will settle at 7. Steps must work all through that range, and goals are judged where it settles.

use super::{Ledger, Right};
use crate::agent::Stance;
use crate::crowd::RawCrowd;
use alloc::vec::Vec;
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

/// The claims on one number.
pub(super) struct Tally {
    pub field: Field,
    amounts: Vec<Amount>,
    total: Spread,
    /// A Bloom filter of the holders.
    holders: u128,
}

impl Tally {
    /// `amounts` is empty, and only lends its memory.
    pub fn new(field: Field, amounts: Vec<Amount>) -> Self {
        Self { field, amounts, total: Spread::default(), holders: 0 }
    }

    #[inline]
    pub fn amounts(&self) -> &[Amount] {
        &self.amounts
    }

    #[inline]
    pub fn total(&self) -> Spread {
        self.total
    }

    /// It is false only if the member has no claim here.
    #[inline]
    pub fn may_have(&self, slot: usize) -> bool {
        self.holders >> (slot % 128) & 1 != 0
    }

    #[inline]
    pub fn is_in(&self, mask: &[u64]) -> bool {
        mask[self.field.word()] & self.field.mask() != 0
    }

    pub fn push(&mut self, amount: Amount) {
        self.total.add(amount.change);
        self.holders |= 1 << (amount.holder % 128);
        self.amounts.push(amount);
    }

    fn retain(&mut self, keep: impl FnMut(&Amount) -> bool) {
        self.amounts.retain(keep);
        self.total = Spread::default();
        self.holders = 0;
        for amount in &self.amounts {
            self.total.add(amount.change);
            self.holders |= 1 << (amount.holder % 128);
        }
    }

    /// A member's first step has started.
    pub fn begin_step(&mut self, slot: usize) {
        for amount in self.amounts.iter_mut().filter(|amount| amount.holder == slot) {
            amount.is_running = amount.step == 0;
            amount.step = amount.step.saturating_sub(1);
        }
    }
}

impl Spread {
    #[inline]
    pub fn add(&mut self, change: i64) {
        self.down += change.min(0);
        self.up += change.max(0);
    }

    #[inline]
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
    #[inline]
    pub(super) fn right_to_amount(&self, stance: Stance, amount: &Amount) -> Option<Right> {
        self.right(stance, amount.holder, amount.arrival).filter(|_| !amount.is_running)
    }

    pub(super) fn drop_amounts(&mut self, field: FieldId, slot: usize) {
        let Some(tally) = self.amounts.get_mut(&field) else { return };
        tally.retain(|amount| amount.holder != slot);
        if tally.amounts.is_empty()
            && let Some(tally) = self.amounts.remove(&field)
        {
            self.spare_amounts.push(tally.amounts);
        }
    }

    /// Drops the claims on numbers of a member's steps from this one on.
    pub(in crate::crowd) fn evict_amounts(&mut self, slot: usize, step: usize) {
        for field in &self.stakes[slot].fields {
            if let Some(tally) = self.amounts.get_mut(field) {
                tally.retain(|amount| amount.holder != slot || amount.is_running || amount.step < step);
            }
        }
    }
}

impl RawCrowd {
    /// Tells those who are at work on a number which of its changes are those of actions that have just ended.
    ///
    /// Two take from a pile of three. When the first is done, the second would take the missing log for its own, and drop its claim.
    pub(super) fn attribute_changes(&mut self) {
        let Self { members, ledger, beliefs, .. } = self;
        for (slot, stake) in ledger.stakes.iter().enumerate().filter(|(_, stake)| !stake.fields.is_empty()) {
            let executor =
                members.at(slot).filter(|member| !member.is_paused).map(|member| member.agent.executor());
            if executor.is_none_or(|executor| executor.is_staked() || executor.ongoing().is_some()) {
                continue;
            }
            for tally in stake.fields.iter().filter_map(|field| ledger.amounts.get(field)) {
                let running = tally.amounts.iter().filter(|amount| amount.is_running);
                let Some(ended) = running.clone().find(|amount| amount.holder == slot) else { continue };
                for amount in running {
                    members[amount.holder].agent.discount(tally.field, ended.change, beliefs.shared());
                }
            }
        }
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::{Image, Reader, image};

    image!(Amount: holder, change, operator, is_running, step, arrival);

    impl Image for Tally {
        fn write(&self, image: &mut Vec<u32>) {
            (self.field.bit, i64::from(self.field.min), i64::from(self.field.max)).write(image);
            self.amounts.write(image);
        }

        fn read(image: &mut Reader<'_>) -> Option<Self> {
            let (bit, min, max): (u32, i64, i64) = Image::read(image)?;
            let field = Field { bit, min: min.try_into().ok()?, max: max.try_into().ok()? };
            let mut tally = Self::new(field, Vec::new());
            Vec::read(image)?.into_iter().for_each(|amount| tally.push(amount));
            Some(tally)
        }
    }
}
