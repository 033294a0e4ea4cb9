//! How the work of `fast` grows with the map, and with the plan.

use super::{Bench, progress};
use crate::case::{CONNECTIVITY, Case, SIMPLEFPS, Terrain, generate};
use crate::measure::{microseconds, settings};
use bitplan::__private::{Progress, Searcher};
use bitplan::Search;
use bitplan_tests::games::{GAMES, Size};
use bitplan_tests::problem::Problem;
use bitplan_tests::report::{NONE, Target, times};
use bitplan_tests::statistics::{maximum, median};
use indicatif::ProgressIterator;
use std::time::{Duration, Instant};

const SEEDS: u32 = 5;
const BASE: Size = Size { places: 10, jobs: 2 };
const MORE_PLACES: Size = Size { places: 100, ..BASE };
/// A plan has steps that do not grow with the jobs, so ten times its length takes more than ten times as many.
const MORE_JOBS: Size = Size { jobs: 30, ..BASE };
const LIMIT: Duration = Duration::from_millis(500);
const MOST_GROWTH: f64 = 20.0;

/// A search that met the limit has infinite work and time, and no steps.
#[derive(Clone, Copy)]
struct Effort {
    steps: f64,
    work: f64,
    time: f64,
}

impl Effort {
    fn of(problem: &Problem) -> Self {
        let (case, searcher, fast) =
            (Case::own_goal(problem), &mut Searcher::default(), settings(Search::Fast));
        case.start(searcher, fast);
        let (began, mut progress) = (Instant::now(), Progress::Paused);
        while progress == Progress::Paused && began.elapsed() < LIMIT {
            progress = searcher.run(problem.tables(), &mut Terrain, 64);
        }
        assert_ne!(progress, Progress::Impossible, "{} has a plan", problem.level.name);
        if progress != Progress::Found {
            return Self { steps: f64::NAN, work: f64::INFINITY, time: f64::INFINITY };
        }
        case.validate_operators(searcher.best().operators);
        let time = median([(); 3].map(|()| microseconds(|| case.search(searcher, fast))));
        Self { steps: searcher.best().operators.len() as f64, work: searcher.work() as f64, time }
    }

    fn median(seeds: u32, problem: impl Fn(u32) -> Problem) -> Self {
        let all: Vec<_> = (0..seeds).map(|seed| Self::of(&problem(seed))).collect();
        Self {
            steps: median(all.iter().map(|effort| effort.steps).filter(|steps| !steps.is_nan())),
            work: median(all.iter().map(|effort| effort.work)),
            time: median(all.iter().map(|effort| effort.time)),
        }
    }

    fn over(self, base: Self) -> Self {
        Self { steps: self.steps / base.steps, work: self.work / base.work, time: self.time / base.time }
    }

    /// The growth at ten times the steps, taking it to be a power of their number.
    fn at_ten_times_the_steps(self) -> Self {
        let power = if self.work.is_finite() { 1.0 / self.steps.log10() } else { 1.0 };
        Self { steps: 10.0, work: self.work.powf(power), time: self.time.powf(power) }
    }

    fn cells(self) -> String {
        if self.work.is_finite() {
            format!("{} | {}", times(self.work), times(self.time))
        } else {
            format!("stopped | {NONE}")
        }
    }
}

pub fn run(bench: &mut Bench) {
    let seeds = if bench.quick { 1 } else { SEEDS };
    let (mut rows, mut places, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
    for game in GAMES.iter().progress_with(progress("scaling", GAMES.len())) {
        let effort = |size| Effort::median(seeds, |seed| game.compile(&game.problem(size, seed.into())));
        let base = effort(BASE);
        let (wide, long) = (effort(MORE_PLACES).over(base), effort(MORE_JOBS).over(base));
        let tenfold = long.at_ten_times_the_steps();
        let cells = [wide.cells(), times(long.steps), tenfold.cells()].join(" | ");
        rows.push(format!("`{}` | {:.0} | {:.0} | {cells}", game.name, base.steps, base.work));
        places.push(wide.work);
        lengths.push(tenfold.work);
    }
    let [base, large] = [1, 10].map(|scale| {
        let text = |number| generate(10 * scale, CONNECTIVITY / f64::from(scale), 100 * scale, number);
        Effort::median(seeds, |number| Problem::for_domain(SIMPLEFPS.clone(), &text(number)))
    });
    let wide = large.over(base);
    rows.push(format!(
        "SimpleFPS | {:.0} | {:.0} | {} | {NONE} | {NONE} | {NONE}",
        base.steps,
        base.work,
        wide.cells()
    ));
    places.push(wide.work);
    let header = "Domain | Steps | Work | Ten times the places: work | Time | Steps with 30 jobs | Ten times the steps: work | Time";
    bench.report.table("scaling", header, rows);
    for (what, growth) in [("places", places), ("plan's length", lengths)] {
        let name = format!("Growth of work at ten times the {what}, in the worst domain");
        bench.report.target(&name, maximum(growth), Target::AtMost(MOST_GROWTH));
    }
}
