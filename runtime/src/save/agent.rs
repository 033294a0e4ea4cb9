//! An agent by name.

use super::Restored;
use super::digest::{code, decode, record};
use super::envelope::Envelope;
use super::exact::{ImageRecord, fingerprint};
use super::goal::NamedGoal;
use super::methods::MethodsRecord;
use super::names::{Named, Namer, Resolver, Setting, name_of};
use super::pools::PoolsRecord;
use super::rules::{self, RulesAdditions, RulesRecord};
use super::version_2::{ClaimsRecord, ConclusionsRecord};
use crate::agent::{
    Answer, Ban, Commands, Fate, Listed, RawAgent, RawAim, RunningSnapshot, Scope, Served, Snapshot, Waiting,
};
use crate::level::Storage;
use crate::{Activity, Agent, Domain, Level, Setback};
use alloc::{string::String, vec::Vec};
use core::time::Duration;
use serde::{Deserialize, Serialize};

const SETBACKS: &[Setback] = &[
    Setback::OverLimit,
    Setback::OutOfMemory,
    Setback::Impossible,
    Setback::Claimed,
    Setback::Banned,
    Setback::Inconclusive,
    Setback::Kept,
    Setback::NoCrew,
    Setback::NotYet,
];
const ACTIVITIES: &[Activity] =
    &[Activity::Idle, Activity::Searching, Activity::Acting, Activity::Stuck, Activity::Waiting];
const ANSWERS: &[Answer] = &[Answer::Open, Answer::Met, Answer::Blocked, Answer::NoPlan];

/// An [`Agent`] in the form that is written and read. Deserializing refuses a damaged one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedAgent(
    #[serde(deserialize_with = "Envelope::open")] Envelope<AgentRecord, AgentAdditions, LoneExtensions>,
);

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
    AgentExtensions {
        utility: Option<u32>,
        starts: u32,
        /// For each ban, how many times in a row its action has failed.
        failures: Vec<u32>,
        setbacks: Vec<(NamedGoal, u8)>,
        suspended: Vec<SuspendedRecord>,
    }
}

record! {
    /// With the parts that a crowd saves once for all its agents.
    LoneExtensions {
        agent: AgentExtensions,
        pools: PoolsRecord,
        image: ImageRecord,
    }
}

record! {
    SuspendedRecord {
        goal: NamedGoal,
        utility: u32,
        methods: MethodsRecord,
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
    /// Its goals, rules, plan, running action, bans and setbacks, by the names of `level`. It needs the feature `serde`.
    pub fn save(&self, level: &Level<D>) -> SavedAgent {
        let (namer, mut agent, mut numbers) = (Namer::new(level), self.raw.clone(), Vec::new());
        if agent.level() != Some(&level.storage) {
            agent.relocate(&level.storage);
        }
        agent.write_image(&mut numbers);
        let (contents, additions, extensions) = namer.agent(&agent);
        let image = ImageRecord { tables: fingerprint(namer.tables), numbers };
        let pools = PoolsRecord::new(&namer, agent.generations());
        SavedAgent(Envelope::seal(contents, additions, LoneExtensions { agent: extensions, pools, image }))
    }

    /// The saved agent in `level`. It needs the feature `serde`.
    ///
    /// Its running action goes on without a new start, unless it was lost: see [`action`](Self::action). Verbs that are new
    /// since the save are allowed, unless the game had [listed](Self::with_verbs) those that are.
    pub fn restore(saved: &SavedAgent, level: &Level<D>) -> Restored<Self> {
        let Envelope { contents, additions, extensions, .. } = &saved.0;
        let mut resolver = Resolver::new(Namer::new(level), &contents.level);
        extensions.iter().for_each(|extensions| resolver.pools(&extensions.pools));
        let parts = extensions.as_ref().map(|extensions| &extensions.agent);
        let mut agent = resolver.agent(&level.storage, contents, additions.as_ref(), parts);
        if let Some(mut image) = extensions.as_ref().and_then(|extensions| resolver.image(&extensions.image))
        {
            agent.read_image(&mut image);
        }
        resolver.finish(Self::from_raw(agent))
    }
}

impl Namer<'_> {
    /// The agent must be in these tables. What names an object that is gone is left out.
    pub fn agent(&self, agent: &RawAgent) -> (AgentRecord, AgentAdditions, AgentExtensions) {
        let (mut snapshot, names) = (agent.snapshot(), self.tables.names());
        let exists = |goal: &RawAim| {
            let has_objects = |goal: &crate::level::RawInstance| {
                goal.arguments.iter().all(|one| names.name_of(one.object).is_some())
            };
            goal.is_current(agent.generations()) && goal.declared().is_none_or(has_objects)
        };
        snapshot.listed.retain(|listed| exists(&listed.goal));
        snapshot.setbacks.retain(|(goal, ..)| exists(goal));
        snapshot.bans.retain(|ban| !ban.action.rows(&self.tables.operators().rows).is_empty());
        let (rules, more_rules) = rules::name(self, &snapshot.rules);
        (self.contents(&snapshot, rules), self.additions(&snapshot, more_rules), self.extensions(&snapshot))
    }

