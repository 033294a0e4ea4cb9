//! From text to tables: time beside ferroplan, sizes, and how both grow.

use crate::case::{CONNECTIVITY, Case, G4, SIMPLEFPS, generate, largest, read};
use crate::measure::{repeated, search, settings};
use crate::peers;
use bitplan::Search;
use bitplan_compiler::export::Files;
use bitplan_compiler::model::Domain;
use bitplan_tests::problem::Problem;
use bitplan_tests::report::{Report, Target, figure, kibibytes, size, time};
use bitplan_tests::statistics::{geometric_mean, median};
use std::path::Path;

const LEVELS: u32 = 5;

/// Medians over the levels of one size.
struct Figures {
    operators: f64,
    compile: f64,
    tables: f64,
    search: f64,
    most_tables: usize,
    most_scratch: usize,
}

/// Doors per area stay the same as the level grows.
fn measure(domain: &Domain, scale: u32) -> Figures {
    let texts: Vec<_> = (0..LEVELS)
        .map(|number| generate(10 * scale, CONNECTIVITY / f64::from(scale), 100 * scale, number))
        .collect();
    let compile = |text: &String| Problem::for_domain(domain.clone(), text);
    let levels: Vec<_> = texts.iter().map(compile).collect();
    let runs =
        search(&levels.iter().map(|level| Case::new(level, G4)).collect::<Vec<_>>(), settings(Search::Fast));
    let bytes = levels.iter().map(|level| level.tables().bytes().len());
    Figures {
        operators: median(levels.iter().map(|level| level.tables().operators().rows.count().into())),
        compile: median(texts.iter().map(|text| median(repeated(|| compile(text))))),
        tables: median(bytes.clone().map(|bytes| bytes as f64)),
        search: median(runs.iter().map(|run| run.time())),
        most_tables: bytes.max().unwrap_or(0),
        most_scratch: runs.iter().map(|run| run.scratch_bytes).max().unwrap_or(0),
    }
}

pub fn run(report: &mut Report, published: Option<&Path>) {
    beside_ferroplan(report, published);
    let mut plain = SIMPLEFPS.clone();
    plain.facts.iter_mut().for_each(|fact| fact.sensed.clear());
    let mut rows = Vec::new();
    for (name, domain) in [("nothing sensed", &plain), ("as shipped", &SIMPLEFPS)] {
        let sizes = [1, 10].map(|scale| (scale, measure(domain, scale)));
        rows.extend(sizes.iter().map(|(scale, figures)| {
            let Figures { operators, compile, tables, search, most_scratch, .. } = *figures;
            let cells = [time(compile), size(tables as usize), time(search), size(most_scratch)].join(" | ");
            format!("{} areas, {} points, {name} | {operators} | {cells}", 10 * scale, 100 * scale)
        }));
        let [(_, usual), (_, large)] = sizes;
        for (figure, measured, most) in [
            ("The largest tables in KiB", kibibytes(usual.most_tables), 256.0),
            ("The most scratch in KiB", kibibytes(usual.most_scratch), 128.0),
            ("Growth of tables at ten times the size", large.tables / usual.tables, 20.0),
            ("Growth of compile time at ten times the size", large.compile / usual.compile, 25.0),
        ] {
            report.target(&format!("{figure}, {name}"), measured, Target::AtMost(most));
        }
    }
    report.table("sizes", "Level | Operators | Text to tables | Tables | `fast` | Most scratch", rows);
}

/// Both read the same two texts.
fn beside_ferroplan(report: &mut Report, published: Option<&Path>) {
    let exported: Vec<_> = largest(LEVELS).iter().map(|level| Case::new(level, G4).export()).collect();
    let published = published.map(|path| {
        let domain =
            std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let files =
            |number| Files { domain: domain.clone(), problem: generate(10, CONNECTIVITY, 100, number) };
        ("The published domain, untyped", (0..LEVELS).map(files).collect())
    });
    let race = |files: &Files| {
        (median(repeated(|| read(files))), median(repeated(|| peers::ferroplan::session(files))))
    };
    let mut rows = Vec::new();
    for (name, files) in published.into_iter().chain([("Our `domain!`, exported with its types", exported)]) {
        let (ours, theirs): (Vec<_>, Vec<_>) = files.iter().map(race).unzip();
        let ratio = geometric_mean(theirs.clone()) / geometric_mean(ours.clone());
        rows.push(format!("{name} | {} | {} | {}×", time(median(ours)), time(median(theirs)), figure(ratio)));
        report.target(&format!("{name}: `Session::new` over text to tables"), ratio, Target::AtLeast(10.0));
    }
    report.rows(
        "compiling",
        "From PDDL text to ready to search | bitplan | ferroplan's `Session::new` | Ratio",
        &rows,
    );
}
