//! Drops the offers that can be shown to have no plan, and makes barriers of those proofs.

use super::survey::MOST_OFFERS;
use super::{Barriers, Seeker, Surveyor, is_content};
use crate::agent::{Closure, Context, Evidence, RawAgent, RawAim, Stance, is_far_above};
use crate::engine::Engine;
use crate::random::combine;
use crate::search::UNIT;
use alloc::vec::Vec;
use bitplan_tables::OperatorId;
use core::ops::Range;

/// When so many agents with the same verbs have failed to refute a job, the others in that tick do not try.
const MOST_VAIN_TRIES: usize = 2;

fn hash_of_verbs(agent: &RawAgent) -> u64 {
    agent.rules().forbidden.ones().fold(0, |hash, verb| combine(hash, verb as u64 + 1))
}

impl Surveyor {
    /// Drops the best offers for as long as they can be shown to have no plan, and keeps that proof for the crowd.
    pub(super) fn refute_best(
        &mut self,
        seeker: &mut Seeker,
        agent: &mut RawAgent,
        context: &mut Context<'_>,
        barriers: &mut Barriers,
    ) {
        let is_restricted = agent.bans().next().is_some()
            || context.society.as_ref().is_some_and(|society| society.has_claims());
        let is_job =
            |goal: &RawAim| goal.declared().is_some_and(|goal| context.schema.is_job(goal.declaration));
        let has_tried =
            agent.records().iter().any(|record| record.setback.is_blocked() && is_job(&record.goal));
        let mut proofs = [Proof::default(), Proof::default()];
        for refuter in context.scratch.refuters.make() {
            refuter.begin();
            refuter.counting = context.schema.counting;
            // While no job has been beyond anybody, a long look for a proof is nearly always in vain.
            refuter.is_hasty = barriers.is_empty() && agent.records().is_empty();
        }
        // It may take a claim over, which only a search tells. So it tries the best of the jobs that claims block.
        let mut challenge = None;
        let count = self.offers.len();
        let mut is_settled = false;
        for passed in 0.. {
            if passed % MOST_OFFERS == 0 {
                self.rank_offers(context);
            }
            // A job that its present goal beats needs no proof, since it looks again when that goal is over.
            let is_wanted = |utility: f32| seeker.is_tempted(agent, utility) && !is_content(agent, utility);
            let Some((utility, row)) = self.offers.pop_if(|(utility, _)| is_wanted(*utility)) else { break };
            if !self.blocked.contains(row as usize) {
                let (effort, verbs) = (context.engine.effort, hash_of_verbs(agent));
                if self.unrefuted.iter().filter(|other| **other == (row, verbs)).count() >= MOST_VAIN_TRIES {
                    self.offers.push((utility, row));
                    break;
                }
                if proofs[0].refutes(agent, context, row, false) {
                    seeker.has_blocked_jobs = true;
                    if proofs[0].0.len() == 1 {
                        seeker.tell_impossible(agent, context, row);
                    }
                    continue;
                }
                if is_restricted && !core::mem::replace(&mut is_settled, true) {
                    context.settle(Stance::MEEK);
                }
                if !is_restricted || !proofs[1].refutes(agent, context, row, true) {
                    self.unrefuted.extend((context.engine.effort - effort > UNIT).then_some((row, verbs)));
                    self.offers.push((utility, row));
                    break;
                }
                seeker.rests_on_claims = true;
            }
            seeker.has_blocked_jobs = true;
            challenge = challenge
                .or(Some((utility, row)).filter(|_| !has_tried && seeker.may_challenge(agent, utility)));
        }
        // An argument that has served for one job is cheap to try on the rest of its kind, and then one barrier covers them all.
        // That can be left to later surveys, so it ends with the budget.
        let end = self.effort_left;
        let [impossible, blocked] = &mut proofs;
        if !impossible.0.is_empty() {
            let kin = impossible.kin(context);
            self.offers.retain(|(_, row)| {
                !kin.contains(row)
                    || context.engine.effort > end
                    || !impossible.refutes(agent, context, *row, false)
            });
        }
        if !blocked.0.is_empty() {
            let kin = blocked.kin(context);
            for &(_, row) in self.offers.iter().filter(|(_, row)| kin.contains(row)) {
                if context.engine.effort <= end
                    && !self.blocked.contains(row as usize)
                    && blocked.refutes(agent, context, row, true)
                {
                    self.blocked.insert(row as usize);
                }
            }
        }
        // Offers further down may be blocked too. They are looked at again when their turn comes.
        let length = self.offers.len();
        self.offers.retain(|(_, row)| !self.blocked.contains(*row as usize));
        seeker.is_cut_short |= self.offers.len() < length;
        if self.offers.len() < count {
            self.rank_offers(context);
        }
        // With a job in reach that is about as good, the search is not worth its work.
        if let Some((utility, row)) = challenge {
            if self.offers.last().is_none_or(|(next, _)| is_far_above(utility, *next, agent.rules().margin)) {
                self.offers.push((utility, row));
            } else {
                seeker.yield_to_claims(agent, utility);
            }
        }
        for (is_restricted, Proof(jobs)) in
            proofs.into_iter().enumerate().filter(|(_, proof)| !proof.0.is_empty())
        {
            let Context { engine, scratch, state, .. } = context;
            let state = if is_restricted == 1 { &scratch.settled } else { *state };
            let mut evidence = Evidence::default();
            scratch.refuters.make()[is_restricted].conclude(engine, state, &mut evidence);
            seeker.barriers |= barriers.add(engine, evidence, &jobs, &mut scratch.spare_mask);
        }
    }
}

/// The jobs that one argument has refuted.
#[derive(Default)]
struct Proof(Vec<u32>);

impl Proof {
    /// The rows of the declarations that its jobs are of, and of those between.
    fn kin(&self, context: &Context<'_>) -> Range<u32> {
        let rows = context.goals.rows;
        let of = |row: Option<&u32>| row.map_or(0..0, |row| rows.of(rows.get(*row).0));
        of(self.0.iter().min()).start..of(self.0.iter().max()).end
    }

    /// With `is_restricted` it minds claims and bans, and otherwise only the agent's verbs.
    fn refutes(
        &mut self,
        agent: &RawAgent,
        context: &mut Context<'_>,
        row: u32,
        is_restricted: bool,
    ) -> bool {
        let Context { engine, scratch, state, society, goals, .. } = context;
        let (rows, forbidden) = (engine.operators.rows, &agent.rules().forbidden);
        let closure = &mut |engine: &mut Engine<'_>, operator: OperatorId| {
            if forbidden.ones().any(|verb| rows.of(verb as u32).contains(&operator.0)) {
                return Closure::Forbidden;
            }
            let is_closed = is_restricted
                && (society
                    .as_mut()
                    .is_some_and(|society| society.closes(engine, state, Stance::MEEK, operator))
                    || agent.is_banned(&rows, operator));
            if is_closed { Closure::Closed } else { Closure::Open }
        };
        scratch.target.declare(goals, Some(row));
        let from = if is_restricted { &scratch.settled } else { *state };
        let is_refuted = scratch.refuters.make()[usize::from(is_restricted)].refutes(
            engine,
            from,
            &scratch.target,
            closure,
        );
        if is_refuted {
            self.0.push(row);
        }
        is_refuted
    }
}
