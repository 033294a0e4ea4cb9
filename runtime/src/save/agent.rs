//! An agent by name.

use super::claims::ClaimsRecord;
use super::conclusions::ConclusionsRecord;
use super::digest::{code, decode, record};
use super::envelope::Envelope;
use super::goal::NamedGoal;
use super::methods::MethodsRecord;
use super::names::{Named, Resolver, Setting};
use super::rules::{self, RulesAdditions, RulesRecord};
use super::{LostKind, Restored};
use crate::agent::snapshot::{
    Answer, Commands, ExecutorSnapshot, Fate, GoalsSnapshot, Listed, RunningSnapshot, Scope, Served,
    Snapshot, Waiting,
};
use crate::{Activity, Agent, Domain, Level};
use alloc::{string::String, vec::Vec};
use bitplan_tables::Tables;
use core::time::Duration;
use serde::{Deserialize, Serialize};

const ACTIVITIES: &[Activity] = &[Activity::Idle, Activity::Searching, Activity::Acting, Activity::Stuck];
const ANSWERS: &[Answer] = &[Answer::Open, Answer::Met, Answer::Blocked, Answer::NoPlan];

/// An [`Agent`] in the form that is written and read. Deserializing refuses a damaged one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedAgent(#[serde(deserialize_with = "Envelope::open")] Envelope<AgentRecord, AgentAdditions>);

record! {
    AgentRecord {
        level: String,
        rules: RulesRecord,
        only_listed_goals: bool,
        listed_goals: Vec<ListedGoal>,
        goal: Option<NamedGoal>,
        /// A tree has set the goal.
        on_errand: bool,
        running: Option<RunningRecord>,
        plan: Option<Vec<Named>>,
        bans: Vec<BanRecord>,
        searches: u32,
    }
}

record! {
    AgentAdditions {
        rules: RulesAdditions,
        commitment: Option<u32>,
        is_action_in_doubt: bool,
        activity: u8,
        served: Option<ServedRecord>,
        waiting: Vec<WaitingRecord>,
        claims: ClaimsRecord,
        conclusions: Option<ConclusionsRecord>,
        methods: Option<MethodsRecord>,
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
        #[serde(with = "super::wide")]
        left: Duration,
    }
}

record! {
    ServedRecord {
        node: Option<u32>,
        #[serde(with = "super::wide")]
        left: Duration,
        answer: u8,
        #[serde(with = "super::wide")]
        blocked_for: Duration,
    }
}

record! {
    WaitingRecord {
        node: u32,
        #[serde(with = "super::wide")]
        left: Duration,
        has_asked: bool,
    }
}

impl<D: Domain> Agent<D> {
    /// Its goals, rules, plan, running action, bans, setbacks and claims, by the names of `level`. It needs the feature
    /// `serde`.
    ///
    /// A paused search is not saved: it starts again.
    pub fn save(&self, level: &Level<D>) -> SavedAgent {
        let snapshot = self.snapshot(level);
        let (rules, more_rules) = rules::name::<D>(&snapshot.rules);
        SavedAgent(Envelope::seal(
            AgentRecord::new(level, &snapshot, rules),
            AgentAdditions::new(level.tables(), &snapshot, more_rules),
        ))
    }

    /// The saved agent in `level`. It needs the feature `serde`.
    ///
    /// Its running action goes on without a new start, unless it was lost: see [`action`](Self::action). The next
    /// tick checks what is left of its plan. Verbs that are new since the save are allowed, unless the game had
    /// [listed](Self::with_verbs) those that are. [`Claims::restore`](crate::Claims::restore) gives it its claims back.
    pub fn restore(saved: &SavedAgent, level: &Level<D>) -> Restored<Self> {
        let (record, additions) = (&saved.0.contents, saved.0.additions.as_ref());
        let mut resolver = Resolver::new(level.tables(), &record.level);
        let snapshot = Snapshot {
            rules: resolver.rules::<D>(&record.rules, additions.map(|additions| &additions.rules)),
            goals: resolver.goals(record, additions.and_then(|additions| additions.commitment)),
            executor: resolver
                .executor(record, additions.is_some_and(|additions| additions.is_action_in_doubt)),
            bans: record
                .bans
                .iter()
                .filter_map(|ban| Some((resolver.action::<D>(&ban.action)?, ban.left)))
                .collect(),
            commands: match additions {
                Some(additions) => additions.commands(),
                None => Commands { served: record.on_errand.then(|| Served::new(None)), waiting: Vec::new() },
            },
            holdings: resolver
                .claims(additions.map_or(&ClaimsRecord::default(), |additions| &additions.claims)),
            searches: record.searches,
            methods: D::DECOMPOSER
                .and(additions)
                .and_then(|additions| Some(resolver.methods(additions.methods.as_ref()?))),
            activity: additions.map_or(Activity::Idle, |additions| decode(ACTIVITIES, additions.activity)),
            conclusions: additions
                .and_then(|additions| resolver.conclusions(additions.conclusions.as_ref()?)),
        };
        resolver.finish(Self::from_snapshot(snapshot, level))
    }
}

