//! Three crowds under the default budget: their worst frames, how long their characters wait, and how all that scales.
//!
//! `cargo bench -p bitplan-tests --bench crowds`

mod meter;
mod probe;
mod scenario;
mod tenfold;
mod usual;

use bitplan::Error;
use bitplan_tests::report::{Report, Target, figure, times};
use clap::{Parser, ValueEnum};
use meter::{OPENING, Waits};
use scenario::Scenario;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Kind {
    Colony,
    Shortage,
    Fighters,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Measure {
    Waits,
    Instructions,
    Scaling,
    Threads,
}

#[derive(Parser)]
struct Options {
    /// Which crowds to run.
    #[arg(long, value_delimiter = ',', default_value = "colony,shortage,fighters")]
    crowds: Vec<Kind>,
    /// What to measure. `instructions` needs valgrind.
    #[arg(long, value_delimiter = ',', default_value = "waits,instructions,scaling,threads")]
    measures: Vec<Measure>,
    /// How many frames each run has.
    #[arg(long, default_value_t = 1200)]
    frames: usize,
    /// Put the table into docs/performance.md.
    #[arg(long, conflicts_with_all = ["crowds", "measures"])]
    write: bool,
    /// Only play the first of the crowds, on so many threads.
    #[arg(long, hide = true)]
    probe: Option<usize>,
    #[arg(long, hide = true)]
    tenfold: bool,
    #[arg(long, hide = true)]
    bench: bool,
}

/// The figures of one crowd, each with the name of its row.
struct Column<'a> {
    kind: Kind,
    frames: usize,
    cells: Vec<(&'static str, String)>,
    report: &'a mut Report,
}

impl Column<'_> {
    fn target(&mut self, name: &str, measured: f64, target: Target) {
        self.report.target(&format!("{:?}: {name}", self.kind), measured, target);
    }

    fn arguments(&self, threads: usize, is_tenfold: bool) -> Vec<String> {
        let mut arguments = vec![
            format!("--crowds={:?}", self.kind).to_lowercase(),
            format!("--frames={}", self.frames),
            format!("--probe={threads}"),
        ];
        arguments.extend(is_tenfold.then(|| "--tenfold".into()));
        arguments
    }

    fn waits(&mut self, mut scenario: impl Scenario) -> Result<(), Error> {
        let figures = meter::watch(&mut scenario, self.frames)?;
        let percent = |frames: usize, waits: Waits| 100.0 * frames as f64 / waits.lived as f64;
        let both = |cell: &dyn Fn(Waits) -> String| {
            format!("{} ({})", cell(figures.after_opening), cell(figures.whole))
        };
        let share =
            |frames: fn(Waits) -> usize| both(&|waits| format!("{:.1}%", percent(frames(waits), waits)));
        let most = |frames: fn(Waits) -> usize| both(&|waits| frames(waits).to_string());
        self.cells.extend([
            ("Jobs done, and searches", format!("{}, {}", scenario.jobs_done(), probe::searches(&scenario))),
            ("Time with nothing to do", share(|waits| waits.idled)),
            ("Time in line for a place", share(|waits| waits.queued)),
            ("Time standing for want of a plan", share(|waits| waits.stood)),
            ("The longest such stand, in frames", most(|waits| waits.longest_stand)),
            ("Frames until an urgent goal is acted on", most(|waits| waits.alarm)),
            ("Frames until a new object can be planned with", most(|waits| waits.object)),
            ("Frames until a rush job on it is acted on", most(|waits| waits.rush)),
        ]);
        let waits = figures.after_opening;
        self.target("percent of time standing", percent(waits.stood, waits), Target::AtMost(2.0));
        self.target("the longest stand, in frames", waits.longest_stand as f64, Target::AtMost(30.0));
        self.target("frames until an urgent goal is acted on", waits.alarm as f64, Target::AtMost(2.0));
        self.target(
            "frames until a new object can be planned with",
            waits.object as f64,
            Target::AtMost(1.0),
        );
        Ok(())
    }

    fn instructions(&mut self) {
        let ticks = probe::instructions(&self.arguments(1, false), self.frames);
        let mean = |ticks: &[u64]| ticks.iter().sum::<u64>() as f64 / ticks.len() as f64 / 1e6;
        let worst = |ticks: &[u64]| ticks.iter().copied().max().unwrap_or(0) as f64 / 1e6;
        let both = |millions: &dyn Fn(&[u64]) -> f64| {
            format!("{} ({})", figure(millions(&ticks[OPENING..])), figure(millions(&ticks)))
        };
        self.cells.push(("Millions of instructions in the mean tick", both(&mean)));
        self.cells.push(("In the worst tick", both(&worst)));
        self.target(
            "the worst tick, in millions of instructions",
            worst(&ticks[OPENING..]),
            Target::AtMost(4.0),
        );
    }

    fn scaling(&mut self) {
        let [usual, tenfold] = [false, true].map(|is_tenfold| probe::usage(&self.arguments(1, is_tenfold)));
        let milliseconds = |seconds: f64| figure(1e3 * seconds / self.frames as f64);
        let time = format!("{}, {}", milliseconds(usual.processor), milliseconds(tenfold.processor));
        let memory = format!("{}, {}", figure(usual.bytes / 1e6), figure(tenfold.bytes / 1e6));
        self.cells.push(("Milliseconds in a frame of 200, and of 2,000", time));
        self.cells.push(("Megabytes of 200, and of 2,000", memory));
        self.cells
            .push(("Jobs done by 2,000, over those by 200", times(tenfold.outcome[0] / usual.outcome[0])));
        self.target("2,000 over 200, in time", tenfold.processor / usual.processor, Target::AtMost(12.0));
        self.target("2,000 over 200, in memory", tenfold.bytes / usual.bytes, Target::AtMost(12.0));
    }

    fn threads(&mut self) {
        let [one, two] = [1, 2].map(|threads| probe::usage(&self.arguments(threads, true)));
        assert_eq!(one.outcome, two.outcome, "threads have changed the play");
        let speedup = one.elapsed / two.elapsed;
        self.cells.push(("The speed of 2,000 on two threads, over one", times(speedup)));
        self.target("two threads over one", speedup, Target::AtLeast(1.5));
    }
}

