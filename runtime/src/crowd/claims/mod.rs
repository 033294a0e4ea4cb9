//! Who has claimed what.
//!
//! Claims are never made one by one. Whenever a member's plan or facts change, `stake` works all its claims out again, so
//! none can be left behind. `places` keeps a line at each object, `amounts` the changes to each shared number, and `view`
//! shows both to a thought.

mod amounts;
mod link;
mod places;
mod stake;
mod view;

pub(crate) use link::Claims;
pub(super) use places::Admission;
pub(super) use stake::Replay;
pub(super) use view::View;

use super::crews::Roster;
use crate::agent::{NoHooks, Stance, is_far_above};
use crate::engine::{Engine, Write};
use crate::sort::sort;
use crate::sorted_map::SortedMap;
use alloc::vec::Vec;
use amounts::Amount;
use bitplan_tables::{FieldId, Input, Literal, OperatorId, Tables, ones};
use fixedbitset::FixedBitSet;
use places::Hold;

#[derive(Default)]
pub(crate) struct Ledger {
    /// Without it, the domain claims nothing.
    pub claims: Option<&'static Claims>,
    /// Each object with each operator that claims it, sorted.
    users: Vec<(u32, OperatorId)>,
    /// Those of them whose precondition reads a shared fact, which a holder may use up.
    shared_readers: FixedBitSet,
    /// The bits that say where a character is, and the least that it can cost to set one.
    position: Vec<u64>,
    shortest_move: u64,
    /// The rows of the facts that claim what they hold.
    holding_facts: Vec<u32>,
    /// The objects that do not have one place.
    places: SortedMap<u32, u32>,
    /// For each object, the holders of its places, and then those who wait.
    lines: SortedMap<u32, Vec<Hold>>,
    amounts: SortedMap<FieldId, Vec<Amount>>,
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
    pub fn new(tables: Tables<'_>, own_mask: &[u64]) -> Self {
        let mut ledger = Self::default();
        ledger.index(tables, own_mask);
        ledger
    }

    /// Reads the tables. Lines outlive a new grounding, since objects keep their ids.
    pub(super) fn index(&mut self, tables: Tables<'_>, own_mask: &[u64]) {
        let (claims, facts, names) = (tables.claims(), tables.facts(), tables.names());
        let users = |operator| claims.places.get(operator).map(move |object| (object, OperatorId(operator)));
        self.users = (0..claims.places.len()).flat_map(users).collect();
        sort(&mut self.users);
        self.shared_readers = shared_readers(tables, own_mask, &self.users);
        self.chart(tables);
        self.holding_facts = claims.facts.iter().flat_map(|fact| facts.rows.of(fact)).collect();
        self.places.retain(|object, _| names.name_of(*object).is_some());
        self.lines.retain(|object, _| names.name_of(*object).is_some());
        self.amounts.clear();
        for stake in &mut self.stakes {
            stake.fields.clear();
            stake.writes.fill((0, 0, 0));
        }
        self.removed.retain(|object| names.name_of(*object).is_some());
        self.doom(tables, &[]);
        self.has_changed = true;
    }

    fn chart(&mut self, tables: Tables<'_>) {
        let (routes, indexes, operators) = (tables.routes(), tables.indexes(), tables.operators());
        self.position = (0..routes.end_word).map(|word| routes.position.word(word)).collect();
        let bits = self
            .position
            .iter()
            .zip(0..)
            .flat_map(|(bits, word)| ones(*bits).map(move |bit| 64 * word + bit));
        let moves =
            bits.flat_map(|bit| indexes.writers.get(indexes.list_of_literal(Literal::new(bit, true))));
        let mut shortest = u32::MAX;
        for operator in moves {
            shortest = shortest.min(operators.get(OperatorId(operator)).price().plain_cost().unwrap_or(0));
            if shortest == 0 {
                break;
            }
        }
        self.shortest_move = shortest.into();
    }

    /// Whether a literal says that the character is in some place.
    fn is_position(&self, literal: Literal) -> bool {
        literal.value() && self.position.get(literal.word()).is_some_and(|bits| bits & literal.mask() != 0)
    }

    /// Closes the operators that name these objects, until the level is ground without them.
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
        self.amounts.get(&field).into_iter().flatten().map(|amount| amount.holder)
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
    pub(super) fn withdraw(&mut self, slot: usize) {
        self.enter(slot, &Replay::default(), 0.0);
    }
}

fn shared_readers(tables: Tables<'_>, own_mask: &[u64], users: &[(u32, OperatorId)]) -> FixedBitSet {
    let hooks = &mut NoHooks;
    let engine = &mut Engine::new(tables, hooks, None);
    let is_shared = |literal: Literal| own_mask[literal.word()] & literal.mask() == 0;
    let reads_shared = |id: &OperatorId| {
        let operators = tables.operators();
        let operator = operators.get(*id);
        let mut reads = operator.pre().any(is_shared);
        engine.reads(operator.condition(), &mut |expressions, input| match input {
            Input::Literal(literal) => reads |= is_shared(literal),
            Input::Field(field) => reads |= is_shared(Literal::new(expressions.field(field).bit, true)),
            Input::Hook => {}
        });
        reads
    };
    users.iter().map(|(_, id)| *id).filter(reads_shared).map(OperatorId::index).collect()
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
