//! Reading derived facts, which have no bits.

use super::{AnsweredBy, Domain, Error, ErrorKind, FactValue, Instance, Key, KeyValue, State, Value};
use crate::engine::{Engine, Game};
use alloc::format;
use bitplan_tables::Items;
use bitplan_tables::model::{FactId, Range};

impl<D: Domain> State<D> {
    /// As [`get`](Self::get), with the game's answers for the hooks that a derived fact calls.
    /// Only this reads such a fact. Pass `&mut ()` for the hooks' defaults.
    ///
    /// ```
    /// bitplan::domain! {
    ///     mod porter;
    ///     var crates: 0..=9;
    ///     hook weight() -> Cost = 10;
    ///     derived load = crates * weight();
    ///     verb lift { pre: load < 50; effect: crates += 1; }
    ///     init: crates = 3;
    /// }
    /// struct Heavy;
    /// impl porter::Hooks for Heavy {
    ///     fn weight(&mut self) -> bitplan::Cost { 25 }
    /// }
    ///
    /// let state = porter::DEFAULT.initial_state();
    /// assert_eq!(state.get_with(porter::load(), &mut ()), 30);
    /// assert_eq!(state.get_with(porter::load(), &mut Heavy), 75);
    /// ```
    pub fn get_with<V: KeyValue, H: ?Sized>(&self, key: Key<D, V>, hooks: &mut H) -> V::Value
    where
        D: AnsweredBy<H>,
    {
        FactValue::from_value(self.value_with(key.fact(), hooks))
    }

    /// As [`get_with`](Self::get_with), for a fact that is chosen at run time.
    pub fn value_with<H: ?Sized>(&self, fact: D::Fact, hooks: &mut H) -> Value
    where
        D: AnsweredBy<H>,
    {
        self.value_in(fact, &mut self.game(hooks))
    }

    /// What any fact holds.
    #[inline]
    pub(crate) fn value_in(&self, fact: D::Fact, game: &mut dyn Game) -> Value {
        let tables = self.level.tables();
        let node = (is_derived::<D>(fact) && super::raw::is_current(fact, &self.generations)).then(|| {
            fact.with_parts(|id, arguments| Some((FactId(id), tables.derived().node(FactId(id), arguments)?)))
        });
        let Some((fact, node)) = node.flatten() else { return self.stored_value(fact) };
        let value = Engine::new(tables, game, None).integer(node, &self.words);
        match tables.facts().range(fact) {
            Range::Bool => Value::Bool(value != 0),
            _ => Value::Integer(value.clamp(i32::MIN.into(), i32::MAX.into()) as i32),
        }
    }
}

#[inline]
pub(crate) fn is_derived<D: Domain>(fact: D::Fact) -> bool {
    !D::DERIVED.is_empty() && fact.with_parts(|id, _| D::DERIVED[id as usize])
}

/// Refuses to set a derived fact.
#[inline]
pub(super) fn check_settable<D: Domain>(fact: D::Fact) -> Result<(), Error> {
    if !is_derived::<D>(fact) {
        return Ok(());
    }
    let message = format!("cannot set `{}`: it is derived; set the facts that it is defined by", fact.name());
    Err(Error::new(ErrorKind::Derived, message))
}

/// Answers each hook with the number at its index.
pub(super) struct Defaults(pub &'static [u32]);

impl Game for Defaults {
    fn condition(&mut self, hook: u32, _: Items<'_>) -> bool {
        self.0[hook as usize] != 0
    }

    fn cost(&mut self, hook: u32, _: Items<'_>) -> u32 {
        self.0[hook as usize]
    }

    fn utility(&mut self, hook: u32, _: Items<'_>) -> f32 {
        f32::from_bits(self.0[hook as usize])
    }
}
