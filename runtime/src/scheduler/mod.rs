//! How agents share one planner, one budget for each frame, and one world.
//!
//! Thoughts take turns in `rounds`, and searches by the `waitlist`. Each kind draws on an account of the `budget`.
//!
//! A search runs in a lane, which has scratch memory of its own. There are three quick lanes, so that an urgent search need
//! not wait for one that is paused. A search that has held others back moves to the slow lane.

mod budget;
mod dependencies;
mod lease;
mod rounds;
mod scratch;
mod waitlist;
mod world;

pub(crate) use budget::{Account, Usage};
pub(crate) use dependencies::Dependencies;
pub(crate) use lease::{Lease, Owner, Purpose, Shared};
pub(crate) use scratch::{Candidate, HookAnswers, Loan, Remark, Scratch};
pub(crate) use waitlist::Bid;
pub(crate) use world::{Mirror, SharedWords, View};

use crate::search::{Searcher, UNIT};
use alloc::boxed::Box;
use budget::Budget;
use core::mem::{swap, take};
use rounds::{Estimate, Rounds};
use waitlist::Waitlist;

/// In how many frames a search may run in a quick lane while others wait.
const QUICK_FRAMES: u32 = 8;
/// How many frames the other lanes wait for an agent that has stopped ticking, while others wait.
const ABSENT_FRAMES: u32 = 64;
/// For how long after a search has had to wait the planner counts as congested.
const CONGESTED_FRAMES: u32 = 60;
const QUICK_LANES: usize = 3;
const LANES: usize = QUICK_LANES + 2;

/// Each lane runs one search at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lane(usize);

impl Lane {
    /// It uses the planner's own searcher.
    pub const FIRST: Self = Self(0);
    const SLOW: Self = Self(QUICK_LANES);
    const SPARE: Self = Self(QUICK_LANES + 1);

    pub fn account(self) -> Account {
        match self {
            Self::SLOW => Account::Slow,
            Self::SPARE => Account::Spare,
            _ => Account::Quick,
        }
    }

    /// The lane of an account that has only one.
    fn only(account: Account) -> Option<Self> {
        [Self::SLOW, Self::SPARE].into_iter().find(|lane| lane.account() == account)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Scheduler {
    frame: u32,
    budget: Budget,
    /// Those of news and of upkeep.
    rounds: [Rounds; 2],
    waitlist: Waitlist,
    /// What a search has taken lately.
    estimate: Estimate,
    /// The urgency that searches have had lately. One above that is pressing.
    usual_urgency: Option<f32>,
    /// For how many more frames it counts as congested.
    congestion: u32,
    lanes: [LaneState; LANES],
    /// Those of all lanes but the first.
    searchers: [Option<Box<Searcher>>; LANES - 1],
}

#[derive(Debug, Default)]
struct LaneState {
    /// Whose search is paused here.
    holder: Option<Lease>,
    dependencies: Dependencies,
    urgency: f32,
    /// In a quick lane, for how many frames the holder has run or been absent. In the others, been absent.
    age: u32,
    /// In this frame the holder has ticked, and has searched.
    was_present: bool,
    has_run: bool,
    /// Since when the first in line for a lane of its own kind has waited, as of this frame and the last.
    longest_wait: [Option<u32>; 2],
}

impl LaneState {
    fn is_held(&self) -> bool {
        self.holder.as_ref().is_some_and(Lease::is_valid)
    }
}

/// The right to search, for now.
pub(crate) struct Turn<'a> {
    pub searcher: &'a mut Searcher,
    pub dependencies: &'a mut Dependencies,
}

impl Scheduler {
    /// Shares out a frame's budget. `first` is the planner's own searcher.
    pub fn begin_frame(&mut self, budget: u64, first: &mut Searcher) {
        self.make_way(first);
        self.congestion =
            if self.waitlist.is_empty() { self.congestion.saturating_sub(1) } else { CONGESTED_FRAMES };
        self.frame = self.frame.wrapping_add(1);
        self.budget.begin(budget);
        self.rounds.iter_mut().for_each(|rounds| rounds.begin_frame(self.frame));
        let has_lane = self.lanes[..QUICK_LANES].iter().any(|lane| !lane.is_held())
            || self.waitlist.most_urgent().is_some_and(|bid| self.is_pressing(bid));
        self.waitlist.begin_frame(self.frame, has_lane);
    }

    pub fn renew_frame(&mut self, budget: u64) {
        self.budget.renew(budget);
    }

    pub fn usage(&self) -> Usage {
        self.budget.usage()
    }

