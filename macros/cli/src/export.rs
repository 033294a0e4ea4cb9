//! `bitplan export`.

use crate::goal::GoalOption;
use crate::input::{self, Input};
use crate::output::{Failure, write_file};
use bitplan_compiler::export;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A Rust file that holds a `domain!`
    file: PathBuf,
    /// A PDDL problem, to use in place of a level
    problem: Option<PathBuf>,
    /// The folder for domain.pddl and problem.pddl
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// Write numbers as fluents, for numeric planners, and not as objects and tables
    #[arg(long)]
    fluents: bool,
    #[command(flatten)]
    goal: GoalOption,
    #[command(flatten)]
    input: input::Options,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let input = Input::read(&arguments.file, arguments.problem.as_deref(), &arguments.input)?;
    let (domain, level) = (&input.domain, input.level()?);
    if !level.ids.is_empty() {
        let cause = "a saved level from which objects were removed cannot be exported";
        return Err(Failure::usage(cause, "build it again from a new `LevelBuilder`, and save that"));
    }
    let goal = arguments.goal.choose(domain, level)?;
    let style = if arguments.fluents { export::Numbers::Fluents } else { export::Numbers::Tables };
    let files = export::pddl(domain, level, goal.declaration(domain, level), &goal.arguments, style)
        .map_err(|errors| Failure::BadInput(input.render(errors)))?;
    let outputs = [("domain.pddl", files.domain), ("problem.pddl", files.problem)];
    if let Some(problem) = arguments.problem.as_ref().and_then(|path| path.canonicalize().ok())
        && outputs
            .iter()
            .any(|(name, _)| arguments.out.join(name).canonicalize().is_ok_and(|path| path == problem))
    {
        return Err(Failure::usage(
            "the export would overwrite its own input",
            "give `--out` another folder",
        ));
    }
    outputs.iter().try_for_each(|(name, text)| write_file(&arguments.out, name, text))
}
