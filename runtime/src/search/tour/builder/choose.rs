//! Chooses the next errand of a round.

use super::*;
use crate::effort;

impl Builder {
    /// Does the next errand, and says whether there may be more in this round.
    pub(super) fn pick(
        &mut self,
        task: &mut Task<'_>,
        walker: &mut Walker,
        guide: &Guide,
    ) -> Result<bool, Later> {
        let nearest = self.nearest(task, walker, guide, None)?;
        let is_waiting = |(chore, step): (&Chore, &Use)| step.is_investment && chore.left > 0;
        let waits = nearest.is_none_or(|(index, _)| !guide.plan.steps[index].is_investment)
            && self.chores.iter().zip(&guide.plan.steps).any(is_waiting);
        if waits && self.refill(task, walker, guide, &[Urgency::Investment])? {
            return Ok(true);
        }
        let Some((index, errand)) = nearest else {
            if let Some((index, errand)) = self.failed.filter(|(index, _)| self.chores[*index].is_blocked) {
                let count = self.attempt_elsewhere(task, walker, errand)?;
                self.failed = None;
                if count > 0 {
                    self.note(index, count);
                    return Ok(true);
                }
            }
            return self.refill(
                task,
                walker,
                guide,
                &[Urgency::Chore, Urgency::Goal, Urgency::Way][..2 + usize::from(self.is_stranded)],
            );
        };
        let count = self.uses_before_a_stop(task, walker, guide, index, errand);
        if !self.call_at_station(task, walker, guide, Errand { count, ..errand })? {
            let count = self.attempt(task, walker, Errand { count, ..errand })?;
            // The first chores are the goal's own.
            if count == 0 && self.failed.is_none_or(|(other, _)| index <= other) {
                self.failed = Some((index, errand));
            }
            self.note(index, count);
        }
        Ok(true)
    }

    /// Fills up if an errand would leave the character stranded, and says whether it did.
    pub(super) fn call_at_station(
        &mut self,
        task: &mut Task<'_>,
        walker: &mut Walker,
        guide: &Guide,
        errand: Errand,
    ) -> Result<bool, Later> {
        let Some(call) = self.stations.call_before(task, walker, guide, errand)? else { return Ok(false) };
        Ok(self.run(task, walker, call)? > 0)
    }

    fn note(&mut self, index: usize, count: u32) {
        self.chores[index].left = self.chores[index].left.saturating_sub(count);
        if count == 0 {
            (self.chores[index].is_blocked, self.is_stranded) = (true, true);
            self.checkpoint.clear();
        } else {
            self.chores.iter_mut().for_each(|chore| chore.is_blocked = false);
        }
    }

    /// The nearest chore that can be done: in full if there is one. With an `urgency`, a refill that is so urgent.
    fn nearest(
        &mut self,
        task: &mut Task<'_>,
        walker: &mut Walker,
        guide: &Guide,
        urgency: Option<Urgency>,
    ) -> Result<Option<(usize, Errand)>, Later> {
        let mut best: Option<((bool, bool, u64), usize, Errand)> = None;
        task.spend(
            effort::construction::NEAREST + effort::construction::NEAREST_PER_CHORE * self.chores.len(),
        );
        for (index, (chore, step)) in self.chores.iter().zip(&guide.plan.steps).enumerate() {
            let is_due = match urgency {
                _ if chore.slot == VISIT || chore.is_blocked || step.is_refill != urgency.is_some() => false,
                None => chore.left > 0,
                Some(urgency) => shortfall(task, walker, guide, &self.chores, step.rule, urgency).is_some(),
            };
            let Some(slot) = is_due.then(|| walker.usable(task, chore.slot, None)).flatten() else {
                continue;
            };
            let (distance, spot) = nearest_spot(task, walker, guide, slot)?;
            let count = chore.left.clamp(1, MOST_USES);
            let is_linear = walker.decoder.operators[slot as usize].is_linear
                && walker.decoder.may_apply(slot, &walker.state);
            let is_partial = urgency.is_none()
                && count > 1
                && is_linear
                && walker.decoder.uses(slot, &walker.state, count) < count;
            let rank = (
                !step.is_investment,
                is_partial && distance > 0,
                2 * u64::from(distance) + u64::from(is_partial),
            );
            task.spend(effort::construction::CANDIDATE);
            if distance != FAR && best.is_none_or(|(least, ..)| rank < least) {
                best = Some((rank, index, Errand { slot, spot, count: if is_linear { count } else { 1 } }));
            }
        }
        Ok(best.map(|(_, index, errand)| (index, errand)))
    }