    pub fn budget_left(&self) -> Option<u64> {
        self.budget.units_left()
    }

    #[inline]
    pub fn has_budget(&self) -> bool {
        self.budget.is_limited()
    }

    /// Whether searches have lately had to wait for each other.
    pub fn is_congested(&self) -> bool {
        self.congestion > 0
    }

    /// How many instructions one thought may spend on work that it could do without.
    pub fn leisure(&self) -> u64 {
        self.budget.total() as u64 / if self.is_congested() { 64 } else { 16 }
    }

    /// Frees the lanes of searches that were given up, or that have held others back for too long.
    fn make_way(&mut self, first: &mut Searcher) {
        for (index, lane) in self.lanes.iter_mut().enumerate() {
            let (was_present, has_run) = (take(&mut lane.was_present), take(&mut lane.has_run));
            lane.longest_wait = [None, lane.longest_wait[0]];
            lane.age = match index < QUICK_LANES {
                true => lane.age.saturating_add((has_run || !was_present).into()),
                false if was_present => 0,
                false => lane.age.saturating_add(1),
            };
            let is_abandoned = lane.longest_wait[1].is_some() && lane.age >= ABSENT_FRAMES;
            lane.holder.take_if(|holder| is_abandoned || !holder.is_valid());
        }
        let (quick, [slow, ..]) = self.lanes.split_at_mut(QUICK_LANES) else { return };
        for (index, lane) in quick.iter_mut().enumerate().filter(|_| !self.waitlist.is_empty()) {
            let Some(holder) = lane.holder.take_if(|_| lane.age >= QUICK_FRAMES) else { continue };
            if slow.holder.is_none() && slow.longest_wait[1].is_none() {
                (slow.holder, slow.age) = (Some(holder), 0);
                swap(&mut slow.dependencies, &mut lane.dependencies);
                match index.checked_sub(1) {
                    Some(own) => self.searchers.swap(own, Lane::SLOW.0 - 1),
                    None => swap(&mut **self.searchers[Lane::SLOW.0 - 1].get_or_insert_default(), first),
                }
            }
        }
    }

    /// Gives up a lane's search, whose memory another needs.
    pub fn vacate(&mut self, lane: Lane) {
        self.lanes[lane.0].holder = None;
    }

    pub fn scratch_bytes(&self) -> usize {
        self.searchers.iter().flatten().map(|searcher| searcher.scratch_bytes()).sum()
    }

    /// Says whether an agent may have a thought of this kind now. `served` is its record of its turns.
    pub fn admit(&mut self, account: Account, served: &mut [u16; 2]) -> bool {
        if !self.has_budget() {
            return true;
        }
        let rounds = &mut self.rounds[account as usize];
        // News may be an emergency, so it is not put off twice while the frame has anything left.
        let may_borrow = account == Account::News && rounds::is_owed(served[account as usize]);
        let available = self.budget.available(account, may_borrow);
        let is_admitted = rounds.admit(available, self.frame, &mut served[account as usize]);
        if !is_admitted {
            self.budget.defer(account, rounds.estimate.get());
        }
        is_admitted
    }

    /// Pays for a thought, apart from its searches.
    pub fn charge(&mut self, account: Account, effort: u64) {
        self.budget.spend(account, effort);
        self.rounds.get_mut(account as usize).into_iter().for_each(|rounds| rounds.estimate.add(effort));
    }

    /// Pays for upkeep that could not wait for a turn.
    pub fn charge_upkeep(&mut self, effort: u64) {
        self.budget.spend(Account::Upkeep, effort);
    }

    /// The bid of an agent that begins to wait now.
    pub fn bid(&self, urgency: f32, searches: u32) -> Bid {
        Bid { urgency, since: self.frame, searches, serial: 0 }
    }

    /// The lane in which this agent's search is paused.
    pub fn lane_of(&self, owner: &Owner) -> Option<Lane> {
        self.lanes
            .iter()
            .position(|lane| lane.holder.as_ref().is_some_and(|holder| owner.holds(holder)))
            .map(Lane)
    }

    /// The units of work that a search may use now.
    pub fn allowance(&self, account: Account, bid: &Bid) -> u64 {
        let ahead = if account == Account::Quick { self.waitlist.rank(bid).ahead } else { 0 };
        let may_borrow = account == Account::Quick && ahead == 0 && self.is_pressing(bid);
        let available = self.budget.available(account, may_borrow);
        match available - ahead as i64 * self.search_effort() {
            ..=0 => 0,
            _ if !self.has_budget() => u64::MAX,
            effort => (effort as u64 / UNIT).max(1),
        }
    }

