//! What an agent keeps when it moves to another level, or when objects leave their pools.

use super::decision::{Decision, Standing};
use super::review::Review;
use super::{Activity, RawAgent, RawAim, SwitchCause};
use crate::lazy::Lazy;
use crate::level::{Generations, RawInstance, Storage, actions_of, names_of};
use core::time::Duration;

impl RawAgent {
    /// Keeps its plan if objects mean the same in `level`, and otherwise starts afresh.
    #[cold]
    pub fn relocate(&mut self, level: &Storage) {
        let Some(old) = self.level.clone() else {
            self.level = Some(level.clone());
            return;
        };
        if !old.is_related_to(level) {
            self.start_afresh();
        }
        self.level = Some(level.clone());
        if self.goal().is_none() {
            self.executor.drop_plan();
        }
        self.executor.relocate(old.tables(), level.tables(), &self.generations);
        self.decision = Decision { activity: self.activity(), ..Decision::default() };
        self.review = Review::default();
        if let Some(extras) = self.extras.get_mut() {
            extras.setbacks.clear();
            extras.expected_wait = None;
            extras.crewing = Lazy::NONE;
        }
        if let Some(scripts) = self.scripts() {
            (scripts.relocate_methods)(self, old.tables(), level.tables());
        }
        // The new tables may have a cheaper way. One who stands in line looks for that at once.
        if let Some(period) = self.rules().reconsider_every {
            let is_waiting = self.activity() == Activity::Waiting;
            self.review.restart(if is_waiting { Duration::ZERO } else { period }, 0);
            self.review.has_news = true;
        }
    }

    fn start_afresh(&mut self) {
        self.executor.interrupt();
        self.executor.drop_plan();
        self.drop_own_goal();
        self.goals.is_under_way = false;
        self.tell_switch(SwitchCause::Halted);
        if let Some(extras) = self.extras.get_mut() {
            extras.backoff.bans.clear();
        }
        if let Some(scripts) = self.scripts() {
            (scripts.forget_suspended)(self, &|_| true);
        }
    }

    /// Joins a crowd in `level`. There, no action goes on with an object that has been removed.
    pub fn move_into(&mut self, level: &Storage) {
        if self.level.as_ref() != Some(level) {
            let names = names_of(level.tables());
            self.forget_objects(&|object| names.name_of(object).is_none());
            self.relocate(level);
        }
    }

    /// Objects of pools have come or gone. Unless it `is_unaware`, it has been told of each that it names.
    #[cold]
    pub fn follow_pools(&mut self, generations: &Generations, is_unaware: bool) {
        let old = core::mem::replace(&mut self.generations, generations.clone());
        if is_unaware && old != *generations {
            self.forget_objects(&|object| old.of(object) != generations.of(object));
            self.decision.choice = Standing::Stale;
        }
        if let Some(extras) = self.extras.get_mut() {
            extras.backoff.bans.retain(|ban| ban.action.is_current(generations));
        }
        if let Some(scripts) = self.scripts() {
            (scripts.forget_suspended)(self, &|goal| !goal.is_current(generations));
        }
    }

    /// An object has left its pool. Whatever names it has read the bit that says that it exists.
    pub fn forget_pool_object(&mut self, object: u32, bit: u32) {
        if self.decision.choice_watch.seen(bit).is_some() {
            self.decision.choice = Standing::Stale;
            self.decision.has_search = false;
        }
        if self.decision.plan_watch.seen(bit).is_some() || self.decision.plan == Standing::Stale {
            self.forget_objects(&|other| other == object);
        }
    }

    /// Halts the action and breaks the plan where they name an object that is gone.
    pub fn forget_objects(&mut self, is_gone: &dyn Fn(u32) -> bool) {
        let Some(level) = &self.level else { return };
        let rows = actions_of(level.tables());
        let names_one =
            |instance: &RawInstance| instance.arguments.iter().any(|argument| is_gone(argument.object));
        let step = self.executor.steps().iter().position(|step| rows.get(step.0).1.any(is_gone));
        let has_lost_goal = self.goal().and_then(RawAim::declared).is_some_and(names_one);
        if self.action().is_some_and(names_one) {
            self.executor.interrupt();
            self.break_plan(0);
        } else if let Some(step) = step.or(has_lost_goal.then_some(0)) {
            self.break_plan(if self.is_in_script() || has_lost_goal { 0 } else { step });
        }
    }
}
