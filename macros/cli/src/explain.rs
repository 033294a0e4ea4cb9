//! The explanations of `bitplan plan`.

use crate::goal::ChosenGoal;
use crate::output::Failure;
use bitplan::__private::tables::Tables;
use bitplan::__private::{DefaultHooks, Engine, Explainer, Question, Searcher, Target};
use bitplan::explain::Impossibility;
use bitplan::{NoPlan, PartialOrder};
use bitplan_compiler::model::{Domain, Level};
use bitplan_compiler::pddl;

/// Units of work for explaining an impossible goal unasked. It keeps the answer from coming much later.
const USUAL_BUDGET: u64 = 2_000_000;
/// With `--explain`, this many times the work of the search is added.
const THOROUGHNESS: u64 = 10;

#[derive(clap::Args)]
pub struct ExplainOptions {
    /// Say what each step is for and which can run together, show a task's methods, or look harder for why there is no plan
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
    pub fn impossible(&self, domain: &Domain, tables: Tables<'_>, goal: &ChosenGoal, work: u64) -> Failure {
        let budget = USUAL_BUDGET + if self.explain { THOROUGHNESS * work } else { 0 };
        let (state, hooks) = (&start(tables), &mut DefaultHooks::new(tables));
        let question = Question::Declared(goal.index as u32, &goal.arguments);
        let docs = domain.facts.iter().map(|fact| fact.name.docs.as_str());
        let (explainer, goals) = (Explainer::new(tables, state).with_docs(docs), tables.goals());
        let why = match goals
            .rows
            .find(goal.index as u32, &goal.arguments)
            .any(|row| goals.script(row).is_some())
        {
            true => explainer.dead_ends(hooks, goal.index as u32, &goal.arguments),
            false => explainer.goal(hooks, question, true, budget).impossibility(),
        };
        Failure::NoPlan(indented("no plan exists", why))
    }

    /// For a goal with `do:` that has failed after an `achieve`, or with unordered subtasks.
    pub fn inconclusive(&self, domain: &Domain, tables: Tables<'_>, goal: &ChosenGoal) -> Failure {
        let (state, hooks) = (&start(tables), &mut DefaultHooks::new(tables));
        let why = Explainer::new(tables, state).dead_ends(hooks, goal.index as u32, &goal.arguments);
        let cause = match domain.has_unordered_subtasks() {
            true => "no plan has the unordered subtasks in their written order, and no other is tried".into(),
            false => NoPlan::Inconclusive.to_string(),
        };
        Failure::OutOfBudget(indented(&format!("no answer: {cause}"), why))
    }

    /// Lines about a plan, if they were asked for.
    pub fn plan(&self, tables: Tables<'_>, goal: &ChosenGoal, searcher: &Searcher) -> Option<Vec<String>> {
        let operators = searcher.best().operators;
        if !self.explain {
            return None;
        }
        let (state, hooks) = (&start(tables), &mut DefaultHooks::new(tables));
        if let Some(tree) = Explainer::new(tables, state).decomposition(hooks, searcher.outline(), None) {
            return Some(tree.to_string().lines().map(String::from).collect());
        }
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

fn indented(verdict: &str, why: Option<Impossibility>) -> String {
    let lines = why.map(|why| why.to_string()).unwrap_or_default();
    lines.lines().fold(verdict.into(), |text, line| text + "\n  " + line)
}

fn start(tables: Tables<'_>) -> Vec<u64> {
    tables.facts().initial_state().collect()
}