impl AgentRecord {
    fn new<D: Domain>(level: &Level<D>, snapshot: &Snapshot<D>, rules: RulesRecord) -> Self {
        let (tables, Snapshot { goals, executor, .. }) = (level.tables(), snapshot);
        let listed = |entry: &Listed<D>| ListedGoal {
            goal: NamedGoal::new(tables, &entry.goal),
            utility: entry.utility.map(f32::to_bits),
        };
        let running = |running: &RunningSnapshot<D>| RunningRecord {
            action: Named::new(tables, running.action),
            outcome: running.outcome.iter().map(|fact| Setting::new(tables, *fact)).collect(),
            is_halting: running.fate == Fate::Halting,
        };
        Self {
            level: level.name().into(),
            rules,
            only_listed_goals: goals.scope == Scope::Listed,
            listed_goals: goals.listed.iter().map(listed).collect(),
            goal: goals.current.as_ref().map(|goal| NamedGoal::new(tables, goal)),
            on_errand: snapshot.commands.served.is_some(),
            running: executor.running.as_ref().map(running),
            plan: executor
                .plan
                .as_ref()
                .map(|plan| plan.iter().map(|step| Named::new(tables, *step)).collect()),
            bans: snapshot
                .bans
                .iter()
                .map(|&(action, left)| BanRecord { action: Named::new(tables, action), left })
                .collect(),
            searches: snapshot.searches,
        }
    }
}

impl AgentAdditions {
    fn new<D: Domain>(tables: Tables<'_>, snapshot: &Snapshot<D>, rules: RulesAdditions) -> Self {
        let served = |&Served { node, left, answer, blocked_for }| ServedRecord {
            node,
            left,
            answer: code(ANSWERS, answer),
            blocked_for,
        };
        let waiting = |&Waiting { node, left, has_asked }| WaitingRecord { node, left, has_asked };
        Self {
            rules,
            commitment: snapshot.goals.commitment.map(f32::to_bits),
            is_action_in_doubt: snapshot
                .executor
                .running
                .as_ref()
                .is_some_and(|running| running.fate == Fate::InDoubt),
            activity: code(ACTIVITIES, snapshot.activity),
            served: snapshot.commands.served.as_ref().map(served),
            waiting: snapshot.commands.waiting.iter().map(waiting).collect(),
            claims: ClaimsRecord::new(tables, &snapshot.holdings),
            methods: D::DECOMPOSER
                .and(snapshot.methods.as_ref())
                .map(|methods| MethodsRecord::new(tables, methods)),
            conclusions: snapshot
                .conclusions
                .as_ref()
                .map(|conclusions| ConclusionsRecord::new(tables, conclusions)),
        }
    }

    fn commands(&self) -> Commands {
        let served = |&ServedRecord { node, left, answer, blocked_for }| Served {
            node,
            left,
            answer: decode(ANSWERS, answer),
            blocked_for,
        };
        let waiting = |&WaitingRecord { node, left, has_asked }| Waiting { node, left, has_asked };
        Commands {
            served: self.served.as_ref().map(served),
            waiting: self.waiting.iter().map(waiting).collect(),
        }
    }
}

impl Resolver<'_> {
    fn goals<D: Domain>(&mut self, record: &AgentRecord, commitment: Option<u32>) -> GoalsSnapshot<D> {
        let entry = |listed: &ListedGoal| {
            Some(Listed { goal: self.goal(&listed.goal)?, utility: listed.utility.map(f32::from_bits) })
        };
        GoalsSnapshot {
            listed: record.listed_goals.iter().filter_map(entry).collect(),
            scope: if record.only_listed_goals { Scope::Listed } else { Scope::All },
            current: record.goal.as_ref().and_then(|goal| self.goal(goal)),
            commitment: commitment.map(f32::from_bits),
        }
    }

    fn action<D: Domain>(&mut self, named: &Named) -> Option<D::Action> {
        self.instance(&self.tables.operators().rows, named, LostKind::Action)
    }

    fn executor<D: Domain>(&mut self, record: &AgentRecord, is_in_doubt: bool) -> ExecutorSnapshot<D> {
        let plan =
            record.plan.as_ref().map(|plan| plan.iter().filter_map(|step| self.action::<D>(step)).collect());
        let running = record.running.as_ref().and_then(|running| {
            let action = self.action::<D>(&running.action)?;
            let outcome = running.outcome.iter().filter_map(|setting| self.setting(setting));
            let fate = match (running.is_halting, is_in_doubt) {
                (true, _) => Fate::Halting,
                (false, true) => Fate::InDoubt,
                (false, false) => Fate::GoesOn,
            };
            Some(RunningSnapshot {
                action,
                outcome: outcome.map(|resolved| (resolved.fact, resolved.value)).collect(),
                fate,
            })
        });
        ExecutorSnapshot { running, plan }
    }
}
