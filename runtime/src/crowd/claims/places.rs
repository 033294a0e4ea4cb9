//! The line at each object. As many of the first as it has places hold one, and the rest wait.

use super::{Eviction, Ledger, Right};
use crate::agent::Stance;
use alloc::vec::Vec;
use smallvec::SmallVec;

/// One member's claim on a place, or the game's.
#[derive(Clone, Copy, Default)]
pub(super) struct Hold {
    /// The member's slot. `None` stands for the game.
    pub holder: Option<usize>,
    /// The game or a fact holds it.
    pub is_standing: bool,
    /// The plan will put it into such a fact.
    pub will_stand: bool,
    pub is_running: bool,
    /// The place of its first use among the steps that have not started.
    pub step: usize,
    /// What the holder's plan costs up to the start of the first use, and up to the end of the last.
    pub arrival: u64,
    pub end: u64,
    /// How many of the holder's shared writes have happened by then.
    pub writes: usize,
}

impl Hold {
    fn is_firm(&self) -> bool {
        self.is_standing || self.is_running
    }

    fn has_no_end(&self) -> bool {
        self.is_standing || self.will_stand
    }

    /// When its use ends, if its place is free at `vacancy`.
    #[inline]
    fn end_after(&self, vacancy: u64) -> u64 {
        if self.has_no_end() {
            u64::MAX
        } else {
            self.arrival.max(vacancy).saturating_add(self.end - self.arrival)
        }
    }
}

/// When a place is free, after each waiter in turn has taken the one that is free first.
fn first_vacancy(holders: &[Hold], waiters: &[Hold]) -> u64 {
    let mut vacancies: SmallVec<[u64; 8]> = holders.iter().map(|hold| hold.end_after(0)).collect();
    for hold in waiters {
        if let Some(vacancy) = vacancies.iter_mut().min() {
            *vacancy = hold.end_after(*vacancy);
        }
    }
    vacancies.iter().copied().min().unwrap_or(u64::MAX)
}

/// The claims on one object.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub holds: &'a [Hold],
    places: usize,
}

/// How an object stands to one agent.
#[derive(Clone, Copy)]
pub(super) enum Access<'a> {
    Free,
    TakenOver(Right),
    /// With the cost of the wait, and the claims that come first.
    Wait(u64, &'a [Hold]),
    Closed,
}

/// Whether a step may start.
pub(in crate::crowd) enum Admission {
    Granted,
    Wait(u32),
    /// No place at this object will come free.
    Refused(u32),
}

impl Ledger {
    #[inline]
    pub fn places(&self, object: u32) -> usize {
        if self.places.is_empty() {
            return 1;
        }
        self.places.get(&object).map_or(1, |places| *places as usize)
    }

    /// The objects that do not have one place.
    pub fn unusual_places(&self) -> impl Iterator<Item = (u32, u32)> {
        self.places.iter().map(|(object, places)| (*object, *places))
    }

    /// An object once for each place that the game has claimed.
    pub fn game_claims(&self) -> impl Iterator<Item = u32> {
        self.lines
            .iter()
            .flat_map(|(object, line)| line.iter().filter(|hold| hold.holder.is_none()).map(|_| *object))
    }

    /// The members who hold a place at an object.
    pub fn holders(&self, object: u32) -> impl Iterator<Item = usize> {
        self.line(object).iter().take(self.places(object)).filter_map(|hold| hold.holder)
    }

    pub(super) fn line(&self, object: u32) -> &[Hold] {
        self.lines.get(&object).map_or(&[], |line| line)
    }

