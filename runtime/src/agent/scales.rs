//! Weighs the level's goals in one state.

use crate::Utility;
use crate::engine::{Engine, Reads};
use crate::scheduler::{Candidate, Remark};
use crate::sort::sort_by;
use bitplan_tables::{Goals, Literal, NodeId};

/// About how many instructions it takes to look at a goal besides its expressions, to read a utility, which may ask a hook,
/// and to compare two goals.
const GOAL_EFFORT: u64 = 150;
const UTILITY_EFFORT: u64 = 300;
const COMPARISON_EFFORT: u64 = 30;

pub(super) struct Scales<'a, 'e> {
    pub engine: &'a mut Engine<'e>,
    pub goals: Goals<'e>,
    state: &'a [u64],
    /// Where the bits that are read get marked.
    mask: Option<&'a mut [u64]>,
    /// A listed job was left out since another agent has it. No bit will show when that ends.
    pub waits_for_job: bool,
}

impl<'a, 'e> Scales<'a, 'e> {
    pub fn new(engine: &'a mut Engine<'e>, state: &'a [u64], mask: Option<&'a mut [u64]>) -> Self {
        Self { goals: engine.tables.goals(), engine, state, mask, waits_for_job: false }
    }

    fn mark(&mut self, node: NodeId) {
        if let Some(mask) = &mut self.mask {
            Reads(self.engine, mask).node(node);
        }
    }

    pub fn is_met(&mut self, row: u32) -> bool {
        self.engine.effort += GOAL_EFFORT;
        // Only a search tells whether a goal with `do:` is met.
        if self.goals.script(row).is_some() {
            return false;
        }
        if let Some(mask) = &mut self.mask {
            self.goals
                .literals
                .get(row)
                .map(Literal)
                .for_each(|literal| mask[literal.word()] |= literal.mask());
        }
        self.mark(self.goals.condition.get(row));
        self.engine.goal_holds(&self.goals, row, self.state)
    }

    /// Whether its `when:` holds, or it has none.
    pub fn is_triggered(&mut self, row: u32) -> bool {
        self.goals.trigger(row).is_none_or(|trigger| {
            self.mark(trigger);
            self.engine.test(trigger, self.state)
        })
    }

    pub fn utility(&mut self, row: u32) -> Utility {
        self.engine.effort += UTILITY_EFFORT;
        self.mark(self.goals.utility.get(row));
        self.engine.real(self.goals.utility.get(row), self.state)
    }

    /// The job in a row, if it is open and worth more to this agent than the `price` that it must beat.
    pub fn weigh_job(&mut self, row: u32, price: impl FnOnce() -> Utility) -> Option<Candidate> {
        let price = (!self.is_met(row) && self.is_triggered(row)).then(price)?;
        self.engine.effort += UTILITY_EFFORT;
        let utility =
            (price < Utility::INFINITY).then(|| self.utility(row)).filter(|utility| *utility > price)?;
        let has_trigger = self.goals.trigger(row).is_some();
        Some(Candidate {
            utility,
            is_current: false,
            has_trigger,
            is_free_job: true,
            remark: Remark::None,
            index: row,
        })
    }
}

/// Puts the best goal first, and gives about how many instructions that took.
pub(super) fn sort(ranking: &mut [Candidate], margin: Utility) -> u64 {
    // Adding zero makes minus zero tie with zero.
    let worth = |one: &Candidate| one.utility + if one.is_current { margin } else { 0.0 };
    sort_by(ranking, |a, b| {
        worth(b)
            .total_cmp(&worth(a))
            .then(b.is_current.cmp(&a.is_current))
            .then(a.index.cmp(&b.index))
            .is_lt()
    });
    COMPARISON_EFFORT * ranking.len() as u64 * u64::from(ranking.len().max(1).ilog2())
}
