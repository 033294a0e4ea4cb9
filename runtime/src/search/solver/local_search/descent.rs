//! Descent: small changes to a tour, each kept if it saves something, until none does.
//!
//! A change of order or place is first judged by its legs alone, which takes a few additions. Only one that shortens
//! the route is run, and most that cannot work fail at their first errand.

use super::tour::{Leniency, Tour};
use crate::random::combine;
use crate::search::scratch::{reset, weigh};
use crate::search::task::Task;
use crate::search::tour::{ANYWHERE, Errand, FAR, Later, Row, VISIT, Walker};
use alloc::vec::Vec;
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
    cuts: Vec<usize>,
    /// The same for those that start a visit.
    visits: Vec<usize>,
    /// What the errand adds to the route.
    detour: i64,
    /// Where else it could go.
    gaps: Vec<Gap>,
    /// A bit for each hash of an errand and its neighbours that has allowed no change ("don't look" bits).
    settled: Vec<u64>,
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
    #[inline(always)]
    fn distance(&mut self, from: u32, to: u32) -> Result<i64, Later> {
        self.task.spend(30);
        Ok(self.walker.travel.distance(self.task, self.gate, from, to)?.into())
    }

    /// Where the character is before an errand.
    #[inline(always)]
    fn spot_before(&self, index: usize) -> u32 {
        self.tour.marks[index].spot
    }

    /// The way from a spot to an errand that has one, or nothing to the end.
    #[inline(always)]
    fn leg(&mut self, from: u32, to: usize) -> Result<i64, Later> {
        match self.tour.errands.get(to) {
            Some(errand) => self.distance(from, errand.spot),
            None => Ok(0),
        }
    }

    /// The way from where the character is before one errand to another errand.
    #[inline(always)]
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
        self.task.spend(120);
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
    /// Has the next descents look at every errand again.
    pub fn unsettle(&mut self) {
        reset(&mut self.settled, SETTLED_WORDS, 0);
    }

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
            site.task.spend(110);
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

    fn trim(&mut self, site: &mut Site<'_, '_>) -> Outcome {
        let (index, end) = (self.index, site.tour.errands.len());
        let count = site.tour.errands[index].count;
        // A long run is halved first, so that a hundred needless uses do not take a hundred tries.
        for fewer in [count / 2, 1].into_iter().skip(usize::from(count < 8)) {
            site.arrange(once(index..end));
            site.tour.trial[0].count -= fewer;
            if site.attempt(index, Leniency::Lenient)? {
                return Ok(Some(true));
            }
        }
        self.needed_by = index + site.tour.first_short;
        Ok(Some(false))
    }

    fn dissolve(&mut self, site: &mut Site<'_, '_>) -> Outcome {
        let (index, end, errand) = (self.index, site.tour.errands.len(), site.tour.errands[self.index]);
        if errand.spot == ANYWHERE || errand.slot == VISIT {
            return Ok(Some(false));
        }
        let next = site.next_cut(index + 1);
        let is_heir = |at: &usize| {
            let other = site.tour.errands[*at].slot;
            *at != index && other != VISIT && site.walker.are_siblings(errand.slot, other)
        };
        let near = index.saturating_sub(site.task.tuning.window as usize)..end;
        let (Some(first), later) = (near.clone().find(is_heir), (index..end).any(|at| is_heir(&at))) else {
            return Ok(Some(false));
        };
        site.task.spend(15 * near.len());
        if site.link(index, index)? + site.link(index + 1, next)? <= site.link(index, next)? {
            return Ok(Some(false));
        }
        for from in [(first < index).then_some(first), later.then_some(index)].into_iter().flatten() {
            site.arrange([from..index, index + 1..end]);
            site.tour.owed.push(errand);
            if site.attempt(from, Leniency::Lenient)? {
                return Ok(Some(true));
            }
        }
        Ok(Some(false))
    }

    fn replace(&mut self, site: &mut Site<'_, '_>) -> Outcome {
        let errand = site.tour.errands[self.index];
        if errand.slot == VISIT {
            return Ok(Some(false));
        }
        if self.cursor == 0 && errand.spot != ANYWHERE {
            self.list_gaps(site)?;
        }
        let operator = site.walker.operator(errand.slot);
        let siblings = site.task.routes.siblings_of(operator);
        // In a large family, those nearest in the table are tried.
        let (own, most) = (
            siblings.clone().position(|sibling| sibling == operator.0).unwrap_or(0),
            site.task.tuning.siblings as usize,
        );
        site.task.spend(60 + 10 * own);
        let others = siblings
            .skip(own.saturating_sub(most / 2))
            .take(most)
            .map(OperatorId)
            .filter(|sibling| *sibling != operator);
        for sibling in [operator].into_iter().chain(others).skip(self.cursor) {
            if site.is_late() {
                return Ok(None);
            }
            if self.replace_by(site, errand, sibling)? {
                return Ok(Some(true));
            }
            self.cursor += 1;
        }
        Ok(Some(false))
    }

    /// Lists the gaps of the tour without the errand, from the last that it can be put off to.
    fn list_gaps(&mut self, site: &mut Site<'_, '_>) -> Result<(), Later> {
        let (index, window, next) =
            (self.index, site.task.tuning.window as usize, site.next_cut(self.index + 1));
        self.gaps.clear();
        self.detour = site.link(index, index)? + site.link(index + 1, next)? - site.link(index, next)?;
        let places =
            index.saturating_sub(window)..=self.needed_by.min(index + window).min(site.tour.errands.len());
        for at in places.rev().filter(|at| *at != index + 1) {
            let to = if at == index { next } else { at };
            let onward = site.tour.errands.get(to).map(|errand| errand.spot);
            if onward != Some(ANYWHERE) {
                let from = site.spot_before(if at > index && at <= next { index } else { at });
                let leg = site.leg(from, to)?;
                // The way back is taken for the way on, which spares a row for each sibling.
                let rows = [Some(from), onward]
                    .map(|spot| spot.map_or(Row::default(), |spot| site.walker.travel.row(site.gate, spot)));
                self.gaps.push(Gap { at, from, onward, rows, leg });
                site.task.spend(70);
            }
        }
        Ok(())
    }

    fn replace_by(
        &mut self,
        site: &mut Site<'_, '_>,
        errand: Errand,
        sibling: OperatorId,
    ) -> Result<bool, Later> {
        let (index, end) = (self.index, site.tour.errands.len());
        let state = site.tour.state(index, site.task.start.len());
        let costs = [site.walker.operator(errand.slot), sibling]
            .map(|operator| i64::from(site.task.engine.cost(operator, state)));
        let mut saving = (costs[0] - costs[1]) * i64::from(errand.count);
        site.task.spend(170);
        if errand.spot == ANYWHERE {
            if saving <= 0 || site.task.routes.place_of(sibling).len() > 0 && site.walker.is_folded() {
                return Ok(false);
            }
            site.arrange(once(index..end));
            site.tour.trial[0].slot = site.walker.slot(site.task, sibling);
            return site.attempt(index, Leniency::Strict);
        }
        saving += self.detour;
        for spot in site.task.routes.place_of(sibling).take(site.task.tuning.siblings as usize) {
            if spot != errand.spot && self.move_visit(site, sibling, spot)? {
                return Ok(true);
            }
            site.task.spend(90 + 25 * self.gaps.len());
            for &Gap { at, from, onward, rows, leg } in self.gaps.iter().filter(|_| saving > 0) {
                let [there, back] = rows.map(|row| site.walker.travel.at_least(row, spot));
                if i64::from(there) + if back == FAR { 0 } else { back.into() } - leg >= saving {
                    continue;
                }
                let (there, back) =
                    (site.distance(from, spot)?, onward.map_or(Ok(0), |onward| site.distance(onward, spot))?);
                if there + if back == FAR.into() { 0 } else { back } - leg >= saving {
                    continue;
                }
                let slot = site.walker.slot(site.task, sibling);
                if at <= index && !site.may_run(slot, at, at..index) {
                    continue;
                }
                if at <= index {
                    site.arrange([index..index + 1, at..index, index + 1..end])
                } else {
                    site.arrange([index + 1..at, index..index + 1, at..end])
                }
                site.tour.trial[at.saturating_sub(index + 1)] = Errand { slot, spot, ..errand };
                if site.attempt(at.min(index), Leniency::Strict)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Moves a visit of several errands to another spot, if each has a sibling there.
    fn move_visit(&mut self, site: &mut Site<'_, '_>, sibling: OperatorId, spot: u32) -> Result<bool, Later> {
        let (index, errands) = (self.index, &site.tour.errands);
        let here = errands[index].spot;
        let next = index
            + errands[index..]
                .iter()
                .take_while(|errand| errand.spot == here || errand.spot == ANYWHERE)
                .count();
        let end = errands.len();
        if site.spot_before(index) == here || site.next_cut(index + 1) >= next {
            return Ok(false);
        }
        let onward = errands
            .get(next)
            .map(|errand| errand.spot)
            .map_or(Ok(0), |onward| site.distance(onward, spot))?;
        if site.distance(site.spot_before(index), spot)? + onward
            >= site.link(index, index)? + site.link(next, next)?
        {
            return Ok(false);
        }
        site.arrange(once(index..end));
        for at in 0..next - index {
            let errand = site.tour.trial[at];
            if errand.spot == ANYWHERE || errand.slot == VISIT {
                continue;
            }
            let (routes, operator) = (&site.task.routes, site.walker.operator(errand.slot));
            let mut options = [if at == 0 { sibling } else { operator }]
                .into_iter()
                .chain(routes.siblings_of(operator).map(OperatorId));
            let Some(there) = options.find(|option| routes.place_of(*option).any(|other| other == spot))
            else {
                return Ok(false);
            };
            site.task.spend(200);
            site.tour.trial[at] = Errand { slot: site.walker.slot(site.task, there), spot, ..errand };
        }
        site.attempt(index, Leniency::Strict)
    }

    fn list_cuts(&mut self, site: &mut Site<'_, '_>) {
        let (errands, window) = (&site.tour.errands, site.task.tuning.window as usize);
        self.cuts.clear();
        self.cuts.extend(
            (self.index..=errands.len())
                .filter(|at| errands.get(*at).is_none_or(|errand| errand.spot != ANYWHERE))
                .take(window + 1),
        );
        self.visits.clear();
        self.visits.extend(
            self.cuts
                .iter()
                .filter(|at| errands.get(**at).is_none_or(|errand| errand.spot != site.spot_before(**at))),
        );
        site.task.spend(60 + 45 * self.cuts.len());
    }

    fn swap(&mut self, site: &mut Site<'_, '_>) -> Outcome {
        if self.cursor == 0 {
            self.list_cuts(site);
        }
        let (first, end, segment) = (self.index, site.tour.errands.len(), site.task.tuning.segment as usize);
        while self.cursor + 2 < self.cuts.len() {
            if site.is_late() {
                return Ok(None);
            }
            let (length, middle) = (self.cursor + 1, self.cuts[self.cursor + 1]);
            if site.may_run(site.tour.errands[middle].slot, first, first..middle) {
                let opening =
                    site.link(first, middle)? - site.link(first, first)? - site.link(middle, middle)?;
                for &last in
                    self.cuts[length + 1..].iter().take(if length <= segment { usize::MAX } else { segment })
                {
                    if opening + site.link(last, first)? + site.link(middle, last)?
                        >= site.link(last, last)?
                    {
                        continue;
                    }
                    site.arrange([middle..last, first..middle, last..end]);
                    if site.attempt(first, Leniency::Strict)? {
                        return Ok(Some(true));
                    }
                    // A longer stretch would fail at the same errand.
                    if site.tour.first_short < last - middle {
                        break;
                    }
                }
            }
            self.cursor += 1;
        }
        Ok(Some(false))
    }

    fn exchange(&mut self, site: &mut Site<'_, '_>) -> Outcome {
        let end = site.tour.errands.len();
        while let (Some(&[first, gap]), Some(&[other, last])) = (
            self.visits.first_chunk(),
            self.visits.get(self.cursor + 2..).and_then(|rest| rest.first_chunk()),
        ) {
            if first != self.index {
                break;
            }
            if site.is_late() {
                return Ok(None);
            }
            let before = site.link(first, first)?
                + site.link(gap, gap)?
                + site.link(other, other)?
                + site.link(last, last)?;
            let after = site.link(first, other)?
                + site.link(last, gap)?
                + site.link(other, first)?
                + site.link(gap, last)?;
            if after < before && site.may_run(site.tour.errands[other].slot, first, first..other) {
                site.arrange([other..last, gap..other, first..gap, last..end]);
                if site.attempt(first, Leniency::Strict)? {
                    return Ok(Some(true));
                }
            }
            self.cursor += 1;
        }
        Ok(Some(false))
    }

    fn reverse(&mut self, site: &mut Site<'_, '_>) -> Outcome {
        let (first, end) = (self.index, site.tour.errands.len());
        while let Some(&[other, last]) = self
            .visits
            .get(self.cursor + 3..)
            .and_then(|rest| rest.first_chunk())
            .filter(|_| self.visits[0] == first)
        {
            if site.is_late() {
                return Ok(None);
            }
            let before = site.link(first, first)? + site.link(last, last)?;
            if site.link(first, other)? + site.link(self.visits[1], last)? < before
                && site.may_run(site.tour.errands[other].slot, first, 0..0)
            {
                let visits = self.visits[..self.cursor + 5].windows(2).rev().map(|pair| pair[0]..pair[1]);
                site.arrange(visits.chain(once(last..end)));
                if site.attempt(first, Leniency::Strict)? {
                    return Ok(Some(true));
                }
            }
            self.cursor += 1;
        }
        Ok(Some(false))
    }
}
