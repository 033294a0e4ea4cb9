//! Puts a goal aside, with the reason and with what that rests on.

use super::Sought;
use crate::agent::{Context, Hiring, RawAgent, RawAim, Scratch, Setback, Signal, Stance, clear_mask, refill};
use crate::engine::Reads;

impl RawAgent {
    /// A plan that exists without bans, claims and kept goals shows that they alone block the goal.
    pub(super) fn name_blocker(&mut self, context: &mut Context<'_>, goal: &RawAim) -> Sought {
        let Context { engine, scratch, inquiry, state, society, .. } = context;
        core::mem::swap(&mut inquiry.evidence, &mut inquiry.blocked.0);
        inquiry.reads_hook = inquiry.blocked.1;
        let Scratch { found, spare_mask, simulator, .. } = &mut **scratch;
        let rows = engine.operators.rows;
        let setback = if found.iter().any(|step| self.is_banned(&rows, *step)) {
            // That the ban alone is to blame rests on this plan too.
            clear_mask(spare_mask, state.len());
            inquiry.evidence.watch.mark(spare_mask);
            found.iter().for_each(|step| Reads(engine, spare_mask).operator(*step));
            simulator.replay.begin(&inquiry.real);
            if let Some(society) = society {
                society.settle(
                    engine,
                    Stance { arrival: u64::MAX, ..inquiry.attempt.stance },
                    &mut simulator.replay.state,
                );
            }
            inquiry.evidence.watch.set(spare_mask, &simulator.replay.state);
            Setback::Banned
        } else if context
            .schema
            .first_breach(engine, &inquiry.kept, state, found, &mut simulator.replay)
            .is_some()
        {
            Setback::Kept
        } else if society.is_some() {
            Setback::Claimed
        } else if context.schema.teamwork.is_some_and(|rules| (rules.takes_crew)(engine.tables, found)) {
            Setback::NoCrew
        } else if inquiry.kept.is_empty() {
            Setback::Banned
        } else {
            Setback::Kept
        };
        self.put_aside(context, goal, setback, false)
    }

    /// It has found plans and could have none of them. No evidence says for how long, so it tries again after its delay.
    pub(super) fn give_way(&mut self, context: &mut Context<'_>, goal: &RawAim) -> Sought {
        context.inquiry.evidence.clear();
        context.inquiry.reads_hook = true;
        let setback = match context.inquiry.attempt.hiring {
            Hiring::Manned | Hiring::FirstManned => Setback::NoCrew,
            Hiring::Any if context.inquiry.kept.is_empty() => Setback::Claimed,
            Hiring::Any => Setback::Kept,
        };
        self.put_aside(context, goal, setback, false)
    }

    pub(super) fn put_aside(
        &mut self,
        context: &mut Context<'_>,
        goal: &RawAim,
        setback: Setback,
        is_met: bool,
    ) -> Sought {
        let Context { engine, scratch, inquiry, society, state, .. } = context;
        let (delay, listed) = (self.rules().retry_delay, self.goals.listed.len());
        let record = self.extras.make().setbacks.insert(goal, scratch.target.row, setback, listed);
        core::mem::swap(&mut record.evidence, &mut inquiry.evidence);
        if !setback.is_final() {
            record.evidence.clear();
        }
        record.evidence.closed.retain(|operator| !inquiry.set_aside.contains(operator));
        record.is_met = is_met;
        record.left = (!setback.is_final() || inquiry.reads_hook).then_some(delay);
        record.utility = inquiry.attempt.stance.utility;
        record.survives_action = false;
        refill(&mut record.kept, &inquiry.kept);
        record.fingerprint = None;
        if let Some(society) =
            society.as_ref().filter(|_| setback.is_blocked() && inquiry.attempt.is_entangled())
        {
            // The search may have started from an extreme, so its evidence says only which bits matter.
            clear_mask(&mut scratch.spare_mask, state.len());
            record.evidence.mark(&mut scratch.spare_mask);
            refill(&mut scratch.settled, state);
            society.settle(
                engine,
                Stance { arrival: u64::MAX, ..inquiry.attempt.stance },
                &mut scratch.settled,
            );
            record.evidence.watch.set(&scratch.spare_mask, &scratch.settled);
            record.evidence.conditions.clear();
            record.fingerprint = Some(society.fingerprint(engine, state, &scratch.spare_mask));
        }
        if let Some(rules) = context.schema.punctuality.filter(|_| setback == Setback::NotYet) {
            (rules.postpone)(context, record);
        }
        let Context { scratch, inquiry, state, .. } = context;
        // The search may have been paused, and be about a state that has passed.
        scratch.is_volatile |= inquiry.real != **state;
        inquiry.abandon();
        self.decision.has_search = false;
        if !is_met && self.observer().is_some() {
            let closed = self.record(goal, scratch.target.row).map(|record| record.evidence.closed.clone());
            self.tell(Signal::PutAside(goal, setback, &closed.unwrap_or_default()));
        }
        Sought::PutAside
    }
}
