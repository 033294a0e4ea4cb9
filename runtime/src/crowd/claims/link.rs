//! The way into the code for claims. Only a domain that has some names it, so other games do not link it.

use super::terms::Terms;
use super::{Ledger, View};
use crate::agent::{Attempt, Course, Restrictions, Stance};
use crate::crowd::RawCrowd;
use crate::engine::{Engine, Game, Target};
use bitplan_tables::{FieldId, OperatorId, Tables};

/// The methods of [`RawCrowd`], [`Ledger`] and [`View`] that read or enter claims.
#[allow(clippy::type_complexity, reason = "these are the signatures of those methods")]
pub(crate) struct Claims {
    pub(in crate::crowd) index: fn(&mut Ledger, Tables<'_>, &[u64]),
    pub(in crate::crowd) set_utility: fn(&mut Ledger, usize, f32),
    pub(in crate::crowd) begin_step: fn(&mut Ledger, usize),
    pub(in crate::crowd) withdraw: fn(&mut Ledger, usize),
    pub(in crate::crowd) take_places: fn(&mut RawCrowd, usize, OperatorId, &mut dyn Game) -> bool,
    pub(in crate::crowd) evict: fn(&mut RawCrowd),
    pub(super) is_claimed: fn(&Ledger, FieldId) -> bool,
    pub(in crate::crowd) stake: fn(&mut RawCrowd, usize, &mut dyn Game) -> u64,
    pub(in crate::crowd) attribute_changes: fn(&mut RawCrowd),
    pub(super) terms: fn(&mut View<'_>, &mut Engine<'_>, &[u64], Stance, OperatorId) -> Terms,
    pub(super) settle: fn(&View<'_>, &mut Engine<'_>, Stance, &mut [u64]),
    pub(super) fingerprint: fn(&View<'_>, &mut Engine<'_>, &[u64], &[u64]) -> u64,
    pub(super) prepare:
        fn(&mut View<'_>, &mut Engine<'_>, &[u64], &mut Attempt, &Target, &mut [u64], &mut Restrictions),
    pub(super) acquire: fn(&mut View<'_>, &mut Engine<'_>, Course<'_>, &Target, &mut Attempt) -> bool,
}

impl Claims {
    // A method's own type has one lifetime for `View`, and a closure has any.
    pub const LINKED: Self = Self {
        index: Ledger::index,
        set_utility: Ledger::set_utility,
        begin_step: Ledger::begin_step,
        withdraw: Ledger::withdraw,
        take_places: RawCrowd::take_places,
        evict: RawCrowd::evict,
        is_claimed: |ledger, field| ledger.amounts.get(&field).is_some(),
        stake: RawCrowd::enter_claims,
        attribute_changes: RawCrowd::attribute_changes,
        terms: |view, engine, state, stance, operator| view.terms(engine, state, stance, operator),
        settle: |view, engine, stance, state| view.settle_amounts(engine, stance, state),
        fingerprint: |view, engine, state, mask| view.hash_amounts(engine, state, mask),
        prepare: |view, engine, state, attempt, target, start, restrictions| {
            view.restrict_places(engine, state, attempt, restrictions);
            view.restrict_amounts(engine, attempt, target, start);
        },
        acquire: |view, engine, course, target, attempt| {
            view.acquire_places(engine, course, attempt)
                && view.acquire_amounts(engine, course, target, attempt)
        },
    };
}
