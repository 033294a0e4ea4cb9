//! One claim.

use crate::scheduler::{Lease, Shared};
use crate::typed::state::slot;
use crate::{Agent, Domain, Id, Level};
use bitplan_tables::{Field, Slot};
use core::fmt;

/// One agent's hold on a place at an object, or on an amount of it. [`Claims::iter`](crate::Claims::iter) lists them.
pub struct Claim<D: Domain> {
    pub(super) object: u32,
    /// `None` stands for every level.
    pub(super) level: Option<Level<D>>,
    pub(super) lease: Lease,
    pub(super) kind: Kind<D>,
}

pub(super) enum Kind<D: Domain> {
    Plan,
    /// The field is the fact's in the claim's level.
    Amount {
        fact: D::Fact,
        field: Field,
        amount: u32,
    },
    Fact,
    Game(Tie),
}

/// The agent keeps one end, and the claim the other. The claim is over once either is dropped.
#[derive(Clone, Default)]
pub(super) struct Tie(Shared<()>);

impl Tie {
    pub fn holds(&self) -> bool {
        Shared::strong_count(&self.0) > 1
    }

    pub fn is(&self, other: &Self) -> bool {
        Shared::ptr_eq(&self.0, &other.0)
    }
}

/// Why an agent holds a [`Claim`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ClaimReason {
    /// An action of its plan needs the object.
    Plan,
    /// A fact holds the object: see [`Claims::with_fact`](crate::Claims::with_fact).
    Fact,
    /// The game asked for it, through [`Claims::claim`](crate::Claims::claim).
    Game,
}

impl<D: Domain> Claim<D> {
    /// The object.
    pub fn object(&self) -> Id {
        Id::new(self.object)
    }

    /// The object's level. A claim for an agent that has yet to think has none, and counts in every level.
    pub fn level(&self) -> Option<&Level<D>> {
        self.level.as_ref()
    }

    /// The amount, unless the claim is for a place.
    pub fn amount(&self) -> Option<u32> {
        if let Kind::Amount { amount, .. } = self.kind { Some(amount) } else { None }
    }

    /// Why it is held.
    pub fn reason(&self) -> ClaimReason {
        match self.kind {
            Kind::Plan | Kind::Amount { .. } => ClaimReason::Plan,
            Kind::Fact => ClaimReason::Fact,
            Kind::Game(_) => ClaimReason::Game,
        }
    }

    /// Whether this agent is the holder.
    pub fn is_held_by(&self, agent: &Agent<D>) -> bool {
        agent.owner.holds(&self.lease)
    }

    pub(super) fn is_valid(&self) -> bool {
        self.lease.is_valid() && !matches!(&self.kind, Kind::Game(tie) if !tie.holds())
    }

    /// Makes it a claim in a newer grounding of its level, if that has its object.
    pub(super) fn move_to(&mut self, level: &Level<D>) {
        if !self.counts_in(Some(level)) {
            return;
        }
        if let Kind::Amount { fact, field, .. } = &mut self.kind {
            let Slot::Field(here, _) = slot(&level.tables().facts(), *fact) else { return };
            *field = here;
        }
        self.level = Some(level.clone());
    }

    pub(super) fn counts_in(&self, level: Option<&Level<D>>) -> bool {
        self.level.as_ref().zip(level).is_none_or(|(own, level)| is_same_object(own, level, self.object))
    }
}

/// Whether an id names one object in both levels, as when one is the other ground again.
#[inline]
pub(super) fn is_same_object<D: Domain>(a: &Level<D>, b: &Level<D>, object: u32) -> bool {
    a == b || is_kept(a, b, object)
}

#[inline(never)]
fn is_kept<D: Domain>(a: &Level<D>, b: &Level<D>, object: u32) -> bool {
    (a.follows(b) || b.follows(a)) && object < a.next_id().min(b.next_id())
        || a.name() == b.name() && a.tables().names().name_of(object) == b.tables().names().name_of(object)
}

impl<D: Domain> fmt::Debug for Claim<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Claim");
        match self.level().and_then(|level| level.name_of(self.object())) {
            Some(name) => fields.field("object", &name),
            None => fields.field("object", &self.object()),
        };
        fields.field("level", &self.level().map(Level::name)).field("reason", &self.reason());
        fields.field("amount", &self.amount()).finish_non_exhaustive()
    }
}
