//! The levels that the tests of the typed API include.

use bitplan::build::Build;

pub fn write() {
    let fixture = |name: &str| format!("tests/api/fixtures/{name}");
    Build::new(fixture("heist.rs")).level(fixture("museum.pddl")).write("maps");
    Build::new(fixture("keywords.pddl")).level(fixture("loop.pddl")).write("keywords");
    Build::new(fixture("well/domain.pddl")).levels_in(fixture("well")).write("well");
    Build::new(fixture("barge/domain.hddl")).levels_in(fixture("barge")).write("barge");
}