    /// A run stops where it meets an equality that another chore needs, since going on would lose it again.
    fn uses_before_a_stop(
        &self,
        task: &mut Task<'_>,
        walker: &Walker,
        guide: &Guide,
        index: usize,
        errand: Errand,
    ) -> u32 {
        let mut count = errand.count;
        let stops =
            guide.plan.thresholds.iter().filter(|(threshold, _)| threshold.is_exact && errand.count > 1);
        for (threshold, _) in
            stops.filter(|(_, owner)| self.chores.get(*owner as usize).is_some_and(|chore| chore.left > 0))
        {
            let gap = threshold.least.saturating_sub(guide.additive.stocks.read(
                task,
                threshold.quantity,
                &walker.state,
            ));
            let mut yields = task
                .relaxed
                .quantities
                .yields_of(guide.plan.steps[index].rule)
                .map(|at| task.relaxed.quantities.yield_at(at));
            if let Some(gained) = yields.find(|gained| gained.quantity == threshold.quantity && gap > 0) {
                count = count.min((gap / gained.most).clamp(1, MOST_USES.into()) as u32);
            }
            task.spend(effort::construction::USES);
        }
        count
    }

    /// Takes the nearest of the most urgent refills, and says whether there was one.
    fn refill(
        &mut self,
        task: &mut Task<'_>,
        walker: &mut Walker,
        guide: &Guide,
        urgencies: &[Urgency],
    ) -> Result<bool, Later> {
        if !guide.plan.steps.iter().any(|step| step.is_refill) {
            return Ok(false);
        }
        walker.sync(task);
        for &urgency in urgencies {
            let Some((index, errand)) = self.nearest(task, walker, guide, Some(urgency))? else { continue };
            let rule = guide.plan.steps[index].rule;
            let Some((quantity, least)) = shortfall(task, walker, guide, &self.chores, rule, urgency) else {
                continue;
            };
            if !self.stations.is_fuel(quantity)
                && self.call_at_station(task, walker, guide, Errand { count: 1, ..errand })?
            {
                return Ok(true);
            }
            let before = guide.additive.stocks.read(task, quantity, &walker.state);
            let count = self.run(task, walker, Errand { count: 1, ..errand })?;
            let after = guide.additive.stocks.read(task, quantity, &walker.state);
            self.note(index, count);
            self.is_stranded &= urgency != Urgency::Way;
            self.chores[index].is_blocked = after <= before;
            let mut yields =
                task.relaxed.quantities.yields_of(rule).map(|at| task.relaxed.quantities.yield_at(at).rise);
            if before < after
                && after < least
                && !yields.any(|rise| matches!(rise, Rise::Transfer(_) | Rise::Reset))
            {
                // Half of the rest goes in one run, as another chore may get ready sooner on what else this yields.
                let count = ((least - after) / (after - before) / 2).min(MOST_USES.into()) as u32;
                if count > 0 {
                    self.run(task, walker, Errand { count, ..errand })?;
                }
            }
            return Ok(true);
        }
        Ok(false)
    }
}

/// Who has to be short of something for a refill to be taken.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Urgency {
    /// A chore that makes others yield more. It comes before all others.
    Investment,
    Chore,
    /// The goal, a move or another refill.
    Goal,
    /// Nobody, but a way could not be walked.
    Way,
}

