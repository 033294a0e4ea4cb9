//! The cost and work of each search on many small domains, so that any change to a search shows as a diff.
//!
//! `LEDGER=overwrite cargo test -p bitplan-tests --test ledger` rewrites `ledger.tsv`.

mod written;

use bitplan::__private::{Progress, Quality, Searcher, Settings};
use bitplan::Search;
use bitplan_tests::problem::Problem;
use bitplan_tests::resource_domain::Shape;
use std::{env, fs};

const LEDGER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/ledger/ledger.tsv");
const HEADER: &str = "# domain\tfast cost\twork\tcheapest cost\twork\tanytime cost\twork\n\
                      # A cost of `none` is a proof that there is no plan. `?` marks a search that was stopped.\n";
const SEARCHES: [Search; 3] = [Search::Fast, Search::Cheapest, Search::Anytime];
const FAST_BUDGET: u64 = 1_500;
const PROOF_BUDGET: u64 = 4_000;
const SHAPES: [(&str, Shape, u64); 4] = [
    ("flags", Shape::FLAGS, 60),
    ("counters", Shape::COUNTERS, 200),
    ("routes", Shape::ROUTES, 80),
    ("economy", Shape::ECONOMY, 100),
];

struct Outcome {
    finished: bool,
    cost: Option<u64>,
    work: u64,
}

impl Outcome {
    fn of(problem: &Problem, search: Search, budget: u64, searcher: &mut Searcher) -> Self {
        let progress = problem.search(searcher, Settings { search, ..Settings::default() }, budget);
        let best = searcher.best();
        let cost =
            (progress != Progress::Impossible && best.quality != Quality::Partial).then_some(best.cost);
        if cost.is_some() {
            assert_eq!(problem.validate(best.operators), best.cost);
        }
        Self {
            finished: matches!(progress, Progress::Found | Progress::Impossible),
            cost,
            work: searcher.work(),
        }
    }

    fn cells(&self) -> String {
        match (self.finished, self.cost) {
            (true, Some(cost)) => format!("{cost}\t{}", self.work),
            (true, None) => format!("none\t{}", self.work),
            (false, Some(cost)) => format!("{cost}?\t{}", self.work),
            (false, None) => format!("?\t{}", self.work),
        }
    }
}

/// The searches must agree with each other, even when the ledger is rewritten.
fn outcomes(text: &str, searcher: &mut Searcher) -> [Outcome; 3] {
    let problem = Problem::from_rust(text);
    let fast = Outcome::of(&problem, Search::Fast, FAST_BUDGET, searcher);
    // The others begin as the fast search does, so where it is stuck they would only make the test slow.
    let budget = if fast.finished { PROOF_BUDGET } else { 100 };
    let [cheapest, anytime] =
        [Search::Cheapest, Search::Anytime].map(|search| Outcome::of(&problem, search, budget, searcher));
    let outcomes = [fast, cheapest, anytime];
    let least = outcomes.iter().filter_map(|outcome| outcome.cost).min();
    for (search, outcome) in SEARCHES.iter().zip(&outcomes).filter(|(_, outcome)| outcome.finished) {
        let claims_least = *search != Search::Fast || outcome.cost.is_none();
        assert!(
            !claims_least || outcome.cost == least,
            "{search:?} misses a plan of cost {least:?}:\n{text}"
        );
    }
    outcomes
}

/// A line that sums up each search, for the top of a diff.
fn totals(rows: &[(String, [Outcome; 3])]) -> String {
    let total = |column: usize| {
        let outcomes = rows.iter().map(|(_, outcomes)| &outcomes[column]);
        let cost: u64 = outcomes.clone().filter_map(|outcome| outcome.cost).sum();
        let work: u64 = outcomes.clone().map(|outcome| outcome.work).sum();
        let stopped = outcomes.filter(|outcome| !outcome.finished).count();
        format!("# {:?}: cost {cost}, work {work}, stopped {stopped}\n", SEARCHES[column])
    };
    (0..SEARCHES.len()).map(total).collect()
}

#[test]
fn costs_and_work_are_as_recorded() {
    let random = SHAPES.iter().flat_map(|(name, shape, seeds)| {
        (0..*seeds).map(move |seed| (format!("{name}-{seed}"), shape.text(seed)))
    });
    let searcher = &mut Searcher::default();
    let rows: Vec<_> =
        written::all().chain(random).map(|(name, text)| (name, outcomes(&text, searcher))).collect();
    let lines =
        rows.iter().map(|(name, all)| format!("{name}\t{}\n", all.each_ref().map(Outcome::cells).join("\t")));
    let ledger = format!("{HEADER}{}{}", totals(&rows), lines.collect::<String>());
    if env::var("LEDGER").is_ok_and(|value| value == "overwrite") {
        return fs::write(LEDGER, ledger).unwrap();
    }
    let recorded = fs::read_to_string(LEDGER).unwrap();
    let changed = recorded.lines().zip(ledger.lines()).filter(|(old, new)| old != new);
    let diff: String = changed.take(30).map(|(old, new)| format!("- {old}\n+ {new}\n")).collect();
    assert!(recorded.lines().eq(ledger.lines()), "if this is meant, rerun with LEDGER=overwrite:\n{diff}");
}
