//! Conditions that no state can meet, whatever the level.

use super::walk;
use crate::model::{Atom, Comparison, Condition, Domain, Number, ObjectId, Range, Span, Term};
use crate::report::{Diagnostic, Report};
use std::collections::BTreeMap;

/// A condition on one instance: its value compares so to a constant. Objects and truth count as numbers.
pub(super) struct Constraint<'a> {
    pub atom: &'a Atom,
    pub comparison: Comparison,
    pub value: i64,
    pub span: Span,
}

pub(super) fn object_number(object: Option<ObjectId>) -> i64 {
    object.map_or(-1, |id| id.0.into())
}

impl<'a> Constraint<'a> {
    /// What it takes for `condition` to be `holds`, if that is a constraint.
    pub(super) fn of(condition: &'a Condition, holds: bool) -> Option<Self> {
        let (atom, comparison, value, span) = match condition {
            Condition::Fact(atom) => {
                return Some(Self {
                    atom,
                    comparison: Comparison::Equal,
                    value: holds.into(),
                    span: atom.span,
                });
            }
            Condition::Same(Term::Fact(atom), other, span)
            | Condition::Same(other, Term::Fact(atom), span) => {
                let object = match other {
                    Term::Object(id) => Some(*id),
                    Term::None => None,
                    _ => return None,
                };
                (atom, Comparison::Equal, object_number(object), span)
            }
            Condition::Compare(comparison, Number::Fact(atom), Number::Integer(value), span) => {
                (atom, *comparison, *value, span)
            }
            Condition::Compare(comparison, Number::Integer(value), Number::Fact(atom), span) => {
                (atom, comparison.mirrored(), *value, span)
            }
            _ => return None,
        };
        Some(Self {
            atom,
            comparison: if holds { comparison } else { comparison.negated() },
            value,
            span: *span,
        })
    }

    pub(super) fn admits(&self, value: i64) -> bool {
        self.comparison.holds(value, self.value)
    }

    /// Whether a value in `bounds` meets both. If any does, one at a bound or near a constant does.
    fn agrees_with(&self, other: &Self, bounds: [i64; 2]) -> bool {
        let near = [self.value, other.value, bounds[0], bounds[1]].into_iter();
        near.flat_map(|value| (-2..=2).map(move |step| value.saturating_add(step))).any(|value| {
            (bounds[0]..=bounds[1]).contains(&value) && self.admits(value) && other.admits(value)
        })
    }
}

/// How many earlier constraints on an instance each new one is compared with.
const MOST_COMPARED: usize = 64;

/// Reports the parts of `condition` that exclude each other. `owner` names the verb or goal.
pub(super) fn contradictions(domain: &Domain, owner: &str, condition: &Condition, report: &mut Report) {
    let mut parts = Vec::new();
    walk::conjuncts(condition, true, &mut parts);
    let mut constraints: BTreeMap<_, Vec<Constraint>> = BTreeMap::new();
    let mut others = BTreeMap::new();
    for (part, holds) in parts {
        let conflict = match Constraint::of(part, holds) {
            Some(constraint) => {
                let fact = &domain.facts[constraint.atom.fact.index()];
                let bounds = match fact.range {
                    // A derived number may be too large for its range to say.
                    Range::Integer { min, max }
                        if fact.derived.is_none() || min > i32::MIN && max < i32::MAX =>
                    {
                        [min.into(), max.into()]
                    }
                    _ => [i64::MIN, i64::MAX],
                };
                if !constraint.agrees_with(&constraint, bounds) {
                    let [min, max] = bounds;
                    let message =
                        format!("this can never hold: the range of `{}` is {min}..={max}", fact.name);
                    report.push(Diagnostic::error(
                        constraint.span,
                        message,
                        "compare with a value in the range, or widen it",
                    ));
                    continue;
                }
                let earlier = constraints.entry(walk::key(constraint.atom)).or_default();
                let other =
                    earlier.iter().take(MOST_COMPARED).find(|other| !constraint.agrees_with(other, bounds));
                let conflict = other.map(|other| (format!("`{}`", fact.name), constraint.span, other.span));
                earlier.push(constraint);
                conflict
            }
            None => literal(part, holds).and_then(|(key, holds, span)| {
                let (other_holds, other) = *others.entry(key).or_insert((holds, span));
                (other_holds != holds).then(|| ("this test".into(), span, other))
            }),
        };
        if let Some((subject, span, other)) = conflict {
            let message = format!("the conditions of {owner} contradict each other about {subject}");
            let error = Diagnostic::error(span, message, "remove one of the two, or join them with `||`");
            report.push(error.also(other, "this cannot hold at the same time"));
        }
    }
}

/// A hook or a comparison of two unknowns: a key that it shares with its opposite, its sign and its place.
fn literal(condition: &Condition, holds: bool) -> Option<(Vec<u8>, bool, Span)> {
    let (normal, holds, span) = match condition {
        Condition::Compare(
            comparison @ (Comparison::Unequal | Comparison::AtLeast | Comparison::Greater),
            a,
            b,
            span,
        ) => (Condition::Compare(comparison.negated(), a.clone(), b.clone(), *span), !holds, *span),
        Condition::Compare(.., span) | Condition::Same(.., span) => (condition.clone(), holds, *span),
        Condition::Hook(call) => (condition.clone(), holds, call.span),
        _ => return None,
    };
    Some((crate::model::encode(&normal), holds, span))
}
