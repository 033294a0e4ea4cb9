//! A whole crowd by name.

use super::Restored;
use super::agent::{AgentAdditions, AgentExtensions, AgentRecord};
use super::digest::{checksum, record};
use super::exact::{ImageRecord, fingerprint};
use super::names::{Named, Namer, Resolver, Setting, name_of};
use super::pools::PoolsRecord;
use super::state::{Constants, StateRecord};
use crate::crowd::{Member, RawCrowd};
use crate::{AgentId, Crowd, Domain, Level, State};
use alloc::{string::String, vec::Vec};
use bitplan_tables::ones;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

const VERSION: u32 = 1;

/// A [`Crowd`] in the form that is written and read. Deserializing refuses a damaged one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedCrowd(#[serde(deserialize_with = "open")] Sealed);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Sealed {
    /// It comes first, so that a newer save is refused before its contents are misread.
    #[serde(deserialize_with = "known_version")]
    version: u32,
    contents: CrowdRecord,
    checksum: u32,
}

record! {
    CrowdRecord {
        /// The shared facts, and the others as the level starts.
        facts: StateRecord,
        constants: Constants,
        pools: PoolsRecord,
        /// The generation of each slot for an agent, and the order in which the empty ones are used.
        generations: Vec<u32>,
        vacancies: Vec<u32>,
        members: Vec<MemberRecord>,
        places: Vec<(String, u32)>,
        /// An object once for each place that the game has claimed.
        claims: Vec<String>,
        /// Objects that are gone, though the level still has them.
        removed: Vec<String>,
        edits: Option<edits::Record>,
        #[serde(default, with = "super::wide")]
        budget: Option<u64>,
        #[serde(with = "super::wide")]
        debt: u64,
        #[serde(with = "super::wide")]
        memory_cap: u64,
        image: ImageRecord,
    }
}

record! {
    MemberRecord {
        slot: u32,
        /// Those that differ from the crowd's.
        facts: Vec<Setting>,
        agent: AgentRecord,
        additions: AgentAdditions,
        extensions: AgentExtensions,
        owed_halt: Option<(Named, u32)>,
        is_paused: bool,
    }
}

fn known_version<'de, F: Deserializer<'de>>(format: F) -> Result<u32, F::Error> {
    match u32::deserialize(format)? {
        VERSION => Ok(VERSION),
        version => Err(F::Error::custom(format_args!(
            "the crowd has format version {version}, and this bitplan reads version {VERSION}; load it with the release that wrote it"
        ))),
    }
}

fn open<'de, F: Deserializer<'de>>(format: F) -> Result<Sealed, F::Error> {
    let sealed = Sealed::deserialize(format)?;
    let CrowdRecord { generations, vacancies, members, .. } = &sealed.contents;
    let has_slots = vacancies
        .iter()
        .chain(members.iter().map(|member| &member.slot))
        .all(|slot| (*slot as usize) < generations.len());
    if sealed.checksum != checksum([&sealed.contents]) || !has_slots {
        return Err(F::Error::custom("the save is damaged: its checksum does not match; load another"));
    }
    Ok(sealed)
}

impl SavedCrowd {
    /// The name of the level that it was made in.
    pub fn level_name(&self) -> &str {
        &self.0.contents.facts.level
    }
}

impl<D: Domain> Crowd<D> {
    /// All of it, by name: facts, agents with their ids, pools, places, claims, jobs, the budget, and edits that have yet to
    /// take effect. It needs the feature `serde`.
    ///
    /// A paused search starts again. A [level](Self::level) that was made in play has a save of its own.
    pub fn save(&self) -> SavedCrowd {
        let (namer, crowd, base) = (Namer::new(self.level()), &self.raw, self.state_of(None));
        let name = |object| name_of(namer.tables, object);
        let ((generations, vacancies), mut numbers) = (crowd.members.layout(), Vec::new());
        crowd.write_image(&mut numbers);
        let contents = CrowdRecord {
            facts: StateRecord::new(&namer, &base.words, &crowd.generations),
            constants: Constants::new(&namer),
            pools: PoolsRecord::new(&namer, &crowd.generations),
            generations,
            vacancies,
            members: crowd
                .members
                .iter()
                .map(|(id, member)| namer.member(crowd, id, member, &base.words))
                .collect(),
            places: crowd.ledger.unusual_places().map(|(object, places)| (name(object), places)).collect(),
            claims: crowd.ledger.game_claims().map(name).collect(),
            removed: crowd.ledger.removed().iter().copied().map(name).collect(),
            edits: edits::save(self),
            budget: crowd.budget.limit,
            debt: crowd.budget.debt,
            memory_cap: crowd.settings.memory_cap as u64,
            image: ImageRecord { tables: fingerprint(namer.tables), numbers },
        };
        SavedCrowd(Sealed { version: VERSION, checksum: checksum([&contents]), contents })
    }

    /// The saved crowd in `level`. It needs the feature `serde`.
    ///
    /// Running actions go on without new starts, and their [`Run`](crate::Run)s are as they were. In the same level the game goes
    /// on as if it had not been saved.
    pub fn restore(saved: &SavedCrowd, level: &Level<D>) -> Restored<Self> {
        let record = &saved.0.contents;
        let mut resolver = Resolver::new(Namer::new(level), saved.level_name());
        resolver.pools(&record.pools);
        let words = resolver.state(&record.facts, Some(&record.constants)).into();
        let base = State { level: level.clone(), words, generations: resolver.generations.clone() };
        let by_name = |resolver: &mut Resolver<'_>| {
            let mut crowd = Self::from_state(&base);
            resolver.crowd(record, &base.words, &mut crowd.raw);
            record.edits.iter().for_each(|edits| edits::restore(edits, resolver, &mut crowd));
            crowd
        };
        let mut crowd = by_name(&mut resolver);
        if resolver.image(&record.image).is_some_and(|mut image| crowd.raw.read_image(&mut image).is_none()) {
            crowd = by_name(&mut resolver);
        }
        resolver.finish(crowd)
    }
}

