//! Visits the parts of formulas.

use crate::model::{Atom, Condition, Effect, Number, Term};

/// Calls `visit` on every effect that changes a fact, at any depth.
pub(super) fn changes<'a>(effects: &'a [Effect], visit: &mut impl FnMut(&'a Atom, &'a Effect)) {
    for effect in effects {
        match effect {
            Effect::Set(atom, _) | Effect::Assign(atom, _) | Effect::Update(atom, ..) => visit(atom, effect),
            Effect::If(_, body) | Effect::For(_, body) => changes(body, visit),
        }
    }
}

/// The parts of a condition that must all hold, each with whether it must be true.
pub(super) fn conjuncts<'a>(condition: &'a Condition, holds: bool, found: &mut Vec<(&'a Condition, bool)>) {
    match (condition, holds) {
        (Condition::Not(inner), _) => conjuncts(inner, !holds, found),
        (Condition::And(parts), true) | (Condition::Or(parts), false) => {
            parts.iter().for_each(|part| conjuncts(part, holds, found));
        }
        _ => found.push((condition, holds)),
    }
}

/// Equal for two atoms that are written alike, wherever they stand.
pub(super) fn key(atom: &Atom) -> Vec<u8> {
    crate::model::encode(atom)
}

/// For each fact, whether a formula that was visited reads it.
pub(super) struct Reads(pub Vec<bool>);

impl Reads {
    fn atom(&mut self, atom: &Atom) {
        self.0[atom.fact.index()] = true;
        self.terms(&atom.arguments);
    }

    fn terms<'a>(&mut self, terms: impl IntoIterator<Item = &'a Term>) {
        for term in terms {
            if let Term::Fact(atom) = term {
                self.atom(atom);
            }
        }
    }

    pub(super) fn number(&mut self, number: &Number) {
        match number {
            Number::Integer(_) | Number::Real(_) => {}
            Number::Fact(atom) => self.atom(atom),
            Number::Hook(call) => self.terms(&call.arguments),
            Number::Binary(_, left, right) => [left, right].into_iter().for_each(|side| self.number(side)),
        }
    }

    pub(super) fn condition(&mut self, condition: &Condition) {
        match condition {
            Condition::Fact(atom) => self.atom(atom),
            Condition::Hook(call) => self.terms(&call.arguments),
            Condition::Same(left, right, _) => self.terms([left, right]),
            Condition::Compare(_, left, right, _) => {
                [left, right].into_iter().for_each(|side| self.number(side))
            }
            Condition::Not(inner) | Condition::Exists(_, inner) | Condition::Forall(_, inner) => {
                self.condition(inner)
            }
            Condition::And(parts) | Condition::Or(parts) => {
                parts.iter().for_each(|part| self.condition(part))
            }
        }
    }

    pub(super) fn effect(&mut self, effect: &Effect) {
        match effect {
            Effect::Set(atom, _) => self.terms(&atom.arguments),
            Effect::Assign(atom, value) => self.terms(atom.arguments.iter().chain([value])),
            Effect::Update(atom, update, value) => {
                // The range of a number that is added to decides whether the verb applies.
                self.0[atom.fact.index()] |= *update != crate::model::Update::Assign;
                self.terms(&atom.arguments);
                self.number(value);
            }
            Effect::If(condition, body) => {
                self.condition(condition);
                body.iter().for_each(|effect| self.effect(effect));
            }
            Effect::For(_, body) => body.iter().for_each(|effect| self.effect(effect)),
        }
    }
}
