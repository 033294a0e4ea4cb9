//! Generates SimpleFPS levels and compiles them to static tables.

use bitplan::build::Build;
use bitplan_generator::{Error, Generator, Goal};

const CONNECTIVITY: f64 = 0.3;
const SEED: u64 = 1;

fn main() -> Result<(), Error> {
    let mut build = Build::new("src/domain.rs");
    for areas in [5, 7, 10] {
        for points in [10, 50, 100] {
            let problem = Generator::new(areas, CONNECTIVITY, points, Goal::All)?.problem(SEED, 0);
            build = build.level_text(format!("a{areas}-n{points}"), problem.text);
        }
    }
    build.write("levels");
    Ok(())
}
