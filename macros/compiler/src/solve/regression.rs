//! Dijkstra's search backward from a goal, over cubes.
//!
//! Each cube that is taken says "from any state in which this holds, this operator leads to that earlier cube". One that
//! needs all that an earlier one does is dropped, since a state would match the earlier first.

use super::cubes::Cube;
use super::obstacle::{Obstacle, Refusal};
use super::steps::Steps;
use super::subsumption::Trie;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use bitplan_tables::{ListEntry, Literal, OperatorId};
use core::cmp::Reverse;

/// So many candidates of one rank are compared, so that short cubes go first and subsume the others.
const BATCH: usize = 1024;
/// The trie recurses on the literals of a cube.
const LONGEST_CUBE: usize = 2048;

/// How good a plan is. Among the cheapest it has no needless free step, and then the most utility.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    cost: u64,
    free_steps: u32,
    utility: Reverse<i64>,
}

/// A case of an operator, to be run backward from an entry.
#[derive(Clone, Copy)]
struct Candidate {
    entry: u32,
    operator: OperatorId,
    case: u32,
    cost: u32,
}

pub(super) struct Regression {
    pub row: u32,
    pub entries: Vec<ListEntry>,
    trie: Trie,
    open: BTreeMap<Rank, Vec<Candidate>>,
    /// The next entries unless they prove subsumed, last first. They have the rank `rank`.
    ready: Vec<ListEntry>,
    rank: Rank,
    /// The bits that the entries read, and the halves of words that those lie in.
    bits: BTreeSet<u32>,
    lanes: BTreeSet<u32>,
    /// How many bits an operator takes, and the highest cost of a step.
    operator_bits: u32,
    highest_cost: u32,
}

impl Regression {
    /// What the tables hold for each row.
    pub const HEADING_BYTES: usize = 24;

    pub fn new(steps: &mut Steps<'_>, row: u32) -> Result<Self, Obstacle> {
        if steps.goals.script(row).is_some() {
            return Err(Obstacle::Script);
        }
        if steps.goals.objective(row).is_some() {
            return Err(Obstacle::Objective);
        }
        if steps.has_clock {
            return Err(Obstacle::Clock);
        }
        let literals = steps.formulas.variables.cube(steps.goals.literals.get(row).map(Literal));
        let condition = steps.formulas.condition(steps.goals.condition.get(row), true)?;
        let mut cubes = steps.formulas.and(literals.as_slice(), &condition)?;
        cubes.sort_by_key(|cube| Reverse(cube.len()));
        Ok(Self {
            row,
            entries: Vec::new(),
            trie: Trie::new(),
            open: BTreeMap::new(),
            ready: cubes.into_iter().map(|literals| ListEntry { literals, step: None }).collect(),
            rank: Rank::default(),
            bits: BTreeSet::new(),
            lanes: BTreeSet::new(),
            operator_bits: bit_length(steps.operator_count()),
            highest_cost: 0,
        })
    }

    /// The least that a plan costs from a state which matches no entry. `None` once the list is whole.
    pub fn bound(&self) -> Option<u64> {
        match self.ready.is_empty() {
            true => self.open.first_key_value().map(|(rank, _)| rank.cost),
            false => Some(self.rank.cost),
        }
    }

    /// About how many bytes its entries take in the tables.
    pub fn bytes(&self) -> usize {
        let entries = self.entries.len();
        let step_bits = self.operator_bits + bit_length(self.highest_cost) + bit_length(entries as u32);
        8 * self.lanes.len() * entries.next_multiple_of(8) + entries * step_bits as usize / 8
    }

    /// Adds entries until the list is whole, has `bytes`, or the work is spent.
    pub fn grow(&mut self, steps: &mut Steps<'_>, bytes: usize, most_bits: usize) -> Result<(), Refusal> {
        while self.bytes() < bytes && !steps.formulas.is_spent() {
            match self.ready.pop() {
                Some(entry) if self.is_subsumed(steps, &entry.literals) => {}
                Some(entry) if entry.literals.len() > LONGEST_CUBE => return Err(Obstacle::Size.into()),
                Some(entry) => self.accept(steps, entry)?,
                None if self.open.is_empty() => break,
                None => self.take_batch(steps)?,
            }
            if self.bits.len() > most_bits {
                return Err(Obstacle::Size.into());
            }
        }
        Ok(())
    }

    fn is_subsumed(&self, steps: &mut Steps<'_>, cube: &Cube) -> bool {
        let mut work = 4 * steps.formulas.variables.mark_implied(cube, &mut steps.marks, true);
        let is_subsumed = self.trie.subsumes(&steps.marks, &mut work);
        steps.formulas.variables.mark_implied(cube, &mut steps.marks, false);
        steps.formulas.spend(work);
        is_subsumed
    }

    fn accept(&mut self, steps: &mut Steps<'_>, entry: ListEntry) -> Result<(), Refusal> {
        let mut candidates = 0;
        steps.achievers(&entry.literals, |operator, step| {
            for (case, &(_, cost)) in (0..).zip(&step.cases) {
                let rank = Rank {
                    cost: self.rank.cost + u64::from(cost),
                    free_steps: self.rank.free_steps + u32::from(cost == 0),
                    utility: Reverse(self.rank.utility.0.saturating_add(step.utility)),
                };
                let entry = self.entries.len() as u32;
                self.open.entry(rank).or_default().push(Candidate { entry, operator, case, cost });
                candidates += 1;
            }
        })?;
        steps.formulas.spend(200 + 80 * candidates + 60 * entry.literals.len() as u64);
        for literal in &entry.literals {
            if self.bits.insert(literal.bit()) {
                self.lanes.insert(literal.bit() / 32);
            }
        }
        self.highest_cost = self.highest_cost.max(entry.step.map_or(0, |(_, cost, _)| cost));
        self.trie.insert(&entry.literals);
        self.entries.push(entry);
        Ok(())
    }

    fn take_batch(&mut self, steps: &mut Steps<'_>) -> Result<(), Refusal> {
        let Some(mut first) = self.open.first_entry() else { return Ok(()) };
        self.rank = *first.key();
        let batch = match first.get().len().saturating_sub(BATCH) {
            0 => first.remove(),
            left => first.get_mut().split_off(left),
        };
        for Candidate { entry, operator, case, cost } in batch {
            let after = &self.entries[entry as usize].literals;
            let cubes = steps.regress(after, operator, case as usize);
            for literals in cubes.map_err(|obstacle| Refusal(obstacle, Some(operator)))? {
                if !self.is_subsumed(steps, &literals) {
                    self.ready.push(ListEntry { literals, step: Some((operator, cost, entry)) });
                }
            }
        }
        steps.formulas.spend(150 * self.ready.len() as u64);
        // Of equal plans, the one wins whose first step was declared first.
        self.ready.sort_by_key(|entry| {
            Reverse((entry.literals.len(), entry.step.map(|(operator, ..)| operator.0)))
        });
        Ok(())
    }
}

fn bit_length(number: u32) -> u32 {
    u32::BITS - number.leading_zeros()
}
