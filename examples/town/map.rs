//! The streets, and a pathfinder that prices walks along them.

use super::rules::town::{Hooks, Place};
use bitplan::Cost;
use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};

/// The letters from `a` on are the doors of the places, in the order in which they are declared.
const STREETS: [&[u8]; 13] = [
    b"########################################",
    b"#e.......#....m....#........#....c.....#",
    b"#.######.#.#######.#.######.#.########.#",
    b"#.######...#######...######...########.#",
    b"#.######.#.###i###.#.##k###.#.########.#",
    b"#........#.........#..........#......d.#",
    b"#.############.#####.########.#.######.#",
    b"#a....l............b.......j...........#",
    b"#.####.#####.######.######.#####.#####.#",
    b"#.####.#####.######.######.#####.#####.#",
    b"#.h..#...n...#....o.....#..g...#.#...#f#",
    b"#....#.......#..........#......#...#.p##",
    b"########################################",
];
const STEPS_PER_MINUTE: Cost = 2;

fn door(place: Place) -> (usize, usize) {
    let letter = b'a' + place as u8;
    let find = |(y, row): (usize, &&[u8])| Some((row.iter().position(|tile| *tile == letter)?, y));
    STREETS.iter().enumerate().find_map(find).expect("each place has a door")
}

/// A breadth-first search.
fn steps(from: Place, to: Place) -> Option<Cost> {
    let goal = door(to);
    let mut open = VecDeque::from([(door(from), 0)]);
    let mut is_seen = [[false; STREETS[0].len()]; STREETS.len()];
    while let Some(((x, y), steps)) = open.pop_front() {
        if (x, y) == goal {
            return Some(steps);
        }
        for (x, y) in [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)] {
            if STREETS[y][x] != b'#' && !is_seen[y][x] {
                is_seen[y][x] = true;
                open.push_back(((x, y), steps + 1));
            }
        }
    }
    None
}

/// The walks that the pathfinder has priced. Streets never change, so each is searched once.
#[derive(Default)]
pub struct Walks(RefCell<HashMap<(Place, Place), Cost>>);

impl Hooks for &Walks {
    fn walk(&mut self, from: Place, to: Place) -> Cost {
        let search = || steps(from, to).expect("all streets are joined").div_ceil(STEPS_PER_MINUTE);
        *self.0.borrow_mut().entry((from, to)).or_insert_with(search)
    }
}
