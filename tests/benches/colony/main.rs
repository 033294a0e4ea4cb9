//! The example's colony over thousands of frames: the worst frame by callgrind, waits, saves, and how all that scales.
//!
//! `cargo bench -p bitplan-tests --bench colony`

#[path = "../../../examples/colony/game.rs"]
mod game;
#[path = "../../../examples/colony/land.rs"]
mod land;
#[path = "../../../examples/colony/rules.rs"]
mod rules;
mod run;

use bitplan_tests::report::{Report, Target};
use clap::Parser;
use run::{Run, WARM_UP};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{self, Command};
use std::thread;
use std::time::{Duration, Instant};

/// How many times the colonists and jobs the large colony has.
const LARGE: usize = 10;
/// glibc copies and fills a block of some kilobytes by one string instruction, which callgrind counts once for each byte.
/// This has it use its vector loop for all sizes, as it does for the small colony's states anyway.
const NO_STRING_INSTRUCTIONS: &str =
    "glibc.cpu.x86_rep_movsb_threshold=0x7fffffff:glibc.cpu.x86_rep_stosb_threshold=0x7fffffff";

#[derive(Parser)]
struct Options {
    /// How many frames the colony runs.
    #[arg(long, default_value_t = 5000)]
    frames: usize,
    /// How many frames the large colony runs. Zero leaves it out.
    #[arg(long, default_value_t = 300)]
    large_frames: usize,
    /// Put the table into docs/performance.md.
    #[arg(long)]
    write: bool,
    /// Only run a colony of this scale, as callgrind does.
    #[arg(long, hide = true)]
    probe: Option<usize>,
    #[arg(long, hide = true)]
    bench: bool,
}

struct Outcome {
    run: Run,
    /// The instructions of each frame after the first few.
    frames: Vec<u64>,
    /// Their mean without string instructions, in as many frames as the large colony has.
    work: f64,
    /// The median time of a frame.
    time: Duration,
    bytes: u64,
}

/// With the median time of a frame.
fn play(scale: usize, frames: usize) -> (Run, Duration) {
    let mut run = Run::new(scale);
    let time_step = |_| {
        let start = Instant::now();
        run.step();
        start.elapsed()
    };
    let mut times = (0..frames).map(time_step).collect::<Vec<_>>().split_off(WARM_UP);
    times.sort();
    (run, times[times.len() / 2])
}

/// Plays each scale for its frames, alone. Then callgrind counts them all at once.
fn measure(colonies: &[(usize, usize)]) -> Vec<Outcome> {
    // The peak is that of the whole process, so the smaller colony goes first.
    let played = colonies.iter().map(|&(scale, frames)| {
        let before = resident_bytes("VmRSS:");
        (play(scale, frames), resident_bytes("VmHWM:") - before)
    });
    let (played, compared) = (played.collect::<Vec<_>>(), colonies[colonies.len() - 1].1);
    thread::scope(|scope| {
        let start = |&(scale, frames): &(usize, usize)| {
            [(frames, ""), (compared, NO_STRING_INSTRUCTIONS)]
                .map(|(frames, tunables)| scope.spawn(move || count(scale, frames, tunables)))
        };
        let counts: Vec<_> = colonies.iter().map(start).collect();
        let outcomes = played.into_iter().zip(counts).map(|(((run, time), bytes), counts)| {
            let [frames, looped] = counts.map(|count| count.join().expect("callgrind has run"));
            Outcome { run, frames, work: mean(&looped), time, bytes }
        });
        outcomes.collect()
    })
}

fn resident_bytes(key: &str) -> u64 {
    let status = fs::read_to_string("/proc/self/status").expect("Linux says how much memory a process has");
    let kilobytes = status
        .lines()
        .find_map(|line| line.strip_prefix(key)?.trim().strip_suffix(" kB")?.parse::<u64>().ok());
    1024 * kilobytes.expect("a size in kB")
}

/// The instructions of each frame.
fn count(scale: usize, frames: usize, tunables: &str) -> Vec<u64> {
    let dumps = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!(
        "colony-{}-{scale}-{}",
        process::id(),
        tunables.len()
    ));
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--tool=callgrind", "--quiet", "--combine-dumps=yes", "--dump-line=no"]);
    valgrind.args(["--toggle-collect=colony::run::frame", "--dump-after=colony::run::frame"]);
    valgrind.arg(format!("--callgrind-out-file={}", dumps.display()));
    valgrind.arg(std::env::current_exe().expect("this program's path"));
    valgrind.env("GLIBC_TUNABLES", tunables);
    valgrind.args(["--probe", &scale.to_string(), "--frames", &frames.to_string()]);
    let output =
        valgrind.output().unwrap_or_else(|error| panic!("cannot run `valgrind`; install it: {error}"));
    assert!(output.status.success(), "the probe failed");
    let lines = BufReader::new(File::open(&dumps).expect("callgrind's output")).lines().map_while(Result::ok);
    let totals: Vec<u64> =
        lines.filter_map(|line| line.strip_prefix("totals: ")?.parse().ok()).take(frames).collect();
    fs::remove_file(dumps).expect("the file is ours");
    assert_eq!(totals.len(), frames, "callgrind saw other frames than were played");
    totals[WARM_UP..].to_vec()
}

