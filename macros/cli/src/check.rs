//! `bitplan check`.

use crate::input::{self, Input};
use crate::output::{Failure, counted, print};
use bitplan::__private::tables::Tables;
use bitplan_compiler::model::{Domain, Level};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A PDDL domain, or a Rust file that holds a `domain!`
    domain: PathBuf,
    /// A PDDL problem, or a level that a game has saved as JSON
    problem: Option<PathBuf>,
    #[command(flatten)]
    input: input::Options,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let mut input = Input::read(&arguments.domain, arguments.problem.as_deref(), &arguments.input)?;
    let levels = input.compile()?;
    let domain = &input.domain;
    let (facts, verbs) = (counted(domain.facts.len(), "fact"), counted(domain.verbs.len(), "verb"));
    print(&format!("domain {}: {facts}, {verbs}", domain.name))?;
    levels
        .iter()
        .try_for_each(|compiled| print(&sizes(domain, &compiled.level, Tables::new(&compiled.tables))))
}

fn sizes(domain: &Domain, level: &Level, tables: Tables<'_>) -> String {
    let operators = tables.operators();
    let mut by_verb = vec![(0, 0); domain.verbs.len()];
    for operator in operators.ids() {
        let (actions, literals) = &mut by_verb[operators.rows.get(operator.0).0 as usize];
        *actions += 1;
        *literals += operators.get(operator).pre().len() + operators.get(operator).effects().count();
    }
    let mut text = format!(
        "\nlevel {}: {}, {}, {} a state, {} of tables\n",
        level.name,
        counted(level.all_objects(domain).count(), "object"),
        counted(operators.rows.count() as usize, "operator"),
        counted(8 * tables.facts().words as usize, "byte"),
        counted(tables.bytes().len(), "byte"),
    );
    text += "  operators   literals  verb\n";
    for (verb, (actions, literals)) in domain.verbs.iter().zip(by_verb) {
        text += &format!("  {actions:>9}  {literals:>9}  {}\n", verb.name);
    }
    text + &crate::solved::report(tables)
}
