//! A plain interpreter of the ungrounded model, written to be obviously right rather than fast.
//!
//! It shares no code with the grounder or the search, so it can judge them. It also explains, in the
//! user's own names, why an action is not applicable.

mod apply;
mod claims;
mod derive;
mod evaluate;
mod explain;
mod hooks;
mod methods;
mod print;
mod recognize;
mod time;

pub use apply::{Refusal, Step};
pub use claims::Claimed;
pub use explain::FalseCondition;
pub use hooks::{Defaults, Hooks};
pub use methods::{Bound, OverBudget};
pub use recognize::Recognition;

use crate::model::{
    Atom, Domain, FactId, Goal, Level, ObjectId, Pool, Span, Term, TypeId, Value, Variable, Verb,
};
use alloc::{collections::BTreeMap, vec::Vec};
use evaluate::Scope;

/// A fact with objects for arguments.
pub type Instance = (FactId, Vec<ObjectId>);

/// The value of every instance. Two worlds are equal exactly when all their values are.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct World {
    /// Leaves out what holds its unset value, except in a partial fact, where being listed matters.
    values: BTreeMap<Instance, Value>,
}

/// Runs one level of a domain.
#[derive(Clone, Debug)]
pub struct Replay<'a> {
    domain: &'a Domain,
    level: &'a Level,
    members: Vec<Vec<ObjectId>>,
}

impl<'a> Replay<'a> {
    /// An interpreter for `level`.
    pub fn new(domain: &'a Domain, level: &'a Level) -> Self {
        Self { domain, level, members: level.members(domain) }
    }

    /// The level's starting world.
    pub fn start(&self) -> World {
        let mut world = World::default();
        for entry in self.domain.init.iter().chain(&self.level.init) {
            self.set(&mut world, (entry.fact, entry.arguments.clone()), entry.value);
        }
        world
    }

    /// What an instance holds.
    pub fn get(&self, world: &World, instance: &Instance) -> Value {
        world.values.get(instance).copied().unwrap_or_else(|| self.unset(instance.0))
    }

    /// What a derived instance comes to, with a condition as 0 or 1.
    pub fn derive(&self, world: &World, (fact, arguments): &Instance, hooks: &mut dyn Hooks) -> i64 {
        let arguments = arguments.iter().copied().map(Term::Object).collect();
        self.scope(world, &[], &[], hooks).value(&Atom { fact: *fact, arguments, span: Span::default() })
    }

    /// The domain.
    pub fn domain(&self) -> &'a Domain {
        self.domain
    }

    /// Changes what an instance holds. The value is not checked.
    pub fn set(&self, world: &mut World, instance: Instance, value: Value) {
        if value == self.unset(instance.0) && !self.domain.facts[instance.0.index()].partial {
            world.values.remove(&instance);
        } else {
            world.values.insert(instance, value);
        }
    }

    /// The objects of a type and its subtypes.
    pub fn members(&self, ty: TypeId) -> &[ObjectId] {
        &self.members[ty.index()]
    }

    /// Every list of objects that has these types, in ascending order.
    pub fn argument_lists(
        &self,
        types: impl IntoIterator<Item = TypeId>,
    ) -> impl Iterator<Item = Vec<ObjectId>> {
        let choices: Vec<_> = types.into_iter().map(|ty| self.members(ty)).collect();
        let first = choices.iter().all(|objects| !objects.is_empty()).then(|| alloc::vec![0; choices.len()]);
        let sizes: Vec<_> = choices.iter().map(|objects| objects.len()).collect();
        let counters = core::iter::successors(first, move |digits| {
            let place = (0..digits.len()).rfind(|place| digits[*place] + 1 < sizes[*place])?;
            let mut next = digits.clone();
            next[place] += 1;
            next[place + 1..].fill(0);
            Some(next)
        });
        counters
            .map(move |digits| digits.iter().zip(&choices).map(|(digit, objects)| objects[*digit]).collect())
    }

    /// Whether the goal is met.
    pub fn holds(&self, world: &World, goal: &Goal, arguments: &[ObjectId], hooks: &mut dyn Hooks) -> bool {
        self.scope(world, &goal.variables, arguments, hooks).holds(&goal.want)
    }

    /// Whether a goal can begin or go on, as far as its `while:` says.
    pub fn may_last(
        &self,
        world: &World,
        goal: &Goal,
        arguments: &[ObjectId],
        hooks: &mut dyn Hooks,
    ) -> bool {
        goal.invariant
            .iter()
            .all(|invariant| self.scope(world, &goal.variables, arguments, hooks).holds(invariant))
    }

    /// False only for a slot of a pool that is empty in `world`.
    pub fn exists(&self, world: &World, object: ObjectId) -> bool {
        let is_filled = |pool: &Pool| self.get(world, &(pool.fact, alloc::vec![object])) == Value::Bool(true);
        self.domain.pool_of(object).is_none_or(is_filled)
    }

    /// An action's utility, whether or not it is applicable.
    pub fn utility(&self, world: &World, verb: &Verb, arguments: &[ObjectId], hooks: &mut dyn Hooks) -> f32 {
        self.scope(world, &verb.variables, arguments, hooks).utility(verb.utility.as_ref())
    }

    fn unset(&self, fact: FactId) -> Value {
        self.domain.facts[fact.index()].range.unset(|ty| self.members(ty).first().copied())
    }

    fn has_type(&self, object: ObjectId, ty: TypeId) -> bool {
        self.members(ty).binary_search(&object).is_ok()
    }

    fn scope<'s>(
        &'s self,
        world: &'s World,
        variables: &'s [Variable],
        arguments: &[ObjectId],
        hooks: &'s mut dyn Hooks,
    ) -> Scope<'s> {
        let bound = (0..variables.len()).map(|index| arguments.get(index).copied()).collect();
        Scope { replay: self, world, variables, bound, hooks, derived: Default::default() }
    }
}
