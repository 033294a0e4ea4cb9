//! The states that a search has met, and how it came to each.
//!
//! The table grows by linear hashing, one bucket at a time, so that no unit of work has to rehash it all.

use super::path::Path;
use super::task::{Task, agree};
use crate::effort;
use crate::engine::memory::{Stored, grown, stored, weigh};
use crate::list::List;
use bitplan_tables::{Field, OperatorId};

/// Indexes the states. The start is zero.
pub(super) type StateId = u32;

/// Says whether a state that agrees with a new one within the mask, and was reached at some cost, serves for it.
type Dominates<'d> = &'d mut dyn FnMut(&[u64], u64) -> bool;

const END: StateId = u32::MAX;

/// The cheapest known way into a state.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Arrival {
    pub parent: StateId,
    pub operator: OperatorId,
    /// From the start.
    pub cost: u64,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    arrival: Arrival,
    hash: u32,
    next: StateId,
}

stored!(Entry = 24);

#[derive(Debug, Default)]
pub(super) struct Registry {
    /// States that agree in these bits are one.
    mask: List<u64>,
    /// A field outside the mask that only hinders, and whether it is less of it that does.
    hindrance: Option<(Field, bool)>,
    words: List<u64>,
    entries: List<Entry>,
    buckets: List<StateId>,
}

weigh!(Registry: mask, words, entries, buckets);

impl Registry {
    pub fn clear(&mut self) {
        self.entries.clear();
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Empties it of all but `start`.
    pub fn begin(&mut self, start: &[u64], mask: &[u64]) {
        self.mask.assign(mask);
        self.hindrance = None;
        self.restart(start);
    }

    /// The same for [`insert_undominated`](Self::insert_undominated).
    pub fn begin_with_dominance(&mut self, task: &Task<'_>, mask: &[u64]) {
        self.mask.assign(mask);
        let hindrance =
            task.hindrance().map(|(field, is_negated)| (task.engine.expressions.field(field), is_negated));
        self.hindrance = hindrance.filter(|(field, _)| mask[field.word()] & field.mask() != 0);
        if let Some((field, _)) = self.hindrance {
            self.mask[field.word()] &= !field.mask();
        }
        self.restart(task.start);
    }

    fn restart(&mut self, start: &[u64]) {
        self.words.clear();
        self.entries.clear();
        self.buckets.clear();
        self.buckets.push(END);
        self.insert(start, Arrival::default());
    }

    /// What it stores for one state of this many words.
    pub fn entry_bytes(words: usize) -> usize {
        words * u64::BYTES + Entry::BYTES + StateId::BYTES
    }

    /// The memory that it takes with `more` states, of so many words each.
    pub fn demand(&self, words: usize, more: usize) -> usize {
        Self::demand_of(words, self.entries.len() + more)
    }

    /// The memory that any registry takes with so many states.
    pub fn demand_of(words: usize, states: usize) -> usize {
        if states >= END as usize / 2 {
            return usize::MAX / 4;
        }
        grown::<u64>(states).saturating_mul(words) + grown::<Entry>(states) + grown::<StateId>(states + 1)
    }

    #[inline]
    pub fn state(&self, id: StateId) -> &[u64] {
        &self.words[id as usize * self.mask.len()..][..self.mask.len()]
    }

    #[inline]
    pub fn arrival(&mut self, id: StateId) -> &mut Arrival {
        &mut self.entries[id as usize].arrival
    }

    /// The state's id, and whether it is new. An old one keeps its arrival.
    pub fn insert(&mut self, state: &[u64], arrival: Arrival) -> (StateId, bool) {
        self.insert_unless(state, arrival, None)
    }

    /// The same, but a state also counts as old if another differs only in being less hindered. With `minds_cost`, that one must
    /// have been no dearer to reach. So to be at the mill at ten is nothing new for who can be there at nine.
    #[inline]
    pub fn insert_undominated(
        &mut self,
        task: &mut Task<'_>,
        state: &[u64],
        arrival: Arrival,
        minds_cost: bool,
    ) -> (StateId, bool) {
        let Some((field, is_negated)) = self.hindrance else { return self.insert(state, arrival) };
        let dominates = &mut |old: &[u64], cost: u64| {
            task.engine.effort += effort::dominance::COMPARE;
            let (old, new) = (field.get(old), field.get(state));
            old == new || (old < new) != is_negated && (!minds_cost || cost <= arrival.cost)
        };
        self.insert_unless(state, arrival, Some(dominates))
    }

    fn insert_unless(
        &mut self,
        state: &[u64],
        arrival: Arrival,
        mut dominates: Option<Dominates<'_>>,
    ) -> (StateId, bool) {
        let mix = |hash: u64, (word, mask): (&u64, &u64)| {
            (hash.rotate_left(29) ^ (word & mask)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let hash = state.iter().zip(&self.mask).fold(0, mix);
        let hash = ((hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
        let bucket = self.bucket(hash);
        let mut id = self.buckets[bucket];
        while let Some(entry) = self.entries.get(id as usize) {
            if entry.hash == hash
                && agree(self.state(id), state, &self.mask)
                && dominates.as_mut().is_none_or(|dominates| dominates(self.state(id), entry.arrival.cost))
            {
                return (id, false);
            }
            id = entry.next;
        }
        let id = self.entries.len() as StateId;
        self.entries.push(Entry { arrival, hash, next: self.buckets[bucket] });
        self.buckets[bucket] = id;
        self.words.reserve_exact(self.entries.len().next_power_of_two() * state.len() - self.words.len());
        self.words.extend_from_slice(state);
        self.split_bucket();
        (id, true)
    }

    #[inline]
    fn bucket(&self, hash: u32) -> usize {
        let span = self.buckets.len().next_power_of_two();
        let bucket = hash as usize & (span - 1);
        if bucket < self.buckets.len() { bucket } else { bucket - span / 2 }
    }

    fn split_bucket(&mut self) {
        self.buckets.push(END);
        let old = self.buckets.len() - 1 - self.buckets.len().next_power_of_two() / 2;
        let mut id = core::mem::replace(&mut self.buckets[old], END);
        while id != END {
            let bucket = self.bucket(self.entries[id as usize].hash);
            let first = core::mem::replace(&mut self.buckets[bucket], id);
            id = core::mem::replace(&mut self.entries[id as usize].next, first);
        }
    }

    /// Writes the way to a state. If states on it were since reached more cheaply, it costs less than it says.
    #[inline(never)]
    pub fn trace(&self, id: StateId, path: &mut Path) {
        path.clear();
        path.cost = self.entries[id as usize].arrival.cost;
        path.operators.extend(self.steps_back(id));
        path.operators.reverse();
    }

    /// The operators on the way to a state, the last first.
    #[inline]
    pub fn steps_back(&self, id: StateId) -> impl Iterator<Item = OperatorId> {
        let way = core::iter::successors(Some(id), |id| Some(self.entries[*id as usize].arrival.parent));
        way.take_while(|id| *id != 0).map(|id| self.entries[id as usize].arrival.operator)
    }
}
