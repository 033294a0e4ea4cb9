//! The values of terms, numbers and conditions.

use super::derive::Derived;
use super::{Hooks, Instance, Replay, World};
use crate::model::{
    Atom, Call, Condition, Number, ObjectId, Returns, Term, TypeId, Value, Variable, VariableId,
};
use alloc::vec::Vec;

/// A world, and objects for the variables of one verb or goal.
pub(super) struct Scope<'a> {
    pub replay: &'a Replay<'a>,
    pub world: &'a World,
    pub variables: &'a [Variable],
    /// `None` outside the variable's quantifier.
    pub bound: Vec<Option<ObjectId>>,
    pub hooks: &'a mut dyn Hooks,
    pub derived: Derived,
}

impl Scope<'_> {
    pub fn term(&self, term: &Term) -> Option<ObjectId> {
        match term {
            Term::Variable(variable) => self.bound[variable.index()],
            Term::Object(object) => Some(*object),
            Term::None => None,
            Term::Fact(atom) => match self.read(atom) {
                Value::Object(object) => object,
                _ => None,
            },
        }
    }

    fn objects(&self, terms: &[Term], types: impl Iterator<Item = TypeId>) -> Option<Vec<ObjectId>> {
        let object = |(term, ty)| self.term(term).filter(|object| self.replay.has_type(*object, ty));
        terms.iter().zip(types).map(object).collect()
    }

    /// `None` if an argument is.
    pub fn instance(&self, atom: &Atom) -> Option<Instance> {
        let types = self.replay.domain.facts[atom.fact.index()].parameters.iter().copied();
        Some((atom.fact, self.objects(&atom.arguments, types)?))
    }

    /// `None` if one of them is.
    pub fn call_arguments(&self, call: &Call) -> Option<Vec<ObjectId>> {
        let parameters = &self.replay.domain.hooks[call.hook.index()].parameters;
        self.objects(&call.arguments, parameters.iter().map(|parameter| parameter.ty))
    }

    pub fn read(&self, atom: &Atom) -> Value {
        match self.instance(atom) {
            Some(instance) => self.replay.get(self.world, &instance),
            None => self.replay.unset(atom.fact),
        }
    }

    pub fn integer(&mut self, number: &Number) -> i64 {
        match number {
            Number::Integer(value) => *value,
            Number::Real(value) => *value as i64,
            Number::Fact(atom) => self.value(atom),
            Number::Of(term) => {
                self.term(term).and_then(|id| self.replay.domain.number(id)).map_or(0, i64::from)
            }
            Number::Hook(call) => {
                self.call_arguments(call).map_or(0, |arguments| self.hooks.cost(call.hook, &arguments).into())
            }
            Number::Binary(operation, a, b) => operation.integer(self.integer(a), self.integer(b)),
            Number::If(condition, a, b) => {
                let chosen = if self.holds(condition) { a } else { b };
                self.integer(chosen)
            }
            Number::Sum(variables, body) => {
                let mut total = 0i64;
                self.any_binding(variables, |scope| {
                    total = total.saturating_add(scope.integer(body));
                    false
                });
                total
            }
        }
    }

    fn real(&mut self, number: &Number) -> f32 {
        let hooks = &self.replay.domain.hooks;
        match number {
            Number::Real(value) => *value,
            Number::Hook(call) if matches!(hooks[call.hook.index()].returns, Returns::Utility(_)) => {
                self.call_arguments(call).map_or(0.0, |arguments| self.hooks.utility(call.hook, &arguments))
            }
            Number::Binary(operation, a, b) => operation.real(self.real(a), self.real(b)),
            Number::If(condition, a, b) => {
                let chosen = if self.holds(condition) { a } else { b };
                self.real(chosen)
            }
            Number::Sum(variables, body) => {
                let mut total = 0.0;
                self.any_binding(variables, |scope| {
                    total += scope.real(body);
                    false
                });
                total
            }
            whole => self.integer(whole) as f32,
        }
    }

    pub fn utility(&mut self, utility: Option<&Number>) -> f32 {
        utility.map_or(0.0, |number| self.real(number))
    }

    pub fn holds(&mut self, condition: &Condition) -> bool {
        match condition {
            Condition::Fact(atom) => self.value(atom) != 0,
            Condition::Hook(call) => {
                self.call_arguments(call).is_some_and(|arguments| self.hooks.condition(call.hook, &arguments))
            }
            Condition::Same(a, b, _) => self.term(a) == self.term(b),
            Condition::Compare(comparison, a, b, _) => comparison.holds(self.integer(a), self.integer(b)),
            Condition::Not(inner) => !self.holds(inner),
            Condition::And(parts) => parts.iter().all(|part| self.holds(part)),
            Condition::Or(parts) => parts.iter().any(|part| self.holds(part)),
            Condition::Exists(variables, body) => self.any_binding(variables, |scope| scope.holds(body)),
            Condition::Forall(variables, body) => !self.any_binding(variables, |scope| !scope.holds(body)),
        }
    }

    /// Binds `variables` in every way until `found` says to stop, and returns whether it did.
    pub fn any_binding(
        &mut self,
        variables: &[VariableId],
        mut found: impl FnMut(&mut Self) -> bool,
    ) -> bool {
        let (replay, declared) = (self.replay, self.variables);
        let outer = self.bound.clone();
        let any = replay.argument_lists(variables.iter().map(|id| declared[id.index()].ty)).any(|objects| {
            for (variable, object) in variables.iter().zip(objects) {
                self.bound[variable.index()] = Some(object);
            }
            found(self)
        });
        self.bound = outer;
        any
    }
}
