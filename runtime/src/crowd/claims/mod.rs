//! Who has claimed what.
//!
//! Claims are never made one by one. Whenever a member's plan or facts change, `stake` works all its claims out again, so
//! none can be left behind. `places` keeps a line at each object, `amounts` the changes to each shared number, and `view`
//! shows both to a thought.

mod amounts;
mod link;
mod numbers;
mod places;
mod stake;
mod terms;
mod users;
mod view;

pub(crate) use link::Claims;
pub(super) use places::Admission;
pub(super) use stake::Replay;
pub(super) use view::View;

use super::crews::Roster;
use crate::agent::{Stance, is_far_above};
use crate::engine::Write;
use crate::sorted_map::SortedMap;
use alloc::vec::Vec;
use amounts::{Amount, Tally};
use bitplan_tables::{FieldId, OperatorId, Tables};
use places::Hold;
use users::Users;

#[derive(Default)]
pub(crate) struct Ledger {
    /// Without it, the domain claims nothing.
    pub claims: Option<&'static Claims>,
    users: Users,
    /// The rows of the facts that claim what they hold.
    holding_facts: Vec<u32>,
    /// The objects that do not have one place.
    places: SortedMap<u32, u32>,
    /// For each object, the holders of its places, and then those who wait.
    lines: SortedMap<u32, Vec<Hold>>,
    amounts: SortedMap<FieldId, Tally>,
    /// Empty lists, which keep their memory.
    spare_lines: Vec<Vec<Hold>>,
    spare_amounts: Vec<Vec<Amount>>,
    /// For each member's slot.
    stakes: Vec<Stake>,
    /// Objects that the game has removed and the tables still have, and the operators that name them.
    removed: Vec<u32>,
    doomed: Vec<OperatorId>,
    /// Members who have lost a claim, and have yet to be told.
    pub(super) evictions: Vec<Eviction>,
    pub(super) roster: Roster,
    /// Something has changed that may open a way for somebody.
    pub(super) has_changed: bool,
}

/// What the ledger knows of one member.
#[derive(Clone, Default)]
struct Stake {
    /// That of its goal.
    utility: f32,
    objects: Vec<u32>,
    /// The numbers, each once.
    fields: Vec<FieldId>,
    /// What its steps write to shared facts, in order.
    writes: Vec<Write>,
    /// A hash of what others can see of its claims.
    digest: u64,
    /// It stands before a step, and waits for an object.
    is_stalled: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Eviction {
    pub slot: usize,
    /// The place of the step among those that have not started.
    pub step: usize,
    pub object: Option<u32>,
}

/// The grounds on which a claim can be taken over.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Right {
    /// The goal is far above the holder's.
    Rank,
    /// The goal is not far below, and the agent gets there at under half the cost.
    Nearness,
}

impl Ledger {
    fn index(&mut self, tables: Tables<'_>, own_mask: &[u64]) {
        let (claims, facts) = (tables.claims(), tables.facts());
        self.users = Users::new(tables, own_mask);
        self.holding_facts = claims.facts.iter().flat_map(|fact| facts.rows.of(fact)).collect();
    }

    /// Lines outlive a new grounding, since objects keep their ids.
    #[cfg(feature = "load")]
    pub(super) fn relocate(&mut self, tables: Tables<'_>) {
        let names = crate::level::names_of(tables);
        self.places.retain(|object, _| names.name_of(*object).is_some());
        self.lines.retain(|object, _| names.name_of(*object).is_some());
        self.amounts.clear();
        for stake in &mut self.stakes {
            stake.fields.clear();
            stake.writes.fill((0, 0, 0));
        }
        self.removed.retain(|object| names.name_of(*object).is_some());
        self.doom(tables, &[]);
    }

    /// Closes the operators that name these objects, until the level is ground without them.
    #[cfg(any(feature = "load", feature = "serde"))]
    pub(super) fn doom(&mut self, tables: Tables<'_>, objects: &[u32]) {
        self.removed.extend(objects);
        self.doomed.clear();
        if !self.removed.is_empty() {
            let operators = tables.operators();
            let is_doomed =
                |id: &OperatorId| operators.rows.get(id.0).1.any(|object| self.removed.contains(&object));
            self.doomed = operators.ids().filter(is_doomed).collect();
        }
    }

    pub fn removed(&self) -> &[u32] {
        &self.removed
    }

    pub fn is_removed(&self, object: u32) -> bool {
        self.removed.contains(&object)
    }

    /// Whether the leader of a member's crew makes the claims of this operator for it.
    #[inline]
    pub(super) fn is_claimed_for(&self, slot: usize, operator: OperatorId) -> bool {
        self.roster.leader_of(slot).is_some_and(|(_, operators)| operators.contains(&operator.0))
    }

    /// Who holds each place at an object. `None` stands for the game.
    pub(super) fn occupants(&self, object: u32) -> impl Iterator<Item = Option<usize>> {
        self.lines.get(&object).into_iter().flatten().take(self.places(object)).map(|hold| hold.holder)
    }

    /// The member of each claimed change to a number.
    pub(super) fn claimants(&self, field: FieldId) -> impl Iterator<Item = usize> {
        self.amounts.get(&field).into_iter().flat_map(Tally::amounts).map(|amount| amount.holder)
    }

    pub fn watches_facts(&self) -> bool {
        !self.holding_facts.is_empty()
    }

    pub(super) fn set_utility(&mut self, slot: usize, utility: f32) {
        self.stake_mut(slot).utility = utility;
    }

    fn stake_mut(&mut self, slot: usize) -> &mut Stake {
        if self.stakes.len() <= slot {
            self.stakes.resize_with(slot + 1, Stake::default);
        }
        &mut self.stakes[slot]
    }

    /// Whether an agent may take over a claim that is not firm, and that `holder` gets to at the cost `arrival`.
    #[inline]
    fn right(&self, stance: Stance, holder: usize, arrival: u64) -> Option<Right> {
        let utility = self.stakes[holder].utility;
        if is_far_above(stance.utility, utility, stance.margin) {
            Some(Right::Rank)
        } else {
            let is_nearer = stance.arrival.saturating_mul(2) < arrival;
            (is_nearer && !is_far_above(utility, stance.utility, stance.margin)).then_some(Right::Nearness)
        }
    }

    /// Ends all of a member's claims.
    fn withdraw(&mut self, slot: usize) {
        self.enter(slot, &Replay::default(), 0.0);
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::{Image, Reader, image};

    image!(Stake: utility, objects, fields, writes, digest, is_stalled);
    image!(Eviction: slot, step, object);

    impl Ledger {
        pub fn write_image(&self, image: &mut Vec<u32>) {
            self.lines.write(image);
            self.amounts.write(image);
            self.stakes.write(image);
            self.evictions.write(image);
            self.has_changed.write(image);
        }

        pub fn read_image(&mut self, image: &mut Reader<'_>) -> Option<()> {
            self.lines = Image::read(image)?;
            self.amounts = Image::read(image)?;
            self.stakes = Image::read(image)?;
            self.evictions = Image::read(image)?;
            self.has_changed = Image::read(image)?;
            Some(())
        }
    }
}
