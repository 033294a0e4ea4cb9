//! Objects that come and go: at once in a pool, and otherwise by grounding the level again.

use super::queue::Urgency;
use super::{Games, RawCrowd, Task};
use crate::level::{Argument, Threadsafe, slot_of};
use crate::search::UNIT;
use alloc::vec::Vec;
use bitplan_tables::model::{FactId, ObjectId, Range, TypeId, Value};
use bitplan_tables::{Facts, Slot};
use core::any::Any;

/// The edits of a level that are yet to take effect. A game that makes none links no grounder.
pub(crate) trait Regrounding: Any + Threadsafe {
    /// Grounds for about so many units, and [moves](RawCrowd::move_to) the crowd once it can. Says whether it has more to do.
    fn advance(&mut self, crowd: &mut RawCrowd, units: u64, games: &mut dyn Games) -> bool;
}

impl RawCrowd {
    /// The bit which says that a slot is in use, if the object is a slot of a pool.
    fn existence(&self, object: u32) -> Option<u32> {
        let (pools, facts) = (self.level.tables().pools(), self.level.tables().facts());
        Some(facts.bits(facts.slot(pools.fact_of(object)?, &[ObjectId(object)])).first)
    }

    pub fn is_slot(&self, object: u32) -> bool {
        self.level.tables().pools().slots().contains(&object)
    }

    /// Whether the crowd has this object now.
    pub fn has(&self, argument: Argument) -> bool {
        self.generations.is_current(argument)
            && !self.ledger.is_removed(argument.object)
            && (self.generations.is_in_use(argument.object) || !self.is_slot(argument.object))
    }

    /// Puts a new object into the pool of this type, unless that is full.
    pub fn add(&mut self, ty: u32) -> Option<Argument> {
        let pools = self.level.tables().pools();
        let pool = (0..pools.ty.len()).find(|pool| pools.ty.get(*pool) == ty)?;
        // A slot that has used up its generations stays empty.
        let is_free =
            |slot: &u32| !self.generations.is_in_use(*slot) && self.generations.of(*slot) < u32::MAX - 1;
        let slot = (pools.first.get(pool)..).take(pools.size.get(pool) as usize).find(is_free)?;
        self.turn_slot(slot, true);
        Some(self.generations.current(slot))
    }

    fn turn_slot(&mut self, slot: u32, exists: bool) -> Option<u32> {
        let bit = self.existence(slot)?;
        self.generations.set(slot, self.generations.of(slot) + 1);
        self.beliefs.write(None, bit as usize / 64, 1 << (bit % 64), u64::from(exists) << (bit % 64));
        Some(bit)
    }

    /// Takes an object that exists out of its pool.
    pub fn remove(&mut self, object: u32) {
        let Some(bit) = self.turn_slot(object, false) else { return };
        for (_, member) in self.members.iter_mut() {
            let had_goal = member.agent.goal().is_some_and(|goal| !goal.is_current(&self.generations));
            member.agent.forget_pool_object(object, bit);
            member.is_touched |= had_goal;
        }
        self.clear_facts(object, true);
        self.ledger.forget(object);
    }

    /// Acts on the removal of objects from the level, while the tables still have them.
    #[cfg(any(feature = "load", feature = "serde"))]
    pub fn doom(&mut self, objects: &[u32]) {
        self.ledger.doom(self.level.tables(), objects);
        for (_, member) in self.members.iter_mut() {
            member.agent.forget_objects(&|object| objects.contains(&object));
            member.agent.reconsider_goals();
        }
        for object in objects {
            self.clear_facts(*object, false);
            self.ledger.forget(*object);
        }
    }

