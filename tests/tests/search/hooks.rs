//! A hook may run a pathfinder, so a search asks it only what a plan needs.

use bitplan::__private::{Game, Progress, Searcher, Settings};
use bitplan::{Cost, Planner, Search};
use bitplan_compiler::model::{HookId, ObjectId};
use bitplan_tables::Items;
use bitplan_tables::replay::{Hooks, Replay};
use bitplan_tests::brute_force::Reachable;
use bitplan_tests::problem::Problem;
use bitplan_tests::tuning::random_tuning;
use fastrand::Rng;

/// Answers the first hook with the length of a path, the second with a bound on it, and any other with 3.
#[derive(Clone)]
struct Map {
    lengths: Vec<Vec<u32>>,
    bounds: Vec<Vec<u32>>,
    paths: u32,
}

impl Map {
    /// Places at random on a plain. A path follows the streets, and its bound is the straight line.
    fn streets(places: usize, rng: &mut Rng) -> Self {
        let points: Vec<_> = (0..places).map(|_| [rng.u32(..100), rng.u32(..100)]).collect();
        let table = |length: fn(u32, u32) -> u32| {
            let row = |a: &[u32; 2]| {
                points.iter().map(|b| length(a[0].abs_diff(b[0]), a[1].abs_diff(b[1]))).collect()
            };
            points.iter().map(row).collect()
        };
        Self { lengths: table(|x, y| x + y), bounds: table(|x, y| (x * x + y * y).isqrt()), paths: 0 }
    }

    /// Lengths that no pathfinder would give, with bounds of which some are too high.
    fn chaos(places: usize, rng: &mut Rng) -> Self {
        let mut table =
            |most: u32| (0..places).map(|_| (0..places).map(|_| rng.u32(..most)).collect()).collect();
        Self { lengths: table(40), bounds: table(15), paths: 0 }
    }

    fn answer(&mut self, hook: u32, arguments: &[u32]) -> u32 {
        self.paths += u32::from(hook == 0);
        match (hook, arguments) {
            (0, &[from, to]) => self.lengths[from as usize][to as usize],
            (1, &[from, to]) => self.bounds[from as usize][to as usize],
            _ => 3,
        }
    }

    /// The cost of a plan, and how many paths its search asks for.
    fn plan(&self, problem: &Problem, settings: Settings) -> (Option<u64>, u32) {
        let (searcher, map) = (&mut Searcher::default(), &mut self.clone());
        problem.start(searcher, settings);
        let progress = searcher.run(problem.tables(), map, 200_000);
        assert!(matches!(progress, Progress::Found | Progress::Impossible), "{progress:?}");
        ((progress == Progress::Found).then(|| searcher.best().cost), map.paths)
    }

    fn optimum(&self, problem: &Problem) -> Option<u64> {
        let (replay, hooks) = (Replay::new(&problem.domain, &problem.level), &mut self.clone());
        let worlds = Reachable::explore(&problem.domain, &replay, &replay.start(), hooks, 100_000).unwrap();
        worlds.optimum(&replay, problem.goal(), &[], hooks)
    }
}

impl Game for Map {
    fn condition(&mut self, _: u32, _: Items<'_>) -> bool {
        true
    }

    fn cost(&mut self, hook: u32, arguments: Items<'_>) -> u32 {
        self.answer(hook, &Vec::from_iter(arguments))
    }

    fn utility(&mut self, _: u32, _: Items<'_>) -> f32 {
        0.0
    }
}

impl Hooks for Map {
    fn condition(&mut self, _: HookId, _: &[ObjectId]) -> bool {
        true
    }

    fn cost(&mut self, hook: HookId, arguments: &[ObjectId]) -> u32 {
        self.answer(hook.0, &Vec::from_iter(arguments.iter().map(|object| object.0)))
    }

    fn utility(&mut self, _: HookId, _: &[ObjectId]) -> f32 {
        0.0
    }
}

fn settings(search: Search) -> Settings {
    Settings { search, ..Settings::default() }
}

fn town(places: usize, is_bounded: bool, items: &str) -> Problem {
    let names: Vec<_> = (0..places).map(|place| format!("P{place}")).collect();
    Problem::from_rust(&format!(
        "bitplan::domain! {{
            #[allow(warnings)] mod town;
            type Place = [{}];
            sensed at: Place;
            {} hook path(from: Place, to: Place) -> Cost;
            hook line(from: Place, to: Place) -> Cost;
            {items}
        }}",
        names.join(", "),
        if is_bounded { "#[at_least(line)]" } else { "" },
    ))
}

