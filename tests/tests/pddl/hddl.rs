//! Totally ordered HDDL: what it means, and what is said of its mistakes.

use crate::mutation::mutated;
use crate::read_within;
use bitplan::__private::{Progress, Searcher, Settings};
use bitplan_compiler::Limits;
use bitplan_compiler::model::Subtask;
use bitplan_tests::problem::Problem;
use fastrand::Rng;

const DOMAIN: &str = include_str!("../api/fixtures/barge/domain.hddl");
const PROBLEM: &str = include_str!("../api/fixtures/barge/market.hddl");

fn edited(old: &str, new: &str) -> (String, String) {
    assert!(DOMAIN.contains(old) != PROBLEM.contains(old), "`{old}` must be in one fixture");
    (DOMAIN.replacen(old, new, 1), PROBLEM.replacen(old, new, 1))
}

/// The text to replace, its replacement, and the length of the plan.
#[rustfmt::skip]
const MEANINGS: &[(&str, &str, Option<u64>)] = &[
    ("(:goal (lies salt mill))", "", Some(4)),
    ("(:goal (lies salt mill))", "(:goal (lies salt lock))", Some(0)),
    ("(deliver wool quay)", "(deliver wool mill)", None),
    ("(deliver wool quay)", "(row mill lock)", None),
    ("(and (deliver salt ?end)", "(and (row quay lock) (row lock quay) (deliver salt ?end)", Some(6)),
    (":parameters (?end - dock)", ":parameters (?end - dock) :constraints (not (= ?end mill))", None),
    ("(not (= ?from ?to))", "(and (sortof ?from - dock) ())", Some(4)),
    ("(not (= ?from ?to))", "(not (sortof ?from - dock))", None),
    ("(< first second)", "(first < second) (< first last)", Some(4)),
    (":ordered-subtasks (and (reach ?via)", ":ORDERED-TASKS (and (and (reach ?via))", Some(4)),
    ("(:task reach", "(:task idle) (:task reach", Some(4)),
    ("(:task reach", "(:task reach :precondition (and) :effect ()", Some(4)),
    (":ordering", ":order", Some(4)),
];

#[test]
fn networks_mean_what_they_say() {
    for (old, new, length) in MEANINGS {
        let (domain, problem) = edited(old, new);
        let (problem, searcher) = (Problem::read(&domain, &problem).unwrap(), &mut Searcher::default());
        let progress = problem.search(searcher, Settings::default(), u64::MAX);
        assert_eq!(progress, if length.is_some() { Progress::Found } else { Progress::Impossible }, "{new}");
        assert_eq!(length.map(|_| problem.validate(searcher.best().operators)), *length, "{new}");
    }
}

/// The text to replace, its replacement, the warning's place, and words that it holds.
#[rustfmt::skip]
const WARNINGS: &[(&str, &str, &str, &str)] = &[
    ("(< second third) ", "", "domain:16:", "nothing orders `(reach ..)` and `(reach ..)`"),
    (":ordered-subtasks (and (deliver", ":subtasks (and (deliver", "problem:5:", "only their written order"),
    ("(:task reach", "(:task reach :precondition (not (moored ?to))", "domain:7:", "`:precondition` is ignored"),
    ("(:task reach", "(:task reach :effect (moored ?to)", "domain:7:", "`:effect` is ignored"),
];

#[test]
fn what_is_not_planned_as_written_gets_a_warning() {
    for (old, new, place, words) in WARNINGS {
        let (domain, problem) = edited(old, new);
        let said = read_within(&domain, &problem, &Limits::default()).1;
        assert!(said.starts_with("warning: "), "{new}\n{said}");
        assert!(said.contains(place), "{new}\n{said}");
        assert!(said.contains(words), "{new}\n{said}");
    }
}

#[test]
fn unordered_subtasks_keep_their_written_order_where_the_ordering_allows() {
    let (domain, problem) = edited("(< first second) (< second third) (< third last)", "(< third last)");
    let (domain, _) = crate::read(&domain, &problem);
    let name = |step: &Subtask| match step {
        Subtask::Verb(verb, ..) => domain.verbs[*verb].name.text.as_str(),
        _ => "reach",
    };
    let steps: Vec<_> = domain.tasks[0].methods[1].steps.iter().map(name).collect();
    assert_eq!(steps, ["reach", "lift", "reach", "land"]);
    assert!(domain.has_unordered_subtasks());
    assert!(!crate::read(DOMAIN, PROBLEM).0.has_unordered_subtasks());
}

