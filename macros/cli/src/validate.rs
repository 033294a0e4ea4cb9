//! `bitplan validate`.

use crate::goal::GoalOption;
use crate::input::{self, Input};
use crate::output::{Failure, counted, print, unscaled};
use bitplan::__private::tables::replay::{Defaults, FalseCondition, Refusal, Replay};
use bitplan_compiler::model::Span;
use bitplan_compiler::pddl::write_step;
use bitplan_compiler::report::Diagnostic;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(allow_missing_positional = true)]
pub struct Arguments {
    /// A PDDL domain, or a Rust file that holds a `domain!`
    domain: PathBuf,
    /// A PDDL problem; leave it out to use a level of the `domain!`
    problem: Option<PathBuf>,
    /// A file with one `(verb argument ..)` a line
    plan: PathBuf,
    #[command(flatten)]
    goal: GoalOption,
    #[command(flatten)]
    input: input::Options,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let mut input = Input::read(&arguments.domain, arguments.problem.as_deref(), &arguments.input)?;
    let goal = arguments.goal.choose(&input.domain, input.level()?)?;
    let steps = input.read_plan(&arguments.plan)?;
    let invalid = |error| Failure::NoPlan(input.render(vec![error]));

    let (domain, level) = (&input.domain, input.level()?);
    let (replay, hooks) = (Replay::new(domain, level), &mut Defaults(domain));
    let (mut world, mut cost) = (replay.start(), 0);
    for (number, step) in (1..).zip(&steps) {
        let (index, objects) = step.action.as_ref().map_err(|cause| {
            let message = format!("the plan is invalid at step {number}: {cause}");
            invalid(Diagnostic::error(step.span, message, "check that the plan is for this domain and level"))
        })?;
        let verb = &domain.verbs[*index];
        let next = replay.apply(&world, verb, objects, hooks).map_err(|refusal| {
            if let Refusal::OutOfRange(instance) = &refusal
                && domain.facts[instance.0.index()].unbounded
            {
                let cause = replay.describe(&refusal, verb);
                return Failure::OutOfBudget(format!(
                    "no answer: step {number} cannot be followed, since {cause}"
                ));
            }
            let place = format!("at step {number}, {}", write_step(domain, level, *index, objects));
            invalid(if refusal == Refusal::Precondition {
                false_condition(
                    step.span,
                    &place,
                    &replay.false_preconditions(&world, verb, objects, hooks, 1)[0],
                )
            } else {
                let message = format!("the plan is invalid {place}: {}", replay.describe(&refusal, verb));
                Diagnostic::error(step.span, message, "change or remove this step")
            })
        })?;
        (world, cost) = (next.world, cost + u64::from(next.cost));
    }
    if let [unmet] =
        &replay.false_wants(&world, goal.declaration(domain, level), &goal.arguments, hooks, 1)[..]
    {
        let last = steps.last().map_or(unmet.span, |step| step.span);
        let place = format!("since the goal is not met after {}", counted(steps.len(), "step"));
        return Err(invalid(false_condition(last, &place, unmet)));
    }
    let cost = unscaled(domain, cost);
    print(&format!("valid: {}, cost = {cost}", counted(steps.len(), "step")))
}

fn false_condition(step: Span, place: &str, condition: &FalseCondition) -> Diagnostic {
    let error = Diagnostic::error(
        step,
        format!("the plan is invalid {place}: {condition}"),
        "add a step that makes it true",
    );
    if step == condition.span { error } else { error.also(condition.span, "required here") }
}
