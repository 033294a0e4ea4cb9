//! What one search may not use, and what it must wait for.
//!
//! They are worked out before the search begins. So a search that is paused, or runs on another thread, sees no change.

use crate::engine::Game;
use crate::sort::{sort_and_dedup, sort_by_key};
use alloc::vec::Vec;
use bitplan_tables::{Items, OperatorId};
use core::ops::Range;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Restrictions {
    /// The operators of forbidden verbs.
    pub forbidden: Vec<Range<u32>>,
    /// Those that are closed for now: by a ban, a claim or a goal that is kept.
    pub closed: Vec<OperatorId>,
    /// Those that must wait, with the cost of that.
    pub waits: Vec<(OperatorId, u32)>,
}

impl Restrictions {
    pub fn clear(&mut self) {
        self.forbidden.clear();
        self.closed.clear();
        self.waits.clear();
    }

    /// Call it after adding to the lists.
    pub fn sort(&mut self) {
        sort_and_dedup(&mut self.closed);
        sort_by_key(&mut self.waits, |(operator, _)| *operator);
    }

    pub fn forbids(&self, operator: OperatorId) -> bool {
        self.forbidden.iter().any(|operators| operators.contains(&operator.0))
    }

    pub fn closes(&self, operator: OperatorId) -> bool {
        self.closed.binary_search(&operator).is_ok()
    }
}

/// The game as one agent's search sees it.
pub(crate) struct RestrictedGame<'a> {
    pub game: &'a mut dyn Game,
    pub restrictions: &'a Restrictions,
}

impl Game for RestrictedGame<'_> {
    fn condition(&mut self, hook: u32, arguments: Items<'_>) -> bool {
        self.game.condition(hook, arguments)
    }

    fn cost(&mut self, hook: u32, arguments: Items<'_>) -> u32 {
        self.game.cost(hook, arguments)
    }

    fn utility(&mut self, hook: u32, arguments: Items<'_>) -> f32 {
        self.game.utility(hook, arguments)
    }

    fn recall(&mut self, call: u32) -> Option<u32> {
        self.game.recall(call)
    }

    fn keep(&mut self, call: u32, answer: u32) {
        self.game.keep(call, answer);
    }

    fn restricts(&self) -> bool {
        !self.restrictions.forbidden.is_empty() || !self.restrictions.closed.is_empty()
    }

    fn allows(&mut self, operator: OperatorId) -> bool {
        !self.restrictions.forbids(operator) && !self.restrictions.closes(operator)
    }

    fn has_surcharges(&self) -> bool {
        !self.restrictions.waits.is_empty()
    }

    fn surcharge(&mut self, operator: OperatorId) -> u32 {
        let waits = &self.restrictions.waits;
        waits.binary_search_by_key(&operator, |(operator, _)| *operator).map_or(0, |place| waits[place].1)
    }
}
