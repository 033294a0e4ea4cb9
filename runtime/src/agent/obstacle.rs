//! Finds out what keeps an agent from a goal.

use super::inquiry::Question;
use super::{Context, Hiring, RawAgent, RawAim, RestrictedGame, Restrictions, Setback, Stance, crew_size};
use crate::search::{Progress, Quality, Search};
use crate::simulator::Span;
use alloc::vec::Vec;
use bitplan_tables::OperatorId;

pub(crate) enum Obstacle {
    /// A plan could use this operator, but it is closed. `None` stands for a forbidden verb.
    Closed(OperatorId, Option<Setback>),
    /// No character has a plan. With the work that it took to find that out.
    NoPlan(Setback, u64),
    TooHard,
}

impl RawAgent {
    /// `None` if there is a plan that it may use. It runs up to three searches.
    pub fn find_obstacle(&self, context: &mut Context<'_>, goal: &RawAim) -> Option<Obstacle> {
        context.aim_at(goal, &self.generations);
        let record = self.record(goal, context.scratch.target.row);
        let stance =
            Stance::by_rank(record.map_or(self.utility(), |record| record.utility), self.rules().margin);
        context.scratch.kept = record.map(|record| record.kept.clone()).unwrap_or_default();
        context.inquiry.attempt.restart(stance.utility, stance.margin);
        context.inquiry.attempt.stance = stance;
        if record.is_some_and(|record| record.setback == Setback::NoCrew) {
            context.inquiry.attempt.hiring = Hiring::Manned;
        }
        self.clone().pose_problem(context, Question::Plan, false);
        let own = context.inquiry.next.clone();
        let state = context.state;
        let lacks_crew = context.society.is_none() || context.inquiry.attempt.hiring != Hiring::Any;
        // For a goal with `most:` or `least:` that has a setback, to do nothing is no plan.
        let is_futile = |plan: &[OperatorId]| plan.is_empty() && record.is_some_and(|record| !record.is_met);
        if self
            .search_once(context, &own.start, &own.restrictions)
            .is_ok_and(|plan| !is_futile(&plan) && closed_step(context, &plan).is_none())
        {
            return None;
        }
        // A verb that is forbidden stays so. Bans and claims end, so a plan that lacks only those comes first.
        let verbs = Restrictions { forbidden: own.restrictions.forbidden.clone(), ..Restrictions::default() };
        let plan = self
            .search_once(context, state, &verbs)
            .or_else(|_| self.search_once(context, state, &Restrictions::default()));
        let plan = match plan {
            Ok(plan) if plan.is_empty() => return None,
            Ok(plan) => plan,
            Err(obstacle) => return Some(obstacle),
        };
        let (rows, tables) = (context.engine.operators.rows, context.engine.tables);
        let find = |is_it: &dyn Fn(OperatorId) -> bool, setback| {
            plan.iter().find(|step| is_it(**step)).map(|step| Obstacle::Closed(*step, setback))
        };
        let obstacle = find(&|step| own.restrictions.forbids(step), None)
            .or_else(|| find(&|step| self.is_banned(&rows, step), Some(Setback::Banned)))
            .or_else(|| {
                find(
                    &|step| own.restrictions.closes(step) && crew_size(tables, step) > 0 && lacks_crew,
                    Some(Setback::NoCrew),
                )
            })
            .or_else(|| closed_step(context, &plan))
            .or_else(|| find(&|step| own.restrictions.closes(step), Some(Setback::Claimed)));
        Some(obstacle.unwrap_or(Obstacle::TooHard))
    }

    fn search_once(
        &self,
        context: &mut Context<'_>,
        start: &[u64],
        restrictions: &Restrictions,
    ) -> Result<Vec<OperatorId>, Obstacle> {
        let Context { engine, searcher, scratch, schema, settings, .. } = context;
        let mut settings = (schema.link)(*settings);
        settings.search = Search::Fast;
        searcher.start(start, settings).clone_from(&scratch.target);
        let tables = engine.tables;
        match searcher.run(
            tables,
            &mut RestrictedGame { game: engine.game(), restrictions },
            self.rules().search_limit,
        ) {
            _ if searcher.best().quality != Quality::Partial => Ok(searcher.best().operators.to_vec()),
            Progress::Impossible => Err(Obstacle::NoPlan(Setback::Impossible, searcher.work())),
            Progress::Inconclusive => Err(Obstacle::NoPlan(Setback::Inconclusive, searcher.work())),
            Progress::Found | Progress::Paused | Progress::OutOfMemory => Err(Obstacle::TooHard),
        }
    }
}

/// The first step that undoes a kept goal, or that cannot run before or after the changes that others have claimed.
fn closed_step(context: &mut Context<'_>, plan: &[OperatorId]) -> Option<Obstacle> {
    context.settle(context.inquiry.attempt.stance);
    let Context { engine, scratch, state, .. } = context;
    if let Some(place) =
        context.schema.first_breach(engine, &scratch.kept, state, plan, &mut scratch.simulator.replay)
    {
        return Some(Obstacle::Closed(plan[place], Some(Setback::Kept)));
    }
    [&scratch.settled[..], *state].into_iter().find_map(|from| {
        scratch.simulator.reaches(engine, Span { from, target: &scratch.target }, plan);
        plan.get(scratch.simulator.unbroken).map(|step| Obstacle::Closed(*step, Some(Setback::Claimed)))
    })
}
