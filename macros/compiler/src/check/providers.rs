//! Goals that need what no verb, level or sensor provides.

use super::preconditions::{Constraint, object_number};
use super::walk;
use crate::model::{Atom, Condition, Domain, Effect, Goal, Level, Range, Term, TypeId, Value, Variable};

/// All that can give a fact a value other than its unset one.
pub(super) struct Providers<'a> {
    domain: &'a Domain,
    levels: &'a [Level],
}

impl<'a> Providers<'a> {
    pub(super) fn new(domain: &'a Domain, levels: &'a [Level]) -> Self {
        Self { domain, levels }
    }

    /// A constraint that nothing provides and without which `condition` cannot be `holds`.
    pub(super) fn missing(
        &self,
        goal: &Goal,
        condition: &'a Condition,
        holds: bool,
    ) -> Option<Constraint<'a>> {
        match (condition, holds) {
            (Condition::Not(inner), _) => self.missing(goal, inner, !holds),
            (Condition::And(parts), true) | (Condition::Or(parts), false) => {
                parts.iter().find_map(|part| self.missing(goal, part, holds))
            }
            (Condition::And(parts), false) | (Condition::Or(parts), true) => {
                let each: Option<Vec<_>> = parts.iter().map(|part| self.missing(goal, part, holds)).collect();
                each?.into_iter().next()
            }
            (Condition::Exists(_, body), true) | (Condition::Forall(_, body), false) => {
                self.missing(goal, body, holds)
            }
            (Condition::Exists(variables, body), false) | (Condition::Forall(variables, body), true) => {
                let is_vacuous = |level: &Level| {
                    let members = level.members(self.domain);
                    variables.iter().any(|id| members[goal.variables[id.index()].ty.index()].is_empty())
                };
                self.missing(goal, body, holds).filter(|_| !self.levels.iter().any(is_vacuous))
            }
            _ => Constraint::of(condition, holds).filter(|need| !self.provides(goal, need)),
        }
    }

    fn provides(&self, goal: &Goal, need: &Constraint) -> bool {
        let fact = &self.domain.facts[need.atom.fact.index()];
        let is_sensed = |types: &Vec<TypeId>| {
            need.atom.arguments.iter().zip(types).all(|(term, ty)| self.may_be_of(term, &goal.variables, *ty))
        };
        fact.derived.is_some()
            || fact.sensed.iter().any(is_sensed)
            || self.levels.iter().any(|level| self.level_provides(level, goal, need))
            || self.verb_provides(goal, need)
    }

    fn level_provides(&self, level: &Level, goal: &Goal, need: &Constraint) -> bool {
        let range = self.domain.facts[need.atom.fact.index()].range;
        let admits = |value| match value {
            Value::Bool(value) => need.admits(value.into()),
            Value::Object(object) => need.admits(object_number(object)),
            Value::Integer(value) => need.admits(value.into()),
        };
        let mut entries = self.domain.init.iter().chain(&level.init).filter(|entry| {
            let matches = |(term, id): (&Term, _)| match term {
                Term::Object(object) => *object == id,
                _ => level
                    .object(self.domain, id)
                    .ty
                    .is_some_and(|ty| self.may_be_of(term, &goal.variables, ty)),
            };
            entry.fact == need.atom.fact
                && need.atom.arguments.iter().zip(entry.arguments.iter().copied()).all(matches)
        });
        // A level that sets a number or an object provides it. If to the wrong value, it merely has no plan.
        entries.any(|entry| range != Range::Bool || admits(entry.value))
            || admits(range.unset(|ty| level.members(self.domain)[ty.index()].first().copied()))
    }

    fn verb_provides(&self, goal: &Goal, need: &Constraint) -> bool {
        let mut found = false;
        for verb in &self.domain.verbs {
            walk::changes(&verb.effects, &mut |target: &Atom, effect| {
                let gives = match effect {
                    Effect::Set(_, value) => need.admits((*value).into()),
                    Effect::Assign(_, Term::Object(id)) => need.admits(object_number(Some(*id))),
                    Effect::Assign(_, Term::None) => need.admits(object_number(None)),
                    _ => true,
                };
                let unifies = |(wanted, given): (&Term, &Term)| match (wanted, given) {
                    (Term::Object(wanted), Term::Object(given)) => wanted == given,
                    (_, Term::Variable(id)) => {
                        self.may_be_of(wanted, &goal.variables, verb.variables[id.index()].ty)
                    }
                    _ => true,
                };
                found |= gives
                    && target.fact == need.atom.fact
                    && need.atom.arguments.iter().zip(&target.arguments).all(unifies);
            });
        }
        found
    }

    fn may_be_of(&self, term: &Term, variables: &[Variable], ty: TypeId) -> bool {
        let domain = self.domain;
        match term {
            Term::Object(id) => domain.objects[id.index()].ty.is_some_and(|own| domain.is_subtype(own, ty)),
            Term::Variable(id) => (0..domain.types.len()).map(TypeId::new).any(|below| {
                domain.is_subtype(below, ty) && domain.is_subtype(below, variables[id.index()].ty)
            }),
            _ => true,
        }
    }
}
