//! `--goal`.

use crate::output::Failure;
use bitplan::__private::{Target, tables::Tables};
use bitplan_compiler::model::{Domain, Goal, Level, ObjectId};
use bitplan_compiler::pddl;

#[derive(clap::Args)]
pub struct GoalOption {
    /// The goal, where there are several, with any arguments: 'own(RedMullet)'
    #[arg(long, value_name = "NAME")]
    goal: Option<String>,
}

pub struct ChosenGoal {
    /// Among the domain's goals, which the level's own follows.
    pub index: usize,
    pub arguments: Vec<ObjectId>,
}

impl ChosenGoal {
    pub fn aim(&self, tables: Tables<'_>, target: &mut Target) {
        let goals = tables.goals();
        target.declare(&goals, goals.rows.find(self.index as u32, &self.arguments).next());
    }

    pub fn declaration<'a>(&self, domain: &'a Domain, level: &'a Level) -> &'a Goal {
        domain.goals.iter().chain(&level.goal).nth(self.index).expect("the goal was chosen from these")
    }
}

impl GoalOption {
    pub fn choose(&self, domain: &Domain, level: &Level) -> Result<ChosenGoal, Failure> {
        let plain = |index| Ok(ChosenGoal { index, arguments: Vec::new() });
        let cause = match (&self.goal, &domain.goals[..]) {
            (Some(text), _) => match pddl::find_goal(domain, level, text) {
                Ok((index, arguments)) => return Ok(ChosenGoal { index, arguments }),
                Err(cause) => cause,
            },
            (None, goals) if level.goal.is_some() => return plain(goals.len()),
            (None, [only]) if only.arity == 0 => return plain(0),
            (None, []) => "there is no goal".into(),
            (None, [only]) => format!("the goal `{}` needs arguments", only.name),
            (None, _) => "there are several goals".into(),
        };
        if domain.goals.is_empty() {
            return Err(Failure::usage(
                cause,
                "declare a `goal` in the `domain!`, or use a problem's `:goal`",
            ));
        }
        let choices: Vec<_> = domain.goals.iter().map(|goal| signature(domain, goal)).collect();
        Err(Failure::usage(cause, format!("choose with `--goal`: {}", choices.join(", "))))
    }
}

fn signature(domain: &Domain, goal: &Goal) -> String {
    let types = goal.variables[..goal.arity]
        .iter()
        .map(|parameter| domain.types[parameter.ty.index()].name.to_string());
    match goal.arity {
        0 => format!("`{}`", goal.name),
        _ => format!("`{}({})`", goal.name, types.collect::<Vec<_>>().join(", ")),
    }
}