    fn is_pressing(&self, bid: &Bid) -> bool {
        self.usual_urgency.is_some_and(|usual| bid.urgency > usual)
    }

    fn search_effort(&self) -> i64 {
        self.estimate.get().max(UNIT as i64)
    }

    /// The lane in which an agent may start a search now, if any.
    pub fn free_lane(&self, account: Account, bid: &Bid) -> Option<Lane> {
        // Without a budget no search pauses, so one searcher serves all.
        if !self.has_budget() {
            return Some(Lane::FIRST);
        }
        let allowance = Some(self.allowance(account, bid)).filter(|allowance| *allowance > 0)?;
        if let Some(lane) = Lane::only(account) {
            let state = &self.lanes[lane.0];
            return (!state.is_held() && state.longest_wait[1].is_none_or(|since| bid.since <= since))
                .then_some(lane);
        }
        let (quick, rank) = (&self.lanes[..QUICK_LANES], self.waitlist.rank(bid));
        let held = || quick.iter().filter(|lane| lane.is_held());
        // The second lane is for a search that is likely to end in this frame, and the last for an urgent one.
        let may_start = held().all(|lane| rank.urgency > lane.urgency)
            || held().count() == 1 && (rank.ahead == 0 || allowance * UNIT >= self.search_effort() as u64);
        // If all are held, a pressing one pushes out the least urgent.
        let least_urgent = || (0..QUICK_LANES).min_by(|a, b| quick[*a].urgency.total_cmp(&quick[*b].urgency));
        let free = quick.iter().position(|lane| !lane.is_held());
        free.or_else(|| least_urgent().filter(|_| self.is_pressing(bid))).filter(|_| may_start).map(Lane)
    }

    /// The search in a lane that the agent holds or was given. `first` is the planner's own searcher.
    ///
    /// The lane is free until [`end_turn`](Self::end_turn), so a search whose hook panics is never resumed.
    pub fn turn<'a>(&'a mut self, lane: Lane, first: &'a mut Searcher) -> Turn<'a> {
        let searcher = match lane.0.checked_sub(1) {
            None => first,
            Some(index) => &mut **self.searchers[index].get_or_insert_default(),
        };
        let state = &mut self.lanes[lane.0];
        if state.holder.take().is_none_or(|holder| !holder.is_valid()) {
            state.age = 0;
        }
        Turn { searcher, dependencies: &mut state.dependencies }
    }

    /// Pays for `work` units of a search. With a `holder`, it stays in the lane.
    pub fn end_turn(&mut self, lane: Lane, work: u64, holder: Option<Lease>) {
        let state = &mut self.lanes[lane.0];
        (state.holder, state.has_run) = (holder, state.has_run || work > 0);
        self.budget.spend(lane.account(), work.saturating_mul(UNIT));
    }

    /// A search has ended after this many units in all.
    pub fn end_search(&mut self, lane: Lane, work: u64, bid: &Bid) {
        if lane.account() == Account::Quick {
            let usual = self.usual_urgency.map_or(bid.urgency, |usual| usual + (bid.urgency - usual) / 8.0);
            self.usual_urgency = Some(usual).filter(|usual| usual.is_finite()).or(self.usual_urgency);
            self.estimate.add(work.saturating_mul(UNIT));
        }
    }

    /// An agent that had a bid no longer waits.
    pub fn withdraw(&mut self, bid: &Bid) {
        self.waitlist.withdraw(bid);
    }

    /// An agent waits for the next frame, to go on with its search or to start one on this account.
    pub fn wait(&mut self, owner: &Owner, account: Account, bid: &mut Bid) {
        if !self.has_budget() || self.waitlist.has(bid) {
            return;
        }
        self.waitlist.withdraw(bid);
        let held = self.lane_of(owner);
        if let Some(lane) = held {
            (self.lanes[lane.0].was_present, self.lanes[lane.0].urgency) = (true, bid.urgency);
        }
        let account = held.map_or(account, Lane::account);
        match Lane::only(account) {
            None => self.waitlist.leave(bid, held.is_some()),
            Some(lane) if held.is_none() => {
                let longest = &mut self.lanes[lane.0].longest_wait[0];
                *longest = Some(longest.take().map_or(bid.since, |since| since.min(bid.since)));
            }
            Some(_) => {}
        }
        self.budget.defer(account, if held.is_some() { self.budget.total() } else { self.search_effort() });
    }
}
