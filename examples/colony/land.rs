//! The map: where things stand, and how far apart.

use crate::rules::colony::{self, Bed, Craft, LevelBuilder, Node, Place, Site, Stack, Station};
use crate::rules::{BUILDINGS, FOODS, RECIPES, RESOURCES};
use bitplan::{Cost, Error, Object, Utility};
use fastrand::Rng;
use std::collections::HashMap;

const PLACES: usize = 40;
const NODES: usize = 200;
const STACKS: usize = 150;
const SITES: usize = 100;
const BEDS: usize = 40;
const STATIONS_OF_A_CRAFT: usize = 4;
/// What a node holds when it is fully grown.
pub const FULL_NODE: i32 = 24;

pub struct Land {
    pub random: Rng,
    pub places: Vec<Place>,
    /// For each place, in tiles.
    positions: Vec<(u32, u32)>,
    pub nodes: Vec<Node>,
    pub stations: Vec<Station>,
    pub beds: Vec<Bed>,
    /// Where each stack last lay, and each site with what is built there.
    pub stacks: HashMap<Stack, Place>,
    pub sites: HashMap<Site, (Place, &'static str)>,
    names: u32,
}

impl Land {
    /// Lays out a map with `scale` times the usual work, and nodes that hold as much more.
    pub fn survey(builder: &mut LevelBuilder, scale: usize) -> Result<Self, Error> {
        let mut random = Rng::with_seed(7);
        let places =
            (0..PLACES).map(|number| builder.add(&format!("field {number}"))).collect::<Result<_, _>>()?;
        let positions = (0..PLACES).map(|_| (random.u32(..24), random.u32(..24))).collect();
        let (nodes, stations, beds, stacks, sites) = Default::default();
        let mut land = Self { random, places, positions, nodes, stations, beds, stacks, sites, names: 0 };
        for number in 0..NODES {
            let (node, (good, tool)) =
                (builder.add(&land.name("node"))?, RESOURCES[number % RESOURCES.len()]);
            builder.set(colony::node_at(node, land.anywhere()), true)?;
            builder.set(colony::bears(node, good), true)?;
            builder.set(colony::stock(node), FULL_NODE * scale as i32)?;
            tool.into_iter().try_for_each(|tool| builder.set(colony::won_with(good, tool), true))?;
            land.nodes.push(node);
        }
        for _ in 0..BEDS {
            let bed = builder.add(&land.name("bed"))?;
            builder.set(colony::bed_at(bed, land.anywhere()), true)?;
            land.beds.push(bed);
        }
        for _ in 0..3 {
            builder.set(colony::barn(land.anywhere()), true)?;
            builder.set(colony::pond(land.anywhere()), true)?;
        }
        FOODS.into_iter().try_for_each(|(food, filling)| builder.set(colony::filling(food), filling))?;
        land.add_workshops(builder)?;
        (0..STACKS * scale).try_for_each(|_| land.add_stack(builder))?;
        (0..SITES * scale).try_for_each(|_| land.add_site(builder))?;
        Ok(land)
    }

    fn add_workshops(&mut self, builder: &mut LevelBuilder) -> Result<(), Error> {
        for _ in 0..Craft::ALL.len() * STATIONS_OF_A_CRAFT {
            let station = builder.add(&self.name("station"))?;
            builder.set(colony::station_at(station, self.anywhere()), true)?;
            self.stations.push(station);
        }
        for made in &RECIPES {
            let recipe: colony::Recipe = builder.add(&format!("{} recipe", made.gives.0))?;
            builder.set(colony::gives(recipe, made.gives.0), made.gives.1)?;
            builder.set(colony::duration(recipe), made.duration)?;
            made.takes
                .iter()
                .try_for_each(|&(good, count)| builder.set(colony::takes(recipe, good), count))?;
            made.tool.into_iter().try_for_each(|tool| builder.set(colony::made_with(recipe, tool), true))?;
            for station in self.stations.iter().skip(made.craft as usize).step_by(Craft::ALL.len()) {
                builder.set(colony::made_at(recipe, *station), true)?;
            }
        }
        Ok(())
    }

    pub fn add_stack(&mut self, builder: &mut LevelBuilder) -> Result<(), Error> {
        let (stack, place) = (builder.add(&self.name("stack"))?, self.anywhere());
        self.stacks.insert(stack, place);
        builder.set(colony::lies(stack), Some(place))
    }

    pub fn add_site(&mut self, builder: &mut LevelBuilder) -> Result<(), Error> {
        let (site, place) = (builder.add(&self.name("site"))?, self.anywhere());
        let (building, good) = BUILDINGS[self.random.usize(..BUILDINGS.len())];
        self.sites.insert(site, (place, building));
        builder.set(colony::site_at(site, place), true)?;
        builder.set(colony::calls_for(site, good), true)
    }

    fn name(&mut self, kind: &str) -> String {
        self.names += 1;
        format!("{kind} {}", self.names)
    }

    pub fn anywhere(&mut self) -> Place {
        self.places[self.random.usize(..PLACES)]
    }

    fn distance(&self, from: Place, to: Place) -> Cost {
        let [from, to] =
            [from, to].map(|place| self.positions[place.id().index() - self.places[0].id().index()]);
        1 + from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
    }
}

/// The land as one colonist sees it. Nearer work is more appealing, so each job goes to whoever is nearest.
pub struct Outlook<'a> {
    pub land: &'a Land,
    pub from: Place,
}

impl Outlook<'_> {
    fn nearness(&self, place: Option<Place>) -> Utility {
        place.map_or(0.0, |place| 0.25 - 0.005 * self.land.distance(self.from, place) as f32)
    }
}

impl colony::Hooks for Outlook<'_> {
    fn distance(&mut self, from: Place, to: Place) -> Cost {
        self.land.distance(from, to)
    }

    fn stack_appeal(&mut self, stack: Stack) -> Utility {
        0.3 + self.nearness(self.land.stacks.get(&stack).copied())
    }

    fn site_appeal(&mut self, site: Site) -> Utility {
        0.35 + self.nearness(self.land.sites.get(&site).map(|(place, _)| *place))
    }
}
