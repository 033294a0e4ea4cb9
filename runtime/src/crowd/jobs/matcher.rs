//! Decides who is awarded a job next.
//!
//! Bids are gathered in rounds, so that all who have looked at the jobs by then are compared, and no low bid waits for ever.
//! Within a round the highest goes first. So the best job goes to the fittest agent. Those who have a job come after all
//! free agents, and get only what none of those could do.

use crate::crowd::queue::rank_of;
use crate::sorted_map::SortedMap;

/// Bids are ordered as they are awarded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bid {
    round: u64,
    has_job: bool,
    rank: u32,
    pub slot: usize,
}

#[derive(Default)]
pub(crate) struct Matcher {
    /// With the job of each.
    bids: SortedMap<Bid, u32>,
    /// The round that was opened last. New bids are for the next.
    round: u64,
}

impl Matcher {
    /// Places or changes a member's bid. One that `is_second_choice` stays in the round that is being awarded.
    pub fn bid(
        &mut self,
        bid: &mut Option<Bid>,
        slot: usize,
        (utility, job): (f32, u32),
        has_job: bool,
        is_second_choice: bool,
    ) {
        let round = bid.map_or(self.round + u64::from(!is_second_choice), |old| old.round);
        self.withdraw(bid);
        self.bids.insert(*bid.insert(Bid { round, has_job, rank: rank_of(utility), slot }), job);
    }

    pub fn withdraw(&mut self, bid: &mut Option<Bid>) {
        if let Some(bid) = bid.take() {
            self.bids.remove(&bid);
        }
    }

    pub fn has_bids(&self) -> bool {
        !self.bids.is_empty()
    }

    pub fn is_round_over(&self) -> bool {
        self.bids.first_key_value().is_none_or(|(bid, _)| bid.round > self.round)
    }

    /// The bidders and their jobs, in the order in which they are awarded.
    pub fn iter(&self) -> impl Iterator<Item = (usize, u32)> {
        self.bids.iter().map(|(bid, job)| (bid.slot, *job))
    }

    /// The best bidder and its job. If the round is over, this opens the next.
    pub fn best(&mut self) -> Option<(usize, u32)> {
        let (bid, job) = self.bids.first_key_value()?;
        self.round = self.round.max(bid.round);
        Some((bid.slot, *job))
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::image;

    image!(Bid: round, has_job, rank, slot);
    image!(Matcher: bids, round);
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;

    fn order(matcher: &Matcher) -> Vec<usize> {
        matcher.iter().map(|(slot, _)| slot).collect()
    }

    #[test]
    fn the_highest_bid_of_a_free_agent_comes_first() {
        let (mut matcher, mut bids) = (Matcher::default(), [None; 5]);
        for (slot, (utility, has_job)) in
            [(1.0, false), (99.0, true), (-3.0, false), (7.0, false), (7.0, false)].into_iter().enumerate()
        {
            matcher.bid(&mut bids[slot], slot, (utility, 0), has_job, false);
        }
        assert_eq!(order(&matcher), [3, 4, 0, 2, 1]);
    }

    #[test]
    fn a_late_bid_waits_for_the_next_round() {
        let (mut matcher, mut bids) = (Matcher::default(), [None; 3]);
        matcher.bid(&mut bids[0], 0, (5.0, 0), false, false);
        matcher.bid(&mut bids[1], 1, (1.0, 1), false, false);
        assert_eq!(matcher.best(), Some((0, 0)));
        matcher.withdraw(&mut bids[0]);
        matcher.bid(&mut bids[2], 2, (100.0, 1), false, false);
        assert_eq!(matcher.best(), Some((1, 1)));
        matcher.withdraw(&mut bids[1]);
        assert!(matcher.is_round_over());
        assert_eq!(matcher.best(), Some((2, 1)));
    }

    #[test]
    fn a_second_choice_competes_in_the_same_round() {
        let (mut matcher, mut bids) = (Matcher::default(), [None; 3]);
        for (slot, utility) in [9.0, 8.0, 2.0].into_iter().enumerate() {
            matcher.bid(&mut bids[slot], slot, (utility, 0), false, false);
        }
        assert_eq!(matcher.best(), Some((0, 0)));
        matcher.withdraw(&mut bids[0]);
        matcher.bid(&mut bids[0], 0, (4.0, 1), false, true);
        assert_eq!(order(&matcher), [1, 0, 2]);
        matcher.bid(&mut bids[1], 1, (1.0, 1), false, false);
        assert_eq!(order(&matcher), [0, 2, 1]);
    }
}
