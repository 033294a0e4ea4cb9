//! Gives a generated level a floor plan: rooms on a grid, with doors only between neighbours.

use crate::geometry::{Rectangle, Spot, between, distance};
use bitplan_generator::{Generator, Goal, Layout};
use fastrand::Rng;

pub const SIZE: Spot = [1040.0, 760.0];
const COLUMNS: usize = 4;
const ROWS: usize = 3;
const AREAS: u32 = 10;
const CONNECTIVITY: f64 = 0.2;
const POINTS: u32 = 20;
/// How far from a wall one stands.
pub const ELBOW_ROOM: f32 = 20.0;

pub struct Floor {
    /// For each area.
    pub rooms: Vec<Rectangle>,
    /// The middle of each door's corridor.
    pub doors: Vec<Spot>,
    /// For each area, the spots that furniture must keep clear of.
    taken: Vec<Vec<Spot>>,
}

/// The first level in the seed's series that plays well and fits the grid.
pub fn generate(seed: u32, random: &mut Rng) -> (Layout, Floor) {
    let generator = Generator::new(AREAS, CONNECTIVITY, POINTS, Goal::All).expect("the sizes are in range");
    let mut layouts = (0..u32::MAX).map(|number| generator.layout(seed.into(), number)).filter(plays_well);
    let fitted = layouts.find_map(|layout| {
        let mut cells = vec![None; layout.dark.len()];
        fit(&layout, &reachable(&layout, |_| true), &mut cells).then_some((layout, cells))
    });
    let (layout, cells) = fitted.expect("one level in a few thousand fits");
    let floor = Floor::new(&layout, &cells.into_iter().flatten().collect::<Vec<_>>(), random);
    (layout, floor)
}

/// It has loops, a few locked doors, space to start in, and no crammed room.
fn plays_well(layout: &Layout) -> bool {
    let locked = layout.doors.iter().filter(|door| door.keycard.is_some()).count();
    let points_in = |area| layout.points.iter().filter(|point| point.area == area).count();
    (11..=12).contains(&layout.doors.len())
        && (2..=4).contains(&locked)
        && (0..layout.dark.len()).all(|area| points_in(area) <= 5)
        && reachable(layout, |door| layout.doors[door].keycard.is_none()).len() >= 5
}

/// The areas that open doors join to the start, nearest first.
pub fn reachable(layout: &Layout, is_open: impl Fn(usize) -> bool) -> Vec<usize> {
    let (mut areas, mut next) = (vec![layout.start], 0);
    while let Some(&area) = areas.get(next) {
        for (door, beyond) in exits(layout, area) {
            if is_open(door) && !areas.contains(&beyond) {
                areas.push(beyond);
            }
        }
        next += 1;
    }
    areas
}

/// Each door of an area, with the area beyond it.
pub fn exits(layout: &Layout, area: usize) -> impl Iterator<Item = (usize, usize)> {
    let own = layout.doors.iter().enumerate().filter(move |(_, door)| door.areas.contains(&area));
    own.map(move |(index, door)| (index, door.areas[usize::from(door.areas[0] == area)]))
}

fn are_neighbours(one: usize, other: usize) -> bool {
    (one % COLUMNS).abs_diff(other % COLUMNS) + (one / COLUMNS).abs_diff(other / COLUMNS) == 1
}

/// Finds a cell for each of `areas`, by backtracking.
fn fit(layout: &Layout, areas: &[usize], cells: &mut [Option<usize>]) -> bool {
    let Some((&area, rest)) = areas.split_first() else { return true };
    for cell in 0..COLUMNS * ROWS {
        let mut placed = exits(layout, area).filter_map(|(_, beyond)| cells[beyond]);
        if !cells.contains(&Some(cell)) && placed.all(|other| are_neighbours(cell, other)) {
            cells[area] = Some(cell);
            if fit(layout, rest, cells) {
                return true;
            }
            cells[area] = None;
        }
    }
    false
}

