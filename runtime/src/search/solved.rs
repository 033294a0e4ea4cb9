//! Looks a goal's plan up in the list that the compiler has made. This comes before every search, and mostly in place of it.

use super::path::Path;
use super::{Progress, Quality, Steps};
use crate::engine::memory::{bytes_of, grown, weigh};
use crate::engine::{Answers, Game, Target};
use bitplan_tables::{OperatorId, PlanList, Tables};

/// How many entries are passed for a unit of work.
const ENTRIES_PER_UNIT: u32 = 2000;

#[derive(Debug, Default)]
pub(super) struct Lookup {
    /// The list's answer, once it has given one.
    pub outcome: Option<Progress>,
    /// The list has no answer, so the search is to find one.
    has_failed: bool,
    pub work: u64,
    plan: Path,
}

weigh!(Lookup: plan);

/// What a lookup is about.
pub(super) struct Question<'a> {
    pub tables: Tables<'a>,
    pub target: &'a Target,
    pub start: &'a [u64],
    pub memory_cap: usize,
}

/// The list of a declared goal, if the compiler has made one.
#[inline(always)]
pub(super) fn list<'a>(tables: Tables<'a>, target: &Target) -> Option<PlanList<'a>> {
    tables.solutions().list(target.row?)
}

/// Whether the game allows an entry's plan at its own cost. Then it is still the cheapest, since no other has got cheaper.
#[inline(never)]
fn stands(list: &PlanList<'_>, entry: u32, game: &mut dyn Game, answers: &mut Answers) -> bool {
    let restricts = game.restricts();
    let has_surcharges = game.has_surcharges();
    // A lookup has one price, whatever it asks.
    let effort = &mut 0;
    !restricts && !has_surcharges
        || list.plan(entry).all(|(operator, _)| {
            (!restricts || answers.allows(game, operator, effort))
                && (!has_surcharges || answers.surcharge(game, operator, effort) == 0)
        })
}

impl Lookup {
    #[inline]
    pub fn clear(&mut self) {
        self.outcome = None;
        self.has_failed = false;
        self.work = 0;
        self.plan.clear();
    }

    /// Looks for at most `budget` units of work. Gives `None` if the list has no answer.
    #[inline]
    pub fn run(
        &mut self,
        Question { tables, target, start, memory_cap }: Question<'_>,
        game: &mut dyn Game,
        answers: &mut Answers,
        budget: u64,
    ) -> Option<Progress> {
        if self.has_failed || self.outcome.is_some() {
            return self.outcome;
        }
        let list = list(tables, target)?;
        let granted = self.work.saturating_add(budget);
        let found = loop {
            if self.work == granted {
                return Some(Progress::Paused);
            }
            let first = self.work as u32 * ENTRIES_PER_UNIT;
            self.work += 1;
            let found = list.find(start, first..first + ENTRIES_PER_UNIT);
            if found.is_some() || first + ENTRIES_PER_UNIT >= list.entries() {
                break found;
            }
        };
        self.outcome = match found {
            None => list.bound().is_none().then_some(Progress::Impossible),
            Some(entry) => {
                let room = memory_cap.saturating_sub(bytes_of(start));
                (stands(&list, entry, game, answers) && self.take(&list, entry, room))
                    .then_some(Progress::Found)
            }
        };
        self.has_failed = self.outcome.is_none();
        self.outcome
    }

    /// Copies an entry's plan, and says whether it fits in so many bytes.
    #[inline]
    fn take(&mut self, list: &PlanList<'_>, entry: u32, room: usize) -> bool {
        list.plan(entry).for_each(|(operator, cost)| self.plan.push(operator, cost));
        let fits = grown::<OperatorId>(self.plan.operators.len().max(4)) <= room;
        if !fits {
            self.plan = Path::default();
        }
        fits
    }

    /// The plan that the list has given, if it has.
    #[inline]
    pub fn best(&self) -> Option<Steps<'_>> {
        let Path { operators, cost } = &self.plan;
        (self.outcome == Some(Progress::Found)).then_some(Steps {
            operators,
            cost: *cost,
            quality: Quality::Cheapest,
        })
    }
}
