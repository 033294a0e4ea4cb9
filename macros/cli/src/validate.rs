//! `bitplan validate`.

use crate::costs::{self, Action};
use crate::goal::GoalOption;
use crate::input::{self, Input};
use crate::methods::Course;
use crate::output::{Failure, counted, print, unscaled};
use bitplan::__private::tables::replay::{Defaults, FalseCondition, Refusal, Replay, World};
use bitplan_compiler::model::{Fact, Level, ObjectId, Span, Verb};
use bitplan_compiler::pddl::write_step;
use bitplan_compiler::report::Diagnostic;
use std::collections::BTreeMap;
use std::path::PathBuf;

const MOST_READINGS: usize = 1_000;

#[derive(clap::Args)]
#[command(allow_missing_positional = true)]
pub struct Arguments {
    /// A PDDL or HDDL domain, or a Rust file that holds a `domain!`
    domain: PathBuf,
    /// A PDDL or HDDL problem; leave it out to use a level of the `domain!`
    problem: Option<PathBuf>,
    /// A plan as the command, the library, FF, LPG or an HTN planner prints it
    plan: PathBuf,
    #[command(flatten)]
    goal: GoalOption,
    #[command(flatten)]
    input: input::Options,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let mut input = Input::read(&arguments.domain, arguments.problem.as_deref(), &arguments.input)?;
    let goal = arguments.goal.choose(&input.domain, input.level()?)?;
    let (steps, tasks) = input.read_plan(&arguments.plan)?;
    let invalid = |error| Failure::NoPlan(input.render(vec![error]));

    let (domain, level) = (&input.domain, input.level()?);
    let replay = Replay::new(domain, level);
    let declared = goal.declaration(domain, level);
    if let Some(fault) =
        replay.false_invariant(&replay.start(), declared, &goal.arguments, &mut Defaults(domain))
    {
        return Err(invalid(false_condition(
            fault.span,
            "since the goal's `while:` does not hold at the start",
            &fault,
        )));
    }
    // Where actions share a name, a plan has several readings. These are their worlds, each with its least cost.
    let start = &replay.start();
    let mut readings = BTreeMap::from([(start.clone(), 0)]);
    let script = goal.declaration(domain, level).script.as_ref();
    let mut course = Course::new(&replay, &steps);
    for (number, step) in (1..).zip(&steps) {
        let action @ (index, objects) = step.action.as_ref().map_err(|cause| {
            let message = format!("the plan is invalid at step {number}: {cause}");
            invalid(Diagnostic::error(step.span, message, "check that the plan is for this domain and level"))
        })?;
        let verb = &domain.verbs[*index];
        let next = take_step(&replay, level, start, &readings, number, action)
            .map_err(|error| Failure::BadInput(input.render(vec![error])))?;
        if next.len() > MOST_READINGS {
            let cause = format!(
                "after step {number} the plan has over {MOST_READINGS} readings, since actions share names"
            );
            return Err(Failure::usage(cause, "give each action a name of its own"));
        }
        if let (true, Some(world)) = (next.is_empty(), readings.keys().next()) {
            let place = format!("at step {number}, {}", write_step(domain, level, *index, objects));
            if let Some(Fact { name, scale, .. }) = too_finely_divided(&input, &replay, world, verb, objects)
            {
                return Err(cannot_follow(&place, &format!("`{name}` counts in steps of 1/{}", scale.0)));
            }
            return Err(refusal(&replay, [start, world], verb, objects, step.span, &place)
                .map_or_else(|limit| limit, invalid));
        }
        readings = next;
        // A method names the first action of a name, so there is one reading.
        if script.is_some() {
            course.take(*index, objects).ok_or_else(|| {
                Failure::usage("actions share a name", "give each action a name of its own")
            })?;
        }
    }
    let stray = match script {
        Some(script) => course.check((script, &goal.arguments), tasks.as_deref())?,
        None => None,
    };
    if let Some(stray) = stray.as_ref().filter(|_| !domain.has_unordered_subtasks()) {
        return Err(invalid(under("the plan is invalid", stray)));
    }
    let unmet = |world| {
        replay
            .false_wants(world, goal.declaration(domain, level), &goal.arguments, &mut Defaults(domain), 1)
            .pop()
    };
    let ends = readings.iter().map(|(world, cost)| {
        let wait = replay.wait_for_goal([start, world], declared, &goal.arguments, &mut Defaults(domain));
        wait.map_or_else(|| (unmet(world), *cost), |wait| (None, cost + wait as u64))
    });
    match ends.min_by_key(|(unmet, cost)| (unmet.is_some(), *cost)).unwrap_or_default() {
        (Some(unmet), _) => {
            let last = steps.last().map_or(unmet.span, |step| step.span);
            let place = format!("since the goal is not met after {}", counted(steps.len(), "step"));
            Err(invalid(false_condition(last, &place, &unmet)))
        }
        (None, _) if let Some(stray) = stray => {
            let verdict = "no answer: the actions can run, but unordered subtasks are checked only in their written order";
            Err(Failure::OutOfBudget(input.render(vec![under(verdict, &stray)])))
        }
        (None, cost) => {
            print(&format!("valid: {}, cost = {}", counted(steps.len(), "step"), unscaled(domain, cost)))
        }
    }
}

