//! Any text gets tables or an error, never a panic or a hang.
//!
//! `cargo +nightly fuzz run --fuzz-dir tests/fuzz readers CORPUS` runs it. An input is a tree, or a domain of any kind
//! and then perhaps a problem and a plan, with a line `====` between them. The corpus decides which readers get
//! the most attention.

#![no_main]

use bitplan_compiler::driver::Driver;
use bitplan_compiler::export::{self, Numbers};
use bitplan_compiler::model::Origin;
use bitplan_compiler::{Limits, behavior, pddl};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(tokens) = text.strip_prefix("tree").and_then(|_| text.parse().ok()) {
        behavior::expand(tokens);
    }
    let mut limits = Limits::default();
    limits.ground_size = 2_000;
    let mut driver = Driver::new(limits);
    read(&mut driver, text.split("\n====\n"));
    driver.render();
    // It would otherwise keep every text that it has seen.
    proc_macro2::extra::invalidate_current_thread_spans();
});

fn read<'t>(driver: &mut Driver, mut parts: impl Iterator<Item = &'t str>) -> Option<()> {
    let input = driver.domain_text("domain", parts.next().filter(|text| !text.contains("ground_size"))?)?;
    if let (Some(compiled), Some(goal)) =
        (input.levels.first(), input.domain.goals.iter().find(|goal| goal.arity == 0))
    {
        _ = export::pddl(&input.domain, &compiled.level, goal, &[], Numbers::Fluents);
    }
    let source = driver.text("problem", parts.next()?)?;
    let pddl::Task { domain, level, overflow, refunds } = driver.problem(&input.domain, source)?;
    if let Some((text, source)) = parts.next().and_then(|text| Some((text, driver.text("plan", text)?))) {
        if pddl::is_decomposition(text) {
            return pddl::read_decomposition(&domain, &level, source, text, &mut driver.report).map(drop);
        }
        return pddl::read_plan(&domain, &level, source, text, &driver.limits, &mut driver.report).map(drop);
    }
    if let Some((domain, level)) = overflow.map(|overflow| overflow.relaxation(&domain, &level)) {
        driver.compile(&domain, level);
    }
    if let Some((domain, level)) = refunds.map(|refunds| refunds.task(&domain, &level)) {
        driver.compile(&domain, level);
    }
    if domain.origin != Origin::Rust {
        pddl::restore_case(&mut domain.clone(), &mut level.clone(), &driver.sources);
        let problem = driver.read_problem(&input.domain, source)?;
        driver.fit(&input.domain, vec![problem], pddl::Ranges::Roomy);
    }
    driver.compile(&domain, level).map(drop)
}
