//! Terms and conditions.

use super::names::Namespace;
use super::{Exporter, and, form};
use crate::model::{Atom, Call, Condition, Domain, Range, Returns, Term, Variable, VariableId};
use crate::pddl::spelling;
use std::collections::BTreeSet;

/// PDDL variables, with the conditions that give each its one value.
#[derive(Default)]
pub(super) struct Bindings {
    pub declarations: Vec<String>,
    pub conditions: Vec<String>,
    /// The variable for each instance that has been read.
    reads: Vec<(String, String)>,
}

/// The variables of one action or goal.
pub(super) struct Scope<'a> {
    pub variables: &'a [Variable],
    pub spelt: Vec<String>,
    pub taken: Namespace,
    /// An action's parameters, which gain a variable for each read that no quantifier affects.
    pub parameters: Option<Bindings>,
    /// The variables that quantifiers bind, and the reads that depend on them.
    pub quantified: BTreeSet<String>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(domain: &Domain, variables: &'a [Variable], arity: usize) -> Self {
        let mut taken = Namespace::default();
        let spelt: Vec<String> = variables
            .iter()
            .map(|variable| format!("?{}", taken.fresh(&spelling(domain, &variable.name))))
            .collect();
        Self {
            variables,
            quantified: spelt[arity..].iter().cloned().collect(),
            spelt,
            taken,
            parameters: None,
        }
    }
}

impl Exporter<'_> {
    pub(super) fn declare(&self, scope: &Scope, ids: impl IntoIterator<Item = VariableId>) -> Vec<String> {
        let declaration = |id: VariableId| {
            format!(
                "{} - {}",
                scope.spelt[id.index()],
                self.names.types[scope.variables[id.index()].ty.index()]
            )
        };
        ids.into_iter().map(declaration).collect()
    }

    pub(super) fn value_type(&self, range: Range) -> &str {
        match range {
            Range::Object { ty, optional: false } => &self.names.types[ty.index()],
            Range::Integer { .. } => "amount",
            _ => "object",
        }
    }

    /// That none of `terms` is `None`.
    pub(super) fn are_objects(&self, terms: &[Term]) -> Condition {
        let is_object = |term: &Term| {
            Condition::Not(Box::new(Condition::Same(term.clone(), Term::None, Default::default())))
        };
        Condition::And(terms.iter().filter(|term| may_be_none(self.domain, term)).map(is_object).collect())
    }

    pub(super) fn term(&self, term: &Term, scope: &mut Scope, local: &mut Bindings) -> String {
        match term {
            Term::Variable(id) => scope.spelt[id.index()].clone(),
            Term::Object(id) => {
                self.names_level_objects.update(|known| known || id.index() >= self.domain.objects.len());
                self.names.objects[id.index()].clone()
            }
            Term::None => "none".into(),
            Term::Fact(atom) => self.read(atom, scope, local),
        }
    }

    fn terms(&self, terms: &[Term], scope: &mut Scope, local: &mut Bindings) -> Vec<String> {
        terms.iter().map(|term| self.term(term, scope, local)).collect()
    }

    /// The instance, with `value` as a last argument.
    pub(super) fn atom(
        &self,
        atom: &Atom,
        value: Option<&String>,
        scope: &mut Scope,
        local: &mut Bindings,
    ) -> String {
        form(
            &self.names.facts[atom.fact.index()],
            self.terms(&atom.arguments, scope, local).iter().chain(value),
        )
    }

    /// A variable that stands for what the instance holds.
    pub(super) fn read(&self, atom: &Atom, scope: &mut Scope, local: &mut Bindings) -> String {
        let (name, arguments) =
            (&self.names.facts[atom.fact.index()], self.terms(&atom.arguments, scope, local));
        let is_quantified = arguments.iter().any(|argument| scope.quantified.contains(argument));
        let bindings = scope.parameters.as_mut().filter(|_| !is_quantified).unwrap_or(local);
        let instance = form(name, &arguments);
        if let Some((_, variable)) = bindings.reads.iter().find(|(read, _)| *read == instance) {
            return variable.clone();
        }
        let variable = format!("?{}", scope.taken.fresh(name));
        let ty = self.value_type(self.domain.facts[atom.fact.index()].range);
        bindings.declarations.push(format!("{variable} - {ty}"));
        bindings.conditions.push(form(name, arguments.iter().chain([&variable])));
        bindings.reads.push((instance, variable.clone()));
        scope.quantified.extend(is_quantified.then(|| variable.clone()));
        variable
    }

    pub(super) fn condition(&mut self, condition: &Condition, scope: &mut Scope) -> String {
        let mut local = Bindings::default();
        let mut each =
            |parts: &[Condition]| parts.iter().map(|part| self.condition(part, scope)).collect::<Vec<_>>();
        let text = match condition {
            Condition::And(parts) => and(&each(parts)),
            Condition::Or(parts) => form("or", &each(parts)),
            Condition::Not(inner) => form("not", [&self.condition(inner, scope)]),
            Condition::Exists(ids, body) | Condition::Forall(ids, body) if ids.is_empty() => {
                self.condition(body, scope)
            }
            Condition::Exists(ids, body) | Condition::Forall(ids, body) => {
                let word = if matches!(condition, Condition::Exists(..)) { "exists" } else { "forall" };
                let declarations = self.declare(scope, ids.iter().copied()).join(" ");
                format!("({word} ({declarations}) {})", self.condition(body, scope))
            }
            Condition::Fact(atom) => self.atom(atom, None, scope, &mut local),
            Condition::Hook(call) => match self.domain.hooks[call.hook.index()].returns {
                Returns::Bool(Some(true)) => self.condition(&self.are_objects(&call.arguments), scope),
                Returns::Bool(Some(false)) => "(or)".into(),
                _ => self.lacks_default(call),
            },
            Condition::Same(Term::Fact(atom), other, _) | Condition::Same(other, Term::Fact(atom), _) => {
                let value = self.term(other, scope, &mut local);
                self.atom(atom, Some(&value), scope, &mut local)
            }
            Condition::Same(a, b, _) => form("=", &[a, b].map(|term| self.term(term, scope, &mut local))),
            Condition::Compare(comparison, a, b, span) => {
                self.comparison(*comparison, [a, b], *span, scope, &mut local)
            }
        };
        if local.declarations.is_empty() {
            return text;
        }
        local.conditions.push(text);
        format!("(exists ({}) {})", local.declarations.join(" "), and(&local.conditions))
    }

    pub(super) fn lacks_default<T: Default>(&mut self, call: &Call) -> T {
        let name = &self.domain.hooks[call.hook.index()].name;
        self.refuse(
            name.span,
            &format!("the hook `{name}`, which has no default"),
            "give it one with `= value`",
        );
        T::default()
    }
}

pub(super) fn may_be_none(domain: &Domain, term: &Term) -> bool {
    matches!(term, Term::Fact(atom) if matches!(domain.facts[atom.fact.index()].range, Range::Object { optional: true, .. }))
}
