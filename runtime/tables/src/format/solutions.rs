//! Goals that the compiler has solved: for each, a list of conditions with the cheapest plan from where they hold.
//!
//! With `light` costing 1 and needing `wood`, and `chop` costing 4, the list for `fire` is:
//!
//! | Entry | Condition | Operator | Next |
//! |--:|---|---|--:|
//! | 0 | `fire` | | |
//! | 1 | `wood` | `light` | 0 |
//! | 2 | | `chop` | 1 |
//!
//! The entries are in order of cost, so the first that a state matches begins its cheapest plan.

use super::column::Column;
use super::ids::OperatorId;
use super::layout::parts;
use super::literal::Literal;
use super::records::Records;
use alloc::vec::Vec;
use core::ops::Range;

/// How many entries lie side by side, so that a processor compares them at once.
const BLOCK: usize = 8;
/// In place of a bound: the list is whole.
const WHOLE: u32 = u32::MAX;

parts! {
    /// The lists of solved goals. A *lane* is one half of a word of a state.
    Solutions / OwnedSolutions {}
    private {
        /// For each goal's row: its first entry and how many, its first lane and how many, its first block, and its bound.
        /// Empty if no goal has a list.
        lists: Records<'a, 6>,
        /// The lanes that each list reads.
        lanes: Column<'a>,
        /// For each list, lane and eight entries: their masks, and then the values within those.
        blocks: Records<'a, 16>,
        /// For each entry, the first operator of its plan.
        operators: Column<'a>,
        /// For each entry, what that costs.
        costs: Column<'a>,
        /// For each entry: one more than the entry of its list that holds next, or zero if the goal holds.
        next: Column<'a>,
    }
}

/// The list of one goal.
#[derive(Clone, Copy, Debug)]
pub struct PlanList<'a> {
    table: Solutions<'a>,
    first_entry: u32,
    entries: u32,
    first_lane: u32,
    lanes: u32,
    first_block: u32,
    bound: u32,
}

impl<'a> Solutions<'a> {
    /// The list of the goal in this row, if it has one.
    #[inline(always)]
    pub fn list(self, row: u32) -> Option<PlanList<'a>> {
        let [first_entry, entries, first_lane, lanes, first_block, bound] =
            (row < self.lists.count()).then(|| self.lists.get(row))?;
        (lanes > 0).then_some(PlanList {
            table: self,
            first_entry,
            entries,
            first_lane,
            lanes,
            first_block,
            bound,
        })
    }
}

impl PlanList<'_> {
    /// How many entries it has.
    #[inline]
    pub fn entries(&self) -> u32 {
        self.entries
    }

    /// The least that a plan costs from a state which matches no entry. `None` if such a state has no plan.
    #[inline]
    pub fn bound(&self) -> Option<u32> {
        (self.bound != WHOLE).then_some(self.bound)
    }

    /// The bytes that it takes.
    pub fn bytes(&self) -> usize {
        let Solutions { operators, costs, next, .. } = self.table;
        let bits = self.entries as usize * (operators.width() + costs.width() + next.width()) as usize;
        self.lanes as usize * self.blocks() as usize * 8 * BLOCK + bits.div_ceil(8)
    }

    #[inline]
    fn blocks(&self) -> u32 {
        self.entries.div_ceil(BLOCK as u32)
    }

    /// The first entry that `state` matches among `entries`, whose ends are multiples of eight or past the last.
    #[inline]
    pub fn find(&self, state: &[u64], entries: Range<u32>) -> Option<u32> {
        let lane = |index: u32| {
            let lane = self.table.lanes.get(self.first_lane + index);
            (state[lane as usize / 2] >> (lane % 2 * 32)) as u32
        };
        let mut index = entries.start / BLOCK as u32;
        let end = entries.end.div_ceil(BLOCK as u32).min(self.blocks());
        let first_lane = lane(0);
        loop {
            let mut blocks = self.table.blocks.slice(self.first_block + index..self.first_block + end);
            index += blocks.position(|block| has_match(block, first_lane))? as u32;
            let matching = (0..self.lanes).fold(u32::MAX, |all, other| {
                all & matches(
                    self.table.blocks.get(self.first_block + other * self.blocks() + index),
                    lane(other),
                )
            });
            if matching != 0 {
                return Some(index * BLOCK as u32 + matching.trailing_zeros());
            }
            index += 1;
        }
    }

    /// The operators of an entry's plan, each with its cost.
    #[inline]
    pub fn plan(&self, mut entry: u32) -> impl Iterator<Item = (OperatorId, u32)> {
        core::iter::from_fn(move || {
            let index = self.first_entry + entry;
            entry = self.table.next.get(index).checked_sub(1)?;
            Some((OperatorId(self.table.operators.get(index)), self.table.costs.get(index)))
        })
    }
}

