//! The relation "must come before", as a matrix of bits.

use alloc::vec::Vec;
use bitplan_tables::{FieldId, Literal};

/// What one step leaves for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Supply {
    Literal(Literal),
    /// A change to the field with this index.
    Field(FieldId),
}

/// The step `consumer` relies on something that `provider` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Link {
    pub provider: usize,
    pub supply: Supply,
    pub consumer: usize,
}

/// It only ever puts steps in the order that the plan has them, so it has no cycles.
#[derive(Clone, Default)]
pub(super) struct Precedence {
    /// For each step and then the goal, a row with a bit for each step before it.
    rows: Vec<u64>,
    width: usize,
    pub links: Vec<Link>,
}

impl Precedence {
    pub fn reset(&mut self, steps: usize) {
        self.width = steps / 64 + 1;
        self.rows.clear();
        self.rows.resize((steps + 1) * self.width, 0);
        self.links.clear();
    }

    pub fn has(&self, earlier: usize, later: usize) -> bool {
        self.rows[later * self.width + earlier / 64] >> (earlier % 64) & 1 != 0
    }

    pub fn add(&mut self, earlier: usize, later: usize) {
        debug_assert!(earlier < later);
        self.rows[later * self.width + earlier / 64] |= 1 << (earlier % 64);
    }

    pub fn link(&mut self, provider: usize, supply: Supply, consumer: usize) {
        self.add(provider, consumer);
        self.links.push(Link { provider, supply, consumer });
    }

    pub fn count_before(&self, step: usize) -> usize {
        self.rows[step * self.width..][..self.width].iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Makes it transitive.
    pub fn close(&mut self) {
        let width = self.width;
        for later in 0..self.rows.len() / width {
            let (closed, row) = self.rows.split_at_mut(later * width);
            for earlier in 0..later {
                if row[earlier / 64] >> (earlier % 64) & 1 != 0 {
                    let inherited = &closed[earlier * width..][..=earlier / 64];
                    row.iter_mut().zip(inherited).for_each(|(word, more)| *word |= more);
                }
            }
        }
    }
}
