//! Refutes a step that needs a place and something that is lost on the way there, and that cannot be had in that place. A
//! shot from cover is one, while others have all the cover in reach of the foe.

use super::{Case, Closure, Premise, Refuter};
use crate::effort;
use crate::engine::Engine;
use bitplan_tables::{Effect, Literal, OperatorId, TRUE};

impl Refuter {
    /// Whether an operator needs a place and another literal that never hold together.
    pub(super) fn needs_too_much_at_once(&mut self, case: &mut Case<'_, '_>, id: OperatorId) -> bool {
        let (operators, position) = (case.engine.operators, case.position);
        let mut literals = operators.get(id).pre();
        let is_place = |literal: &Literal| {
            literal.value()
                && 2 * literal.word() < position.len() as usize
                && position.word(literal.word() as u32) & literal.mask() != 0
        };
        let Some(place) = literals.clone().find(is_place) else { return false };
        literals.any(|other| other != place && self.never_together(case, place, other))
    }

    fn never_together(&mut self, case: &mut Case<'_, '_>, place: Literal, other: Literal) -> bool {
        let Some(missing) = [place, other].into_iter().find(|literal| !literal.holds(case.state)) else {
            return false;
        };
        let (before, indexes) = (self.premises.len(), case.indexes);
        let writers = |literal| indexes.writers.get(indexes.list_of_literal(literal)).map(OperatorId);
        let rows = case.engine.tables.facts().row_of_bit;
        let is_elsewhere = |literal: Literal| {
            literal.value() && literal != place && rows.get(literal.bit()) == rows.get(place.bit())
        };
        let is_apart = writers(place).all(|operator| undoes(case.engine, operator, other))
            && writers(other).all(|operator| {
                case.engine.effort += effort::evidence::GLANCE_AT_OPERATOR;
                // If it leads to the place, it is among those above.
                case.engine.operators.get(operator).pre().any(is_elsewhere)
                    || undoes(case.engine, operator, other)
                    || self.closure_of(case, operator) != Closure::Open
            });
        match is_apart {
            true => self.premises.push(Premise::Bit(missing)),
            false => self.take_back(before),
        }
        is_apart
    }
}

/// Whether a literal is sure to be false after an operator.
fn undoes(engine: &mut Engine<'_>, operator: OperatorId, literal: Literal) -> bool {
    engine.effort += effort::evidence::REFUTE_OPERATOR;
    engine.operators.get(operator).effects().fold(false, |is_undone, effect| match effect {
        Effect::Set(when, set) if set.bit() == literal.bit() => set != literal && (is_undone || when == TRUE),
        Effect::Clear(when, bits) if bits.contains(literal.bit()) => {
            literal.value() && (is_undone || when == TRUE)
        }
        Effect::Set(..) | Effect::Clear(..) | Effect::Store(..) => is_undone,
    })
}
