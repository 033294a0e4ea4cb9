//! The experiment of Papakonstantinou and Vassos (2011): three sizes of map, ten numbers of points, four goals,
//! and ten levels for each.

use super::{plot, progress};
use crate::case::{CONNECTIVITY, Compiled, SIMPLEFPS, generate};
use crate::measure::{Run, median, search_for, settings};
use crate::report::{Report, TIMING, kibibytes, size, timing};
use bitplan::Search;
use std::time::Duration;

pub const AREAS: [u32; 3] = [5, 7, 10];
pub const POINTS: [u32; 10] = [10, 20, 30, 40, 50, 60, 70, 80, 90, 100];
pub const GOALS: [&str; 4] = ["g1: wound", "g2: take cover", "g3: heal", "g4: all three"];
const LEVELS: u32 = 10;
const PATIENCE: Duration = Duration::from_millis(30);

/// The ten levels with one number of areas and of points, and one goal.
pub struct Cell {
    pub areas: u32,
    pub points: u32,
    pub goal: usize,
    runs: Vec<Run>,
    /// For each level, its tables and the search's scratch.
    bytes: Vec<usize>,
}

pub fn run(report: &mut Report) {
    let bar = progress("experiment", AREAS.len() * POINTS.len() * GOALS.len() * LEVELS as usize);
    let mut cells = Vec::new();
    for (areas, points) in AREAS.into_iter().flat_map(|areas| POINTS.map(|points| (areas, points))) {
        let texts = (0..LEVELS).map(|number| generate(areas, CONNECTIVITY, points, number));
        let levels: Vec<_> = texts.map(|text| Compiled::from_problem(SIMPLEFPS.clone(), &text)).collect();
        for goal in 0..GOALS.len() {
            let cases: Vec<_> = levels.iter().map(|level| level.case(goal as u32)).collect();
            let runs = search_for(PATIENCE, &cases, settings(Search::Fast));
            assert!(runs.iter().all(|run| run.cost.is_some()), "every generated level has a plan");
            let bytes =
                levels.iter().zip(&runs).map(|(level, run)| level.tables().bytes().len() + run.scratch_bytes);
            cells.push(Cell { areas, points, goal, bytes: bytes.collect(), runs });
            bar.inc(LEVELS.into());
        }
    }
    drop(bar);
    let rows = AREAS.map(|areas| {
        let cells = cells.iter().filter(|cell| cell.areas == areas);
        let runs: Vec<_> = cells.clone().flat_map(|cell| cell.runs.clone()).collect();
        let most = cells.flat_map(|cell| cell.bytes.iter().copied()).max().unwrap_or(0);
        format!("{areas} areas | {} | {} | {}", runs.len(), timing(&runs), size(most))
    });
    report.table("experiment", &format!("Levels | Valid plans | {TIMING} | Most memory"), rows);
    let time = |cell: &Cell| median(cell.runs.iter().map(Run::time));
    let memory = |cell: &Cell| median(cell.bytes.iter().map(|bytes| kibibytes(*bytes)));
    plot::draw("time.svg", "Time for one plan (µs)", &cells, time).expect("the plot can be written");
    plot::draw("memory.svg", "Tables and scratch (KiB)", &cells, memory).expect("the plot can be written");
}
