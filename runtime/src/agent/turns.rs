//! How agents share one planner and one budget for each frame.
//!
//! Agents are served in rounds: one that has started a search waits until all who were turned away have had
//! theirs. That needs no list of agents, so one that dies in the queue is never waited for.
//!
//! A search that is still paused after a few frames moves to a second lane. While both lanes are in use each
//! has half the budget, so a long search delays short ones by a bounded time.

use super::lease::{Badge, Lease};
use super::referee::Evidence;
use crate::Planner;
use crate::search::Searcher;
use alloc::boxed::Box;
use core::mem::{swap, take};

/// How many frames a search may stay in the quick lane while others wait.
const QUICK_FRAMES: u32 = 8;
/// How many frames the slow lane waits for an agent that has stopped ticking, while others wait.
const ABSENT_FRAMES: u32 = 64;

#[derive(Debug, Default)]
pub(crate) struct Turns {
    /// What is left of this frame's budget, if there is one.
    left: Option<u64>,
    frame: u32,
    /// The quick lane, then the slow one.
    lanes: [Lane; 2],
    /// The slow lane's search. The quick lane uses the planner's own.
    slow: Option<Box<Searcher>>,
}

#[derive(Debug, Default)]
struct Lane {
    /// Whose search is paused here.
    holder: Option<Lease>,
    evidence: Evidence,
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
pub(super) struct Turn<'a> {
    pub searcher: &'a mut Searcher,
    pub evidence: &'a mut Evidence,
    pub budget: u64,
}

impl Planner {
    /// Starts a frame in which all [`Agent`](crate::Agent)s that use this planner share `budget` units of work.
    ///
    /// Once it has been called, call it before every frame. Until then each search runs to its end at once.
    pub fn begin_frame(&mut self, budget: u64) {
        let turns = &mut self.turns;
        turns.make_way(&mut self.searcher);
        (turns.left, turns.frame) = (Some(budget), turns.frame.wrapping_add(1));
        let [quick_is_wanted, slow_is_wanted] = turns.lanes.each_mut().map(|lane| take(&mut lane.is_wanted));
        // An odd unit goes to each lane in turn.
        let half = budget / 2 + (budget & u64::from(turns.frame) & 1);
        turns.lanes[0].allowance = if slow_is_wanted { half } else { budget };
        turns.lanes[1].allowance = if quick_is_wanted { budget - half } else { budget };
        for lane in &mut turns.lanes {
            if !take(&mut lane.is_behind) {
                lane.round_began = turns.frame;
            }
        }
    }

    /// What is left of the budget of [`begin_frame`](Self::begin_frame), if that was called.
    pub fn frame_budget_left(&self) -> Option<u64> {
        self.turns.left
    }
}

impl Turns {
    /// Frees the lanes of searches that were given up, or that have held others back for too long.
    fn make_way(&mut self, searcher: &mut Searcher) {
        let [quick, slow] = &mut self.lanes;
        let is_absent = slow.is_behind && self.frame.wrapping_sub(slow.resumed) >= ABSENT_FRAMES;
        slow.holder.take_if(|holder| is_absent || !holder.is_valid());
        let is_overdue = quick.is_behind && self.frame.wrapping_sub(quick.started) >= QUICK_FRAMES;
        let Some(holder) = quick.holder.take_if(|_| is_overdue).filter(Lease::is_valid) else { return };
        if slow.holder.is_none() && !slow.is_behind {
            (slow.holder, slow.resumed) = (Some(holder), self.frame);
            swap(&mut slow.evidence, &mut quick.evidence);
            swap(&mut **self.slow.get_or_insert_default(), searcher);
        }
    }

    /// Gives up the quick lane's search, whose memory the planner needs.
    pub(crate) fn vacate(&mut self) {
        self.lanes[0].holder = None;
    }

    pub(crate) fn scratch_bytes(&self) -> usize {
        self.slow.as_ref().map_or(0, |searcher| searcher.scratch_bytes())
    }

    /// The lane in which this agent's search is paused.
    pub(super) fn lane_of(&self, badge: &Badge) -> Option<usize> {
        self.lanes.iter().position(|lane| lane.holder.as_ref().is_some_and(|holder| badge.holds(holder)))
    }

    /// Whether an agent may start a search in a lane now. `served` is the frame in which it last did.
    pub(super) fn admit(&mut self, lane: usize, served: &mut u32) -> bool {
        let (budget, lane) = (self.budget(lane), &mut self.lanes[lane]);
        lane.is_wanted = true;
        if (lane.round_began..self.frame).contains(served) {
            return false;
        }
        if budget == 0 || lane.holder.as_ref().is_some_and(Lease::is_valid) {
            lane.is_behind = true;
            return false;
        }
        (lane.started, *served) = (self.frame, self.frame);
        true
    }

    /// Goes on in a lane that the agent holds or was admitted to. `quick` is the planner's own search.
    pub(super) fn take<'a>(&'a mut self, lane: usize, quick: &'a mut Searcher) -> Turn<'a> {
        let budget = self.budget(lane);
        let searcher = if lane == 0 { quick } else { &mut **self.slow.get_or_insert_default() };
        let lane = &mut self.lanes[lane];
        (lane.is_wanted, lane.resumed) = (true, self.frame);
        Turn { searcher, evidence: &mut lane.evidence, budget }
    }

    /// Ends a turn. With a `holder`, its search stays paused in the lane.
    pub(super) fn end(&mut self, lane: usize, work: u64, holder: Option<Lease>) {
        let lane = &mut self.lanes[lane];
        (lane.holder, lane.allowance) = (holder, lane.allowance.saturating_sub(work));
        self.left = self.left.map(|left| left.saturating_sub(work));
    }

    fn budget(&self, lane: usize) -> u64 {
        self.left.map_or(u64::MAX, |left| left.min(self.lanes[lane].allowance))
    }
}
