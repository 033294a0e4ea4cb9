//! Domains of flags against Dijkstra's search on masks: with whole lists, lists that are cut short and none, and with closed and
//! surcharged verbs.

use bitplan::__private::{Game, Progress, Quality, Searcher, Settings, Strategy};
use bitplan::{Planner, Search};
use bitplan_compiler::Limits;
use bitplan_compiler::model::Class;
use bitplan_compiler::solve::{self, Request};
use bitplan_tables::{Items, OperatorId, Rows, Tables};
use bitplan_tests::problem::Problem;
use bitplan_tests::tuning::random_tuning;
use fastrand::Rng;
use std::collections::BTreeSet;

const FLAGS: usize = 9;
const VERBS: usize = 16;

/// Some flags, and their values.
#[derive(Clone, Copy)]
struct Literals(usize, usize);

impl Literals {
    fn random(rng: &mut Rng, count: usize) -> Self {
        let mask = (0..count).fold(0, |mask, _| mask | 1 << rng.u32(..FLAGS as u32));
        Self(mask, mask & (rng.u32(..) | rng.u32(..)) as usize)
    }

    fn hold(self, state: usize) -> bool {
        state & self.0 == self.1
    }

    fn text(self) -> String {
        let literal = |flag| format!("{}f{flag}", if self.1 >> flag & 1 == 0 { "!" } else { "" });
        (0..FLAGS).filter(|flag| self.0 >> flag & 1 == 1).map(literal).collect::<Vec<_>>().join(", ")
    }
}

struct Verb {
    pre: Literals,
    effect: Literals,
    cost: u32,
}

/// For each verb its surcharge, or `None` if it is closed.
struct Rules<'a>(&'a [Option<u32>], Rows<'a>);

impl Rules<'_> {
    fn verb(&self, operator: OperatorId) -> usize {
        self.1.get(operator.0).0 as usize
    }
}

impl Game for Rules<'_> {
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
        self.0.contains(&None)
    }

    fn allows(&mut self, operator: OperatorId) -> bool {
        self.0[self.verb(operator)].is_some()
    }

    fn has_surcharges(&self) -> bool {
        self.0.iter().any(|surcharge| *surcharge > Some(0))
    }

    fn surcharge(&mut self, operator: OperatorId) -> u32 {
        self.0[self.verb(operator)].unwrap_or(0)
    }
}

fn text(verbs: &[Verb], goal: Literals) -> String {
    let facts: String = (0..FLAGS).map(|flag| format!("sensed f{flag}; ")).collect();
    let verb = |(index, Verb { pre, effect, cost }): (usize, &Verb)| {
        format!("verb v{index} {{ pre: {}; effect: {}; cost: {cost}; }}\n", pre.text(), effect.text())
    };
    let verbs: String = verbs.iter().enumerate().map(verb).collect();
    format!("bitplan::domain! {{ mod random; {facts}\n{verbs} goal end {{ want: {}; }} }}", goal.text())
}

/// The state after a verb, and what the step costs.
fn step(verb: &Verb, surcharge: Option<u32>, state: usize) -> Option<(usize, u64)> {
    let cost = verb.cost.saturating_add(surcharge?);
    verb.pre.hold(state).then_some((state & !verb.effect.0 | verb.effect.1, cost.into()))
}

fn least_cost(verbs: &[Verb], surcharges: &[Option<u32>], start: usize, goal: Literals) -> Option<u64> {
    let mut open = BTreeSet::from([(0, start)]);
    let mut closed = [false; 1 << FLAGS];
    while let Some((cost, state)) = open.pop_first() {
        if goal.hold(state) {
            return Some(cost);
        }
        if !std::mem::replace(&mut closed[state], true) {
            let steps =
                verbs.iter().zip(surcharges).filter_map(|(verb, surcharge)| step(verb, *surcharge, state));
            open.extend(steps.filter(|(next, _)| !closed[*next]).map(|(next, price)| (cost + price, next)));
        }
    }
    None
}

