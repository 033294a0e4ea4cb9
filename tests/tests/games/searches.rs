//! What a search promises holds for tours too: with fuel, mounts, doors and refills.

use allocation_counter::measure;
use bitplan::__private::{DefaultHooks, Progress, Quality, Searcher, Settings};
use bitplan::Search;
use bitplan_tests::games::{GAMES, Size};
use bitplan_tests::problem::Problem;
use bitplan_tests::tuning::random_tuning;
use fastrand::Rng;

const BUDGET: u64 = 600;

fn problems() -> impl Iterator<Item = Problem> {
    GAMES.iter().map(|game| game.compile(&game.problem(Size::step(2), 1)))
}

#[test]
fn slices_give_the_same_plan_and_allocate_nothing_when_warm() {
    let settings = Settings { search: Search::Anytime, ..Settings::default() };
    for problem in problems() {
        let (searcher, hooks) = (&mut Searcher::default(), &mut DefaultHooks::new(problem.tables()));
        problem.search(searcher, settings, BUDGET);
        let whole = (searcher.best().operators.to_vec(), searcher.work());
        assert_eq!(problem.validate(&whole.0), searcher.best().cost);
        let sliced = measure(|| {
            problem.start(searcher, settings);
            (0..BUDGET).for_each(|_| _ = searcher.run(problem.tables(), hooks, 1));
        });
        assert_eq!((searcher.best().operators.to_vec(), searcher.work()), whole, "{}", problem.level.name);
        assert_eq!(sliced.count_total, 0, "{}", problem.level.name);
    }
}

#[test]
fn a_search_keeps_to_its_memory_cap_with_any_thresholds() {
    let (rng, mut plans) = (&mut Rng::with_seed(0), 0);
    for problem in problems() {
        for memory_cap in [20, 40, 60, 90, 140, 300].map(|kibibytes| kibibytes << 10) {
            let searcher = &mut Searcher::default();
            let settings = Settings {
                search: Search::Anytime,
                memory_cap,
                tuning: random_tuning(rng),
                ..Settings::default()
            };
            assert_ne!(problem.search(searcher, settings, BUDGET / 2), Progress::Impossible);
            assert!(searcher.scratch_bytes() <= memory_cap, "{} {settings:?}", problem.level.name);
            if searcher.best().quality != Quality::Partial {
                assert_eq!(problem.validate(searcher.best().operators), searcher.best().cost);
                plans += 1;
            }
        }
    }
    assert!(plans >= 2 * GAMES.len(), "{plans}");
}
