//! The facts of a crowd: the shared ones once, and each member's own.
//!
//! There is one whole state. A member keeps only the words that have bits of its own, and those are laid into the whole
//! state when it is that member's turn.

use crate::agent::Schema;
use crate::level::{facts_of, slot_of};
use alloc::{boxed::Box, vec, vec::Vec};
use bitplan_tables::model::Value;
use bitplan_tables::{Facts, Literal, Refusal, Slot, Tables, ones};

pub(crate) struct Beliefs {
    /// Its own bits are those of whoever was loaded last.
    whole: Vec<u64>,
    /// The bits that are not shared.
    own_mask: Vec<u64>,
    /// The words that have such bits, and for each word its place among those.
    own_words: Vec<u32>,
    places: Vec<u32>,
    /// The shared bits that have changed since the last tick, and the words that have any.
    changes: Vec<u64>,
    changed_words: Vec<u32>,
}

/// The own bits of one member.
#[derive(Clone, Default)]
pub(crate) struct OwnFacts {
    words: Box<[u64]>,
    /// One has changed since the last tick.
    pub has_changed: bool,
}

impl Beliefs {
    pub fn new(tables: Tables<'_>, schema: &Schema, state: &[u64]) -> Self {
        let (facts, pools) = (facts_of(tables), tables.pools());
        let mut own_mask = vec![0; state.len()];
        for fact in (0..facts.rows.ends.len()).filter(|fact| !schema.is_shared(*fact, &pools)) {
            for row in facts.rows.of(fact).filter(|row| facts.first_bit.get(*row) != 0) {
                facts.bits(slot_of(&facts, row)).masks().for_each(|(word, mask)| own_mask[word] |= mask);
            }
        }
        let (mut own_words, mut places) = (Vec::new(), Vec::new());
        for (bits, word) in own_mask.iter().zip(0..) {
            places.push(own_words.len() as u32);
            if *bits != 0 {
                own_words.push(word);
            }
        }
        let changes = vec![0; state.len()];
        Self { whole: state.to_vec(), own_mask, own_words, places, changes, changed_words: Vec::new() }
    }

    pub fn own_mask(&self) -> &[u64] {
        &self.own_mask
    }

    /// Only its shared bits mean anything.
    #[inline]
    pub fn shared(&self) -> &[u64] {
        &self.whole
    }

    pub fn own_part(&self, state: &[u64]) -> OwnFacts {
        let own = |word: &u32| state[*word as usize] & self.own_mask[*word as usize];
        OwnFacts { words: self.own_words.iter().map(own).collect(), has_changed: true }
    }

    /// A member's whole state, until the next call.
    #[inline]
    pub fn load(&mut self, own: &OwnFacts) -> &[u64] {
        for (word, bits) in self.own_words.iter().zip(&own.words) {
            let word = *word as usize;
            self.whole[word] = self.whole[word] & !self.own_mask[word] | bits;
        }
        &self.whole
    }

    /// Makes `state` a copy of a member's.
    pub fn copy(&self, own: &OwnFacts, state: &mut Vec<u64>) {
        state.clone_from(&self.whole);
        self.own_words.iter().for_each(|word| state[*word as usize] = self.word(Some(own), *word as usize));
    }

    #[inline]
    pub fn word(&self, own: Option<&OwnFacts>, word: usize) -> u64 {
        match own.filter(|_| self.own_mask[word] != 0) {
            Some(own) => self.whole[word] & !self.own_mask[word] | own.words[self.places[word] as usize],
            None => self.whole[word],
        }
    }

    /// Without `own`, the fact must be shared.
    pub fn get(&self, own: Option<&OwnFacts>, facts: &Facts<'_>, slot: Slot) -> Value {
        match slot {
            Slot::Constant(value) => value,
            Slot::Bit(bit) => Value::Bool(self.word(own, bit as usize / 64) >> (bit % 64) & 1 != 0),
            Slot::Field(field, _) => {
                let offset = (self.word(own, field.word()) & field.mask()) >> (field.bit % 64);
                Value::Integer((i64::from(field.min) + offset as i64) as i32)
            }
            Slot::Choice { first, ty, optional } => {
                let is_set =
                    |(word, mask)| Some(64 * word as u32 + ones(self.word(own, word) & mask).next()?);
                let place = facts
                    .bits(slot)
                    .masks()
                    .find_map(is_set)
                    .and_then(|bit| bit.checked_sub(first + u32::from(optional)));
                let object = place.and_then(|place| facts.members.get(ty.0).nth(place as usize));
                Value::Object(object.map(bitplan_tables::model::ObjectId))
            }
        }
    }

    /// Without `own`, only shared bits are written.
    #[inline]
    pub fn write(&mut self, own: Option<&mut OwnFacts>, word: usize, mask: u64, bits: u64) {
        let own_mask = self.own_mask[word];
        if let Some(own) = own.filter(|_| mask & own_mask != 0) {
            let old = &mut own.words[self.places[word] as usize];
            let flips = (*old ^ bits) & mask & own_mask;
            *old ^= flips;
            own.has_changed |= flips != 0;
        }
        let flips = (self.whole[word] ^ bits) & mask & !own_mask;
        self.whole[word] ^= flips;
        self.note_change(word, flips);
    }

    #[inline]
    pub fn note_change(&mut self, word: usize, flips: u64) {
        if flips != 0 && self.changes[word] == 0 {
            self.changed_words.push(word as u32);
        }
        self.changes[word] |= flips;
    }

    pub fn set(
        &mut self,
        mut own: Option<&mut OwnFacts>,
        facts: &Facts<'_>,
        slot: Slot,
        value: Value,
    ) -> Result<(), Refusal> {
        match (slot, value) {
            (Slot::Constant(constant), _) if constant == value => {}
            (Slot::Constant(constant), _) => return Err(Refusal::Constant(constant)),
            (Slot::Field(field, _), Value::Integer(value)) if (field.min..=field.max).contains(&value) => {
                self.write(own, field.word(), field.mask(), field.bits(value.into()));
            }
            _ => {
                let literal: Literal = facts.literal(slot, value).ok_or(Refusal::Range)?;
                for (word, mask) in facts.bits(slot).masks() {
                    let bits = if word == literal.word() && literal.value() { literal.mask() } else { 0 };
                    self.write(own.as_deref_mut(), word, mask, bits);
                }
            }
        }
        Ok(())
    }

    pub fn changes(&self) -> &[u64] {
        &self.changes
    }

    pub fn changed_words(&self) -> &[u32] {
        &self.changed_words
    }

    pub fn forget_changes(&mut self) {
        self.changed_words.drain(..).for_each(|word| self.changes[word as usize] = 0);
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::{Image, Reader};

    impl Beliefs {
        pub fn write_image(&self, image: &mut Vec<u32>) {
            self.changed_words
                .iter()
                .map(|word| (*word as usize, self.changes[*word as usize]))
                .collect::<Vec<_>>()
                .write(image);
        }

        pub fn read_image(&mut self, image: &mut Reader<'_>) -> Option<()> {
            self.forget_changes();
            Vec::read(image)?.into_iter().for_each(|(word, flips)| self.note_change(word, flips));
            Some(())
        }
    }
}
