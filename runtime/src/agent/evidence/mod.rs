//! What a failure rests on. While that stays as it is, another search would fail too.
//!
//! `refuter` looks for a short argument, such as "there is no stone, and nothing makes any". It holds wherever the
//! character walks. Where there is none, `cone` finds all that a plan could read.

mod cone;
mod refuter;

pub(super) use cone::Cone;
pub(crate) use refuter::{Closure, Counting, Refuter};

use super::Watch;
use crate::effort;
use crate::engine::Engine;
use alloc::vec::Vec;
use bitplan_tables::{NodeId, OperatorId};

#[derive(Clone, Default)]
pub(crate) struct Evidence {
    /// Bits that must be as they were seen.
    pub watch: Watch,
    /// Conditions that must be false, and the bits that those read.
    pub conditions: Vec<NodeId>,
    pub inputs: Watch,
    /// Verbs that must be forbidden.
    pub verbs: Vec<u32>,
    /// Operators that must be closed.
    pub closed: Vec<OperatorId>,
}

impl Evidence {
    #[inline(never)]
    pub fn clear(&mut self) {
        self.watch.clear();
        self.conditions.clear();
        self.inputs.clear();
        self.verbs.clear();
        self.closed.clear();
    }

    /// Whether the part that is about facts holds in `state`.
    pub fn holds_in(&self, engine: &mut Engine<'_>, state: &[u64]) -> bool {
        self.holds_by(engine, state, |engine, node| !engine.test(node, state))
    }

    /// The same, with a way to tell that a condition is false there.
    pub fn holds_by(
        &self,
        engine: &mut Engine<'_>,
        state: &[u64],
        mut is_false: impl FnMut(&mut Engine<'_>, NodeId) -> bool,
    ) -> bool {
        let mut has_changed = |watch: &Watch| {
            let first = watch.first_change(state);
            engine.effort +=
                effort::evidence::WATCH_WINDOW * (2 + first.unwrap_or_else(|| watch.len())) as u64;
            first.is_some()
        };
        !has_changed(&self.watch)
            && (!has_changed(&self.inputs) || self.conditions.iter().all(|node| is_false(engine, *node)))
    }

    /// Adds the bits that it reads to a mask.
    pub fn mark(&self, mask: &mut [u64]) {
        self.watch.mark(mask);
        self.inputs.mark(mask);
    }

    /// Whether two states differ in a bit that it reads.
    pub fn tells_apart(&self, a: &[u64], b: &[u64]) -> bool {
        self.watch.tells_apart(a, b) || self.inputs.tells_apart(a, b)
    }
}

#[cfg(feature = "serde")]
crate::image::image!(Evidence: watch, conditions, inputs, verbs, closed);
