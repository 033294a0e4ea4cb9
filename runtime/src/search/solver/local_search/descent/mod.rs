//! Descent: small changes to a tour, each kept if it saves something, until none does.
//!
//! A change of order or place is first judged by its legs alone, which takes a few additions. Only one that shortens
//! the route is run, and most that cannot work fail at their first errand.

mod reorder;
mod replace;

use super::tour::{Leniency, Tour};
use crate::effort;
use crate::engine::memory::weigh;
use crate::list::List;
use crate::random::combine;
use crate::search::task::Task;
use crate::search::tour::{ANYWHERE, Errand, FAR, Later, Row, VISIT, Walker};
use bitplan_tables::OperatorId;
use core::{iter::once, ops::Range};

/// The kinds of change that are tried at each errand, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Change {
    /// Do it fewer times.
    #[default]
    Trim,
    /// Leave its uses to other errands of its kind.
    Dissolve,
    /// Do it, or a sibling, at another place or time.
    Replace,
    /// Let the stretch that starts with it change places with the next.
    Swap,
    /// Let its visit change places with a later one.
    Exchange,
    /// Make the visits from it on in reverse.
    Reverse,
}

#[derive(Debug, Default)]
pub(super) struct Descent {
    index: usize,
    change: Change,
    /// How far the present kind of change has got.
    cursor: usize,
    /// How many errands in a row have allowed no change.
    unchanged: usize,
    /// The errand cannot be put off to this index or later.
    needed_by: usize,
    /// From the errand on: the indexes of those that have a spot, and then the end.
    cuts: List<usize>,
    /// The same for those that start a visit.
    visits: List<usize>,
    /// What the errand adds to the route.
    detour: i64,
    /// Where else it could go.
    gaps: List<Gap>,
    /// A bit for each hash of an errand and its neighbours that has allowed no change ("don't look" bits).
    settled: List<u64>,
}

/// A place for an errand between two others.
#[derive(Clone, Copy, Debug)]
struct Gap {
    /// It would go before the errand that has this index now.
    at: usize,
    from: u32,
    onward: Option<u32>,
    rows: [Row; 2],
    /// The way that it would replace.
    leg: i64,
}

const SETTLED_WORDS: usize = 64;

weigh!(Descent: cuts, visits, gaps, settled);

/// A tour with what it takes to try changes on it.
struct Site<'s, 't> {
    task: &'s mut Task<'t>,
    walker: &'s mut Walker,
    tour: &'s mut Tour,
    /// Legs are judged with the doors as they are at the end.
    gate: u32,
    end: u64,
}

/// `None` if the slice has ended before the last try.
type Outcome = Result<Option<bool>, Later>;

impl Site<'_, '_> {
    /// The cost of the way between two spots. Where there is none, it is dear but can be added up.
    #[inline]
    fn distance(&mut self, from: u32, to: u32) -> Result<i64, Later> {
        self.task.spend(effort::local_search::DISTANCE);
        Ok(self.walker.travel.distance(self.task, self.gate, from, to)?.into())
    }

    /// Where the character is before an errand.
    #[inline(always)]
    fn spot_before(&self, index: usize) -> u32 {
        self.tour.marks[index].spot
    }

    /// The way from a spot to an errand that has one, or nothing to the end.
    #[inline]
    fn leg(&mut self, from: u32, to: usize) -> Result<i64, Later> {
        match self.tour.errands.get(to) {
            Some(errand) => self.distance(from, errand.spot),
            None => Ok(0),
        }
    }

    /// The way from where the character is before one errand to another errand.
    #[inline]
    fn link(&mut self, after: usize, to: usize) -> Result<i64, Later> {
        self.leg(self.spot_before(after), to)
    }

    /// The first errand from `index` on that has a spot, or the end.
    fn next_cut(&self, index: usize) -> usize {
        index + self.tour.errands[index..].iter().take_while(|errand| errand.spot == ANYWHERE).count()
    }

