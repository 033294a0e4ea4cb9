//! Plans with a clock. Each minute of a wait is tried in turn.

use super::{Hooks, Refusal, Replay, Step, World};
use crate::model::{Goal, ObjectId, Range, Value, Verb};
use alloc::vec::Vec;

impl Replay<'_> {
    /// How many values the clock has. Without a clock it is 1, and no time passes.
    pub fn turn(&self) -> i64 {
        match self.domain.clock.map(|clock| self.domain.facts[clock.index()].range) {
            Some(Range::Integer { min, max }) => i64::from(max) - i64::from(min) + 1,
            _ => 1,
        }
    }

    /// What the clock shows.
    pub fn time(&self, world: &World) -> i64 {
        match self.domain.clock.map(|clock| self.get(world, &(clock, Vec::new()))) {
            Some(Value::Integer(time)) => time.into(),
            _ => 0,
        }
    }

    /// The same world once some time has passed.
    pub fn later(&self, world: &World, time: i64) -> World {
        let mut later = world.clone();
        if let Some(clock) = self.domain.clock
            && let Range::Integer { min, .. } = self.domain.facts[clock.index()].range
        {
            let shown = i64::from(min) + (self.time(world) - i64::from(min) + time).rem_euclid(self.turn());
            self.set(&mut later, (clock, Vec::new()), Value::Integer(shown as i32));
        }
        later
    }

    /// How long an action takes if it starts in `world`.
    pub fn takes(&self, world: &World, verb: &Verb, arguments: &[ObjectId], hooks: &mut dyn Hooks) -> i64 {
        let mut scope = self.scope(world, &verb.variables, arguments, hooks);
        verb.takes.as_ref().map_or(0, |takes| scope.integer(takes).max(0))
    }

    /// How much longer a plan that began in `start` may last.
    fn time_left(&self, start: &World, world: &World) -> i64 {
        self.turn() - 1 - (self.time(world) - self.time(start)).rem_euclid(self.turn())
    }

    /// Takes an action as a step of a plan that began in `start`: it waits until it can, pays for that, and moves the clock on.
    ///
    /// # Errors
    ///
    /// Says why the action is not applicable now, if it never is.
    pub fn apply_in_time(
        &self,
        [start, world]: [&World; 2],
        verb: &Verb,
        arguments: &[ObjectId],
        hooks: &mut dyn Hooks,
    ) -> Result<Step, Refusal> {
        let (left, mut first_refusal) = (self.time_left(start, world), None);
        for wait in 0..self.turn() {
            let begins = self.later(world, wait);
            match self.apply(&begins, verb, arguments, hooks) {
                Ok(Step { world, cost }) => {
                    let takes = self.takes(&begins, verb, arguments, hooks);
                    if wait.saturating_add(takes) > left {
                        return Err(Refusal::TooLong);
                    }
                    return Ok(Step {
                        world: self.later(&world, takes),
                        cost: cost.saturating_add(wait as u32),
                    });
                }
                Err(refusal) => first_refusal = first_refusal.or(Some(refusal)),
            }
        }
        Err(first_refusal.unwrap_or(Refusal::Precondition))
    }

    /// How long a plan that began in `start` must wait at its end until the goal is met, if it ever is.
    pub fn wait_for_goal(
        &self,
        [start, world]: [&World; 2],
        goal: &Goal,
        arguments: &[ObjectId],
        hooks: &mut dyn Hooks,
    ) -> Option<i64> {
        (0..=self.time_left(start, world))
            .find(|wait| self.holds(&self.later(world, *wait), goal, arguments, hooks))
    }

    /// What a goal's `most:` comes to, or the opposite of its `least:`.
    pub fn objective(
        &self,
        world: &World,
        goal: &Goal,
        arguments: &[ObjectId],
        hooks: &mut dyn Hooks,
    ) -> i64 {
        let mut scope = self.scope(world, &goal.variables, arguments, hooks);
        goal.objective.as_ref().map_or(0, |objective| scope.integer(objective))
    }
}
