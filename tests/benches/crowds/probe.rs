//! Plays a scenario in a process of its own, for its time, its memory or its instructions.

use crate::scenario::Scenario;
use bitplan::Error;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{self, Command};
use std::time::Instant;

/// What the frames have cost, with sensing and acting.
pub struct Usage {
    /// Seconds by the clock, and on the processor in the main thread.
    pub elapsed: f64,
    pub processor: f64,
    /// The peak of the process, with the building of the level.
    pub bytes: f64,
    /// The jobs done and the searches, which show whether two runs were the same play.
    pub outcome: [f64; 2],
}

/// What the process does. It prints the fields of a [`Usage`].
pub fn play(mut scenario: impl Scenario, frames: usize, threads: usize) -> Result<(), Error> {
    let start = Instant::now();
    let processor = processor_seconds();
    for _ in 0..frames {
        scenario.sense()?;
        let orders = scenario.think(threads);
        scenario.act(&orders)?;
    }
    let elapsed = start.elapsed().as_secs_f64();
    let processor = processor_seconds() - processor;
    println!("{elapsed} {processor} {} {} {}", peak_bytes(), scenario.jobs_done(), searches(&scenario));
    Ok(())
}

pub fn searches(scenario: &impl Scenario) -> u32 {
    scenario.crowd().ids().map(|id| scenario.crowd().agent(id).searches()).sum()
}

fn processor_seconds() -> f64 {
    let stat =
        fs::read_to_string("/proc/thread-self/schedstat").expect("Linux says how long a thread has run");
    let nanoseconds = stat.split(' ').next().and_then(|field| field.parse::<f64>().ok());
    nanoseconds.expect("a time in nanoseconds") / 1e9
}

fn peak_bytes() -> u64 {
    let status = fs::read_to_string("/proc/self/status").expect("Linux says how much memory a process has");
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
    1024 * kilobytes.and_then(|size| size.parse::<u64>().ok()).expect("a size in kB")
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "the probe failed: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

pub fn usage(arguments: &[String]) -> Usage {
    let output =
        output_of(Command::new(std::env::current_exe().expect("this program's path")).args(arguments));
    let fields: Vec<f64> = output.split_whitespace().map(|field| field.parse().expect("a number")).collect();
    Usage { elapsed: fields[0], processor: fields[1], bytes: fields[2], outcome: [fields[3], fields[4]] }
}

/// The instructions of each tick, by callgrind.
pub fn instructions(arguments: &[String], frames: usize) -> Vec<u64> {
    let dumps = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("crowds-{}", process::id()));
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--tool=callgrind", "--quiet", "--combine-dumps=yes", "--dump-line=no"]);
    valgrind.args(["--toggle-collect=crowds::scenario::counted", "--dump-after=crowds::scenario::counted"]);
    valgrind.arg(format!("--callgrind-out-file={}", dumps.display()));
    output_of(valgrind.arg(std::env::current_exe().expect("this program's path")).args(arguments));
    let lines = BufReader::new(File::open(&dumps).expect("callgrind's output")).lines().map_while(Result::ok);
    let totals: Vec<u64> =
        lines.filter_map(|line| line.strip_prefix("totals: ")?.parse().ok()).take(frames).collect();
    fs::remove_file(dumps).expect("the file is ours");
    assert_eq!(totals.len(), frames, "callgrind saw other frames than were played");
    totals
}