/// The readings after the step with this number. The error is for a cost that is not supported.
fn take_step(
    replay: &Replay<'_>,
    level: &Level,
    start: &World,
    readings: &BTreeMap<World, u64>,
    number: usize,
    (first, objects): &Action,
) -> Result<BTreeMap<World, u64>, Diagnostic> {
    let (domain, mut next) = (replay.domain(), BTreeMap::new());
    let name = &domain.verbs[*first].name.text;
    for (index, namesake) in domain.verbs.iter().enumerate().filter(|(_, other)| other.name.text == *name) {
        for (world, cost) in readings {
            let Ok(step) = replay.apply_in_time([start, world], namesake, objects, &mut Defaults(domain))
            else {
                continue;
            };
            costs::check_step(replay, level, world, number, &(index, objects.clone()))?;
            let least = next.entry(step.world).or_insert(u64::MAX);
            *least = (*least).min(cost + u64::from(step.cost));
        }
    }
    Ok(next)
}

/// The function whose made-up unit is too coarse for a step that can otherwise run.
fn too_finely_divided<'i>(
    input: &'i Input,
    replay: &Replay<'_>,
    world: &World,
    verb: &Verb,
    objects: &[ObjectId],
) -> Option<&'i Fact> {
    let excess = input.overflow.as_ref()?.excesses.iter().find(|excess| {
        excess.is_too_fine
            && excess.step.name.text == verb.name.text
            && replay.apply(world, &excess.step, objects, &mut Defaults(&input.domain)).is_ok()
    })?;
    Some(&input.domain.facts[excess.fact.index()])
}

/// Why a step cannot be taken. A range that was made up does not make it invalid.
fn refusal(
    replay: &Replay<'_>,
    [start, world]: [&World; 2],
    verb: &Verb,
    objects: &[ObjectId],
    step: Span,
    place: &str,
) -> Result<Diagnostic, Failure> {
    let hooks = &mut Defaults(replay.domain());
    match replay.apply_in_time([start, world], verb, objects, hooks).err().unwrap_or(Refusal::Precondition) {
        Refusal::Precondition => {
            Ok(false_condition(step, place, &replay.false_preconditions(world, verb, objects, hooks, 1)[0]))
        }
        ref cause @ Refusal::OutOfRange((fact, _)) if replay.domain().facts[fact.index()].unbounded => {
            Err(cannot_follow(place, &replay.describe(cause, verb)))
        }
        cause => {
            let message = format!("the plan is invalid {place}: {}", replay.describe(&cause, verb));
            Ok(Diagnostic::error(step, message, "change or remove this step"))
        }
    }
}

fn cannot_follow(place: &str, cause: &str) -> Failure {
    Failure::OutOfBudget(format!("no answer: the plan cannot be followed {place}: {cause}"))
}

/// A cause with the verdict that it leads to.
fn under(verdict: &str, cause: &Diagnostic) -> Diagnostic {
    Diagnostic { message: format!("{verdict}: {}", cause.message), ..cause.clone() }
}

fn false_condition(step: Span, place: &str, condition: &FalseCondition) -> Diagnostic {
    let error = Diagnostic::error(
        step,
        format!("the plan is invalid {place}: {condition}"),
        "add a step that makes it true",
    );
    if step == condition.span { error } else { error.also(condition.span, "required here") }
}
