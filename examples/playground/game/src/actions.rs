//! Carries out the tree's leaves and the planner's actions.

use crate::floor::ELBOW_ROOM;
use crate::geometry::{Spot, approach, shifted};
use crate::npc::Character;
use crate::rules::arena::{self, Action, Domain};
use crate::world::World;
use bitplan::{AgentMut, Condition, Crowd, Error, Run, Status};

/// Seconds that an action takes, once the NPC is in place.
const WORK_TIME: f32 = 0.45;
pub const EVERY_FACT_HAS_BITS: &str =
    "the game sets only facts that are sensed or shared, or that verbs change";

/// A character with all that it needs for one frame: the context of its tree.
pub struct Npc<'a> {
    pub character: &'a mut Character,
    pub world: &'a mut World,
    pub crowd: &'a mut Crowd<Domain>,
    pub seconds: f32,
}

impl Npc<'_> {
    /// What the tree's `achieve` commands.
    pub fn agent(&mut self) -> AgentMut<'_, Domain> {
        self.crowd.agent_mut(self.character.id)
    }

    /// Goes on with its planned action for a frame.
    pub fn perform(&mut self) {
        let Some(run) = self.crowd.run(self.character.id) else { return };
        if !self.crowd.state(run.agent).is_applicable(run.action, &mut ()) {
            self.crowd.report(run, Status::Failure);
        } else if self.make_progress(run.action) {
            self.finish(run).expect(EVERY_FACT_HAS_BITS);
        }
    }

    pub fn is_hurt(&self) -> bool {
        self.crowd.get(self.character.id, arena::hurt())
    }

    /// A goal that is built at run time.
    pub fn at_post(&self) -> Condition<Domain> {
        arena::area().is(self.world.site.areas[self.character.post])
    }

    pub fn start_over(&mut self) {
        self.character.start_over(self.world, self.crowd).expect(EVERY_FACT_HAS_BITS);
    }

    pub fn step_into_the_open(&mut self) {
        let room = self.world.site.floor.rooms[self.character.area].shrunk(ELBOW_ROOM);
        let offset = [(); 2].map(|()| self.world.random.f32() - 0.5);
        self.character.stroll = room.clamp(shifted(self.character.spot, offset, 90.0));
        self.character.take_bearings(self.world, self.crowd).expect(EVERY_FACT_HAS_BITS);
    }

    /// Takes a slow turn about the room.
    pub fn pace(&mut self) -> Status {
        if self.walk(self.character.stroll, 0.4) { Status::Success } else { Status::Running }
    }

    /// Between plans, it does not stand about in a corridor.
    pub fn clear_the_doorway(&mut self) {
        if self.crowd.agent(self.character.id).goal().is_none() {
            self.walk(self.character.spot, 0.5);
        }
    }

    /// Says whether it has arrived.
    fn walk(&mut self, target: Spot, haste: f32) -> bool {
        let Character { spot, area, speed, .. } = self.character;
        let heading = self.world.site.floor.heading(*spot, *area, target);
        approach(spot, heading, *speed * haste * self.seconds) && heading == target
    }

    /// Says whether the action is complete.
    fn make_progress(&mut self, action: Action) -> bool {
        let target = destination(self.world, self.character, action).unwrap_or(self.character.spot);
        match action {
            Action::Walk { .. } => self.walk(target, 1.0),
            // It lines up with the door first, and changes area halfway through.
            Action::Enter { .. } if self.character.worked > 0.0 => {
                approach(&mut self.character.spot, target, self.character.speed * self.seconds)
            }
            Action::Enter { .. } => {
                let is_lined_up = self.walk(self.world.site.floor.doorstep(self.character.area, target), 1.0);
                self.character.worked = is_lined_up.into();
                false
            }
            _ => {
                if self.walk(target, 1.0) {
                    self.character.worked += self.seconds;
                }
                self.character.worked >= WORK_TIME
            }
        }
    }

    /// Applies the action to the crowd's facts, and to the world.
    fn finish(&mut self, run: Run<Domain>) -> Result<(), Error> {
        let Self { character, world, crowd, .. } = self;
        crowd.apply(run, &mut ())?;
        character.record.done.push(run.action);
        match run.action {
            Action::Enter { room, .. } => character.area = world.site.area_index(room),
            Action::Unlock { door, .. } => {
                world.locks[world.site.door_index(door)].flip_for_a_while();
                world.note_change();
            }
            Action::SwitchOn { switch } if !world.lights[world.site.thing(switch).area].is_on => {
                world.lights[world.site.thing(switch).area].flip_for_a_while();
                world.note_change();
            }
            Action::Stab { .. } | Action::Shoot { .. } => {
                character.take_bearings(world, crowd)?;
                // The player fights back.
                crowd.set(character.id, arena::hurt(), world.random.bool())?;
            }
            _ => {}
        }
        Ok(())
    }
}

/// Where an action takes the character, if anywhere.
pub fn destination(world: &World, character: &Character, action: Action) -> Option<Spot> {
    let (site, floor) = (&world.site, &world.site.floor);
    let thing = match action {
        Action::Enter { door, .. } => {
            return Some(shifted(floor.doors[site.door_index(door)], character.side, 8.0));
        }
        Action::Stab { room, .. } => {
            return Some(
                floor.doorstep(site.area_index(room), shifted(world.player.spot, character.side, 24.0)),
            );
        }
        Action::Walk { to } => site.thing(to),
        Action::SwitchOn { switch } => site.thing(switch),
        Action::PickUp { item } => site.thing(item),
        Action::Hide { cover } => site.thing(cover),
        Action::Unlock { .. } | Action::Reload { .. } | Action::Shoot { .. } | Action::UseMedikit { .. } => {
            return None;
        }
    };
    let apart = if thing.kind == "doorstep" { 8.0 } else { 24.0 };
    Some(floor.doorstep(thing.area, shifted(thing.spot, character.side, apart)))
}
