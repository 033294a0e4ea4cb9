//! Goals with `keep:`, which bind the plans for lesser goals.

use super::Schema;
use crate::effort;
use crate::engine::{Engine, Replay};
use alloc::vec::Vec;
use bitplan_tables::{Effect, Literal, OperatorId, TRUE};

/// Links this module. Only a domain with `keep:` names it.
#[allow(clippy::type_complexity, reason = "these are the signatures of the functions")]
pub(crate) struct Keeping {
    first_breach: fn(&mut Engine<'_>, &[u32], &[u64], &[OperatorId], &mut Replay) -> Option<usize>,
    pub(super) keeps: fn(&mut Engine<'_>, &[u32], &[u64]) -> bool,
    pub(super) list_undoers: fn(&mut Engine<'_>, u32, &mut Vec<OperatorId>),
}

impl Keeping {
    pub const LINKED: Self =
        Self { first_breach, keeps: |engine, kept, state| engine.keeps(kept, state), list_undoers };
}

impl Schema {
    /// The place of the first step after which one of the `kept` goals is false.
    pub(super) fn first_breach(
        &self,
        engine: &mut Engine<'_>,
        kept: &[u32],
        from: &[u64],
        steps: &[OperatorId],
        replay: &mut Replay,
    ) -> Option<usize> {
        (self.keeping?.first_breach)(engine, kept, from, steps, replay)
    }
}

fn first_breach(
    engine: &mut Engine<'_>,
    kept: &[u32],
    from: &[u64],
    steps: &[OperatorId],
    replay: &mut Replay,
) -> Option<usize> {
    if kept.is_empty() {
        return None;
    }
    replay.begin(from);
    steps.iter().position(|step| {
        engine.effort += effort::thought::READ_STEP + from.len() as u64;
        replay.attempt_action(engine, *step) && !engine.keeps(kept, &replay.state)
    })
}

/// Adds the operators that are sure to make a literal of a goal false.
fn list_undoers(engine: &mut Engine<'_>, goal: u32, undoers: &mut Vec<OperatorId>) {
    let indexes = engine.tables.indexes();
    for literal in engine.tables.goals().literals.get(goal).map(Literal) {
        for operator in indexes.writers.get(indexes.list_of_literal(literal.negated())).map(OperatorId) {
            engine.effort += effort::thought::UNDOER;
            let effects = engine.operators.get(operator).effects();
            let undoes = |effect| match effect {
                Effect::Set(TRUE, set) => set == literal.negated(),
                Effect::Clear(TRUE, bits) => literal.value() && bits.contains(literal.bit()),
                Effect::Set(..) | Effect::Clear(..) | Effect::Store(..) => false,
            };
            let restores = |effect| matches!(effect, Effect::Set(_, set) if set == literal);
            if effects.clone().any(undoes) && !effects.clone().any(restores) {
                undoers.push(operator);
            }
        }
    }
}
