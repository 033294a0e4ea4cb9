//! Where the bits of a state go when its level is ground again. It is worked out once, so that a crowd moves over cheaply.

use super::storage::{Identity, Storage};
use alloc::vec::Vec;
use bitplan_compiler::Pace;
use bitplan_tables::model::{Domain, FactId, ObjectId, TypeId};
use bitplan_tables::{Bits, Facts, Literal, Slot, Tables};

/// About how many instructions it takes to find a row in the new tables, and to match one of its values.
const ROW_EFFORT: usize = 1200;
const VALUE_EFFORT: usize = 40;

pub(crate) struct Migration {
    pub source: Identity,
    /// By the words that they come from.
    moves: Vec<Move>,
    /// Words, each with the bits that do not start as the level does.
    replaced: Vec<(u32, u64)>,
    /// The object-valued facts that have gained or lost values, and whether each is optional.
    changed: Vec<(Bits, bool)>,
}

/// Bits that stay side by side.
#[derive(Clone, Copy)]
struct Run {
    from: u32,
    to: u32,
    length: u32,
}

/// Bits that go from one word to another.
#[derive(Clone, Copy)]
struct Move {
    from: u32,
    mask: u64,
    to: u32,
    /// How far they are rotated left.
    turn: u32,
}

impl Migration {
    /// `None` if a fact has lost its bits.
    pub async fn new(pace: &Pace, domain: &Domain, source: &Storage, bytes: &[u8]) -> Option<Self> {
        let (old, new) = (source.tables().facts(), Tables::new(bytes).facts());
        let mut migration =
            Self { source: source.identity(), moves: Vec::new(), replaced: Vec::new(), changed: Vec::new() };
        let mut arguments = Vec::new();
        for (_, id) in domain.facts.iter().zip((0..).map(FactId)).filter(|(fact, _)| !fact.fixed) {
            let mut values = None;
            for row in old.rows.of(id.0).filter(|row| old.first_bit.get(*row) != 0) {
                arguments.clear();
                arguments.extend(old.rows.get(row).1.map(ObjectId));
                let (from, to) = (old.slot_of_row(id, row), new.slot(id, &arguments));
                let (from_bits, to_bits) = (old.bits(from), new.bits(to));
                let length = to_bits.end - to_bits.first;
                match to {
                    Slot::Constant(_) if new.is_instance(id, &arguments) => return None,
                    Slot::Constant(_) => {}
                    Slot::Bit(_) | Slot::Field(..) => {
                        migration.add(Run { from: from_bits.first, to: to_bits.first, length })
                    }
                    Slot::Choice { ty, optional, .. } => {
                        let is_new = values.is_none();
                        let values: &Vec<Run> =
                            values.get_or_insert_with(|| match_values(&old, &new, ty, optional));
                        for run in values {
                            migration.add(Run {
                                from: from_bits.first + run.from,
                                to: to_bits.first + run.to,
                                ..*run
                            });
                        }
                        let kept: u32 = values.iter().map(|run| run.length).sum();
                        if kept < length.max(from_bits.end - from_bits.first) {
                            migration.changed.push((to_bits, optional));
                            to_bits.masks().for_each(|(word, mask)| migration.replace(word as u32, mask));
                        }
                        pace.spend(VALUE_EFFORT * if is_new { length as usize } else { values.len() }).await;
                    }
                }
                pace.spend(ROW_EFFORT).await;
            }
        }
        pace.sort_by(&mut migration.moves, 20, |a, b| a.from.cmp(&b.from)).await;
        Some(migration)
    }
}

/// The runs of one object-valued fact that starts at bit zero in both levels.
fn match_values(old: &Facts<'_>, new: &Facts<'_>, ty: TypeId, optional: bool) -> Vec<Run> {
    let first = u32::from(optional);
    let (mut runs, mut last) = (Vec::new(), Run { from: 0, to: 0, length: first });
    let mut kept = new.members.get(ty.0).zip(first..).peekable();
    for (object, from) in old.members.get(ty.0).zip(first..) {
        let Some((_, to)) = kept.next_if(|(other, _)| *other == object) else { continue };
        if (last.from + last.length, last.to + last.length) != (from, to) {
            runs.push(core::mem::replace(&mut last, Run { from, to, length: 0 }));
        }
        last.length += 1;
    }
    runs.push(last);
    runs
}

impl Migration {
    fn add(&mut self, Run { mut from, mut to, mut length }: Run) {
        while length > 0 {
            let count = length.min(64 - from % 64).min(64 - to % 64);
            let (mask, turn) = (u64::MAX >> (64 - count) << (from % 64), to.wrapping_sub(from) % 64);
            match self.moves.last_mut() {
                Some(last) if (last.from, last.to, last.turn) == (from / 64, to / 64, turn) => {
                    last.mask |= mask
                }
                _ => self.moves.push(Move { from: from / 64, mask, to: to / 64, turn }),
            }
            self.replace(to / 64, mask.rotate_left(turn));
            (from, to, length) = (from + count, to + count, length - count);
        }
    }

    fn replace(&mut self, word: u32, mask: u64) {
        match self.replaced.last_mut() {
            Some(last) if last.0 == word => last.1 |= mask,
            _ => self.replaced.push((word, mask)),
        }
    }

    /// Writes the old state's values over `new`, which is as `facts` starts.
    pub fn apply(&self, old: &[u64], facts: &Facts<'_>, new: &mut [u64]) {
        for &(word, mask) in &self.replaced {
            new[word as usize] &= !mask;
        }
        for one in &self.moves {
            new[one.to as usize] |= (old[one.from as usize] & one.mask).rotate_left(one.turn);
        }
        // A fact that held a removed object is emptied. If it cannot be empty, it is as the level starts.
        for &(bits, is_optional) in &self.changed {
            if bits.masks().any(|(word, mask)| new[word] & mask != 0) {
                continue;
            }
            if is_optional {
                Literal::new(bits.first, true).set(new);
            } else {
                bits.masks().for_each(|(word, mask)| new[word] |= facts.initial.word(word as u32) & mask);
            }
        }
    }
}
