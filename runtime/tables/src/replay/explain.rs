//! Says why a goal is not met, or an action is not applicable.

use super::{Hooks, Refusal, Replay, Scope, World};
use crate::model::{Atom, Condition, Goal, Number, ObjectId, Range, Span, Term, Value, Verb};
use alloc::{format, string::String, vec::Vec};

/// A part of a condition that must hold, and does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FalseCondition {
    /// In the domain's language, with objects in place of bound variables.
    pub text: String,
    /// What each object-valued or integer fact that it compares holds, such as `coins is 3`.
    pub values: Vec<String>,
    /// Where its first fact or comparison was written.
    pub span: Span,
}

impl core::fmt::Display for FalseCondition {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "`{}` is false", self.text)?;
        if self.values.is_empty() { Ok(()) } else { write!(f, " ({})", self.values.join(", ")) }
    }
}

impl Replay<'_> {
    /// The first `most` false parts of a goal, in the order written.
    pub fn false_wants(
        &self,
        world: &World,
        goal: &Goal,
        arguments: &[ObjectId],
        hooks: &mut dyn Hooks,
        most: usize,
    ) -> Vec<FalseCondition> {
        self.scope(world, &goal.variables, arguments, hooks).false_parts(&goal.want, most)
    }

    /// The first false part of a goal's `while:`.
    pub fn false_invariant(
        &self,
        world: &World,
        goal: &Goal,
        arguments: &[ObjectId],
        hooks: &mut dyn Hooks,
    ) -> Option<FalseCondition> {
        self.scope(world, &goal.variables, arguments, hooks).false_parts(goal.invariant.as_ref()?, 1).pop()
    }

    /// The first `most` false parts of an action's precondition, in the order written.
    pub fn false_preconditions(
        &self,
        world: &World,
        verb: &Verb,
        arguments: &[ObjectId],
        hooks: &mut dyn Hooks,
        most: usize,
    ) -> Vec<FalseCondition> {
        self.scope(world, &verb.variables, arguments, hooks).false_parts(&verb.pre, most)
    }

    /// What [`apply`](Self::apply) refused an action for, in words.
    pub fn describe(&self, refusal: &Refusal, verb: &Verb) -> String {
        match refusal {
            Refusal::Argument(place) => match verb.variables[..verb.arity].get(*place) {
                Some(parameter) => {
                    let ty = &self.domain.types[parameter.ty.index()].name;
                    let must = if self.domain.types[parameter.ty.index()].numeric {
                        "be in"
                    } else {
                        "have the type"
                    };
                    format!("argument {} must {must} `{ty}`", place + 1)
                }
                None => "it has too many arguments".into(),
            },
            Refusal::Precondition => "its precondition is false".into(),
            Refusal::RuledOut => "its utility rules it out".into(),
            Refusal::NoObject(_) => "its cost or one of its effects has `None` for an argument".into(),
            Refusal::NoCost(instance) => {
                format!("its cost reads `{}`, which has no value", self.show_instance(instance))
            }
            Refusal::Conflict(instance) => {
                format!("its effects disagree about `{}`", self.show_instance(instance))
            }
            Refusal::TooLong => "with its waits, the plan would last a whole turn of the clock".into(),
            Refusal::OutOfRange(instance) => {
                let range = match self.domain.facts[instance.0.index()].range {
                    Range::Integer { min, max } => format!(" {min}..={max}"),
                    _ => String::new(),
                };
                format!("it would take `{}` out of its range{range}", self.show_scaled(instance))
            }
        }
    }
}

impl Scope<'_> {
    pub(super) fn false_parts(&mut self, condition: &Condition, most: usize) -> Vec<FalseCondition> {
        let mut found = Vec::new();
        self.collect_false(condition, true, most, &mut found);
        found
    }

    /// Splits up whatever needs all of its parts to come out as `wanted`.
    fn collect_false(
        &mut self,
        condition: &Condition,
        wanted: bool,
        most: usize,
        found: &mut Vec<FalseCondition>,
    ) {
        if found.len() >= most {
            return;
        }
        match (condition, wanted) {
            (Condition::Not(inner), _) => self.collect_false(inner, !wanted, most, found),
            (Condition::And(parts), true) | (Condition::Or(parts), false) => {
                parts.iter().for_each(|part| self.collect_false(part, wanted, most, found));
            }
            (Condition::Forall(variables, body), true) | (Condition::Exists(variables, body), false) => {
                self.any_binding(variables, |scope| {
                    scope.collect_false(body, wanted, most, found);
                    found.len() >= most
                });
            }
            _ if self.holds(condition) == wanted => {}
            _ => found.push(FalseCondition {
                text: if wanted { self.show(condition) } else { self.show_negated(condition) },
                values: self.values_in(condition),
                span: first_span(condition).unwrap_or_default(),
            }),
        }
    }

    fn values_in(&mut self, condition: &Condition) -> Vec<String> {
        let mut atoms = Vec::new();
        let mut numbers = Vec::new();
        let mut terms = Vec::new();
        match condition {
            Condition::Fact(atom) => terms.extend(&atom.arguments),
            Condition::Hook(call) => terms.extend(&call.arguments),
            Condition::Same(a, b, _) => terms.extend([a, b]),
            Condition::Compare(_, a, b, _) => numbers.extend([b, a]),
            _ => {}
        }
        atoms.extend(
            terms.into_iter().filter_map(|term| if let Term::Fact(atom) = term { Some(atom) } else { None }),
        );
        while let Some(number) = numbers.pop() {
            match number {
                Number::Fact(atom) => atoms.push(atom),
                Number::Binary(_, a, b) => numbers.extend([&**b, &**a]),
                _ => {}
            }
        }
        let describe = |atom: &Atom| {
            let value = match self.read(atom) {
                Value::Bool(value) => format!("{value}"),
                Value::Object(object) => self.replay.show_object(object),
                Value::Integer(_) => {
                    format!("{}", self.replay.domain.facts[atom.fact.index()].scale.undo(self.value(atom)))
                }
            };
            format!("{} is {value}", self.show_atom(atom))
        };
        atoms.into_iter().map(describe).collect()
    }
}

fn first_span(condition: &Condition) -> Option<Span> {
    match condition {
        Condition::Fact(atom) => Some(atom.span),
        Condition::Hook(call) => Some(call.span),
        Condition::Same(.., span) | Condition::Compare(.., span) => Some(*span),
        Condition::Not(inner) | Condition::Exists(_, inner) | Condition::Forall(_, inner) => {
            first_span(inner)
        }
        Condition::And(parts) | Condition::Or(parts) => parts.iter().find_map(first_span),
    }
}
