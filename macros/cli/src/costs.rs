//! Tables clamp a step's cost to `0..=u32::MAX`. A `domain!` says so, but a PDDL metric must be taken as it is.

use bitplan::__private::tables::replay::{Defaults, Replay, World};
use bitplan_compiler::model::{Domain, Level, ObjectId, Origin};
use bitplan_compiler::pddl::write_step;
use bitplan_compiler::report::Diagnostic;

/// A verb's index and its arguments.
pub type Action = (usize, Vec<ObjectId>);

/// Refuses the first step of a plan whose cost is clamped.
pub fn check_plan(domain: &Domain, level: &Level, plan: &[Action]) -> Result<(), Diagnostic> {
    let replay = Replay::new(domain, level);
    let mut world = replay.start();
    for (number, action) in (1..).zip(plan) {
        check_step(&replay, level, &world, number, action)?;
        match replay.apply(&world, &domain.verbs[action.0], &action.1, &mut Defaults(domain)) {
            Ok(step) => world = step.world,
            Err(_) => break,
        }
    }
    Ok(())
}

pub fn check_step(
    replay: &Replay<'_>,
    level: &Level,
    world: &World,
    number: usize,
    (index, objects): &Action,
) -> Result<(), Diagnostic> {
    let domain = replay.domain();
    if domain.origin == Origin::Rust || level.unit_costs {
        return Ok(());
    }
    let verb = &domain.verbs[*index];
    let cost = replay.unclamped_cost(world, verb, objects, &mut Defaults(domain));
    let (fault, help) = match u32::try_from(cost) {
        Ok(_) => return Ok(()),
        Err(_) if cost < 0 => {
            ("negative costs are not supported".into(), "let every action add zero or more to the metric")
        }
        Err(_) => (
            format!("a step costs at most {}", domain.cost_scale.undo(u32::MAX.into())),
            "scale the costs down",
        ),
    };
    let step = write_step(domain, level, *index, objects);
    let message =
        format!("{fault}, and {step} costs {} as step {number} of a plan", domain.cost_scale.undo(cost));
    Err(Diagnostic::error(verb.name.span, message, help))
}
