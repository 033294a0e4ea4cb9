//! `:derived`. The rules for one predicate are its alternatives.

use super::forms::Form;
use super::reader::Reader;
use crate::derivations;
use crate::model::{Condition, Derivation, FactId, Formula, Name, Range, Term, Variable, VariableId};

impl<'a> Reader<'a> {
    /// Marks each head as derived, so that no effect can name it.
    pub fn declare_derived(&mut self, rules: impl Iterator<Item = Form<'a>>) {
        for head in rules.filter_map(|rule| rule.items().nth(1)) {
            if head.head().is_none_or(|name| self.predicates.get(name).is_none()) {
                self.declare_fact(head, Range::Bool);
            }
            let Some(index) = head.head().and_then(|name| self.predicates.get(name)) else { continue };
            let fact = &mut self.domain.to_mut().facts[index];
            let parameter = |(ty, number): (&_, usize)| Variable {
                name: Name::new(format!("x{number}"), fact.name.span),
                ty: *ty,
            };
            let variables = fact.parameters.iter().zip(1..).map(parameter).collect();
            let body = Formula::Condition(Condition::Or(Vec::new()));
            fact.derived = Some(Derivation { variables, body, cycle: None, readable: true });
        }
    }

    /// It follows the actions, whose effects tell which facts are fixed.
    pub fn define_derived(&mut self, rules: impl Iterator<Item = Form<'a>>) {
        rules.for_each(|rule| _ = self.rule(rule));
        let errors = derivations::stratify(self.domain.to_mut(), self.limits.nesting);
        errors.into_iter().for_each(|error| self.faults.push(error));
    }

    fn rule(&mut self, rule: Form<'a>) -> Option<()> {
        let [head, body] = self.operands(rule, "(:derived (predicate ?x - type) CONDITION)")?;
        self.predicates.get(head.head()?)?;
        let (fact, parameters) = self.predicate(head)?;
        self.scope.clear();
        self.variables = self.domain.derivation(fact)?.variables.clone();
        let groups = self.variable_groups(parameters)?;
        self.check_count(head.span(), fact, groups.iter().map(|group| group.names.len()).sum(), 0)?;
        let mut parts = Vec::new();
        for (name, written) in
            groups.iter().flat_map(|group| group.names.iter().map(|name| (*name, group.ty)))
        {
            let (id, ty) = (VariableId::new(self.scope.len()), self.variable_type(written));
            if let Some((_, first)) = self.scope.iter().find(|(word, _)| *word == name.text()) {
                parts.push(Condition::Same(Term::Variable(*first), Term::Variable(id), name.span()));
            }
            if !self.fits(self.variables[id.index()].ty, ty) {
                parts.push(self.has_type(Term::Variable(id), ty, name));
            }
            self.scope.push((name.text(), id));
        }
        parts.push(self.condition(body)?);
        self.scope.clear();
        let derivation = self.domain.to_mut().facts[fact.index()].derived.as_mut()?;
        derivation.variables = std::mem::take(&mut self.variables);
        if let Formula::Condition(Condition::Or(alternatives)) = &mut derivation.body {
            alternatives.push(Condition::And(parts));
        }
        Some(())
    }

    /// Refuses a derived fact where an effect or `:init` names it.
    pub fn check_settable(&mut self, form: Form<'a>, fact: FactId) -> Option<()> {
        if self.domain.derivation(fact).is_none() {
            return Some(());
        }
        let message = format!("{} is derived, so nothing can set it", form.quoted());
        self.faults.fail(form.span(), message, "set the facts that it is defined by")
    }
}
