//! Finds a small set of needs that no plan meets together.

use super::part::Clause;
use crate::engine::{Game, Target};
use crate::search::{Progress, Quality, Searcher, Settings, Strategy};
use alloc::vec::Vec;
use bitplan_tables::Tables;

/// Searches from one state, within one budget for all its searches.
pub(super) struct Prover<'a> {
    pub tables: Tables<'a>,
    pub state: &'a [u64],
    pub budget: u64,
    pub searcher: Searcher,
}

impl Prover<'_> {
    /// Whether it proves, with at most `allowance` units of work, that no plan reaches the target.
    pub fn refutes(&mut self, game: &mut dyn Game, allowance: u64, aim: impl FnOnce(&mut Target)) -> bool {
        let target = self.searcher.start(self.state, Settings::new(Strategy::for_any(self.tables)));
        aim(target);
        // What a goal wants is judged here, whatever its `do:` says.
        target.script = None;
        let progress = self.searcher.run(self.tables, game, allowance);
        self.budget = self.budget.saturating_sub(self.searcher.work().max(1));
        progress == Progress::Impossible
    }

    /// Whether the last search has a plan, even if it was cut off while it improved that.
    pub fn has_plan(&self) -> bool {
        self.searcher.best().quality != Quality::Partial
    }

    /// A search may take only part of what is left, so that a hard one does not starve the next.
    fn refutes_clauses<'c>(
        &mut self,
        game: &mut dyn Game,
        clauses: impl Iterator<Item = &'c Clause>,
    ) -> bool {
        let tables = self.tables;
        self.budget > 0
            && self.refutes(game, self.budget / 2, |target| {
                clauses.for_each(|clause| clause.require(tables, target));
            })
    }

    /// The places of some clauses that are proved to conflict. If the budget lasts, none can be spared.
    pub fn conflict(&mut self, game: &mut dyn Game, clauses: &[Clause], proved: bool) -> Option<Vec<usize>> {
        if !proved && !self.refutes_clauses(game, clauses.iter()) {
            return None;
        }
        let mut kept = Vec::from_iter(0..clauses.len());
        // Dropping long runs first takes few searches where few of many clauses conflict.
        let mut run = clauses.len();
        while run > 1 {
            run = run.div_ceil(2);
            let mut start = 0;
            while start < kept.len() && self.budget > 0 {
                let rest = [&kept[..start], &kept[kept.len().min(start + run)..]].concat();
                if !rest.is_empty() && self.refutes_clauses(game, rest.iter().map(|place| &clauses[*place])) {
                    kept = rest;
                } else {
                    start += run;
                }
            }
        }
        Some(kept)
    }
}
