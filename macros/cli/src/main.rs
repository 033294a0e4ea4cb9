//! The `bitplan` command. Each subcommand has a file, with its arguments and what it does.

mod check;
mod costs;
mod doubt;
mod explain;
mod export;
mod generate;
mod goal;
mod hierarchy;
mod input;
mod methods;
mod output;
mod plan;
mod saved;
mod session;
mod solved;
mod validate;
mod view;

use clap::Parser;
use output::Failure;
use std::process::ExitCode;

/// The compiler recurses over formulas, and `--max-nesting` lets them be deep. Untouched pages cost nothing.
const STACK_BYTES: usize = 256 << 20;

/// Plans for game characters, from PDDL or from a Rust file that holds a `domain!`.
#[derive(Parser)]
#[command(name = "bitplan", version, after_help = output::EXIT_STATUSES)]
enum Command {
    /// Find a plan and print its steps
    Plan(plan::Arguments),
    /// Show errors, warnings and the size of the tables
    Check(check::Arguments),
    /// Replay a plan and name the first false condition
    Validate(validate::Arguments),
    /// Write a `domain!` as PDDL, for other planners
    Export(export::Arguments),
    /// Write SimpleFPS problems
    Generate(generate::Arguments),
    /// Draw a recorded trace as one web page
    View(view::Arguments),
}

impl Command {
    fn run(&self) -> Result<(), Failure> {
        match self {
            Self::Plan(arguments) => plan::run(arguments),
            Self::Check(arguments) => check::run(arguments),
            Self::Validate(arguments) => validate::run(arguments),
            Self::Export(arguments) => export::run(arguments),
            Self::Generate(arguments) => generate::run(arguments),
            Self::View(arguments) => view::run(arguments),
        }
    }
}

fn main() -> ExitCode {
    let command = Command::parse();
    let result = std::thread::scope(|scope| {
        match std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || command.run()) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => command.run(),
        }
    });
    result.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
