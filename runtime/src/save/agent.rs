//! An agent by name.

use super::envelope::{Envelope, record};
use super::goal::NamedGoal;
use super::names::{Named, Resolver, Setting};
use super::{LostKind, Restored};
use crate::agent::agenda::Entry;
use crate::agent::rules::{DEFAULT_RULES, Rules};
use crate::agent::{NO_OPERATOR, Running};
use crate::{Agent, Domain, Instance, Level};
use alloc::{string::String, vec::Vec};
use core::time::Duration;
use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

/// An [`Agent`] in the form that is written and read. Deserializing refuses a damaged one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedAgent(#[serde(deserialize_with = "Envelope::open")] Envelope<AgentRecord>);

record! {
    AgentRecord {
        level: String,
        rules: RulesRecord,
        only_listed_goals: bool,
        listed_goals: Vec<ListedGoal>,
        goal: Option<NamedGoal>,
        on_errand: bool,
        running: Option<RunningRecord>,
        plan: Option<Vec<Named>>,
        bans: Vec<BanRecord>,
        searches: u32,
    }
}

record! {
    RulesRecord {
        forbidden: Vec<String>,
        uninterruptible: Vec<String>,
        /// Utilities are stored as their bits, since some formats cannot write infinity.
        margin: u32,
        ban_time: Duration,
        retry_delay: Duration,
        search_limit: u64,
        order_seed: Option<u64>,
    }
}

record! {
    ListedGoal {
        goal: NamedGoal,
        utility: Option<u32>,
    }
}

record! {
    RunningRecord {
        action: Named,
        outcome: Vec<Setting>,
        is_halting: bool,
    }
}

record! {
    BanRecord {
        action: Named,
        left: Duration,
    }
}

impl<D: Domain> Agent<D> {
    /// Its goals, rules, plan, running action and bans, by the names of `level`. It needs the feature `serde`.
    ///
    /// A paused search is not saved: it starts again. The claims of its plan are taken again at its first commit.
    pub fn save(&self, level: &Level<D>) -> SavedAgent {
        let mut agent = self.clone();
        if agent.level.as_ref() != Some(level) {
            agent.relocate(level);
        }
        SavedAgent(Envelope::seal(agent.record(level)))
    }

    fn record(&self, level: &Level<D>) -> AgentRecord {
        let tables = level.tables();
        let listed = |entry: &Entry<D>| ListedGoal {
            goal: NamedGoal::new(tables, &entry.goal),
            utility: entry.utility.map(f32::to_bits),
        };
        let running = |action| RunningRecord {
            action: Named::new(tables, action),
            outcome: self.outcome_facts(level).into_iter().map(|fact| Setting::new(tables, fact)).collect(),
            is_halting: self.flags.is_halting,
        };
        AgentRecord {
            level: level.name().into(),
            rules: RulesRecord::new::<D>(self.rules()),
            only_listed_goals: self.flags.is_choosy,
            listed_goals: self.agenda.listed().iter().map(listed).collect(),
            goal: self.goal().map(|goal| NamedGoal::new(tables, goal)),
            on_errand: self.flags.on_errand,
            running: self.action().map(running),
            plan: self.flags.has_plan.then(|| self.upcoming().map(|step| Named::new(tables, step)).collect()),
            bans: self
                .bans()
                .map(|(action, left)| BanRecord { action: Named::new(tables, action), left })
                .collect(),
            searches: self.searches,
        }
    }

    /// The saved agent in `level`. It needs the feature `serde`.
    ///
    /// Its running action goes on without a new start, unless it was lost: see [`action`](Self::action). The next
    /// tick checks what is left of its plan. Verbs that are new since the save are allowed.
    pub fn restore(saved: &SavedAgent, level: &Level<D>) -> Restored<Self> {
        let record = &saved.0.contents;
        let mut resolver = Resolver::new(level.tables(), &record.level);
        let mut agent = Self::new();
        (agent.level, agent.searches) = (Some(level.clone()), record.searches);
        let rules = record.rules.restore::<D>(&mut resolver);
        if rules != DEFAULT_RULES {
            *agent.rules_mut() = rules;
        }
        agent.restore_goals(record, &mut resolver);
        agent.restore_actions(record, level, &mut resolver);
        resolver.finish(agent)
    }

    fn restore_goals(&mut self, record: &AgentRecord, resolver: &mut Resolver<'_>) {
        let entry = |listed: &ListedGoal| {
            Some(Entry { goal: resolver.goal(&listed.goal)?, utility: listed.utility.map(f32::from_bits) })
        };
        self.agenda = record.listed_goals.iter().filter_map(entry).collect::<Vec<_>>().into();
        self.flags.is_choosy = record.only_listed_goals;
        self.goal = record.goal.as_ref().and_then(|goal| resolver.goal(goal));
        self.flags.on_errand = record.on_errand && self.goal.is_some();
        self.flags.has_plan = record.plan.is_some() && self.goal.is_some();
    }

    fn restore_actions(&mut self, record: &AgentRecord, level: &Level<D>, resolver: &mut Resolver<'_>) {
        let rows = level.tables().operators().rows;
        let mut action = |named: &Named| resolver.instance::<D::Action>(&rows, named, LostKind::Action);
        let steps = record.plan.iter().flatten().filter_map(&mut action).collect();
        if self.flags.has_plan {
            self.set_steps(level, steps);
        }
        for ban in &record.bans {
            action(&ban.action).into_iter().for_each(|action| self.ban(action, ban.left));
        }
        let Some(running) = &record.running else { return };
        let Some(action) = action(&running.action) else { return };
        self.running = Some(Running { action, operator: NO_OPERATOR });
        self.flags.is_halting = running.is_halting;
        let outcome = running.outcome.iter().filter_map(|setting| resolver.setting(setting));
        let outcome: Vec<_> = outcome.map(|resolved| (resolved.fact, resolved.value)).collect();
        self.set_outcome_facts(level, &outcome);
    }
}

impl RulesRecord {
    fn new<D: Domain>(rules: &Rules) -> Self {
        let names = |verbs: &FixedBitSet| verbs.ones().map(|verb| D::Verb::NAMES[verb].into()).collect();
        Self {
            forbidden: names(&rules.forbidden),
            uninterruptible: names(&rules.uninterruptible),
            margin: rules.margin.to_bits(),
            ban_time: rules.ban_time,
            retry_delay: rules.retry_delay,
            search_limit: rules.search_limit,
            order_seed: rules.order_seed,
        }
    }

    fn restore<D: Domain>(&self, resolver: &mut Resolver<'_>) -> Rules {
        let mut verbs = |names: &[String]| {
            names.iter().filter_map(|name| resolver.declaration::<D::Verb>(name, LostKind::Action)).collect()
        };
        Rules {
            forbidden: verbs(&self.forbidden),
            uninterruptible: verbs(&self.uninterruptible),
            margin: f32::from_bits(self.margin).max(0.0),
            ban_time: self.ban_time,
            retry_delay: self.retry_delay,
            search_limit: self.search_limit,
            order_seed: self.order_seed,
        }
    }
}
