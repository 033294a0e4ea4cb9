//! The values of large shared nodes, so that a graph of expressions is not walked as a tree.
//!
//! `next(next(next(at)))` over 100 places is 30,000 nodes as a graph, and a million as a tree.

use super::Engine;
use super::memory::weigh;
use super::recursion::Fixpoints;
use crate::list::List;
use bitplan_tables::{Interval, NodeId};

/// What a kept value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A truth or a whole number in the memo's state.
    Exact,
    /// The bits of a utility there.
    Real,
    /// Anything, for the length of one walk.
    Passing,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Memo {
    /// A value counts only with the present epoch.
    values: List<(u64, Kind, Interval)>,
    epoch: u64,
    /// The state that the exact values are for, or nothing.
    state: List<u64>,
    fixpoints: Fixpoints,
}

weigh!(Memo: values, state, fixpoints);

impl Memo {
    pub fn forget(&mut self) {
        self.epoch += 1;
        self.state.clear();
    }
}

impl Engine<'_> {
    fn memo(&mut self) -> &mut Memo {
        self.answers.as_mut().map_or(&mut self.own_memo, |answers| &mut answers.memo)
    }

    /// The present epoch, and what is known of recursive conditions.
    pub(super) fn fixpoints(&mut self) -> (u64, &mut Fixpoints) {
        let memo = self.memo();
        (memo.epoch, &mut memo.fixpoints)
    }

    /// Drops the kept values unless they are for this state. An evaluation compares the states once, and only if it meets a
    /// node that is kept.
    #[inline(always)]
    pub(super) fn enter(&mut self, state: &[u64]) {
        if core::mem::take(&mut self.may_have_moved) {
            self.enter_memo(state);
        }
    }

    #[inline(never)]
    fn enter_memo(&mut self, state: &[u64]) {
        self.effort += state.len() as u64;
        let memo = self.memo();
        if *memo.state != state {
            memo.forget();
            memo.state.extend_from_slice(state);
        }
    }

    /// Drops the kept values, for a walk that is about no one state.
    #[inline]
    pub(super) fn begin_walk(&mut self) {
        if self.expressions.memos != 0 {
            self.may_have_moved = false;
            self.memo().forget();
        }
    }

    /// Where a node's value is kept, if it is worth keeping.
    #[inline(always)]
    pub(super) fn memo_slot(&self, node: NodeId) -> Option<u32> {
        if self.expressions.memos == 0 { None } else { self.expressions.memo.get(node).checked_sub(1) }
    }

    /// The value in a slot, which `compute` gives the first time.
    #[inline(never)]
    pub(super) fn kept(
        &mut self,
        slot: u32,
        kind: Kind,
        compute: &mut dyn FnMut(&mut Self) -> Interval,
    ) -> Interval {
        let count = self.expressions.memos as usize;
        let memo = self.memo();
        memo.values.resize(count.max(memo.values.len()), (0, kind, Interval::ANY));
        let (epoch, kept_kind, value) = memo.values[slot as usize];
        if (epoch, kept_kind) == (memo.epoch, kind) {
            return value;
        }
        let value = compute(self);
        let memo = self.memo();
        memo.values[slot as usize] = (memo.epoch, kind, value);
        value
    }
}