    pub(super) fn line_at(&self, object: u32) -> Line<'_> {
        Line { holds: self.line(object), places: self.places(object) }
    }

    /// The objects at which no place is free.
    pub(super) fn full_lines(&self) -> impl Iterator<Item = (u32, Line<'_>)> {
        // Both maps are in the order of the objects.
        let mut unusual = self.unusual_places().peekable();
        let lines = self.lines.iter().map(move |(&object, holds)| {
            while unusual.next_if(|(other, _)| *other < object).is_some() {}
            let places =
                unusual.next_if(|(other, _)| *other == object).map_or(1, |(_, places)| places as usize);
            (object, Line { holds, places })
        });
        let shut =
            self.places.iter().filter(|(object, places)| **places == 0 && self.lines.get(object).is_none());
        let shut = shut.map(|(object, _)| (*object, Line { holds: &[], places: 0 }));
        lines.filter(|(_, line)| line.holds.len() >= line.places).chain(shut)
    }

    fn line_mut(&mut self, object: u32) -> &mut Vec<Hold> {
        self.lines.get_or_insert_with(object, || self.spare_lines.pop().unwrap_or_default())
    }

    #[inline]
    fn right_to(&self, stance: Stance, hold: &Hold) -> Option<Right> {
        self.right(stance, hold.holder.filter(|_| !hold.is_firm())?, hold.arrival)
    }

    pub(super) fn access<'a>(
        &self,
        slot: usize,
        stance: Stance,
        Line { holds, places }: Line<'a>,
    ) -> Access<'a> {
        let ahead = &holds[..holds.iter().position(|hold| hold.holder == Some(slot)).unwrap_or(holds.len())];
        let Some((holders, waiters)) = ahead.split_at_checked(places) else { return Access::Free };
        let (mut is_race, mut wait) = (false, u64::MAX);
        for hold in holders {
            match self.right_to(stance, hold) {
                Some(Right::Rank) => return Access::TakenOver(Right::Rank),
                Some(Right::Nearness) => is_race = true,
                None => wait = wait.min(hold.end_after(0)),
            }
        }
        if is_race {
            return Access::TakenOver(Right::Nearness);
        }
        let by_rank = Stance { arrival: u64::MAX, ..stance };
        let count = waiters.iter().take_while(|hold| self.right_to(by_rank, hold).is_none()).count();
        if count > 0 {
            wait = first_vacancy(holders, &waiters[..count]);
        }
        if wait < u64::MAX { Access::Wait(wait, &ahead[..places + count]) } else { Access::Closed }
    }

    /// Puts a member's claim into an object's line, or brings it up to date, and moves it as far forward as it may go.
    pub(super) fn line_up(&mut self, object: u32, hold: Hold, margin: f32) {
        let line = self.line_mut(object);
        let own = line
            .iter()
            .position(|other| hold.holder.is_some() && other.holder == hold.holder)
            .unwrap_or(line.len());
        match line.get_mut(own) {
            Some(old) => *old = hold,
            None => line.push(hold),
        }
        let (line, places) = (self.line(object), self.places(object));
        if own >= places {
            let utility = hold.holder.map_or(0.0, |slot| self.stakes[slot].utility);
            let stance = Stance { utility, margin, arrival: hold.arrival };
            let yields = |place: &usize| match hold.is_firm() {
                true => !line[*place].is_firm(),
                false => self.right_to(stance, &line[*place]).is_some(),
            };
            let holder = (0..places).filter(yields).max_by_key(|place| line[*place].arrival);
            let waiter = (places..own).find(yields);
            let line = self.line_mut(object);
            if let Some(place) = holder {
                line.remove(own);
                let old = core::mem::replace(&mut line[place], hold);
                self.evict(object, old);
            } else if let Some(place) = waiter {
                line[place..=own].rotate_right(1);
            }
        }
        self.send_waiters_away(object);
    }

    /// Nobody waits at an object whose places are all held without end.
    fn send_waiters_away(&mut self, object: u32) {
        let places = self.places(object);
        let Some(line) = self.lines.get_mut(&object).filter(|line| line.len() > places) else { return };
        if line[..places].iter().all(Hold::has_no_end) {
            let waiters: SmallVec<[Hold; 8]> = line.extract_if(places.., |hold| !hold.is_firm()).collect();
            waiters.into_iter().for_each(|hold| self.evict(object, hold));
        }
    }

    fn evict(&mut self, object: u32, hold: Hold) {
        self.evictions.extend(hold.holder.map(|slot| Eviction {
            slot,
            step: hold.step,
            object: Some(object),
        }));
    }

    pub(super) fn leave_line(&mut self, object: u32, slot: usize) {
        let Some(line) = self.lines.get_mut(&object) else { return };
        line.retain(|hold| hold.holder != Some(slot));
        if line.is_empty() {
            self.spare_lines.extend(self.lines.remove(&object));
        }
    }

    /// Says whether a member may start a step that claims these objects.
    ///
    /// A place whose holder is itself waiting for something else is borrowed, if that is all that the step lacks. Otherwise
    /// two who each hold what the other needs would wait for ever.
    pub(in crate::crowd) fn admit(&mut self, slot: usize, objects: impl Iterator<Item = u32>) -> Admission {
        let mut swaps: SmallVec<[(u32, usize, usize); 4]> = SmallVec::new();
        self.stake_mut(slot).is_stalled = true;
        for object in objects {
            let (line, places) = (self.line(object), self.places(object));
            let Some(own) = line.iter().position(|hold| hold.holder == Some(slot)) else {
                return Admission::Refused(object);
            };
            if own < places {
                continue;
            }
            let is_idle = |hold: &Hold| {
                !hold.is_firm() && hold.holder.is_some_and(|other| self.stakes[other].is_stalled)
            };
            match line[..places].iter().position(is_idle) {
                Some(other) => swaps.push((object, other, own)),
                None if matches!(self.access(slot, Stance::MEEK, self.line_at(object)), Access::Closed) => {
                    return Admission::Refused(object);
                }
                None => return Admission::Wait(object),
            }
        }
        for (object, other, own) in swaps {
            let line = self.line_mut(object);
            line[other..=own].rotate_right(1);
            // Only the one who was passed may lose its place.
            let places = self.places(object);
            self.line_mut(object)[other + 1..=places].rotate_left(1);
        }
        self.stake_mut(slot).is_stalled = false;
        Admission::Granted
    }

    pub(in crate::crowd) fn set_places(&mut self, object: u32, places: u32) {
        self.places.insert(object, places);
        self.places.retain(|_, places| *places != 1);
        // Those who are at it stay in front.
        if let Some(line) = self.lines.get_mut(&object) {
            let others: SmallVec<[Hold; 8]> = line.extract_if(.., |hold| !hold.is_firm()).collect();
            line.extend(others);
        }
        self.send_waiters_away(object);
        self.has_changed = true;
    }

    /// Gives the game a place, unless all are firmly held.
    pub(in crate::crowd) fn claim(&mut self, object: u32) -> bool {
        let is_possible =
            self.line(object).iter().filter(|hold| hold.is_firm()).count() < self.places(object);
        if is_possible {
            self.stand_at(object);
        }
        is_possible
    }

    /// Gives the game a place, or the next that comes free.
    pub fn stand_at(&mut self, object: u32) {
        self.line_up(object, Hold { is_standing: true, ..Hold::default() }, 0.0);
    }

    /// Frees one of the game's places, and says whether it had one.
    pub(in crate::crowd) fn release(&mut self, object: u32) -> bool {
        let Some(line) = self.lines.get_mut(&object) else { return false };
        let place = line.iter().position(|hold| hold.holder.is_none());
        self.has_changed |= place.is_some();
        place.map(|place| line.remove(place)).is_some()
    }

    /// The object is gone, and its slot may come to hold another.
    pub(in crate::crowd) fn forget(&mut self, object: u32) {
        self.places.remove(&object);
        self.lines.remove(&object);
    }
}

#[cfg(feature = "serde")]
crate::image::image!(Hold: holder, is_standing, will_stand, is_running, step, arrival, end, writes);
