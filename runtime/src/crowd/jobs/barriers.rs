//! Proofs that some jobs are beyond a kind of agent, kept for the whole crowd.
//!
//! One says, for example, that whoever has no pick and may not take one cannot dig any of these hundred tiles. That stays
//! true for as long as the tables do. So each agent only asks whether it applies, and passes over all those jobs at once.

use crate::agent::{Context, Evidence, RawAgent, Setback, Stance, Watch, clear_mask};
use crate::effort;
use crate::engine::Engine;
use crate::sorted_map::SortedMap;
use alloc::{vec, vec::Vec};
use bitplan_tables::NodeId;

/// A bit for the place of each barrier.
pub(in crate::crowd) type BarrierSet = u32;

/// Past so many, the one that was used longest ago is dropped. Its jobs are then proved again, together with others.
const MOST_BARRIERS: usize = BarrierSet::BITS as usize;

#[derive(Default)]
pub(crate) struct Barriers {
    all: Vec<Barrier>,
    /// Their places. The one that was used last comes last.
    order: Vec<u32>,
    /// For each row of the goals, those that cover it.
    covering: Vec<BarrierSet>,
    /// Those that have been dropped since the last tick began.
    dropped: BarrierSet,
    /// The bits of a member's own that a job reads, or that a barrier has read.
    own_inputs: Watch,
    own_mask: Vec<u64>,
}

/// What a proof rests on.
struct Barrier {
    evidence: Evidence,
}

/// What one look at the barriers has found out so far. Many of them rest on the same conditions.
#[derive(Default)]
pub(super) struct Findings {
    /// Those that it has looked at, and those of them that apply, by their setbacks.
    seen: BarrierSet,
    pub impossible: BarrierSet,
    claimed: BarrierSet,
    banned: BarrierSet,
    is_settled: bool,
    /// The conditions that have been tested, in the real state and in the settled one.
    tested: [SortedMap<NodeId, bool>; 2],
}

impl Findings {
    pub fn clear(&mut self) {
        self.tested.iter_mut().for_each(SortedMap::clear);
        *self = Self { tested: core::mem::take(&mut self.tested), ..Self::default() };
    }

    pub fn applying(&self) -> BarrierSet {
        self.impossible | self.claimed | self.banned
    }
}

impl Barrier {
    fn holds_in(&self, engine: &mut Engine<'_>, state: &[u64], tested: &mut SortedMap<NodeId, bool>) -> bool {
        self.evidence.holds_by(engine, state, |engine, node| {
            engine.effort += effort::crowd::LOOK_UP_CONDITION;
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
    /// `own_reads` are the bits of `own_mask` that the jobs in so many rows read.
    pub(super) fn new(rows: usize, own_mask: &[u64], own_reads: &[u64]) -> Self {
        let mut own_inputs = Watch::default();
        own_inputs.set(own_reads, own_reads);
        Self { covering: vec![0; rows], own_inputs, own_mask: own_mask.to_vec(), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Those that put a job beyond some kind of agent.
    #[inline]
    pub(in crate::crowd) fn covering(&self, job: u32) -> BarrierSet {
        self.covering[job as usize]
    }

    pub(super) fn own_inputs(&self) -> &Watch {
        &self.own_inputs
    }

    /// Whether one of these has been dropped since the last tick began.
    pub(super) fn has_dropped(&self, barriers: BarrierSet) -> bool {
        self.dropped & barriers != 0
    }

    /// Those that read a shared bit of `changes`, or have been dropped since the last call.
    pub(in crate::crowd) fn take_disturbed(&mut self, changes: Option<&[u64]>) -> BarrierSet {
        let mut disturbed = core::mem::take(&mut self.dropped);
        for (place, Barrier { evidence }) in self.all.iter().enumerate() {
            if changes.is_some_and(|changes| evidence.watch.meets(changes) || evidence.inputs.meets(changes))
            {
                disturbed |= 1 << place;
            }
        }
        disturbed
    }

    /// Why a job is beyond an agent, if a barrier says so. The latest are tried first.
    pub(super) fn judge(
        &self,
        agent: &RawAgent,
        context: &mut Context<'_>,
        findings: &mut Findings,
        job: u32,
    ) -> Option<Setback> {
        let covering = self.covering(job);
        let mut places = self.order.iter().rev();
        while covering & findings.impossible == 0 && covering & !findings.seen != 0 {
            let place = *places.find(|place| (covering & !findings.seen) >> **place & 1 != 0)?;
            context.engine.effort += effort::crowd::BARRIER;
            findings.seen |= 1 << place;
            match self.all[place as usize].verdict(agent, context, findings) {
                Some(Setback::Claimed) => findings.claimed |= 1 << place,
                Some(Setback::Banned) => findings.banned |= 1 << place,
                Some(_) => findings.impossible |= 1 << place,
                None => {}
            }
        }
        match covering {
            _ if covering & findings.impossible != 0 => Some(Setback::Impossible),
            _ if covering & findings.claimed != 0 => Some(Setback::Claimed),
            _ if covering & findings.banned != 0 => Some(Setback::Banned),
            _ => None,
        }
    }

    /// Notes that these were of use.
    pub(super) fn touch(&mut self, used: BarrierSet) {
        for index in (0..self.order.len()).rev().filter(|_| used != 0) {
            if used >> self.order[index] & 1 != 0 {
                self.order[index..].rotate_left(1);
            }
        }
    }

    /// Keeps a proof that covers these jobs, and gives its place.
    pub(super) fn add(
        &mut self,
        engine: &mut Engine<'_>,
        evidence: Evidence,
        jobs: &[u32],
        mask: &mut Vec<u64>,
    ) -> BarrierSet {
        engine.effort +=
            effort::crowd::ADD_BARRIER_PER_WORD * (self.own_mask.len() + self.covering.len()) as u64;
        clear_mask(mask, self.own_mask.len());
        evidence.mark(mask);
        mask.iter_mut().zip(&self.own_mask).for_each(|(bits, own)| *bits &= own);
        self.own_inputs.mark(mask);
        self.own_inputs.set(mask, mask);
        let place = if self.all.len() < MOST_BARRIERS {
            self.all.push(Barrier { evidence });
            self.all.len() as u32 - 1
        } else {
            let place = self.order.remove(0);
            self.all[place as usize] = Barrier { evidence };
            self.covering.iter_mut().for_each(|covering| *covering &= !(1 << place));
            self.dropped |= 1 << place;
            place
        };
        self.order.push(place);
        jobs.iter().for_each(|job| self.covering[*job as usize] |= 1 << place);
        1 << place
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::{Image, Reader, image};

    image!(Barrier: evidence);

    impl Barriers {
        pub fn write_image(&self, image: &mut Vec<u32>) {
            self.all.write(image);
            self.order.write(image);
            self.covering.write(image);
            self.dropped.write(image);
            self.own_inputs.write(image);
        }

        pub fn read_image(&mut self, image: &mut Reader<'_>) -> Option<()> {
            (self.all, self.order, self.covering) = Image::read(image)?;
            (self.dropped, self.own_inputs) = Image::read(image)?;
            Some(())
        }
    }
}
