//! Effects.

use super::Resolver;
use super::formulas::{as_constant, constant, negate};
use crate::model::{Atom, Condition, Effect, Number, Range, Span, Update};
use crate::syntax::tree::{self, Change, Expression, Target};
use std::slice;

impl Resolver<'_> {
    pub(super) fn effects(&mut self, effects: &[tree::Effect]) -> Vec<Effect> {
        let mut resolved = Vec::new();
        for effect in effects {
            let parts = self.effect(&effect.change);
            self.providers_are_known &= parts.is_some();
            resolved.extend(parts.into_iter().flatten());
        }
        resolved
    }

    fn effect(&mut self, change: &Change) -> Option<Vec<Effect>> {
        match change {
            Change::Set(target, value) => Some(vec![Effect::Set(self.flag(target)?, *value)]),
            Change::Update(target, update, value) => self.update(target, *update, value),
            Change::If { condition, then, otherwise } => {
                let condition = self.condition(condition).unwrap_or(constant(true));
                Some(branches(condition, self.effects(then), self.effects(otherwise)))
            }
            Change::For(parameter, body) => Some(self.bind(slice::from_ref(parameter), |resolver, ids| {
                vec![Effect::For(ids, resolver.effects(body))]
            })),
        }
    }

    pub(super) fn target(&mut self, target: &Target) -> Option<(Atom, Range)> {
        let Some(fact) = self.fact_named(&target.name) else { return self.check_alone(&target.arguments) };
        if self.domain.derivation(fact).is_some() {
            let message = format!("`{}` is `derived`, so nothing can set it", target.name);
            return self.fail(
                target.span,
                message,
                "set the facts that it is defined by, or declare it with `var`",
            );
        }
        Some((self.atom(fact, &target.arguments, target.span)?, self.domain.facts[fact.index()].range))
    }

    /// The target of `f` or `!f`.
    pub(super) fn flag(&mut self, target: &Target) -> Option<Atom> {
        let (atom, range) = self.target(target)?;
        let (holds, example) = match range {
            Range::Bool => return Some(atom),
            Range::Integer { min, .. } => ("a number", min.to_string()),
            Range::Object { optional: true, .. } => ("an object", "None".into()),
            Range::Object { .. } => ("an object", "..".into()),
        };
        let message = format!("`{}` holds {holds}, not true or false", target.name);
        self.fail(target.span, message, format!("give it a value with `= {example}`"))
    }

    fn update(&mut self, target: &Target, update: Update, value: &Expression) -> Option<Vec<Effect>> {
        let Some((atom, range)) = self.target(target) else {
            return self.check_alone(slice::from_ref(value));
        };
        let effect = match (range, update) {
            (Range::Integer { .. }, _) => {
                let number = self.number(value)?;
                if let (Update::Assign, Number::Integer(constant)) = (update, &number) {
                    self.within_range(&atom, *constant, value.span)?;
                }
                Effect::Update(atom, update, number)
            }
            (Range::Object { ty, optional }, Update::Assign) => {
                Effect::Assign(atom, self.term(value, ty, optional)?)
            }
            (Range::Bool, Update::Assign) => {
                let condition = self.condition(value)?;
                let set = |value| vec![Effect::Set(atom.clone(), value)];
                return Some(
                    as_constant(&condition).map_or_else(|| branches(condition, set(true), set(false)), set),
                );
            }
            _ => {
                let message = format!("`{}` is not a number, so `+=` and `-=` cannot change it", target.name);
                return self.fail(
                    target.span,
                    message,
                    "use `=`, or declare it with a range such as `: 0..=9`",
                );
            }
        };
        Some(vec![effect])
    }

    pub(super) fn within_range(&mut self, atom: &Atom, value: i64, span: Span) -> Option<i32> {
        let fact = &self.domain.facts[atom.fact.index()];
        let Range::Integer { min, max } = fact.range else { return None };
        let message = format!("{value} is outside the range of `{}`, which is {min}..={max}", fact.name);
        let value = i32::try_from(value).ok().filter(|value| (min..=max).contains(value));
        value.or_else(|| self.fail(span, message, "use a value within the range, or widen the range"))
    }
}

fn branches(condition: Condition, then: Vec<Effect>, otherwise: Vec<Effect>) -> Vec<Effect> {
    let otherwise = (!otherwise.is_empty()).then(|| Effect::If(negate(condition.clone()), otherwise));
    [Effect::If(condition, then)].into_iter().chain(otherwise).collect()
}
