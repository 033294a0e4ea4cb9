//! Grounding a running level again, with objects added or removed.

use super::{Draft, LevelBuilder};
use crate::typed::show::write_call;
use crate::typed::{Domain, Error, ErrorKind, Instance, Level, State, Value};
use alloc::{format, vec, vec::Vec};
use bitplan_tables::model::{self, FactId, Mentions, ObjectId, Range};
use core::fmt;

impl<D: Domain> State<D> {
    /// A builder for a level that has the same objects, with the same ids, and starts in this state.
    /// It needs the feature `load`.
    pub fn to_builder(&self) -> LevelBuilder<D> {
        let tables = self.level.tables();
        let domain = tables.domain();
        let level = tables.level(&domain, &self.words);
        LevelBuilder::from_model(domain, level)
    }

    /// This state in a level that was built from its own by [`to_builder`](Self::to_builder).
    /// It needs the feature `load`.
    ///
    /// Each fact that has bits here keeps its value. The other facts, and those that hold a removed object,
    /// are as `level` starts.
    ///
    /// # Errors
    ///
    /// A fact has no bits in `level`, and another value there. That happens to a `var` that no verb can
    /// change from the state in which `level` starts.
    pub fn carry_over(&self, level: &Level<D>) -> Result<Self, Error> {
        let mut state = level.initial_state();
        let is_present = |id: u32| level.name_of(crate::Id(id)).is_some();
        for (fact, value) in self.facts() {
            let holds_removed = matches!(value, Value::Object(Some(held)) if !is_present(held.0));
            if !holds_removed && fact.with_parts(|_, arguments| arguments.iter().all(|id| is_present(id.0))) {
                state.set_value(fact, value)?;
            }
        }
        Ok(state)
    }
}

impl Draft {
    pub(super) fn remove(&mut self, id: ObjectId) -> Result<(), Error> {
        let Some(name) = self.name_of(id.0).filter(|_| self.type_of(id).is_some()) else {
            let message = format!("cannot remove the object #{}: the level does not have it", id.0);
            return Err(Error::new(ErrorKind::UnknownObject, message));
        };
        let Some(index) = id.index().checked_sub(self.domain.objects.len()) else {
            let message =
                format!("cannot remove `{name}`, which the domain lists; let levels add it instead");
            return Err(Error::new(ErrorKind::NotRemovable, message));
        };
        self.write_out_unset_values(id);
        let object = &mut self.level.objects[index];
        object.ty = None;
        self.by_name.remove(&object.name.text);
        self.level.goal.take_if(|goal| {
            let mut mentions = Mentions::of(&goal.want);
            goal.script.iter().for_each(|script| script.mention(&mut mentions));
            mentions.objects.contains(&id)
        });
        Ok(())
    }

    /// An unset fact holds its type's first object, and must not slip to the next when that one is removed.
    fn write_out_unset_values(&mut self, removed: ObjectId) {
        let members = self.level.members(&self.domain);
        for (index, fact) in self.domain.facts.iter().enumerate() {
            let Range::Object { ty, optional: false } = fact.range else { continue };
            if members[ty.index()].first() != Some(&removed) {
                continue;
            }
            let lists = fact.parameters.iter().fold(vec![Vec::new()], |lists, ty| {
                let longer =
                    |list: Vec<_>| members[ty.index()].iter().map(move |id| [&list[..], &[*id]].concat());
                lists.into_iter().flat_map(longer).collect()
            });
            for arguments in lists {
                self.values
                    .entry((FactId::new(index), arguments))
                    .or_insert(model::Value::Object(Some(removed)));
            }
        }
    }

    /// The value of a fact whose object was removed.
    pub(super) fn without(
        &self,
        fact: FactId,
        arguments: &[ObjectId],
        held: ObjectId,
    ) -> Result<model::Value, Error> {
        let fact = &self.domain.facts[fact.index()];
        if matches!(fact.range, Range::Object { optional: true, .. }) {
            return Ok(model::Value::Object(None));
        }
        let fact = fmt::from_fn(|f| write_call(f, &fact.name.text, arguments, &|id| self.name_of(id)));
        let held = self.name_of(held.0).unwrap_or_default();
        let message = format!("`{fact}` holds `{held}`, which was removed; set it to another object");
        Err(Error::new(ErrorKind::MissingObject, message))
    }
}
