//! Tells what jobs are worth to one agent.

use super::board::Common;
use crate::agent::{Context, Listed, RawAgent, Schema, Scorer};

pub(super) struct Appraiser<'a, 'e> {
    agent: &'a RawAgent,
    scorer: Scorer<'a, 'e>,
    schema: &'a Schema,
    removed: &'a [u32],
}

impl<'a, 'e> Appraiser<'a, 'e> {
    pub fn new(agent: &'a RawAgent, context: &'a mut Context<'e>) -> Self {
        let removed = context.society.as_ref().map_or(&[][..], |society| society.removed());
        let scorer = Scorer::new(&mut context.engine, &context.goals, context.state, None);
        Self { agent, scorer, schema: context.schema, removed }
    }

    /// The utility that the game has given a job, if it has listed it with one.
    fn given(&self, row: u32) -> Option<f32> {
        let is_it = |listed: &&Listed| {
            listed.goal.is_current(self.agent.generations())
                && listed.goal.row(self.scorer.goals, self.schema) == Some(row)
        };
        self.agent.listed().iter().find(is_it)?.utility
    }

    /// What an open job is worth, if the agent would take it up. The board has tested the parts that are `common`.
    pub fn weigh(&mut self, row: u32, common: Common) -> Option<f32> {
        let scorer = &mut self.scorer;
        let is_gone = !self.removed.is_empty() && scorer.names_any(row, self.removed);
        let counts = !is_gone
            && (common.invariant || scorer.lasts(row))
            && (common.want || !scorer.is_met(row))
            && (common.trigger || scorer.is_triggered(row));
        if !counts {
            return None;
        }
        let utility = self.given(row).unwrap_or_else(|| self.scorer.utility(row));
        (utility > f32::NEG_INFINITY).then_some(utility)
    }
}
