//! What one NPC is, believes and remembers.

use crate::floor::ELBOW_ROOM;
use crate::geometry::{Spot, between, pick};
use crate::rules::arena::{self, Action, Domain, State};
use crate::world::World;
use bitplan::{Activity, Agent, Aim, Error};
use std::time::Duration;

/// The units of work after which a search is given up.
pub const SEARCH_LIMIT: u64 = 100_000;

pub struct Character {
    pub agent: Agent<Domain>,
    pub state: State,
    /// The world's revision that `state` shows.
    pub sensed: u32,
    pub area: usize,
    /// The area to which it falls back after an attack.
    pub post: usize,
    pub spot: Spot,
    pub speed: f32,
    /// Which side of a thing it stands on, so that a crowd does not stand on one spot.
    pub side: Spot,
    /// Where it goes when no action says.
    pub stroll: Spot,
    /// Seconds spent on the running action, after arriving.
    pub worked: f32,
    pub record: Record,
}

/// What the page tells about an NPC, beyond what its agent knows.
#[derive(Default)]
pub struct Record {
    /// The agent's count of searches when the last one began.
    pub searches: u32,
    /// That search's state and goal.
    pub search: Option<(State, Aim<Domain>)>,
    /// The steps of that plan that it has carried out.
    pub done: Vec<Action>,
    /// The goal for which it has no plan.
    pub blocked: Option<Aim<Domain>>,
    /// Why, once the page has asked.
    pub explanation: Option<String>,
}

impl Character {
    pub fn new(world: &mut World) -> Result<Self, Error> {
        let area = pick(&world.open_areas(None), &mut world.random);
        let random = &mut world.random;
        let spot = world.site.floor.rooms[area].shrunk(ELBOW_ROOM).random_spot(random);
        let (lean, sign) = (between(-1.0, 1.0, random), pick(&[-1.0, 1.0], random));
        let reach = between(0.75, 1.25, random);
        let mut character = Self {
            // An action fails here only because the world has changed, so there is nothing to hold against it.
            agent: Agent::new().with_ban_time(Duration::ZERO).with_search_limit(SEARCH_LIMIT),
            state: world.site.level.initial_state(),
            sensed: 0,
            area,
            post: area,
            spot,
            speed: between(95.0, 140.0, random),
            side: [lean * reach, sign * (1.0 - lean * lean).sqrt() * reach],
            stroll: spot,
            worked: 0.0,
            record: Record::default(),
        };
        character.start_over(world)?;
        character.state.set(arena::hurt(), world.random.u8(..4) == 0)?;
        Ok(character)
    }

    /// Hands in its gear, forgets the player and takes another post.
    pub fn start_over(&mut self, world: &mut World) -> Result<(), Error> {
        let (site, is_hurt) = (&world.site, self.state.get(arena::hurt()));
        self.state = site.level.initial_state();
        self.state.set(arena::area(), site.areas[self.area])?;
        self.state.set(arena::hurt(), is_hurt)?;
        self.post = world.random.u32(..site.areas.len() as u32) as usize;
        self.take_bearings(world)?;
        self.sense(world)
    }

    pub fn sense(&mut self, world: &World) -> Result<(), Error> {
        (self.sensed, self.record.explanation) = (world.revision, None);
        world.sense(&mut self.state)
    }

    /// It stands in the open, and plans as if from the nearest place.
    pub fn take_bearings(&mut self, world: &World) -> Result<(), Error> {
        self.state.set(arena::in_cover(), false)?;
        self.state.set(arena::at(), world.site.nearest_place(self.area, self.spot))
    }

    /// Brings the record up to date with the agent.
    pub fn take_notes(&mut self) {
        let (record, goal) = (&mut self.record, self.agent.goal());
        if record.searches != self.agent.searches() {
            let search = goal.map(|goal| (self.state.clone(), goal.clone()));
            let blocked = record.blocked.take();
            *record = Record { searches: self.agent.searches(), search, blocked, ..Record::default() };
        }
        match self.agent.activity() {
            Activity::Stuck if record.blocked.as_ref() != goal => {
                (record.blocked, record.explanation) = (goal.cloned(), None);
            }
            Activity::Acting => record.blocked = None,
            _ => {}
        }
    }
}