/// Whether `matches` gives any. In this form it compiles to a few vector instructions.
#[inline(always)]
fn has_match(block: [u32; 2 * BLOCK], lane: u32) -> bool {
    (0..BLOCK).fold(false, |any, entry| any | (lane & block[entry] == block[BLOCK + entry]))
}

/// A bit for each entry of a block whose values the lane has.
#[inline(always)]
fn matches(block: [u32; 2 * BLOCK], lane: u32) -> u32 {
    let mut matching = 0;
    for entry in 0..BLOCK {
        matching |= u32::from(lane & block[entry] == block[BLOCK + entry]) << entry;
    }
    matching
}

/// An entry of a list that is being made.
#[derive(Clone, Debug)]
pub struct ListEntry {
    /// What a state must have to match it.
    pub literals: Vec<Literal>,
    /// The first operator of its plan, that operator's cost, and the entry that holds after it. `None` if the goal holds.
    pub step: Option<(OperatorId, u32, u32)>,
}

impl OwnedSolutions<'_> {
    /// Adds the list of a row that comes after all those so far. See [`PlanList::bound`].
    pub fn push(&mut self, row: u32, entries: &[ListEntry], bound: Option<u64>) {
        // A list without a literal still has a lane, in which everything matches.
        let mut lanes = alloc::vec![];
        for literal in entries.iter().flat_map(|entry| &entry.literals) {
            if !lanes.contains(&(literal.bit() / 32)) {
                lanes.push(literal.bit() / 32);
            }
        }
        lanes.resize(lanes.len().max(1), 0);
        let first_block = self.blocks.len();
        self.lists.resize(row as usize, [0; 6]);
        self.lists.push([
            self.next.len() as u32,
            entries.len() as u32,
            self.lanes.len() as u32,
            lanes.len() as u32,
            first_block as u32,
            bound.map_or(WHOLE, |bound| bound.min((WHOLE - 1).into()) as u32),
        ]);
        let blocks = entries.len().div_ceil(BLOCK);
        self.blocks.resize(first_block + lanes.len() * blocks, [0; 2 * BLOCK]);
        for (index, entry) in entries.iter().enumerate() {
            for literal in &entry.literals {
                let lane = lanes.iter().position(|lane| *lane == literal.bit() / 32).unwrap_or(0);
                let block = &mut self.blocks[first_block + lane * blocks + index / BLOCK];
                block[index % BLOCK] |= 1 << (literal.bit() % 32);
                block[BLOCK + index % BLOCK] |= u32::from(literal.value()) << (literal.bit() % 32);
            }
            self.operators.push(entry.step.map_or(0, |(operator, ..)| operator.0));
            self.costs.push(entry.step.map_or(0, |(_, cost, _)| cost));
            self.next.push(entry.step.map_or(0, |(.., next)| next + 1));
        }
        // No state has a value outside the mask.
        for index in entries.len()..blocks * BLOCK {
            self.blocks[first_block + index / BLOCK][BLOCK + index % BLOCK] = 1;
        }
        self.lanes.extend(lanes);
    }
}
