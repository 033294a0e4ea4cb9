//! A classic GOAP domain from random states, beside a backward search written by hand.

use super::Bench;
use crate::case::Case;
use crate::measure::{Run, ratios, search, settings};
use crate::peers;
use bitplan::__private::Settings;
use bitplan::Search;
use bitplan_tests::problem::Problem;
use bitplan_tests::report::{figure, time};
use bitplan_tests::statistics::geometric_mean;
use fastrand::Rng;

const KEEPER: &str = include_str!("../flags/keeper.rs");
const STARTS: u32 = 40;

pub fn run(bench: &mut Bench) {
    let usual = Problem::from_rust(KEEPER);
    let solved = Problem::from_rust(&KEEPER.replacen("mod ", "#[solve] mod ", 1));
    let starts = bench.count(STARTS);
    let by_hand: Vec<_> = cases(&usual, starts).iter().map(peers::backward).collect();
    let given_up = by_hand.iter().filter(|run| run.is_none()).count();
    println!(
        "The peer gives up on {given_up} of {} cases, which are left out of the ratios.\n",
        by_hand.len()
    );
    let unlisted = |search| Settings { probes: false, ..settings(search) };
    let rows = [
        ("`fast`", &usual, settings(Search::Fast)),
        ("`cheapest`", &usual, settings(Search::Cheapest)),
        ("With `#[solve]`", &solved, settings(Search::Cheapest)),
        ("`fast`, without lists", &usual, unlisted(Search::Fast)),
        ("`cheapest`, without lists", &usual, unlisted(Search::Cheapest)),
    ];
    let rows = rows.map(|(name, problem, settings)| {
        let runs = search(&cases(problem, starts), settings);
        format!("{name} | {} | {}", cells(&runs, &by_hand), problem.tables().bytes().len())
    });
    bench.report.table(
        "flags",
        "Search | Cost over the least | Time | Worst | Speed over the peer | Bytes of tables",
        rows,
    );
}

/// Each goal from the same random states, in which a quarter of the flags are set.
fn cases(problem: &Problem, starts: u32) -> Vec<Case<'_>> {
    let rng = &mut Rng::with_seed(1);
    let flags = u64::MAX >> (64 - problem.tables().facts().row_of_bit.len());
    let goals = (0..problem.domain.goals.len() as u32).flat_map(|goal| (0..starts).map(move |_| goal));
    goals
        .map(|goal| Case { state: vec![rng.u64(..) & rng.u64(..) & flags], ..Case::new(problem, goal) })
        .collect()
}

fn cells(runs: &[Run], by_hand: &[Option<Run>]) -> String {
    let both = runs.iter().zip(by_hand).filter_map(|(run, peer)| Some((run.clone(), peer.clone()?)));
    let (compared, by_hand): (Vec<_>, Vec<_>) = both.unzip();
    let costs = compared.iter().zip(&by_hand).filter_map(|(run, least)| {
        assert_eq!(
            run.cost.is_some(),
            least.cost.is_some(),
            "the searches differ on whether there is a plan"
        );
        Some(run.cost? as f64 / least.cost.filter(|cost| *cost > 0)? as f64)
    });
    format!(
        "{:.3} | {} | {} | {}×",
        geometric_mean(costs),
        time(geometric_mean(runs.iter().map(Run::time))),
        time(runs.iter().map(Run::time).fold(0.0, f64::max)),
        figure(geometric_mean(ratios(&by_hand, &compared)))
    )
}