const WALK: &str = "verb walk(to: Place) { pre: to != at; effect: at = to; cost: path(at, to); }";
const GATES: &str = "
    sensed barred(Place); sensed has_pass(Place);
    verb walk(to: Place) { pre: to != at, !barred(to); effect: at = to; cost: path(at, to); }
    verb show_pass(to: Place) { pre: barred(to), has_pass(to); effect: at = to, !barred(to); cost: path(at, to) + 3; }
    init: barred(P2), has_pass(P2), barred(P3), has_pass(P3), barred(P4);";
const TIMED: &str = "
    clock minute: 0..1440;
    verb walk(to: Place) { pre: to != at; effect: at = to; takes: path(at, to); }";
const TIRING: &str = "
    sensed steps: 0..=2000;
    verb walk(to: Place) { pre: to != at; effect: at = to, steps += path(at, to); cost: path(at, to); }";
const WAYS: [&str; 4] = [WALK, GATES, TIMED, TIRING];

/// Each has its work at `P0`, and costs this much besides the way there.
const JOBS: [(&str, u64); 4] = [
    ("var lit; verb light { pre: at == P0; effect: lit; cost: 9; } goal job { want: lit; }", 9),
    (
        "var logs: 0..=9; verb chop { pre: at == P0; effect: logs += 1; cost: 20; } goal job { want: logs >= 4; }",
        80,
    ),
    (
        "var lit; hook damp() -> Cost; verb light { pre: at == P0; effect: lit; cost: damp(); } goal job { want: lit; }",
        3,
    ),
    (
        "var swept(Place); verb sweep { effect: swept(at); cost: 5; }
         goal tidy(place: Place) { want: swept(place); } goal job { want: swept(P0); }",
        5,
    ),
];

#[test]
fn no_walk_asks_for_no_path_and_one_walk_for_four_a_place() {
    for (places, seed) in [(8, 1), (24, 2)] {
        let map = Map::streets(places, &mut Rng::with_seed(seed));
        for (way, (job, cost)) in WAYS.into_iter().flat_map(|way| JOBS.map(|job| (way, job))) {
            let here = town(places, false, &format!("{way} {job}"));
            assert_eq!(map.plan(&here, settings(Search::Fast)), (Some(cost), 0), "{places}: {way} {job}");

            let away = town(places, false, &format!("{way} {job} init: at = P7;"));
            let (found, paths) = map.plan(&away, settings(Search::Fast));
            assert_eq!(found, Some(cost + u64::from(map.lengths[7][0])), "{places}: {way} {job}");
            assert!(paths as usize <= 4 * places, "{paths} paths among {places}: {way} {job}");
        }
    }
}

#[test]
fn the_cheapest_plan_without_a_walk_asks_for_no_path() {
    let map = Map::streets(20, &mut Rng::with_seed(1));
    for (way, (job, cost)) in [WALK, GATES].into_iter().flat_map(|way| JOBS.map(|job| (way, job))) {
        let here = town(20, false, &format!("{way} {job}"));
        assert_eq!(map.plan(&here, settings(Search::Cheapest)), (Some(cost), 0), "{way} {job}");
    }
}

const ERRAND: &str = "
    var done(Place);
    fixed is_due(Place); init: is_due(P1), is_due(P2), is_due(P5);
    verb call { pre: is_due(at); effect: done(at); }
    goal errand { want: done(P1), done(P2), done(P5); }";

#[test]
fn an_errand_asks_for_a_few_rows_of_paths() {
    for way in WAYS {
        let map = Map::streets(48, &mut Rng::with_seed(4));
        let (cost, paths) = map.plan(&town(48, false, &format!("{way} {ERRAND}")), settings(Search::Fast));
        let orders = [[1, 2, 5], [1, 5, 2], [2, 1, 5], [2, 5, 1], [5, 1, 2], [5, 2, 1]];
        let lengths = orders.map(|[a, b, c]| map.lengths[0][a] + map.lengths[a][b] + map.lengths[b][c]);
        let least = lengths.into_iter().min().unwrap() + if way == GATES { 6 } else { 3 };
        assert_eq!(cost, Some(least.into()), "{way}");
        assert!(paths <= 8 * 48, "{paths} paths: {way}");
    }
}