    fn contents(&self, snapshot: &Snapshot, rules: RulesRecord) -> AgentRecord {
        let listed = |entry: &Listed| ListedGoal {
            goal: self.goal(&entry.goal),
            utility: entry.utility.map(f32::to_bits),
        };
        let running = |running: &RunningSnapshot| RunningRecord {
            action: self.action(&running.action),
            outcome: self.settings(&running.outcome),
            is_halting: running.fate == Fate::Halting,
        };
        AgentRecord {
            level: self.tables.names().level.get(0).into(),
            rules,
            only_listed_goals: snapshot.scope == Scope::Listed,
            listed_goals: snapshot.listed.iter().map(listed).collect(),
            goal: snapshot.goal.as_ref().map(|goal| self.goal(goal)),
            on_errand: snapshot.commands.served.is_some(),
            running: snapshot.running.as_ref().map(running),
            plan: snapshot.plan.as_ref().map(|plan| plan.iter().map(|step| self.action(step)).collect()),
            bans: snapshot
                .bans
                .iter()
                .map(|ban| BanRecord { action: self.action(&ban.action), left: ban.left })
                .collect(),
            searches: snapshot.searches,
        }
    }

    fn additions(&self, snapshot: &Snapshot, rules: RulesAdditions) -> AgentAdditions {
        let served = |&Served { node, left, answer, blocked_for }| ServedRecord {
            node,
            left,
            answer: code(ANSWERS, answer),
            blocked_for,
        };
        let waiting = |&Waiting { node, left, has_asked }| WaitingRecord { node, left, has_asked };
        let for_game = snapshot.game_claims.iter().map(|object| name_of(self.tables, *object)).collect();
        AgentAdditions {
            rules,
            commitment: snapshot.commitment.map(f32::to_bits),
            is_action_in_doubt: snapshot
                .running
                .as_ref()
                .is_some_and(|running| running.fate == Fate::InDoubt),
            activity: code(ACTIVITIES, snapshot.activity),
            served: snapshot.commands.served.as_ref().map(served),
            waiting: snapshot.commands.waiting.iter().map(waiting).collect(),
            claims: ClaimsRecord { for_game, ..ClaimsRecord::default() },
            methods: snapshot.methods.as_ref().map(|methods| MethodsRecord::new(self, methods)),
            conclusions: None,
        }
    }

    fn extensions(&self, snapshot: &Snapshot) -> AgentExtensions {
        let suspended = snapshot.suspended.iter().map(|(goal, utility, methods)| SuspendedRecord {
            goal: self.goal(goal),
            utility: utility.to_bits(),
            methods: MethodsRecord::new(self, methods),
        });
        AgentExtensions {
            utility: snapshot.utility.map(f32::to_bits),
            starts: snapshot.starts,
            failures: snapshot.bans.iter().map(|ban| ban.failures).collect(),
            setbacks: snapshot
                .setbacks
                .iter()
                .map(|(goal, _, setback)| (self.goal(goal), code(SETBACKS, *setback)))
                .collect(),
            suspended: suspended.collect(),
        }
    }
}

impl AgentAdditions {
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

    fn setbacks(&self) -> impl Iterator<Item = (&NamedGoal, u8)> {
        let shelf = self.conclusions.iter().flat_map(|conclusions| &conclusions.shelf);
        shelf.filter(|one| !one.is_due && !one.is_met).filter_map(|one| Some((&one.goal, one.setback?)))
    }
}

