//! Where the bits of a state go when its level is ground again. It is worked out once, so that a crowd moves over cheaply.

use crate::scheduler::View;
use crate::typed::storage::{Identity, Storage};
use alloc::vec::Vec;
use bitplan_compiler::Pace;
use bitplan_tables::model::{Domain, FactId, ObjectId, TypeId};
use bitplan_tables::{Bits, Facts, Slot, Tables};

/// About how many instructions it takes to find a row in the new tables, and to match one of its values.
const ROW_EFFORT: usize = 1200;
const VALUE_EFFORT: usize = 40;

pub(crate) struct Migration {
    pub source: Identity,
    pub own: Part,
    pub shared: Part,
}

#[derive(Default)]
pub(crate) struct Part {
    runs: Vec<Run>,
    /// The object-valued facts that have gained or lost values.
    changed: Vec<Bits>,
}

/// Bits that stay side by side.
#[derive(Clone, Copy)]
struct Run {
    from: u32,
    to: u32,
    length: u32,
}

impl Migration {
    /// `None` if a fact has lost its bits.
    pub async fn new(pace: &Pace, domain: &Domain, source: &Storage, bytes: &[u8]) -> Option<Self> {
        let (old, new) = (source.tables().facts(), Tables::new(bytes).facts());
        let mut migration = Self { source: source.identity(), own: Part::default(), shared: Part::default() };
        let mut arguments = Vec::new();
        for (fact, id) in domain.facts.iter().zip((0..).map(FactId)).filter(|(fact, _)| !fact.fixed) {
            let part = if fact.shared { &mut migration.shared } else { &mut migration.own };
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
                        part.add(Run { from: from_bits.first, to: to_bits.first, length })
                    }
                    Slot::Choice { ty, optional, .. } => {
                        let is_new = values.is_none();
                        let values: &Part =
                            values.get_or_insert_with(|| match_values(&old, &new, ty, optional));
                        for run in &values.runs {
                            part.add(Run {
                                from: from_bits.first + run.from,
                                to: to_bits.first + run.to,
                                ..*run
                            });
                        }
                        let kept: u32 = values.runs.iter().map(|run| run.length).sum();
                        part.changed
                            .extend((kept < length.max(from_bits.end - from_bits.first)).then_some(to_bits));
                        pace.spend(VALUE_EFFORT * if is_new { length as usize } else { values.runs.len() })
                            .await;
                    }
                }
                pace.spend(ROW_EFFORT).await;
            }
        }
        Some(migration)
    }
}

/// The runs of one object-valued fact that starts at bit zero in both levels.
fn match_values(old: &Facts<'_>, new: &Facts<'_>, ty: TypeId, optional: bool) -> Part {
    let (mut values, first) = (Part::default(), u32::from(optional));
    values.add(Run { from: 0, to: 0, length: first });
    let mut kept = new.members.get(ty.0).zip(first..).peekable();
    for (object, from) in old.members.get(ty.0).zip(first..) {
        if let Some((_, to)) = kept.next_if(|(other, _)| *other == object) {
            values.add(Run { from, to, length: 1 });
        }
    }
    values
}

impl Part {
    fn add(&mut self, run: Run) {
        match self.runs.last_mut() {
            Some(last) if (last.from + last.length, last.to + last.length) == (run.from, run.to) => {
                last.length += run.length
            }
            _ => self.runs.push(run),
        }
    }

    /// Writes the old state's values over `new`, which is as `facts` starts. `place` says where `new` keeps a word.
    pub fn apply(&self, old: View<'_>, facts: &Facts<'_>, new: &mut [u64], place: &dyn Fn(usize) -> usize) {
        self.changed.iter().flat_map(|bits| bits.masks()).for_each(|(word, mask)| new[place(word)] &= !mask);
        for &Run { from, to, length } in &self.runs {
            for (word, mask) in (Bits { first: to, end: to + length }).masks().filter(|(_, mask)| *mask != 0)
            {
                let first = from + (64 * word as u32 + mask.trailing_zeros() - to);
                let (low, high) = (old.word(first as usize / 64), old.word(first as usize / 64 + 1));
                let bits = ((u128::from(high) << 64 | u128::from(low)) >> (first % 64)) as u64;
                new[place(word)] = new[place(word)] & !mask | bits << mask.trailing_zeros() & mask;
            }
        }
        // A fact that held a removed object is as the level starts.
        for bits in &self.changed {
            if bits.masks().all(|(word, mask)| new[place(word)] & mask == 0) {
                bits.masks()
                    .for_each(|(word, mask)| new[place(word)] |= facts.initial.word(word as u32) & mask);
            }
        }
    }
}
