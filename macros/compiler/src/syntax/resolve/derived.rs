//! `derived`. All are declared before any body is read, so that they can use each other in any order.

use super::Resolver;
use super::formulas::{Typed, Wanted, constant};
use super::names::Callable;
use super::order::in_order_of_use;
use crate::derivations;
use crate::model::{Derivation, Fact, FactId, Formula, Number, Range, Returns};
use crate::syntax::tree::{self, Form};
use std::collections::BTreeMap;

const ANY_NUMBER: Range = Range::Integer { min: i32::MIN, max: i32::MAX };

impl Resolver<'_> {
    pub(super) fn derived_facts(&mut self, definitions: &[tree::Derived]) {
        let by_name: BTreeMap<_, _> =
            definitions.iter().map(|definition| (&*definition.name.text, definition)).collect();
        let mut declared = Vec::new();
        for definition in definitions {
            let variables = self.parameters(&definition.parameters, false);
            let (id, is_number) =
                (FactId::new(self.domain.facts.len()), self.is_number(definition, &by_name));
            if self.declare_callable("fact", &definition.name, Callable::Fact(id)) {
                let types = variables.iter().map(|variable| variable.ty).collect();
                let body = if is_number {
                    Formula::Number(Number::Integer(1))
                } else {
                    Formula::Condition(constant(true))
                };
                self.domain.facts.push(Fact {
                    derived: Some(Derivation { variables, body, cycle: None, readable: true }),
                    ..Fact::new(
                        definition.name.clone(),
                        types,
                        if is_number { ANY_NUMBER } else { Range::Bool },
                    )
                });
                declared.push((id, definition));
            }
        }
        // The range of a number follows from those that it reads.
        let places = declared.iter().map(|(_, definition)| &*definition.name.text).zip(0..).collect();
        let bodies: Vec<_> = declared.iter().map(|(_, definition)| &definition.body).collect();
        for (id, definition) in in_order_of_use(&places, &bodies).into_iter().map(|place| declared[place]) {
            self.define(id, definition);
            self.bound_derived_number(id);
        }
        self.report.diagnostics.extend(derivations::stratify(&mut self.domain, self.nesting));
    }

    /// Judges by the outermost form of its body, and follows a body that is just another name.
    fn is_number<'t>(
        &self,
        mut definition: &'t tree::Derived,
        by_name: &BTreeMap<&str, &'t tree::Derived>,
    ) -> bool {
        for _ in 0..by_name.len().min(4 * self.nesting) {
            let name = match &definition.body.form {
                Form::Path(path) => &*path.name.text,
                Form::Not(_)
                | Form::Compare(..)
                | Form::And(_)
                | Form::Or(_)
                | Form::Any(..)
                | Form::All(..) => return false,
                _ => return true,
            };
            match self.names.callables.get(name) {
                Some(Callable::Fact(id)) => return self.domain.facts[id.index()].range != Range::Bool,
                Some(Callable::Hook(id)) => {
                    return !matches!(self.domain.hooks[id.index()].returns, Returns::Bool(_));
                }
                None if let Some(other) = by_name.get(name) => definition = other,
                None => return !["true", "false"].contains(&name),
            }
        }
        false
    }

    fn define(&mut self, id: FactId, definition: &tree::Derived) {
        let Some(derivation) = self.domain.derivation(id) else { return };
        self.variables = derivation.variables.clone();
        self.scope = (0..self.variables.len()).map(crate::model::VariableId::new).collect();
        let is_number = self.domain.facts[id.index()].range != Range::Bool;
        let body = self.typed(&definition.body, Wanted::NoObject).and_then(|typed| match typed {
            Typed::Condition(condition) if !is_number => Some(Formula::Condition(condition)),
            Typed::Number(number) if is_number => Some(Formula::Number(number)),
            found => {
                let help = "name a condition instead, such as `location == Hall`";
                self.mismatch(definition.body.span, "a condition or a number", &found, help)
            }
        });
        self.scope.clear();
        let variables = std::mem::take(&mut self.variables);
        match (body, &mut self.domain.facts[id.index()].derived) {
            (Some(body), Some(derivation)) => (derivation.variables, derivation.body) = (variables, body),
            _ => _ = self.names.ambiguous.insert(definition.name.text.clone()),
        }
    }
}
