//! The planning benchmarks. They print Markdown tables; `docs/performance.md` gives the method.
//!
//! ```sh
//! cargo bench -p bitplan-tests --features peers --bench planning
//! ```

mod case;
mod child;
mod measure;
mod peers;
mod sections;
mod shooter;

use bitplan_tests::fast_downward::FastDownward;
use bitplan_tests::report::Report;
use clap::{Parser, ValueEnum};
use peers::Enhsp;
use sections::Bench;
use std::path::PathBuf;
use std::time::Instant;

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
    /// Take only a few cases, to see that the benchmark works
    #[arg(long)]
    quick: bool,
    /// Leave the peers out of `games` and `experiment`, which then take seconds
    #[arg(long)]
    alone: bool,
    /// Also put the tables and plots into docs/performance.md and the README
    #[arg(long, conflicts_with_all = ["quick", "alone"])]
    write: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
    #[command(subcommand)]
    job: Option<child::Job>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    /// Fast plans in the largest SimpleFPS levels
    Headline,
    /// The static SimpleFPS levels, and cheapest plans in the largest
    Levels,
    /// A domain of 12 facts
    Small,
    /// A domain of 26 flags, from random states
    Flags,
    /// Plan cost in games with distances and counts
    Games,
    /// Work at ten times the places, and at ten times the plan's length
    Scaling,
    /// Mid-plan and random states, cost hooks, unsolvable levels, the longest unit of work
    Situations,
    /// Text to tables, and their sizes
    Compiling,
    /// The debug build time that a level adds
    Building,
    /// The SimpleFPS authors' experiment, with plots
    Experiment,
}

fn main() {
    let arguments = Arguments::parse();
    if let Some(job) = &arguments.job {
        return job.run();
    }
    let Arguments { quick, alone, write, .. } = arguments;
    let (downward, enhsp) = (FastDownward::find(), Enhsp::find());
    if downward.is_none() || enhsp.is_none() {
        eprintln!("A peer is missing: install Java, and run `pip install up-fast-downward up-enhsp`.");
        if write {
            eprintln!("The pages need every peer, so install it or leave out `--write`.");
            std::process::exit(2);
        }
    }
    let mut bench = Bench { report: Report::new(write), downward, enhsp, quick, alone };
    let chosen = |section: &&Section| arguments.sections.is_empty() || arguments.sections.contains(section);
    let mut durations = Vec::new();
    for section in Section::value_variants().iter().filter(chosen) {
        let began = Instant::now();
        match section {
            Section::Headline => sections::headline::run(&mut bench),
            Section::Levels => sections::levels::run(&mut bench),
            Section::Small => sections::small::run(&mut bench, &arguments.small),
            Section::Flags => sections::flags::run(&mut bench),
            Section::Games => sections::games::run(&mut bench),
            Section::Scaling => sections::scaling::run(&mut bench),
            Section::Situations => sections::situations::run(&mut bench),
            Section::Compiling => sections::compiling::run(&mut bench.report, arguments.published.as_deref()),
            Section::Building => sections::building::run(&mut bench.report),
            Section::Experiment => sections::experiment::run(&mut bench),
        }
        let value = section.to_possible_value().expect("no section is hidden");
        let (name, help) = (value.get_name(), value.get_help().expect("each has a comment"));
        durations.push(format!("`{name}` | {help} | {:.0} s", began.elapsed().as_secs_f64()));
    }
    bench.report.rows("sections", "Section | Measures | Takes", &durations);
    bench.report.finish();
}
