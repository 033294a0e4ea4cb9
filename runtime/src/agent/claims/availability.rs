//! What the claims of others leave to one agent.

use super::record::Kind;
use super::{Claim, Claims, Holdings};
use crate::scheduler::Owner;
use crate::typed::state::slot;
use crate::{Domain, Id, Level};
use alloc::borrow::ToOwned;
use alloc::vec::Vec;
use bitplan_tables::{Facts, Field, Slot};

#[derive(Clone, Copy)]
pub(in crate::agent) struct Availability<'a, D: Domain> {
    pub claims: Option<&'a Claims<D>>,
    pub level: &'a Level<D>,
    pub owner: &'a Owner,
}

impl<D: Domain> Claims<D> {
    /// Whether others hold all the places at an object, and this owner none.
    pub(super) fn is_full(&self, level: Option<&Level<D>>, owner: &Owner, object: u32) -> bool {
        let claims = self.places_of(object).filter(|claim| claim.counts_in(level));
        let is_first = |(index, claim): &(usize, &Claim<D>)| {
            !claims.clone().take(*index).any(|earlier| earlier.lease.has_same_owner(&claim.lease))
        };
        let places =
            level.map_or_else(|| self.most_places(object), |level| self.places(level, Id(object))) as usize;
        claims.clone().count() >= places
            && !claims.clone().any(|claim| owner.holds(&claim.lease))
            && claims.clone().enumerate().filter(is_first).count() >= places
    }

    /// For an agent whose level is not yet known.
    fn most_places(&self, object: u32) -> u32 {
        let counts = self.objects.get(object as usize).into_iter().flat_map(|places| &places.counts);
        counts.map(|(_, places)| *places).max().unwrap_or(1)
    }
}

impl<'a, D: Domain> Availability<'a, D> {
    pub fn is_taken(self, object: u32) -> bool {
        self.claims.is_some_and(|claims| claims.is_full(Some(self.level), self.owner, object))
    }

    /// Whether some action may be closed.
    pub fn restricts(self) -> bool {
        let objects =
            self.claims.filter(|claims| !claims.rules.is_empty()).map_or(0, |claims| claims.objects.len());
        (0..objects as u32).any(|object| self.is_taken(object))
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
            && self.amounts_of_others().any(|(claim, ..)| claim.object == object)
    }

    pub(super) fn amounts_of_others(self) -> impl Iterator<Item = (&'a Claim<D>, D::Fact, Field, u32)> {
        self.claims.into_iter().flat_map(|claims| &claims.amounts).filter_map(move |claim| {
            let Kind::Amount { fact, field, amount } = claim.kind else { return None };
            let counts =
                claim.is_valid() && !self.owner.holds(&claim.lease) && claim.counts_in(Some(self.level));
            counts.then_some((claim, fact, field, amount))
        })
    }

    /// The state less the amounts that others have claimed.
    ///
    /// What the agent has claimed itself stays in view. Another may have taken its share and not yet committed,
    /// and would otherwise count twice.
    pub fn state<'s>(self, own: &Holdings<D>, whole: &'s [u64], buffer: &'s mut Vec<u64>) -> &'s [u64] {
        let mut amounts = self.amounts_of_others().peekable();
        if amounts.peek().is_none() {
            return whole;
        }
        whole.clone_into(buffer);
        for (claim, fact, mut field, amount) in amounts {
            if claim.level() != Some(self.level) {
                let Slot::Field(here, _) = slot(&self.level.tables().facts(), fact) else { continue };
                field = here;
            }
            let (value, kept) = (field.get(buffer), i64::from(field.min) + own.held_amount(fact));
            field.set(buffer, (value - i64::from(amount)).max(kept.min(value)));
        }
        buffer
    }
}