#[test]
fn searches_on_flags_are_right_with_any_list() {
    let searcher = &mut Searcher::default();
    let mut cut_lists = 0;
    let mut plans = 0;
    for seed in bitplan_tests::seeds(60) {
        let rng = &mut Rng::with_seed(seed);
        let costs = [0, 1, 1, 1, 2, 3, 5, 8, 13, u32::MAX];
        let verb = |_| Verb {
            pre: Literals::random(rng, 2),
            effect: Literals::random(rng, 2),
            cost: costs[rng.u32(..10) as usize],
        };
        let verbs: Vec<_> = (0..VERBS).map(verb).collect();
        let goal = Literals::random(rng, 4);
        let text = text(&verbs, goal);
        // The compiler refuses some random goals, since nothing gives what they want.
        let Some(problem) = Problem::try_from_rust(&text) else { continue };
        let Problem { domain, level, .. } = &problem;
        assert_eq!(domain.class([level].into_iter()), Class::Flags);
        let request = Request { demanded: &[], levels: 120 };
        let cut = solve::compile(domain, level, &Limits::default(), request).unwrap();
        let list = Tables::new(&cut).solutions().list(0);
        cut_lists += usize::from(list.is_some_and(|list| list.bound().is_some()));
        for round in 0..24 {
            let rule =
                |_| if round % 2 == 0 || rng.u8(..5) > 0 { Some(0) } else { [None, Some(4)][rng.usize(..2)] };
            let surcharges: Vec<_> = (0..VERBS).map(rule).collect();
            let start = rng.u32(..1 << FLAGS) as usize;
            let least = least_cost(&verbs, &surcharges, start, goal);
            plans += usize::from(least > Some(0));
            let tables = if round % 3 == 0 { problem.tables() } else { Tables::new(&cut) };
            for search in [Search::Fast, Search::Cheapest] {
                let mut settings = Settings { probes: round % 3 < 2, ..Settings::new(Strategy::FLAGS) };
                settings.set_search(search);
                if round >= 12 {
                    settings.tuning = random_tuning(rng);
                    settings.tuning.mask_units = rng.u32(..2);
                }
                let game = &mut Rules(&surcharges, tables.operators().rows);
                searcher.start(&[start as u64], settings).declare(&tables.goals(), problem.goal_row());
                let progress =
                    (0..100_000).map(|_| searcher.run(tables, game, 1)).find(|end| *end != Progress::Paused);
                let best = searcher.best();
                let context =
                    format!("seed {seed}, round {round}, {search:?}: {best:?} for {least:?}\n{text}");
                assert_eq!(
                    progress,
                    Some(least.map_or(Progress::Impossible, |_| Progress::Found)),
                    "{context}"
                );
                let Some(least) = least else { continue };
                let take = |(state, cost), operator: &OperatorId| {
                    let verb = game.verb(*operator);
                    step(&verbs[verb], surcharges[verb], state).map(|(next, price)| (next, cost + price))
                };
                let (end, cost) = best.operators.iter().try_fold((start, 0), take).expect(&context);
                assert!(goal.hold(end), "{context}");
                assert_eq!(cost, best.cost, "{context}");
                assert!(search == Search::Fast || best.quality == Quality::Cheapest, "{context}");
                assert!(best.quality != Quality::Cheapest || cost == least, "{context}");
            }
        }
    }
    assert!(cut_lists >= 10, "{cut_lists} lists were cut short");
    assert!(plans >= 200, "{plans} starts needed a plan");
}

/// Each of many chores needs the one broom or undoes another, so there are far too many states to try.
#[test]
fn a_long_list_of_chores_takes_little_work() {
    for (cost, extra, outcome) in
        [(1, "", Progress::Found), (0, "", Progress::Found), (1, ", ate, sold", Progress::Impossible)]
    {
        let each = |text: &dyn Fn(usize) -> String| (0..24).map(text).collect::<String>();
        let problem = Problem::from_rust(&format!(
            "bitplan::domain! {{ mod chores; sensed broom; sensed cake; sensed ate; sensed sold; sensed rested; {} {}
                verb fetch {{ effect: broom; cost: 2; }}
                verb rest {{ effect: rested, !broom; }}
                verb eat {{ pre: cake; effect: ate, !cake; }}
                verb sell {{ pre: cake; effect: sold, !cake; }}
                goal tidy {{ want: {} broom {extra}; }}
                init: cake;
            }}",
            each(&|room| format!("sensed swept{room}; ")),
            each(&|room| format!("verb sweep{room} {{ pre: broom, rested; effect: swept{room}, !rested; cost: {cost}; }} ")),
            each(&|room| format!("swept{room}, ")),
        ));
        let searcher = &mut Searcher::default();
        assert_eq!(problem.search(searcher, Settings::default(), 2000), outcome);
        if outcome == Progress::Found {
            assert_eq!(problem.validate(searcher.best().operators), 24 * (3 + cost));
        }
    }
}

#[test]
fn hooks_close_and_price_the_verbs_of_flags() {
    bitplan::domain! {
        mod ferry;
        var across;
        hook is_running() -> bool;
        hook fare() -> Cost;
        verb ride { pre: is_running(); effect: across; cost: fare(); }
        verb swim { effect: across; cost: 10; }
        goal cross { want: across; }
    }
    struct Timetable(bool, u32);
    impl ferry::Hooks for Timetable {
        fn is_running(&mut self) -> bool {
            self.0
        }

        fn fare(&mut self) -> u32 {
            self.1
        }
    }
    let state = ferry::DEFAULT.initial_state();
    for (mut timetable, cost) in
        [(Timetable(true, 3), 3), (Timetable(true, 30), 10), (Timetable(false, 3), 10)]
    {
        assert_eq!(Planner::new().plan(&state, ferry::Goal::Cross, &mut timetable).unwrap().cost(), cost);
    }
}
