//! The claims of others, as one member's thought sees them. It changes nothing, so thoughts can be rehearsed side by side.
//!
//! `terms` has the part that is about places, and `numbers` the rest.

use super::{Eviction, Ledger, Replay};
use crate::agent::{Attempt, Course, Restrictions, Society, Stance};
use crate::engine::{Engine, Target};
use crate::lazy::Lazy;
use bitplan_tables::{FieldId, OperatorId};
use smallvec::SmallVec;

pub(in crate::crowd) struct View<'a> {
    pub(super) ledger: &'a Ledger,
    /// For each row of the goals, who has that job.
    job_holders: &'a [Option<usize>],
    pub(super) own_mask: &'a [u64],
    pub(super) slot: usize,
    pub(super) replay: &'a mut Lazy<Replay>,
    /// The replay's `later` is the real state.
    pub(super) is_synced: bool,
    /// Those whose claims on numbers the member's new plan takes over.
    pub evictions: SmallVec<[Eviction; 4]>,
}

impl<'a> View<'a> {
    pub fn new(
        ledger: &'a Ledger,
        job_holders: &'a [Option<usize>],
        own_mask: &'a [u64],
        slot: usize,
        replay: &'a mut Lazy<Replay>,
    ) -> Self {
        Self { ledger, job_holders, own_mask, slot, replay, is_synced: false, evictions: SmallVec::new() }
    }
}

impl Society for View<'_> {
    fn closes(
        &mut self,
        engine: &mut Engine<'_>,
        state: &[u64],
        stance: Stance,
        operator: OperatorId,
    ) -> bool {
        self.ledger.doomed.binary_search(&operator).is_ok()
            || self
                .ledger
                .claims
                .is_some_and(|claims| (claims.terms)(self, engine, state, stance, operator).is_closed)
    }

    fn wait(&mut self, engine: &mut Engine<'_>, state: &[u64], stance: Stance, operator: OperatorId) -> u64 {
        self.ledger.claims.map_or(0, |claims| (claims.terms)(self, engine, state, stance, operator).wait)
    }

    fn settle(&self, engine: &mut Engine<'_>, stance: Stance, state: &mut [u64]) {
        if let Some(claims) = self.ledger.claims {
            (claims.settle)(self, engine, stance, state);
        }
    }

    fn is_claimed(&self, field: FieldId) -> bool {
        self.ledger.claims.is_some_and(|claims| (claims.is_claimed)(self.ledger, field))
    }

    fn fingerprint(&self, engine: &mut Engine<'_>, state: &[u64], mask: &[u64]) -> u64 {
        self.ledger.claims.map_or(0, |claims| (claims.fingerprint)(self, engine, state, mask))
    }

    fn prepare(
        &mut self,
        engine: &mut Engine<'_>,
        state: &[u64],
        attempt: &mut Attempt,
        target: &Target,
        start: &mut [u64],
        restrictions: &mut Restrictions,
    ) {
        attempt.is_hopeful = false;
        restrictions.closed.extend(&self.ledger.doomed);
        if let Some(claims) = self.ledger.claims {
            (claims.prepare)(self, engine, state, attempt, target, start, restrictions);
        }
    }

    fn acquire(
        &mut self,
        engine: &mut Engine<'_>,
        course: Course<'_>,
        target: &Target,
        attempt: &mut Attempt,
    ) -> bool {
        course.steps.iter().all(|step| self.ledger.doomed.binary_search(step).is_err())
            && self.ledger.claims.is_none_or(|claims| (claims.acquire)(self, engine, course, target, attempt))
    }

    fn has_claims(&self) -> bool {
        let Ledger { lines, amounts, places, doomed, .. } = self.ledger;
        lines.len() + amounts.len() + places.len() + doomed.len() > 0
    }

    fn wants_hands(&self, operator: OperatorId) -> bool {
        self.ledger.roster.wants_hands(self.slot, operator)
    }

    fn is_taken(&self, job: u32) -> bool {
        self.job_holders[job as usize].is_some_and(|holder| holder != self.slot)
    }

    fn removed(&self) -> &[u32] {
        &self.ledger.removed
    }
}
