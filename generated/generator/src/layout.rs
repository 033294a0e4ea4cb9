//! Lays out a level in which every goal has a plan.
//!
//! Areas are entered one by one from the start, and the keycard of the door that leads into an area lies in
//! one entered before it. Every area has a control box, so the lights can be turned on and anything picked
//! up. The first three points are a weapon, cover and a medikit. A plan therefore exists that never turns
//! the lights off, and takes cover last.

use crate::random::Random;
use crate::{Generator, Goal};

const DARK_CHANCE: f64 = 0.5;
const LOCKED_CHANCE: f64 = 0.4;
const LOADED_CHANCE: f64 = 0.4;
const NIGHT_VISION_CHANCE: f64 = 0.2;

/// A level as data, from [`Generator::layout`]. Areas are numbers, counted from zero.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// The character's area.
    pub start: usize,
    /// The player's area.
    pub player: usize,
    /// For each area, whether it is dark. Each also has a control box.
    pub dark: Vec<bool>,
    /// The doors, which join all areas.
    pub doors: Vec<Door>,
    /// The weapons, cover and medikits.
    pub points: Vec<Point>,
}

/// A door of a [`Layout`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Door {
    /// The areas that it joins, the lower first.
    pub areas: [usize; 2],
    /// Where its keycard lies, if it is locked.
    pub keycard: Option<usize>,
}

/// A point of interest of a [`Layout`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Point {
    /// Where it is.
    pub area: usize,
    /// What it is.
    pub kind: Kind,
}

/// What a [`Point`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A gun.
    Gun {
        /// Whether it can be fired in the dark.
        night_vision: bool,
        /// Where its ammunition lies, if it is unloaded.
        ammunition: Option<usize>,
    },
    /// A knife.
    Knife,
    /// A place to hide.
    Cover,
    /// A medikit.
    Medikit,
}

impl Layout {
    pub(crate) fn new(generator: &Generator, random: &mut Random) -> Self {
        let areas = generator.areas as usize;
        let (start, player) = (random.below(areas), random.below(areas));
        let dark = (0..areas).map(|_| random.chance(DARK_CHANCE)).collect();
        let doors = doors(neighbours(areas, generator.connectivity, random), start, random);
        let needed: &[Goal] =
            if generator.points >= 3 { &[Goal::Wound, Goal::Cover, Goal::Heal] } else { &[generator.goal] };
        let points =
            (0..generator.points as usize).map(|index| point(needed.get(index), areas, random)).collect();
        Self { start, player, dark, doors, points }
    }
}

/// For each area, those that chance connects it to.
fn neighbours(areas: usize, connectivity: f64, random: &mut Random) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); areas];
    for high in 0..areas {
        for low in (0..high).filter(|_| random.chance(connectivity)) {
            neighbours[high].push(low);
            neighbours[low].push(high);
        }
    }
    neighbours
}

fn doors(neighbours: Vec<Vec<usize>>, start: usize, random: &mut Random) -> Vec<Door> {
    let mut entered = vec![start];
    let mut outside: Vec<_> = (0..neighbours.len()).filter(|area| *area != start).collect();
    let mut borders = vec![Vec::new(); neighbours.len()];
    let mut doors = Vec::new();
    while let Some(&last) = entered.last().filter(|_| !outside.is_empty()) {
        neighbours[last].iter().for_each(|area| borders[*area].push(last));
        let adjacent: Vec<_> = outside.iter().copied().filter(|area| !borders[*area].is_empty()).collect();
        let next = random.pick(if adjacent.is_empty() { &outside } else { &adjacent });
        if adjacent.is_empty() {
            borders[next].push(random.pick(&entered));
        }
        let way_in = random.pick(&borders[next]);
        for &from in &borders[next] {
            let locked = random.chance(LOCKED_CHANCE);
            let keycard = locked
                .then(|| if from == way_in { random.pick(&entered) } else { random.below(neighbours.len()) });
            doors.push(Door { areas: [from.min(next), from.max(next)], keycard });
        }
        outside.retain(|area| *area != next);
        entered.push(next);
    }
    doors.sort_by_key(|door| door.areas);
    doors
}

/// A point that serves the goal `needed`, or any point.
fn point(needed: Option<&Goal>, areas: usize, random: &mut Random) -> Point {
    let choice = match needed {
        Some(Goal::Wound) => random.below(2),
        Some(Goal::Cover) => 2,
        Some(Goal::Heal) => 3,
        Some(Goal::All) | None => random.below(4),
    };
    let kind = match choice {
        0 => Kind::Gun {
            night_vision: random.chance(NIGHT_VISION_CHANCE),
            ammunition: (!random.chance(LOADED_CHANCE)).then(|| random.below(areas)),
        },
        1 => Kind::Knife,
        2 => Kind::Cover,
        _ => Kind::Medikit,
    };
    Point { area: random.below(areas), kind }
}
