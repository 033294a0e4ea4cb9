//! `bitplan generate`.

use crate::output::{Failure, write_file};
use bitplan_generator::{Error, Generator, Goal};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// Areas in a level
    #[arg(short, long, value_name = "N", default_value_t = 10)]
    areas: u32,
    /// The chance that two areas are connected, from 0 to 1
    #[arg(short, long, value_name = "CHANCE", default_value_t = 0.3)]
    connectivity: f64,
    /// Points of interest: guns, knives, medikits and cover
    #[arg(short = 'n', long, value_name = "N", default_value_t = 100)]
    points: u32,
    /// g1 wound the player, g2 take cover, g3 heal, or g4 all three
    #[arg(short, long, default_value_t = Goal::All)]
    goal: Goal,
    /// Problems to write
    #[arg(short, long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    levels: u32,
    /// The same seed gives the same problems
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments { areas, connectivity, points, goal, levels, seed, ref out } = *arguments;
    let generator = Generator::new(areas, connectivity, points, goal).map_err(|error| {
        let given = match error {
            Error::Areas => format!("-a {areas}"),
            Error::Connectivity => format!("-c {connectivity}"),
            _ => format!("-n {points}"),
        };
        Failure::usage(format!("no problem can be made with `{given}`"), error)
    })?;
    (0..levels).try_for_each(|number| {
        let problem = generator.problem(seed, number);
        write_file(out, &format!("{}.pddl", problem.name), &problem.text)
    })
}
