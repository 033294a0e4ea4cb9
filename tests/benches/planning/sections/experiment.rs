//! The experiment of Papakonstantinou and Vassos (2011): three sizes of map, ten numbers of points, four goals,
//! and ten levels for each. Their three kinds of planner run on a part of that grid.

use super::plot::{Line, Plot};
use super::{Bench, progress};
use crate::case::{CONNECTIVITY, Case, G4, SIMPLEFPS, generate};
use crate::measure::{Run, TIMING, mean_cost, ratios, search_for, settings, timing};
use crate::peers::{self, ferroplan};
use bitplan::Search;
use bitplan_tests::fast_downward::GREEDY;
use bitplan_tests::problem::Problem;
use bitplan_tests::report::{DOCS, Report, kibibytes, size, time, times};
use bitplan_tests::statistics::{geometric_mean, maximum, median};
use indicatif::ProgressIterator;
use std::path::Path;
use std::time::Duration;

pub const AREAS: [u32; 3] = [5, 7, 10];
const POINTS: [u32; 10] = [10, 20, 30, 40, 50, 60, 70, 80, 90, 100];
const GOALS: [&str; 4] = ["g1: wound", "g2: take cover", "g3: heal", "g4: all three"];
const LEVELS: u32 = 10;
const PATIENCE: Duration = Duration::from_millis(30);

const PEERS: [&str; 3] = ["SAT (ferroplan)", "Hill-climbing (ferroplan)", "Fast Downward"];
const PEER_POINTS: [u32; 4] = [10, 40, 70, 100];
const PEER_LEVELS: usize = 3;
/// The authors' limit.
const LIMIT: Duration = Duration::from_millis(1500);

/// The levels with one number of areas and of points.
struct Cell {
    areas: u32,
    points: u32,
    /// For each goal, a run on each level. Its bytes include the level's tables.
    ours: [Vec<Run>; 4],
    /// For each peer, a run with the goal g4 on the first levels, or on none.
    peers: [Vec<Run>; 3],
}

impl Cell {
    fn measure(bench: &Bench, areas: u32, points: u32) -> Self {
        let texts = (0..bench.count(LEVELS)).map(|number| generate(areas, CONNECTIVITY, points, number));
        let levels: Vec<_> = texts.map(|text| Problem::for_domain(SIMPLEFPS.clone(), &text)).collect();
        let ours = [0, 1, 2, G4].map(|goal| {
            let cases: Vec<_> = levels.iter().map(|level| Case::new(level, goal)).collect();
            let mut runs = search_for(PATIENCE, &cases, settings(Search::Fast));
            assert!(runs.iter().all(|run| run.cost.is_some()), "every generated level has a plan");
            runs.iter_mut()
                .zip(&levels)
                .for_each(|(run, level)| run.scratch_bytes += level.tables().bytes().len());
            runs
        });
        let mut peers = [const { Vec::new() }; 3];
        let raced = if bench.quick { 1 } else { PEER_LEVELS };
        for level in levels.iter().take(raced).filter(|_| !bench.alone && PEER_POINTS.contains(&points)) {
            let case = Case::new(level, G4);
            let files = case.export();
            peers[0].push(ferroplan::sat(&case, &files, LIMIT));
            peers[1].push(ferroplan::hill_climbing(&case, &files, LIMIT));
            let task = bench.translate(&files).map(|task| task.with_limit(LIMIT));
            peers[2].extend(task.map(|task| peers::downward(Some(&task), GREEDY, 3)));
        }
        Self { areas, points, ours, peers }
    }
}

pub fn run(bench: &mut Bench) {
    let points = if bench.quick { &[10, 100][..] } else { &POINTS };
    let grid: Vec<_> =
        AREAS.iter().flat_map(|areas| points.iter().map(move |points| (*areas, *points))).collect();
    let each = grid.iter().progress_with(progress("experiment", grid.len()));
    let cells: Vec<_> = each.map(|(areas, points)| Cell::measure(bench, *areas, *points)).collect();
    let rows = AREAS.map(|areas| {
        let runs: Vec<_> =
            cells.iter().filter(|cell| cell.areas == areas).flat_map(|cell| cell.ours.concat()).collect();
        let most = runs.iter().map(|run| run.scratch_bytes).max().unwrap_or(0);
        format!("{areas} areas | {} | {} | {}", runs.len(), timing(&runs), size(most))
    });
    bench.report.table("experiment", &format!("Levels | Valid plans | {TIMING} | Most memory"), rows);
    if !bench.alone {
        beside_the_peers(&bench.report, &cells);
    }
    draw(Path::new(if bench.report.writes() { DOCS } else { env!("CARGO_TARGET_TMPDIR") }), &cells);
}

fn beside_the_peers(report: &Report, cells: &[Cell]) {
    let ours: Vec<_> =
        cells.iter().flat_map(|cell| cell.ours[G4 as usize][..cell.peers[0].len()].to_vec()).collect();
    let peers = PEERS.into_iter().enumerate().map(|(peer, name)| {
        (name, cells.iter().flat_map(|cell| cell.peers[peer].clone()).collect::<Vec<_>>())
    });
    let rows = [("`fast`", ours.clone())].into_iter().chain(peers).map(|(name, runs)| {
        let solved = runs.iter().filter(|run| run.cost.is_some()).map(Run::time);
        let spread = [median(solved.clone()), maximum(solved.clone())].map(time).join(" | ");
        let ratio = times(geometric_mean(ratios(&runs, &ours)));
        format!("{name} | {} of {} | {} | {spread} | {ratio}", solved.count(), runs.len(), mean_cost(&runs))
    });
    report.table("experiment peers", "Planner | Solved | Cost | Median | Worst | Time over `fast`", rows);
}

fn draw(folder: &Path, cells: &[Cell]) {
    let line = |name: String, style, runs: &dyn Fn(&Cell) -> &[Run], value: fn(&Run) -> f64| {
        // A level without a plan counts as beyond every other.
        let value = |run: &Run| if run.cost.is_some() { value(run) } else { f64::INFINITY };
        let points = cells.iter().filter(|cell| !runs(cell).is_empty());
        let points = points.map(|cell| (cell.areas, cell.points, median(runs(cell).iter().map(value))));
        Line { name, style, points: points.collect() }
    };
    let lines = |peers: &[usize], value| {
        let ours = (0..GOALS.len())
            .map(|goal| line(format!("bitplan, {}", GOALS[goal]), goal, &|cell| &cell.ours[goal], value));
        let peers = peers.iter().map(|peer| {
            line(format!("{}, g4", PEERS[*peer]), GOALS.len() + peer, &|cell| &cell.peers[*peer], value)
        });
        ours.chain(peers).filter(|line| !line.points.is_empty()).collect()
    };
    let time = Plot {
        label: "Time for one plan",
        tick: |microseconds| match microseconds {
            ..1e3 => format!("{microseconds} µs"),
            ..1e6 => format!("{} ms", microseconds / 1e3),
            _ => format!("{} s", microseconds / 1e6),
        },
        limit: Some(LIMIT.as_secs_f64() * 1e6),
        lines: lines(&[0, 1, 2], Run::time),
    };
    // Only Fast Downward reports its memory.
    let memory = Plot {
        label: "Memory (KiB)",
        tick: |kibibytes| format!("{kibibytes}"),
        limit: None,
        lines: lines(&[2], |run| kibibytes(run.scratch_bytes)),
    };
    for (plot, file) in [(time, "time.svg"), (memory, "memory.svg")] {
        plot.draw(&folder.join(file)).expect("the plot can be written");
    }
    eprintln!("The plots are in {}.", folder.display());
}