fn mean(frames: &[u64]) -> f64 {
    frames.iter().sum::<u64>() as f64 / frames.len() as f64
}

impl Outcome {
    fn worst(&self) -> f64 {
        self.frames.iter().copied().max().unwrap_or(0) as f64
    }
}

impl Run {
    fn waiting_percent(&self) -> f64 {
        100.0 * self.figures.waited as f64 / self.figures.lived as f64
    }

    fn rows(&self) -> Vec<(&'static str, String)> {
        let Self { game, figures, .. } = self;
        let searches: u32 = game.colonists.iter().map(|colonist| colonist.agent.searches()).sum();
        let jobs = game.stacks_stored + game.buildings.values().sum::<u32>();
        vec![
            ("Colonists, and frames", format!("{}, {}", game.colonists.len(), game.frame)),
            ("Jobs done, and searches", format!("{jobs}, {searches}")),
            ("Objects replaced, and groundings", format!("{}, {}", game.replaced, figures.groundings)),
            (
                "Time with nothing to do",
                format!("{:.1}%", 100.0 * figures.idle as f64 / figures.lived as f64),
            ),
            ("Time spent standing for want of a plan", format!("{:.1}%", self.waiting_percent())),
            ("The longest such wait, in frames", figures.longest_wait.to_string()),
            ("Frames until an urgent goal starts, at most", figures.slowest_alarm.to_string()),
            ("A save of everything", format!("{:.0} KB", self.save().len() as f64 / 1e3)),
        ]
    }
}

fn main() {
    let options = Options::parse();
    if let Some(scale) = options.probe {
        let (run, _) = play(scale, options.frames);
        return run.rows().iter().for_each(|(name, figure)| println!("{name}: {figure}"));
    }
    let colonies = [(1, options.frames), (LARGE, options.large_frames)];
    let outcomes = measure(&colonies[..1 + usize::from(options.large_frames > 0)]);
    let (small, large) = (&outcomes[0], outcomes.get(1));
    let columns = outcomes.iter().map(|outcome| {
        let mut rows = outcome.run.rows();
        rows.push((
            "Instructions in a frame, on average",
            format!("{:.2} million", mean(&outcome.frames) / 1e6),
        ));
        rows.push(("The same, with copies counted as loops", format!("{:.2} million", outcome.work / 1e6)));
        rows.push(("In the worst frame", format!("{:.2} million", outcome.worst() / 1e6)));
        rows.push(("The median time of a frame", format!("{:.2} ms", outcome.time.as_secs_f64() * 1e3)));
        rows.push(("The most memory", format!("{:.1} MB", outcome.bytes as f64 / 1e6)));
        rows
    });
    let columns: Vec<_> = columns.collect();
    let row = |index: usize| {
        columns
            .iter()
            .fold(columns[0][index].0.to_string(), |row, column| format!("{row} | {}", column[index].1))
    };
    let mut report = Report::new(options.write);
    let header = if large.is_some() {
        "Colony | As in the example | Ten times as large"
    } else {
        "Colony | As in the example"
    };
    report.table("colony", header, (0..columns[0].len()).map(row));
    report.target(
        "Colony: the worst frame, in millions of instructions",
        small.worst() / 1e6,
        Target::AtMost(4.0),
    );
    report.target("Colony: percent of time spent waiting", small.run.waiting_percent(), Target::AtMost(2.0));
    report.target(
        "Colony: the longest wait, in frames",
        small.run.figures.longest_wait as f64,
        Target::AtMost(30.0),
    );
    report.target(
        "Colony: frames until an urgent goal starts",
        small.run.figures.slowest_alarm as f64,
        Target::AtMost(2.0),
    );
    report.target(
        "Colony: a save of everything, in KB",
        small.run.save().len() as f64 / 1e3,
        Target::AtMost(300.0),
    );
    if let Some(large) = large {
        report.target("Ten times the colony: times the work", large.work / small.work, Target::AtMost(15.0));
        report.target(
            "Ten times the colony: times the memory",
            large.bytes as f64 / small.bytes as f64,
            Target::AtMost(15.0),
        );
    }
    report.finish();
}
