//! Effects as a flat list in which no two assignments can meet on one instance.

use crate::model::{Arithmetic, Atom, Comparison, Condition, Effect, Number, Term, Update, VariableId};

/// Each subset of a verb's writes to one fact is a case of its own.
const MOST_WRITES: usize = 6;

#[derive(Clone)]
pub(super) enum Written {
    Flag(bool),
    Object(Term),
    Number(Number),
    Added(Number),
    /// Writes meet that make the verb not applicable.
    Conflict,
}

#[derive(Clone)]
pub(super) struct Write {
    pub variables: Vec<VariableId>,
    pub conditions: Vec<Condition>,
    pub target: Atom,
    pub value: Written,
    /// What must hold if it fires.
    pub demands: Vec<Condition>,
}

pub(super) fn flatten(
    effects: &[Effect],
    variables: &[VariableId],
    conditions: &[Condition],
    writes: &mut Vec<Write>,
) {
    for effect in effects {
        let (target, value) = match effect {
            Effect::If(condition, body) => {
                flatten(body, variables, &[conditions, std::slice::from_ref(condition)].concat(), writes);
                continue;
            }
            Effect::For(ids, body) => {
                flatten(body, &[variables, ids].concat(), conditions, writes);
                continue;
            }
            Effect::Set(atom, value) => (atom, Written::Flag(*value)),
            Effect::Assign(atom, term) => (atom, Written::Object(term.clone())),
            Effect::Update(atom, Update::Assign, number) => (atom, Written::Number(number.clone())),
            Effect::Update(atom, Update::Increase, number) => (atom, Written::Added(number.clone())),
            Effect::Update(atom, Update::Decrease, number) => {
                (atom, Written::Added(binary(Arithmetic::Subtract, Number::Integer(0), number.clone())))
            }
        };
        let (variables, conditions, target) = (variables.to_vec(), conditions.to_vec(), target.clone());
        writes.push(Write { variables, conditions, target, value, demands: Vec::new() });
    }
}

pub(super) fn binary(operation: Arithmetic, a: Number, b: Number) -> Number {
    Number::Binary(operation, Box::new(a), Box::new(b))
}

/// Replaces the writes to one fact by cases that exclude each other. `None` if rounds of a `for` may meet.
pub(super) fn separate(writes: &[Write]) -> Option<Vec<Write>> {
    let first = writes.first()?;
    let tells_apart = |id: &VariableId| {
        let positions = 0..first.target.arguments.len();
        positions
            .into_iter()
            .any(|at| writes.iter().all(|write| write.target.arguments[at] == Term::Variable(*id)))
    };
    let share_variables = writes.iter().all(|write| write.variables == first.variables);
    if !share_variables || !first.variables.iter().all(tells_apart) {
        return None;
    }
    let mut cases = Vec::new();
    for (index, write) in writes.iter().enumerate() {
        let meeting = writes.iter().enumerate().filter(|(at, _)| *at != index);
        let others: Vec<_> =
            meeting.filter_map(|(at, other)| Some((at, other, meets(write, other)?))).collect();
        if others.len() >= MOST_WRITES {
            return None;
        }
        // A case belongs to the first of the writes that meet in it.
        let mut own = vec![write.clone()];
        for (at, other, meet) in others {
            let joined: Vec<_> =
                own.iter().filter(|_| at > index).map(|case| join(case, other, &meet)).collect();
            if meet.is_empty() {
                own.clear();
            }
            own.iter_mut().for_each(|case| {
                case.conditions.push(Condition::Not(Box::new(Condition::And(meet.clone()))))
            });
            own.extend(joined);
        }
        cases.extend(own);
    }
    Some(cases)
}

/// When `other` fires on the instance that `write` changes. `None` if it never does.
fn meets(write: &Write, other: &Write) -> Option<Vec<Condition>> {
    let mut conditions = other.conditions.clone();
    for (a, b) in write.target.arguments.iter().zip(&other.target.arguments).filter(|(a, b)| a != b) {
        if let (Term::Object(_), Term::Object(_)) = (a, b) {
            return None;
        }
        conditions.push(Condition::Same(a.clone(), b.clone(), other.target.span));
    }
    Some(conditions)
}

fn join(case: &Write, other: &Write, meet: &[Condition]) -> Write {
    let (mut case, span) = (case.clone(), other.target.span);
    case.conditions.extend_from_slice(meet);
    match (&case.value, &other.value) {
        (Written::Object(a), Written::Object(b)) => {
            case.demands.push(Condition::Same(a.clone(), b.clone(), span))
        }
        (Written::Number(a), Written::Number(b)) => {
            case.demands.push(Condition::Compare(Comparison::Equal, a.clone(), b.clone(), span));
        }
        (Written::Added(a), Written::Added(b)) => {
            case.value = Written::Added(binary(Arithmetic::Add, a.clone(), b.clone()))
        }
        _ => case.value = Written::Conflict,
    }
    case
}
