//! The tasks whose units are counted.

use bitplan_generator::{Generator, Goal};
use bitplan_tests::games;
use bitplan_tests::problem::Problem;
use bitplan_tests::resource_domain::Shape;
use std::fs;
use std::path::{Path, PathBuf};

const SIMPLEFPS: &str = include_str!("../../../generated/src/domain.rs");
const SIMPLEFPS_LEVELS: u32 = 12;
const SHAPES: [(&str, Shape); 4] = [
    ("flags", Shape::FLAGS),
    ("counters", Shape::COUNTERS),
    ("routes", Shape::ROUTES),
    ("economy", Shape::ECONOMY),
];
const SEEDS: u64 = 15;

pub struct Task {
    pub suite: String,
    pub name: String,
    pub problem: Problem,
}

/// Our suites and then `most` tasks of each `listed` one, without the tasks whose names lack `only`.
pub fn tasks(listed: &[PathBuf], most: usize, only: &str) -> Vec<Task> {
    let mut tasks = Vec::new();
    let mut add = |suite: &str, name: String, read: &dyn Fn() -> Result<Problem, String>| {
        if format!("{suite}/{name}").contains(only) {
            match read() {
                Ok(problem) => tasks.push(Task { suite: suite.into(), name, problem }),
                Err(cause) => eprintln!("{suite}/{name} is left out: {}", cause.lines().next().unwrap_or("")),
            }
        }
    };
    let generator = Generator::new(10, 0.3, 100, Goal::All).expect("the size is in range");
    for number in 0..SIMPLEFPS_LEVELS {
        add("SimpleFPS", number.to_string(), &|| {
            Problem::read(SIMPLEFPS, &generator.problem(1, number).text)
        });
    }
    for task in games::suite().iter().filter(|task| task.seed == 1) {
        add("Games", task.name(), &|| Problem::read(task.game.rust, &task.problem()));
    }
    for (name, shape) in SHAPES {
        for seed in 0..SEEDS {
            add("Small", format!("{name}-{seed}"), &|| Ok(Problem::from_rust(&shape.text(seed))));
        }
    }
    for path in listed {
        let table = text(path).unwrap_or_else(|cause| panic!("{cause}"));
        let folder = path.parent().expect("the table is in a folder");
        let suite = path.strip_prefix(folder.parent().unwrap_or(folder)).unwrap_or(path).with_extension("");
        let wanted = |row: &&str| !row.starts_with('#') && !row.contains("\terror");
        let rows: Vec<_> = table.lines().filter(wanted).collect();
        let count = if only.is_empty() { most.min(rows.len()) } else { rows.len() };
        for row in (0..count).map(|index| rows[index * rows.len() / count]) {
            if let [domain, problem, ..] = row.split('\t').collect::<Vec<_>>()[..] {
                let name = if problem == "-" { domain } else { problem };
                add(&suite.to_string_lossy(), name.into(), &|| listed_problem(folder, domain, problem));
            }
        }
    }
    tasks
}

/// A `domain!` beside a PDDL domain stands in for it. A dash for a problem means the domain's own level.
fn listed_problem(folder: &Path, domain: &str, problem: &str) -> Result<Problem, String> {
    let domain = folder.join(domain);
    let domain = text(&domain.with_extension("rs")).or_else(|_| text(&domain))?;
    if problem == "-" {
        Ok(Problem::from_rust(&domain))
    } else {
        Problem::read(&domain, &text(&folder.join(problem))?)
    }
}

fn text(path: &Path) -> Result<String, String> {
    let bytes = fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into())
}
