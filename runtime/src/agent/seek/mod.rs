//! How an agent comes to a plan for one goal: it has a search set up, runs it while it may, and deals with the result.
//!
//! `problem` sets a search up, `adoption` deals with a plan, and `failure` with the lack of one.

mod adoption;
mod failure;
mod problem;

use super::inquiry::{Inquiry, Question};
use super::{Context, Hiring, RawAgent, RawAim, Setback, refill};
use adoption::Verdict;

/// After so many plans that it could not have, it waits for the claims in its way to change.
const MOST_REFUSALS: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sought {
    Found,
    /// It needs more work than this thought may spend.
    Pending,
    PutAside,
}

impl RawAgent {
    /// Searches for a goal, which is the scratch memory's target.
    pub(super) fn seek(&mut self, context: &mut Context<'_>, goal: &RawAim, utility: f32) -> Sought {
        if !self.take_up_search(context, goal, utility, Question::Plan) {
            return Sought::Pending;
        }
        while let Some(result) = self.run(context) {
            // Where there is nothing to gain, claims and bans may be to blame, as for a failure.
            let Context { inquiry, searcher, engine, .. } = context;
            let is_met = result.is_ok()
                && !inquiry.follows_action
                && inquiry.has_nothing_to_gain(searcher, engine.tables);
            let result = if is_met { Err(Setback::Impossible) } else { result };
            match result {
                _ if context.inquiry.problem.question == Question::Blocker => {
                    return match result {
                        Ok(()) => self.name_blocker(context, goal),
                        Err(setback) => self.put_aside(context, goal, setback, is_met),
                    };
                }
                Ok(()) if self.is_empty_script(context, goal) => {
                    return self.put_aside(context, goal, Setback::Impossible, true);
                }
                Ok(()) => match self.take_plan(context, goal) {
                    Verdict::Taken => return Sought::Found,
                    // Standing still gives the next search a state that lasts.
                    Verdict::Outdated => self.executor.drop_plan(),
                    Verdict::Refused if context.inquiry.attempt.refusals < MOST_REFUSALS => {}
                    Verdict::Refused => return self.give_way(context, goal),
                    Verdict::Deferred(Setback::NotYet) => {
                        return self.put_aside(context, goal, Setback::NotYet, false);
                    }
                    Verdict::Deferred(_) => return self.give_way(context, goal),
                },
                // The goal may still be in reach if the action is cut short.
                Err(_) if context.inquiry.follows_action => {
                    self.executor.drop_plan();
                    self.executor.interrupt();
                }
                Err(setback) if !setback.is_final() => return self.put_aside(context, goal, setback, false),
                Err(_) if context.inquiry.attempt.is_hopeful => {
                    context.inquiry.attempt.stance.arrival = u64::MAX
                }
                Err(_) if context.inquiry.attempt.hiring != Hiring::Any => {
                    return self.put_aside(context, goal, Setback::NoCrew, false);
                }
                Err(setback) => {
                    let Inquiry { problem, evidence, real, attempt, kept, blocked, reads_hook, .. } =
                        &mut *context.inquiry;
                    let is_blocked = !evidence.closed.is_empty()
                        || attempt.is_entangled()
                        || !kept.is_empty()
                        || evidence.tells_apart(&problem.start, real);
                    if !is_blocked {
                        return self.put_aside(context, goal, setback, is_met);
                    }
                    core::mem::swap(&mut blocked.0, evidence);
                    blocked.1 = *reads_hook;
                    self.begin(context, goal, Question::Blocker);
                    continue;
                }
            }
            self.begin(context, goal, Question::Plan);
        }
        Sought::Pending
    }

    /// Looks for a cheaper plan than its valid one. Says whether it is done.
    pub(super) fn reconsider(&mut self, context: &mut Context<'_>, goal: &RawAim, utility: f32) -> bool {
        if !context.mandate.may_review || !self.take_up_search(context, goal, utility, Question::Cheaper) {
            return false;
        }
        let Some(result) = self.run(context) else { return false };
        if result.is_ok()
            && self.is_cheaper(context)
            && matches!(self.take_plan(context, goal), Verdict::Taken)
        {
            return true;
        }
        context.inquiry.abandon();
        self.restart_review(context);
        true
    }

    /// Goes on with its paused search for this goal, or begins one. Says whether there is one now.
    fn take_up_search(
        &mut self,
        context: &mut Context<'_>,
        goal: &RawAim,
        utility: f32,
        question: Question,
    ) -> bool {
        let inquiry = &mut *context.inquiry;
        let is_same = inquiry.goal.as_ref() == Some(goal)
            && !inquiry.is_rehearsed
            && inquiry.is_for_cheaper_plan() == (question == Question::Cheaper);
        if is_same && self.decision.has_search {
            return true;
        }
        // A search that was paused in a save starts again, and is not to count twice.
        let is_lost = self.decision.has_search && (!inquiry.is_in_use() || inquiry.is_rehearsed);
        if context.mandate.allowance == 0 {
            self.decision.has_search = is_lost;
            return false;
        }
        self.searches = self.searches.wrapping_add(u32::from(!is_lost));
        inquiry.attempt.restart(utility, self.rules().margin);
        if question == Question::Plan {
            self.doubt_applications(goal);
        }
        self.begin(context, goal, question);
        true
    }

    /// Searches for as long as it may, and gives the result if there is one.
    fn run(&mut self, context: &mut Context<'_>) -> Option<Result<(), Setback>> {
        let Context { engine, inquiry, searcher, mandate, scratch, .. } = context;
        if mandate.is_rehearsal {
            return None;
        }
        if inquiry.result().is_none() && mandate.allowance > 0 {
            let tables = engine.tables;
            let work = inquiry.advance(searcher, tables, engine.game(), mandate.allowance);
            mandate.overrun += work.saturating_sub(mandate.allowance);
            mandate.allowance = mandate.allowance.saturating_sub(work);
        }
        refill(&mut scratch.found, searcher.best().operators);
        inquiry.result()
    }
}