    /// Empties the facts that hold an object. With `resets`, those about it go back to how the level starts.
    fn clear_facts(&mut self, object: u32, resets: bool) {
        let level = self.level.clone();
        let (facts, pools) = (level.tables().facts(), level.tables().pools());
        let is_member = |ty: TypeId| facts.is_member(ty, ObjectId(object));
        for fact in 0..facts.rows.ends.len() {
            let is_shared = self.schema.is_shared(fact, &pools);
            if matches!(facts.range(FactId(fact)), Range::Object { ty, optional: true } if is_member(ty)) {
                let held = Value::Object(Some(ObjectId(object)));
                for slot in facts.rows.of(fact).map(|row| slot_of(&facts, row)) {
                    self.rewrite(&facts, slot, is_shared, &|value| {
                        (value == held).then_some(Value::Object(None))
                    });
                }
            }
            if resets && facts.parameters.get(fact).any(|ty| is_member(TypeId(ty))) {
                let unset =
                    facts.range(FactId(fact)).unset(|ty| facts.members.get(ty.0).next().map(ObjectId));
                let rows = if facts.parameters.get(fact).len() == 1 {
                    facts.rows.find(fact, &[ObjectId(object)])
                } else {
                    facts.rows.of(fact)
                };
                let rows: Vec<u32> =
                    rows.filter(|row| facts.rows.get(*row).1.any(|other| other == object)).collect();
                for row in rows {
                    self.rewrite(&facts, slot_of(&facts, row), is_shared, &|value| {
                        (value != unset).then_some(unset)
                    });
                }
            }
        }
    }

    /// Changes a fact in the shared state, or in that of each member.
    fn rewrite(
        &mut self,
        facts: &Facts<'_>,
        slot: Slot,
        is_shared: bool,
        change: &dyn Fn(Value) -> Option<Value>,
    ) {
        let beliefs = &mut self.beliefs;
        if is_shared {
            change(beliefs.get(None, facts, slot)).map(|value| beliefs.set(None, facts, slot, value));
            return;
        }
        for (_, member) in self.members.iter_mut() {
            change(beliefs.get(Some(&member.own), facts, slot))
                .map(|value| beliefs.set(Some(&mut member.own), facts, slot, value));
        }
    }

    pub fn set_places(&mut self, object: u32, places: u32) {
        self.ledger.set_places(object, places);
    }

    pub fn claim(&mut self, object: u32) -> bool {
        self.ledger.claim(object)
    }

    pub fn release(&mut self, object: u32) -> bool {
        self.ledger.release(object)
    }

    #[cfg(feature = "load")]
    pub fn is_grounding(&self) -> bool {
        self.grounding.is_some()
    }

    pub fn begin_grounding(&mut self) {
        self.queue.demand(&mut self.grounding, Task::Ground, Urgency::Yielding, f32::NEG_INFINITY);
    }

    /// Gives the grounding the rest of this tick, and a new place in the queue.
    pub(super) fn ground(&mut self, games: &mut dyn Games) {
        self.queue.withdraw(&mut self.grounding);
        let Some(mut regrounding) = self.regrounding.take() else { return };
        let units = self.budget.allowance();
        let has_more = regrounding.advance(self, units, games);
        self.regrounding = Some(regrounding);
        self.budget.charge(units.saturating_mul(UNIT).min(self.budget.left()));
        if has_more {
            self.begin_grounding();
        }
    }

    /// Moves everybody to a level that was ground from this one. `shared` is the shared state there.
    #[cfg(feature = "load")]
    pub fn move_to(&mut self, level: &crate::level::Storage, shared: &[u64], games: &mut dyn Games) {
        use super::{Beliefs, jobs::Seeker};
        /// About how many instructions it takes to move one member.
        const MOVE_EFFORT: u64 = 25_000;

        let slots: Vec<usize> = self.members.iter().map(|(id, _)| id.index()).collect();
        slots.iter().for_each(|slot| self.stand_back(*slot));
        let beliefs = Beliefs::new(level.tables(), &self.schema, shared);
        for (_, member) in self.members.iter_mut() {
            let state = level.carry_over(&self.level, self.beliefs.load(&member.own));
            let has_changed = member.own.has_changed;
            member.own = beliefs.own_part(state.as_deref().unwrap_or(shared));
            member.own.has_changed = has_changed;
            member.is_newcomer = member.agent.prompt() != Some(crate::agent::Prompt::Choice);
            member.agent.move_into(level);
            member.seeker = Seeker::default();
            member.seeker.is_owed = true;
        }
        self.beliefs = beliefs;
        self.level = level.clone();
        self.ledger.relocate(level.tables());
        self.index();
        self.refresh_postings();
        for slot in slots {
            self.note_job(slot);
            self.with_game(slot, games, &mut |crowd, game| _ = crowd.stake(slot, game));
            self.budget.borrow(MOVE_EFFORT);
        }
    }
}
