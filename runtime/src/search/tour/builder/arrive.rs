//! Makes up on arrival for what the way there has undone, as when one must take cover anew in each place.
//!
//! A relaxed plan cannot see that, and would have it done before setting off in every round.

use super::*;
use crate::sort::sort;
use smallvec::SmallVec;

const MOST_OTHER_PLACES: usize = 8;

impl Builder {
    /// Does an errand, if need be after the cheapest step at its spot that lets it run. Returns how many uses that was.
    ///
    /// If that is none, or the answer has to wait, nothing changes.
    pub fn attempt(
        &mut self,
        task: &mut Task<'_>,
        walker: &mut Walker,
        errand: Errand,
    ) -> Result<u32, Later> {
        let count = self.run(task, walker, errand)?;
        // Elsewhere another estimate is cheap, and knows more.
        if count > 0 || !walker.has_side_effects || errand.spot == ANYWHERE || !task.is_one_of_many() {
            return Ok(count);
        }
        let mark = walker.mark;
        self.departure.assign(&walker.state);
        let found = self.find_step(task, walker, errand);
        walker.state.copy_from_slice(&self.departure);
        walker.mark = mark;
        let Some(step) = found? else { return Ok(0) };
        self.run(task, walker, step)?;
        self.run(task, walker, errand)
    }

    /// For an errand that has failed: does the nearest of its siblings that can be done, since claims may close all that it
    /// takes in one place. Returns how many uses that was.
    pub fn attempt_elsewhere(
        &mut self,
        task: &mut Task<'_>,
        walker: &mut Walker,
        errand: Errand,
    ) -> Result<u32, Later> {
        if !walker.has_side_effects || errand.spot == ANYWHERE || !task.is_one_of_many() {
            return Ok(0);
        }
        let mut others = SmallVec::<[_; 16]>::new();
        let all = task.routes.siblings_of(walker.operator(errand.slot));
        task.list_live(all.map(OperatorId), &mut self.siblings);
        for &sibling in &self.siblings {
            for spot in task.routes.place_of(sibling).filter(|spot| *spot != errand.spot) {
                others.push((walker.distance(task, spot)?, spot, sibling));
            }
        }
        sort(&mut others);
        for (_, spot, sibling) in others.into_iter().take(MOST_OTHER_PLACES) {
            let errand = Errand { slot: walker.slot(task, sibling), spot, ..errand };
            if let count @ 1.. = self.attempt(task, walker, errand)? {
                return Ok(count);
            }
        }
        Ok(0)
    }

    fn find_step(
        &mut self,
        task: &mut Task<'_>,
        walker: &mut Walker,
        errand: Errand,
    ) -> Result<Option<Errand>, Later> {
        walker.run(task, Errand { slot: VISIT, count: 1, ..errand })?;
        if walker.mark.spot != errand.spot {
            return Ok(None);
        }
        walker.sync(task);
        let arrival = walker.mark;
        self.arrival.assign(&walker.state);
        let mut steps = SmallVec::<[_; 16]>::new();
        task.for_candidates(&self.arrival, |task, operator| {
            if !task.routes.is_edge(operator) && task.engine.passes(operator, &self.arrival) {
                steps.push((task.engine.cost(operator, &self.arrival), operator));
            }
        });
        sort(&mut steps);
        for (_, operator) in steps.into_iter().take(task.tuning.siblings as usize) {
            walker.state.copy_from_slice(&self.arrival);
            walker.mark = arrival;
            let step = Errand { slot: walker.slot(task, operator), count: 1, ..errand };
            if walker.run(task, step)?.count > 0 && walker.run(task, errand)?.count > 0 {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }
}