/// The cells of a grid whose lines are a little uneven.
fn grid(random: &mut Rng) -> Vec<Rectangle> {
    let [columns, rows] = [(COLUMNS, SIZE[0]), (ROWS, SIZE[1])].map(|(count, length)| {
        let mut sway = |line| if line % count == 0 { 0.0 } else { between(-16.0, 16.0, random) };
        (0..=count).map(|line| length * line as f32 / count as f32 + sway(line)).collect::<Vec<_>>()
    });
    let cell =
        |x: usize, y: usize| Rectangle { low: [columns[x], rows[y]], high: [columns[x + 1], rows[y + 1]] };
    (0..COLUMNS * ROWS).map(|index| cell(index % COLUMNS, index / COLUMNS)).collect()
}

impl Floor {
    fn new(layout: &Layout, cells: &[usize], random: &mut Rng) -> Self {
        let grid = grid(random);
        let mut plots: Vec<_> = cells.iter().map(|cell| grid[*cell]).collect();
        // A spare cell makes a hall of a room beside it.
        let mut small: Vec<_> = (0..cells.len()).collect();
        for spare in (0..grid.len()).filter(|cell| !cells.contains(cell)) {
            if let Some(place) = small.iter().position(|area| are_neighbours(cells[*area], spare)) {
                let area = small.remove(place);
                plots[area] = plots[area].joined(grid[spare]);
            }
        }
        let rooms: Vec<_> = plots.iter().map(|plot| plot.shrunk(22.0)).collect();
        let doors = layout.doors.iter().map(|door| {
            let [one, other] = door.areas.map(|area| grid[cells[area]]);
            // The cells overlap in their shared edge.
            let edge = Rectangle { low: one.clamp(other.low), high: one.clamp(other.high) };
            let share = between(0.42, 0.6, random);
            [0, 1].map(|axis| edge.low[axis] + (edge.high[axis] - edge.low[axis]) * share)
        });
        let mut floor = Self { doors: doors.collect(), rooms, taken: Vec::new() };
        floor.taken = (0..cells.len()).map(|area| floor.fixtures(layout, area)).collect();
        floor
    }

    /// The room's doorsteps, its switch, and the corner in which the page writes its name.
    fn fixtures(&self, layout: &Layout, area: usize) -> Vec<Spot> {
        let [x, y] = self.rooms[area].low;
        let doorsteps = exits(layout, area).map(|(door, _)| self.doorstep(area, self.doors[door]));
        doorsteps.chain([self.switch(area), [x + 45.0, y + 18.0]]).collect()
    }

    /// Where one stands in an area to use the door at `door`.
    pub fn doorstep(&self, area: usize, door: Spot) -> Spot {
        self.rooms[area].shrunk(ELBOW_ROOM).clamp(door)
    }

    pub fn switch(&self, area: usize) -> Spot {
        let inside = self.rooms[area].shrunk(24.0);
        [inside.high[0], inside.low[1]]
    }

    /// Takes the roomiest of a few random spots.
    pub fn furnish(&mut self, area: usize, random: &mut Rng) -> Spot {
        let (inside, taken) = (self.rooms[area].shrunk(34.0), &mut self.taken[area]);
        let space = |spot: &Spot| taken.iter().map(|other| distance(*spot, *other)).fold(f32::MAX, f32::min);
        let spots = (0..24).map(|_| inside.random_spot(random));
        let best = spots.max_by(|one, other| space(one).total_cmp(&space(other))).unwrap_or(inside.low);
        taken.push(best);
        best
    }

    pub fn area_at(&self, spot: Spot) -> Option<usize> {
        self.rooms.iter().position(|room| room.contains(spot))
    }

    /// Where to head for, on the way to `target` in `area`. In a corridor, that is first the way out.
    pub fn heading(&self, from: Spot, area: usize, target: Spot) -> Spot {
        if self.rooms[area].shrunk(ELBOW_ROOM / 2.0).contains(from) {
            target
        } else {
            self.doorstep(area, from)
        }
    }
}
