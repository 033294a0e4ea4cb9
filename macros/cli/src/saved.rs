//! A level that a game has saved as JSON, in place of a problem.

use bitplan::save::SavedLevel;
use bitplan_compiler::driver::Driver;
use bitplan_compiler::emit::fingerprint;
use bitplan_compiler::model::{Domain, Level, Origin, Range, Span};
use bitplan_compiler::pddl::Ranges;
use bitplan_compiler::report::Diagnostic;

pub fn is_saved_level(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

/// The domain as a game has it, and the level. Returns `None` after adding errors to the driver's report.
pub fn read(driver: &mut Driver, domain: &Domain, source: u32) -> Option<(Domain, Level)> {
    let domain = driver.fit(domain, Vec::new(), Ranges::Roomy)?.domain;
    let text = driver.sources.text(source);
    let file = Span { source, start: 0, end: 0 };
    let restored = serde_json::from_str::<SavedLevel>(text)
        .map_err(|error| {
            let lines: usize =
                text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let at = (lines + error.column().saturating_sub(1)) as u32;
            let help = "give a PDDL problem, or what `level.save()` returns as JSON";
            Diagnostic::error(
                Span { source, start: at, end: at },
                format!("this is no saved level: {error}"),
                help,
            )
        })
        .and_then(|saved| {
            let help = "give the domain that the level was made for";
            saved
                .model(&domain, fingerprint(&domain))
                .map_err(|error| Diagnostic::error(file, error.to_string(), help))
        });
    let restored = restored.map_err(|error| driver.report.push(error)).ok()?;
    for lost in &restored.lost {
        let help = "it is left out; check that this is the domain that the level was made for";
        driver.report.push(Diagnostic::warning("lost", file, lost.to_string(), help));
    }
    if domain.origin != Origin::Rust && domain.facts.iter().any(|fact| fact.range != Range::Bool) {
        let message = "a game scales this domain's numbers to suit its problems, and a save does not say how";
        let help = "if those have fractions or leave values out, expect other results in the game";
        driver.report.push(Diagnostic::warning("unknown_scales", file, message, help));
    }
    // A game names its objects as the domain does, so they get the same spelling in plans.
    let mut level = restored.value;
    if domain.origin == Origin::Rust {
        level.objects.iter_mut().for_each(|object| object.name.span = domain.name.span);
    }
    Some((domain, level))
}
