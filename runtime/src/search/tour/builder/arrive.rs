//! Makes up on arrival for what the way there has undone, as when one must take cover anew in each place.
//!
//! A relaxed plan cannot see that, and would have it done before setting off in every round.

use super::*;
use bitplan_tables::OperatorId;

impl Builder {
    /// For an errand that has failed: goes there, and does it after the cheapest step that lets it run. Returns its uses.
    ///
    /// If there is no such step, or the answer has to wait, nothing changes.
    pub(super) fn run_after_a_step(
        &mut self,
        task: &mut Task<'_>,
        walker: &mut Walker,
        errand: Errand,
    ) -> Result<u32, Later> {
        if !walker.has_side_effects
            || !task.is_one_of_many()
            || errand.spot == ANYWHERE
            || errand.spot == walker.mark.spot
        {
            return Ok(0);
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
        if walker.run(task, Errand { slot: VISIT, count: 1, ..errand })?.count == 0 {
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
