//! Every search against brute force on small domains of resources, with random thresholds and closed actions.
//!
//! `BITPLAN_SEEDS=1000..5000` runs other seeds than the usual ones.

use bitplan::__private::{Game, Progress, Searcher, Settings, Tuning};
use bitplan::Search;
use bitplan_compiler::model::ObjectId;
use bitplan_tables::replay::{Defaults, Replay};
use bitplan_tables::{Items, OperatorId, Rows};
use bitplan_tests::brute_force::Reachable;
use bitplan_tests::problem::Problem;
use bitplan_tests::resource_domain::Shape;
use bitplan_tests::tuning::random_tuning;
use fastrand::Rng;

const MOST_WORLDS: usize = 1000;
/// With the usual thresholds, no search may take more units than this, plus so many for each reachable state.
const FIXED_WORK: u64 = 400;
const WORK_PER_STATE: u64 = 3;
/// With any thresholds, no search may take more than this many times that.
const SLACK: u64 = 20;

/// What an agent's rules close: a forbidden verb, a banned action, and every action on a claimed object.
#[derive(Clone, Debug, Default)]
struct Closed {
    verb: Option<usize>,
    action: Option<(usize, Vec<ObjectId>)>,
    object: Option<ObjectId>,
}

impl Closed {
    fn random(rng: &mut Rng, rows: &Rows) -> Self {
        let mut draw = || {
            let (verb, arguments) = rows.get(rng.choice(0..rows.count()).filter(|_| rng.bool())?);
            Some((verb as usize, arguments.map(ObjectId).collect::<Vec<_>>()))
        };
        Self {
            verb: draw().map(|action| action.0),
            action: draw(),
            object: draw().and_then(|action| action.1.last().copied()),
        }
    }

    fn allows(&self, verb: usize, arguments: &[ObjectId]) -> bool {
        self.verb != Some(verb)
            && self.action.as_ref().is_none_or(|banned| (banned.0, &banned.1[..]) != (verb, arguments))
            && self.object.is_none_or(|claimed| !arguments.contains(&claimed))
    }
}

struct Restricted<'a>(&'a Closed, Rows<'a>);

impl Game for Restricted<'_> {
    fn condition(&mut self, _: u32, _: Items<'_>) -> bool {
        unreachable!("these domains have no hooks")
    }

    fn cost(&mut self, _: u32, _: Items<'_>) -> u32 {
        unreachable!("these domains have no hooks")
    }

    fn utility(&mut self, _: u32, _: Items<'_>) -> f32 {
        unreachable!("these domains have no hooks")
    }

    fn restricts(&self) -> bool {
        self.0.verb.is_some() || self.0.action.is_some() || self.0.object.is_some()
    }

    fn allows(&mut self, operator: OperatorId) -> bool {
        let (verb, arguments) = self.1.get(operator.0);
        self.0.allows(verb as usize, &arguments.map(ObjectId).collect::<Vec<_>>())
    }
}

/// Returns whether there was a plan to find, unless the domain is too large to tell.
fn check(
    searcher: &mut Searcher,
    problem: &Problem,
    closed: &Closed,
    tuning: Tuning,
    text: &str,
) -> Option<bool> {
    let (replay, hooks) = (Replay::new(&problem.domain, &problem.level), &mut Defaults(&problem.domain));
    let allows = |verb, arguments: &[ObjectId]| closed.allows(verb, arguments);
    let reachable =
        Reachable::explore_with(&problem.domain, &replay, &replay.start(), hooks, MOST_WORLDS, allows)?;
    let optimum = reachable.optimum(&replay, problem.goal(), &[], hooks);
    let (usual, game) = (Settings::default(), &mut Restricted(closed, problem.tables().operators().rows));
    let bare = Settings { search: Search::Cheapest, probes: false, improves: false, ..usual };
    for settings in [
        usual,
        Settings { tuning, ..usual },
        Settings { search: Search::Cheapest, ..usual },
        Settings { search: Search::Anytime, tuning, ..usual },
        // A* has a poor plan to beat: with the potential and landmark cuts, and with the cuts alone.
        bare,
        Settings { tuning: Tuning { equation_rows: 0, ..tuning }, ..bare },
    ] {
        let budget = (FIXED_WORK + WORK_PER_STATE * reachable.0.len() as u64)
            * if settings.tuning == usual.tuning { 1 } else { SLACK };
        problem.start(searcher, settings);
        let progress = searcher.run(problem.tables(), game, budget);
        let context = || format!("{closed:?}\n{settings:?}\n{} states\n{text}", reachable.0.len());
        assert_eq!(progress, optimum.map_or(Progress::Impossible, |_| Progress::Found), "{}", context());
        let Some(optimum) = optimum else { continue };
        let best = searcher.best();
        assert!(best.operators.iter().all(|operator| game.allows(*operator)), "{}", context());
        assert_eq!(problem.validate(best.operators), best.cost, "{}", context());
        assert!(
            settings.search == Search::Fast || best.cost == optimum,
            "{} for {optimum}: {}",
            best.cost,
            context()
        );
        assert!(
            searcher.lower_bound() <= Some(optimum),
            "{:?} for {optimum}: {}",
            searcher.lower_bound(),
            context()
        );
    }
    Some(optimum.is_some())
}

fn check_shape(shape: Shape, count: u64) {
    let seeds = bitplan_tests::seeds(count);
    // One searcher serves all, so that anything left over from a search would show.
    let (searcher, mut outcomes) = (&mut Searcher::default(), Vec::new());
    for seed in seeds.clone() {
        let (text, rng) = (shape.text(seed), &mut Rng::with_seed(seed));
        let problem = Problem::from_rust(&text);
        for closed in [Closed::default(), Closed::random(rng, &problem.tables().operators().rows)] {
            outcomes.extend(check(
                searcher,
                &problem,
                &closed,
                random_tuning(rng),
                &format!("seed {seed}: {text}"),
            ));
        }
    }
    let solvable = outcomes.iter().filter(|has_plan| **has_plan).count();
    assert!(
        solvable.min(outcomes.len() - solvable) >= seeds.count() / 10,
        "{solvable} of {} have a plan",
        outcomes.len()
    );
}

#[test]
fn searches_are_right_and_end_soon_on_counters() {
    check_shape(Shape::COUNTERS, 300);
}

#[test]
fn searches_are_right_and_end_soon_on_routes() {
    check_shape(Shape::ROUTES, 50);
}

#[test]
fn searches_are_right_and_end_soon_on_economies() {
    check_shape(Shape::ECONOMY, 30);
}

/// Past eight places a move clears the old one by a single effect, and from twelve on a complete map has hops.
#[test]
fn searches_are_right_and_end_soon_on_many_places() {
    check_shape(Shape { flags: 2, counters: 1, places: 13, verbs: 7 }, 12);
}
