//! What one NPC is and remembers.

use crate::floor::ELBOW_ROOM;
use crate::geometry::{Spot, between, pick};
use crate::rules::arena::{self, Action, Domain, Goal, Gun, Item, State};
use crate::world::World;
use bitplan::{Activity, Agent, AgentId, Aim, Crowd, Error};
use std::time::Duration;

/// The units of work after which a search is given up.
pub const SEARCH_LIMIT: u64 = 100_000;

pub struct Character {
    pub id: AgentId,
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
    pub fn new(world: &mut World, crowd: &mut Crowd<Domain>) -> Result<Self, Error> {
        let area = pick(&world.open_areas(None), &mut world.random);
        let random = &mut world.random;
        let spot = world.site.floor.rooms[area].shrunk(ELBOW_ROOM).random_spot(random);
        let (lean, sign) = (between(-1.0, 1.0, random), pick(&[-1.0, 1.0], random));
        let reach = between(0.75, 1.25, random);
        // Its tree gives it goals. An action fails here only because the world has changed, so there is nothing to hold against it.
        let agent =
            Agent::new().with_goals::<Goal>([]).with_ban_time(Duration::ZERO).with_search_limit(SEARCH_LIMIT);
        let mut character = Self {
            id: crowd.spawn(agent),
            area,
            post: area,
            spot,
            speed: between(95.0, 140.0, random),
            side: [lean * reach, sign * (1.0 - lean * lean).sqrt() * reach],
            stroll: spot,
            worked: 0.0,
            record: Record::default(),
        };
        character.start_over(world, crowd)?;
        crowd.set(character.id, arena::area(), world.site.areas[area])?;
        crowd.set(character.id, arena::hurt(), world.random.u8(..4) == 0)?;
        Ok(character)
    }

    /// Hands in its gear, forgets the player and takes another post.
    pub fn start_over(&mut self, world: &mut World, crowd: &mut Crowd<Domain>) -> Result<(), Error> {
        let site = &world.site;
        for item in site.level.objects::<Item>() {
            crowd.set(self.id, arena::holds(item), false)?;
        }
        let start = site.level.initial_state();
        for gun in site.level.objects::<Gun>() {
            crowd.set(self.id, arena::loaded(gun), start.get(arena::loaded(gun)))?;
        }
        crowd.set(self.id, arena::player_wounded(), false)?;
        self.post = world.random.u32(..site.areas.len() as u32) as usize;
        self.take_bearings(world, crowd)
    }

    /// It stands in the open, and plans as if from the nearest place.
    pub fn take_bearings(&self, world: &World, crowd: &mut Crowd<Domain>) -> Result<(), Error> {
        crowd.set(self.id, arena::in_cover(), false)?;
        crowd.set(self.id, arena::at(), world.site.nearest_place(self.area, self.spot))
    }

    /// Brings the record up to date with the agent.
    pub fn take_notes(&mut self, crowd: &Crowd<Domain>) {
        let agent = crowd.agent(self.id);
        let goal = agent.goal();
        let record = &mut self.record;
        if record.searches != agent.searches() {
            let search = goal.map(|goal| (crowd.state(self.id), goal.clone()));
            let blocked = record.blocked.take();
            *record = Record { searches: agent.searches(), search, blocked, ..Record::default() };
        }
        match agent.activity() {
            Activity::Stuck if record.blocked.as_ref() != goal => {
                record.blocked = goal.cloned();
                record.explanation = None;
            }
            Activity::Acting => record.blocked = None,
            _ => {}
        }
    }
}
