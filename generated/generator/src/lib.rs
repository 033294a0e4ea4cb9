//! Generates problems for SimpleFPS, the planning benchmark of Michail Papakonstantinou and Stavros Vassos (2011).
//!
//! Every problem has a plan, and works with the published domain in any PDDL planner. One seed gives the
//! same problems on every platform.
//!
//! ```
//! use bitplan_generator::{Generator, Goal};
//!
//! let problem = Generator::new(10, 0.3, 100, Goal::All)?.problem(1, 0);
//! assert_eq!(problem.name, "a10-c30-n100-g4-s1-0");
//! assert!(problem.text.contains("(npc-covered)"));
//! # Ok::<(), bitplan_generator::Error>(())
//! ```

mod layout;
mod random;
mod text;

pub use layout::{Door, Kind, Layout, Point};

use random::Random;
use std::fmt;

const MOST_AREAS: u32 = 1_000;
const MOST_POINTS: u32 = 100_000;

/// What the character wants. It parses from, and prints as, `g1` to `g4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    /// g1: the player is wounded.
    Wound,
    /// g2: the character is in cover.
    Cover,
    /// g3: the character has full health.
    Heal,
    /// g4: all three.
    All,
}

impl Goal {
    /// g1 to g4.
    pub const EACH: [Self; 4] = [Self::Wound, Self::Cover, Self::Heal, Self::All];
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "g{}", *self as u8 + 1)
    }
}

impl std::str::FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::EACH.into_iter().find(|goal| goal.to_string().eq_ignore_ascii_case(text)).ok_or(Error::Goal)
    }
}

/// The argument from which no problem can be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The number of areas is not from 1 to 1,000.
    Areas,
    /// The connectivity is not from 0 to 1.
    Connectivity,
    /// The points are too few for the goal, or more than 100,000.
    Points,
    /// The goal's name is not one of `g1` to `g4`.
    Goal,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Areas => write!(f, "the number of areas must be from 1 to {MOST_AREAS}"),
            Self::Connectivity => write!(f, "the chance that two areas are connected must be from 0 to 1"),
            Self::Points => write!(
                f,
                "the number of points must be from 1 to {MOST_POINTS}, and at least 3 for g4, which needs a weapon, cover and a medikit"
            ),
            Self::Goal => write!(f, "the goal must be g1 (wound), g2 (cover), g3 (heal) or g4 (all three)"),
        }
    }
}

impl std::error::Error for Error {}

/// A generated problem.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// A name made of the arguments, fit for a file.
    pub name: String,
    /// The problem in untyped PDDL.
    pub text: String,
}

/// Makes problems of one size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Generator {
    areas: u32,
    connectivity: f64,
    points: u32,
    goal: Goal,
}

impl Generator {
    /// Each pair of `areas` has a door with the chance `connectivity`, and more doors join what that leaves
    /// apart. The `points` are guns, knives, medikits and cover. Beside them, each area gets a control box,
    /// each locked door a keycard and each unloaded gun its ammunition.
    ///
    /// # Errors
    ///
    /// Names the argument that is out of range.
    pub fn new(areas: u32, connectivity: f64, points: u32, goal: Goal) -> Result<Self, Error> {
        let fewest_points = if goal == Goal::All { 3 } else { 1 };
        if !(1..=MOST_AREAS).contains(&areas) {
            Err(Error::Areas)
        } else if !(0.0..=1.0).contains(&connectivity) {
            Err(Error::Connectivity)
        } else if !(fewest_points..=MOST_POINTS).contains(&points) {
            Err(Error::Points)
        } else {
            Ok(Self { areas, connectivity, points, goal })
        }
    }

    /// The problem at place `number` in the series of `seed`. With three points or more, the goal does not
    /// change the level, and all four goals have a plan in it.
    pub fn problem(&self, seed: u64, number: u32) -> Problem {
        let Self { areas, points, goal, .. } = *self;
        let percent = (self.connectivity * 100.0).round() as u32;
        let name = format!("a{areas}-c{percent}-n{points}-{goal}-s{seed}-{number}");
        Problem { text: text::write(&name, &self.layout(seed, number), goal), name }
    }

    /// The level of that [`problem`](Self::problem) as data, for a game that builds it without PDDL.
    pub fn layout(&self, seed: u64, number: u32) -> Layout {
        Layout::new(self, &mut Random::new(seed, number))
    }
}
