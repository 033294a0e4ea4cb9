//! Finds which instances can change and which bindings can ever apply.
//!
//! The game may set any instance that has bits to any value, so an instance has either its starting value
//! or all values. That is the only thing assumed, which is what keeps the pruning promise.

use super::effects::{Change, Write, Writes};
use super::join::Join;
use super::schema::{Pattern, Role, Schema};
use super::world::{Instance, object_of};
use super::{Grounder, ITEM_EFFORT, limit};
use crate::report::Diagnostic;
use alloc::{vec, vec::Vec};
use bitplan_tables::model::{FactId, Range, Update, Value};
use bitplan_tables::{FALSE, Field, Node, TRUE, ZERO};

/// What is left to look at.
#[derive(Default)]
struct Agenda {
    bindings: Vec<u32>,
    /// For each instance, the bindings that took it for a constant.
    watchers: Vec<Vec<u32>>,
    /// For each binding, whether it is in `bindings`.
    queued: Vec<bool>,
}

impl Grounder<'_> {
    /// `schemas` are those of the verbs and all others.
    pub(super) async fn explore<'s>(
        &mut self,
        verbs: &'s [Schema<'s>],
        schemas: &[&Schema<'_>],
    ) -> Result<(), Diagnostic> {
        let mut agenda = Agenda::default();
        self.seed(schemas, &mut agenda).await?;
        let mut triggers: Vec<Vec<(usize, &[Pattern])>> = vec![Vec::new(); self.world.domain.facts.len()];
        for (index, schema) in verbs.iter().enumerate() {
            for conjunct in &schema.conjuncts {
                if let Role::Join(fact, patterns) = &conjunct.role {
                    triggers[fact.index()].push((index, patterns));
                }
            }
        }
        let mut joins: Vec<_> =
            verbs.iter().enumerate().map(|(index, schema)| Join::new(index, schema)).collect();
        while self.relations.admit().is_some() {
            self.pace.spend(ITEM_EFFORT).await;
        }
        for join in &mut joins {
            self.join_all(join).await;
            self.check_limit(join.schema, verbs)?;
        }
        let mut writes = Writes::default();
        loop {
            agenda.bindings.extend(agenda.queued.len() as u32..self.bindings.len());
            agenda.queued.resize(self.bindings.len() as usize, true);
            if agenda.bindings.is_empty() {
                self.pace.discard(agenda.watchers).await;
                return Ok(());
            }
            for binding in core::mem::take(&mut agenda.bindings) {
                let schema = &verbs[self.bindings.get(binding)[0] as usize];
                self.try_binding(schema, binding, &mut writes, &mut agenda);
                self.check_limit(schema, verbs)?;
                self.pace.spend(ITEM_EFFORT).await;
                self.rest().await;
            }
            while let Some(tuple) = self.relations.admit() {
                for &(index, patterns) in &triggers[self.relations.tuples.get(tuple)[0] as usize] {
                    self.join_from(&mut joins[index], patterns, tuple).await;
                    self.check_limit(&verbs[index], verbs)?;
                }
                self.rest().await;
            }
        }
    }

    /// Enters the starting state and opens the sensed instances.
    async fn seed(&mut self, schemas: &[&Schema<'_>], agenda: &mut Agenda) -> Result<(), Diagnostic> {
        let facts = &self.world.domain.facts;
        let mut joined = vec![false; facts.len()];
        for conjunct in schemas.iter().flat_map(|schema| &schema.conjuncts) {
            if let Role::Join(fact, _) = conjunct.role
                && let Some(joined) = joined.get_mut(fact.index())
            {
                *joined = true;
            }
        }
        for (index, fact) in facts.iter().enumerate() {
            // An unset object-valued instance still holds something, so a join needs a tuple for each.
            let whole = (joined[index] && matches!(fact.range, Range::Object { .. }))
                .then_some((&fact.parameters, false));
            for (types, sensed) in fact.sensed.iter().map(|types| (types, true)).chain(whole) {
                let bits = if sensed { self.world.bits(fact.range).max(1) } else { 1 };
                let size = self.world.combinations(types).saturating_mul(bits.into());
                if size.saturating_add(self.bits.into()) > self.limit as u64 {
                    return Err(limit::fact_too_large(fact, types, &self.world, self.limit));
                }
                for number in 0..self.world.combinations(types) as usize {
                    if let Some(instance) =
                        self.world.intern_nth(FactId::new(index), types, number, &mut self.key)
                        && sensed
                    {
                        self.open(instance, agenda);
                    }
                    self.rest().await;
                }
            }
        }
        for instance in core::mem::take(&mut self.world.open) {
            self.open(instance, agenda);
            self.rest().await;
        }
        for instance in 0..self.world.keys.len() {
            match self.world.instances[instance as usize].value {
                Value::Bool(true) => self.add_tuple(instance, None),
                value @ Value::Object(_) => self.add_tuple(instance, Some(object_of(value))),
                _ => {}
            }
            self.rest().await;
        }
        Ok(())
    }

    fn add_tuple(&mut self, instance: u32, object: Option<u32>) {
        self.key.clear();
        self.key.extend(self.world.keys.get(instance).iter().copied().chain(object));
        self.relations.tuples.insert(&self.key);
    }

    /// Notes that an instance can take every value. Its place is provisional.
    fn open(&mut self, instance: u32, agenda: &mut Agenda) {
        let range = self.world.range(instance);
        if self.world.instances[instance as usize].place.is_some()
            || self.world.bits(range) == 0
            || self.excess.is_some()
        {
            return;
        }
        let mut place = self.bits;
        self.bits = self.bits.saturating_add(self.world.bits(range));
        self.exceed(self.bits as usize > self.limit, limit::Excess::Facts);
        match range {
            Range::Bool => self.add_tuple(instance, None),
            Range::Object { .. } => {
                for object in self.world.choices(range).collect::<Vec<_>>() {
                    self.add_tuple(instance, Some(object));
                }
            }
            Range::Integer { min, max } => {
                place = self.nodes.fields.len() as u32;
                self.nodes.fields.push(Field { bit: 0, min, max });
            }
        }
        self.world.instances[instance as usize].place = Some(place);
        for binding in agenda.watchers.get_mut(instance as usize).map(core::mem::take).unwrap_or_default() {
            if !core::mem::replace(&mut agenda.queued[binding as usize], true) {
                agenda.bindings.push(binding);
            }
        }
    }

    /// Opens what a binding would change, if it can apply as far as is known.
    fn try_binding(&mut self, schema: &Schema<'_>, binding: u32, writes: &mut Writes, agenda: &mut Agenda) {
        agenda.queued[binding as usize] = false;
        self.scope.enter(schema, &self.bindings.get(binding)[1..]);
        self.assumed.clear();
        writes.clear();
        let mut deferred = schema.conjuncts.iter().filter(|conjunct| matches!(conjunct.role, Role::Deferred));
        if deferred.all(|conjunct| self.condition(&conjunct.condition) != FALSE)
            && self.is_defined(&schema.cost)
        {
            self.effects(&schema.effects, TRUE, writes);
        }
        if !self.assumed.is_empty() {
            agenda.watchers.resize_with(self.world.instances.len(), Vec::new);
            for instance in &self.assumed {
                let watchers = &mut agenda.watchers[*instance as usize];
                if watchers.last() != Some(&binding) {
                    watchers.push(binding);
                }
            }
        }
        for write in &writes.list {
            if self.alters(write) {
                self.open(write.instance, agenda);
            }
        }
    }

    /// Whether a write can move its instance off its starting value.
    fn alters(&self, write: &Write) -> bool {
        let Instance { value, .. } = self.world.instances[write.instance as usize];
        match (write.change, value) {
            (Change::Bool(new), _) => value != Value::Bool(new),
            (Change::Object(new), _) => object_of(value) != new,
            (Change::Number(Update::Assign, new), Value::Integer(old)) => {
                self.nodes.get(new) != Node::Integer(old.into())
            }
            (Change::Number(_, amount), _) => amount != ZERO,
        }
    }
}