    /// Whether an errand may be able to run before the one at `index`.
    #[inline]
    fn may_run(&mut self, slot: u32, index: usize, floating: Range<usize>) -> bool {
        let state = self.tour.state(index, self.task.start.len());
        slot == VISIT
            || self.walker.usable(self.task, slot, Some(state)).is_some()
            || self.tour.errands[floating].iter().any(|errand| errand.spot == ANYWHERE)
    }

    /// Makes the trial these stretches of the tour.
    fn arrange(&mut self, stretches: impl IntoIterator<Item = Range<usize>>) {
        self.tour.trial.clear();
        self.tour.owed.clear();
        self.task.spend(effort::local_search::ARRANGE);
        stretches
            .into_iter()
            .for_each(|stretch| self.tour.trial.extend_from_slice(&self.tour.errands[stretch]));
    }

    fn attempt(&mut self, from: usize, leniency: Leniency) -> Result<bool, Later> {
        self.tour.attempt(self.task, self.walker, from, leniency)
    }

    fn is_late(&self) -> bool {
        self.task.engine.effort >= self.end
    }
}

impl Descent {
    /// The word and the bit of the present errand in `settled`.
    fn settled_bit(&self, site: &Site<'_, '_>) -> (usize, u64) {
        let Errand { slot, spot, count } = site.tour.errands[self.index];
        let next = site.tour.errands.get(site.next_cut(self.index + 1)).map_or(ANYWHERE, |next| next.spot);
        let pair = |a: u32, b: u32| u64::from(a) << 32 | u64::from(b);
        let hash =
            combine(pair(slot, spot) ^ u64::from(count) << 20, pair(site.spot_before(self.index), next));
        ((hash >> 6) as usize % SETTLED_WORDS, 1 << (hash % 64))
    }

    pub fn begin(&mut self) {
        self.settled.reset(SETTLED_WORDS, 0);
        (self.index, self.change, self.cursor, self.unchanged) = (0, Change::Trim, 0, 0);
    }

    /// Does a slice of work, and says whether no change helps.
    pub fn advance(
        &mut self,
        task: &mut Task<'_>,
        walker: &mut Walker,
        tour: &mut Tour,
    ) -> Result<bool, Later> {
        if !tour.is_replayed() {
            return tour.replay(task, walker).map(|()| false);
        }
        let (gate, end, count) = (tour.marks[tour.errands.len()].gate, task.slice_end(), tour.errands.len());
        let site = &mut Site { task, walker, tour, gate, end };
        while self.unchanged < count {
            self.index %= count;
            site.task.spend(effort::local_search::DESCENT_STEP);
            let has_spot = site.tour.errands[self.index].spot != ANYWHERE;
            let outcome = match self.change {
                Change::Trim => self.trim(site),
                Change::Dissolve => self.dissolve(site),
                Change::Replace => self.replace(site),
                Change::Swap | Change::Exchange | Change::Reverse if !has_spot => Ok(Some(false)),
                Change::Swap => self.swap(site),
                Change::Exchange => self.exchange(site),
                Change::Reverse => self.reverse(site),
            };
            let Some(is_changed) = outcome? else { return Ok(false) };
            self.cursor = 0;
            if is_changed {
                (self.change, self.unchanged) = (Change::Trim, 0);
                return Ok(false);
            }
            let (word, bit) = if matches!(self.change, Change::Trim | Change::Reverse) {
                self.settled_bit(site)
            } else {
                (0, 0)
            };
            self.change = match self.change {
                // Whether an errand is needed depends on the whole tour, so that is always tried.
                Change::Trim if self.settled[word] & bit == 0 => Change::Dissolve,
                Change::Dissolve => Change::Replace,
                Change::Replace => Change::Swap,
                Change::Swap => Change::Exchange,
                Change::Exchange => Change::Reverse,
                Change::Trim | Change::Reverse => {
                    self.settled[word] |= bit;
                    (self.index, self.unchanged) = (self.index + 1, self.unchanged + 1);
                    Change::Trim
                }
            };
            if site.is_late() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
