//! The explanations of `bitplan plan`.

use crate::goal::ChosenGoal;
use crate::output::Failure;
use bitplan::__private::tables::{OperatorId, Tables};
use bitplan::__private::{DefaultHooks, Engine, Explainer, Question, Target};
use bitplan::PartialOrder;
use bitplan_compiler::model::{Domain, Level};
use bitplan_compiler::pddl;

/// Units of work for explaining an impossible goal unasked. It keeps the answer from coming much later.
const USUAL_BUDGET: u64 = 2_000_000;
/// With `--explain`, this many times the work of the search is added.
const THOROUGHNESS: u64 = 10;

#[derive(clap::Args)]
pub struct ExplainOptions {
    /// Say what each step is for and which can run together, or look harder for why there is no plan
    #[arg(long)]
    explain: bool,
    /// Say on standard error why an action cannot run at the start: 'open(Gate)'
    #[arg(long, value_name = "ACTION")]
    why_not: Vec<String>,
}

impl ExplainOptions {
    /// The answers to `--why-not`.
    pub fn actions(&self, domain: &Domain, level: &Level, tables: Tables<'_>) -> Result<String, Failure> {
        let answer = |text: &String| {
            let (verb, arguments) = pddl::find_action(domain, level, text)
                .map_err(|cause| Failure::usage(cause, "give `--why-not` a verb with its arguments"))?;
            let (state, hooks) = (&start(tables), &mut DefaultHooks::new(tables));
            let blocked = Explainer::new(tables, state).action(hooks, verb as u32, &arguments);
            Ok(blocked.map_or_else(|| format!("`{text}` can run at the start\n"), |why| format!("{why}\n")))
        };
        self.why_not.iter().map(answer).collect()
    }

    /// For a goal that `work` units of search have proved impossible.
    pub fn impossible(&self, tables: Tables<'_>, goal: &ChosenGoal, work: u64) -> Failure {
        let budget = USUAL_BUDGET + if self.explain { THOROUGHNESS * work } else { 0 };
        let (state, hooks) = (&start(tables), &mut DefaultHooks::new(tables));
        let question = Question::Declared(goal.index as u32, &goal.arguments);
        let why = Explainer::new(tables, state).goal(hooks, question, true, budget);
        let lines = why.map(|why| why.to_string()).unwrap_or_default();
        Failure::NoPlan(lines.lines().fold("no plan exists".into(), |text, line| text + "\n  " + line))
    }

    /// Lines about a plan, if they were asked for.
    pub fn plan(
        &self,
        tables: Tables<'_>,
        goal: &ChosenGoal,
        operators: &[OperatorId],
    ) -> Option<Vec<String>> {
        if !self.explain {
            return None;
        }
        let (state, hooks) = (&start(tables), &mut DefaultHooks::new(tables));
        let (mut order, mut target) = (PartialOrder::new(), Target::default());
        goal.aim(tables, &mut target);
        order.analyze(&mut Engine::new(tables, hooks, None), state, operators, &target).ok()?;
        let purposes = Explainer::new(tables, state).plan(operators, &order).to_string();
        let groups = order.layers().filter(|layer| layer.len() > 1).map(|layer| {
            let numbers: Vec<_> = layer.iter().map(|step| (step + 1).to_string()).collect();
            format!("steps {} can run together", numbers.join(", "))
        });
        Some(purposes.lines().map(String::from).chain(groups).collect())
    }
}

fn start(tables: Tables<'_>) -> Vec<u64> {
    tables.facts().initial_state().collect()
}
