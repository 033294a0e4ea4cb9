//! The planning benchmarks. They print Markdown tables; `docs/performance.md` gives the method.
//!
//! ```sh
//! cargo bench -p bitplan-tests --features peers --bench planning
//! ```

mod case;
mod measure;
mod peers;
mod report;
mod sections;
mod shooter;

use bitplan_tests::fast_downward::FastDownward;
use clap::{Parser, ValueEnum};
use report::Report;
use std::path::PathBuf;

#[derive(Parser)]
struct Arguments {
    /// The sections to run; all by default
    #[arg(value_enum)]
    sections: Vec<Section>,
    /// A further folder for `small`, whose `domain.pddl` and `problem.pddl` have up to 20 facts
    #[arg(long, value_name = "FOLDER")]
    small: Vec<PathBuf>,
    /// The published SimpleFPS domain, which is untyped, for `compiling`
    #[arg(long, value_name = "FILE")]
    published: Option<PathBuf>,
    /// Also put the tables into docs/performance.md
    #[arg(long)]
    write: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    /// The static SimpleFPS levels, and more of the largest size, beside the peers
    Levels,
    /// A domain of 12 facts, beside the peers
    Small,
    /// Mid-plan and random states, cost hooks, unsolvable levels, probes off, the longest unit of work
    Situations,
    /// Text to tables, sizes, and ten times the size
    Compiling,
    /// The debug build time that a level adds
    Building,
    /// The SimpleFPS authors' experiment, with plots
    Experiment,
}

fn main() {
    let arguments = Arguments::parse();
    let (report, downward) = (&mut Report::new(arguments.write), FastDownward::find());
    if downward.is_none() {
        eprintln!("Fast Downward is left out; `pip install up-fast-downward` adds it.");
    }
    let chosen = |section: &&Section| arguments.sections.is_empty() || arguments.sections.contains(section);
    for section in Section::value_variants().iter().filter(chosen) {
        match section {
            Section::Levels => sections::levels::run(report, downward.as_ref()),
            Section::Small => sections::small::run(report, downward.as_ref(), &arguments.small),
            Section::Situations => sections::situations::run(report),
            Section::Compiling => sections::compiling::run(report, arguments.published.as_deref()),
            Section::Building => sections::building::run(report),
            Section::Experiment => sections::experiment::run(report),
        }
    }
    report.print_targets();
}