impl Resolver<'_> {
    pub fn agent(
        &mut self,
        level: &Storage,
        record: &AgentRecord,
        additions: Option<&AgentAdditions>,
        extensions: Option<&AgentExtensions>,
    ) -> RawAgent {
        let listed = |entry: &ListedGoal| {
            Some(Listed { goal: self.goal(&entry.goal)?, utility: entry.utility.map(f32::from_bits) })
        };
        let listed = record.listed_goals.iter().filter_map(listed).collect();
        let failures = extensions
            .into_iter()
            .flat_map(|extensions| extensions.failures.iter().copied())
            .chain(core::iter::repeat(1));
        let ban = |(ban, failures): (&BanRecord, u32)| {
            Some(Ban { action: self.action(&ban.action)?, left: ban.left, failures })
        };
        let bans = record.bans.iter().zip(failures).filter_map(ban).collect();
        let suspended = |one: &SuspendedRecord| {
            Some((self.goal(&one.goal)?, f32::from_bits(one.utility), self.methods(&one.methods)))
        };
        let suspended = extensions
            .into_iter()
            .flat_map(|extensions| &extensions.suspended)
            .filter_map(suspended)
            .collect();
        let game_claims = additions.into_iter().flat_map(|additions| &additions.claims.for_game);
        let snapshot = Snapshot {
            rules: self.rules(
                &record.rules,
                additions.map(|additions| &additions.rules),
                extensions.is_some(),
            ),
            listed,
            scope: if record.only_listed_goals { Scope::Listed } else { Scope::All },
            goal: record.goal.as_ref().and_then(|goal| self.goal(goal)),
            utility: extensions.and_then(|extensions| extensions.utility).map(f32::from_bits),
            commitment: additions.and_then(|additions| additions.commitment).map(f32::from_bits),
            running: record.running.as_ref().and_then(|running| self.running(running, additions)),
            plan: record.plan.as_ref().map(|plan| plan.iter().filter_map(|step| self.action(step)).collect()),
            methods: additions
                .and_then(|additions| additions.methods.as_ref())
                .map(|methods| self.methods(methods)),
            suspended,
            bans,
            setbacks: self.setbacks(additions, extensions),
            commands: match additions {
                Some(additions) => additions.commands(),
                None => Commands { served: record.on_errand.then(|| Served::new(None)), waiting: Vec::new() },
            },
            game_claims: game_claims.filter_map(|name| Some(self.object(name)?.0)).collect(),
            searches: record.searches,
            starts: extensions.map_or(0, |extensions| extensions.starts),
            activity: additions.map_or(Activity::Idle, |additions| decode(ACTIVITIES, additions.activity)),
        };
        RawAgent::from_snapshot(snapshot, level, &self.generations)
    }

    fn running(
        &mut self,
        running: &RunningRecord,
        additions: Option<&AgentAdditions>,
    ) -> Option<RunningSnapshot> {
        let fate = match (running.is_halting, additions.is_some_and(|additions| additions.is_action_in_doubt))
        {
            (true, _) => Fate::Halting,
            (false, true) => Fate::InDoubt,
            (false, false) => Fate::GoesOn,
        };
        Some(RunningSnapshot {
            action: self.action(&running.action)?,
            outcome: self.settings(&running.outcome),
            fate,
        })
    }

    /// That a goal without a plan no longer exists is no loss.
    fn setbacks(
        &mut self,
        additions: Option<&AgentAdditions>,
        extensions: Option<&AgentExtensions>,
    ) -> Vec<(RawAim, Option<u32>, Setback)> {
        let latest = extensions
            .into_iter()
            .flat_map(|extensions| &extensions.setbacks)
            .map(|(goal, setback)| (goal, *setback));
        let (rows, declared) = (self.tables.goals().rows, self.namer.goals.len() as u32);
        let setback = |(goal, setback)| {
            let goal = self.without_losses(|resolver| resolver.goal(goal))?;
            let row = match &goal {
                RawAim::Declared(goal) => goal.rows(&rows).next(),
                RawAim::OfLevel => rows.of(declared).next(),
                RawAim::Built(_) => None,
            };
            Some((goal, row, decode(SETBACKS, setback)))
        };
        additions.into_iter().flat_map(AgentAdditions::setbacks).chain(latest).filter_map(setback).collect()
    }
}
