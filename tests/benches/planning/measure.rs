//! Timing. All times are in microseconds.

use crate::case::Case;
use bitplan::__private::{Progress, Quality, Searcher, Settings};
use bitplan::Search;
use bitplan_tests::report::{figure, time};
use bitplan_tests::statistics::{mean, median, quantile};
use std::hint::black_box;
use std::time::{Duration, Instant};

/// Rounds go on until they have taken this long, or until there are `MOST_ROUNDS`.
const PATIENCE: Duration = Duration::from_millis(400);
const MOST_ROUNDS: usize = 1001;
/// Writing this much pushes the tables out of a core's own caches.
const EVICTED_BYTES: usize = 8 << 20;
/// The columns that [`timing`] fills.
pub const TIMING: &str = "Cost | Cold | Median | 99th percentile | Worst";

pub fn settings(search: Search) -> Settings {
    Settings { search, ..Settings::default() }
}

pub fn microseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let result = black_box(work());
    let time = start.elapsed();
    drop(result);
    time.as_secs_f64() * 1e6
}

/// For each of `count` jobs, its time in each round. The jobs take turns, so a busy machine slows them alike.
pub fn rounds(count: usize, patience: Duration, mut job: impl FnMut(usize)) -> Vec<Vec<f64>> {
    let (mut times, start) = (vec![Vec::new(); count], Instant::now());
    for round in 0..MOST_ROUNDS {
        // Three rounds make a median, unless one is very slow.
        if start.elapsed() > if round < 3 { 2 * PATIENCE } else { patience } {
            break;
        }
        times.iter_mut().enumerate().for_each(|(index, times)| times.push(microseconds(|| job(index))));
    }
    times
}

/// One job's times, when it is repeated.
pub fn repeated<T>(mut job: impl FnMut() -> T) -> Vec<f64> {
    rounds(1, PATIENCE, |_| drop(black_box(job()))).remove(0)
}

/// The median time of a job when other work has filled the caches.
pub fn cold<T>(runs: usize, mut job: impl FnMut() -> T) -> f64 {
    let mut other = vec![0u8; EVICTED_BYTES];
    median((0..runs).map(|_| {
        black_box(&mut other).iter_mut().step_by(64).for_each(|byte| *byte = byte.wrapping_add(1));
        microseconds(&mut job)
    }))
}

/// How one planner did on one case.
#[derive(Clone, Default)]
pub struct Run {
    /// `None` without a plan.
    pub cost: Option<u64>,
    pub gave_up: bool,
    pub cold: Option<f64>,
    pub warm: Vec<f64>,
    pub scratch_bytes: usize,
    pub work: u64,
}

impl Run {
    pub fn time(&self) -> f64 {
        median(self.warm.iter().copied())
    }

    /// The same result, timed in another way.
    pub fn with_time(&self, time: Option<f64>) -> Self {
        Self { warm: Vec::from_iter(time), ..self.clone() }
    }
}

/// The time of each of `runs` over that of its fellow in `base`, where both have a plan.
pub fn ratios(runs: &[Run], base: &[Run]) -> impl Iterator<Item = f64> {
    let both = runs.iter().zip(base).filter(|(run, base)| run.cost.and(base.cost).is_some());
    both.map(|(run, base)| run.time() / base.time())
}

pub fn mean_cost(runs: &[Run]) -> String {
    match runs {
        [Run { cost: Some(only), .. }] => only.to_string(),
        _ => figure(mean(runs.iter().filter_map(|run| Some(run.cost? as f64)))),
    }
}

/// The mean cost and the times. They spread over the cases, or over the repetitions of a single case.
pub fn timing(runs: &[Run]) -> String {
    let times = match runs {
        [only] => only.warm.clone(),
        _ => runs.iter().filter(|run| !run.warm.is_empty()).map(Run::time).collect(),
    };
    let cold = time(median(runs.iter().filter_map(|run| run.cold)));
    let spread = [0.5, 0.99, 1.0].map(|share| time(quantile(times.iter().copied(), share)));
    format!("{} | {cold} | {}", mean_cost(runs), spread.join(" | "))
}

/// Searches each case on a new planner and validates its plan; then all in turn on one warm planner.
pub fn search(cases: &[Case], settings: Settings) -> Vec<Run> {
    search_for(PATIENCE, cases, settings)
}

pub fn search_for(patience: Duration, cases: &[Case], settings: Settings) -> Vec<Run> {
    let mut runs: Vec<_> = cases.iter().map(|case| first_search(case, settings)).collect();
    let mut searcher = Searcher::default();
    let times =
        rounds(cases.len(), patience, |index| _ = black_box(cases[index].search(&mut searcher, settings)));
    runs.iter_mut().zip(times).for_each(|(run, times)| run.warm = times);
    runs
}

/// A run with a cold time and no warm ones.
pub fn first_search(case: &Case, settings: Settings) -> Run {
    let (mut searcher, mut progress) = (Searcher::default(), Progress::Paused);
    let time = cold(1, || progress = case.search(&mut searcher, settings));
    let has_plan = progress == Progress::Found
        || progress == Progress::Paused && searcher.best().quality != Quality::Partial;
    let cost = has_plan.then(|| case.validate_operators(searcher.best().operators));
    assert!(cost.is_none_or(|cost| cost == searcher.best().cost), "a plan's cost is misreported");
    // Only a short search is upset enough by one interruption to need more runs.
    let again = (time < 20_000.0).then(|| cold(3, || case.search(&mut Searcher::default(), settings)));
    Run {
        cost,
        gave_up: progress == Progress::OutOfMemory,
        cold: again.or(Some(time)),
        warm: Vec::new(),
        scratch_bytes: searcher.scratch_bytes(),
        work: searcher.work(),
    }
}
