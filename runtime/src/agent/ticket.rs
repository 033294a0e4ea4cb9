//! An agent's place in the planner's queue.

use super::Aim;
use super::lazy::Lazy;
use crate::Domain;
use crate::scheduler::{Lane, Owner, Purpose, Scheduler};

#[derive(Clone)]
pub(super) struct Ticket<D: Domain> {
    /// The search that is paused, or waits for its turn.
    pending: Lazy<Option<Request<D>>>,
    searches: u32,
    /// The planner's frame in which its last search began.
    served: u32,
}

#[derive(Clone)]
pub(super) struct Request<D: Domain> {
    pub goal: Aim<D>,
    pub question: Question,
    /// Where it queues.
    pub lane: Lane,
    #[cfg_attr(not(feature = "serde"), allow(dead_code))]
    pub has_begun: bool,
}

impl<D: Domain> Request<D> {
    pub fn new(goal: &Aim<D>, question: Question) -> Self {
        let lane = if question == Question::Cheaper { Lane::Spare } else { Lane::Quick };
        Self { goal: goal.clone(), question, lane, has_begun: false }
    }

    /// Its search is paused. Should that be pushed out of the quick lane, it starts again in the slow one.
    pub fn paused(self) -> Self {
        Self { lane: if self.lane == Lane::Quick { Lane::Slow } else { self.lane }, has_begun: true, ..self }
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
        Self { pending: Lazy::new(), searches, served: 0 }
    }

    pub fn searches(&self) -> u32 {
        self.searches
    }

    pub fn pending(&self) -> Option<&Request<D>> {
        self.pending.get()?.as_ref()
    }

    /// The lane in which it may start a search now, if it is its turn.
    pub fn admit(&mut self, scheduler: &mut Scheduler, wanted: Lane) -> Option<Lane> {
        let lane = scheduler.admit(wanted, &mut self.served)?;
        self.searches = self.searches.wrapping_add(1);
        Some(lane)
    }

    pub fn wait(&mut self, request: Request<D>) {
        *self.pending.make() = Some(request);
    }

    /// Takes the pending search if it is the one that is wanted again, and gives up any other.
    pub fn resume(&mut self, owner: &mut Owner, goal: &Aim<D>, question: Question) -> Request<D> {
        let is_cheaper = question == Question::Cheaper;
        let is_same = |request: &mut Request<D>| {
            request.goal == *goal && (request.question == Question::Cheaper) == is_cheaper
        };
        self.pending.get_mut().and_then(|pending| pending.take_if(is_same)).unwrap_or_else(|| {
            self.abandon(owner);
            Request::new(goal, question)
        })
    }

    pub fn abandon(&mut self, owner: &mut Owner) {
        self.pending.get_mut().map(Option::take);
        owner.revoke(Purpose::Search);
    }
}
