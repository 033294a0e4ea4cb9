//! The map: where things stand, and how far apart.

use super::rules::colony::{self, Bed, Craft, LevelBuilder, Node, Place, SCALE, Site, Stack, Station};
use super::rules::{FOODS, RECIPES, RESOURCES};
use bitplan::{AgentId, Cost, Error, Object, Utility};
use fastrand::Rng;
use std::collections::BTreeMap;

const PLACES: usize = 40;
const NODES: usize = 200;
const BEDS: usize = 40;
const STATIONS_OF_A_CRAFT: usize = 4;
/// What a node holds when it is fully grown.
pub const FULL_NODE: i32 = 24 * SCALE as i32;

#[derive(Default)]
pub struct Land {
    places: Vec<Place>,
    /// For each place, in tiles.
    positions: Vec<(u32, u32)>,
    pub nodes: Vec<Node>,
    pub stations: Vec<Station>,
    pub beds: Vec<Bed>,
    pub stacks: BTreeMap<Stack, Posting>,
    pub sites: BTreeMap<Site, Posting>,
    /// Where each colonist is, by the index of its id.
    pub whereabouts: Vec<Place>,
}

/// A job as it was given out.
pub struct Posting {
    pub name: &'static str,
    pub place: Place,
    pub priority: Utility,
}

impl Land {
    /// Lays out all that never changes.
    pub fn survey(builder: &mut LevelBuilder, random: &mut Rng) -> Result<Self, Error> {
        let mut land = Self::default();
        for number in 0..PLACES {
            land.places.push(builder.add(&format!("field {number}"))?);
            land.positions.push((random.u32(..24), random.u32(..24)));
        }
        for number in 0..NODES {
            let node = builder.add(&format!("node {number}"))?;
            let (good, tool) = RESOURCES[number % RESOURCES.len()];
            builder.set(colony::node_at(node, land.anywhere(random)), true)?;
            builder.set(colony::bears(node, good), true)?;
            builder.set(colony::stock(node), FULL_NODE)?;
            if let Some(tool) = tool {
                builder.set(colony::won_with(good, tool), true)?;
            }
            land.nodes.push(node);
        }
        for number in 0..BEDS {
            let bed = builder.add(&format!("bed {number}"))?;
            builder.set(colony::bed_at(bed, land.anywhere(random)), true)?;
            land.beds.push(bed);
        }
        for _ in 0..3 {
            builder.set(colony::barn(land.anywhere(random)), true)?;
            builder.set(colony::pond(land.anywhere(random)), true)?;
        }
        for (food, filling) in FOODS {
            builder.set(colony::filling(food), filling)?;
        }
        land.add_workshops(builder, random)?;
        Ok(land)
    }

    fn add_workshops(&mut self, builder: &mut LevelBuilder, random: &mut Rng) -> Result<(), Error> {
        for number in 0..Craft::ALL.len() * STATIONS_OF_A_CRAFT {
            let station = builder.add(&format!("station {number}"))?;
            builder.set(colony::station_at(station, self.anywhere(random)), true)?;
            self.stations.push(station);
        }
        for made in &RECIPES {
            let recipe: colony::Recipe = builder.add(&format!("{} recipe", made.gives.0))?;
            builder.set(colony::gives(recipe, made.gives.0), made.gives.1)?;
            builder.set(colony::duration(recipe), made.duration)?;
            for &(good, count) in made.takes {
                builder.set(colony::takes(recipe, good), count)?;
            }
            if let Some(tool) = made.tool {
                builder.set(colony::made_with(recipe, tool), true)?;
            }
            for station in self.stations.iter().skip(made.craft as usize).step_by(Craft::ALL.len()) {
                builder.set(colony::made_at(recipe, *station), true)?;
            }
        }
        Ok(())
    }

    pub fn anywhere(&self, random: &mut Rng) -> Place {
        self.places[random.usize(..PLACES)]
    }

    pub fn outlook(&self, colonist: AgentId) -> Outlook<'_> {
        Outlook { land: self, from: self.whereabouts[colonist.index()] }
    }

    fn distance(&self, from: Place, to: Place) -> Cost {
        let [from, to] =
            [from, to].map(|place| self.positions[place.id().index() - self.places[0].id().index()]);
        1 + from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
    }
}

/// The land as one colonist sees it. Nearer work is more appealing, so each job goes to whoever is nearest.
pub struct Outlook<'a> {
    land: &'a Land,
    from: Place,
}

impl Outlook<'_> {
    fn appeal(&self, job: Option<&Posting>) -> Utility {
        job.map_or(0.0, |job| job.priority - 0.005 * self.land.distance(self.from, job.place) as f32)
    }
}

impl colony::Hooks for Outlook<'_> {
    fn distance(&mut self, from: Place, to: Place) -> Cost {
        self.land.distance(from, to)
    }

    fn stack_appeal(&mut self, stack: Stack) -> Utility {
        self.appeal(self.land.stacks.get(&stack))
    }

    fn site_appeal(&mut self, site: Site) -> Utility {
        self.appeal(self.land.sites.get(&site))
    }
}
