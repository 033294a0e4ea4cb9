//! The goals that an agent weighs, and their order.

use super::{Agent, Aim};
use crate::engine::{Engine, Reads};
use crate::typed::domain::instance_at;
use crate::typed::goal::{Wanted, level_goal};
use crate::{Domain, Objective, Utility};
use alloc::{boxed::Box, vec::Vec};
use bitplan_tables::Goals;

/// The goals that the game gave. A single one takes no heap.
#[derive(Clone)]
pub(crate) enum Agenda<D: Domain> {
    One(Entry<D>),
    Many(Box<[Entry<D>]>),
}

#[derive(Clone)]
pub(crate) struct Entry<D: Domain> {
    pub goal: Aim<D>,
    /// It takes the place of the declared utility.
    pub utility: Option<Utility>,
}

/// A goal that is not ruled out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    utility: Utility,
    is_current: bool,
    /// The level's goal rows, then the listed goals.
    index: u32,
}

impl Candidate {
    pub fn is_current(&self) -> bool {
        self.is_current
    }
}

impl<D: Domain> Default for Agenda<D> {
    fn default() -> Self {
        Self::Many(Box::default())
    }
}

impl<D: Domain> From<Vec<Entry<D>>> for Agenda<D> {
    fn from(listed: Vec<Entry<D>>) -> Self {
        match <[_; 1]>::try_from(listed) {
            Ok([entry]) => Self::One(entry),
            Err(listed) => Self::Many(listed.into()),
        }
    }
}

impl<D: Domain> Agenda<D> {
    pub fn listed(&self) -> &[Entry<D>] {
        match self {
            Self::One(entry) => core::slice::from_ref(entry),
            Self::Many(listed) => listed,
        }
    }

    fn listed_mut(&mut self) -> &mut [Entry<D>] {
        match self {
            Self::One(entry) => core::slice::from_mut(entry),
            Self::Many(listed) => listed,
        }
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Vec<Entry<D>>)) {
        let mut listed = self.listed().to_vec();
        edit(&mut listed);
        *self = listed.into();
    }

    pub(super) fn goal(&self, goals: &Goals<'_>, candidate: Candidate) -> Aim<D> {
        match candidate.index.checked_sub(goals.rows.count()) {
            Some(index) => self.listed()[index as usize].goal.clone(),
            None if level_goal::<D>(goals).is_some_and(|own| goals.rows.of(own).start <= candidate.index) => {
                Aim::new(Wanted::OfLevel)
            }
            None => Aim::new(Wanted::Declared(instance_at(&goals.rows, candidate.index))),
        }
    }
}

impl<D: Domain> Agent<D> {
    /// Weighs only these goals, by their declared utilities. Of equals, the earlier comes first.
    #[must_use]
    pub fn with_goals<G: Objective<D>>(mut self, goals: impl IntoIterator<Item = G>) -> Self {
        self.set_goals(goals);
        self
    }

    /// As [`with_goals`](Self::with_goals). A plan for a goal that stays is kept.
    pub fn set_goals<G: Objective<D>>(&mut self, goals: impl IntoIterator<Item = G>) {
        let mut goals = goals.into_iter().peekable();
        let is_same = |entry: &&Entry<D>| {
            entry.utility.is_none() && goals.next_if(|goal| entry.goal.is(goal)).is_some()
        };
        let same = self.agenda.listed().iter().take_while(is_same).count();
        if self.flags.is_choosy && same == self.agenda.listed().len() && goals.peek().is_none() {
            return;
        }
        self.agenda.edit(|listed| {
            listed.truncate(same);
            listed.extend(goals.map(|goal| Entry { goal: Aim::new(goal.wanted()), utility: None }));
        });
        self.flags.is_choosy = true;
        self.unsettle();
    }

    /// Weighs a goal of any kind with this utility, in place of any that it had. Minus infinity rules it out.
    pub fn add_goal(&mut self, goal: impl Objective<D>, utility: Utility) {
        let utility = Some(utility);
        match self.agenda.listed_mut().iter_mut().find(|entry| entry.goal.is(&goal)) {
            Some(entry) if entry.utility == utility => return,
            Some(entry) => entry.utility = utility,
            None => self.agenda.edit(|listed| listed.push(Entry { goal: Aim::new(goal.wanted()), utility })),
        }
        self.unsettle();
    }

    /// Takes back a goal that [`add_goal`](Self::add_goal) or [`set_goals`](Self::set_goals) gave.
    pub fn remove_goal(&mut self, goal: impl Objective<D>) {
        if self.agenda.listed().iter().any(|entry| entry.goal.is(&goal)) {
            self.agenda.edit(|listed| listed.retain(|entry| !entry.goal.is(&goal)));
            self.unsettle();
        }
    }

    /// Lists the goals that are not ruled out, best first, and marks the bits that their utilities read.
    pub(super) fn rank(
        &self,
        engine: &mut Engine<'_>,
        state: &[u64],
        ranking: &mut Vec<Candidate>,
        mask: &mut [u64],
    ) {
        let goals = engine.tables.goals();
        let mut declared = |row: u32| {
            Reads(engine, mask).node(goals.utility.get(row));
            engine.real(goals.utility.get(row), state)
        };
        ranking.clear();
        if !self.flags.is_choosy {
            let current = self.goal.as_ref().and_then(|goal| goal.wanted().row(&goals));
            let candidate =
                |row| Candidate { utility: declared(row), is_current: current == Some(row), index: row };
            ranking.extend((0..goals.rows.count()).map(candidate));
        }
        for (entry, index) in self.agenda.listed().iter().zip(goals.rows.count()..) {
            let row = entry.goal.wanted().row(&goals);
            if let Some(row) = row.filter(|_| !self.flags.is_choosy) {
                ranking[row as usize].utility = Utility::NEG_INFINITY;
            }
            let utility = entry.utility.or_else(|| row.map(&mut declared)).unwrap_or(0.0);
            ranking.push(Candidate { utility, is_current: self.goal.as_ref() == Some(&entry.goal), index });
        }
        ranking.retain(|candidate| candidate.utility > Utility::NEG_INFINITY);
        // Adding zero makes minus zero tie with zero.
        let margin = self.rules().margin;
        let worth = |one: &Candidate| one.utility + if one.is_current { margin } else { 0.0 };
        ranking.sort_unstable_by(|a, b| {
            worth(b).total_cmp(&worth(a)).then(b.is_current.cmp(&a.is_current)).then(a.index.cmp(&b.index))
        });
    }
}
