//! What the game tells an agent between ticks.

use super::decision::Standing;
use super::{Activity, RawAgent, Signal, SwitchCause};
use crate::Status;
use crate::level::RawInstance;

impl RawAgent {
    #[inline]
    pub fn report(&mut self, status: Status) {
        match status {
            Status::Running => {}
            Status::Success => self.succeed(),
            Status::Failure => self.fail(),
        }
    }

    fn succeed(&mut self) {
        let (Some(level), Some(action)) = (&self.level, self.executor.action()) else { return };
        // Before a step that waits for the clock, there may be time for something else.
        let has_wait = self.extras.get().is_some_and(|extras| extras.expected_wait > Some(0));
        if self.executor.ongoing().is_none() || has_wait {
            self.decision.plan = Standing::Stale;
        }
        // A goal that was met early has waited for this action.
        if self.executor.steps().is_empty() || self.executor.ongoing().is_none() || self.decision.is_finishing
        {
            self.decision.choice = Standing::Stale;
        }
        for change in self.executor.outcome() {
            self.decision.expect(change, level.tables());
        }
        if let Some(extras) = self.extras.get_mut() {
            extras.backoff.forget(action);
            for record in extras.setbacks.records_mut().iter_mut().filter(|record| record.survives_action) {
                for change in self.executor.outcome() {
                    record.evidence.watch.expect(change.word, change.mask, change.after);
                }
            }
        }
        if let Some(scripts) = self.scripts() {
            (scripts.pass_scripted_action)(self);
        }
        self.end_action(Status::Success);
    }

    fn fail(&mut self) {
        let ban_time = self.rules().ban_time;
        if let Some(action) = self.cut_short(Status::Failure).filter(|_| !ban_time.is_zero()) {
            let time = self.extras.make().backoff.fail(&action, ban_time);
            self.tell(Signal::Banned(&action, time));
        }
    }

    pub(super) fn end_action(&mut self, status: Status) -> Option<RawInstance> {
        let action = self.executor.end_action()?;
        self.note_for_crew(&action, Some(status));
        self.tell(Signal::Ended(&action, status));
        Some(action)
    }

    /// Ends the running action before its time, and gives it. `Running` stands for a halt.
    pub fn cut_short(&mut self, status: Status) -> Option<RawInstance> {
        self.action()?;
        self.break_plan(0);
        self.end_action(status)
    }

    pub fn invalidate(&mut self) {
        if self.decision.is_seeking && core::mem::replace(&mut self.decision.was_restarted, true) {
            self.decision.owes_restart = true;
            return;
        }
        if self.executor.has_plan() {
            self.tell(Signal::Invalidated);
        }
        self.executor.drop_plan();
        self.executor.doubt_action();
        self.start_over();
    }

    /// Whether its paused search, if it has one, is still of use.
    pub fn has_search(&self) -> bool {
        self.decision.has_search
    }

    pub fn abandon_search(&mut self) {
        self.decision.has_search = false;
    }

    /// Forgets what searches have found out, since their rules have changed.
    pub fn start_over(&mut self) {
        self.decision.has_search = false;
        self.decision.choice = Standing::Stale;
        self.goals.has_new_options = true;
        if let Some(extras) = self.extras.get_mut() {
            extras.setbacks.clear();
        }
    }

    /// Stops everything at once, and gives the action that the game must cut short.
    pub fn halt(&mut self) -> Option<RawInstance> {
        if let Some(extras) = self.extras.get_mut() {
            extras.commands.clear();
        }
        if let Some(crewing) = self.crewing_mut() {
            crewing.applications.clear();
        }
        if let Some(scripts) = self.scripts() {
            (scripts.forget_suspended)(self, &|_| true);
        }
        self.decision.owes_restart = false;
        self.stand_down(SwitchCause::Halted)
    }

    /// Drops the goal and the plan.
    pub(super) fn stand_down(&mut self, cause: SwitchCause) -> Option<RawInstance> {
        self.break_plan(0);
        self.goals.drop_current();
        self.decision.is_seeking = false;
        self.decision.activity = Activity::Idle;
        let action = self.end_action(Status::Running);
        self.tell_switch(cause);
        action
    }

    /// Another agent has taken over a claim of its step at this place among those that have not started.
    pub fn lose_claim(&mut self, step: usize, object: Option<u32>) {
        self.tell(Signal::LostClaim(object));
        self.break_plan(if self.is_in_script() { 0 } else { step });
        self.await_turn();
    }

    /// Another agent has its job, as when two saves that hold one job are loaded into one crowd.
    pub fn lose_job(&mut self, cause: SwitchCause) {
        self.break_plan(0);
        self.drop_own_goal();
        self.tell_switch(cause);
    }
}
