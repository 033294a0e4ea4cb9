//! Narrows what a failed search has met to what can matter to its goal, so that the rest causes no retry.

use super::referee::Evidence;
use crate::engine::{Engine, Target};
use bitplan_tables::{Expressions, Input, OperatorId};

impl Evidence {
    /// Keeps only the hooks and claims that bear on the target or on the `relevant` operators.
    pub fn narrow(
        &mut self,
        engine: &mut Engine<'_>,
        target: &Target,
        relevant: impl Iterator<Item = OperatorId> + Clone,
    ) {
        if core::mem::take(&mut self.asked_hooks) {
            let note = &mut |_: &Expressions<'_>, input| self.asked_hooks |= input == Input::Hook;
            engine.reads(target.condition, note);
            relevant.clone().for_each(|operator| engine.behavior_reads(operator, note));
        }
        if self.claimed.is_empty() {
            return;
        }
        // Objects that are found move to the front.
        let mut found = 0;
        for object in relevant.flat_map(|operator| engine.operators.rows.get(operator.0).1) {
            if let Some(place) = self.claimed[found..].iter().position(|claimed| *claimed == object) {
                self.claimed.swap(found, found + place);
                found += 1;
            }
        }
        self.claimed.truncate(found);
    }
}
