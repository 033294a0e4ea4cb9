//! Which two literals may hold together (h², after Haslum and Geffner). It sees that two goals use up one key.

use super::operator::{Operator, Set, holding, members, opposites};
use crate::effort;
use crate::engine::memory::weigh;
use crate::list::List;

#[derive(Debug, Default)]
pub(super) struct Pairs {
    /// For each literal, those that may hold beside it.
    rows: List<Set>,
}

weigh!(Pairs: rows);

impl Pairs {
    pub fn begin(&mut self, start: u64) {
        self.rows.reset(Set::BITS as usize, 0);
        members(holding(start)).for_each(|literal| self.rows[literal] = holding(start));
    }

    /// What may hold beside these literals, if they may hold together.
    #[inline(never)]
    pub fn beside(&self, literals: Set) -> Option<Set> {
        let anywhere = || (0..).zip(&self.rows).fold(0, |all, (literal, row)| all | row & 1 << literal);
        let beside = members(literals).map(|literal| self.rows[literal]).reduce(|all, row| all & row);
        Some(beside.unwrap_or_else(anywhere)).filter(|beside| literals & !beside == 0)
    }

    /// Applies each operator once, and says whether that gave a new pair.
    pub fn grow(&mut self, operators: &[Operator], effort: &mut u64) -> bool {
        let mut has_grown = false;
        for operator in operators {
            *effort += if operator.needs == 0 {
                effort::masks::PAIRS_OF_FREE_OPERATOR
            } else {
                effort::masks::PAIRS_OF_OPERATOR
            };
            let Some(before) = self.beside(operator.needs) else { continue };
            let after = before & !opposites(operator.gives) | operator.gives;
            for literal in members(operator.gives) {
                let new = after & !self.rows[literal];
                self.rows[literal] |= new;
                members(new).for_each(|other| self.rows[other] |= 1 << literal);
                has_grown |= new != 0;
                *effort += effort::masks::PAIR_ROW + effort::masks::NEW_PAIR * u64::from(new.count_ones());
            }
        }
        has_grown
    }
}
