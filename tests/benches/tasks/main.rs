//! Decomposition beside the same hierarchy written by hand, and on HDDL problems.
//!
//! `cargo bench -p bitplan-tests --bench tasks -- [SUITE.tsv]`
//!
//! Each line of a suite names a domain and a problem, relative to the suite, with a tab between them.

mod by_hand;
mod trooper;

use bitplan::__private::{DefaultHooks, Progress, Searcher, Settings};
use bitplan::Planner;
use bitplan_tests::problem::Problem;
use bitplan_tests::statistics::{maximum, median};
use fastrand::Rng;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;
use trooper::trooper::{Action, Goal, State};

const STATES: usize = 256;
const ROUNDS: usize = 201;

fn nanoseconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_nanos() as f64
}

#[inline(never)]
fn plan_by_tables(planner: &mut Planner, states: &[(State, by_hand::World)]) {
    for (state, _) in states {
        black_box(planner.plan(black_box(state), Goal::Serve, &mut ()).map(|plan| plan.len())).ok();
    }
}

#[inline(never)]
fn plan_by_hand(plan: &mut Vec<Action>, states: &[(State, by_hand::World)]) {
    for (_, world) in states {
        black_box(by_hand::plan(*black_box(world), plan));
    }
}

fn game() {
    let (rng, planner, plan) = (&mut Rng::with_seed(1), &mut Planner::new(), &mut Vec::new());
    let states: Vec<_> = std::iter::repeat_with(|| trooper::random_state(rng)).take(STATES).collect();
    let mut steps = 0;
    for (state, world) in &states {
        let ours = planner.plan(state, Goal::Serve, &mut ()).ok().map(Vec::from_iter);
        assert_eq!(ours.as_ref(), by_hand::plan(*world, plan).then_some(&*plan), "{world:?}");
        steps += plan.len();
    }
    let round =
        |_| [nanoseconds(|| plan_by_tables(planner, &states)), nanoseconds(|| plan_by_hand(plan, &states))];
    let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
    let [ours, theirs] = [0, 1].map(|side| median(rounds.iter().map(|round| round[side])) / STATES as f64);
    println!("30 methods, {:.1} steps a plan", steps as f64 / STATES as f64);
    println!("  bitplan {ours:.0} ns, by hand {theirs:.0} ns: {:.1} times", ours / theirs);
}

fn suite(path: &Path) {
    let read = |path: &Path| {
        std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    };
    let (searcher, mut times) = (&mut Searcher::default(), Vec::new());
    for line in read(path).lines().filter(|line| !line.starts_with('#')) {
        let [domain, name, ..] = line.split('\t').collect::<Vec<_>>()[..] else { continue };
        let [domain, text] = [domain, name].map(|file| read(&path.with_file_name(file)));
        let problem = Problem::read(&domain, &text).unwrap_or_else(|errors| panic!("{errors}"));
        let (hooks, mut progress) = (&mut DefaultHooks::new(problem.tables()), Progress::Paused);
        let search = |_| {
            nanoseconds(|| {
                problem.start(searcher, Settings::default());
                progress = searcher.run(problem.tables(), hooks, u64::MAX);
            })
        };
        let time = median((0..21).map(search)) / 1e3;
        println!("{time:10.1} µs  {progress:?}, {} steps  {name}", searcher.best().operators.len());
        times.push(time);
    }
    println!(
        "{} problems: median {:.1} µs, most {:.0} µs",
        times.len(),
        median(times.clone()),
        maximum(times)
    );
}

fn main() {
    game();
    std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with("--"))
        .for_each(|path| suite(Path::new(&path)));
}
