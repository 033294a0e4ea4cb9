//! Fighters whose plans break in every second: each is after a foe who keeps changing zones, and never falls.

use super::tactics::front::{self, Action, Cover, Depot, Domain, Drop, Goal, LevelBuilder, SCALE, Zone};
use crate::scenario::{FRAMES_PER_ALARM, FRAMES_PER_RUSH, Incidents, Scenario, tick};
use bitplan::{Agent, AgentId, Crowd, Error, Order, Planner, Run, Utility};
use fastrand::Rng;
use std::collections::BTreeMap;

const FIGHTERS: usize = 200 * SCALE;
/// The zones are a square of this many on a side.
const SIDE: usize = 6;
const COVERS_IN_A_ZONE: usize = 3;
const PLACES_IN_A_COVER: u32 = 3 * SCALE as u32;
const ZONES_PER_DEPOT: usize = 5;
const FULL_DEPOT: i32 = 24 * SCALE as i32;
/// The most drops that lie about, besides those that are wanted at once.
const DROPS: usize = 20 * SCALE;
const DROP_PRIORITY: Utility = 1.5;
const RUSH_PRIORITY: Utility = 8.0;
const FRAMES_PER_COST: u32 = 3;
const FRAMES_PER_MOVE: usize = 60;
const FRAMES_PER_SUPPLY: usize = 10;
const FRAMES_PER_DROP: usize = 20;
/// One move of a foe in so many wounds its fighter.
const MOVES_PER_WOUND: u32 = 20;

pub struct Fighters {
    crowd: Crowd<Domain>,
    field: Field,
    depots: Vec<Depot>,
    fighters: Vec<AgentId>,
    /// What each fighter is doing, and the frames until that is done.
    work: Vec<Option<(Run<Domain>, u32)>>,
    random: Rng,
    salvaged: u32,
    frame: usize,
}

struct Field {
    zones: Vec<Zone>,
    /// The index of the zone of each fighter, and of each drop with its priority.
    whereabouts: Vec<usize>,
    drops: BTreeMap<Drop, (usize, Utility)>,
}

struct Outlook<'a>(&'a Field, AgentId);

impl front::Hooks for Outlook<'_> {
    fn drop_appeal(&mut self, drop: Drop) -> Utility {
        let Self(field, id) = self;
        let from = field.whereabouts[id.index()];
        field.drops.get(&drop).map_or(0.0, |(zone, priority)| priority - 0.2 * distance(from, *zone) as f32)
    }
}

impl Field {
    fn index_of(&self, zone: Zone) -> usize {
        self.zones.iter().position(|other| *other == zone).expect("the field has every zone")
    }
}

fn distance(from: usize, to: usize) -> usize {
    (from / SIDE).abs_diff(to / SIDE) + (from % SIDE).abs_diff(to % SIDE)
}

impl Fighters {
    pub fn new() -> Result<Self, Error> {
        let mut builder = LevelBuilder::new("front");
        let mut zones = Vec::new();
        let mut covers = Vec::<Cover>::new();
        let mut depots = Vec::new();
        for index in 0..SIDE * SIDE {
            zones.push(builder.add(&format!("zone {index}"))?);
        }
        for (index, &zone) in zones.iter().enumerate() {
            for (other_index, &other) in zones.iter().enumerate() {
                builder.set(front::borders(zone, other), distance(index, other_index) == 1)?;
                builder.set(front::overlooks(zone, other), distance(index, other_index) == 2)?;
            }
            for _ in 0..COVERS_IN_A_ZONE {
                let cover = builder.add(&format!("cover {}", covers.len()))?;
                builder.set(front::cover_in(cover), zone)?;
                covers.push(cover);
            }
            if index.is_multiple_of(ZONES_PER_DEPOT) {
                let depot = builder.add(&format!("depot {index}"))?;
                builder.set(front::depot_in(depot), zone)?;
                builder.set(front::supplies(depot), FULL_DEPOT)?;
                depots.push(depot);
            }
        }
        let mut crowd = Crowd::new(&builder.build()?);
        for cover in covers {
            crowd.set_places(cover, PLACES_IN_A_COVER);
        }
        let mut game = Self {
            crowd,
            field: Field { zones, whereabouts: Vec::new(), drops: BTreeMap::new() },
            depots,
            fighters: Vec::new(),
            work: vec![None; FIGHTERS],
            random: Rng::with_seed(11),
            salvaged: 0,
            frame: 0,
        };
        for _ in 0..FIGHTERS {
            game.add_fighter()?;
        }
        Ok(game)
    }

    fn add_fighter(&mut self) -> Result<(), Error> {
        let id = self.crowd.spawn(Agent::new());
        let [zone, foe_zone] = [(); 2].map(|()| self.random.usize(..SIDE * SIDE));
        self.fighters.push(id);
        self.field.whereabouts.push(zone);
        self.crowd.set(id, front::at(), self.field.zones[zone])?;
        self.crowd.set(id, front::foe_in(), self.field.zones[foe_zone])?;
        self.crowd.set(id, front::rounds(), self.random.i32(0..=3))?;
        self.crowd.set(id, front::magazines(), self.random.i32(0..=2))
    }

