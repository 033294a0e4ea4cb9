//! The crowd, and what the visitor can do.

use crate::actions::Npc;
use crate::behavior::Soldier;
use crate::npc::{Character, SEARCH_LIMIT};
use crate::world::{Toggle, World};
use bitplan::tree::EventKind;
use bitplan::{Error, Planner};
use std::time::Duration;

const LARGEST_CROWD: usize = 100;
/// The units of search work that the whole crowd may use in a frame.
const FRAME_BUDGET: u64 = 2_000;

/// A level with its NPCs. Commands that name nothing in it are ignored.
pub struct Game {
    pub(crate) world: World,
    pub(crate) crowd: Vec<Member>,
    planner: Planner,
    /// Repeats searches for the stopwatch, so that the crowd's paused search is left alone.
    spare_planner: Planner,
}

pub(crate) struct Member {
    pub character: Character,
    pub tree: Soldier,
    /// The last event of each node, since the root started.
    pub events: Vec<Option<EventKind>>,
}

impl Game {
    /// The level of this seed, with nobody in it but the player.
    ///
    /// # Errors
    ///
    /// Those of the level builder.
    pub fn new(seed: u32) -> Result<Self, Error> {
        Ok(Self {
            world: World::new(seed)?,
            crowd: Vec::new(),
            planner: Planner::new(),
            spare_planner: Planner::new(),
        })
    }

    /// Adds or removes NPCs, to leave from 1 to 100.
    ///
    /// # Errors
    ///
    /// The level refuses a new NPC's state.
    pub fn set_crowd(&mut self, size: usize) -> Result<(), Error> {
        let size = size.clamp(1, LARGEST_CROWD);
        self.crowd.truncate(size);
        while self.crowd.len() < size {
            let tree = Soldier::new(self.world.random.u64(..));
            let events = vec![None; tree.outline().count()];
            self.crowd.push(Member { character: Character::new(&mut self.world)?, tree, events });
        }
        Ok(())
    }

    /// Plays one frame.
    pub fn advance(&mut self, frame_time: Duration) {
        let seconds = frame_time.as_secs_f32();
        self.world.advance(seconds, self.crowd.iter().map(|member| member.character.area));
        self.planner.begin_frame(FRAME_BUDGET);
        for Member { character, tree, events } in &mut self.crowd {
            let mut npc = Npc { character, world: &mut self.world, planner: &mut self.planner, seconds };
            npc.sense();
            if !tree.is_running() {
                events.fill(None);
            }
            tree.tick_observed(&mut npc, frame_time, |event| events[event.id] = Some(event.kind));
            npc.clear_the_doorway();
        }
    }

    /// Locks or unlocks a door.
    pub fn toggle_lock(&mut self, door: usize) {
        flip(self.world.locks.get_mut(door));
        self.world.note_change();
    }

    /// Switches an area's light.
    pub fn toggle_light(&mut self, area: usize) {
        flip(self.world.lights.get_mut(area));
        self.world.note_change();
    }

    /// Puts the player at a spot in a room, and stops the roaming.
    pub fn move_player(&mut self, x: f32, y: f32) {
        self.world.place_player([x, y]);
    }

    /// Sets whether the player wanders from room to room.
    pub fn set_roaming(&mut self, roams: bool) {
        self.world.player.roams = roams;
    }

    /// Runs an NPC's last search again from nothing, for the page to time. Says whether it has made one.
    pub fn repeat_search(&mut self, npc: usize) -> bool {
        let search = self.crowd.get(npc).and_then(|member| member.character.record.search.as_ref());
        let Some((state, goal)) = search else { return false };
        self.spare_planner.start(state, goal);
        _ = std::hint::black_box(self.spare_planner.resume(state.level(), &mut (), SEARCH_LIMIT));
        true
    }
}

fn flip(toggle: Option<&mut Toggle>) {
    toggle.into_iter().for_each(|toggle| *toggle = Toggle::new(!toggle.is_on));
}
