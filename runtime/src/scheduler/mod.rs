//! How agents share one planner and one budget for each frame.
//!
//! Agents are served in rounds: one that has started a search waits until all who were turned away have had
//! theirs. That needs no list of agents, so one that dies in the queue is never waited for.
//!
//! A search that is still paused after a few frames moves to a second lane. While both lanes are in use each
//! has half the budget, so a long search delays short ones by a bounded time. A third lane gets what those two
//! left unused in the last frame.

mod dependencies;
mod lease;
mod scratch;

pub(crate) use dependencies::Dependencies;
pub(crate) use lease::{Lease, Owner, Purpose, Shared};
pub(crate) use scratch::{Candidate, Scratch};

use crate::search::Searcher;
use alloc::boxed::Box;
use core::mem::{swap, take};

/// How many frames a search may stay in the quick lane while others wait.
const QUICK_FRAMES: u32 = 8;
/// How many frames the other lanes wait for an agent that has stopped ticking, while others wait.
const ABSENT_FRAMES: u32 = 64;

/// Each lane runs one search at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lane {
    /// It uses the planner's own searcher.
    Quick,
    Slow,
    /// For agents that have a plan, and look for a cheaper one.
    Spare,
}

#[derive(Debug, Default)]
pub(crate) struct Scheduler {
    /// What is left of this frame's budget, if there is one.
    left: Option<u64>,
    /// What the spare lane has used of it.
    spare_work: u64,
    frame: u32,
    queues: [Queue; 3],
    /// Those of the slow and the spare lane.
    searchers: [Option<Box<Searcher>>; 2],
}

/// The state of one lane.
#[derive(Debug, Default)]
struct Queue {
    /// Whose search is paused here.
    holder: Option<Lease>,
    dependencies: Dependencies,
    /// The frames in which that search started, and last ran.
    started: u32,
    resumed: u32,
    round_began: u32,
    allowance: u64,
    /// In this frame some agent has asked for the lane.
    is_wanted: bool,
    /// In this frame an agent was turned away although it was its turn.
    is_behind: bool,
}

/// The right to search, for now.
pub(crate) struct Turn<'a> {
    pub searcher: &'a mut Searcher,
    pub dependencies: &'a mut Dependencies,
    pub budget: u64,
}

impl Scheduler {
    /// Shares out a frame's budget. `quick` is the planner's own searcher.
    pub fn begin_frame(&mut self, budget: u64, quick: &mut Searcher) {
        self.make_way(quick);
        let unused = self.left.unwrap_or(budget).saturating_add(take(&mut self.spare_work));
        (self.left, self.frame) = (Some(budget), self.frame.wrapping_add(1));
        let [quick_is_wanted, slow_is_wanted, _] =
            self.queues.each_mut().map(|queue| take(&mut queue.is_wanted));
        let [quick, slow, spare] = &mut self.queues;
        // An odd unit goes to each lane in turn.
        let half = budget / 2 + (budget & u64::from(self.frame) & 1);
        quick.allowance = if slow_is_wanted { half } else { budget };
        slow.allowance = if quick_is_wanted { budget - half } else { budget };
        // Half is kept back for agents that lose their plan in this frame.
        spare.allowance = if quick.is_behind || slow.is_behind { 0 } else { unused.min(half) };
        for queue in &mut self.queues {
            if !take(&mut queue.is_behind) {
                queue.round_began = self.frame;
            }
        }
    }

    pub fn budget_left(&self) -> Option<u64> {
        self.left
    }

    /// Frees the lanes of searches that were given up, or that have held others back for too long.
    fn make_way(&mut self, searcher: &mut Searcher) {
        for queue in &mut self.queues[1..] {
            let is_absent = queue.is_behind && self.frame.wrapping_sub(queue.resumed) >= ABSENT_FRAMES;
            queue.holder.take_if(|holder| is_absent || !holder.is_valid());
        }
        let [quick, slow, _] = &mut self.queues;
        let is_overdue = quick.is_behind && self.frame.wrapping_sub(quick.started) >= QUICK_FRAMES;
        let Some(holder) = quick.holder.take_if(|_| is_overdue).filter(Lease::is_valid) else { return };
        if slow.holder.is_none() && !slow.is_behind {
            (slow.holder, slow.resumed) = (Some(holder), self.frame);
            swap(&mut slow.dependencies, &mut quick.dependencies);
            swap(&mut **self.searchers[0].get_or_insert_default(), searcher);
        }
    }

    /// Gives up the quick lane's search, whose memory the planner needs.
    pub fn vacate(&mut self) {
        self.queues[Lane::Quick as usize].holder = None;
    }

    pub fn scratch_bytes(&self) -> usize {
        self.searchers.iter().flatten().map(|searcher| searcher.scratch_bytes()).sum()
    }

    /// The lane in which this agent's search is paused.
    pub fn lane_of(&self, owner: &Owner) -> Option<Lane> {
        let is_held = |lane: &Lane| {
            self.queues[*lane as usize].holder.as_ref().is_some_and(|holder| owner.holds(holder))
        };
        [Lane::Quick, Lane::Slow, Lane::Spare].into_iter().find(is_held)
    }

    /// The lane in which an agent may start a search now, if any. `served` is the frame in which it last did.
    pub fn admit(&mut self, wanted: Lane, served: &mut u32) -> Option<Lane> {
        // Without a budget no search pauses, so one searcher serves all.
        let lane = if self.left.is_some() { wanted } else { Lane::Quick };
        let (budget, queue) = (self.budget(lane), &mut self.queues[lane as usize]);
        queue.is_wanted = true;
        if (queue.round_began..self.frame).contains(served) {
            return None;
        }
        if budget == 0 || queue.holder.as_ref().is_some_and(Lease::is_valid) {
            queue.is_behind = true;
            return None;
        }
        (queue.started, *served) = (self.frame, self.frame);
        Some(lane)
    }

    /// Goes on in a lane that the agent holds or was admitted to. `quick` is the planner's own searcher.
    ///
    /// The lane is free until [`end_turn`](Self::end_turn), so a search whose hook panics is never resumed.
    pub fn turn<'a>(&'a mut self, lane: Lane, quick: &'a mut Searcher) -> Turn<'a> {
        let budget = self.budget(lane);
        let searcher = match lane {
            Lane::Quick => quick,
            Lane::Slow | Lane::Spare => &mut **self.searchers[lane as usize - 1].get_or_insert_default(),
        };
        let queue = &mut self.queues[lane as usize];
        (queue.holder, queue.is_wanted, queue.resumed) = (None, true, self.frame);
        Turn { searcher, dependencies: &mut queue.dependencies, budget }
    }

    /// With a `holder`, its search stays paused in the lane.
    pub fn end_turn(&mut self, lane: Lane, work: u64, holder: Option<Lease>) {
        let queue = &mut self.queues[lane as usize];
        (queue.holder, queue.allowance) = (holder, queue.allowance.saturating_sub(work));
        self.left = self.left.map(|left| left.saturating_sub(work));
        self.spare_work += if lane == Lane::Spare { work } else { 0 };
    }

    fn budget(&self, lane: Lane) -> u64 {
        self.left.map_or(u64::MAX, |left| left.min(self.queues[lane as usize].allowance))
    }
}
