//! An agent's place in the planner's queues.

use super::Aim;
use super::lazy::Lazy;
use crate::Domain;
use crate::scheduler::{Account, Bid, Lane, Owner, Purpose, Scheduler};

#[derive(Clone)]
pub(super) struct Ticket<D: Domain> {
    wait: Lazy<Wait<D>>,
    searches: u32,
    /// When it last had each kind of thought.
    served: [u16; 2],
}

#[derive(Clone)]
struct Wait<D: Domain> {
    /// The search that is paused, or waits for its turn.
    request: Option<Request<D>>,
    /// It outlives a request that is given up, so that the next takes its place in line.
    bid: Option<Bid>,
    refresh: Refresh,
}

/// What has come of calls of `invalidate` while the agent waits. If each cut its search off, it might never act.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Refresh {
    None,
    /// One has made the search start again.
    Underway,
    /// Another is put off until that search is over.
    Owed,
}

impl<D: Domain> Default for Wait<D> {
    fn default() -> Self {
        Self { request: None, bid: None, refresh: Refresh::None }
    }
}

#[derive(Clone)]
pub(super) struct Request<D: Domain> {
    pub goal: Aim<D>,
    pub question: Question,
    /// Where it queues.
    pub account: Account,
    #[cfg_attr(not(feature = "serde"), allow(dead_code))]
    pub has_begun: bool,
}

impl<D: Domain> Request<D> {
    pub fn new(goal: &Aim<D>, question: Question) -> Self {
        let account = if question == Question::Cheaper { Account::Spare } else { Account::Quick };
        Self { goal: goal.clone(), question, account, has_begun: false }
    }

    /// Its search is paused. Should that be pushed out of a quick lane, it starts again in the slow one.
    pub fn paused(self) -> Self {
        let account = if self.account == Account::Quick { Account::Slow } else { self.account };
        Self { account, has_begun: true, ..self }
    }
}

/// What a search is to find out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    /// A plan that the agent may use.
    Plan,
    /// There is none. Would there be one without bans and claims?
    Blocker,
    /// A plan that is cheaper than the one in hand.
    Cheaper,
}

impl<D: Domain> Ticket<D> {
    pub fn new(searches: u32) -> Self {
        Self { wait: Lazy::new(), searches, served: [0; 2] }
    }

    pub fn searches(&self) -> u32 {
        self.searches
    }

    pub fn pending(&self) -> Option<&Request<D>> {
        self.wait.get()?.request.as_ref()
    }

    /// Whether it neither waits nor owes a refresh.
    #[inline]
    pub fn is_clear(&self) -> bool {
        self.wait.get().is_none_or(|wait| wait.bid.is_none() && wait.refresh == Refresh::None)
    }

    /// Says whether it may have a thought of this kind now.
    pub fn admit(&mut self, scheduler: &mut Scheduler, account: Account) -> bool {
        scheduler.admit(account, &mut self.served)
    }

    /// Its bid for a search of this urgency.
    pub fn bid(&self, scheduler: &Scheduler, urgency: f32) -> Bid {
        let old = self.wait.get().and_then(|wait| wait.bid);
        old.map_or_else(|| scheduler.bid(urgency, self.searches), |old| Bid { urgency, ..old })
    }

    /// The lane in which it may go on with the search that it waits for, or start it, and its bid for that.
    pub fn turn(&self, scheduler: &Scheduler, owner: &Owner) -> Option<(Lane, Bid)> {
        let bid = self.wait.get()?.bid?;
        let lane = match scheduler.lane_of(owner) {
            Some(lane) => Some(lane).filter(|lane| scheduler.allowance(lane.account(), &bid) > 0),
            None => scheduler.free_lane(self.account(), &bid),
        };
        Some((lane?, bid))
    }

    pub fn account(&self) -> Account {
        self.pending().map_or(Account::Quick, |request| request.account)
    }

    pub fn count_search(&mut self) {
        self.searches = self.searches.wrapping_add(1);
    }

    pub fn wait(&mut self, request: Request<D>, bid: Bid) {
        let wait = self.wait.make();
        (wait.request, wait.bid) = (Some(request), Some(bid));
    }

    /// A search has ended, or is no longer wanted. The next goes to the back of the line.
    pub fn leave(&mut self, scheduler: &mut Scheduler) {
        self.wait.get_mut().and_then(|wait| wait.bid.take()).inspect(|bid| scheduler.withdraw(bid));
    }

    /// Ends a tick. If it still waits, it tells the scheduler.
    pub fn queue(&mut self, scheduler: &mut Scheduler, owner: &Owner) {
        let account = self.account();
        if let Some(bid) = self.wait.get_mut().and_then(|wait| wait.bid.as_mut()) {
            scheduler.wait(owner, account, bid);
        }
    }

    /// Takes the pending search if it is the one that is wanted again, and gives up any other.
    pub fn resume(&mut self, owner: &mut Owner, goal: &Aim<D>, question: Question) -> Request<D> {
        let is_cheaper = question == Question::Cheaper;
        let is_same = |request: &mut Request<D>| {
            request.goal == *goal && (request.question == Question::Cheaper) == is_cheaper
        };
        self.wait.get_mut().and_then(|wait| wait.request.take_if(is_same)).unwrap_or_else(|| {
            self.abandon(owner);
            Request::new(goal, question)
        })
    }

    pub fn abandon(&mut self, owner: &mut Owner) {
        self.wait.get_mut().into_iter().for_each(|wait| wait.request = None);
        owner.revoke(Purpose::Search);
    }

    /// Says whether a call of `invalidate` is to be put off.
    pub fn defers_refresh(&mut self) -> bool {
        let Some(wait) = self.wait.get_mut().filter(|wait| wait.request.is_some()) else { return false };
        wait.refresh = if wait.refresh == Refresh::None { Refresh::Underway } else { Refresh::Owed };
        wait.refresh == Refresh::Owed
    }

    /// Says whether a call that was put off is due, now that the wait is over.
    pub fn take_refresh(&mut self) -> bool {
        let wait = self.wait.get_mut().filter(|wait| wait.bid.is_none());
        wait.is_some_and(|wait| core::mem::replace(&mut wait.refresh, Refresh::None) == Refresh::Owed)
    }

    /// Forgets its wait, and says whether a refresh was owed.
    pub fn clear(&mut self) -> bool {
        self.wait.get_mut().is_some_and(|wait| core::mem::take(wait).refresh == Refresh::Owed)
    }
}
