//! Refutes a need for more than there is, such as for three reeds when two are left to gather and none grows back.

use super::*;

impl Refuter {
    /// Whether a condition asks for more of a number than all the supplies that it is drawn from can give.
    pub(super) fn falls_short(&mut self, case: &mut Case<'_, '_>, id: NodeId) -> bool {
        let Some((field, least)) = as_need(&case.engine.expressions, id) else { return false };
        let value = case.engine.expressions.field(field).get(case.state);
        // Where one more would do, it is enough to ask whether any action can raise it.
        if value.saturating_add(1) >= least {
            return false;
        }
        let (before, mut total) = (self.premises.len(), value);
        let writers = case.indexes.writers.get(case.indexes.list_of_field(field));
        let is_short = writers.map(OperatorId).all(|operator| {
            total = total.saturating_add(self.most_gained(case, operator, field).unwrap_or(i64::MAX));
            total < least && case.engine.effort < case.end
        });
        // With nothing left to gain, the other argument holds in more states.
        if is_short && total > value {
            self.premises.push(Premise::Amount(field));
            return true;
        }
        self.take_back(before);
        false
    }

    /// The most that all uses of an operator can add to a field, if a supply that is only used up bounds that.
    fn most_gained(&mut self, case: &mut Case<'_, '_>, id: OperatorId, field: FieldId) -> Option<i64> {
        case.engine.effort += OPERATOR_EFFORT;
        let expressions = &case.engine.expressions;
        let (mut gain, mut source) = (0, None);
        for effect in case.engine.operators.get(id).effects() {
            let Effect::Store(stored, value) = effect else { continue };
            match change_of(expressions, value, stored) {
                change if stored == field => gain += change?.max(0),
                Some(change @ ..0) if case.indexes.portions.get(stored.0) > 0 => {
                    source = Some((stored, -change))
                }
                _ => {}
            }
        }
        if gain == 0 {
            return Some(0);
        }
        let (source, portion) = source?;
        self.premises.push(Premise::Amount(source));
        let supply = expressions.field(source);
        Some(((supply.get(case.state) - i64::from(supply.min)) / portion).saturating_mul(gain))
    }
}

/// The field and the least value, if a condition is such a bound.
fn as_need(expressions: &Expressions<'_>, id: NodeId) -> Option<(FieldId, i64)> {
    let Node::Compare(comparison, a, b) = expressions.node(id) else { return None };
    let (Node::Field(field), Node::Integer(bound)) = (expressions.node(a), expressions.node(b)) else {
        return None;
    };
    match comparison {
        Comparison::AtLeast => Some((field, bound)),
        Comparison::Greater => Some((field, bound.saturating_add(1))),
        _ => None,
    }
}

/// What giving a field this value adds to it, if that is a constant.
fn change_of(expressions: &Expressions<'_>, value: NodeId, field: FieldId) -> Option<i64> {
    let Node::Binary(arithmetic, a, b) = expressions.node(value) else { return None };
    match (arithmetic, expressions.node(a), expressions.node(b)) {
        (Arithmetic::Add, Node::Field(own), Node::Integer(step))
        | (Arithmetic::Add, Node::Integer(step), Node::Field(own))
            if own == field =>
        {
            Some(step)
        }
        (Arithmetic::Subtract, Node::Field(own), Node::Integer(step)) if own == field => step.checked_neg(),
        _ => None,
    }
}
