//! An agent in terms that mean the same in any tables: for a level that is ground again, and for saves.

use super::decision::{Decision, Standing};
use super::executor::Executor;
use super::methods::{Scripts, SuspendedSnapshots};
use super::{
    Activity, Ban, Commands, Fate, Listed, MethodsSnapshot, RawAgent, RawAim, Rules, Scope, Setback,
};
use super::{DEFAULT_RULES, SwitchCause};
use crate::level::{Generations, RawInstance, Shared, Storage};
use alloc::vec::Vec;
use bitplan_tables::Tables;
use bitplan_tables::model::Value;
use core::time::Duration;

pub(crate) struct Snapshot {
    pub rules: Rules,
    pub listed: Vec<Listed>,
    pub scope: Scope,
    pub goal: Option<RawAim>,
    pub utility: Option<f32>,
    pub commitment: Option<f32>,
    pub running: Option<RunningSnapshot>,
    pub plan: Option<Vec<RawInstance>>,
    pub methods: Option<MethodsSnapshot>,
    pub suspended: SuspendedSnapshots,
    /// The code that restores those two.
    pub scripts: Option<&'static Scripts>,
    pub bans: Vec<Ban>,
    /// What they rest on is lost, so they are searched again at once.
    pub setbacks: Vec<(RawAim, Option<u32>, Setback)>,
    pub commands: Commands,
    pub game_claims: Vec<u32>,
    pub searches: u32,
    pub starts: u32,
    pub activity: Activity,
}

pub(crate) struct RunningSnapshot {
    pub action: RawInstance,
    pub outcome: Vec<(RawInstance, Value)>,
    pub fate: Fate,
}

impl RawAgent {
    pub fn snapshot(&self) -> Snapshot {
        let (tables, extras) = (self.level.as_ref().map(Storage::tables), self.extras.get());
        let running = |(tables, action): (Tables<'_>, &RawInstance)| {
            let facts = tables.facts();
            let fact = |(row, value)| (RawInstance::at(&facts.rows, row, &self.generations), value);
            let outcome = self.executor.outcome_facts(&facts).into_iter().map(fact).collect();
            RunningSnapshot {
                action: action.clone(),
                outcome,
                fate: self.executor.fate().unwrap_or(Fate::GoesOn),
            }
        };
        let plan = |tables: Tables<'_>| {
            let rows = tables.operators().rows;
            self.executor
                .steps()
                .iter()
                .map(|step| RawInstance::at(&rows, step.0, &self.generations))
                .collect()
        };
        let scripted = self.scripts().zip(tables);
        let setbacks = self.records().iter().filter(|record| !record.is_met);
        Snapshot {
            rules: self.rules().clone(),
            listed: self.goals.listed.clone(),
            scope: self.goals.scope,
            goal: self.goal().cloned(),
            utility: self.goals.utility,
            commitment: self.goals.commitment,
            running: tables.zip(self.action()).map(running),
            plan: tables.filter(|_| self.executor.has_plan() || !self.executor.steps().is_empty()).map(plan),
            methods: scripted.and_then(|(scripts, tables)| (scripts.snapshot_methods)(self, tables)),
            suspended: scripted
                .map(|(scripts, tables)| (scripts.snapshot_suspended)(self, tables))
                .unwrap_or_default(),
            scripts: self.scripts(),
            bans: extras.map(|extras| extras.backoff.bans.clone()).unwrap_or_default(),
            setbacks: setbacks.map(|record| (record.goal.clone(), record.row, record.setback)).collect(),
            commands: extras.map(|extras| extras.commands.clone()).unwrap_or_default(),
            game_claims: extras.map(|extras| extras.game_claims.clone()).unwrap_or_default(),
            searches: self.searches,
            starts: self.executor.starts(),
            activity: self.activity(),
        }
    }

    /// What the tables lack is left out.
    pub fn from_snapshot(mut snapshot: Snapshot, level: &Storage, generations: &Generations) -> Self {
        if snapshot.goal.is_none() {
            snapshot.plan = None;
            snapshot.commands.served = None;
        }
        let tables = level.tables();
        let mut agent = Self {
            level: Some(level.clone()),
            generations: generations.clone(),
            rules: (snapshot.rules != DEFAULT_RULES).then(|| Shared::new(snapshot.rules)),
            executor: Executor::inherit(&tables.operators().rows, snapshot.plan.as_deref(), snapshot.starts),
            decision: Decision { activity: snapshot.activity, ..Decision::default() },
            searches: snapshot.searches,
            ..Self::default()
        };
        if let Some(goal) = &snapshot.goal {
            agent.goals.take_up(goal);
            agent.goals.commitment = snapshot.commitment;
        }
        agent.goals.listed = snapshot.listed;
        agent.goals.scope = snapshot.scope;
        agent.goals.utility = snapshot.utility;
        if let Some(RunningSnapshot { action, outcome, fate }) = snapshot.running {
            agent.executor.inherit_action(tables, action, &outcome, fate);
        }
        let Snapshot { bans, commands, game_claims, setbacks, .. } = snapshot;
        let has_commands = commands.served.is_some() || !commands.waiting.is_empty();
        if has_commands || bans.len() + game_claims.len() + setbacks.len() > 0 {
            let extras = agent.extras.make();
            extras.backoff.bans = bans;
            extras.commands = commands;
            extras.game_claims = game_claims;
            for (goal, row, setback) in &setbacks {
                extras.setbacks.insert(goal, *row, *setback, setbacks.len()).left = Some(Duration::ZERO);
            }
        }
        if let Some(scripts) = snapshot.scripts {
            (scripts.restore_methods)(&mut agent, snapshot.methods, snapshot.suspended, tables);
            if let Some(extras) = agent.extras.get_mut() {
                extras.scripts = Some(scripts);
            }
        }
        agent
    }

    /// Keeps its plan if objects mean the same in `level`, and otherwise starts afresh.
    #[cold]
    pub fn relocate(&mut self, level: &Storage) {
        let Some(old) = self.level.clone() else {
            self.level = Some(level.clone());
            return;
        };
        if !old.is_related_to(level) {
            self.executor.interrupt();
            self.executor.drop_plan();
            self.drop_own_goal();
            self.goals.is_under_way = false;
            self.tell_switch(SwitchCause::Halted);
            if let Some(extras) = self.extras.get_mut() {
                extras.backoff.bans.clear();
                extras.suspended.clear();
            }
        }
        let snapshot = Snapshot { setbacks: Vec::new(), ..self.snapshot() };
        let observer = self.extras.get_mut().and_then(|extras| extras.observer.take());
        *self = Self::from_snapshot(snapshot, level, &self.generations);
        self.set_observer(observer);
        // The new tables may have a cheaper way. One who stands in line looks for that at once.
        if let Some(period) = self.rules().reconsider_every {
            let is_waiting = self.activity() == Activity::Waiting;
            self.review.restart(if is_waiting { Duration::ZERO } else { period }, 0);
            self.review.has_news = true;
        }
    }

    /// Joins a crowd in `level`. There, no action goes on with an object that has been removed.
    pub fn move_into(&mut self, level: &Storage) {
        if self.level.as_ref() != Some(level) {
            let names = level.tables().names();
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
            extras.suspended.retain(|suspended| suspended.goal.is_current(generations));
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
        let rows = level.tables().operators().rows;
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