#[test]
fn a_walk_that_pays_is_taken_though_the_goal_could_be_met_here() {
    let job = "
        var fed;
        verb forage { effect: fed; cost: 500; }
        verb dine { pre: at == P9; effect: fed; }
        goal job { want: fed; }";
    let map = Map::streets(20, &mut Rng::with_seed(5));
    for way in WAYS {
        let (cost, _) = map.plan(&town(20, false, &format!("{way} {job}")), settings(Search::Fast));
        assert_eq!(cost, Some(u64::from(map.lengths[0][9]) + 1), "{way}");
    }
}

#[test]
fn a_fast_plan_goes_round_a_dear_path() {
    let mut map = Map::streets(20, &mut Rng::with_seed(6));
    map.lengths[7][0] = 5000;
    let problem = town(20, false, &format!("{GATES} {} init: at = P7;", JOBS[0].0));
    assert_eq!(map.plan(&problem, settings(Search::Fast)).0, map.optimum(&problem));
}

#[test]
fn a_lower_bound_spares_the_cheapest_search_most_paths() {
    let map = Map::streets(36, &mut Rng::with_seed(7));
    let items = format!("{GATES} {} init: at = P7;", JOBS[0].0);
    let [(cost, paths), (bounded_cost, bounded_paths)] =
        [false, true].map(|is_bounded| map.plan(&town(36, is_bounded, &items), settings(Search::Cheapest)));
    assert_eq!(bounded_cost, cost);
    assert!(bounded_paths <= 4 * 36, "{bounded_paths} paths");
    assert!(paths > 4 * bounded_paths, "{paths} paths without the bound, and {bounded_paths} with it");
}

#[test]
fn the_cheapest_plan_is_that_of_brute_force_whatever_the_bounds() {
    let fuelled = "
        sensed fuel: 0..=70; init: fuel = 70;
        verb walk(to: Place) { pre: to != at; effect: at = to, fuel -= path(at, to); cost: 1 + path(at, to); }";
    let riding = format!(
        "{WALK} var mounted;
         verb mount {{ pre: at == P4; effect: mounted; }}
         verb ride(to: Place) {{ pre: to != at; effect: at = to; cost: if mounted {{ path(at, to) / 3 }} else {{ 300 - path(at, to) }}; }}"
    );
    for (way, is_bounded) in
        [WALK, GATES, fuelled, &riding].into_iter().flat_map(|way| [(way, false), (way, true)])
    {
        for places in [6, if way == fuelled { 7 } else { 12 }] {
            let problem = town(places, is_bounded, &format!("{way} {ERRAND}"));
            for seed in bitplan_tests::seeds(4) {
                let rng = &mut Rng::with_seed(seed);
                let map = if seed % 4 == 0 { Map::streets(places, rng) } else { Map::chaos(places, rng) };
                let optimum = map.optimum(&problem);
                for search in [Search::Cheapest, Search::Anytime] {
                    let settings = Settings { tuning: random_tuning(rng), ..settings(search) };
                    assert_eq!(map.plan(&problem, settings).0, optimum, "seed {seed} among {places}: {way}");
                }
                assert_eq!(map.plan(&problem, settings(Search::Fast)).0.is_some(), optimum.is_some());
            }
        }
    }
}

bitplan::domain! {
    mod ferry;
    type Bank = [Near, Far];
    var at: Bank;
    hook width(from: Bank, to: Bank) -> Cost = 10;
    #[at_least(width)]
    hook crossing(from: Bank, to: Bank) -> Cost;
    verb row(to: Bank) { pre: to != at; effect: at = to; cost: crossing(at, to); }
    goal across { want: at == Far; }
}

#[test]
fn an_answer_below_its_bound_counts_as_the_bound() {
    struct River(Cost);
    impl ferry::Hooks for River {
        fn crossing(&mut self, _: ferry::Bank, _: ferry::Bank) -> Cost {
            self.0
        }
    }
    for (answer, cost) in [(25, 25), (4, 10)] {
        let (planner, mut state) = (&mut Planner::new(), ferry::DEFAULT.initial_state());
        let plan = planner.plan(&state, ferry::Goal::Across, &mut River(answer)).unwrap();
        assert_eq!(plan.cost(), u64::from(cost));
        assert_eq!(state.apply(plan.first().unwrap(), &mut River(answer)).ok(), Some(cost));
    }
}
