//! Every search against brute force on small domains of resources, with random thresholds and closed or surcharged actions.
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
    /// With a seed, about a third of the actions have a surcharge.
    surcharges: Option<u64>,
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
            surcharges: None,
        }
    }

    fn surcharge(&self, verb: usize, arguments: &[ObjectId]) -> u32 {
        let Some(seed) = self.surcharges else { return 0 };
        let parts = arguments.iter().map(|object| object.0.into()).chain([verb as u64]);
        let rng = &mut Rng::with_seed(parts.fold(seed, |seed, part| Rng::with_seed(seed ^ part).u64(..)));
        if rng.u32(..3) == 0 { [1, 1, 2, 3, 7, 20, 500, u32::MAX][rng.u32(..8) as usize] } else { 0 }
    }

    fn allows(&self, verb: usize, arguments: &[ObjectId]) -> bool {
        self.verb != Some(verb)
            && self.action.as_ref().is_none_or(|banned| (banned.0, &banned.1[..]) != (verb, arguments))
            && self.object.is_none_or(|claimed| !arguments.contains(&claimed))
    }
}

/// The last part is the operators whose surcharge has been asked for.
struct Restricted<'a>(&'a Closed, Rows<'a>, Vec<OperatorId>);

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

    fn has_surcharges(&self) -> bool {
        self.0.surcharges.is_some()
    }

    fn surcharge(&mut self, operator: OperatorId) -> u32 {
        assert!(self.has_surcharges());
        assert!(!self.2.contains(&operator), "asked twice");
        self.2.push(operator);
        let (verb, arguments) = self.1.get(operator.0);
        self.0.surcharge(verb as usize, &arguments.map(ObjectId).collect::<Vec<_>>())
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
    let surcharge = |verb, arguments: &[ObjectId]| closed.surcharge(verb, arguments);
    let allows =
        |verb, arguments: &[ObjectId]| closed.allows(verb, arguments).then(|| surcharge(verb, arguments));
    let reachable =
        Reachable::explore_with(&problem.domain, &replay, &replay.start(), hooks, MOST_WORLDS, allows)?;
    let optimum = reachable.optimum(&replay, problem.goal(), &[], hooks);
    let usual = Settings::default();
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
        let game = &mut Restricted(closed, problem.tables().operators().rows, Vec::new());
        problem.start(searcher, settings);
        let progress = searcher.run(problem.tables(), game, budget);
        let context = || format!("{closed:?}\n{settings:?}\n{} states\n{text}", reachable.0.len());
        assert_eq!(progress, optimum.map_or(Progress::Impossible, |_| Progress::Found), "{}", context());
        let Some(optimum) = optimum else { continue };
        let best = searcher.best();
        assert!(best.operators.iter().all(|operator| game.allows(*operator)), "{}", context());
        assert_eq!(problem.validate_with(best.operators, surcharge), best.cost, "{}", context());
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
        let closed = Closed::random(rng, &problem.tables().operators().rows);
        let others = if seed.is_multiple_of(3) { closed.clone() } else { Closed::default() };
        let surcharged = seed.is_multiple_of(2).then_some(Closed { surcharges: Some(seed), ..others });
        for closed in [Closed::default(), closed].into_iter().chain(surcharged) {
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

/// The beds differ only in the wait for them, so the tables have one rule for all.
#[test]
fn a_fast_plan_weighs_a_wait_against_a_walk() {
    for (walk, count) in [(1, 1), (3, 1), (3, 4)] {
        let problem = Problem::from_rust(&format!(
            "bitplan::domain! {{
                mod inn;
                type Room = [A, B, C, D, E, F, G, H, I, J];
                var at: Room;
                var rest: 0..=9;
                var rested;
                verb go(to: Room) {{ effect: at = to; cost: {walk}; }}
                verb sleep(room: Room) {{ pre: at == room; effect: {}; }}
                goal rest_up {{ want: {}; }}
            }}",
            if count == 1 { "rested" } else { "rest += 1" },
            if count == 1 { "rested" } else { "rest >= 4" },
        ));
        let rows = problem.tables().operators().rows;
        for seed in 0..30 {
            let closed = Closed { surcharges: Some(seed), ..Closed::default() };
            let costs = [Search::Fast, Search::Cheapest].map(|search| {
                let searcher = &mut Searcher::default();
                problem.start(searcher, Settings { search, ..Settings::default() });
                searcher.run(problem.tables(), &mut Restricted(&closed, rows, Vec::new()), 10_000);
                problem.validate_with(searcher.best().operators, |verb, rooms| closed.surcharge(verb, rooms))
            });
            assert_eq!(costs[0], costs[1], "walk {walk}, count {count}, seed {seed}");
        }
    }
}

#[test]
fn a_long_plan_has_no_step_that_a_later_one_makes_needless() {
    let lamps: Vec<_> = (0..30).map(|lamp| format!("L{lamp}")).collect();
    for goal in ["all(|lamp: Lamp| lit(lamp)), warm", "warm, all(|lamp: Lamp| lit(lamp))"] {
        let problem = Problem::from_rust(&format!(
            "bitplan::domain! {{ mod hall; type Lamp = [{}]; var lit(Lamp); var wood; var warm;
                verb light(lamp: Lamp) {{ effect: lit(lamp); }}
                verb chop {{ effect: wood; }}
                verb kindle {{ pre: wood; effect: warm, lit(L3); }}
                goal cheer {{ want: {goal}; }} }}",
            lamps.join(", ")
        ));
        let searcher = &mut Searcher::default();
        problem.search(searcher, Settings::default(), u64::MAX);
        assert_eq!(problem.validate(searcher.best().operators), 31);
    }
}
