//! The crowd, and what the visitor can do.

use crate::actions::{EVERY_FACT_HAS_BITS, Npc};
use crate::behavior::Soldier;
use crate::npc::{Character, SEARCH_LIMIT};
use crate::rules::arena::Domain;
use crate::world::{Toggle, World};
use bitplan::tree::EventKind;
use bitplan::{Crowd, Error, Order, Planner};
use std::time::Duration;

const LARGEST_CROWD: usize = 100;

/// A level with its NPCs. Commands that name nothing in it are ignored.
pub struct Game {
    pub(crate) world: World,
    pub(crate) crowd: Crowd<Domain>,
    pub(crate) members: Vec<Member>,
    /// The world's revision that the crowd's shared facts show.
    published: u32,
    /// Repeats searches for the stopwatch.
    planner: Planner,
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
        let world = World::new(seed)?;
        let mut crowd = Crowd::new(&world.site.level);
        world.publish(&mut crowd)?;
        Ok(Self { published: world.revision, world, crowd, members: Vec::new(), planner: Planner::new() })
    }

    /// Adds or removes NPCs, to leave from 1 to 100.
    ///
    /// # Errors
    ///
    /// The level refuses a new NPC's state.
    pub fn set_crowd(&mut self, size: usize) -> Result<(), Error> {
        let size = size.clamp(1, LARGEST_CROWD);
        for member in self.members.drain(size.min(self.members.len())..) {
            self.crowd.despawn(member.character.id);
        }
        while self.members.len() < size {
            let tree = Soldier::new(self.world.random.u64(..));
            let events = vec![None; tree.outline().count()];
            let character = Character::new(&mut self.world, &mut self.crowd)?;
            self.members.push(Member { character, tree, events });
        }
        Ok(())
    }

    /// Plays one frame: the trees give out goals, the crowd plans for them, and the NPCs act.
    pub fn advance(&mut self, frame_time: Duration) {
        let seconds = frame_time.as_secs_f32();
        self.world.advance(seconds, self.members.iter().map(|member| member.character.area));
        self.publish();
        let Self { world, crowd, members, .. } = self;
        for Member { character, tree, events } in members.iter_mut() {
            if !tree.is_running() {
                events.fill(None);
            }
            let mut npc = Npc { character, world, crowd, seconds };
            tree.tick_observed(&mut npc, frame_time, |event| events[event.id] = Some(event.kind));
        }
        let orders = crowd.tick(frame_time, |_| ());
        for Member { character, .. } in members.iter_mut() {
            if orders.iter().any(|order| matches!(order, Order::Start(run) if run.agent == character.id)) {
                character.worked = 0.0;
            }
        }
        for Member { character, .. } in members {
            character.take_notes(crowd);
            let mut npc = Npc { character, world, crowd, seconds };
            npc.perform();
            npc.clear_the_doorway();
        }
    }

    /// Tells the crowd of changes to the world. Those may outdate an explanation.
    fn publish(&mut self) {
        if self.published == self.world.revision {
            return;
        }
        self.published = self.world.revision;
        self.world.publish(&mut self.crowd).expect(EVERY_FACT_HAS_BITS);
        for member in &mut self.members {
            member.character.record.explanation = None;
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
        let search = self.members.get(npc).and_then(|member| member.character.record.search.as_ref());
        let Some((state, goal)) = search else { return false };
        self.planner.start(state, goal);
        _ = std::hint::black_box(self.planner.resume(state.level(), &mut (), SEARCH_LIMIT));
        true
    }
}

fn flip(toggle: Option<&mut Toggle>) {
    toggle.into_iter().for_each(|toggle| *toggle = Toggle::new(!toggle.is_on));
}