/// A quantity that a rule yields and that is short, with the value that is needed next.
fn shortfall(
    task: &mut Task<'_>,
    walker: &Walker,
    guide: &Guide,
    chores: &[Chore],
    rule: u32,
    urgency: Urgency,
) -> Option<(Quantity, i64)> {
    let is_urgent = |owner: u32| match chores.get(owner as usize) {
        Some(chore) if chore.slot != VISIT && !guide.plan.steps[owner as usize].is_refill => {
            chore.left > 0
                && (urgency != Urgency::Investment || guide.plan.steps[owner as usize].is_investment)
        }
        _ => urgency == Urgency::Goal,
    };
    let mut refilled =
        guide.plan.refills.iter().filter(|(refill, _)| *refill == rule).map(|(_, quantity)| *quantity);
    refilled.find_map(|quantity| {
        let value = guide.additive.stocks.read(task, quantity, &walker.state);
        task.spend(
            effort::construction::SHORTFALL
                + effort::construction::SHORTFALL_PER_THRESHOLD * guide.plan.thresholds.len(),
        );
        let short = guide.plan.thresholds.iter().filter(|(threshold, owner)| {
            threshold.quantity == quantity && value < threshold.least && is_urgent(*owner)
        });
        let least = short.map(|(threshold, _)| threshold.least).min();
        Some((quantity, if urgency == Urgency::Way { value } else { least? }))
    })
}

/// The nearest spot where an operator can be done, with its distance.
fn nearest_spot(
    task: &mut Task<'_>,
    walker: &mut Walker,
    guide: &Guide,
    slot: u32,
) -> Result<(u32, u32), Later> {
    if !walker.needs_spot(task, slot) {
        return Ok((0, ANYWHERE));
    }
    let place = task.routes.place_of(walker.operator(slot));
    task.spend(effort::construction::PLACE + effort::construction::PLACE_PER_SPOT * place.len());
    if place.len() == 0 {
        return Ok(spot_for_pinned(task, walker, guide, slot)?.unwrap_or((0, walker.mark.spot)));
    }
    if place.clone().any(|spot| spot == walker.mark.spot) {
        return Ok((0, walker.mark.spot));
    }
    place
        .map(|spot| Ok((walker.distance(task, spot)?, spot)))
        .try_fold((FAR, ANYWHERE), |best, next| Ok(best.min(next?)))
}

/// An operator whose conditions mix the position with other facts is tried here, and where the relaxed plan goes.
fn spot_for_pinned(
    task: &mut Task<'_>,
    walker: &mut Walker,
    guide: &Guide,
    slot: u32,
) -> Result<Option<(u32, u32)>, Later> {
    let (here, mut best) = (walker.mark.spot, None);
    let bits = guide.plan.steps.iter().filter_map(|step| match guide.additive.meaning(task, step.fact) {
        Meaning::Literal(literal) if literal.value() => task.routes.spot_with(literal.bit()),
        Meaning::Literal(_) | Meaning::Test(_) | Meaning::Threshold(_) | Meaning::Helper => None,
    });
    let mut spots = [here; 8];
    spots[1..].iter_mut().zip(bits).for_each(|(spot, found)| *spot = found);
    task.spend(effort::construction::PINNED_PER_STEP * guide.plan.steps.len());
    for (index, spot) in spots.into_iter().enumerate().filter(|(index, spot)| *index == 0 || *spot != here) {
        walker.mark.spot = spot;
        walker.sync(task);
        let applies = walker.decoder.applicable(&mut task.engine, slot, &walker.state);
        walker.mark.spot = here;
        if applies {
            let distance = walker.distance(task, spot)?;
            best = best.filter(|(least, _)| *least <= distance).or(Some((distance, spot)));
            if index == 0 {
                break;
            }
        }
    }
    Ok(best)
}
