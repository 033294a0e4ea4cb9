//! What all NPCs share: the doors, the lights and the player.

use crate::floor::{ELBOW_ROOM, exits, reachable};
use crate::geometry::{Spot, approach, distance, pick};
use crate::level::Site;
use crate::rules::arena::{self, Domain};
use bitplan::{Crowd, Error};
use fastrand::Rng;

/// Seconds until a door that an NPC unlocked locks again, or a light that it switched goes back.
const RESET_TIME: f32 = 14.0;
/// Seconds for which a roaming player stays in an area.
const PLAYER_STAY: f32 = 11.0;
const PLAYER_SPEED: f32 = 120.0;

pub struct World {
    pub site: Site,
    pub locks: Vec<Toggle>,
    pub lights: Vec<Toggle>,
    pub player: Player,
    /// Counts the changes that the crowd must be told of.
    pub revision: u32,
    pub random: Rng,
}

/// A lock or a light.
pub struct Toggle {
    pub is_on: bool,
    /// Seconds until an NPC's change is undone, which keeps the level from running out of things to do.
    undo_in: Option<f32>,
}

pub struct Player {
    pub area: usize,
    pub spot: Spot,
    pub roams: bool,
    /// The spots still to pass, last first.
    route: Vec<Spot>,
    /// The door that the route goes through.
    door: usize,
    stayed: f32,
}

impl Toggle {
    pub fn new(is_on: bool) -> Self {
        Self { is_on, undo_in: None }
    }

    /// An NPC flips it. A second flip is itself the undoing.
    pub fn flip_for_a_while(&mut self) {
        (self.is_on, self.undo_in) = (!self.is_on, self.undo_in.xor(Some(RESET_TIME)));
    }

    fn is_due(&mut self, seconds: f32) -> bool {
        self.undo_in = self.undo_in.map(|left| left - seconds);
        self.undo_in.is_some_and(|left| left <= 0.0)
    }
}

impl World {
    pub fn new(seed: u32) -> Result<Self, Error> {
        let mut random = Rng::with_seed(seed.into());
        let mut site = Site::new(seed, &mut random)?;
        let area = site.layout.player;
        let spot = site.floor.furnish(area, &mut random);
        Ok(Self {
            locks: site.layout.doors.iter().map(|door| Toggle::new(door.keycard.is_some())).collect(),
            lights: site.layout.dark.iter().map(|is_dark| Toggle::new(!is_dark)).collect(),
            player: Player { area, spot, roams: true, route: Vec::new(), door: 0, stayed: 0.0 },
            revision: 0,
            site,
            random,
        })
    }

    pub fn note_change(&mut self) {
        self.revision = self.revision.wrapping_add(1);
    }

    /// Writes the world into the crowd's shared facts.
    pub fn publish(&self, crowd: &mut Crowd<Domain>) -> Result<(), Error> {
        let Site { doors, areas, .. } = &self.site;
        for (door, lock) in doors.iter().zip(&self.locks) {
            crowd.set_shared(arena::locked(*door), lock.is_on)?;
        }
        for (area, light) in areas.iter().zip(&self.lights) {
            crowd.set_shared(arena::lit(*area), light.is_on)?;
        }
        crowd.set_shared(arena::player_in(), areas[self.player.area])
    }

    /// The areas that open doors join to the start. The generator promises a plan from there.
    pub fn open_areas(&self, without_door: Option<usize>) -> Vec<usize> {
        reachable(&self.site.layout, |door| !self.locks[door].is_on && Some(door) != without_door)
    }

    /// `occupied` lists the areas with NPCs. No door locks by itself while that could shut one in.
    pub fn advance(&mut self, seconds: f32, occupied: impl Iterator<Item = usize> + Clone) {
        for door in 0..self.locks.len() {
            if self.locks[door].is_due(seconds) {
                let open = self.open_areas(Some(door));
                if occupied.clone().all(|area| open.contains(&area)) {
                    self.locks[door] = Toggle::new(true);
                    self.note_change();
                }
            }
        }
        for area in 0..self.lights.len() {
            if self.lights[area].is_due(seconds) {
                self.lights[area] = Toggle::new(!self.lights[area].is_on);
                self.note_change();
            }
        }
        self.walk_player(seconds);
    }

    /// Puts the player in the room at `spot`, if there is one, to stay.
    pub fn place_player(&mut self, spot: Spot) {
        let Some(area) = self.site.floor.area_at(spot) else { return };
        let spot = self.site.floor.rooms[area].shrunk(ELBOW_ROOM).clamp(spot);
        self.player = Player { area, spot, roams: false, route: Vec::new(), door: 0, stayed: 0.0 };
        self.note_change();
    }

    fn walk_player(&mut self, seconds: f32) {
        self.turn_back_at_a_lock();
        let player = &mut self.player;
        let Some(&next) = player.route.last() else {
            player.stayed += seconds;
            if player.roams && player.stayed >= PLAYER_STAY {
                self.send_player_next_door();
            }
            return;
        };
        player.route.pop_if(|_| approach(&mut player.spot, next, PLAYER_SPEED * seconds));
        if let Some(area) = self.site.floor.area_at(player.spot).filter(|area| *area != player.area) {
            player.area = area;
            self.note_change();
        }
    }

    /// The lock is halfway through the corridor, so a player who is past that walks on.
    fn turn_back_at_a_lock(&mut self) {
        let (player, floor) = (&mut self.player, &self.site.floor);
        let [_, far_side, ..] = player.route[..] else { return };
        let lock = floor.doors[player.door];
        let is_past = player.route.len() == 2 && distance(player.spot, far_side) < distance(lock, far_side);
        if self.locks[player.door].is_on && !is_past {
            player.route = vec![floor.doorstep(player.area, player.spot)];
        }
    }

    fn send_player_next_door(&mut self) {
        let (floor, area) = (&self.site.floor, self.player.area);
        let ways: Vec<_> =
            exits(&self.site.layout, area).filter(|(door, _)| !self.locks[*door].is_on).collect();
        self.player.stayed = 0.0;
        if !ways.is_empty() {
            let (door, beyond) = pick(&ways, &mut self.random);
            let goal = floor.rooms[beyond].shrunk(3.0 * ELBOW_ROOM).random_spot(&mut self.random);
            self.player.door = door;
            let door = floor.doors[door];
            self.player.route = vec![goal, floor.doorstep(beyond, door), floor.doorstep(area, door)];
        }
    }
}
