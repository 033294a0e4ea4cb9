//! Keeps a tour from being stranded where travel spends something, such as fuel or air.
//!
//! An errand is *safe* if the character can get there, and from there to the goal or to a station. Before one that is
//! not, the tour calls at the station on the way that makes it safe, or else at one that is nearer to it.

use super::{ANYWHERE, Errand, FAR, Later, VISIT, Walker};
use crate::effort;
use crate::engine::memory::weigh;
use crate::list::List;
use crate::search::heuristic::Guide;
use crate::search::task::Task;
use crate::sort::sort;
use bitplan_tables::{Quantity, Rise};

/// How many stations are tried in full for one errand.
const TRIES: usize = 4;

#[derive(Debug, Default)]
pub(super) struct Stations {
    fuel: Option<Quantity>,
    list: List<Errand>,
    /// Each station's way through it and its way on, for the errand in hand.
    ranked: List<(u64, u32, usize)>,
    backup: List<u64>,
}

weigh!(Stations: list, ranked, backup);

impl Stations {
    pub fn clear(&mut self) {
        self.fuel = None;
        self.list.clear();
    }

    pub fn is_fuel(&self, quantity: Quantity) -> bool {
        self.fuel == Some(quantity)
    }

    /// Takes note of a move of the relaxed plan. The first that spends something which can be had tells the fuel.
    pub fn learn(&mut self, task: &mut Task<'_>, walker: &mut Walker, guide: &Guide, rule: u32) {
        for index in task.relaxed.quantities.yields_of(rule) {
            let spent = task.relaxed.quantities.yield_at(index);
            if !self.list.is_empty() || spent.rise != Rise::Exact {
                continue;
            }
            self.fuel = Some(spent.quantity.opposite());
            let producers = task.relaxed.quantities.producers.get(spent.quantity.opposite().0);
            for index in producers
                .take(task.tuning.producers as usize)
                .filter(|index| guide.additive.has_fired(*index))
            {
                for operator in task.relaxed.members(task.relaxed.quantities.yield_at(index).action) {
                    task.spend(effort::construction::LEARN_STATION);
                    if !task.routes.is_edge(operator) && self.list.len() < task.tuning.producers as usize {
                        let (slot, place) = (walker.slot(task, operator), task.routes.place_of(operator));
                        let anywhere = (place.len() == 0).then_some(ANYWHERE);
                        self.list.extend(place.take(TRIES).chain(anywhere).map(|spot| Errand {
                            slot,
                            spot,
                            count: 1,
                        }));
                    }
                }
            }
        }
    }

    /// The call to make before an errand, if it is not safe and one helps.
    pub fn call_before(
        &mut self,
        task: &mut Task<'_>,
        walker: &mut Walker,
        guide: &Guide,
        errand: Errand,
    ) -> Result<Option<Errand>, Later> {
        if self.list.is_empty()
            || errand.spot == ANYWHERE
            || self.is_safe(task, walker, guide, None, errand)?.1
        {
            return Ok(None);
        }
        let (gate, direct) = (walker.mark.gate, walker.distance(task, errand.spot)?);
        self.ranked.clear();
        for (index, station) in self.list.iter().enumerate() {
            let there = walker.distance(task, station.spot)?;
            let onward = if station.spot == ANYWHERE {
                direct
            } else {
                walker.travel.distance(task, gate, errand.spot, station.spot)?
            };
            self.ranked.extend((there != FAR).then_some((
                u64::from(there) + u64::from(onward),
                onward,
                index,
            )));
            task.spend(effort::construction::CALL_AT_STATION);
        }
        sort(&mut self.ranked);
        let mut nearer: Option<(u32, Errand)> = None;
        for rank in 0..self.ranked.len().min(2 * TRIES) {
            let (_, onward, index) = self.ranked[rank];
            let station = self.list[index];
            match self.is_safe(task, walker, guide, Some(station), errand)? {
                (true, true) => return Ok(Some(station)),
                (true, false) if onward <= direct && nearer.is_none_or(|(least, _)| onward < least) => {
                    nearer = Some((onward, station))
                }
                _ => {}
            }
        }
        Ok(nearer.map(|(_, station)| station))
    }

    /// Whether the call gives fuel, and whether the errand is safe after it. The walker is left as it was.
    fn is_safe(
        &mut self,
        task: &mut Task<'_>,
        walker: &mut Walker,
        guide: &Guide,
        call: Option<Errand>,
        errand: Errand,
    ) -> Result<(bool, bool), Later> {
        let mark = walker.mark;
        self.backup.assign(&walker.state);
        let answer = self.try_out(task, walker, guide, call, errand);
        walker.state.copy_from_slice(&self.backup);
        walker.mark = mark;
        answer
    }

    fn try_out(
        &self,
        task: &mut Task<'_>,
        walker: &mut Walker,
        guide: &Guide,
        call: Option<Errand>,
        errand: Errand,
    ) -> Result<(bool, bool), Later> {
        if let (Some(call), Some(fuel)) = (call, self.fuel) {
            walker.run(task, Errand { slot: VISIT, ..call })?;
            let (is_there, before) = (
                call.spot == ANYWHERE || walker.mark.spot == call.spot,
                guide.additive.stocks.read(task, fuel, &walker.state),
            );
            if !is_there
                || walker.run(task, call)?.count == 0
                || guide.additive.stocks.read(task, fuel, &walker.state) <= before
            {
                return Ok((false, false));
            }
        }
        if walker.run(task, errand)?.count == 0 {
            return Ok((true, false));
        }
        if walker.reached(task) {
            return Ok((true, true));
        }
        let mut nearest = (FAR, ANYWHERE);
        for station in &self.list {
            nearest = nearest.min((walker.distance(task, station.spot)?, station.spot));
        }
        task.spend(effort::construction::TRY_STATION * self.list.len());
        Ok((
            true,
            nearest.0 == 0
                || nearest.0 != FAR
                    && walker.run(task, Errand { slot: VISIT, spot: nearest.1, count: 1 })?.count > 0,
        ))
    }
}
