//! What the claims of others leave to one agent.

use super::record::Kind;
use super::{Claim, Claims, Holdings, Places};
use crate::scheduler::Owner;
use crate::typed::state::slot;
use crate::{Domain, Id, Level};
use alloc::vec::Vec;
use bitplan_tables::{Facts, Field, Slot};

/// About how many instructions it takes to look at an object, and at each of its claims.
const OBJECT_EFFORT: u64 = 15;
const CLAIM_EFFORT: u64 = 90;

#[derive(Clone, Copy)]
pub(in crate::agent) struct Availability<'a, D: Domain> {
    pub claims: Option<&'a Claims<D>>,
    pub level: &'a Level<D>,
    pub owner: &'a Owner,
}

impl<D: Domain> Claims<D> {
    /// Whether others hold all the places at an object, and this owner none.
    pub(super) fn is_full(&self, level: Option<&Level<D>>, owner: &Owner, object: u32) -> bool {
        let Some(entry) = self.entry(object) else { return false };
        let claims = entry
            .claims
            .iter()
            .filter(|claim| claim.amount().is_none() && claim.is_valid() && claim.counts_in(level));
        let is_first = |(index, claim): &(usize, &Claim<D>)| {
            !claims.clone().take(*index).any(|earlier| earlier.lease.has_same_owner(&claim.lease))
        };
        let places = level
            .map_or_else(|| self.most_places(object), |level| self.places(level, Id::new(object)))
            as usize;
        entry.claims.len() >= places
            && claims.clone().count() >= places
            && !claims.clone().any(|claim| owner.holds(&claim.lease))
            && claims.clone().enumerate().filter(is_first).count() >= places
    }

    /// For an agent whose level is not yet known.
    fn most_places(&self, object: u32) -> u32 {
        let counts = self.entry(object).into_iter().flat_map(|places| &places.counts);
        counts.map(|(_, places)| *places).max().unwrap_or(1)
    }
}

impl<'a, D: Domain> Availability<'a, D> {
    pub fn is_taken(self, object: u32) -> bool {
        self.claims.is_some_and(|claims| claims.is_full(Some(self.level), self.owner, object))
    }

    /// Whether some action may be closed.
    pub fn restricts(self) -> bool {
        let claims = self.claims.filter(|claims| claims.rules.iter().any(|rule| rule.amount.is_none()));
        let may_be_taken = |places: &&Places<D>| {
            !places.counts.is_empty() || places.claims.iter().any(|claim| claim.amount().is_none())
        };
        claims.is_some_and(|claims| {
            claims.objects.iter().filter(may_be_taken).any(|places| self.is_taken(places.object))
        })
    }

    /// Whether the actions of a verb claim places.
    pub fn concern(self, verb: u32) -> bool {
        self.claims
            .is_some_and(|claims| claims.rules.iter().any(|rule| rule.verb == verb && rule.amount.is_none()))
    }

    /// Whether a verb needs a place at this argument, and none is free.
    pub fn closes(self, facts: &Facts<'_>, verb: u32, object: u32) -> bool {
        self.is_taken(object) && self.claims.is_some_and(|claims| claims.needs_place(facts, verb, object))
    }

    /// Whether a verb takes from this argument, and others have claimed some of it.
    pub fn rations(self, facts: &Facts<'_>, verb: u32, object: u32) -> bool {
        self.claims
            .is_some_and(|claims| claims.rules_for(facts, verb, object).any(|rule| rule.amount.is_some()))
            && self.amounts_of_others(object).next().is_some()
    }

    pub(super) fn amounts_of_others(
        self,
        object: u32,
    ) -> impl Iterator<Item = (&'a Claim<D>, D::Fact, Field, u32)> {
        self.amounts_in(
            self.claims.and_then(|claims| claims.entry(object)).map_or(&[], |places| &places.claims),
        )
    }

    fn amounts_in(self, claims: &'a [Claim<D>]) -> impl Iterator<Item = (&'a Claim<D>, D::Fact, Field, u32)> {
        claims.iter().filter_map(move |claim| {
            let Kind::Amount { fact, field, amount } = claim.kind else { return None };
            let counts =
                claim.is_valid() && !self.owner.holds(&claim.lease) && claim.counts_in(Some(self.level));
            counts.then_some((claim, fact, field, amount))
        })
    }

    /// The state less the amounts that others have claimed of some objects, or else of all. It adds its instructions to `effort`.
    ///
    /// What the agent has claimed itself stays in view. Another may have taken its share and not yet committed,
    /// and would otherwise count twice.
    pub fn state<'s>(
        self,
        own: &Holdings<D>,
        whole: &'s [u64],
        objects: Option<&mut dyn Iterator<Item = u32>>,
        buffer: &'s mut Vec<u64>,
        effort: &mut u64,
    ) -> &'s [u64] {
        let Some(claims) = self.claims else { return whole };
        buffer.clear();
        let mut take = |places: &'a Places<D>| {
            *effort += OBJECT_EFFORT + CLAIM_EFFORT * places.claims.len() as u64;
            for (claim, fact, mut field, amount) in self.amounts_in(&places.claims) {
                if buffer.is_empty() {
                    buffer.extend_from_slice(whole);
                }
                if claim.level() != Some(self.level) {
                    *effort += 15 * CLAIM_EFFORT;
                    let Slot::Field(here, _) = slot(&self.level.tables().facts(), fact) else { continue };
                    field = here;
                }
                let (value, kept) = (field.get(buffer), i64::from(field.min) + own.held_amount(fact));
                field.set(buffer, (value - i64::from(amount)).max(kept.min(value)));
            }
        };
        match objects {
            Some(objects) => objects.filter_map(|object| claims.entry(object)).for_each(take),
            None => claims.objects.iter().for_each(&mut take),
        }
        if buffer.is_empty() { whole } else { buffer }
    }
}
