//! Proofs that some jobs are beyond a kind of agent, kept for the whole crowd.
//!
//! One says, for example, that whoever has no pick and may not take one cannot dig any of these hundred tiles. That stays
//! true for as long as the tables do. So each agent only asks whether it applies, and passes over all those jobs at once.

use crate::agent::{Context, Evidence, RawAgent, Setback, Stance};
use crate::effort;
use crate::engine::Engine;
use crate::sorted_map::SortedMap;
use alloc::vec::Vec;
use bitplan_tables::NodeId;
use fixedbitset::FixedBitSet;

/// Past so many, the one that was used longest ago is dropped. Its jobs are then proved again, together with others.
const MOST_BARRIERS: usize = 32;
/// About how many instructions it takes to look a condition up.
const LOOKUP_EFFORT: u64 = 50;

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

/// What one look at the barriers has found out so far. Many of them rest on the same conditions.
#[derive(Default)]
pub(super) struct Findings {
    /// The jobs that are not known to be impossible.
    undecided: FixedBitSet,
    is_settled: bool,
    /// The conditions that have been tested, in the real state and in the settled one.
    tested: [SortedMap<NodeId, bool>; 2],
}

impl Findings {
    fn clear(&mut self) {
        self.is_settled = false;
        self.tested.iter_mut().for_each(SortedMap::clear);
    }
}

impl Barrier {
    fn holds_in(&self, engine: &mut Engine<'_>, state: &[u64], tested: &mut SortedMap<NodeId, bool>) -> bool {
        self.evidence.holds_by(engine, state, |engine, node| {
            engine.effort += LOOKUP_EFFORT;
            !*tested.get_or_insert_with(node, || engine.test(node, state))
        })
    }

    /// Why its jobs are beyond an agent, if they are.
    fn verdict(
        &self,
        agent: &RawAgent,
        context: &mut Context<'_>,
        findings: &mut Findings,
    ) -> Option<Setback> {
        let evidence = &self.evidence;
        if !evidence.verbs.iter().all(|verb| agent.rules().forbidden.contains(*verb as usize)) {
            return None;
        }
        let holds = self.holds_in(&mut context.engine, context.state, &mut findings.tested[0]);
        if holds && evidence.closed.is_empty() {
            return Some(Setback::Impossible);
        }
        if !core::mem::replace(&mut findings.is_settled, true) {
            context.settle(Stance::MEEK);
        }
        let Context { engine, scratch, state, society, .. } = context;
        let rows = engine.operators.rows;
        let is_moved = evidence.tells_apart(state, &scratch.settled);
        if if is_moved { !self.holds_in(engine, &scratch.settled, &mut findings.tested[1]) } else { !holds } {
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
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Whether a job is beyond some kind of agent.
    pub fn covers(&self, job: u32) -> bool {
        self.all.iter().any(|barrier| barrier.jobs.contains(job as usize))
    }

    /// The latest that puts a job beyond an agent, and why.
    pub(super) fn before(
        &self,
        agent: &RawAgent,
        context: &mut Context<'_>,
        findings: &mut Findings,
        job: u32,
    ) -> Option<(&Barrier, Setback)> {
        findings.clear();
        let mut covering = self.all.iter().rev().filter(|barrier| barrier.jobs.contains(job as usize));
        covering.find_map(|barrier| Some((barrier, barrier.verdict(agent, context, findings)?)))
    }

    /// Visits those that apply to an agent, the latest first, unless all of `jobs` that they cover are known to be impossible.
    pub(super) fn applying(
        &self,
        agent: &RawAgent,
        context: &mut Context<'_>,
        jobs: &FixedBitSet,
        findings: &mut Findings,
        mut visit: impl FnMut(usize, &Barrier, Setback),
    ) {
        findings.clear();
        findings.undecided.clone_from(jobs);
        for (place, barrier) in self.all.iter().enumerate().rev() {
            context.engine.effort += effort::crowd::BARRIER + jobs.len() as u64 / 16;
            if let Some(setback) = (!barrier.jobs.is_disjoint(&findings.undecided))
                .then(|| barrier.verdict(agent, context, findings))
                .flatten()
            {
                if !setback.is_blocked() {
                    findings.undecided.difference_with(&barrier.jobs);
                }
                visit(place, barrier, setback);
            }
        }
    }

    /// Notes that those at these places, in descending order, were of use.
    pub(super) fn touch(&mut self, places: &[usize]) {
        for place in places {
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
