//! The changes to one errand: fewer uses, none, or another place and time.

use super::*;
use crate::effort;

impl Descent {
    pub(super) fn trim(&mut self, site: &mut Site<'_, '_>) -> Outcome {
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

    pub(super) fn dissolve(&mut self, site: &mut Site<'_, '_>) -> Outcome {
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
        site.task.spend(effort::local_search::DISSOLVE_PER_NEIGHBOUR * near.len());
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

    pub(super) fn replace(&mut self, site: &mut Site<'_, '_>) -> Outcome {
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
        site.task.spend(effort::local_search::REPLACE + effort::local_search::REPLACE_PER_SIBLING * own);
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
                site.task.spend(effort::local_search::GAP);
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
        site.task.spend(effort::local_search::SIBLING);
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
            site.task.spend(
                effort::local_search::PLACE_SIBLING
                    + effort::local_search::PLACE_SIBLING_PER_GAP * self.gaps.len(),
            );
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
            site.task.spend(effort::local_search::MOVE_VISIT);
            site.tour.trial[at] = Errand { slot: site.walker.slot(site.task, there), spot, ..errand };
        }
        site.attempt(index, Leniency::Strict)
    }
}
