//! Carries out the tree's leaves and the planner's actions.

use crate::floor::ELBOW_ROOM;
use crate::geometry::{Spot, approach, shifted};
use crate::npc::Character;
use crate::world::World;
use bitplan::{Actor, Condition, Error, Mind, Planner, Status};
use bitplan_simplefps::{self as fps, Action, Area, Domain, Item, Point};

/// Seconds that an action takes, once the NPC is in place.
const WORK_TIME: f32 = 0.45;
const EVERY_FACT_HAS_BITS: &str = "the game sets only facts that are sensed, or that verbs change";

/// A character with all that it needs for one frame: the context of its tree.
pub struct Npc<'a> {
    pub character: &'a mut Character,
    pub world: &'a mut World,
    pub planner: &'a mut Planner,
    pub seconds: f32,
}

impl Actor for Npc<'_> {
    type Domain = Domain;
    type Hooks = ();

    fn lend<R>(&mut self, think: impl FnOnce(Mind<'_, Domain, ()>) -> R) -> R {
        let Character { agent, state, .. } = self.character;
        let result = think(Mind::new(agent, state, self.planner, &mut ()));
        self.character.take_notes();
        result
    }

    fn start_action(&mut self, _action: Action) {
        self.character.worked = 0.0;
        self.choose_stroll();
    }

    fn perform(&mut self, action: Action) -> Status {
        if !self.character.state.is_applicable(action, &mut ()) {
            return Status::Failure;
        }
        if !self.make_progress(action) {
            return Status::Running;
        }
        self.finish(action).expect(EVERY_FACT_HAS_BITS);
        Status::Success
    }
}

impl Npc<'_> {
    pub fn sense(&mut self) {
        if self.character.sensed != self.world.revision {
            self.character.sense(self.world).expect(EVERY_FACT_HAS_BITS);
        }
    }

    pub fn is_hurt(&self) -> bool {
        self.character.state.get(fps::npc_injured())
    }

    /// A goal that is built at run time.
    pub fn at_post(&self) -> Condition<Domain> {
        fps::npc_at(self.world.site.areas[self.character.post]).is(true)
    }

    pub fn start_over(&mut self) {
        self.character.start_over(self.world).expect(EVERY_FACT_HAS_BITS);
    }

    pub fn step_into_the_open(&mut self) {
        let state = &mut self.character.state;
        let points = self.world.site.level.objects::<Point>().map(|point| (fps::npc_close_to(point), false));
        let rest = [
            (fps::npc_not_close_to_point(), true),
            (fps::npc_covered(), false),
            (fps::npc_uncovered(), true),
        ];
        points.chain(rest).try_for_each(|(fact, value)| state.set(fact, value)).expect(EVERY_FACT_HAS_BITS);
        self.choose_stroll();
    }

    /// Takes a slow turn about the room.
    pub fn pace(&mut self) -> Status {
        if self.walk(self.character.stroll, 0.4) { Status::Success } else { Status::Running }
    }

    /// Between plans, it does not stand about in a corridor.
    pub fn clear_the_doorway(&mut self) {
        if self.character.agent.goal().is_none() {
            self.walk(self.character.spot, 0.5);
        }
    }

    fn choose_stroll(&mut self) {
        let room = self.world.site.floor.rooms[self.character.area].shrunk(ELBOW_ROOM);
        let offset = [(); 2].map(|()| self.world.random.f32() - 0.5);
        self.character.stroll = room.clamp(shifted(self.character.spot, offset, 90.0));
    }

    /// Says whether it has arrived.
    fn walk(&mut self, target: Spot, haste: f32) -> bool {
        let Character { spot, area, speed, .. } = self.character;
        let heading = self.world.site.floor.heading(*spot, *area, target);
        approach(spot, heading, *speed * haste * self.seconds) && heading == target
    }

    /// Says whether the action is complete.
    fn make_progress(&mut self, action: Action) -> bool {
        let target = destination(self.world, self.character, action);
        match (action, target) {
            (Action::MovingToPatrol { .. } | Action::MovingToTakePosition { .. }, Some(door)) => {
                approach(&mut self.character.spot, door, self.character.speed * self.seconds)
            }
            (Action::MoveAwayFromPoint { .. } | Action::Uncover { .. }, _) => {
                self.walk(self.character.stroll, 1.0)
            }
            (Action::MoveToPoint { .. } | Action::MoveToPointFromPoint { .. }, Some(point)) => {
                self.walk(point, 1.0)
            }
            _ => {
                if self.walk(target.unwrap_or(self.character.spot), 1.0) {
                    self.character.worked += self.seconds;
                }
                self.character.worked >= WORK_TIME
            }
        }
    }

    /// Applies the action to the NPC's state, and to the world.
    fn finish(&mut self, action: Action) -> Result<(), Error> {
        let (character, world) = (&mut *self.character, &mut *self.world);
        character.state.apply(action, &mut ())?;
        character.record.done.push(action);
        match action {
            Action::MovingToPatrol { to, .. } | Action::MovingToTakePosition { to, .. } => {
                character.area = world.site.area_index(to);
            }
            Action::MakeAccessible { door, card, .. } => {
                world.site.door_index(door).into_iter().for_each(|door| world.locks[door].flip_for_a_while());
                world.note_change();
                self.restock(card.into())?;
            }
            Action::TurnOnLights { area, .. } => self.switch_light(area),
            Action::TurnOffLights { area, .. } => {
                self.switch_light(area);
                // The published domain leaves the NPC neither at a point nor away from one.
                self.step_into_the_open();
            }
            Action::UseMedikit { medikit } => self.restock(medikit.into())?,
            // The player fights back.
            Action::AttackMelee { .. } | Action::AttackRanged { .. } if world.random.bool() => {
                character.set_hurt(true)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn switch_light(&mut self, area: Area) {
        self.world.lights[self.world.site.area_index(area)].flip_for_a_while();
        self.world.note_change();
    }

    /// Items never run out: one that is used up can be fetched again.
    fn restock(&mut self, item: Item) -> Result<(), Error> {
        let site = &self.world.site;
        let mut homes = site.things.iter().filter(|thing| thing.point == item.into());
        homes.try_for_each(|home| {
            self.character.state.set(fps::point_of_interest(item, site.areas[home.area]), true)
        })
    }
}

/// Where an action takes the character, if anywhere. It changes area halfway through a door.
pub fn destination(world: &World, character: &Character, action: Action) -> Option<Spot> {
    let site = &world.site;
    let door_at =
        |point: Point| Some(shifted(site.floor.doors[site.door_index(point)?], character.side, 8.0));
    let (area, point) = match action {
        Action::MovingToPatrol { door, .. } | Action::MovingToTakePosition { door, .. } => {
            return door_at(door.into());
        }
        Action::MoveToPoint { area, point } | Action::MoveToPointFromPoint { area, point, .. } => {
            (area, point)
        }
        Action::AttackMelee { area, player, .. } => (area, player.into()),
        _ => return None,
    };
    let thing = site.things.iter().find(|thing| thing.point == point).map(|thing| thing.spot);
    let spot =
        door_at(point).unwrap_or_else(|| shifted(thing.unwrap_or(world.player.spot), character.side, 24.0));
    Some(site.floor.doorstep(site.area_index(area), spot))
}
