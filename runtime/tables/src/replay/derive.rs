//! The values of derived facts in one world.

use super::{Instance, Scope};
use crate::model::{Atom, Derivation, Formula, Value};
use alloc::{collections::BTreeMap, vec::Vec};
use core::mem;

/// What is known of derived instances, with conditions as 0 or 1.
#[derive(Default)]
pub(super) struct Derived {
    settled: BTreeMap<Instance, i64>,
    /// The cycle whose fixpoint is being sought, and those of its instances that have been asked for.
    cycle: Option<u32>,
    assumed: BTreeMap<Instance, i64>,
}

impl Scope<'_> {
    /// What a true-or-false or integer atom holds, with a condition as 0 or 1.
    pub fn value(&mut self, atom: &Atom) -> i64 {
        let derivation = self.replay.domain.derivation(atom.fact);
        match derivation.and_then(|derivation| Some((derivation, self.instance(atom)?))) {
            Some((derivation, instance)) => self.derive(derivation, instance),
            None => match self.read(atom) {
                Value::Bool(value) => value.into(),
                Value::Integer(value) => value.into(),
                Value::Object(_) => 0,
            },
        }
    }

    fn derive(&mut self, derivation: &Derivation, instance: Instance) -> i64 {
        if let Some(value) = self.derived.settled.get(&instance) {
            return *value;
        }
        match derivation.cycle {
            None => {
                let value = self.body(&instance);
                self.derived.settled.insert(instance, value);
                value
            }
            cycle if cycle == self.derived.cycle => *self.derived.assumed.entry(instance).or_insert(0),
            cycle => {
                let outer =
                    (mem::replace(&mut self.derived.cycle, cycle), mem::take(&mut self.derived.assumed));
                self.derived.assumed.insert(instance.clone(), 0);
                while self.improve() {}
                self.derived.settled.extend(mem::replace(&mut self.derived.assumed, outer.1));
                self.derived.cycle = outer.0;
                self.derived.settled[&instance]
            }
        }
    }

    /// Tries each instance that is still false, and returns whether any turned true or was newly asked for.
    fn improve(&mut self) -> bool {
        let before = self.derived.assumed.clone();
        for (instance, _) in before.iter().filter(|(_, value)| **value == 0) {
            let value = self.body(instance);
            self.derived.assumed.insert(instance.clone(), value);
        }
        self.derived.assumed != before
    }

    fn body(&mut self, (fact, arguments): &Instance) -> i64 {
        let Some(Derivation { variables, body, .. }) = self.replay.domain.derivation(*fact) else { return 0 };
        let bound: Vec<_> = (0..variables.len()).map(|index| arguments.get(index).copied()).collect();
        let outer = (mem::replace(&mut self.variables, variables), mem::replace(&mut self.bound, bound));
        let value = match body {
            Formula::Condition(condition) => self.holds(condition).into(),
            Formula::Number(number) => self.integer(number),
        };
        (self.variables, self.bound) = outer;
        value
    }
}
