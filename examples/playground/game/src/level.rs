//! Makes a generated layout into a level in the running game, with the feature `load`.

use crate::floor::{self, Floor};
use crate::geometry::{Spot, distance};
use crate::rules::arena::{self, Area, Door, Level, LevelBuilder, Place};
use bitplan::{Error, Id, OpenObject};
use bitplan_generator::{Kind, Layout};
use fastrand::Rng;

/// The length on the map that costs 1 to walk.
const STEP: f32 = 10.0;

/// A level with its floor plan. Nothing here changes in play.
pub struct Site {
    pub layout: Layout,
    pub floor: Floor,
    pub level: Level,
    pub areas: Vec<Area>,
    pub doors: Vec<Door>,
    pub things: Vec<Thing>,
}

/// A place on the map.
pub struct Thing {
    pub place: Place,
    /// The name of its picture.
    pub kind: &'static str,
    pub area: usize,
    pub spot: Spot,
}

impl Site {
    pub fn new(seed: u32, random: &mut Rng) -> Result<Self, Error> {
        let (layout, floor) = floor::generate(seed, random);
        let mut builder = LevelBuilder::new(&format!("seed{seed}"));
        let areas = (0..layout.dark.len()).map(|area| builder.add(&format!("area{area}")));
        let areas = areas.collect::<Result<_, _>>()?;
        let mut draft = Draft { builder, floor, areas, things: Vec::new(), random };
        draft.add_lights(&layout)?;
        let doors = layout.doors.iter().enumerate().map(|(index, door)| draft.add_door(index, door));
        let doors = doors.collect::<Result<_, _>>()?;
        layout.points.iter().enumerate().try_for_each(|(number, point)| draft.add_point(number, point))?;
        draft.add_distances()?;
        let Draft { mut builder, floor, areas, things, .. } = draft;
        builder.set(arena::player_in(), areas[layout.player])?;
        builder.set(arena::area(), areas[layout.start])?;
        builder.set(arena::at(), things[layout.start].place)?;
        Ok(Self { level: builder.build()?, layout, floor, areas, doors, things })
    }

    pub fn area_index(&self, area: Area) -> usize {
        self.areas.iter().position(|other| *other == area).expect("plans name only the level's areas")
    }

    pub fn door_index(&self, door: Door) -> usize {
        self.doors.iter().position(|other| *other == door).expect("plans name only the level's doors")
    }

    pub fn thing(&self, place: impl Into<Place>) -> &Thing {
        let place = place.into();
        self.things.iter().find(|thing| thing.place == place).expect("plans name only the level's places")
    }

    pub fn nearest_place(&self, area: usize, spot: Spot) -> Place {
        let things = self.things.iter().filter(|thing| thing.area == area);
        let nearest =
            things.min_by(|one, other| distance(spot, one.spot).total_cmp(&distance(spot, other.spot)));
        nearest.expect("every area has a switch").place
    }

    pub fn name(&self, object: impl Into<Id>) -> &str {
        self.level.name_of(object).unwrap_or_default()
    }
}

struct Draft<'a> {
    builder: LevelBuilder,
    floor: Floor,
    areas: Vec<Area>,
    things: Vec<Thing>,
    random: &'a mut Rng,
}

impl Draft<'_> {
    /// The switches are the first things, in the order of their areas.
    fn add_lights(&mut self, layout: &Layout) -> Result<(), Error> {
        for (index, is_dark) in layout.dark.iter().enumerate() {
            self.builder.set(arena::lit(self.areas[index]), !is_dark)?;
            self.add_at::<arena::Switch>("switch", index, index, self.floor.switch(index))?;
        }
        Ok(())
    }

    fn add_door(&mut self, index: usize, plan: &bitplan_generator::Door) -> Result<Door, Error> {
        let [low, high] = plan.areas;
        let door: Door = self.builder.add(&format!("door{low}-{high}"))?;
        for (own, other) in [(low, high), (high, low)] {
            let spot = self.floor.doorstep(own, self.floor.doors[index]);
            let step: arena::Doorstep = self.add_at("doorstep", format!("{own}-{other}"), own, spot)?;
            self.builder.set(arena::beside(step, door), true)?;
            self.builder.set(arena::leads_to(door, self.areas[own]), true)?;
            self.builder.set(arena::after(door, self.areas[own]), step)?;
            self.builder.set(arena::before(door, self.areas[other]), step)?;
        }
        if let Some(area) = plan.keycard {
            let card: arena::Keycard = self.add("keycard", format!("{low}-{high}"), area)?;
            self.builder.set(arena::opens(card, door), true)?;
            self.builder.set(arena::locked(door), true)?;
        }
        Ok(door)
    }

    fn add_point(&mut self, number: usize, point: &bitplan_generator::Point) -> Result<(), Error> {
        match point.kind {
            Kind::Knife => self.add::<arena::Knife>("knife", number, point.area).map(drop),
            Kind::Cover => self.add::<arena::Cover>("cover", number, point.area).map(drop),
            Kind::Medikit => self.add::<arena::Medikit>("medikit", number, point.area).map(drop),
            Kind::Gun { night_vision, ammunition } => {
                let gun: arena::Gun = self.add("gun", number, point.area)?;
                self.builder.set(arena::night_vision(gun), night_vision)?;
                let Some(area) = ammunition else { return self.builder.set(arena::loaded(gun), true) };
                let rounds: arena::Ammo = self.add("ammo", number, area)?;
                self.builder.set(arena::fits(rounds, gun), true)
            }
        }
    }

    fn add_distances(&mut self) -> Result<(), Error> {
        for from in &self.things {
            for to in self.things.iter().filter(|to| to.area == from.area && to.place != from.place) {
                let steps = (distance(from.spot, to.spot) / STEP).ceil().max(1.0) as i32;
                self.builder.set(arena::distance(from.place, to.place), steps)?;
            }
        }
        Ok(())
    }

    fn add<T: Placed>(&mut self, kind: &'static str, tag: impl ToString, area: usize) -> Result<T, Error> {
        let spot = self.floor.furnish(area, self.random);
        self.add_at(kind, tag, area, spot)
    }

    fn add_at<T: Placed>(
        &mut self,
        kind: &'static str,
        tag: impl ToString,
        area: usize,
        spot: Spot,
    ) -> Result<T, Error> {
        let object: T = self.builder.add(&format!("{kind}{}", tag.to_string()))?;
        self.builder.set(arena::area_of(object), self.areas[area])?;
        self.things.push(Thing { place: object.into(), kind, area, spot });
        Ok(object)
    }
}

/// A subtype of `Place`.
trait Placed: OpenObject<Domain = arena::Domain> + Into<Place> {}

impl<T: OpenObject<Domain = arena::Domain> + Into<Place>> Placed for T {}