fn play(options: &Options, threads: usize) -> Result<(), Error> {
    let frames = options.frames;
    match (options.crowds[0], options.tenfold) {
        (Kind::Colony, false) => probe::play(usual::colony::Colony::thriving()?, frames, threads),
        (Kind::Colony, true) => probe::play(tenfold::colony::Colony::thriving()?, frames, threads),
        (Kind::Shortage, false) => probe::play(usual::colony::Colony::in_shortage()?, frames, threads),
        (Kind::Shortage, true) => probe::play(tenfold::colony::Colony::in_shortage()?, frames, threads),
        (Kind::Fighters, false) => probe::play(usual::fighters::Fighters::new()?, frames, threads),
        (Kind::Fighters, true) => probe::play(tenfold::fighters::Fighters::new()?, frames, threads),
    }
}

fn main() -> Result<(), Error> {
    let options = Options::parse();
    if let Some(threads) = options.probe {
        return play(&options, threads);
    }
    assert!(options.frames > OPENING, "give `--frames` more than the {OPENING} of the opening");
    let mut report = Report::new(options.write);
    let mut header = String::from("Crowd");
    let mut rows = Vec::new();
    for &kind in &options.crowds {
        let mut column = Column { kind, frames: options.frames, cells: Vec::new(), report: &mut report };
        for measure in &options.measures {
            match (measure, kind) {
                (Measure::Waits, Kind::Colony) => column.waits(usual::colony::Colony::thriving()?)?,
                (Measure::Waits, Kind::Shortage) => column.waits(usual::colony::Colony::in_shortage()?)?,
                (Measure::Waits, Kind::Fighters) => column.waits(usual::fighters::Fighters::new()?)?,
                (Measure::Instructions, _) => column.instructions(),
                (Measure::Scaling, _) => column.scaling(),
                (Measure::Threads, _) => column.threads(),
            }
        }
        header += &format!(" | {kind:?}");
        if rows.is_empty() {
            rows.extend(column.cells.iter().map(|(name, _)| name.to_string()));
        }
        for (row, (_, cell)) in rows.iter_mut().zip(column.cells) {
            *row += &format!(" | {cell}");
        }
    }
    report.table("crowds", &header, rows);
    report.finish();
    Ok(())
}
