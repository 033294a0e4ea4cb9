//! A problem file in the making, with the maps that the games share.

use super::Size;
use fastrand::Rng;
use std::fmt::Display;
use std::ops::RangeInclusive;

/// The side of the square map. Home is at its middle, so no place is over 22 away from it.
const SIDE: u32 = 30;
/// The longest road of a sparse map.
pub const LONGEST_ROAD: u32 = 20;

/// A place's name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(pub usize);

pub const HOME: Place = Place(0);

impl Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "p{}", self.0)
    }
}

/// A two-way road. The roads that are not shortcuts form a tree, in which `from` is nearer to home.
#[derive(Clone, Copy)]
pub struct Road {
    pub from: Place,
    pub to: Place,
    pub length: u32,
    pub shortcut: bool,
}

pub struct Draft {
    pub jobs: u32,
    rng: Rng,
    spots: Vec<(u32, u32)>,
    objects: Vec<String>,
    init: Vec<String>,
    goal: Vec<String>,
}

impl Draft {
    pub fn new(size: Size, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut spots = vec![(SIDE / 2, SIDE / 2)];
        spots.extend((1..size.places).map(|_| (rng.u32(..=SIDE), rng.u32(..=SIDE))));
        let init = vec!["(= (total-cost) 0)".into()];
        let mut draft = Self { jobs: size.jobs, rng, spots, objects: Vec::new(), init, goal: Vec::new() };
        draft.declare("place", &draft.places());
        draft
    }

    pub fn finish(self, name: &str, domain: &str) -> String {
        let [objects, init, goal] = [self.objects, self.init, self.goal].map(|lines| lines.join("\n    "));
        format!(
            "(define (problem {name}) (:domain {domain})\n  (:objects\n    {objects})\n  (:init\n    {init})\n  \
             (:goal (and\n    {goal}))\n  (:metric minimize (total-cost)))\n"
        )
    }

    pub fn declare(&mut self, ty: &str, objects: &[impl Display]) {
        let names: String = objects.iter().map(|object| format!("{object} ")).collect();
        self.objects.push(format!("{names}- {ty}"));
    }

    pub fn fact(&mut self, atom: impl Display) {
        self.init.push(format!("({atom})"));
    }

    pub fn both_ways(&mut self, predicate: &str, Road { from, to, .. }: Road) {
        self.fact(format!("{predicate} {from} {to}"));
        self.fact(format!("{predicate} {to} {from}"));
    }

    pub fn number(&mut self, fluent: impl Display, value: u32) {
        self.init.push(format!("(= ({fluent}) {value})"));
    }

    pub fn numbers(&mut self, values: &[(&str, u32)]) {
        values.iter().for_each(|(fluent, value)| self.number(fluent, *value));
    }

    /// Gives a fluent a value for each place.
    pub fn each_place(&mut self, fluent: &str, values: &[u32]) {
        for (place, value) in self.places().into_iter().zip(values) {
            self.number(format!("{fluent} {place}"), *value);
        }
    }

    pub fn want(&mut self, condition: impl Display) {
        self.goal.push(format!("({condition})"));
    }

    /// Wants a fluent to be zero at each place where it starts higher.
    pub fn want_none(&mut self, fluent: &str, values: &[u32]) {
        for place in self.places().into_iter().filter(|place| values[place.0] > 0) {
            self.want(format!("<= ({fluent} {place}) 0"));
        }
    }

    pub fn roll(&mut self, range: RangeInclusive<u32>) -> u32 {
        self.rng.u32(range)
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }

    /// Draws 32 bits, so that a seed means the same on every platform.
    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.u32(..choices.len() as u32) as usize]
    }

    pub fn places(&self) -> Vec<Place> {
        (0..self.spots.len()).map(Place).collect()
    }

    /// Any place but home.
    pub fn away(&mut self) -> Place {
        self.one_of(&self.places()[1..])
    }

    /// Makes a predicate true of about one place in `every`, and of one at least. None is home.
    pub fn scatter(&mut self, predicate: &str, every: usize) -> Vec<Place> {
        let mut chosen: Vec<_> = (0..self.spots.len().div_ceil(every)).map(|_| self.away()).collect();
        chosen.sort();
        chosen.dedup();
        chosen.iter().for_each(|place| self.fact(format!("{predicate} {place}")));
        chosen
    }

    /// For each place, the sum of the jobs that fall on it. None falls on home.
    pub fn spread_jobs(&mut self, amount: RangeInclusive<u32>) -> Vec<u32> {
        let mut sums = vec![0; self.spots.len()];
        for _ in 0..self.jobs {
            sums[self.away().0] += self.roll(amount.clone());
        }
        sums
    }

    fn distance(&self, a: Place, b: Place) -> u32 {
        let ((ax, ay), (bx, by)) = (self.spots[a.0], self.spots[b.0]);
        1 + (ax.abs_diff(bx).pow(2) + ay.abs_diff(by).pow(2)).isqrt()
    }

    /// A distance between every two places.
    pub fn open_country(&mut self) {
        for from in self.places() {
            for to in self.places() {
                self.number(format!("distance {from} {to}"), self.distance(from, to));
            }
        }
    }

    /// Joins each place to the nearest earlier one, and half of them to the second nearest too.
    pub fn roads(&mut self) -> Vec<Road> {
        let mut roads = Vec::new();
        for to in self.places().split_off(1) {
            let mut earlier = self.places()[..to.0].to_vec();
            earlier.sort_by_key(|from| self.distance(*from, to));
            for (rank, from) in earlier.into_iter().take(self.roll(1..=2) as usize).enumerate() {
                let length = self.distance(from, to).min(LONGEST_ROAD);
                let road = Road { from, to, length, shortcut: rank > 0 };
                self.both_ways("road", road);
                self.number(format!("distance {from} {to}"), length);
                self.number(format!("distance {to} {from}"), length);
                roads.push(road);
            }
        }
        roads
    }
}
