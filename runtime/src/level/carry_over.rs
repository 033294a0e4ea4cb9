//! Moves a state to a level that was ground from its own.

use super::{Storage, slot_of};
use alloc::vec::Vec;
use bitplan_tables::model::{Assignment, Range, Value};

impl Storage {
    /// The words of a state of `source` in these tables.
    ///
    /// The error is the row in `source` of a fact that has no bits here, and another value.
    pub(crate) fn carry_over(&self, source: &Self, state: &[u64]) -> Result<Vec<u64>, u32> {
        let (old, new) = (source.tables().facts(), self.tables().facts());
        let mut words: Vec<u64> = new.initial_state().collect();
        if let Some(migration) = self.migration_from(source) {
            migration.apply(state, &new, &mut words);
            return Ok(words);
        }
        let names = self.tables().names();
        for row in (0..old.rows.count()).filter(|row| old.bits(slot_of(&old, *row)).end != 0) {
            let Assignment { fact, arguments, value, .. } = old.assignment(row, state);
            let value = match (value, new.range(fact)) {
                _ if !new.is_instance(fact, &arguments) => continue,
                (Value::Object(Some(held)), _) if names.name_of(held.0).is_some() => value,
                (Value::Object(Some(_)), Range::Object { optional: true, .. }) => Value::Object(None),
                (Value::Object(Some(_)), _) => continue,
                _ => value,
            };
            new.set(new.slot(fact, &arguments), value, &mut words).map_err(|_| row)?;
        }
        Ok(words)
    }
}
