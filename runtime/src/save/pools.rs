//! Which objects are in the slots of pools.

use super::digest::record;
use super::names::{Namer, Resolver, name_of};
use crate::level::Generations;
use alloc::{string::String, vec::Vec};

record! {
    PoolsRecord {
        /// Each slot that has ever been used, with its generation.
        slots: Vec<(String, u32)>,
    }
}

impl PoolsRecord {
    pub fn new(namer: &Namer<'_>, generations: &Generations) -> Self {
        let used = namer.tables.pools().slots().filter(|slot| generations.of(*slot) != 0);
        Self { slots: used.map(|slot| (name_of(namer.tables, slot), generations.of(slot))).collect() }
    }
}

impl Resolver<'_> {
    /// Call it before anything that may name an object of a pool. An empty slot that a patch has taken away is no loss.
    pub fn pools(&mut self, record: &PoolsRecord) {
        for (name, generation) in &record.slots {
            let slot = if generation % 2 == 1 { self.object(name) } else { self.find(name) };
            if let Some(slot) = slot.filter(|slot| self.tables.pools().slots().contains(&slot.0)) {
                self.generations.set(slot.0, *generation);
            }
        }
    }
}
