//! All that an agent is lent for one tick.

use super::Claims;
use super::claims::{Availability, Holdings};
use crate::engine::{Engine, Game};
use crate::scheduler::{Owner, Scratch};
use crate::{Domain, Level, Planner};
use alloc::vec::Vec;
use core::cell::Cell;

/// About how many instructions it takes to make an engine and do a little with it.
const OPENING_EFFORT: u64 = 900;

pub(super) struct Context<'a, D: Domain> {
    pub level: &'a Level<D>,
    /// What it plans from: the observed state, less the amounts that others have claimed once it is [rationed](Self::ration).
    pub state: &'a [u64],
    pub whole_state: &'a [u64],
    /// Room for that, for some objects and for all, until it is used.
    pub available: [Option<&'a mut Vec<u64>>; 2],
    pub game: &'a mut dyn Game,
    /// How often a hook's answer has been read.
    pub hook_reads: &'a Cell<u32>,
    pub planner: &'a mut Planner,
    pub claims: Option<&'a Claims<D>>,
    /// The choice of a goal rests on a hook, or is otherwise to be made again at the next tick.
    pub is_volatile: bool,
    /// The utility of the goal in hand.
    pub urgency: f32,
}

impl<'a, D: Domain> Context<'a, D> {
    pub fn open(&mut self) -> (Engine<'_>, &mut Scratch) {
        self.planner.scratch.effort += OPENING_EFFORT;
        (Engine::new(self.level.tables(), self.game, None), &mut self.planner.scratch)
    }

    pub fn availability<'o>(&self, owner: &'o Owner) -> Availability<'o, D>
    where
        'a: 'o,
    {
        Availability { claims: self.claims, level: self.level, owner }
    }

    /// Whether some amounts that others have claimed may still be in its state.
    pub fn may_ration(&self) -> bool {
        self.available[1].is_some()
    }

    /// Takes the amounts that others have claimed out of the state: those of some objects, or else of all.
    pub fn ration(
        &mut self,
        owner: &Owner,
        own: &Holdings<D>,
        objects: Option<&mut dyn Iterator<Item = u32>>,
    ) {
        let [for_some, for_all] = &mut self.available;
        let for_some = for_some.take();
        if let Some(buffer) = if objects.is_some() { for_some } else { for_all.take() } {
            let (availability, effort) = (self.availability(owner), &mut self.planner.scratch.effort);
            self.state = availability.state(own, self.whole_state, objects, buffer, effort);
        }
    }

    /// Does something that bears on the choice of a goal, which is volatile if that reads a hook.
    pub fn choosing<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let before = self.hook_reads.get();
        let result = work(self);
        self.is_volatile |= self.hook_reads.get() != before;
        result
    }

    /// The instructions that have been spent outside searches since the last call.
    pub fn take_effort(&mut self) -> u64 {
        let scratch = &mut self.planner.scratch;
        core::mem::take(&mut scratch.effort) + core::mem::take(&mut scratch.simulator.effort)
    }
}
