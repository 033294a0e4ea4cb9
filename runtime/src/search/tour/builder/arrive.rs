//! Makes up on arrival for what the way there has undone, as when one must take cover anew in each place.
//!
//! A relaxed plan cannot see that, and would have it done before setting off in every round.

use super::*;
use bitplan_tables::OperatorId;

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
        copy(&mut self.departure, &walker.state);
        let found = self.find_step(task, walker, errand);
        walker.state.copy_from_slice(&self.departure);
        walker.mark = mark;
        let Some(step) = found? else { return Ok(0) };
        self.run(task, walker, step)?;
        self.run(task, walker, errand)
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
        copy(&mut self.arrival, &walker.state);
        let mut steps: Vec<(u32, OperatorId)> = Vec::new();
        task.for_candidates(&self.arrival, |task, operator| {
            if !task.routes.is_edge(operator) && task.engine.passes(operator, &self.arrival) {
                steps.push((task.engine.cost(operator, &self.arrival), operator));
            }
        });
        crate::sort::sort(&mut steps);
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