#[test]
fn parameters_of_different_subtasks_do_not_multiply() {
    let each = |form: fn(usize) -> String| (0..30).map(form).collect::<String>();
    let (parameters, steps) =
        (each(|index| format!("?d{index} ")), each(|index| format!("(deliver salt ?d{index})")));
    let text = PROBLEM.replace("?end -", &format!("{parameters} -")).replace("(deliver salt ?end)", &steps);
    let (problem, searcher) = (Problem::read(DOMAIN, &text).unwrap(), &mut Searcher::default());
    assert_eq!(problem.search(searcher, Settings::default(), 1_000), Progress::Found);
    problem.validate(searcher.best().operators);
}

/// The text to replace, its replacement, the error's place, and words that it holds.
#[rustfmt::skip]
const FAULTS: &[(&str, &str, &str, &str)] = &[
    ("(< third last)", "(< third last) (< last first)", "domain:17:", "goes in a circle"),
    ("(< third last)", "(< third lest)", "domain:17:", "did you mean `last`?"),
    ("(< third last)", "(> last third)", "domain:17:", "expected `(< FIRST SECOND)`"),
    ("(third (reach", "(second (reach", "domain:16:", "the label `second` is declared twice"),
    ("(reach ?via)", "(raech ?via)", "domain:22:29", "did you mean `reach`?"),
    ("(reach ?via)", "(reach ?via ?to)", "domain:22:28", "takes 1 argument, but has 2"),
    ("(reach ?via)", "(reach ?vai)", "domain:22:35", "did you mean `?via`?"),
    ("(reach ?via)", "reach", "domain:22:28", "expected a task"),
    ("(reach ?from)", "(reach ?c)", "domain:16:", "this place takes the type `dock`"),
    ("    :task (reach ?to)\n    :ordered", "    :ordered", "domain:19:12", "has no `:task`"),
    (":task (reach ?to)", ":task (row ?via ?to)", "domain:21:11", "only a task has methods"),
    (":subtasks ()", ":subtask ()", "domain:12:5", "did you mean `:subtasks`?"),
    (":subtasks ()", ":subtasks () :ordered-tasks ()", "domain:12:", "a second list of subtasks"),
    ("(:method there", "(:method onward", "domain:23:12", "the method `onward` is declared twice"),
    ("(:task reach", "(:task row) (:task reach", "domain:7:10", "is declared twice"),
    ("(:task reach", "(:task reach :duration ()", "domain:7:16", "a task has no other parts"),
    ("(deliver wool quay)", "(deliver wol quay)", "problem:5:", "did you mean `wool`?"),
    ("(deliver wool quay)", "(deliver quay wool)", "problem:5:", "this place takes the type `crate`"),
    ("(lies salt mill)", "(lies salt ?end)", "problem:7:", "unknown variable `?end`"),
];

#[test]
fn mistakes_get_their_place_cause_and_fix() {
    for (old, new, place, words) in FAULTS {
        let (domain, problem) = edited(old, new);
        let (model, said) = read_within(&domain, &problem, &Limits::default());
        assert!(
            model.is_none() && said.contains(place) && said.contains(words) && said.contains("help: "),
            "{new}\n{said}"
        );
    }
}

#[test]
fn damaged_files_are_searched_or_refused() {
    let mut searched = 0;
    for seed in 0..1_000 {
        let rng = &mut Rng::with_seed(seed);
        let read = match rng.bool() {
            true => Problem::read(&mutated(DOMAIN, rng), PROBLEM),
            false => Problem::read(DOMAIN, &mutated(PROBLEM, rng)),
        };
        match read {
            Ok(problem) => {
                assert_ne!(
                    problem.search(&mut Searcher::default(), Settings::default(), 10_000),
                    Progress::Paused
                );
                searched += 1;
            }
            Err(said) => assert!(said.contains("--> ") && said.contains("help: "), "seed {seed}: {said}"),
        }
    }
    assert!(searched > 100, "{searched}");
}
