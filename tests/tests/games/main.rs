//! The game domains that plan quality is measured on.

mod choices;
mod searches;

use bitplan::__private::{Progress, Searcher, Settings};
use bitplan_tests::games::{self, GAMES, Size};
use bitplan_tests::problem::Problem;

#[test]
fn the_suite_has_every_game() {
    let suite = games::suite();
    for game in GAMES {
        assert!(suite.iter().any(|task| task.game.name == game.name), "{}", game.name);
    }
}

/// A change to a domain or its generator would leave the recorded costs stale, or the two languages apart.
#[test]
fn the_smallest_tasks_have_their_recorded_optima_in_both_languages() {
    for task in games::suite().iter().filter(|task| task.step == 1 && task.seed == 1 && task.proved) {
        for domain in [task.game.rust, task.game.pddl] {
            let problem = Problem::read(domain, &task.problem()).unwrap();
            let least = games::least_cost(&problem, task.best_known + 1, usize::MAX);
            assert_eq!(least, Some(task.best_known), "{}", task.name());
        }
    }
}

#[test]
fn generated_problems_have_plans() {
    let searcher = &mut Searcher::default();
    for game in GAMES {
        for seed in 0..8 {
            let problem = game.compile(&game.problem(Size { places: 3 + seed as u32, jobs: 1 }, seed));
            let progress = problem.search(searcher, Settings::default(), 100_000);
            assert_eq!(progress, Progress::Found, "{}", problem.level.name);
            assert_eq!(problem.validate(searcher.best().operators), searcher.best().cost);
        }
    }
}
