//! Visits the parts of formulas.

use crate::model::{Atom, Condition, Effect, Mentions, Update};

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

/// Adds what effects read, which leaves out the facts that they only set.
pub(super) fn reads<'a>(effects: &'a [Effect], mentions: &mut Mentions<'a>) {
    for effect in effects {
        match effect {
            Effect::Set(atom, _) => mentions.terms(&atom.arguments),
            Effect::Assign(atom, value) => mentions.terms(atom.arguments.iter().chain([value])),
            Effect::Update(atom, update, value) => {
                // The range of a number that is added to decides whether the verb applies.
                mentions.atoms.extend((*update != Update::Assign).then_some(atom));
                mentions.terms(&atom.arguments);
                mentions.number(value);
            }
            Effect::If(condition, body) => {
                mentions.condition(condition);
                reads(body, mentions);
            }
            Effect::For(_, body) => reads(body, mentions),
        }
    }
}
