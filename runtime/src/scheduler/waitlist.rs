//! Turns for searches: the urgent first, and the overdue in between.
//!
//! Agents tick in the game's order, not in ours. So each one that waits leaves a bid in every frame, the best bids are put in
//! order for the next, and an agent may spend only what those before it in that order will leave.

use alloc::vec::Vec;

/// How many bids are kept by urgency, and how many by age. The others are served as their agents tick.
const KEPT: usize = 32;
/// After so many frames a bid is overdue.
const PATIENCE: u32 = 8;
/// Once in so many frames a bid that has waited for so long goes before even the most urgent, so that none starves.
const AMNESTY: u32 = 4;
const LONG_WAIT: u32 = 24;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bid {
    /// The utility of the goal.
    pub urgency: f32,
    /// The frame in which the agent began to wait.
    pub since: u32,
    /// How many searches the agent has had, which settles ties.
    pub searches: u32,
    /// Tells it from all others. Zero until it has been left.
    pub serial: u32,
}

/// Where a bid stands.
#[derive(Clone, Copy)]
pub(super) struct Rank {
    pub ahead: usize,
    pub urgency: f32,
}

#[derive(Debug, Default)]
pub(super) struct Waitlist {
    /// This frame's bids, the best first.
    urgent: Vec<Bid>,
    oldest: Vec<Bid>,
    /// Those whose searches are paused, the most urgent first.
    begun: Vec<Bid>,
    /// The last frame's bids whose agents have yet to tick.
    order: Vec<Bid>,
    serial: u32,
    /// How many bids this frame has seen.
    count: u32,
}

fn keep(best: &mut Vec<Bid>, bid: Bid, beats: impl Fn(&Bid) -> bool) {
    let place = best.len() - best.iter().rev().take_while(|other| beats(other)).count();
    if place < KEPT {
        best.truncate(KEPT - 1);
        best.insert(place, bid);
    }
}

impl Waitlist {
    pub fn is_empty(&self) -> bool {
        self.urgent.is_empty()
    }

    /// Of the bids that have been left in this frame.
    pub fn most_urgent(&self) -> Option<&Bid> {
        self.urgent.first()
    }

    /// Puts the bids in order. Without a lane to start in, only the paused searches can use the budget.
    pub fn begin_frame(&mut self, frame: u32, has_lane: bool) {
        let Self { urgent, oldest, begun, order, .. } = self;
        oldest.retain(|bid| frame.wrapping_sub(bid.since) >= PATIENCE);
        let first = match oldest.first() {
            Some(overdue)
                if frame.is_multiple_of(AMNESTY) && frame.wrapping_sub(overdue.since) >= LONG_WAIT =>
            {
                Some(Bid { urgency: f32::INFINITY, ..*overdue })
            }
            _ => {
                urgent.first().copied().filter(|bid| begun.iter().all(|paused| bid.urgency > paused.urgency))
            }
        };
        let by_turns = (0..urgent.len()).flat_map(|place| [urgent.get(place), oldest.get(place)]).flatten();
        order.clear();
        for bid in first.iter().filter(|_| has_lane).chain(&*begun).chain(by_turns) {
            if order.iter().all(|other| other.serial != bid.serial) {
                order.push(*bid);
            }
        }
        [urgent, oldest, begun].into_iter().for_each(Vec::clear);
        self.count = 0;
    }

    pub fn rank(&self, bid: &Bid) -> Rank {
        match self.order.iter().position(|other| other.serial == bid.serial) {
            Some(place) if bid.urgency <= self.order[place].urgency => {
                Rank { ahead: place, urgency: self.order[place].urgency }
            }
            _ => Rank {
                ahead: self.order.iter().filter(|other| other.urgency >= bid.urgency).count(),
                urgency: bid.urgency,
            },
        }
    }

    /// The bid's agent has ticked.
    pub fn withdraw(&mut self, bid: &Bid) {
        self.order.retain(|other| other.serial != bid.serial);
    }

    /// Whether the bid was left in this frame.
    pub fn has(&self, bid: &Bid) -> bool {
        self.serial.wrapping_sub(bid.serial) < self.count
    }

    pub fn leave(&mut self, bid: &mut Bid, has_begun: bool) {
        (self.serial, self.count) = (self.serial.wrapping_add(1), self.count + 1);
        bid.serial = self.serial;
        let bid = *bid;
        if has_begun {
            return keep(&mut self.begun, bid, |other| bid.urgency > other.urgency);
        }
        keep(&mut self.urgent, bid, |other| {
            (bid.urgency, other.since, other.searches) > (other.urgency, bid.since, bid.searches)
        });
        keep(&mut self.oldest, bid, |other| (bid.since, bid.searches) < (other.since, other.searches));
    }
}
