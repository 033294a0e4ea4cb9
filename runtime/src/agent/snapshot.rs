//! An agent in terms that mean the same in any tables: the form in which it is saved.

use super::DEFAULT_RULES;
use super::decision::Decision;
use super::executor::Executor;
use super::methods::SuspendedSnapshots;
use super::{
    Activity, Ban, Commands, Fate, Listed, MethodsSnapshot, RawAgent, RawAim, Rules, Scope, Setback,
};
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
        let running = |(tables, action): (Tables<'_>, &RawInstance)| RunningSnapshot {
            action: action.clone(),
            outcome: self.executor.outcome_facts(tables, &self.generations),
            fate: self.executor.fate().unwrap_or(Fate::GoesOn),
        };
        let plan = |tables: Tables<'_>| {
            let rows = tables.operators().rows;
            self.executor
                .steps()
                .iter()
                .map(|step| RawInstance::at(&rows, step.0, &self.generations))
                .collect()
        };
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
            methods: tables.and_then(|tables| self.snapshot_methods(tables)),
            suspended: tables.map(|tables| self.snapshot_suspended(tables)).unwrap_or_default(),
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
        agent.restore_methods(snapshot.methods, snapshot.suspended, tables);
        if let Some(extras) = agent.extras.get_mut() {
            extras.link_all();
        }
        agent
    }
}