impl Namer<'_> {
    fn member(&self, crowd: &RawCrowd, id: AgentId, member: &Member, base: &[u64]) -> MemberRecord {
        let (facts, mut state) = (self.tables.facts(), Vec::new());
        crowd.beliefs.copy(&member.own, &mut state);
        let changes = state
            .iter()
            .zip(base)
            .zip(0..)
            .flat_map(|((own, base), word)| ones(own ^ base).map(move |bit| 64 * word + bit));
        let mut rows: Vec<u32> = changes.filter_map(|bit| facts.row_at(bit)).collect();
        rows.dedup();
        let (agent, additions, extensions) = self.agent(&member.agent);
        MemberRecord {
            slot: id.slot,
            facts: rows.into_iter().map(|row| self.row(row, &state)).collect(),
            agent,
            additions,
            extensions,
            owed_halt: member.owed_halt.as_ref().map(|(action, number)| (self.action(action), *number)),
            is_paused: member.is_paused,
        }
    }
}

impl Resolver<'_> {
    fn crowd(&mut self, record: &CrowdRecord, base: &[u64], crowd: &mut RawCrowd) {
        crowd.budget.limit = record.budget;
        crowd.budget.debt = record.debt;
        crowd.settings.memory_cap = record.memory_cap.try_into().unwrap_or(usize::MAX);
        for (object, places) in &record.places {
            self.object(object).inspect(|object| crowd.set_places(object.0, *places));
        }
        for object in &record.claims {
            self.object(object).inspect(|object| crowd.ledger.stand_at(object.0));
        }
        crowd.members.lay_out(
            &record.generations,
            &record.vacancies,
            record.members.iter().map(|member| member.slot),
        );
        for member in &record.members {
            let mut state = base.to_vec();
            member.facts.iter().for_each(|setting| self.store(setting, &mut state));
            let agent =
                self.agent(&crowd.level, &member.agent, Some(&member.additions), Some(&member.extensions));
            let id = crowd.spawn(agent, &state);
            crowd.set_paused(id, member.is_paused);
            let owed_halt =
                member.owed_halt.as_ref().and_then(|(action, number)| Some((self.action(action)?, *number)));
            crowd.members[id.index()].owed_halt = owed_halt;
        }
        let removed: Vec<u32> = record.removed.iter().filter_map(|name| Some(self.find(name)?.0)).collect();
        if !removed.is_empty() {
            crowd.doom(&removed);
        }
    }
}

/// Edits that have yet to take effect are saved as the level that they will give.
#[cfg(feature = "load")]
mod edits {
    use super::*;
    use crate::LevelBuilder;
    use crate::level::{Generations, RawInstance};
    use crate::save::SavedLevel;
    use crate::typed::load::Edits;
    use bitplan_tables::model::FactId;

    /// With the shared facts that they set.
    pub(in crate::save) type Record = (SavedLevel, Vec<Setting>);

    pub(super) fn save<D: Domain>(crowd: &Crowd<D>) -> Option<Record> {
        let level = LevelBuilder::<D>::continuing(Edits::draft(&crowd.raw)?).build().ok()?;
        let (namer, facts) = (Namer::new(&level), level.tables().facts());
        let settings =
            Edits::of(&crowd.raw)?.settings().filter(|(fact, objects, _)| facts.is_instance(*fact, objects));
        let settings = settings.map(|(fact, objects, value)| {
            let arguments = objects.iter().map(|object| Generations::NONE.current(object.0)).collect();
            namer.setting(&RawInstance { declaration: fact.0, arguments }, *value)
        });
        Some((level.save(), settings.collect()))
    }

    pub(super) fn restore<D: Domain>(
        (level, settings): &Record,
        resolver: &mut Resolver<'_>,
        crowd: &mut Crowd<D>,
    ) {
        let Restored { value: builder, lost } = LevelBuilder::<D>::restore(level);
        lost.iter().for_each(|lost| _ = resolver.expect(None::<()>, lost.kind, &lost.name));
        let object = |name: &String| builder.draft.id_of(name);
        let setting = |Setting { fact, value }: &Setting| {
            let id = resolver.namer.facts.iter().position(|name| *name == fact.name)?;
            Some((
                FactId::new(id),
                fact.arguments.iter().map(object).collect::<Option<_>>()?,
                value.resolve(object)?,
            ))
        };
        let settings = settings.iter().filter_map(setting).collect();
        Edits::submit(&mut crowd.raw, builder.draft, Some(settings));
    }
}

/// Without the grounder, a game makes no edits.
#[cfg(not(feature = "load"))]
mod edits {
    use super::*;

    pub(in crate::save) type Record = ();

    pub(super) fn save<D: Domain>(_: &Crowd<D>) -> Option<Record> {
        None
    }

    pub(super) fn restore<D: Domain>(_: &Record, _: &mut Resolver<'_>, _: &mut Crowd<D>) {}
}
