//! An agent as plain values, which `save` turns into names. Each part gives and takes its own.

pub(crate) use super::claims::{Amount, HoldingsSnapshot, Stage};
pub(crate) use super::commands::{Answer, Commands, Served, Waiting};
pub(crate) use super::decision::{Decision, Standing};
pub(crate) use super::executor::{ExecutorNumbers, ExecutorSnapshot, Fate, RunningSnapshot};
pub(crate) use super::failures::Shelved;
pub(crate) use super::goals::{GoalsSnapshot, Listed, Scope};
pub(crate) use super::jobs::{JobBid, JobRecord};
pub(crate) use super::methods::{MethodsSnapshot, OpenMethod};
pub(crate) use super::review::Review;
pub(crate) use super::rules::Rules;
pub(crate) use super::watch::Watch;

use super::claims::Holdings;
use super::executor::Executor;
use super::failures::Failures;
use super::goals::GoalSelector;
use super::jobs::JobSeeker;
use super::lazy::Lazy;
use super::ticket::Ticket;
use super::{Activity, Agent, Extras};
use crate::{Domain, Level};
use alloc::vec::Vec;
use core::time::Duration;

pub(crate) struct Snapshot<D: Domain> {
    pub rules: Rules,
    pub goals: GoalsSnapshot<D>,
    pub executor: ExecutorSnapshot<D>,
    pub bans: Vec<(D::Action, Duration)>,
    pub commands: Commands,
    pub holdings: HoldingsSnapshot<D>,
    pub methods: Option<MethodsSnapshot<D>>,
    pub searches: u32,
    pub activity: Activity,
    pub conclusions: Option<Conclusions<D>>,
}

/// What it has worked out in one level's tables, and holds in no others. Without it the agent works it out again.
pub(crate) struct Conclusions<D: Domain> {
    pub executor: ExecutorNumbers,
    pub decision: Decision,
    pub shelf: Vec<Shelved<D>>,
    pub review: Review,
    pub jobs: Option<JobRecord<D>>,
}

impl<D: Domain> Agent<D> {
    pub(crate) fn snapshot(&self, level: &Level<D>) -> Snapshot<D> {
        let holdings =
            self.extras.get().map_or_else(|| Holdings::new().snapshot(), |extras| extras.holdings.snapshot());
        let is_elsewhere = self.level.as_ref().is_some_and(|own| !own.has_same_objects(level));
        let mut agent = self.clone();
        if agent.level.as_ref() != Some(level) {
            agent.relocate(level);
        }
        // A paused search will start again, and is not to count twice.
        let is_paused = agent.ticket.pending().is_some_and(|request| request.has_begun);
        if !agent.ticket.is_clear() {
            (agent.decision.choice, agent.decision.plan) = (Standing::Stale, Standing::Stale);
        }
        if agent.ticket.clear() {
            agent.invalidate();
        }
        let methods = agent.snapshot_methods(level.tables());
        let Extras { mut failures, commands, review, jobs, .. } = core::mem::take(agent.extras.make());
        failures.count_time();
        Snapshot {
            rules: agent.rules().clone(),
            goals: agent.goals.snapshot(),
            executor: agent.executor.snapshot(level.tables()),
            bans: failures.bans().collect(),
            methods,
            commands,
            holdings: if is_elsewhere { Holdings::new().snapshot() } else { holdings },
            searches: agent.searches().wrapping_sub(is_paused.into()),
            activity: agent.activity(),
            conclusions: Some(Conclusions {
                executor: agent.executor.numbers(),
                decision: agent.decision,
                shelf: failures.shelf().cloned().collect(),
                review,
                jobs: (!D::JOBS.is_empty()).then_some(jobs.record),
            }),
        }
    }

    /// Any conclusions must be from this level's tables.
    pub(crate) fn from_snapshot(mut snapshot: Snapshot<D>, level: &Level<D>) -> Self {
        if snapshot.goals.current.is_none() {
            (snapshot.executor.plan, snapshot.commands.served) = (None, None);
        }
        let mut agent = Self::new();
        agent.set_rules(snapshot.rules);
        (agent.level, agent.ticket) = (Some(level.clone()), Ticket::new(snapshot.searches));
        agent.goals = GoalSelector::restore(snapshot.goals);
        agent.executor = Executor::restore(snapshot.executor, level.tables());
        let (mut shelf, mut review, mut jobs) = (Vec::new(), Review::due(), None);
        if let Some(conclusions) = snapshot.conclusions
            && agent.executor.restore_numbers(conclusions.executor, level.tables())
        {
            (agent.decision, shelf, review) = (conclusions.decision, conclusions.shelf, conclusions.review);
            jobs = conclusions.jobs;
        }
        agent.decision.activity = snapshot.activity;
        let (failures, commands) =
            (Failures::restore(snapshot.bans, shelf, level.tables()), snapshot.commands);
        let has_extras = failures.bans().len() + failures.shelf().count() + commands.waiting.len() > 0
            || commands.served.is_some()
            || !snapshot.holdings.is_empty()
            || jobs.is_some()
            || agent.extras.get().is_some();
        if has_extras {
            let (holdings, jobs) =
                (Holdings::restore(snapshot.holdings), jobs.map_or_else(JobSeeker::new, JobSeeker::restore));
            *agent.extras.make() =
                Extras { failures, commands, holdings, review, jobs, methods: Lazy::new(), log: None };
        }
        agent.restore_methods(snapshot.methods, level.tables());
        agent
    }
}
