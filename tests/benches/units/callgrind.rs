//! Runs the probe under callgrind, and reads its dumps.

use crate::probe::{self, SITES};
use crate::suites::Task;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{self, Command, Stdio};

const OPTIONS: [&str; 8] = [
    "--tool=callgrind",
    "--quiet",
    "--dump-after=units::probe::batch",
    "--combine-dumps=yes",
    "--dump-instr=yes",
    "--dump-line=no",
    "--compress-strings=no",
    "--compress-pos=no",
];

/// For each search of each task, the instructions of its first `most` units.
pub fn count(tasks: &[Task], most: usize) -> Vec<Vec<f64>> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("units-{}", process::id()));
    fs::create_dir_all(&folder).and_then(|()| probe::prepare(&folder, tasks)).expect("temporary files");
    let mut valgrind = Command::new("valgrind");
    valgrind.args(OPTIONS).arg("--callgrind-out-file=dumps").current_dir(&folder).stderr(Stdio::inherit());
    valgrind.arg(std::env::current_exe().expect("this program's path"));
    valgrind.args(["--probe", ".", "--units", &most.to_string()]);
    let output =
        valgrind.output().unwrap_or_else(|error| panic!("cannot run `valgrind`; install it: {error}"));
    assert!(output.status.success(), "the probe failed");
    let calls = calls(&folder.join("dumps"));
    fs::remove_dir_all(&folder).expect("the folder is ours");

    let mut rest = &calls[..];
    let searches = String::from_utf8_lossy(&output.stdout);
    let searches = searches.lines().map(|line| {
        let charges: Vec<_> =
            line.split_whitespace().map(|charge| charge.parse().expect("a count")).collect();
        let own = rest.split_off(..charges.len().next_multiple_of(SITES)).expect("a dump for each batch");
        units(own, &charges)
    });
    let searches = searches.collect();
    assert!(rest.is_empty(), "callgrind saw more calls than the probe made");
    searches
}

/// The first call shows what a call costs without work. One that counts as several units is shared among them.
fn units(calls: &[u64], charges: &[usize]) -> Vec<f64> {
    let each = calls.iter().zip(charges).skip(1).flat_map(|(instructions, charge)| {
        let shares = (*charge).max(1);
        std::iter::repeat_n(instructions.saturating_sub(calls[0]) as f64 / shares as f64, shares)
    });
    each.collect()
}

/// The instructions within each call of `unit`, in the order of the calls.
fn calls(dumps: &Path) -> Vec<u64> {
    let mut lines =
        BufReader::new(File::open(dumps).expect("callgrind's output")).lines().map_while(Result::ok);
    let mut sites = Vec::new();
    // The callee's line is followed by the number of calls, and then by the site's address and its cost.
    while lines.any(|line| line == "cfn=units::probe::unit") {
        let line = lines.nth(1).expect("a call's cost");
        let (address, cost) = line.trim_start_matches("0x").split_once(' ').expect("an address and a cost");
        sites.push((u64::from_str_radix(address, 16).expect("an address"), cost.parse().expect("a cost")));
    }
    sites.chunks_mut(SITES).for_each(<[_]>::sort_unstable);
    sites.into_iter().map(|(_, cost)| cost).collect()
}
