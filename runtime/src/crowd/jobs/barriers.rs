//! Proofs that some jobs are beyond a kind of agent, kept for the whole crowd.
//!
//! One says, for example, that whoever has no pick and may not take one cannot dig any of these hundred tiles. That stays
//! true for as long as the tables do. So each agent only asks whether it applies, and passes over all those jobs at once.

use crate::agent::{Context, Evidence, RawAgent, Setback, Stance};
use crate::effort;
use alloc::vec::Vec;
use fixedbitset::FixedBitSet;

/// Past so many, the one that was used longest ago is dropped. Its jobs are then proved again, together with others.
const MOST_BARRIERS: usize = 32;

#[derive(Default)]
pub(crate) struct Barriers {
    /// The one that was used last comes last.
    all: Vec<Barrier>,
}

#[derive(Clone, Default)]
pub(super) struct Barrier {
    pub evidence: Evidence,
    pub jobs: FixedBitSet,
}

impl Barrier {
    /// Why its jobs are beyond an agent, if they are. The scratch memory's settled state must be up to date.
    fn verdict(&self, agent: &RawAgent, context: &mut Context<'_>) -> Option<Setback> {
        let Context { engine, scratch, state, society, .. } = context;
        let (evidence, rows) = (&self.evidence, engine.operators.rows);
        if !evidence.verbs.iter().all(|verb| agent.rules().forbidden.contains(*verb as usize)) {
            return None;
        }
        let holds = evidence.holds_in(engine, state);
        if holds && evidence.closed.is_empty() {
            return Some(Setback::Impossible);
        }
        let is_moved = evidence.tells_apart(state, &scratch.settled);
        if if is_moved { !evidence.holds_in(engine, &scratch.settled) } else { !holds } {
            return None;
        }
        let mut setback = if is_moved { Setback::Claimed } else { Setback::Banned };
        for operator in &evidence.closed {
            if society.as_mut().is_some_and(|society| society.closes(engine, state, Stance::MEEK, *operator))
            {
                setback = Setback::Claimed;
            } else if !agent.is_banned(&rows, *operator) {
                return None;
            }
        }
        Some(setback)
    }
}

impl Barriers {
    /// Visits those that apply to an agent, and that cover some of `jobs`.
    pub(super) fn applying(
        &self,
        agent: &RawAgent,
        context: &mut Context<'_>,
        jobs: &FixedBitSet,
        mut visit: impl FnMut(usize, &Barrier, Setback),
    ) {
        for (place, barrier) in self.all.iter().enumerate() {
            context.engine.effort += effort::crowd::BARRIER + jobs.len() as u64 / 16;
            if let Some(setback) =
                (!barrier.jobs.is_disjoint(jobs)).then(|| barrier.verdict(agent, context)).flatten()
            {
                visit(place, barrier, setback);
            }
        }
    }

    /// Notes that those at these places, in ascending order, were of use.
    pub(super) fn touch(&mut self, places: &[usize]) {
        for place in places.iter().rev() {
            self.all[*place..].rotate_left(1);
        }
    }

    pub(super) fn add(&mut self, barrier: Barrier) {
        self.all.drain(..usize::from(self.all.len() >= MOST_BARRIERS));
        self.all.push(barrier);
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::image;

    image!(Barrier: evidence, jobs);
    image!(Barriers: all);
}
