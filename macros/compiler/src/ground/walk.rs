//! Visits the outermost terms of a formula, or the facts that it reads.

use bitplan_tables::model::{Atom, Condition, Effect, FactId, Number, Term};

/// Whether to look into the numbers `if` and `sum`, whose parts may not be read, or be read many times.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    Certain,
    Whole,
}

type Visit<'v> = &'v mut dyn FnMut(&mut Term);

enum Leaf<'f> {
    Atom(&'f mut Atom),
    Terms(&'f mut [Term]),
}

impl<'f> Leaf<'f> {
    fn terms(self) -> core::slice::IterMut<'f, Term> {
        match self {
            Self::Atom(atom) => atom.arguments.iter_mut(),
            Self::Terms(terms) => terms.iter_mut(),
        }
    }
}

fn condition_leaves(condition: &mut Condition, depth: Depth, visit: &mut dyn FnMut(Leaf<'_>)) {
    match condition {
        Condition::Fact(atom) => visit(Leaf::Atom(atom)),
        Condition::Hook(call) => visit(Leaf::Terms(&mut call.arguments)),
        Condition::Same(a, b, _) => {
            [a, b].into_iter().for_each(|term| visit(Leaf::Terms(core::slice::from_mut(term))))
        }
        Condition::Compare(_, a, b, _) => {
            [a, b].into_iter().for_each(|part| number_leaves(part, depth, visit))
        }
        Condition::Not(part) | Condition::Exists(_, part) | Condition::Forall(_, part) => {
            condition_leaves(part, depth, visit)
        }
        Condition::And(parts) | Condition::Or(parts) => {
            parts.iter_mut().for_each(|part| condition_leaves(part, depth, visit))
        }
    }
}

fn number_leaves(number: &mut Number, depth: Depth, visit: &mut dyn FnMut(Leaf<'_>)) {
    match number {
        Number::Integer(_) | Number::Real(_) => {}
        Number::Fact(atom) => visit(Leaf::Atom(atom)),
        Number::Hook(call) => visit(Leaf::Terms(&mut call.arguments)),
        Number::Binary(_, a, b) => [a, b].into_iter().for_each(|part| number_leaves(part, depth, visit)),
        Number::If(..) | Number::Sum(..) if depth == Depth::Certain => {}
        Number::If(test, a, b) => {
            condition_leaves(test, depth, visit);
            [a, b].into_iter().for_each(|part| number_leaves(part, depth, visit));
        }
        Number::Of(term) => visit(Leaf::Terms(core::slice::from_mut(term))),
        Number::Sum(_, body) => number_leaves(body, depth, visit),
    }
}

pub(crate) fn condition(condition: &mut Condition, depth: Depth, visit: Visit<'_>) {
    condition_leaves(condition, depth, &mut |leaf| leaf.terms().for_each(&mut *visit));
}

pub(crate) fn number(number: &mut Number, depth: Depth, visit: Visit<'_>) {
    number_leaves(number, depth, &mut |leaf| leaf.terms().for_each(&mut *visit));
}

pub(crate) fn effect(whole: &mut Effect, depth: Depth, visit: Visit<'_>) {
    if let Effect::Set(atom, _) | Effect::Assign(atom, _) | Effect::Update(atom, ..) = whole {
        atom.arguments.iter_mut().for_each(&mut *visit);
    }
    match whole {
        Effect::Assign(_, value) => visit(value),
        Effect::Update(_, _, value) => number(value, depth, visit),
        Effect::If(test, _) => condition(test, depth, visit),
        Effect::Set(..) | Effect::For(..) => {}
    }
    if let Effect::If(_, body) | Effect::For(_, body) = whole {
        body.iter_mut().for_each(|part| effect(part, depth, visit));
    }
}

pub(crate) fn facts(condition: &mut Condition, visit: &mut dyn FnMut(FactId)) {
    fn within(leaf: Leaf<'_>, visit: &mut dyn FnMut(FactId)) {
        if let Leaf::Atom(atom) = &leaf {
            visit(atom.fact);
        }
        for term in leaf.terms() {
            if let Term::Fact(atom) = term {
                within(Leaf::Atom(atom), visit);
            }
        }
    }
    condition_leaves(condition, Depth::Whole, &mut |leaf| within(leaf, visit));
}
