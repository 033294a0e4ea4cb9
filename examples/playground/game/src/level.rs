//! Makes a generated layout into a level in the running game, with the feature `load`.

use crate::floor::{self, Floor};
use crate::geometry::Spot;
use bitplan::{Error, Id, OpenObject};
use bitplan_generator::{Kind, Layout};
use bitplan_simplefps::{self as fps, Area, LevelBuilder, Player, Point, Waypoint};
use fastrand::Rng;

/// A level with its floor plan. Nothing here changes in play.
pub struct Site {
    pub layout: Layout,
    pub floor: Floor,
    pub level: fps::Level,
    pub areas: Vec<Area>,
    pub doors: Vec<Waypoint>,
    pub player: Player,
    pub things: Vec<Thing>,
}

/// A point of interest that stays where it is.
pub struct Thing {
    pub point: Point,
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
        let player = draft.add_characters(&layout)?;
        draft.add_lights(&layout)?;
        let doors = layout.doors.iter().map(|door| draft.add_door(door)).collect::<Result<_, _>>()?;
        layout.points.iter().enumerate().try_for_each(|(number, point)| draft.add_point(number, point))?;
        let Draft { builder, floor, areas, things, .. } = draft;
        Ok(Self { level: builder.build()?, layout, floor, areas, doors, player, things })
    }

    pub fn area_index(&self, area: Area) -> usize {
        self.areas.iter().position(|other| *other == area).expect("plans name only the level's areas")
    }

    pub fn door_index(&self, point: impl Into<Id>) -> Option<usize> {
        let id = point.into();
        self.doors.iter().position(|door| Id::from(*door) == id)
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
    fn add_characters(&mut self, layout: &Layout) -> Result<Player, Error> {
        let player: Player = self.builder.add("player")?;
        self.builder.set(fps::point_of_interest(player, self.areas[layout.player]), true)?;
        self.builder.set(fps::npc_at(self.areas[layout.start]), true)?;
        for fact in
            [fps::npc_not_close_to_point(), fps::npc_uncovered(), fps::npc_unaware(), fps::npc_full_health()]
        {
            self.builder.set(fact, true)?;
        }
        Ok(player)
    }

    fn add_lights(&mut self, layout: &Layout) -> Result<(), Error> {
        for (index, is_dark) in layout.dark.iter().enumerate() {
            let area = self.areas[index];
            self.builder.set(if *is_dark { fps::dark(area) } else { fps::lighted(area) }, true)?;
            self.add_at::<fps::ControlBox>("switch", index, index, self.floor.switch(index))?;
        }
        Ok(())
    }

    fn add_door(&mut self, door: &bitplan_generator::Door) -> Result<Waypoint, Error> {
        let ([low, high], builder) = (door.areas, &mut self.builder);
        let waypoint: Waypoint = builder.add(&format!("door{low}-{high}"))?;
        for (from, to) in [(low, high), (high, low)] {
            builder.set(fps::point_of_interest(waypoint, self.areas[from]), true)?;
            builder.set(fps::connected(self.areas[from], self.areas[to], waypoint), true)?;
        }
        builder
            .set(if door.keycard.is_some() { fps::closed(waypoint) } else { fps::open(waypoint) }, true)?;
        if let Some(area) = door.keycard {
            let card: fps::Keycard = self.add("keycard", format!("{low}-{high}"), area)?;
            self.builder.set(fps::keycard(card, waypoint), true)?;
        }
        Ok(waypoint)
    }

    fn add_point(&mut self, number: usize, point: &bitplan_generator::Point) -> Result<(), Error> {
        match point.kind {
            Kind::Knife => self.add::<fps::Knife>("knife", number, point.area).map(drop),
            Kind::Cover => self.add::<fps::CoverPoint>("cover", number, point.area).map(drop),
            Kind::Medikit => self.add::<fps::Medikit>("medikit", number, point.area).map(drop),
            Kind::Gun { night_vision, ammunition } => {
                let gun: fps::Gun = self.add("gun", number, point.area)?;
                self.builder.set(fps::has_nightvision(gun), night_vision)?;
                let Some(area) = ammunition else { return self.builder.set(fps::loaded(gun), true) };
                let rounds: fps::Ammo = self.add("ammo", number, area)?;
                self.builder.set(fps::ammo(rounds, gun), true)?;
                self.builder.set(fps::unloaded(gun), true)
            }
        }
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
        self.builder.set(fps::point_of_interest(object, self.areas[area]), true)?;
        self.things.push(Thing { point: object.into(), kind, area, spot });
        Ok(object)
    }
}

/// A subtype of `Point`.
trait Placed: OpenObject<Domain = fps::Domain> + Into<Point> {}

impl<T: OpenObject<Domain = fps::Domain> + Into<Point>> Placed for T {}
