//! Taking one action.

use super::{Hooks, Instance, Replay, Scope, World};
use crate::model::{Atom, Effect, Number, ObjectId, Range, Span, Update, Value, Verb};
use alloc::collections::BTreeMap;

/// What an applicable action leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The world after it.
    pub world: World,
    /// What it cost.
    pub cost: u32,
}

/// Why an action is not applicable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The argument at this place is missing, is one too many, or has the wrong type.
    Argument(usize),
    /// The precondition is false.
    Precondition,
    /// The utility is minus infinity or NaN.
    RuledOut,
    /// The part of the cost, or the target of the effect, that is written here has `None` for an argument.
    NoObject(Span),
    /// The cost reads an instance of a partial fact that has no value.
    NoCost(Instance),
    /// The effects disagree about this instance.
    Conflict(Instance),
    /// The effects take this instance out of its range.
    OutOfRange(Instance),
    /// With its wait, the plan would last a whole turn of the clock.
    TooLong,
}

/// What the effects that fire do to one instance.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Bool(bool),
    Object(Option<ObjectId>),
    Integer(i64),
    Add(i64),
}

impl Change {
    fn merge(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => Some(Self::Bool(a || b)),
            (Self::Add(a), Self::Add(b)) => Some(Self::Add(a.saturating_add(b))),
            _ => (self == other).then_some(self),
        }
    }
}

type Changes = BTreeMap<Instance, Change>;

impl Replay<'_> {
    /// Takes an action in `world`.
    ///
    /// # Errors
    ///
    /// Says why the action is not applicable.
    pub fn apply(
        &self,
        world: &World,
        verb: &Verb,
        arguments: &[ObjectId],
        hooks: &mut dyn Hooks,
    ) -> Result<Step, Refusal> {
        self.check_arguments(verb, arguments)?;
        let mut scope = self.scope(world, &verb.variables, arguments, hooks);
        if !scope.holds(&verb.pre) {
            return Err(Refusal::Precondition);
        }
        let utility = scope.utility(verb.utility.as_ref());
        if utility.is_nan() || utility == f32::NEG_INFINITY {
            return Err(Refusal::RuledOut);
        }
        verb.takes.iter().chain([&verb.cost]).try_for_each(|number| scope.check_cost(number))?;
        let cost =
            if self.level.unit_costs { 1 } else { scope.integer(&verb.cost).clamp(0, u32::MAX.into()) };
        let mut changes = Changes::new();
        scope.fire(&verb.effects, &mut changes)?;
        let mut next = world.clone();
        for (instance, change) in changes {
            match self.changed(world, &instance, change) {
                Some(value) => self.set(&mut next, instance, value),
                None => return Err(Refusal::OutOfRange(instance)),
            }
        }
        Ok(Step { world: next, cost: cost as u32 })
    }

    /// What an action's cost comes to before it is clamped.
    pub fn unclamped_cost(
        &self,
        world: &World,
        verb: &Verb,
        arguments: &[ObjectId],
        hooks: &mut dyn Hooks,
    ) -> i64 {
        self.scope(world, &verb.variables, arguments, hooks).integer(&verb.cost)
    }

    fn check_arguments(&self, verb: &Verb, arguments: &[ObjectId]) -> Result<(), Refusal> {
        let fits = |place: usize| {
            let pair = arguments.get(place).zip(verb.variables[..verb.arity].get(place));
            pair.is_some_and(|(object, parameter)| self.has_type(*object, parameter.ty))
        };
        (0..verb.arity.max(arguments.len()))
            .find(|place| !fits(*place))
            .map(Refusal::Argument)
            .map_or(Ok(()), Err)
    }

    /// The instance's new value, if that is in its range.
    fn changed(&self, world: &World, instance: &Instance, change: Change) -> Option<Value> {
        match (self.domain.facts[instance.0.index()].range, change) {
            (Range::Bool, Change::Bool(value)) => Some(Value::Bool(value)),
            (Range::Object { ty, optional }, Change::Object(object)) => {
                object.map_or(optional, |object| self.has_type(object, ty)).then_some(Value::Object(object))
            }
            (Range::Integer { min, max }, Change::Integer(value)) => {
                i32::try_from(value).ok().filter(|value| (min..=max).contains(value)).map(Value::Integer)
            }
            (_, Change::Add(amount)) => {
                let Value::Integer(old) = self.get(world, instance) else { return None };
                self.changed(world, instance, Change::Integer(amount.saturating_add(old.into())))
            }
            _ => None,
        }
    }
}

impl Scope<'_> {
    fn check_cost(&self, cost: &Number) -> Result<(), Refusal> {
        match cost {
            Number::Integer(_) | Number::Real(_) | Number::Of(_) | Number::If(..) | Number::Sum(..) => Ok(()),
            Number::Fact(atom) => {
                let instance = self.instance(atom).ok_or(Refusal::NoObject(atom.span))?;
                let partial = self.replay.domain.facts[atom.fact.index()].partial;
                if partial && !self.world.values.contains_key(&instance) {
                    Err(Refusal::NoCost(instance))
                } else {
                    Ok(())
                }
            }
            Number::Hook(call) => self.call_arguments(call).map(drop).ok_or(Refusal::NoObject(call.span)),
            Number::Binary(_, a, b) => self.check_cost(a).and(self.check_cost(b)),
        }
    }

    fn fire(&mut self, effects: &[Effect], changes: &mut Changes) -> Result<(), Refusal> {
        effects.iter().try_for_each(|effect| match effect {
            Effect::Set(atom, value) => self.record(atom, Change::Bool(*value), changes),
            Effect::Assign(atom, term) => self.record(atom, Change::Object(self.term(term)), changes),
            Effect::Update(atom, update, number) => {
                let amount = self.integer(number);
                let change = match update {
                    Update::Assign => Change::Integer(amount),
                    Update::Increase => Change::Add(amount),
                    Update::Decrease => Change::Add(amount.saturating_neg()),
                };
                self.record(atom, change, changes)
            }
            Effect::If(condition, body) if self.holds(condition) => self.fire(body, changes),
            Effect::If(..) => Ok(()),
            Effect::For(variables, body) => {
                let mut result = Ok(());
                self.any_binding(variables, |scope| {
                    result = scope.fire(body, changes);
                    result.is_err()
                });
                result
            }
        })
    }

    fn record(&self, target: &Atom, change: Change, changes: &mut Changes) -> Result<(), Refusal> {
        let instance = self.instance(target).ok_or(Refusal::NoObject(target.span))?;
        match changes.get(&instance).map_or(Some(change), |earlier| earlier.merge(change)) {
            Some(merged) => changes.insert(instance, merged),
            None => return Err(Refusal::Conflict(instance)),
        };
        Ok(())
    }
}
