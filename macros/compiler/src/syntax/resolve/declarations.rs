//! Facts and hooks.

use super::Resolver;
use super::names::Callable;
use crate::model::{Condition, Fact, FactId, Hook, HookId, Name, Number, Range, Returns, TypeId};
use crate::report::Diagnostic;
use crate::syntax::join;
use crate::syntax::tree::{self, Expression, Mutability};
use std::collections::BTreeSet;

impl Resolver<'_> {
    pub(super) fn facts(&mut self, facts: &[tree::Fact]) {
        let variables: BTreeSet<&str> = facts
            .iter()
            .filter(|fact| fact.mutability == Mutability::Var)
            .map(|fact| fact.name.text.as_str())
            .collect();
        let (openings, declarations): (Vec<_>, Vec<_>) = facts
            .iter()
            .partition(|fact| fact.mutability == Mutability::Sensed && variables.contains(&*fact.name.text));
        declarations.into_iter().for_each(|fact| self.fact(fact));
        openings.into_iter().for_each(|fact| _ = self.open_to_sensing(fact));
    }

    fn parameter_types(&mut self, fact: &tree::Fact) -> Vec<TypeId> {
        fact.parameters.iter().map(|parameter| self.parameter_type(&parameter.ty, false)).collect()
    }

    fn fact(&mut self, fact: &tree::Fact) {
        let parameters = self.parameter_types(fact);
        let range = fact.range.as_ref().map_or(Some(Range::Bool), |range| self.range(range));
        if range.is_none() {
            self.names.ambiguous.insert(fact.name.text.clone());
        }
        if self.declare_callable("fact", &fact.name, Callable::Fact(FactId::new(self.domain.facts.len()))) {
            self.domain.facts.push(Fact {
                fixed: fact.mutability == Mutability::Fixed,
                shared: matches!(fact.mutability, Mutability::Shared | Mutability::Clock),
                sensed: matches!(
                    fact.mutability,
                    Mutability::Sensed | Mutability::Shared | Mutability::Clock
                )
                .then(|| parameters.clone())
                .into_iter()
                .collect(),
                ..Fact::new(fact.name.clone(), parameters, range.unwrap_or(Range::Integer { min: 0, max: 1 }))
            });
            if range.is_some() {
                self.mark_claims(FactId::new(self.domain.facts.len() - 1), fact.claims);
            }
            if range.is_some() && fact.mutability == Mutability::Clock {
                self.mark_clock(fact);
            }
        }
    }

    pub(super) fn declare_callable(&mut self, kind: &str, name: &Name, callable: Callable) -> bool {
        let is_new = (self.names.constants.get(&name.text).is_none()
            || self.names.constants.declare("name", name, 0, self.report))
            && self.names.callables.declare(kind, name, callable, self.report);
        if !is_new {
            self.names.ambiguous.insert(name.text.clone());
        }
        is_new
    }

    /// A `sensed` line for some instances of a `var`.
    fn open_to_sensing(&mut self, line: &tree::Fact) -> Option<()> {
        let types = self.parameter_types(line);
        let range = line.range.as_ref().and_then(|range| self.range(range));
        let id = self.fact_named(&line.name)?;
        let fact = &self.domain.facts[id.index()];
        let wider = types.iter().zip(&fact.parameters).position(|(&narrow, &wide)| !self.fits(narrow, wide));
        let (span, fault) = match wider {
            _ if types.len() != fact.parameters.len() => {
                (line.name.span, "the numbers of parameters differ".into())
            }
            Some(index) => {
                let (written, declared) =
                    (self.type_name(types[index]), self.type_name(fact.parameters[index]));
                (line.parameters[index].ty.span(), format!("`{written}` is not a subtype of `{declared}`"))
            }
            None if range.is_some_and(|range| range != fact.range) => {
                (line.name.span, "the values differ".into())
            }
            None => {
                self.domain.facts[id.index()].sensed.push(types);
                self.mark_claims(id, line.claims);
                return Some(());
            }
        };
        let message = format!("this `sensed` line does not match `var {}`: {fault}", fact.name);
        let help = "repeat the `var` with the same or narrower types, or give this fact another name";
        self.report
            .push(Diagnostic::error(span, message, help).also(fact.name.span, "the `var` is declared here"));
        None
    }

    pub(super) fn range(&mut self, range: &tree::Range) -> Option<Range> {
        let (low, high, inclusive) = match range {
            tree::Range::Named(name) if name.text == "bool" => return Some(Range::Bool),
            tree::Range::Named(name) | tree::Range::Optional(name) => {
                let ty = self.ty(name);
                self.names.types.get(&name.text)?;
                return Some(Range::Object { ty, optional: matches!(range, tree::Range::Optional(_)) });
            }
            tree::Range::Integer { bounds, inclusive } => (&bounds[0], &bounds[1], *inclusive),
        };
        let span = join(low.span, high.span);
        let (min, max) = (self.integer_constant(low), self.integer_constant(high));
        match (i32::try_from(min?), i32::try_from(max?.saturating_sub(i64::from(!inclusive)))) {
            (Ok(min), Ok(max)) if min <= max => Some(Range::Integer { min, max }),
            (Ok(_), Ok(_)) => {
                self.fail(span, "this range is empty", "write the least value first, as in `0..=9`")
            }
            _ => self.fail(span, "this range does not fit `i32`", "narrow it, or count in larger units"),
        }
    }

    pub(super) fn integer_constant(&mut self, expression: &Expression) -> Option<i64> {
        match self.number(expression)? {
            Number::Integer(value) => Some(value),
            _ => self.not_constant(expression),
        }
    }

    pub(super) fn bool_constant(&mut self, expression: &Expression) -> Option<bool> {
        let condition: Condition = self.condition(expression)?;
        super::formulas::as_constant(&condition).or_else(|| self.not_constant(expression))
    }

    pub(super) fn not_constant<T>(&mut self, expression: &Expression) -> Option<T> {
        self.fail(
            expression.span,
            "this must be a constant",
            "write the value itself or a `const`, without facts or hooks",
        )
    }

    pub(super) fn hook(&mut self, hook: &tree::Hook) {
        let parameters = self.parameters(&hook.parameters, true);
        let default = hook.default.as_ref();
        let returns = match hook.returns.text.as_str() {
            "bool" => Returns::Bool(default.and_then(|value| self.bool_constant(value))),
            "Cost" => Returns::Cost(default.and_then(|value| match self.cost(value)? {
                Number::Integer(cost) => cost.try_into().ok(),
                _ => self.not_constant(value),
            })),
            "Utility" => Returns::Utility(default.and_then(|value| match self.utility(value)? {
                Number::Integer(utility) => Some(utility as f32),
                Number::Real(utility) => Some(utility),
                _ => self.not_constant(value),
            })),
            other => {
                let help =
                    "return `bool` for a condition, `Cost` for a whole number, or `Utility` for a fraction";
                self.fail::<()>(hook.returns.span, format!("a hook cannot return `{other}`"), help);
                self.names.ambiguous.insert(hook.name.text.clone());
                if other.starts_with(['f', 'U']) { Returns::Utility(None) } else { Returns::Cost(None) }
            }
        };
        if self.declare_callable("name", &hook.name, Callable::Hook(HookId::new(self.domain.hooks.len()))) {
            self.domain.hooks.push(Hook { name: hook.name.clone(), parameters, returns, is_bound: false });
        }
    }
}