    fn add_drop(&mut self, priority: Utility) -> Result<Drop, Error> {
        let drop = self.crowd.add()?;
        let zone = self.random.usize(..SIDE * SIDE);
        self.field.drops.insert(drop, (zone, priority));
        self.crowd.set_shared(front::lies(drop), Some(self.field.zones[zone]))?;
        Ok(drop)
    }

    /// Every plan to attack ends with a shot at the zone that the foe now leaves.
    fn move_foe(&mut self, id: AgentId) -> Result<(), Error> {
        let from = self.field.index_of(self.crowd.get(id, front::foe_in()));
        let neighbors: Vec<_> = (0..SIDE * SIDE).filter(|to| distance(from, *to) == 1).collect();
        let to = neighbors[self.random.usize(..neighbors.len())];
        self.crowd.set(id, front::foe_in(), self.field.zones[to])?;
        if self.random.u32(..MOVES_PER_WOUND) == 0 {
            self.crowd.set(id, front::wounded(), true)?;
        }
        Ok(())
    }

    fn duration(&self, run: Run<Domain>) -> u32 {
        let cost = self.crowd.state(run.agent).cost_of(run.action, &mut Outlook(&self.field, run.agent));
        FRAMES_PER_COST * cost.expect("an action starts only if it is applicable")
    }

    fn finish(&mut self, run: Run<Domain>) -> Result<(), Error> {
        if self.crowd.apply(run, &mut Outlook(&self.field, run.agent)).is_err() {
            return Ok(());
        }
        match run.action {
            Action::Run { to } => self.field.whereabouts[run.agent.index()] = self.field.index_of(to),
            Action::Shoot { .. } => self.crowd.set(run.agent, front::foe_down(), false)?,
            Action::PickUp { drop } => {
                self.salvaged += 1;
                self.field.drops.remove(&drop);
                self.crowd.remove(drop)?;
            }
            _ => {}
        }
        Ok(())
    }
}

impl Scenario for Fighters {
    type Domain = Domain;
    const URGENT: Goal = Goal::Survive;

    fn crowd(&self) -> &Crowd<Domain> {
        &self.crowd
    }

    fn sense(&mut self) -> Result<Incidents<Goal>, Error> {
        self.frame += 1;
        for index in (self.frame % FRAMES_PER_MOVE..FIGHTERS).step_by(FRAMES_PER_MOVE) {
            self.move_foe(self.fighters[index])?;
        }
        for &depot in self.depots.iter().skip(self.frame % FRAMES_PER_SUPPLY).step_by(FRAMES_PER_SUPPLY) {
            let supplies = front::supplies(depot);
            self.crowd
                .set_shared(supplies, (self.crowd.get_shared(supplies) + SCALE as i32).min(FULL_DEPOT))?;
        }
        let mut incidents = Incidents { alarms: Vec::new(), rush: None };
        for _ in 0..SCALE {
            if self.frame.is_multiple_of(FRAMES_PER_DROP) && self.field.drops.len() < DROPS {
                self.add_drop(DROP_PRIORITY)?;
            }
            if self.frame.is_multiple_of(FRAMES_PER_ALARM) {
                let id = self.fighters[self.random.usize(..FIGHTERS)];
                self.crowd.set(id, front::grenade_near(), true)?;
                incidents.alarms.push(id);
            }
        }
        if self.frame.is_multiple_of(FRAMES_PER_RUSH) {
            incidents.rush = Some(Goal::Salvage { drop: self.add_drop(RUSH_PRIORITY)? });
        }
        Ok(incidents)
    }

    fn think(&mut self, threads: usize) -> Vec<Order<Domain>> {
        tick(&mut self.crowd, threads, |id| Outlook(&self.field, id))
    }

    fn act(&mut self, orders: &[Order<Domain>]) -> Result<(), Error> {
        for order in orders {
            match *order {
                Order::Start(run) => self.work[run.agent.index()] = Some((run, self.duration(run))),
                Order::Halt(run) => self.work[run.agent.index()] = None,
            }
        }
        for index in 0..FIGHTERS {
            let Some((run, frames_left)) = self.work[index].take() else { continue };
            if frames_left > 1 {
                self.work[index] = Some((run, frames_left - 1));
            } else {
                self.finish(run)?;
            }
        }
        Ok(())
    }

    fn has_plan(&self, planner: &mut Planner, id: AgentId, goal: Goal) -> bool {
        planner.plan(&self.crowd.state(id), goal, &mut Outlook(&self.field, id)).is_ok()
    }

    fn jobs_done(&self) -> u32 {
        self.salvaged
    }
}
