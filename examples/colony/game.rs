//! The frames of the game: things grow and are built, and colonists act.

use super::land::{FULL_NODE, Land, Posting};
use super::rules::BUILDINGS;
use super::rules::colony::{self, Action, Domain, LevelBuilder, Part, SCALE, Stack};
use bitplan::{Agent, AgentId, Crowd, Error, Order, Run, Utility};
use fastrand::Rng;
use std::collections::BTreeMap;

const COLONISTS: usize = 200 * SCALE;
const STACKS: usize = 150 * SCALE;
const SITES: usize = 100 * SCALE;
const HAULING_PRIORITY: Utility = 0.55;
const BUILDING_PRIORITY: Utility = 0.6;
const FRAMES_PER_COST: u32 = 3;
/// In so many frames a colonist gets one point hungrier and more tired, and a node grows by one.
const NEEDS_FRAMES: usize = 25;
const GROWTH_FRAMES: usize = 50;

pub struct Game {
    pub crowd: Crowd<Domain>,
    pub land: Land,
    pub random: Rng,
    pub colonists: Vec<AgentId>,
    /// What each colonist is doing, and the frames until that is done.
    work: Vec<Option<(Run<Domain>, u32)>>,
    /// What new sites are for.
    pub blueprints: Vec<(&'static str, Part)>,
    pub buildings: BTreeMap<&'static str, u32>,
    pub stacks_stored: u32,
    pub frame: usize,
}

impl Game {
    pub fn new() -> Result<Self, Error> {
        let mut random = Rng::with_seed(7);
        let mut builder = LevelBuilder::new("valley");
        let land = Land::survey(&mut builder, &mut random)?;
        let mut crowd = Crowd::new(&builder.build()?);
        for station in &land.stations {
            crowd.set_places(*station, 6 * SCALE as u32);
        }
        for bed in &land.beds {
            crowd.set_places(*bed, SCALE as u32);
        }
        let mut game = Self {
            crowd,
            land,
            random,
            colonists: Vec::new(),
            work: Vec::new(),
            blueprints: BUILDINGS.to_vec(),
            buildings: BTreeMap::new(),
            stacks_stored: 0,
            frame: 0,
        };
        for _ in 0..COLONISTS {
            game.add_colonist()?;
        }
        for _ in 0..STACKS {
            game.add_stack(HAULING_PRIORITY)?;
        }
        for _ in 0..SITES {
            game.add_site()?;
        }
        Ok(game)
    }

    fn add_colonist(&mut self) -> Result<(), Error> {
        let id = self.crowd.spawn(Agent::new());
        let here = self.land.anywhere(&mut self.random);
        self.colonists.push(id);
        self.work.push(None);
        self.land.whereabouts.push(here);
        self.crowd.set(id, colony::here(), here)?;
        self.crowd.set(id, colony::hunger(), self.random.i32(10..70))?;
        self.crowd.set(id, colony::energy(), self.random.i32(26..=100))
    }

    pub fn add_stack(&mut self, priority: Utility) -> Result<Stack, Error> {
        let stack = self.crowd.add()?;
        let place = self.land.anywhere(&mut self.random);
        self.land.stacks.insert(stack, Posting { name: "stack", place, priority });
        self.crowd.set_shared(colony::lies(stack), Some(place))?;
        Ok(stack)
    }

    pub fn add_site(&mut self) -> Result<(), Error> {
        let site = self.crowd.add()?;
        let place = self.land.anywhere(&mut self.random);
        let (name, part) = self.blueprints[self.random.usize(..self.blueprints.len())];
        self.land.sites.insert(site, Posting { name, place, priority: BUILDING_PRIORITY });
        self.crowd.set_shared(colony::stands(site), place)?;
        self.crowd.set_shared(colony::calls_for(site), part)
    }

    /// Begins a frame. Some of the nodes grow, and some of the colonists get hungrier.
    pub fn sense(&mut self) -> Result<(), Error> {
        self.frame += 1;
        let crowd = &mut self.crowd;
        for &node in self.land.nodes.iter().skip(self.frame % GROWTH_FRAMES).step_by(GROWTH_FRAMES) {
            let stock = colony::stock(node);
            crowd.set_shared(stock, (crowd.get_shared(stock) + SCALE as i32).min(FULL_NODE))?;
        }
        for &id in self.colonists.iter().skip(self.frame % NEEDS_FRAMES).step_by(NEEDS_FRAMES) {
            crowd.set(id, colony::hunger(), (crowd.get(id, colony::hunger()) + 1).min(100))?;
            crowd.set(id, colony::energy(), (crowd.get(id, colony::energy()) - 1).max(0))?;
        }
        Ok(())
    }

    /// Obeys the crowd's orders, and lets everybody work for a frame.
    pub fn act(&mut self, orders: &[Order<Domain>]) -> Result<(), Error> {
        for order in orders {
            match *order {
                Order::Start(run) => self.work[run.agent.index()] = Some((run, self.duration(run))),
                Order::Halt(run) => self.work[run.agent.index()] = None,
            }
        }
        for index in 0..self.work.len() {
            let Some((run, frames_left)) = self.work[index].take() else { continue };
            if frames_left > 1 {
                self.work[index] = Some((run, frames_left - 1));
            } else {
                self.finish(run)?;
            }
        }
        Ok(())
    }

    fn duration(&self, run: Run<Domain>) -> u32 {
        let cost = self.crowd.state(run.agent).cost_of(run.action, &mut self.land.outlook(run.agent));
        FRAMES_PER_COST * cost.expect("an action starts only if it is applicable")
    }

    /// What is stored or built leaves its pool, and new work takes its place.
    fn finish(&mut self, run: Run<Domain>) -> Result<(), Error> {
        if self.crowd.apply(run, &mut self.land.outlook(run.agent)).is_err() {
            // The crowd knows of the failure, and the colonist will plan again.
            return Ok(());
        }
        match run.action {
            Action::Walk { to } => self.land.whereabouts[run.agent.index()] = to,
            Action::Store { stack } => {
                self.stacks_stored += 1;
                self.land.stacks.remove(&stack);
                self.crowd.remove(stack)?;
                if self.land.stacks.len() < STACKS {
                    self.add_stack(HAULING_PRIORITY)?;
                }
            }
            Action::Build { site, .. } => {
                *self.buildings.entry(self.land.sites[&site].name).or_default() += 1;
                self.land.sites.remove(&site);
                self.crowd.remove(site)?;
                self.add_site()?;
            }
            _ => {}
        }
        Ok(())
    }
}
